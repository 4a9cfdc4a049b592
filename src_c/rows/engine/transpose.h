/* Turns short rows into a plane that has different rows in its lanes, and back. */
#ifndef FA_TRANSPOSE_H
#define FA_TRANSPOSE_H

#include "block.h"

/* Rows up to this long that follow one another without gaps are transposed in registers. */
#define LONGEST_RIFFLE (LANES * sizeof(real) == 64 ? 16 : PIECE - 1)

/* A perfect shuffle doubles each element's index, modulo their number less one, and its inverse
 * halves it. Multiplying by the number of rows transposes them, and so does dividing by their
 * length. Here k counts half vectors. */
INLINE void riffle(vec *v, int length, bool to_lanes) {
    const bool by_length = (length & (length - 1)) == 0 && length < LANES;
    const int goal = by_length ? length : LANES;
    UNROLLED for (int factor = 1; factor < goal; factor *= 2) {
        vec next[16];
        UNROLLED for (int k = 0; k < length; k++) {
            int a = 2 * k, b = 2 * k + 1, far = k + length;
            next[k] = to_lanes != by_length
                          ? zip(v[k / 2], k % 2, v[far / 2], far % 2)
                          : unzip(v[a % length], a / length, v[b % length], b / length);
        }
        UNROLLED for (int k = 0; k < length; k++) v[k] = next[k];
    }
}

INLINE void riffle_all(plane lanes, real *rows, size_t count, int length, bool to_lanes) {
    for (size_t start = 0; start < count; start += LANES, rows += LANES * length) {
        vec v[16];
        UNROLLED for (int k = 0; k < length; k++) {
            v[k] = load(to_lanes ? rows + k * LANES : lanes.data + k * lanes.step + start);
        }
        riffle(v, length, to_lanes);
        UNROLLED for (int k = 0; k < length; k++) {
            store(to_lanes ? lanes.data + k * lanes.step + start : rows + k * LANES, v[k]);
        }
    }
}

/* False if the rows are not of that kind. */
INLINE bool try_riffle(plane lanes, plane rows, size_t count, size_t length, bool to_lanes) {
    if (rows.step != (ptrdiff_t)length) return false;
#define RIFFLE(known)                                                                              \
    (known <= LONGEST_RIFFLE && length == known                                                    \
         ? riffle_all(lanes, rows.data, count, known, to_lanes)                                    \
         : (void)0)
    RIFFLE(2), RIFFLE(3), RIFFLE(4), RIFFLE(5), RIFFLE(6), RIFFLE(7), RIFFLE(8), RIFFLE(9);
    RIFFLE(10), RIFFLE(11), RIFFLE(12), RIFFLE(13), RIFFLE(14), RIFFLE(15), RIFFLE(16);
    return length <= LONGEST_RIFFLE;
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
    if (try_riffle(to, from, rows, length, true)) return;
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
    if (try_riffle(from, to, rows, length, false)) return;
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
