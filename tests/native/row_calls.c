#include "row_calls.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

shape shape_of_operand(const row_call *c, int operand) {
    fa_extent extent = c->form->slots[operand]->extent;
    shape s = c->shape;
    for (int axis = 0; axis < AXES; axis++)
        if (extent == FA_SINGLE || extent == (c->axes >> axis & 1 ? FA_PER_ROW : FA_ALONG_ROW))
            s.lengths[axis] = 1;
    return s;
}

void set_number(row_call *c, int operand, double number) {
    c->operands[operand] = new_array(FA_FLOAT64, (shape){{1, 1, 1}}, SCALAR);
    c->is_scalar[operand] = true;
    write_number(c->operands[operand].data, FA_FLOAT64, number);
}

fa_status run_rows(const row_call *c, fa_status (*engine)(fa_job *job)) {
    ptrdiff_t axes[AXES];
    fa_job job = {.form = c->form, .dtype = c->dtype, .axis_list = axes, .keepdims = true};
    for (int axis = 0; axis < AXES; axis++)
        if (c->axes >> axis & 1) axes[job.axis_count++] = axis;
    for (int k = 0; k < c->form->operand_count; k++) {
        job.arrays[k] = view_of(&c->operands[k]);
        if (c->is_scalar[k]) job.arrays[k].ndim = 0;
    }
    fa_status status = fa_prepare(&job);
    return status ? status : engine(&job);
}

void free_row_call(row_call *c) {
    for (int k = 0; k < c->form->operand_count; k++) free(c->operands[k].block);
}

static void move_elements(const array *a, bool is_input) {
    for (size_t i = 0; i < size_of(a->shape); i++)
        if (!(is_input ? fread(element(a, i), a->itemsize, 1, stdin)
                       : fwrite(element(a, i), a->itemsize, 1, stdout)))
            fail("cannot %s an element", is_input ? "read" : "write");
}

void apply_rows(fa_dtype dtype, char **arguments, int count) {
    const fa_form *form = fa_find_form(arguments[0]);
    if (!form || form->engine != FA_ROWS) fail("there is no row-wise form %s", arguments[0]);
    shape matrix = {{1, strtoul(arguments[2], NULL, 10), strtoul(arguments[3], NULL, 10)}};
    row_call c = {.form = form, .dtype = dtype, .shape = matrix, .axes = 1 << (AXES - 1)};
    layout order = CONTIGUOUS;
    if (arguments[4][0] == 'F') order.innermost = AXES - 2;
    for (int k = 0; k < form->operand_count; k++) {
        const fa_slot *slot = form->slots[k];
        size_t length = strlen(slot->name);
        bool is_wanted = k >= form->input_count && fa_namesake(form, k) < 0;
        if (k < form->data_count || is_wanted)
            c.operands[k] = new_array(slot->role == FA_LABELS ? FA_INT64 : dtype,
                                      shape_of_operand(&c, k), order);
        if (k < form->data_count) move_elements(&c.operands[k], true);
        for (int at = 5; at < count && slot->role == FA_PARAM; at++)
            if (!strncmp(arguments[at], slot->name, length) && arguments[at][length] == '=')
                set_number(&c, k, strtod(arguments[at] + length + 1, NULL));
    }
    if (run_rows(&c, fa_run)) fail("%s was refused", form->name);
    for (int k = form->input_count; k < form->operand_count; k++) move_elements(&c.operands[k], 0);
    free_row_call(&c);
}
