/* The row kernels also move lanes about. A back end's _rows.h defines:
 *
 *   zip                        a0 b0 a1 b1 ..., from the low (0) or high (1) half of each
 *   unzip                      the even (0) or odd (1) lanes of a, and then those of b
 *   differs                    the opposite of equal, so true for NaN
 *   PIECE                      lanes in 16 bytes, within which shuffles are cheapest
 *
 * and, where a vector has several pieces:
 *
 *   zip_pieces_low, _high      zip within each piece
 *   load_pieces, store_pieces  the pieces lie `step` reals apart in memory
 *   load_first, store_first    touch only `count` < LANES reals; the other lanes load as 0
 *   load_bytes                 LANES unsigned bytes, as reals
 *   prefetch_far               into the L2 cache, sparing the tiles in L1
 *
 * and, where HAS_MASK_REGISTERS:
 *
 *   load_first_bytes           load_bytes for `count` < LANES of them
 *   count_where                adds 1 in the lanes of a mask */
#if PIECE == LANES
INLINE vec zip_pieces_low(vec a, vec b) { return zip(a, 0, b, 0); }
INLINE vec zip_pieces_high(vec a, vec b) { return zip(a, 1, b, 1); }
INLINE void prefetch_far(uintptr_t address) { prefetch(address); }
INLINE vec load_pieces(const real *from, UNUSED ptrdiff_t step) { return load(from); }
INLINE void store_pieces(real *to, UNUSED ptrdiff_t step, vec x) { store(to, x); }

INLINE vec load_first(const real *from, size_t count) {
    real lanes[LANES];
    UNROLLED for (size_t k = 0; k < LANES; k++) lanes[k] = k < count ? from[k] : 0;
    return load(lanes);
}
INLINE void store_first(real *to, vec x, size_t count) {
    real lanes[LANES];
    store(lanes, x);
    UNROLLED for (size_t k = 0; k < LANES; k++) {
        if (k < count) to[k] = lanes[k];
    }
}

INLINE vec load_bytes(const void *from) {
    real lanes[LANES];
    UNROLLED for (int k = 0; k < LANES; k++) lanes[k] = ((const uint8_t *)from)[k];
    return load(lanes);
}
#endif

#ifndef HAS_MASK_REGISTERS
INLINE vec load_first_bytes(const void *from, size_t count) {
    real lanes[LANES];
    UNROLLED for (size_t k = 0; k < LANES; k++) lanes[k] =
        k < count ? ((const uint8_t *)from)[k] : 0;
    return load(lanes);
}
INLINE vec count_where(mask lanes, vec count) { return add(count, only_where(lanes, splat(1))); }
#endif

INLINE mask is_finite(vec x) { return less(magnitude(x), splat(INFINITY)); }

/* Transposes the square that each piece of PIECE vectors makes. */
INLINE void transpose_pieces(vec *v) {
    UNROLLED for (int round = 1; round < PIECE; round *= 2) {
        vec zipped[PIECE + 1];
        UNROLLED for (int k = 0; k < PIECE / 2; k++) {
            zipped[2 * k] = zip_pieces_low(v[k], v[k + PIECE / 2]);
            zipped[2 * k + 1] = zip_pieces_high(v[k], v[k + PIECE / 2]);
        }
        UNROLLED for (int k = 0; k < PIECE; k++) v[k] = zipped[k];
    }
}
