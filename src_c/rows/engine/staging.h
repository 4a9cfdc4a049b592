/* Brings a tile of an operand into a plane of reals, and back. An operand that is already such a
 * plane is used where it lies; any other passes through a buffer. */
#ifndef FA_STAGING_H
#define FA_STAGING_H

#include "transpose.h"

/* Part of an operand, seen as lines of columns. */
typedef struct {
    const row_route *route;
    const layout *line_layout, *column_layout;
    range lines, columns;
    /* Whether the two strides reach all of it from the corner. */
    bool regular;
    /* Whether a walk down a column would meet more lines in one set than a cache has ways. */
    bool crowded;
    char *corner;
    ptrdiff_t line_stride, column_stride;
} window;

INLINE ptrdiff_t itemsize_of(const row_route *route) {
    return (ptrdiff_t)fa_itemsize(route->dtype);
}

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

INLINE window open_window(const row_route *route, range rows, range entries, bool across) {
    window w;
    w.route = route;
    w.corner = route->data;
    w.line_layout = across ? &route->entries : &route->rows;
    w.column_layout = across ? &route->rows : &route->entries;
    w.lines = across ? entries : rows;
    w.columns = across ? rows : entries;
    w.regular = locate(&w.corner, w.line_layout, w.lines);
    w.regular &= locate(&w.corner, w.column_layout, w.columns);
    w.line_stride = w.line_layout->strides[0];
    w.crowded = across && w.lines.count >= 12 && lines_collide(w.line_stride);
    w.column_stride = w.columns.count > 1 ? w.column_layout->strides[0] : itemsize_of(route);
    return w;
}

/* The window where it lies, or a plane without data. */
INLINE plane in_place(const window *w) {
    bool fits = w->regular && !w->crowded && w->route->dtype == REAL_DTYPE &&
                w->column_stride == REAL_SIZE &&
                ((uintptr_t)w->corner | (uintptr_t)w->line_stride) % REAL_SIZE == 0;
    return (plane){fits ? (real *)w->corner : NULL, w->line_stride / REAL_SIZE};
}

INLINE bool is_one_run(const window *w) {
    return w->regular && (w->lines.count == 1 ||
                          w->line_stride == w->column_stride * (ptrdiff_t)w->columns.count);
}

#if PRECISION == 32
/* Rounds a mask's entry, which stays finite if it was. In integers, which compilers vectorise. */
INLINE real narrow_finitely(const char *from) {
    const int64_t size_bits = INT64_MAX, infinity = (int64_t)0x7FF << 52;
    const int64_t largest_float32 = 0x47EFFFFFE0000000;
    int64_t bits;
    double value;
    memcpy(&bits, from, sizeof bits);
    int64_t size = bits & size_bits;
    bits -= ((size > largest_float32) & (size < infinity)) ? size - largest_float32 : 0;
    memcpy(&value, &bits, sizeof value);
    return (real)value;
}
#endif

INLINE void convert_run(real *to, const char *from, ptrdiff_t stride, ptrdiff_t count,
                        UNUSED bool is_mask) {
#if PRECISION == 32
    if (is_mask) {
        for (ptrdiff_t i = 0; i < count; i++) to[i] = narrow_finitely(from + i * stride);
        return;
    }
#endif
    for (ptrdiff_t i = 0; i < count; i++) {
        BY_PRECISION(double, float) value;
        memcpy(&value, from + i * stride, sizeof value);
        to[i] = (real)value;
    }
}

/* Like read_tile, and also for booleans and the other precision. */
static void read_run(real *to, const char *from, ptrdiff_t stride, size_t count,
                     const row_route *route) {
    const ptrdiff_t other_size = BY_PRECISION(sizeof(double), sizeof(float));
    ptrdiff_t i = 0, end = (ptrdiff_t)count;
    if (route->dtype == FA_BOOL) {
        if (stride == 1)
            for (; i + LANES <= end; i += LANES) store(to + i, load_bytes(from + i));
        for (; i < end; i++) to[i] = (uint8_t)from[i * stride];
    } else if (route->dtype != BY_PRECISION(FA_FLOAT64, FA_FLOAT32)) {
        read_tile(to, from, stride, count, route->dtype);
    } else if (stride == other_size) {
        convert_run(to, from, other_size, end, route->role == FA_MASK);
    } else {
        convert_run(to, from, stride, end, route->role == FA_MASK);
    }
}

typedef enum { READING, WRITING } direction;

INLINE void move_run(direction way, real *reals, char *data, ptrdiff_t stride, size_t count,
                     const row_route *route) {
    if (route->dtype == REAL_DTYPE && count < 4) {
        for (ptrdiff_t k = 0; k < (ptrdiff_t)count; k++) {
            if (way == READING)
                memcpy(reals + k, data + k * stride, sizeof(real));
            else
                memcpy(data + k * stride, reals + k, sizeof(real));
        }
    } else if (way == READING)
        read_run(reals, data, stride, count, route);
    else
        write_tile(data, stride, reals, count, route->dtype);
}

/* Between contiguous reals and a range of a layout. */
static void move_line(direction way, real *reals, char *data, const layout *l, range part,
                      const row_route *route) {
    cursor at;
    cursor_start(&at, l, part.first);
    for (size_t run; part.count; part.count -= run, reals += run) {
        run = smaller(part.count, left_in_row(&at));
        move_run(way, reals, data + at.offset, l->strides[0], run, route);
        advance(&at, run);
    }
}

/* Goes upward through the plane, since reading may spill past the end of a run. */
static void move_window(direction way, plane p, const window *w) {
    size_t columns = w->columns.count;
    if (is_one_run(w) && p.step == (ptrdiff_t)columns) {
        move_run(way, p.data, w->corner, w->column_stride, w->lines.count * columns, w->route);
    } else if (w->regular) {
        for (ptrdiff_t line = 0; line < (ptrdiff_t)w->lines.count; line++)
            move_run(way, p.data + line * p.step, w->corner + line * w->line_stride,
                     w->column_stride, columns, w->route);
    } else {
        cursor at;
        cursor_start(&at, w->line_layout, w->lines.first);
        for (size_t line = 0; line < w->lines.count; line++, advance(&at, 1))
            move_line(way, p.data + line * p.step, w->route->data + at.offset, w->column_layout,
                      w->columns, w->route);
    }
}

/* The layout of a buffer. Rows follow one another without gaps, to be converted in one run. */
INLINE plane plane_in(real *memory, const extent *e) {
    size_t step = e->across ? round_up(e->rows.count, LANES) : e->entries.count;
    return (plane){memory, (ptrdiff_t)step};
}

/* Whether the tile is wanted across the rows, but lies in memory along them. Short rows that would
 * have to be copied one by one first are better gathered with a stride. */
INLINE bool needs_transposing(const window *w, const extent *e) {
    ptrdiff_t size = itemsize_of(w->route), length = (ptrdiff_t)w->lines.count;
    if (!e->across || length == 1 || w->line_stride != size || w->column_stride == 0 ||
        w->column_stride == size)
        return false;
    return !w->regular || w->column_stride == length * size ||
           length >= (w->route->dtype == REAL_DTYPE ? PIECE : 16);
}

/* Transposes as many groups as it can in place, and the other rows through the spare buffer. */
static void move_transposed(direction way, plane p, const row_route *route, const extent *e,
                            real *spare) {
    size_t length = e->entries.count, done = 0;
    window w = open_window(route, e->rows, e->entries, false);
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
INLINE plane find_in_place(const row_route *route, const extent *e) {
    if (route->is_plane) {
        size_t line = e->across ? e->entries.first : e->rows.first;
        size_t column = e->across ? e->rows.first : e->entries.first;
        real *corner = (real *)route->data + (ptrdiff_t)line * route->line_step + column;
        return (plane){corner, route->line_step};
    }
    if (route->dtype != REAL_DTYPE) return (plane){NULL, 0};
    window w = open_window(route, e->rows, e->entries, e->across);
    return in_place(&w);
}

static plane stage(const row_route *route, const extent *e, real *memory, real *spare) {
    window w = open_window(route, e->rows, e->entries, e->across);
    plane p = in_place(&w);
    if (p.data) return p;
    p = plane_in(memory, e);
    if (needs_transposing(&w, e)) {
        move_transposed(READING, p, route, e, spare);
        return p;
    }
    if (w.regular && w.line_stride == 0) {
        w.lines.count = 1;
        p.step = 0;
    }
    move_window(READING, p, &w);
    return p;
}

static void unstage(plane p, const row_route *route, const extent *e, real *spare) {
    window w = open_window(route, e->rows, e->entries, e->across);
    if (needs_transposing(&w, e))
        move_transposed(WRITING, p, route, e, spare);
    else
        move_window(WRITING, p, &w);
}

/* The rows of a boolean operand as lines of bytes, with a step in bytes. */
static plane stage_bytes(const row_route *route, const extent *e, real *memory) {
    window w = open_window(route, e->rows, e->entries, false);
    if (w.regular && w.column_stride == 1) return (plane){(real *)w.corner, w.line_stride};
    size_t length = e->entries.count;
    char *to = (char *)memory;
    cursor row, at;
    cursor_start(&row, &route->rows, e->rows.first);
    bool has_one_stride = route->entries.ndim == 1;
    for (size_t left = e->rows.count, rows; left; left -= rows, advance(&row, rows)) {
        bool joined = has_one_stride && w.line_stride == w.column_stride * (ptrdiff_t)length;
        rows = joined ? smaller(left, left_in_row(&row)) : 1;
        cursor_start(&at, &route->entries, e->entries.first);
        for (size_t wanted = rows * length, run; wanted; wanted -= run, to += run) {
            run = has_one_stride ? wanted : smaller(wanted, left_in_row(&at));
            copy_strided(to, 1, route->data + row.offset + at.offset, w.column_stride, run, 1);
            if (!has_one_stride) advance(&at, run);
        }
    }
    return (plane){memory, (ptrdiff_t)length};
}

#endif
