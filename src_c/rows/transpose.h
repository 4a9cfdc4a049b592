/* Turns short rows into a plane that has different rows in its lanes, and back. */
#ifndef FA_TRANSPOSE_H
#define FA_TRANSPOSE_H

#include "passes.h"

/* Rows move in whole groups of this many. */
#define GROUP (2 * LANES)

/* A perfect shuffle of a group doubles each element's index, modulo their number less one. When
 * the factor has grown to GROUP, the group is transposed. */
INLINE void riffle_rows(plane to, const real *from, size_t rows, int length) {
    for (size_t start = 0; start < rows; start += GROUP, from += GROUP * length) {
        vec v[2 * PIECE], next[2 * PIECE];
        UNROLLED for (int k = 0; k < 2 * length; k++) v[k] = load(from + k * LANES);
        UNROLLED for (int factor = 1; factor < GROUP; factor *= 2) {
            UNROLLED for (int k = 0; k < length; k++) {
                next[2 * k] = zip_low(v[k], v[k + length]);
                next[2 * k + 1] = zip_high(v[k], v[k + length]);
            }
            UNROLLED for (int k = 0; k < 2 * length; k++) v[k] = next[k];
        }
        UNROLLED for (int k = 0; k < 2 * length; k++) {
            store(to.data + k / 2 * to.step + start + k % 2 * LANES, v[k]);
        }
    }
}

INLINE void unriffle_rows(real *to, plane from, size_t rows, int length) {
    for (size_t start = 0; start < rows; start += GROUP, to += GROUP * length) {
        vec v[2 * PIECE], next[2 * PIECE];
        UNROLLED for (int k = 0; k < 2 * length; k++) {
            v[k] = load(from.data + k / 2 * from.step + start + k % 2 * LANES);
        }
        UNROLLED for (int factor = 1; factor < GROUP; factor *= 2) {
            UNROLLED for (int k = 0; k < length; k++) {
                next[k] = evens(v[2 * k], v[2 * k + 1]);
                next[k + length] = odds(v[2 * k], v[2 * k + 1]);
            }
            UNROLLED for (int k = 0; k < 2 * length; k++) v[k] = next[k];
        }
        UNROLLED for (int k = 0; k < 2 * length; k++) store(to + k * LANES, v[k]);
    }
}

/* Rows shorter than a piece have to follow one another without gaps. */
INLINE bool can_transpose(plane rows, size_t length) {
    return length >= PIECE || rows.step == (ptrdiff_t)length;
}

/* The last piece of a row overlaps the one before, so that it ends with the row. */
#define EACH_PIECE(entry, length)                                                                  \
    for (size_t next = 0, entry; entry = smaller(next, length - PIECE), next < length;             \
         next += PIECE)

static void rows_to_lanes(plane to, plane from, size_t rows, size_t length) {
    if (length < PIECE) {
        if (PIECE > 2 && length == 2) riffle_rows(to, from.data, rows, 2);
        if (PIECE > 3 && length == 3) riffle_rows(to, from.data, rows, 3);
        return;
    }
    for (ptrdiff_t start = 0; start < (ptrdiff_t)rows; start += LANES) {
        EACH_PIECE(entry, length) {
            vec v[PIECE];
            UNROLLED for (int k = 0; k < PIECE; k++) {
                v[k] = load_pieces(from.data + (start + k) * from.step + entry, PIECE * from.step);
            }
            transpose_pieces(v);
            UNROLLED for (int k = 0; k < PIECE; k++) {
                store(to.data + (entry + k) * to.step + start, v[k]);
            }
        }
    }
}

static void lanes_to_rows(plane to, plane from, size_t rows, size_t length) {
    if (length < PIECE) {
        if (PIECE > 2 && length == 2) unriffle_rows(to.data, from, rows, 2);
        if (PIECE > 3 && length == 3) unriffle_rows(to.data, from, rows, 3);
        return;
    }
    for (ptrdiff_t start = 0; start < (ptrdiff_t)rows; start += LANES) {
        EACH_PIECE(entry, length) {
            vec v[PIECE];
            UNROLLED for (int k = 0; k < PIECE; k++) {
                v[k] = load(from.data + (entry + k) * from.step + start);
            }
            transpose_pieces(v);
            UNROLLED for (int k = 0; k < PIECE; k++) {
                store_pieces(to.data + (start + k) * to.step + entry, PIECE * to.step, v[k]);
            }
        }
    }
}

#endif
