/* Broadcasting and axes: from the arrays of a job to its operands. */
#include "job.h"

#define NO_AXIS (-1)

INLINE bool runs_along_row(const fa_job *job, int axis) { return job->row_axes >> axis & 1; }

static fa_status blame(fa_job *job, int culprit, fa_status status) {
    job->culprit = culprit;
    return status;
}

INLINE bool widens(const fa_job *job, int operand) {
    const fa_slot *slot = job->form->slots[operand];
    if (!job->arrays[operand].data || slot->role == FA_SUM || slot->is_target) return false;
    return job->form->engine == FA_ELEMENTWISE || operand == 0 || slot->widens;
}

/* An operand that does not fit is left for fa_place to find. */
INLINE fa_status find_shape(fa_job *job) {
    int ndim = 0, count = job->form->operand_count;
    for (int k = 0; k < count; k++)
        if (widens(job, k) && job->arrays[k].ndim > ndim) ndim = job->arrays[k].ndim;
    job->ndim = ndim;
    job->size = 1;
    double size = 1;
    for (int axis = 0; axis < ndim; axis++) {
        size_t length = 1;
        for (int k = 0; k < count && length == 1; k++) {
            if (!widens(job, k)) continue;
            int own = axis - (ndim - job->arrays[k].ndim);
            if (own >= 0) length = (size_t)job->arrays[k].shape[own];
        }
        job->shape[axis] = length;
        job->size *= length;
        size *= (double)(ptrdiff_t)length;
    }
    return size >= (double)PTRDIFF_MAX ? FA_TOO_LARGE : FA_OK;
}

static fa_status find_row_axes(fa_job *job) {
    /* As in NumPy's reductions, a scalar is a row of one entry. */
    ptrdiff_t count = job->ndim ? job->ndim : 1;
    job->row_axes = job->axis_count == FA_ALL_AXES ? UINT64_MAX : 0;
    for (int k = 0; k < job->axis_count; k++) {
        ptrdiff_t axis = job->axis_list[k] + (job->axis_list[k] < 0 ? count : 0);
        bool halves = job->form->engine == FA_HALVES;
        if (axis < 0 || axis >= (halves ? job->ndim : count)) return blame(job, k, FA_BAD_AXIS);
        if (runs_along_row(job, (int)axis)) return blame(job, k, FA_REPEATED_AXIS);
        if (halves && job->shape[axis] % 2) return blame(job, k, FA_ODD_ROW);
        job->row_axes |= (uint64_t)1 << axis;
    }
    return FA_OK;
}

/* The axes of an array of this extent: their lengths, and which of the job's each one is. With
 * `padded`, it has the others too, at length 1. */
static int find_frame(const fa_job *job, fa_extent extent, bool padded, ptrdiff_t *shape,
                      int *axes) {
    int ndim = 0;
    for (int axis = 0; axis < job->ndim; axis++) {
        bool along = runs_along_row(job, axis);
        bool varies = extent != FA_SINGLE && extent != (along ? FA_PER_ROW : FA_ALONG_ROW);
        if (!varies && !padded) continue;
        size_t length = along && extent == FA_HALF_ROW ? job->shape[axis] / 2 : job->shape[axis];
        shape[ndim] = varies ? (ptrdiff_t)length : 1;
        axes[ndim++] = varies ? axis : NO_AXIS;
    }
    return ndim;
}

static const fa_array *find_namesake(const fa_job *job, int operand) {
    return &job->arrays[fa_namesake(job->form, operand)];
}

int fa_shape_of(const fa_job *job, int operand, ptrdiff_t *shape) {
    const fa_slot *slot = job->form->slots[operand];
    if (slot->role == FA_SUM && find_namesake(job, operand)->data) {
        const fa_array *param = find_namesake(job, operand);
        for (int axis = 0; axis < param->ndim; axis++) shape[axis] = param->shape[axis];
        return param->ndim;
    }
    int axes[FA_MAX_DIMS];
    return find_frame(job, slot->extent, job->keepdims && slot->extent == FA_PER_ROW, shape, axes);
}

INLINE void round_scalar(fa_job *job, int operand) {
    fa_operand *placed = &job->operands[operand];
    fa_scalar *scalar = &job->scalars[operand];
    fa_dtype arithmetic = fa_arithmetic(job->dtype);
    if (placed->dtype == FA_FLOAT64 && arithmetic == FA_FLOAT32)
        scalar->float32 = (float)*(const double *)placed->data;
    else if (placed->dtype == FA_FLOAT32 && arithmetic == FA_FLOAT64)
        scalar->float64 = *(const float *)placed->data;
    else
        return;
    placed->data = (char *)scalar;
    placed->dtype = arithmetic;
}

/* `axes` is NULL where the frame is the job's own shape. */
INLINE bool fit(fa_operand *placed, const fa_array *array, bool broadcasts, int ndim,
                const ptrdiff_t *shape, const int *axes) {
    if (array->ndim > ndim || (array->ndim < ndim && !broadcasts)) return false;
    for (int axis = 0; axis < ndim; axis++) {
        int own = axis - (ndim - array->ndim);
        ptrdiff_t length = own < 0 ? 1 : array->shape[own];
        if (length != shape[axis] && (length != 1 || !broadcasts)) return false;
        if (!axes || axes[axis] != NO_AXIS)
            placed->strides[axes ? axes[axis] : axis] = length == 1 ? 0 : array->strides[own];
    }
    return true;
}

static bool fit_extent(fa_job *job, int operand, bool broadcasts) {
    const fa_array *array = &job->arrays[operand];
    fa_extent extent = job->form->slots[operand]->extent;
    ptrdiff_t shape[FA_MAX_DIMS];
    int axes[FA_MAX_DIMS];
    int ndim = find_frame(job, extent, job->keepdims && extent == FA_PER_ROW, shape, axes);
    /* With more axes than a row has, it broadcasts by NumPy's rules instead. */
    if (extent == FA_ALONG_ROW && array->ndim > ndim)
        ndim = find_frame(job, extent, true, shape, axes);
    for (int axis = 0; axis < job->ndim; axis++) job->operands[operand].strides[axis] = 0;
    return fit(&job->operands[operand], array, broadcasts, ndim, shape, axes);
}

INLINE fa_status place(fa_job *job, int operand) {
    const fa_array *array = &job->arrays[operand];
    const fa_slot *slot = job->form->slots[operand];
    fa_operand *placed = &job->operands[operand];
    placed->data = array->data;
    if (!array->data) return FA_OK;
    placed->dtype = array->dtype;
    if (array->ndim == 0 && slot->role <= FA_PARAM) round_scalar(job, operand);
    bool broadcasts = slot->role != FA_LABELS && slot->role != FA_OUTPUT &&
                      !(slot->is_target && job->form->engine == FA_ROWS);
    bool fits = slot->extent == FA_EACH
                    ? fit(placed, array, broadcasts, job->ndim, (const ptrdiff_t *)job->shape, NULL)
                    : fit_extent(job, operand, broadcasts);
    return fits ? FA_OK : blame(job, operand, FA_BAD_SHAPE);
}

fa_status fa_place(fa_job *job, int operand) { return place(job, operand); }

fa_status fa_lay_out(fa_job *job) {
    fa_status status = find_shape(job);
    job->row_axes = 0;
    if (!status && job->form->engine != FA_ELEMENTWISE) status = find_row_axes(job);
    for (int k = 0; k < job->form->operand_count && !status; k++) status = place(job, k);
    return status;
}
