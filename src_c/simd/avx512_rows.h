/* What the row kernels add to AVX-512. derived_rows.h describes the operations. */
#include "avx512.h"

#define PIECE BY_PRECISION(4, 2)
#define HAS_MASK_REGISTERS

INLINE mask first_lanes_mask(size_t count) { return (mask)((1u << count) - 1); }
INLINE vec load_first(const real *from, size_t count) {
    return OP(maskz_loadu)(first_lanes_mask(count), from);
}
INLINE void store_first(real *to, vec x, size_t count) {
    OP(mask_storeu)(to, first_lanes_mask(count), x);
}

INLINE void prefetch_far(uintptr_t address) { _mm_prefetch((const char *)address, _MM_HINT_T1); }
INLINE mask differs(vec a, vec b) { return COMPARE(a, b, _CMP_NEQ_UQ); }
INLINE vec count_where(mask lanes, vec count) {
    return OP(mask_add)(count, lanes, count, splat(1));
}

INLINE vec widen_bytes(__m128i bytes) {
    return BY_PRECISION(_mm512_cvtepi32_ps(_mm512_cvtepu8_epi32(bytes)),
                        _mm512_cvtepi64_pd(_mm512_cvtepu8_epi64(bytes)));
}
INLINE vec load_bytes(const void *from) {
    return widen_bytes(BY_PRECISION(_mm_loadu_si128, _mm_loadl_epi64)((const __m128i *)from));
}
INLINE vec load_first_bytes(const void *from, size_t count) {
    return widen_bytes(_mm_maskz_loadu_epi8(first_lanes_mask(count), from));
}

/* Lane k of the result is lane F(k) of a followed by b. */
#if PRECISION == 32
#define LANE_ORDER(F)                                                                              \
    _mm512_set_epi32(F(15), F(14), F(13), F(12), F(11), F(10), F(9), F(8), F(7), F(6), F(5), F(4), \
                     F(3), F(2), F(1), F(0))
#else
#define LANE_ORDER(F) _mm512_set_epi64(F(7), F(6), F(5), F(4), F(3), F(2), F(1), F(0))
#endif
#define ZIPPED(k) (k / 2 + (k % 2 ? LANES + b_half * LANES / 2 : a_half * LANES / 2))
#define UNZIPPED(k) (2 * k + (2 * k < LANES ? a_parity : b_parity))

INLINE vec zip(vec a, int a_half, vec b, int b_half) {
    return OP(permutex2var)(a, LANE_ORDER(ZIPPED), b);
}
INLINE vec unzip(vec a, int a_parity, vec b, int b_parity) {
    return OP(permutex2var)(a, LANE_ORDER(UNZIPPED), b);
}
INLINE vec zip_pieces_low(vec a, vec b) { return OP(unpacklo)(a, b); }
INLINE vec zip_pieces_high(vec a, vec b) { return OP(unpackhi)(a, b); }

#define LOAD_PIECE BY_PRECISION(_mm_loadu_ps, _mm_loadu_pd)
#define STORE_PIECE BY_PRECISION(_mm_storeu_ps, _mm_storeu_pd)
#define INSERT_PIECE BY_PRECISION(_mm512_insertf32x4, _mm512_insertf64x2)
#define EXTRACT_PIECE BY_PRECISION(_mm512_extractf32x4_ps, _mm512_extractf64x2_pd)

INLINE vec load_pieces(const real *from, ptrdiff_t step) {
    vec x = BY_PRECISION(_mm512_castps128_ps512, _mm512_castpd128_pd512)(LOAD_PIECE(from));
    x = INSERT_PIECE(x, LOAD_PIECE(from + step), 1);
    x = INSERT_PIECE(x, LOAD_PIECE(from + 2 * step), 2);
    return INSERT_PIECE(x, LOAD_PIECE(from + 3 * step), 3);
}
INLINE void store_pieces(real *to, ptrdiff_t step, vec x) {
    STORE_PIECE(to, BY_PRECISION(_mm512_castps512_ps128, _mm512_castpd512_pd128)(x));
    STORE_PIECE(to + step, EXTRACT_PIECE(x, 1));
    STORE_PIECE(to + 2 * step, EXTRACT_PIECE(x, 2));
    STORE_PIECE(to + 3 * step, EXTRACT_PIECE(x, 3));
}

#include "derived_rows.h"
