/* The vector layer on AArch64 NEON. derived.h describes the operations. */
#include <arm_neon.h>

#include "precision.h"

#define ISA neon
#define LANES BY_PRECISION(4, 2)
#define UNROLL 4
#define LONG_UNROLL 4
#define HAS_FMA 1
#define HAS_SCALING 0
#define REGISTERS 32
#define TABLE_BITS 0
#define STALLS_ON_UNDERFLOW 0

typedef BY_PRECISION(float32x4_t, float64x2_t) vec;
typedef BY_PRECISION(uint32x4_t, uint64x2_t) mask;

#define OP(name) BY_PRECISION(v##name##_f32, v##name##_f64)
#define BITS_OP(name) BY_PRECISION(v##name##_u32, v##name##_u64)
#define TO_BITS BY_PRECISION(vreinterpretq_u32_f32, vreinterpretq_u64_f64)
#define FROM_BITS BY_PRECISION(vreinterpretq_f32_u32, vreinterpretq_f64_u64)

INLINE vec splat(double value) { return OP(dupq_n)((real)value); }
INLINE vec load(const real *from) { return OP(ld1q)(from); }
INLINE void store(real *to, vec x) { OP(st1q)(to, x); }
/* Arm cores notice a stream of whole lines by themselves. */
INLINE void store_streaming(real *to, vec x) { store(to, x); }
INLINE void finish_streaming(void) {}
INLINE void prefetch(uintptr_t address) { (void)address; }

INLINE vec add(vec a, vec b) { return OP(addq)(a, b); }
INLINE vec sub(vec a, vec b) { return OP(subq)(a, b); }
INLINE vec mul(vec a, vec b) { return OP(mulq)(a, b); }
INLINE vec divide(vec a, vec b) { return OP(divq)(a, b); }
INLINE vec square_root(vec x) { return OP(sqrtq)(x); }
INLINE vec mul_add(vec a, vec b, vec c) { return OP(fmaq)(c, a, b); }
INLINE vec sub_product(vec c, vec a, vec b) { return OP(fmsq)(c, a, b); }
INLINE vec product_error(vec a, vec b, vec product) { return OP(fmaq)(OP(negq)(product), a, b); }
INLINE vec at_least(vec x, vec bound) { return OP(maxq)(x, bound); }
INLINE vec at_most(vec x, vec bound) { return OP(minq)(x, bound); }
INLINE real sum_lanes(vec x) { return OP(addvq)(x); }

/* Newton's method from 8 bits, as the dividers of most cores are narrower than a register. */
#define reciprocal reciprocal
INLINE vec reciprocal(vec x) {
    vec estimate = OP(recpeq)(x);
    UNROLLED for (int bits = 16; bits <= ACCURACY; bits *= 2) estimate =
        mul(estimate, OP(recpsq)(x, estimate));
    return estimate;
}
#if ACCURACY == 16
#define quotient(a, b) mul(a, reciprocal(b))
#endif

INLINE vec bit_and(vec a, vec b) { return FROM_BITS(BITS_OP(andq)(TO_BITS(a), TO_BITS(b))); }
INLINE vec bit_or(vec a, vec b) { return FROM_BITS(BITS_OP(orrq)(TO_BITS(a), TO_BITS(b))); }
INLINE vec bit_xor(vec a, vec b) { return FROM_BITS(BITS_OP(eorq)(TO_BITS(a), TO_BITS(b))); }
INLINE vec bits_add(vec a, vec b) { return FROM_BITS(BITS_OP(addq)(TO_BITS(a), TO_BITS(b))); }
INLINE vec bits_sub(vec a, vec b) { return FROM_BITS(BITS_OP(subq)(TO_BITS(a), TO_BITS(b))); }
INLINE vec splat_bits(real_bits bits) { return FROM_BITS(BITS_OP(dupq_n)(bits)); }
#define shift_left(x, count) FROM_BITS(BITS_OP(shlq_n)(TO_BITS(x), count))
#define shift_right(x, count) FROM_BITS(BITS_OP(shrq_n)(TO_BITS(x), count))

INLINE mask less(vec a, vec b) { return OP(cltq)(a, b); }
INLINE mask less_equal(vec a, vec b) { return OP(cleq)(a, b); }
INLINE mask equal(vec a, vec b) { return OP(ceqq)(a, b); }
INLINE mask is_nan(vec x) { return BITS_OP(ceqzq)(equal(x, x)); }
INLINE mask both(mask a, mask b) { return BITS_OP(andq)(a, b); }
INLINE mask either(mask a, mask b) { return BITS_OP(orrq)(a, b); }
INLINE bool any(mask lanes) { return BITS_OP(addvq)(lanes) != 0; }
INLINE vec choose(mask lanes, vec yes, vec no) { return OP(bslq)(lanes, yes, no); }
INLINE vec only_where(mask lanes, vec x) { return FROM_BITS(BITS_OP(andq)(TO_BITS(x), lanes)); }
INLINE vec zero_where(mask lanes, vec x) { return FROM_BITS(BITS_OP(bicq)(TO_BITS(x), lanes)); }

#if PRECISION == 32
INLINE vec load_float16(const void *from) {
    return vcvt_f32_f16(vreinterpret_f16_u16(vld1_u16((const uint16_t *)from)));
}
INLINE void store_float16(void *to, vec x) {
    vst1_u16((uint16_t *)to, vreinterpret_u16_f16(vcvt_f16_f32(x)));
}
INLINE vec load_bfloat16(const void *from) {
    return FROM_BITS(vshll_n_u16(vld1_u16((const uint16_t *)from), 16));
}
INLINE void store_truncated_bfloat16(void *to, vec x) {
    vst1_u16((uint16_t *)to, vshrn_n_u32(TO_BITS(x), 16));
}
#endif

#include "derived.h"
