/* The vector layer in plain C, with no FMA. derived.h describes the operations.
 *
 * gcc and clang get 16-byte generic vectors, which they map to whatever the baseline CPU has.
 * Other compilers, and builds with FA_SCALAR, get one lane. The operators are the same. */
#include "precision.h"

#if FLT_EVAL_METHOD == 1 || FLT_EVAL_METHOD == 2
#error "fastact needs arithmetic without excess precision (on 32-bit x86: -msse2 -mfpmath=sse)"
#endif

#define ISA portable
#define UNROLL 4
#define LONG_UNROLL 4
#define HAS_FMA 0
#define HAS_SCALING 0
#define REGISTERS 16
#define TABLE_BITS 0

#if defined(__GNUC__) && !defined(FA_SCALAR)
#define LANES BY_PRECISION(4, 2)
typedef real vec __attribute__((vector_size(16)));
typedef real_bits mask __attribute__((vector_size(16)));
#define WHERE(comparison) ((mask)(comparison))
#define LANE(x, index) (x)[index]
#define CONVERT(x, type) __builtin_convertvector(x, type)
#define LANES_OF(type) __attribute__((vector_size(LANES * sizeof(type)))) type
#else
#define LANES 1
typedef real vec;
typedef real_bits mask;
#define WHERE(comparison) ((mask)0 - (mask)(comparison))
#define LANE(x, index) (x)
#define CONVERT(x, type) ((type)(x))
#define LANES_OF(type) type
#endif

#define EACH_LANE UNROLLED for (int lane = 0; lane < LANES; lane++)

INLINE mask to_bits(vec x) {
    mask bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}
INLINE vec from_bits(mask bits) {
    vec x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

INLINE vec splat(double value) { return (real)value - (vec){0}; }
INLINE vec load(const real *from) {
    vec x;
    memcpy(&x, from, sizeof x);
    return x;
}
INLINE void store(real *to, vec x) { memcpy(to, &x, sizeof x); }
INLINE void store_streaming(real *to, vec x) { store(to, x); }
INLINE void finish_streaming(void) {}
INLINE void prefetch(uintptr_t address) { (void)address; }

INLINE vec bit_and(vec a, vec b) { return from_bits(to_bits(a) & to_bits(b)); }
INLINE vec bit_or(vec a, vec b) { return from_bits(to_bits(a) | to_bits(b)); }
INLINE vec bit_xor(vec a, vec b) { return from_bits(to_bits(a) ^ to_bits(b)); }
INLINE vec bits_add(vec a, vec b) { return from_bits(to_bits(a) + to_bits(b)); }
INLINE vec bits_sub(vec a, vec b) { return from_bits(to_bits(a) - to_bits(b)); }
INLINE vec splat_bits(real_bits bits) { return from_bits(bits + (mask){0}); }
#define shift_left(x, count) from_bits(to_bits(x) << (count))
#define shift_right(x, count) from_bits(to_bits(x) >> (count))

INLINE mask less(vec a, vec b) { return WHERE(a < b); }
INLINE mask less_equal(vec a, vec b) { return WHERE(a <= b); }
INLINE mask equal(vec a, vec b) { return WHERE(a == b); }
INLINE mask is_nan(vec x) { return WHERE(x != x); }
INLINE mask both(mask a, mask b) { return a & b; }
INLINE mask either(mask a, mask b) { return a | b; }
INLINE bool any(mask lanes) {
    real_bits found = 0;
    EACH_LANE found |= LANE(lanes, lane);
    return found != 0;
}
INLINE vec only_where(mask lanes, vec x) { return from_bits(lanes & to_bits(x)); }
INLINE vec zero_where(mask lanes, vec x) { return from_bits(~lanes & to_bits(x)); }
INLINE vec choose(mask lanes, vec yes, vec no) {
    return bit_or(only_where(lanes, yes), zero_where(lanes, no));
}

INLINE vec add(vec a, vec b) { return a + b; }
INLINE vec sub(vec a, vec b) { return a - b; }
INLINE vec mul(vec a, vec b) { return a * b; }
INLINE vec divide(vec a, vec b) { return a / b; }
INLINE vec square_root(vec x) {
    EACH_LANE LANE(x, lane) = BY_PRECISION(sqrtf, sqrt)(LANE(x, lane));
    return x;
}
INLINE vec mul_add(vec a, vec b, vec c) { return a * b + c; }
INLINE vec sub_product(vec c, vec a, vec b) { return c - a * b; }
#if defined(__SSE2__) && LANES > 1
/* Compilers do not find these two instructions in a choice between generic vectors. */
INLINE vec at_least(vec x, vec bound) {
    return BY_PRECISION(__builtin_ia32_maxps, __builtin_ia32_maxpd)(bound, x);
}
INLINE vec at_most(vec x, vec bound) {
    return BY_PRECISION(__builtin_ia32_minps, __builtin_ia32_minpd)(bound, x);
}
#else
INLINE vec at_least(vec x, vec bound) { return choose(less(x, bound), bound, x); }
INLINE vec at_most(vec x, vec bound) { return choose(less(bound, x), bound, x); }
#endif
INLINE real sum_lanes(vec x) {
    real sum = 0;
    EACH_LANE sum += LANE(x, lane);
    return sum;
}

/* Dekker's product. Rounding through the bits cannot overflow as a multiplication would. */
INLINE vec upper_half(vec x) {
    const real_bits unit = (real_bits)1 << (MANTISSA_BITS + 2) / 2;
    return from_bits((to_bits(x) + unit / 2) & (0 - unit));
}
INLINE vec product_error(vec a, vec b, vec product) {
    vec a_high = upper_half(a), a_low = a - a_high, b_high = upper_half(b), b_low = b - b_high;
    return ((a_high * b_high - product) + a_high * b_low + a_low * b_high) + a_low * b_low;
}

#if PRECISION == 32
typedef LANES_OF(double) wide_vec;
typedef LANES_OF(uint16_t) narrow_bits;

INLINE vec fused_mul_add(vec a, vec b, vec c) {
    return CONVERT(CONVERT(a, wide_vec) * CONVERT(b, wide_vec) + CONVERT(c, wide_vec), vec);
}

INLINE vec load_uint16(const void *from) {
    narrow_bits bits;
    memcpy(&bits, from, sizeof bits);
    return from_bits(CONVERT(bits, mask));
}
INLINE void store_uint16(void *to, vec bits) {
    narrow_bits narrow = CONVERT(to_bits(bits), narrow_bits);
    memcpy(to, &narrow, sizeof narrow);
}

INLINE vec load_bfloat16(const void *from) { return shift_left(load_uint16(from), 16); }
INLINE void store_truncated_bfloat16(void *to, vec x) { store_uint16(to, shift_right(x, 16)); }

INLINE vec load_float16(const void *from) {
    mask half = to_bits(load_uint16(from));
    vec rebiased = from_bits(((half & 0x7FFF) << 13) + ((127u - 15) << 23));
    vec x = choose(less(rebiased, splat(0x1p-14)), rebiased * 2 - splat(0x1p-14), rebiased);
    x = bit_or(x, only_where(less(splat(65504), x), splat(INFINITY)));
    return from_bits(to_bits(x) | (half & 0x8000) << 16);
}
INLINE void store_float16(void *to, vec x) {
    vec size = at_most(from_bits(to_bits(x) & 0x7FFFFFFF), splat(65536));
    mask bits = to_bits(size) - ((127u - 15) << 23);
    vec normal = from_bits((bits + 0xFFF + (bits >> 13 & 1)) >> 13);
    /* Adding 0.5 rounds to a multiple of 2^-24, the spacing of subnormal halves. */
    vec subnormal = bits_sub(size + splat(0.5), splat(0.5));
    vec half = choose(less(size, splat(0x1p-14)), subnormal, normal);
    half = choose(is_nan(x), splat_bits(0x7E00), half);
    store_uint16(to, from_bits(to_bits(half) | (to_bits(x) >> 16 & 0x8000)));
}
#else
INLINE vec fused_mul_add(vec a, vec b, vec c) {
    vec product = a * b, sum = product + c, c_share = sum - product;
    vec error = ((product - (sum - c_share)) + (c - c_share)) + product_error(a, b, product);
    return sum + zero_where(is_nan(error), error);
}
#endif

#include "derived.h"
