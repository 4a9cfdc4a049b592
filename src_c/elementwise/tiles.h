/* Moves runs of elements between an array, of any stride and dtype, and a tile of reals. */
#ifndef FA_TILES_H
#define FA_TILES_H

#include "kernel.h"

INLINE void copy_strided(void *to, ptrdiff_t to_stride, const void *from, ptrdiff_t from_stride,
                         size_t count, size_t itemsize) {
    const size_t vector = sizeof(vec), bytes = count * itemsize;
    if (to_stride == (ptrdiff_t)itemsize && from_stride == (ptrdiff_t)itemsize && bytes >= vector) {
        /* The last vector overlaps the one before. Calling memcpy costs more than a short row. */
        for (size_t at = 0; at < bytes; at += vector) {
            size_t start = smaller(at, bytes - vector);
            memcpy((char *)to + start, (const char *)from + start, vector);
        }
        return;
    }
    ptrdiff_t i = 0;
    for (; i + 4 <= (ptrdiff_t)count; i += 4) {
        UNROLLED for (int k = 0; k < 4; k++) {
            memcpy((char *)to + (i + k) * to_stride, (const char *)from + (i + k) * from_stride,
                   itemsize);
        }
    }
    UNROLLED for (int k = 0; k < 3; k++) {
        if (i + k < (ptrdiff_t)count)
            memcpy((char *)to + (i + k) * to_stride, (const char *)from + (i + k) * from_stride,
                   itemsize);
    }
}

#if PRECISION == 32
#define HALF_SIZE ((ptrdiff_t)sizeof(uint16_t))

INLINE vec load_half(const void *from, fa_dtype dtype) {
    return dtype == FA_FLOAT16 ? load_float16(from) : load_bfloat16(from);
}

INLINE void store_half(void *to, vec x, fa_dtype dtype) {
    if (dtype == FA_FLOAT16)
        store_float16(to, x);
    else
        store_bfloat16(to, x);
}

INLINE void read_halves(real *tile, const char *from, ptrdiff_t stride, size_t count,
                        fa_dtype dtype) {
    size_t i = 0;
    if (stride == HALF_SIZE)
        for (; i + LANES <= count; i += LANES)
            store(tile + i, load_half(from + i * HALF_SIZE, dtype));
    for (; i < count; i += LANES) {
        uint16_t halves[LANES] = {0};
        copy_strided(halves, HALF_SIZE, from + (ptrdiff_t)i * stride, stride,
                     smaller(LANES, count - i), HALF_SIZE);
        store(tile + i, load_half(halves, dtype));
    }
}

INLINE void write_halves(char *to, ptrdiff_t stride, const real *tile, size_t count,
                         fa_dtype dtype) {
    size_t i = 0;
    if (stride == HALF_SIZE)
        for (; i + LANES <= count; i += LANES)
            store_half(to + i * HALF_SIZE, load(tile + i), dtype);
    for (; i < count; i += LANES) {
        uint16_t halves[LANES];
        store_half(halves, load(tile + i), dtype);
        copy_strided(to + (ptrdiff_t)i * stride, stride, halves, HALF_SIZE,
                     smaller(LANES, count - i), HALF_SIZE);
    }
}
#endif

/* From float64 to float32, or the other way. */
UNUSED NOT_INLINE void read_other_precision(real *tile, const char *from, ptrdiff_t stride,
                                            size_t count) {
    typedef BY_PRECISION(double, float) other_real;
    for (ptrdiff_t i = 0; i < (ptrdiff_t)count; i++) {
        other_real value;
        memcpy(&value, from + i * stride, sizeof value);
        tile[i] = (real)value;
    }
}

/* May write up to a vector past the run's end in the tile. */
INLINE void read_tile(void *tile, const char *from, ptrdiff_t stride, size_t count,
                      UNUSED fa_dtype dtype) {
#if PRECISION == 32
    if (dtype == FA_FLOAT16)
        read_halves(tile, from, stride, count, FA_FLOAT16);
    else if (dtype == FA_BFLOAT16)
        read_halves(tile, from, stride, count, FA_BFLOAT16);
    else
#endif
        copy_strided(tile, sizeof(real), from, stride, count, sizeof(real));
}

INLINE void write_tile(char *to, ptrdiff_t stride, const void *tile, size_t count,
                       UNUSED fa_dtype dtype) {
#if PRECISION == 32
    if (dtype == FA_FLOAT16)
        write_halves(to, stride, tile, count, FA_FLOAT16);
    else if (dtype == FA_BFLOAT16)
        write_halves(to, stride, tile, count, FA_BFLOAT16);
    else
#endif
        copy_strided(to, stride, tile, sizeof(real), count, sizeof(real));
}

/* A parameter that is constant along each row. Overruns a row by up to four vectors. */
INLINE void fill_rows(real *tile, fa_patch p) {
    for (size_t row = 0; row < p.rows; row++, tile += p.length) {
        vec value = splat(*(const real *)(p.data + (ptrdiff_t)row * p.row_stride));
        /* Stores that straddle cache lines are slow, so only the first does. */
        store(tile, value);
        for (size_t i = LANES - (uintptr_t)tile / sizeof(real) % LANES; i < p.length;
             i += 4 * LANES) {
            UNROLLED for (int k = 0; k < 4; k++) store(tile + i + k * LANES, value);
        }
    }
}

/* A patch whose rows lie side by side, as a strip of a transposed array does. The last vector of
 * a row, and the last piece of a column, overlap the ones before. */
INLINE void read_crossing(real *tile, fa_patch p) {
    const ptrdiff_t step = p.stride / (ptrdiff_t)sizeof(real);
    for (size_t next = 0; next < p.length; next += LANES) {
        size_t column = smaller(next, p.length - LANES);
        const real *from = (const real *)p.data + (ptrdiff_t)column * step;
        /* The hardware follows too few streams to fetch each column's next lines. */
        for (size_t row = 0; row < p.rows; row += 64 / sizeof(real))
            for (ptrdiff_t k = 0; k < LANES; k++)
                prefetch_far((uintptr_t)(from + k * step + row) + 2 * p.rows * sizeof(real));
        for (size_t piece = 0; piece < p.rows; piece += PIECE) {
            size_t row = smaller(piece, p.rows - PIECE);
            vec v[PIECE];
            UNROLLED for (int k = 0; k < PIECE; k++) {
                v[k] = load_pieces(from + k * step + row, PIECE * step);
            }
            transpose_pieces(v);
            UNROLLED for (int k = 0; k < PIECE; k++)
                store(tile + (row + k) * p.length + column, v[k]);
        }
    }
}

/* In whole vectors, which the kernel's loads can take straight from the stores. */
UNUSED static void pad_block(void *block, const void *from, size_t count) {
    UNROLLED for (size_t at = 0; at < UNROLL * LANES; at += LANES) {
        const real *part = (const real *)from + smaller(at, count);
        store((real *)block + at, at + LANES <= count ? load(part)
                                  : at < count        ? load_first(part, count - at)
                                                      : splat(0));
    }
}

UNUSED static void read_patch(void *tile, const fa_patch *from) {
    const fa_patch p = *from;
    if (p.stride == 0 && fa_itemsize(p.dtype) == sizeof(real)) {
        fill_rows(tile, p);
        return;
    }
    if (p.row_stride == sizeof(real) && fa_itemsize(p.dtype) == sizeof(real) && p.rows >= PIECE &&
        p.length >= LANES && p.stride % (ptrdiff_t)sizeof(real) == 0) {
        read_crossing(tile, p);
        return;
    }
    for (size_t row = 0; row < p.rows; row++) {
        real *to = (real *)tile + row * p.length;
        const char *run = p.data + (ptrdiff_t)row * p.row_stride;
        if (p.dtype == BY_PRECISION(FA_FLOAT64, FA_FLOAT32))
            read_other_precision(to, run, p.stride, p.length);
        else
            read_tile(to, run, p.stride, p.length, p.dtype);
    }
}

UNUSED static void write_patch(const fa_patch *to, const void *tile) {
    const fa_patch p = *to;
    /* The hardware does not fetch ahead across runs that lie far apart, as a strip's do. */
    size_t bytes = p.length * fa_itemsize(p.dtype);
    bool fetches = p.row_stride >= 2048 && p.stride == (ptrdiff_t)fa_itemsize(p.dtype);
    for (size_t row = 0; row < p.rows; row++) {
        char *run = p.data + (ptrdiff_t)row * p.row_stride;
        for (size_t at = 0; fetches && at < bytes + 63; at += 64)
            prefetch_far((uintptr_t)run + p.rows * (size_t)p.row_stride + at);
        write_tile(run, p.stride, (const real *)tile + row * p.length, p.length, p.dtype);
    }
}

/* With no branch to mispredict: what is not chosen goes to a spare place. */
INLINE void copy_chosen(char *to, ptrdiff_t stride, const void *from, const uint8_t *chosen,
                        size_t count, size_t itemsize) {
    real spare;
    for (size_t i = 0; i < count; i++, to += stride) {
        char *places[] = {(char *)&spare, to};
        memcpy(places[chosen[i] != 0], (const char *)from + i * itemsize, itemsize);
    }
}

INLINE void store_chosen(real *restrict to, const real *from, const uint8_t *chosen, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (chosen[i]) to[i] = from[i];
}

UNUSED static void write_chosen(const fa_patch *to, const void *tile, const uint8_t *chosen) {
    /* Where stores can be masked, compilers make a vector loop of store_chosen. */
    const bool masks_stores = FA_X86 && HAS_FMA;
    const fa_patch p = *to;
    for (size_t row = 0; row < p.rows; row++, chosen += p.length) {
        char *run = p.data + (ptrdiff_t)row * p.row_stride;
        const real *from = (const real *)tile + row * p.length;
        if (p.dtype < FA_FLOAT32) {
            uint16_t halves[64];
            for (size_t at = 0; at < p.length; at += COUNT_OF(halves)) {
                size_t count = smaller(COUNT_OF(halves), p.length - at);
                write_tile((char *)halves, sizeof *halves, from + at, count, p.dtype);
                copy_chosen(run + (ptrdiff_t)at * p.stride, p.stride, halves, chosen + at, count,
                            sizeof *halves);
            }
        } else if (masks_stores && p.stride == sizeof(real)) {
            store_chosen((real *)run, from, chosen, p.length);
        } else {
            copy_chosen(run, p.stride, from, chosen, p.length, sizeof(real));
        }
    }
}

/* `count` is at least a vector's. */
UNUSED static bool any_outside(const void *values, size_t count, double low, double high,
                               double least) {
    const real *from = values;
    vec lowest = splat(low), highest = splat(high), nearest = splat(least);
    mask outside = less(highest, lowest);
    /* After the first vector the loads are aligned, but for the last, which overlaps. */
    size_t step = LANES - (uintptr_t)from / sizeof(real) % LANES;
    for (size_t at = 0; at < count; at += step, step = LANES) {
        vec x = load(from + smaller(at, count - LANES));
        mask beyond = either(less(x, lowest), less(highest, x));
        outside = either(outside, least ? either(beyond, less(magnitude(x), nearest)) : beyond);
    }
    return any(outside);
}

#endif
