/* The vector layer on AVX-512 (F, DQ, BW and VL). derived.h describes the operations. */
#include <immintrin.h>

#include "precision.h"

#if defined(__clang__)
#pragma clang attribute push(__attribute__((target("avx512f,avx512dq,avx512bw,avx512vl,fma"))),    \
                             apply_to = function)
#define END_TARGET _Pragma("clang attribute pop")
#elif defined(__GNUC__)
#pragma GCC target("avx512f,avx512dq,avx512bw,avx512vl,fma")
#endif

#define ISA avx512
#define LANES BY_PRECISION(16, 8)
#define UNROLL 4
#define LONG_UNROLL 8
#define HAS_FMA 1
#define HAS_SCALING 1
#define REGISTERS 32
#define TABLE_BITS BY_PRECISION(5, 4)

typedef BY_PRECISION(__m512, __m512d) vec;
typedef BY_PRECISION(__mmask16, __mmask8) mask;

#define OP(name) BY_PRECISION(_mm512_##name##_ps, _mm512_##name##_pd)
#define BITS_OP(name) BY_PRECISION(_mm512_##name##_epi32, _mm512_##name##_epi64)
#define MASK_OP(name) BY_PRECISION(_##name##_mask16, _##name##_mask8)
#define COMPARE BY_PRECISION(_mm512_cmp_ps_mask, _mm512_cmp_pd_mask)
#define TO_BITS BY_PRECISION(_mm512_castps_si512, _mm512_castpd_si512)
#define FROM_BITS BY_PRECISION(_mm512_castsi512_ps, _mm512_castsi512_pd)

INLINE vec splat(double value) { return OP(set1)((real)value); }
INLINE vec load(const real *from) { return OP(loadu)(from); }
INLINE void store(real *to, vec x) { OP(storeu)(to, x); }
INLINE void store_streaming(real *to, vec x) { OP(stream)(to, x); }
INLINE void finish_streaming(void) { _mm_sfence(); }
INLINE void prefetch(uintptr_t address) { _mm_prefetch((const char *)address, _MM_HINT_T0); }

INLINE vec add(vec a, vec b) { return OP(add)(a, b); }
INLINE vec sub(vec a, vec b) { return OP(sub)(a, b); }
INLINE vec mul(vec a, vec b) { return OP(mul)(a, b); }
INLINE vec divide(vec a, vec b) { return OP(div)(a, b); }
INLINE vec square_root(vec x) { return OP(sqrt)(x); }
INLINE vec mul_add(vec a, vec b, vec c) { return OP(fmadd)(a, b, c); }
INLINE vec sub_product(vec c, vec a, vec b) { return OP(fnmadd)(a, b, c); }
INLINE vec product_error(vec a, vec b, vec product) { return OP(fmsub)(a, b, product); }
INLINE vec at_least(vec x, vec bound) { return OP(max)(bound, x); }
INLINE vec at_most(vec x, vec bound) { return OP(min)(bound, x); }
#define magnitude_up_to(x, bound) OP(range)(x, bound, 0xA)
#define minus_magnitude_up_to(x, bound) OP(range)(x, bound, 0xE)
#if ACCURACY == 16
#define quotient(a, b) mul(a, OP(rcp14)(b))
#endif
INLINE real sum_lanes(vec x) { return OP(reduce_add)(x); }

INLINE vec bit_and(vec a, vec b) { return OP (and)(a, b); }
INLINE vec bit_or(vec a, vec b) { return OP(or)(a, b); }
INLINE vec bit_xor(vec a, vec b) { return OP(xor)(a, b); }
INLINE vec bits_add(vec a, vec b) { return FROM_BITS(BITS_OP(add)(TO_BITS(a), TO_BITS(b))); }
INLINE vec bits_sub(vec a, vec b) { return FROM_BITS(BITS_OP(sub)(TO_BITS(a), TO_BITS(b))); }
INLINE vec splat_bits(real_bits bits) { return FROM_BITS(BITS_OP(set1)(bits)); }
#define shift_left(x, count) FROM_BITS(BITS_OP(slli)(TO_BITS(x), count))
#define shift_right(x, count) FROM_BITS(BITS_OP(srli)(TO_BITS(x), count))

INLINE mask less(vec a, vec b) { return COMPARE(a, b, _CMP_LT_OQ); }
INLINE mask less_equal(vec a, vec b) { return COMPARE(a, b, _CMP_LE_OQ); }
INLINE mask equal(vec a, vec b) { return COMPARE(a, b, _CMP_EQ_OQ); }
INLINE mask is_nan(vec x) { return COMPARE(x, x, _CMP_UNORD_Q); }
INLINE mask both(mask a, mask b) { return MASK_OP(kand)(a, b); }
INLINE mask either(mask a, mask b) { return MASK_OP(kor)(a, b); }
INLINE bool any(mask lanes) { return lanes != 0; }
INLINE vec choose(mask lanes, vec yes, vec no) { return OP(mask_mov)(no, lanes, yes); }
INLINE vec only_where(mask lanes, vec x) { return OP(maskz_mov)(lanes, x); }
INLINE vec zero_where(mask lanes, vec x) { return OP(mask_mov)(x, lanes, OP(setzero)()); }

INLINE vec only_unless_less(vec a, vec b, vec x) {
    return only_where(COMPARE(a, b, _CMP_NLT_UQ), x);
}

INLINE vec lookup_plus(const real *table, real_bits bits, vec index) {
    return OP(permutex2var)(bits_add(load(table), splat_bits(bits)), TO_BITS(index),
                            bits_add(load(table + LANES), splat_bits(bits)));
}
/* Newton's method, as Intel cores take 11 to 16 cycles over a division. */
#define reciprocal reciprocal
INLINE vec reciprocal(vec x) {
    vec estimate = OP(rcp14)(x), error = sub_product(splat(1), x, estimate);
    if (ACCURACY > 16) estimate = mul_add(estimate, error, estimate);
    return ACCURACY > 32 ? mul_add(estimate, mul(error, error), estimate) : estimate;
}
INLINE vec exponent_of(vec x) { return OP(getexp)(x); }
INLINE vec times_power_of_two(vec x, vec exponent) { return OP(scalef)(x, exponent); }

#if PRECISION == 32
INLINE vec load_float16(const void *from) {
    return _mm512_cvtph_ps(_mm256_loadu_si256((const __m256i *)from));
}
INLINE void store_float16(void *to, vec x) {
    _mm256_storeu_si256((__m256i *)to, _mm512_cvtps_ph(x, _MM_FROUND_TO_NEAREST_INT));
}
INLINE __m512i lane_numbers(void) {
    return _mm512_set_epi32(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0);
}
INLINE vec load_bfloat16(const void *from) {
    __m512i halves = _mm512_castsi256_si512(_mm256_loadu_si256((const __m256i *)from));
    return FROM_BITS(
        _mm512_maskz_permutexvar_epi16(0xAAAAAAAA, _mm512_slli_epi32(lane_numbers(), 16), halves));
}
INLINE void store_truncated_bfloat16(void *to, vec x) {
    __m512i odd_halves = _mm512_castsi256_si512(
        _mm256_set_epi16(31, 29, 27, 25, 23, 21, 19, 17, 15, 13, 11, 9, 7, 5, 3, 1));
    _mm256_storeu_si256((__m256i *)to,
                        _mm512_castsi512_si256(_mm512_permutexvar_epi16(odd_halves, TO_BITS(x))));
}
#endif

#include "derived.h"
