/* Brings a tile of an operand into a plane of reals, and back. An operand that is already such a
 * plane is used where it lies; any other passes through a buffer. */
#ifndef FA_STAGING_H
#define FA_STAGING_H

#include "../elementwise/tiles.h"
#include "transpose.h"

#define REAL_DTYPE BY_PRECISION(FA_FLOAT32, FA_FLOAT64)
#define REAL_SIZE ((ptrdiff_t)sizeof(real))

typedef real buffer[TILE_CAPACITY + FA_TILE_SLACK / sizeof(real)];

typedef struct {
    size_t first, count;
} range;

/* Part of an operand, seen as lines of columns. */
typedef struct {
    char *data;
    int type;
    const layout *line_layout, *column_layout;
    range lines, columns;
    /* Whether the two strides reach all of it from the corner. */
    bool regular;
    /* Whether a walk down a column would meet more lines in one set than a cache has ways. */
    bool crowded;
    char *corner;
    ptrdiff_t line_stride, column_stride;
} window;

INLINE ptrdiff_t size_of_type(int type) { return (ptrdiff_t)fa_itemsize((fa_dtype)type); }

/* Adds the offset of the range's start, and returns whether one stride covers the range. */
INLINE bool locate(char **address, const layout *l, range part) {
    if (l->ndim == 1) {
        *address += (ptrdiff_t)part.first * l->strides[0];
        return true;
    }
    cursor at;
    cursor_start(&at, l, part.first);
    *address += at.offset;
    return left_in_row(&at) >= part.count;
}

INLINE window open_window(const row_route *route, int type, range rows, range entries,
                          bool across) {
    window w;
    w.data = w.corner = route->data;
    w.type = type;
    w.line_layout = across ? &route->entries : &route->rows;
    w.column_layout = across ? &route->rows : &route->entries;
    w.lines = across ? entries : rows;
    w.columns = across ? rows : entries;
    w.regular = locate(&w.corner, w.line_layout, w.lines);
    w.regular &= locate(&w.corner, w.column_layout, w.columns);
    w.line_stride = w.line_layout->strides[0];
    w.crowded = across && w.lines.count >= 12 && w.line_stride && w.line_stride % 4096 == 0;
    w.column_stride = w.columns.count > 1 ? w.column_layout->strides[0] : size_of_type(type);
    return w;
}

/* The window where it lies, or a plane without data. */
INLINE plane in_place(const window *w) {
    bool fits = w->regular && !w->crowded && w->type == REAL_DTYPE &&
                w->column_stride == REAL_SIZE &&
                ((uintptr_t)w->corner | (uintptr_t)w->line_stride) % REAL_SIZE == 0;
    return (plane){fits ? (real *)w->corner : NULL, w->line_stride / REAL_SIZE};
}

INLINE bool is_one_run(const window *w) {
    return w->regular && (w->lines.count == 1 ||
                          w->line_stride == w->column_stride * (ptrdiff_t)w->columns.count);
}

/* Like read_tile, and also for the types that only a mask can have. */
static void read_run(real *to, const char *from, ptrdiff_t stride, size_t count, int type) {
    typedef BY_PRECISION(double, float) other_real;
    ptrdiff_t i = 0, end = (ptrdiff_t)count;
    if (type == FA_BOOL) {
        if (stride == 1)
            for (; i + LANES <= end; i += LANES) store(to + i, load_bytes(from + i));
        for (; i < end; i++) to[i] = (uint8_t)from[i * stride];
    } else if (type != BY_PRECISION(FA_FLOAT64, FA_FLOAT32)) {
        read_tile(to, from, stride, count, (fa_dtype)type);
    } else if (stride == sizeof(other_real)) {
        for (; i < end; i++) to[i] = (real)((const other_real *)from)[i];
    } else {
        for (; i < end; i++) to[i] = (real) * (const other_real *)(from + i * stride);
    }
}

typedef enum { READING, WRITING } direction;

INLINE void move_run(direction way, real *reals, char *data, ptrdiff_t stride, size_t count,
                     int type) {
    if (type == REAL_DTYPE && count < 4) {
        for (ptrdiff_t k = 0; k < (ptrdiff_t)count; k++) {
            if (way == READING)
                memcpy(reals + k, data + k * stride, sizeof(real));
            else
                memcpy(data + k * stride, reals + k, sizeof(real));
        }
    } else if (way == READING)
        read_run(reals, data, stride, count, type);
    else
        write_tile(data, stride, reals, count, (fa_dtype)type);
}

/* Between contiguous reals and a range of a layout. */
static void move_line(direction way, real *reals, char *data, const layout *l, range part,
                      int type) {
    cursor at;
    cursor_start(&at, l, part.first);
    for (size_t run; part.count; part.count -= run, reals += run) {
        run = smaller(part.count, left_in_row(&at));
        move_run(way, reals, data + at.offset, l->strides[0], run, type);
        advance(&at, run);
    }
}

/* Goes upward through the plane, since reading may spill past the end of a run. */
static void move_window(direction way, plane p, const window *w) {
    size_t columns = w->columns.count;
    if (is_one_run(w) && p.step == (ptrdiff_t)columns) {
        move_run(way, p.data, w->corner, w->column_stride, w->lines.count * columns, w->type);
    } else if (w->regular) {
        for (ptrdiff_t line = 0; line < (ptrdiff_t)w->lines.count; line++)
            move_run(way, p.data + line * p.step, w->corner + line * w->line_stride,
                     w->column_stride, columns, w->type);
    } else {
        cursor at;
        cursor_start(&at, w->line_layout, w->lines.first);
        for (size_t line = 0; line < w->lines.count; line++, advance(&at, 1))
            move_line(way, p.data + line * p.step, w->data + at.offset, w->column_layout,
                      w->columns, w->type);
    }
}

/* Which part of the operands a tile is, and which way round. */
typedef struct {
    range rows, entries;
    bool across;
} extent;

/* The layout of a buffer. Rows follow one another without gaps, to be converted in one run. */
INLINE plane plane_in(real *memory, const extent *e) {
    size_t step = e->across ? round_up(e->rows.count, LANES) : e->entries.count;
    return (plane){memory, (ptrdiff_t)step};
}

/* Whether the tile is wanted across the rows, but lies in memory along them. Short rows that would
 * have to be copied one by one first are better gathered with a stride. */
INLINE bool needs_transposing(const window *w, const extent *e) {
    ptrdiff_t size = size_of_type(w->type), length = (ptrdiff_t)w->lines.count;
    if (!e->across || length == 1 || w->line_stride != size || w->column_stride == 0 ||
        w->column_stride == size)
        return false;
    return !w->regular || w->column_stride == length * size ||
           length >= (w->type == REAL_DTYPE ? PIECE : 16);
}

/* Transposes as many groups as it can in place, and the other rows through the spare buffer. */
static void move_transposed(direction way, plane p, const row_route *route, int type,
                            const extent *e, real *spare) {
    size_t length = e->entries.count, done = 0;
    window w = open_window(route, type, e->rows, e->entries, false);
    plane rows = in_place(&w);
    if (rows.data && can_transpose(rows, length)) {
        done = round_down(e->rows.count, LANES);
        if (way == READING)
            rows_to_lanes(p, rows, done, length);
        else
            lanes_to_rows(rows, p, done, length);
        if (done == e->rows.count) return;
        w.lines.count -= done;
        w.corner += (ptrdiff_t)done * w.line_stride;
        p.data += done;
    }
    rows = (plane){spare, (ptrdiff_t)length};
    if (way == WRITING) lanes_to_rows(rows, p, w.lines.count, length);
    move_window(way, rows, &w);
    if (way == READING) rows_to_lanes(p, rows, w.lines.count, length);
}

/* The operand's own memory if it can serve as a plane, and else a plane without data. */
INLINE plane find_in_place(const row_route *route, int type, const extent *e) {
    window w = open_window(route, type, e->rows, e->entries, e->across);
    return in_place(&w);
}

static plane fetch(const row_route *route, int type, const extent *e, real *memory, real *spare) {
    window w = open_window(route, type, e->rows, e->entries, e->across);
    plane p = in_place(&w);
    if (p.data) return p;
    p = plane_in(memory, e);
    if (needs_transposing(&w, e)) {
        move_transposed(READING, p, route, type, e, spare);
        return p;
    }
    if (w.regular && w.line_stride == 0) {
        w.lines.count = 1;
        p.step = 0;
    }
    move_window(READING, p, &w);
    return p;
}

static void deliver(plane p, const row_route *route, int type, const extent *e, real *spare) {
    window w = open_window(route, type, e->rows, e->entries, e->across);
    if (needs_transposing(&w, e))
        move_transposed(WRITING, p, route, type, e, spare);
    else
        move_window(WRITING, p, &w);
}

#endif
