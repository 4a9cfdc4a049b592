/* Reads class labels of any integer type. */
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
    const row_route *route = &p->routes[FA_ROW_LABELS];
    int size = p->options.label_size;
    bool is_signed = p->options.signed_labels;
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

INLINE bool is_ignored(const fa_row_options *options, int64_t label) {
    return options->ignoring & (label == options->ignore_index);
}

static bool labels_in_range(const row_plan *p) {
    int64_t memory[BLOCK_CAPACITY];
    const fa_row_options options = p->options;
    uint64_t length = p->length, wrong = 0;
    for (size_t first = 0; first < p->row_count; first += BLOCK_CAPACITY) {
        range rows = {first, smaller(BLOCK_CAPACITY, p->row_count - first)};
        const int64_t *labels = fetch_labels(p, rows, memory);
        for (size_t k = 0; k < rows.count; k++)
            wrong |= ((uint64_t)labels[k] >= length) & !is_ignored(&options, labels[k]);
    }
    return !wrong;
}

#endif
