/* Walks one strided operand, row by row, in the order that a job visits its elements. */
#ifndef FA_CURSOR_H
#define FA_CURSOR_H

#include "job.h"
#include "patch.h"

/* Axes run from the innermost, and neighbours that continue one another are merged. */
typedef struct {
    int ndim;
    size_t shape[FA_MAX_DIMS];
    ptrdiff_t strides[FA_MAX_DIMS];
} layout;

typedef struct {
    const layout *layout;
    ptrdiff_t offset;
    size_t index[FA_MAX_DIMS];
} cursor;

/* Lists the axes longer than 1 by the guide's stride, smallest first, and counts them. */
INLINE int order_axes(int *axes, const fa_job *job, const fa_operand *guide) {
    size_t steps[FA_MAX_DIMS];
    int count = 0;
    for (int axis = job->ndim - 1; axis >= 0; axis--) {
        if (job->shape[axis] == 1) continue;
        ptrdiff_t stride = guide->strides[axis];
        size_t step = stride ? (size_t)(stride < 0 ? -stride : stride) : SIZE_MAX;
        int place = count++;
        for (; place > 0 && steps[place - 1] > step; place--) {
            steps[place] = steps[place - 1];
            axes[place] = axes[place - 1];
        }
        steps[place] = step;
        axes[place] = axis;
    }
    return count;
}

INLINE void merge_axes(layout *merged, const fa_job *job, const fa_operand *operand,
                       const int *axes, int count) {
    int last = 0;
    merged->shape[0] = 1;
    merged->strides[0] = count ? operand->strides[axes[0]] : 0;
    for (int k = 0; k < count; k++) {
        ptrdiff_t stride = operand->strides[axes[k]];
        if (stride != merged->strides[last] * (ptrdiff_t)merged->shape[last]) {
            merged->shape[++last] = 1;
            merged->strides[last] = stride;
        }
        merged->shape[last] *= job->shape[axes[k]];
    }
    merged->ndim = last + 1;
}

INLINE void cursor_start(cursor *at, const layout *layout, size_t position) {
    at->layout = layout;
    at->offset = 0;
    for (int axis = 0; axis < layout->ndim; axis++) {
        size_t length = layout->shape[axis];
        at->index[axis] = position < length ? position : position % length;
        position = position < length ? 0 : position / length;
        at->offset += (ptrdiff_t)at->index[axis] * layout->strides[axis];
    }
}

INLINE size_t left_in_row(const cursor *at) { return at->layout->shape[0] - at->index[0]; }

INLINE size_t left_in_plane(const cursor *at) {
    return (at->layout->shape[1] - at->index[1]) * at->layout->shape[0] - at->index[0];
}

/* Along one axis, by at most what is left of it. */
INLINE void advance_along(cursor *at, int axis, size_t count) {
    const layout *layout = at->layout;
    for (; axis < layout->ndim; axis++, count = 1) {
        at->index[axis] += count;
        at->offset += (ptrdiff_t)count * layout->strides[axis];
        if (at->index[axis] < layout->shape[axis]) return;
        at->offset -= (ptrdiff_t)at->index[axis] * layout->strides[axis];
        at->index[axis] = 0;
    }
}

INLINE void advance(cursor *at, size_t count) { advance_along(at, 0, count); }

/* Takes as much of the next `count` elements as one patch can hold: whole rows, or part of one. */
INLINE fa_patch take_patch(cursor *at, char *data, fa_dtype dtype, size_t count) {
    const layout *l = at->layout;
    fa_patch patch = {data + at->offset, dtype, smaller(count, left_in_row(at)), 1,
                      l->strides[0],     0};
    if (l->ndim > 1 && patch.length == l->shape[0]) {
        patch.rows = smaller(count / patch.length, l->shape[1] - at->index[1]);
        patch.row_stride = l->strides[1];
        advance_along(at, 1, patch.rows);
    } else {
        advance(at, patch.length);
    }
    return patch;
}

#endif
