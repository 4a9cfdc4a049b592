/* The vector layer on AVX2 with FMA and F16C. derived.h describes the operations. */
#include <immintrin.h>

#include "precision.h"

#if defined(__clang__)
#pragma clang attribute push(__attribute__((target("avx2,fma,f16c"))), apply_to = function)
#define END_TARGET _Pragma("clang attribute pop")
#elif defined(__GNUC__)
#pragma GCC target("avx2,fma,f16c")
#endif

#define ISA avx2
#define LANES BY_PRECISION(8, 4)
#define UNROLL 4
#define LONG_UNROLL (ACCURACY == 16 ? 8 : 6)
#define HAS_FMA 1
#define HAS_SCALING 0
#define REGISTERS 16
#define TABLE_BITS 3

typedef BY_PRECISION(__m256, __m256d) vec;
typedef vec mask;

#define OP(name) BY_PRECISION(_mm256_##name##_ps, _mm256_##name##_pd)
#define BITS_OP(name) BY_PRECISION(_mm256_##name##_epi32, _mm256_##name##_epi64)
#define TO_BITS BY_PRECISION(_mm256_castps_si256, _mm256_castpd_si256)
#define FROM_BITS BY_PRECISION(_mm256_castsi256_ps, _mm256_castsi256_pd)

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

INLINE real sum_lanes(vec x) {
    x = add(x, OP(permute2f128)(x, x, 1));
#if PRECISION == 32
    x = add(x, _mm256_permute_ps(x, 0x4E));
    return _mm256_cvtss_f32(add(x, _mm256_permute_ps(x, 0xB1)));
#else
    return _mm256_cvtsd_f64(add(x, _mm256_permute_pd(x, 0x5)));
#endif
}

INLINE vec bit_and(vec a, vec b) { return OP (and)(a, b); }
INLINE vec bit_or(vec a, vec b) { return OP(or)(a, b); }
INLINE vec bit_xor(vec a, vec b) { return OP(xor)(a, b); }
INLINE vec bits_add(vec a, vec b) { return FROM_BITS(BITS_OP(add)(TO_BITS(a), TO_BITS(b))); }
INLINE vec bits_sub(vec a, vec b) { return FROM_BITS(BITS_OP(sub)(TO_BITS(a), TO_BITS(b))); }
INLINE vec splat_bits(real_bits bits) {
    return FROM_BITS(BY_PRECISION(_mm256_set1_epi32, _mm256_set1_epi64x)(bits));
}
#define shift_left(x, count) FROM_BITS(BITS_OP(slli)(TO_BITS(x), count))
#define shift_right(x, count) FROM_BITS(BITS_OP(srli)(TO_BITS(x), count))

INLINE mask less(vec a, vec b) { return OP(cmp)(a, b, _CMP_LT_OQ); }
INLINE mask less_equal(vec a, vec b) { return OP(cmp)(a, b, _CMP_LE_OQ); }
INLINE mask equal(vec a, vec b) { return OP(cmp)(a, b, _CMP_EQ_OQ); }
INLINE mask is_nan(vec x) { return OP(cmp)(x, x, _CMP_UNORD_Q); }
INLINE mask both(mask a, mask b) { return OP (and)(a, b); }
INLINE mask either(mask a, mask b) { return OP(or)(a, b); }
INLINE bool any(mask lanes) { return OP(movemask)(lanes) != 0; }
INLINE vec choose(mask lanes, vec yes, vec no) { return OP(blendv)(no, yes, lanes); }
INLINE vec only_where(mask lanes, vec x) { return OP (and)(lanes, x); }
INLINE vec zero_where(mask lanes, vec x) { return OP(andnot)(lanes, x); }

INLINE vec lookup_plus(const real *table, real_bits bits, vec index) {
#if PRECISION == 32
    return _mm256_permutevar8x32_ps(bits_add(load(table), splat_bits(bits)), TO_BITS(index));
#else
    /* The entries' low halves fit in one register, and their high halves in another. */
#define IN_ORDER(x) _mm256_castpd_ps(_mm256_permute4x64_pd(_mm256_castps_pd(x), 0xD8))
    __m256 first = _mm256_castpd_ps(bits_add(load(table), splat_bits(bits)));
    __m256 last = _mm256_castpd_ps(bits_add(load(table + LANES), splat_bits(bits)));
    __m256i both = _mm256_shuffle_epi32(TO_BITS(index), 0xA0);
    __m256 low = _mm256_permutevar8x32_ps(IN_ORDER(_mm256_shuffle_ps(first, last, 0x88)), both);
    __m256 high = _mm256_permutevar8x32_ps(IN_ORDER(_mm256_shuffle_ps(first, last, 0xDD)), both);
    return _mm256_castps_pd(_mm256_blend_ps(low, high, 0xAA));
#endif
}

#if PRECISION == 32
INLINE vec load_float16(const void *from) {
    return _mm256_cvtph_ps(_mm_loadu_si128((const __m128i *)from));
}
INLINE void store_float16(void *to, vec x) {
    _mm_storeu_si128((__m128i *)to, _mm256_cvtps_ph(x, _MM_FROUND_TO_NEAREST_INT));
}
INLINE vec load_bfloat16(const void *from) {
    return shift_left(FROM_BITS(_mm256_cvtepu16_epi32(_mm_loadu_si128((const __m128i *)from))), 16);
}
INLINE void store_truncated_bfloat16(void *to, vec x) {
    __m256i bits = TO_BITS(shift_right(x, 16));
    __m128i low = _mm256_castsi256_si128(bits), high = _mm256_extracti128_si256(bits, 1);
    _mm_storeu_si128((__m128i *)to, _mm_packus_epi32(low, high));
}
#endif

#include "derived.h"
