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

INLINE vec swap_middle_quarters(vec x) {
    return FROM_BITS(_mm256_permute4x64_epi64(TO_BITS(x), 0xD8));
}
INLINE vec evens(vec a, vec b) {
    return swap_middle_quarters(OP(shuffle)(a, b, BY_PRECISION(0x88, 0x0)));
}
INLINE vec odds(vec a, vec b) {
    return swap_middle_quarters(OP(shuffle)(a, b, BY_PRECISION(0xDD, 0xF)));
}
INLINE vec zip_low(vec a, vec b) {
    return OP(permute2f128)(zip_pieces_low(a, b), zip_pieces_high(a, b), 0x20);
}
INLINE vec zip_high(vec a, vec b) {
    return OP(permute2f128)(zip_pieces_low(a, b), zip_pieces_high(a, b), 0x31);
}

INLINE vec load_pieces(const real *from, ptrdiff_t step) {
    return BY_PRECISION(_mm256_loadu2_m128, _mm256_loadu2_m128d)(from + step, from);
}
INLINE void store_pieces(real *to, ptrdiff_t step, vec x) {
    BY_PRECISION(_mm256_storeu2_m128, _mm256_storeu2_m128d)(to + step, to, x);
}

#include "derived_rows.h"
