/* Where an input runs across the output, as a transposed one does, going row by row would use one
 * element of each cache line that it reads. So the rows are cut into strips, and a tile holds the
 * same stretch of several neighbouring rows. */
#include <stdlib.h>

#include "../runtime/cursor.h"
#include "../runtime/scratch.h"
#include "map.h"

#define STRIP_BYTES 512
#define FEWEST_ELEMENTS 4096
#define FEWEST_ROWS 8

/* The axis along which a data operand is contiguous, if that is not the row's. Or -1. */
static int find_crossing_axis(const fa_job *job, int row_axis) {
    for (int k = 0; k < job->form->data_count; k++) {
        const fa_operand *data = &job->operands[k];
        if (llabs(data->strides[row_axis]) < CACHE_LINE) continue;
        for (int axis = 0; axis < job->ndim; axis++)
            if (data->strides[axis] == (ptrdiff_t)fa_itemsize(data->dtype) &&
                job->shape[axis] >= FEWEST_ROWS)
                return axis;
    }
    return -1;
}

/* `count` strips of one width, from `start` on. Their own axis is a new last one. */
static fa_status map_strips(fa_job *strips, const fa_job *job, int row_axis, int crossing_axis,
                            size_t start, size_t count, size_t width) {
    int last = job->ndim;
    strips->form = job->form;
    strips->dtype = job->dtype;
    strips->ndim = last + 1;
    strips->size = job->size / job->shape[row_axis] * count * width;
    for (int axis = 0; axis < last; axis++) strips->shape[axis] = job->shape[axis];
    strips->shape[row_axis] = count;
    strips->shape[last] = width;
    for (int k = 0; k < job->form->operand_count; k++) {
        fa_operand *operand = &strips->operands[k];
        *operand = job->operands[k];
        operand->strides[last] = operand->strides[row_axis];
        operand->data += (ptrdiff_t)start * operand->strides[last];
        operand->strides[row_axis] *= (ptrdiff_t)width;
    }
    fa_operand guide = strips->operands[job->form->input_count];
    guide.strides[last] = 1;
    guide.strides[crossing_axis] = 2;
    return fa_map_planned(strips, &guide, NULL);
}

fa_status fa_map_strided(const fa_job *job) {
    const fa_operand *out = &job->operands[job->form->input_count];
    int axes[FA_MAX_DIMS], crossing_axis = -1;
    if (job->size >= FEWEST_ELEMENTS && job->ndim < FA_MAX_DIMS && order_axes(axes, job, out) > 1)
        crossing_axis = find_crossing_axis(job, axes[0]);
    if (crossing_axis < 0) return fa_map_planned(job, out, NULL);

    fa_scratch *scratch = fa_borrow_scratch();
    if (!scratch) return FA_NO_MEMORY;
    fa_job *strips = (fa_job *)scratch->plan;
    size_t width = STRIP_BYTES / fa_itemsize(fa_arithmetic(job->dtype));
    size_t length = job->shape[axes[0]], rest = length % width;
    fa_status status = map_strips(strips, job, axes[0], crossing_axis, 0, length / width, width);
    if (!status) status = map_strips(strips, job, axes[0], crossing_axis, length - rest, 1, rest);
    fa_return_scratch(scratch);
    return status;
}
