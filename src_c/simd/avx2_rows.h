/* What the row kernels add to AVX2. derived_rows.h describes the operations. */
#include "avx2.h"

#define PIECE BY_PRECISION(4, 2)

INLINE vec load_first(const real *from, size_t count) {
    return OP(maskload)(from, TO_BITS(first_lanes(count)));
}
INLINE void store_first(real *to, vec x, size_t count) {
    OP(maskstore)(to, TO_BITS(first_lanes(count)), x);
}

INLINE vec load_bytes(const void *from) {
#if PRECISION == 32
    return _mm256_cvtepi32_ps(_mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)from)));
#else
    int32_t bytes;
    memcpy(&bytes, from, sizeof bytes);
    return _mm256_cvtepi32_pd(_mm_cvtepu8_epi32(_mm_cvtsi32_si128(bytes)));
#endif
}

INLINE vec zip_pieces_low(vec a, vec b) { return OP(unpacklo)(a, b); }
INLINE vec zip_pieces_high(vec a, vec b) { return OP(unpackhi)(a, b); }

INLINE vec zip(vec a, int a_half, vec b, int b_half) {
    if (a_half != b_half) b = OP(permute2f128)(b, b, 1);
    vec low = zip_pieces_low(a, b), high = zip_pieces_high(a, b);
    return a_half ? OP(permute2f128)(low, high, 0x31) : OP(permute2f128)(low, high, 0x20);
}
INLINE vec unzip(vec a, int a_parity, vec b, int b_parity) {
    if (a_parity != b_parity) b = OP(permute)(b, BY_PRECISION(0xB1, 0x5));
    vec by_piece = a_parity ? OP(shuffle)(a, b, BY_PRECISION(0xDD, 0xF))
                            : OP(shuffle)(a, b, BY_PRECISION(0x88, 0x0));
    return FROM_BITS(_mm256_permute4x64_epi64(TO_BITS(by_piece), 0xD8));
}

INLINE void prefetch_far(uintptr_t address) { _mm_prefetch((const char *)address, _MM_HINT_T1); }
INLINE mask differs(vec a, vec b) { return OP(cmp)(a, b, _CMP_NEQ_UQ); }

/* gcc 9 has no _mm256_loadu2_m128 or _mm256_storeu2_m128. */
#define HALF_OP(name) BY_PRECISION(_mm_##name##_ps, _mm_##name##_pd)
INLINE vec load_pieces(const real *from, ptrdiff_t step) {
    vec low = BY_PRECISION(_mm256_castps128_ps256, _mm256_castpd128_pd256)(HALF_OP(loadu)(from));
    return OP(insertf128)(low, HALF_OP(loadu)(from + step), 1);
}
INLINE void store_pieces(real *to, ptrdiff_t step, vec x) {
    HALF_OP(storeu)(to, BY_PRECISION(_mm256_castps256_ps128, _mm256_castpd256_pd128)(x));
    HALF_OP(storeu)(to + step, OP(extractf128)(x, 1));
}

#include "derived_rows.h"
