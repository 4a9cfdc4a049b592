/* Splits each operand that spans whole rows in two, second half first, and maps a kernel. */
#include "../runtime/scratch.h"
#include "map.h"

fa_status fa_map_halves(const fa_job *job) {
    fa_scratch *scratch = fa_borrow_scratch();
    if (!scratch) return FA_NO_MEMORY;
    fa_job *halved = (fa_job *)scratch->plan;
    int row_axis = 0;
    while (!(job->row_axes >> row_axis & 1)) row_axis++;
    halved->form = &fa_elementwise_forms[job->form->kernel];
    halved->dtype = job->dtype;
    halved->ndim = job->ndim;
    halved->size = job->size / 2;
    for (int axis = 0; axis < job->ndim; axis++) halved->shape[axis] = job->shape[axis];
    halved->shape[row_axis] /= 2;

    fa_operand *next = halved->operands;
    for (int k = 0; k < job->form->operand_count; k++) {
        const fa_operand *whole = &job->operands[k];
        if (job->form->slots[k]->extent == FA_EACH) {
            *next = *whole;
            next++->data += (ptrdiff_t)halved->shape[row_axis] * whole->strides[row_axis];
        }
        *next++ = *whole;
    }
    fa_status status = fa_map(halved);
    fa_return_scratch(scratch);
    return status;
}
