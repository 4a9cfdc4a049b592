/* Labels: integers of any type that each name one entry of a row. */
#ifndef FA_LABELS_H
#define FA_LABELS_H

#include "staging.h"

INLINE int64_t label_at(const char *address, int size, bool is_signed) {
    if (size == 8) return *(const int64_t *)address;
    if (size == 4)
        return is_signed ? *(const int32_t *)address : (int64_t)*(const uint32_t *)address;
    if (size == 2) return is_signed ? *(const int16_t *)address : *(const uint16_t *)address;
    return is_signed ? *(const int8_t *)address : *(const uint8_t *)address;
}

/* The labels as 64-bit integers, where they lie or else copied to `memory`. */
static const int64_t *fetch_labels(const row_plan *p, range rows, int64_t *memory) {
    const row_route *route = &p->routes[p->labels];
    int size = (int)fa_itemsize(route->dtype);
    bool is_signed = route->dtype < FA_UINT8;
    ptrdiff_t stride = route->rows.strides[0];
    cursor at;
    cursor_start(&at, &route->rows, rows.first);
    if (size == 8 && stride == 8 && left_in_row(&at) >= rows.count)
        return (const int64_t *)(route->data + at.offset);
    for (size_t done = 0, run; done < rows.count; done += run, advance(&at, run)) {
        const char *from = route->data + at.offset;
        run = smaller(rows.count - done, left_in_row(&at));
        for (size_t k = 0; k < run; k++)
            memory[done + k] = label_at(from + (ptrdiff_t)k * stride, size, is_signed);
    }
    return memory;
}

static bool labels_in_range(const row_plan *p, void *memory) {
    const bool ignoring = p->ignores_a_label;
    const int64_t ignored = ignoring ? p->ignored_label : 0;
    uint64_t length = p->length, wrong = 0;
    for (size_t first = 0; first < p->row_count; first += BLOCK_CAPACITY) {
        range rows = {first, smaller(BLOCK_CAPACITY, p->row_count - first)};
        const int64_t *labels = fetch_labels(p, rows, memory);
        for (size_t k = 0; k < rows.count; k++)
            wrong |= ((uint64_t)labels[k] >= length) & !(ignoring & (labels[k] == ignored));
    }
    return !wrong;
}

/* Sets the field to 0 in the rows whose label is the ignored one, and leaves it in the others. */
static void zero_ignored_rows(block *b, int field) {
    if (!b->plan->ignores_a_label) return;
    const int64_t ignored = b->plan->ignored_label, *labels = b->labels;
    for (size_t first = 0; first < b->rows.count; first += LANES) {
        real *values = field_of_row(b, field, first);
        size_t rows = smaller(LANES, b->rows.count - first);
        for (size_t k = 0; k < rows; k++) values[k] = labels[first + k] == ignored ? 0 : values[k];
    }
}

typedef enum { COPY_FROM_LABEL, COPY_TO_LABEL, ADD_TO_LABEL } label_action;

INLINE void visit_labels_of(label_action action, const int64_t *labels, size_t rows, range entries,
                            real *line, ptrdiff_t row_step, ptrdiff_t entry_step, real *values) {
    UNROLLED_BY_GCC for (size_t k = 0; k < LANES; k++, line += row_step) {
        if (k == rows) return;
        uint64_t entry = (uint64_t)labels[k] - entries.first;
        if (entry >= entries.count) continue;
        real *at = line + (ptrdiff_t)entry * entry_step;
        if (action == COPY_FROM_LABEL) values[k] = *at;
        if (action == COPY_TO_LABEL) *at = values[k];
        if (action == ADD_TO_LABEL) *at += values[k];
    }
}

/* Between a field of the states and each row's labelled entry, if that is in this tile. */
INLINE void visit_labels(label_action action, const tile *t, plane p, int field) {
    const extent e = t->extent;
    ptrdiff_t row_step = e.across ? 1 : p.step, entry_step = e.across ? p.step : 1;
    for (size_t first = 0; first < e.rows.count; first += LANES)
        visit_labels_of(action, t->block->labels + first, e.rows.count - first, e.entries,
                        p.data + (ptrdiff_t)first * row_step, row_step, entry_step,
                        field_of_row(t->block, field, first));
}

#endif
