/* Sums over all the rows, one for each place in a row, as the gradient of a norm's weight is.
 *
 * Each task adds its own rows, and the tasks' sums are added in order at the end. */
#ifndef FA_ROWS_COLUMN_SUMS_H
#define FA_ROWS_COLUMN_SUMS_H

#include "passes.h"

#define COMPENSATED (SUMS | KEEPS_INFINITY)

INLINE size_t reals_of_sums(const row_plan *p) {
    return (size_t)p->sum_count * COLUMN_SUM_PARTS * p->sum_length;
}

INLINE real *part_of(const row_plan *p, real *sums, int sum, int part) {
    return sums + (size_t)(sum * COLUMN_SUM_PARTS + part) * p->sum_length;
}

INLINE real *recent_terms(const tile *t, int output) {
    const block *b = t->block;
    int sum = route_of(b, output_at(b, output))->buffer;
    return part_of(b->plan, b->column_sums, sum, RECENT) + t->extent.entries.first;
}

/* Along the rows a pass adds each to the same line. Across them, its terms are added afterwards. */
INLINE plane open_column_sum(tile *t, int output) {
    return t->extent.across ? working_plane(t, WORKING_BUFFERS - 1)
                            : (plane){recent_terms(t, output), 0};
}

UNUSED static void close_column_sum(tile *t, plane p, int output) {
    if (!t->extent.across) return;
    real *sums = recent_terms(t, output);
    size_t rows = t->extent.rows.count, whole = round_down(rows, LANES);
    for (size_t entry = 0; entry < t->extent.entries.count; entry++, p.data += p.step) {
        vec total = whole < rows ? load_first(p.data + whole, rows - whole) : splat(0);
        vec excess = splat(0);
        for (size_t k = 0; k < whole; k += LANES)
            include(COMPENSATED, &total, &excess, load(p.data + k));
        sums[entry] += sum_lanes(total);
    }
}

/* Makes SUMMED_INTO(name) a sink for the form's output of this number, which is an FA_SUM. */
#define DEFINE_COLUMN_SUM(name, output)                                                            \
    static plane open_##name(tile *t, UNUSED const plane *inputs) {                                \
        return open_column_sum(t, output);                                                         \
    }                                                                                              \
    static void close_##name(tile *t, plane p) { close_column_sum(t, p, output); }
#define SUMMED_INTO(sink) (WRITES | ACCUMULATES, open_##sink, close_##sink)

/* Moves the terms into the sums' totals. */
static void include_terms(const row_plan *p, real *sums, real *from, int part) {
    for (int sum = 0; sum < p->sum_count; sum++) {
        real *totals = part_of(p, sums, sum, TOTAL), *excesses = part_of(p, sums, sum, EXCESS);
        real *terms = part_of(p, from, sum, part);
        for (size_t k = 0, length = p->sum_length; k < length; k += LANES) {
            vec total = load(totals + k), excess = load(excesses + k);
            include(COMPENSATED, &total, &excess, load(terms + k));
            store(totals + k, total);
            store(excesses + k, excess);
            store(terms + k, splat(0));
        }
    }
}

/* Before a block, and with no rows after the last. */
static void make_room_in_sums(block *b) {
    size_t additions = b->plan->across ? 1 : b->rows.count;
    if (b->rows.count == 0 || b->recent_additions + additions > PLAIN_ADDITIONS) {
        include_terms(b->plan, b->column_sums, b->column_sums, RECENT);
        b->recent_additions = 0;
    }
    b->recent_additions += additions;
}

/* Where the parameter broadcasts, several places share an element of the output. It is C-ordered
 * and no longer than a row, so the parts that are done with can hold its sums. */
COLD void write_shared_sums(const row_plan *p, const row_route *out, real *sums) {
    real *totals = part_of(p, sums, out->buffer, RECENT);
    real *excesses = part_of(p, sums, out->buffer, EXCESS);
    const real *terms = part_of(p, sums, out->buffer, TOTAL);
    memset(excesses, 0, p->length * sizeof(real));
    cursor at;
    cursor_start(&at, &out->entries, 0);
    for (size_t k = 0; k < p->length; k++, advance(&at, 1)) {
        ptrdiff_t place = at.offset / REAL_SIZE;
        vec total = splat(totals[place]), excess = splat(excesses[place]);
        include(COMPENSATED, &total, &excess, splat(terms[k]));
        memcpy(totals + place, &total, sizeof(real));
        memcpy(excesses + place, &excess, sizeof(real));
        memcpy(out->data + at.offset, &total, sizeof(real));
    }
}

static void write_column_sums(void *context, UNUSED size_t task, UNUSED void *memory) {
    const row_plan *p = context;
    real *sums = (real *)p->column_sums;
    for (size_t k = 1; k < p->task_count; k++)
        include_terms(p, sums, sums + k * reals_of_sums(p), TOTAL);
    for (int k = p->form->input_count; k < p->form->operand_count; k++) {
        const row_route *out = &p->routes[k];
        if (out->role != FA_SUM || !out->data) continue;
        bool is_shared = false;
        for (int axis = 0; axis < out->entries.ndim; axis++)
            is_shared |= out->entries.strides[axis] == 0;
        if (is_shared)
            write_shared_sums(p, out, sums);
        else
            move_line(WRITING, part_of(p, sums, out->buffer, TOTAL), out->data, &out->entries,
                      (range){0, p->length}, out);
    }
}

#endif
