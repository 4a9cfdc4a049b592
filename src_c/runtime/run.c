/* Hands a job to its engine. An output that is entangled is computed elsewhere, and copied. */
#include <stdlib.h>
#include <string.h>

#include "../elementwise/map.h"
#include "../rows/engine/rows.h"
#include "job.h"

/* Placing a sum shows only that it broadcasts. */
NOT_INLINE fa_status check_sums(fa_job *job) {
    ptrdiff_t shape[FA_MAX_DIMS];
    for (int k = job->form->input_count; k < job->form->operand_count; k++) {
        const fa_array *sum = &job->arrays[k];
        job->culprit = k;
        if (sum->data &&
            (fa_shape_of(job, k, shape) != sum->ndim ||
             (sum->ndim && memcmp(shape, sum->shape, (size_t)sum->ndim * sizeof *shape))))
            return FA_BAD_SHAPE;
    }
    return FA_OK;
}

INLINE bool has_sums(const fa_form *form) { return form->slots[form->input_count]->role == FA_SUM; }

fa_status fa_prepare(fa_job *job) {
    fa_status status = job->form->input_count > job->form->data_count ? fa_judge(job) : FA_OK;
    if (!status) status = fa_lay_out(job);
    return !status && has_sums(job->form) ? check_sums(job) : status;
}

static fa_status run_engine(fa_job *job, const fa_array *where) {
    if (where) return fa_map_where(job, where);
    if (job->form->engine == FA_ROWS) return fa_rows(job);
    if (job->form->engine == FA_HALVES) return fa_map_halves(job);
    return has_sums(job->form) ? fa_map_sums(job) : fa_map(job);
}

/* Strides without gaps, in the memory order of `like`. Returns the size in bytes. */
static size_t pack(const fa_array *a, const fa_array *like, ptrdiff_t *strides) {
    size_t size = fa_itemsize(a->dtype);
    for (int axis = 0; axis < a->ndim; axis++) {
        size *= (size_t)a->shape[axis];
        strides[axis] = (ptrdiff_t)fa_itemsize(a->dtype);
        for (int other = 0; other < a->ndim; other++) {
            long long longer = llabs(like->strides[axis]) - llabs(like->strides[other]);
            if (longer > 0 || (longer == 0 && other > axis)) strides[axis] *= a->shape[other];
        }
    }
    return size;
}

bool fa_follow_order(const fa_job *job, int operand, const fa_array *output, ptrdiff_t *strides) {
    const fa_array *like = &job->arrays[0];
    if (like->ndim != output->ndim || job->form->slots[operand]->role == FA_SUM) return false;
    bool crosses = false;
    for (int axis = 0; axis < like->ndim; axis++) {
        if (output->shape[axis] > 1 && (like->shape[axis] == 1 || !like->strides[axis]))
            return false;
        crosses |= axis && llabs(like->strides[axis - 1]) < llabs(like->strides[axis]);
    }
    return crosses && pack(output, like, strides);
}

/* In C order, so that where an output overlaps itself the last element wins. */
static void copy(const fa_array *to, char *to_data, const fa_array *from, const char *from_data,
                 int axis) {
    ptrdiff_t itemsize = (ptrdiff_t)fa_itemsize(to->dtype);
    if (axis == to->ndim)
        memcpy(to_data, from_data, (size_t)itemsize);
    else if (axis == to->ndim - 1 && to->strides[axis] == itemsize &&
             from->strides[axis] == itemsize)
        memcpy(to_data, from_data, (size_t)(to->shape[axis] * itemsize));
    else
        for (ptrdiff_t i = 0; i < to->shape[axis]; i++)
            copy(to, to_data + i * to->strides[axis], from, from_data + i * from->strides[axis],
                 axis + 1);
}

/* Takes the entangled outputs one by one. */
NOT_INLINE fa_status run_through_copies(fa_job *job, uint32_t entangled, const fa_array *where) {
    if (!entangled) return run_engine(job, where);
    int output = 0;
    while (!(entangled >> output & 1)) output++;
    ptrdiff_t strides[FA_MAX_DIMS];
    fa_array wanted = job->arrays[output], *stand_in = &job->arrays[output];
    stand_in->strides = strides;
    stand_in->data = malloc(pack(&wanted, &wanted, strides));
    fa_status status = stand_in->data ? fa_place(job, output) : FA_NO_MEMORY;
    if (!status && where) copy(stand_in, stand_in->data, &wanted, wanted.data, 0);
    if (!status) status = run_through_copies(job, entangled & (entangled - 1), where);
    if (!status) copy(&wanted, wanted.data, stand_in, stand_in->data, 0);
    free(stand_in->data);
    *stand_in = wanted;
    return status;
}

fa_status fa_run_where(fa_job *job, const fa_array *where) {
    uint32_t entangled;
    fa_status status = fa_find_entangled(job, &entangled);
    if (status) return status;
    for (int k = job->form->input_count; where && k < job->form->operand_count; k++)
        entangled |= (uint32_t)fa_may_overlap(where, &job->arrays[k]) << k;
    return entangled ? run_through_copies(job, entangled, where) : run_engine(job, where);
}

fa_status fa_run(fa_job *job) { return fa_run_where(job, NULL); }

fa_status fa_run_into_new(fa_job *job) { return run_engine(job, NULL); }

fa_status fa_run_in_order(fa_job *job) {
    int count = job->form->operand_count;
    fa_status status = fa_lay_out(job);
    uint32_t outputs;
    bool entangled = fa_find_entangled(job, &outputs) || outputs;
    size_t steps = entangled ? job->size : 1;
    if (entangled) job->size = job->shape[0] = 1;
    for (size_t step = 0; step < steps && !status; step++) {
        status = fa_map(job);
        for (int k = 0; k < count; k++) job->operands[k].data += job->operands[k].strides[0];
    }
    return status;
}
