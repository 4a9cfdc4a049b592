#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "checks.h"

#define DATA_BOUND 6

call new_call(random_bits *random, const fa_form *form, fa_dtype dtype, shape shape,
              const layout *layouts) {
    call c = {.form = form, .dtype = dtype, .shape = shape};
    c.input_count = form->input_count;
    c.operand_count = form->operand_count;
    for (int k = 0; k < c.operand_count; k++) {
        int param = k < c.input_count ? k - form->data_count : -1;
        array *a = &c.operands[k];
        *a = new_array(param < 0 ? dtype : fa_arithmetic(dtype), shape,
                       layouts ? layouts[k] : CONTIGUOUS);
        if (k < form->data_count) fill_between(a, random, -DATA_BOUND, DATA_BOUND);
        /* Positive and rising, which every activation accepts. */
        if (param >= 0) fill_between(a, random, 0.2 * (param + 1), 0.2 * (param + 2));
    }
    return c;
}

call flatten_call(const call *original, size_t margin) {
    call c = *original;
    size_t size = size_of(original->shape);
    c.shape = (shape){{1, 1, margin + size}};
    for (int k = 0; k < c.operand_count; k++) {
        const array *from = &original->operands[k];
        size_t itemsize = fa_itemsize(from->dtype);
        c.operands[k] = new_array(from->dtype, c.shape, CONTIGUOUS);
        for (size_t i = 0; i < size && k < c.input_count; i++)
            memcpy(c.operands[k].data + (margin + i) * itemsize, element(from, i), itemsize);
    }
    return c;
}

static fa_job job_of(const call *c) {
    fa_job job = {.form = c->form, .dtype = c->dtype};
    for (int k = 0; k < c->operand_count; k++) job.arrays[k] = view_of(&c->operands[k]);
    return job;
}

void run_call(const call *c) {
    fa_job job = job_of(c);
    if (fa_lay_out(&job) || (has_sums(c->form) ? fa_map(&job) : fa_run(&job)))
        fail("%s was refused", c->form->name);
}

void run_sums(const call *c) {
    fa_job job = job_of(c);
    ptrdiff_t shapes[FA_MAX_OPERANDS][AXES];
    for (int k = c->input_count; k < c->operand_count; k++) {
        for (int axis = 0; axis < AXES; axis++)
            shapes[k][axis] = c->operands[k].strides[axis] ? job.arrays[k].shape[axis] : 1;
        job.arrays[k].shape = shapes[k];
    }
    if (fa_lay_out(&job) || fa_run(&job)) fail("%s was refused", c->form->name);
}

void free_call(call *c) {
    for (int k = 0; k < c->operand_count; k++) free(c->operands[k].block);
}

void expect_same_outputs(const call *c, const call *flat, const char *what) {
    size_t size = size_of(c->shape), margin = size_of(flat->shape) - size;
    const char *isa = fa_isa_name(fa_get_isa()), *name = c->form->name;
    for (int k = c->input_count; k < c->operand_count; k++) {
        for (size_t i = 0; i < size; i++) {
            const char *got = element(&c->operands[k], i);
            const char *expected = flat->operands[k].data + (margin + i) * fa_itemsize(c->dtype);
            if (!same_bits(got, expected, c->dtype))
                fail("%s, %s %s %s: element %ld of %ld is %.17g, not %.17g", what, isa, name,
                     dtype_name(c->dtype), (long)i, (long)size, read_number(got, c->dtype),
                     read_number(expected, c->dtype));
        }
        if (!gaps_untouched(&c->operands[k]))
            fail("%s, %s %s %s: wrote between elements", what, isa, name, dtype_name(c->dtype));
    }
}
