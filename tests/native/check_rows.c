/* Every row-wise form on any axes and layout, against the portable back end on plain float64 rows.
 * The calls are drawn from the forms' descriptions. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "checks.h"
#include "row_calls.h"
#include "rows/engine/rows.h"
#include "runtime/pool.h"

#define RANDOM_LAYOUTS 24
#define LONGEST_TAIL 70
#define IGNORED (-1)

/* The engine, but it notes whether anything underflowed. See watched_rows.c. */
fa_status watched_rows(fa_job *job);
extern bool has_underflowed;

static bool is_output(const row_call *c, int operand) { return operand >= c->form->input_count; }

static size_t row_length(const row_call *c) {
    size_t length = 1;
    for (int axis = 0; axis < AXES; axis++)
        if (c->axes >> axis & 1) length *= c->shape.lengths[axis];
    return length;
}

/* Whether the first operand is an output of softmax, or its logarithm. */
static bool takes_output(const fa_form *form) { return strcmp(form->slots[0]->name, "y") == 0; }
static bool takes_probabilities(const fa_form *form) {
    return takes_output(form) && strcmp(form->activation, "softmax") == 0;
}

static double draw_number(const row_call *c, int operand, random_bits *random) {
    const fa_slot *slot = c->form->slots[operand];
    double share = 1 / (double)row_length(c);
    if (slot->role == FA_PARAM) return random_between(random, 0.25, 1);
    if (takes_probabilities(c->form) ? operand == 0 : strcmp(slot->name, "labels") == 0)
        return random_between(random, 0, share);
    if (operand == 0 && takes_output(c->form)) return log(share) - random_between(random, 0, 2);
    if (slot->role == FA_MASK && random_below(random, 4) == 0) return -INFINITY;
    return random_between(random, -6, 6);
}

/* A quarter of a mask drops its entry, and a quarter of the labels are ignored. */
static void fill_operand(const row_call *c, int operand, random_bits *random) {
    const array *a = &c->operands[operand];
    for (char *at = a->block; at < a->block + a->block_size; at += a->itemsize) {
        bool dropped = random_below(random, 4) == 0;
        int64_t label = (int64_t)random_below(random, smaller(row_length(c), 127));
        if (dropped || c->form->slots[operand]->role == FA_INDEX) label = IGNORED;
        if (a->dtype == FA_BOOL)
            *at = !dropped;
        else if (a->dtype > FA_BOOL)
            memcpy(at, &label, a->itemsize);
        else
            write_number(at, a->dtype, draw_number(c, operand, random));
    }
}

static fa_dtype draw_dtype(const row_call *c, fa_role role, random_bits *random) {
    switch (role) {
    case FA_LABELS: return (fa_dtype)(FA_INT8 + random_below(random, 4));
    case FA_INDEX:
    case FA_FLAG: return FA_INT64;
    case FA_MASK:
        if (random_below(random, 2)) return FA_BOOL;
        return random_below(random, 2) ? c->dtype : FA_FLOAT64;
    case FA_PARAM: return random_below(random, 4) ? fa_arithmetic(c->dtype) : FA_FLOAT64;
    case FA_SUM: return fa_arithmetic(c->dtype);
    default: return c->dtype;
    }
}

static void draw_operand(row_call *c, int k, bool contiguous, random_bits *random) {
    const fa_slot *slot = c->form->slots[k];
    int namesake = is_output(c, k) && slot->role != FA_SUM ? fa_namesake(c->form, k) : -1;
    if (namesake >= 0 && !c->operands[namesake].block) return;
    /* A sum has the shape of its parameter, which is here that of a row. */
    bool is_free = !has_sums(c->form) && slot->role != FA_INDEX;
    if (slot->optional && is_free && random_below(random, 3) == 0) return;
    bool is_number = slot->extent == FA_SINGLE || (is_free && random_below(random, 3) == 0);
    if (slot->role == FA_PARAM && is_number) {
        static const double USUAL[] = {0, 0.375, 1};
        set_number(c, k, USUAL[1 + random_below(random, 2) * (slot->rule == FA_FRACTION ? -1 : 1)]);
        return;
    }
    bool is_plain = contiguous || slot->role == FA_SUM || slot->extent == FA_SINGLE;
    layout l = is_plain ? CONTIGUOUS : random_layout(random, k && !is_output(c, k));
    c->operands[k] = new_array(draw_dtype(c, slot->role, random), shape_of_operand(c, k), l);
    c->is_scalar[k] = slot->extent == FA_SINGLE;
    if (!is_output(c, k)) fill_operand(c, k, random);
}

static row_call new_row_call(random_bits *random, const fa_form *form, fa_dtype dtype, shape shape,
                             unsigned axes, bool contiguous) {
    row_call c = {.form = form, .dtype = dtype, .shape = shape, .axes = axes};
    for (int k = 0; k < form->operand_count; k++) draw_operand(&c, k, contiguous, random);
    return c;
}

/* Where an element, given by its place in C order, lands when the row's axes are moved last. */
static size_t place_in_rows(const row_call *c, int operand, size_t index) {
    size_t places[2] = {0, 0}, units[2] = {1, 1};
    for (int axis = AXES - 1; axis >= 0; axis--) {
        size_t length = c->operands[operand].shape.lengths[axis], along_row = c->axes >> axis & 1;
        places[along_row] += index % length * units[along_row];
        units[along_row] *= length;
        index /= length;
    }
    return places[0] * units[1] + places[1];
}

static row_call as_plain_rows(const row_call *c) {
    row_call plain = *c;
    plain.dtype = FA_FLOAT64;
    plain.shape = (shape){{1, size_of(c->shape) / row_length(c), row_length(c)}};
    plain.axes = 1 << (AXES - 1);
    for (int k = 0; k < c->form->operand_count; k++) {
        const array *from = &c->operands[k], *to = &plain.operands[k];
        if (!from->block) continue;
        fa_dtype dtype = from->dtype < FA_BOOL ? FA_FLOAT64 : from->dtype;
        shape s = c->is_scalar[k] ? from->shape : shape_of_operand(&plain, k);
        plain.operands[k] = new_array(dtype, s, CONTIGUOUS);
        for (size_t i = 0; i < size_of(from->shape) && !is_output(c, k); i++) {
            char *at = to->data + place_in_rows(c, k, i) * to->itemsize;
            if (from->dtype == dtype)
                memcpy(at, element(from, i), to->itemsize);
            else
                write_number(at, dtype, read_number(element(from, i), from->dtype));
        }
    }
    return plain;
}

_Noreturn static void fail_on(const row_call *c, const char *fault, double got, double expected) {
    const size_t *n = c->shape.lengths;
    fail("%s %s %s, shape (%ld, %ld, %ld), axes %u: %s (%.17g for %.17g)",
         fa_isa_name(fa_get_isa()), c->form->name, dtype_name(c->dtype), (long)n[0], (long)n[1],
         (long)n[2], c->axes, fault, got, expected);
}

/* Relative to the largest result, since terms cancel. The Python tests hold the real bounds. */
static void expect_close(const row_call *c, const row_call *plain, int operand) {
    const array *out = &c->operands[operand];
    const double *expected = (const double *)plain->operands[operand].data;
    bool has_terms = c->form->data_count > 1 || c->form->slots[operand]->extent == FA_PER_ROW;
    double largest = has_terms || row_length(c) < 3 ? 1 : 1 / (double)row_length(c);
    for (size_t i = 0; i < size_of(out->shape); i++)
        if (isfinite(expected[i])) largest = fmax(largest, fabs(expected[i]));
    double slack = 256 * epsilon_of(fa_arithmetic(c->dtype)) * largest;
    if (c->dtype == FA_FLOAT16) slack += 0x1p-24;
    for (size_t i = 0; i < size_of(out->shape); i++) {
        double got = read_number(element(out, i), out->dtype);
        double wanted = expected[place_in_rows(c, operand, i)];
        if (!close_to(got, wanted, slack + epsilon_of(out->dtype) * fabs(wanted)))
            fail_on(c, "a result differs", got, wanted);
    }
    if (!gaps_untouched(out)) fail_on(c, "wrote between elements", 0, 0);
}

static void compare_with_plain_rows(const row_call *c) {
    row_call plain = as_plain_rows(c);
    fa_isa isa = fa_get_isa();
    fa_status status = run_rows(c, fa_run);
    fa_set_isa(FA_PORTABLE);
    if (status || run_rows(&plain, fa_run)) fail_on(c, "a good call was refused", status, 0);
    fa_set_isa(isa);
    for (int k = c->form->input_count; k < c->form->operand_count; k++)
        if (c->operands[k].block) expect_close(c, &plain, k);
    free_row_call(&plain);
}

static void check_once(random_bits *random, const fa_form *form, fa_dtype dtype, shape shape,
                       unsigned axes, bool contiguous) {
    row_call c = new_row_call(random, form, dtype, shape, axes, contiguous);
    compare_with_plain_rows(&c);
    if (form->slots[1]->role == FA_LABELS && row_length(&c) < 0xFE) {
        *element(&c.operands[1], size_of(c.operands[1].shape) - 1) = (char)0xFE;
        if (run_rows(&c, fa_run) != FA_BAD_LABEL) fail_on(&c, "a bad label was taken", 0, 0);
    }
    free_row_call(&c);
}

static void check_layouts(random_bits *random, const fa_form *form, fa_dtype dtype) {
    for (size_t length = 1; length <= LONGEST_TAIL; length++) {
        size_t others = 1 + random_below(random, length <= 16 ? 40 : 3);
        check_once(random, form, dtype, (shape){{1, others, length}}, 4, true);
        check_once(random, form, dtype, (shape){{1, 3, length}}, 2, true);
    }
    for (int round = 0; round < RANDOM_LAYOUTS; round++) {
        shape s = {{1 + random_below(random, 3), 1 + random_below(random, 20),
                    1 + random_below(random, 40)}};
        unsigned axes = form->has_one_axis ? 1u << random_below(random, AXES)
                                           : 1 + (unsigned)random_below(random, (1 << AXES) - 1);
        check_once(random, form, dtype, s, axes, false);
    }
    /* Rows of several tiles, along the fastest axis and across it, and enough for a pipeline. */
    check_once(random, form, dtype, (shape){{1, 4, 4500}}, 4, dtype % 2);
    check_once(random, form, dtype, (shape){{1, 700, 19}}, 2, dtype % 2);
    check_once(random, form, dtype, (shape){{2, 70, 90}}, 4, true);
}

static void check_threads(random_bits *random, const fa_form *form, fa_dtype dtype, shape shape,
                          unsigned axes) {
    random_bits replay = *random;
    row_call alone = new_row_call(random, form, dtype, shape, axes, true);
    row_call shared = new_row_call(&replay, form, dtype, shape, axes, true);
    run_rows(&alone, fa_run);
    fastact_set_num_threads(3);
    run_rows(&shared, fa_run);
    fastact_set_num_threads(1);
    for (int k = form->input_count; k < form->operand_count; k++) {
        const array *a = &alone.operands[k];
        if (a->block && memcmp(a->block, shared.operands[k].block, a->block_size))
            fail_on(&alone, "the bits depend on the threads", 0, 0);
    }
    free_row_call(&alone);
    free_row_call(&shared);
}

/* Intel cores stall on an operation that underflows, so masked entries must meet none. In the first
 * row all entries but one are masked. */
static void check_masked_entries(random_bits *random, const fa_form *form, fa_dtype dtype,
                                 shape shape) {
    const double lowest = dtype == FA_FLOAT32 ? -0x1.fffffep127 : -0x1.fffffffffffffp1023;
    const double masks[] = {-INFINITY, -1e4, -1e9, lowest};
    for (int which = 0; which < COUNT_OF(masks); which++) {
        row_call c = new_row_call(random, form, dtype, shape, 4, true);
        /* Scales that differ would spread the masked entries of a row that has no others. */
        for (int k = form->data_count; k < form->input_count; k++)
            if (form->slots[k]->role == FA_PARAM && c.operands[k].block)
                fill_between(&c.operands[k], random, 0.5, 0.5);
        for (size_t i = 1; i < size_of(shape); i++)
            if (i < row_length(&c) || random_below(random, 3) == 0)
                write_number(element(&c.operands[0], i), dtype,
                             takes_probabilities(form) ? 0 : masks[which]);
        has_underflowed = false;
        run_rows(&c, watched_rows);
        if (has_underflowed && stalls_on_underflow())
            fail_on(&c, "a masked entry underflowed", masks[which], 0);
        free_row_call(&c);
    }
}

/* Nobody masks the input of a function that has an eps, which is a norm. */
static bool may_be_masked(const fa_form *form) {
    return strcmp(form->slots[form->input_count - 1]->name, "eps") != 0;
}

void check_rows(void) {
    static const shape MASKED[] = {{{1, 40, 5}}, {{1, 130, 100}}, {{1, 3, 9000}}};
    random_bits random = 6;
    for (int index = 0; index < fa_row_form_count; index++) {
        const fa_form *form = &fa_row_forms[index];
        EACH_DTYPE(dtype) check_layouts(&random, form, dtype);
        fa_dtype dtype = (fa_dtype)(index % 4);
        check_threads(&random, form, dtype, (shape){{3, 1333, 101}}, 4);
        check_threads(&random, form, dtype, (shape){{1, 301, 333}}, 2);
        check_threads(&random, form, dtype, (shape){{1, 1, 300001}}, 4);
        for (int k = 0; k < COUNT_OF(MASKED) && may_be_masked(form); k++) {
            check_masked_entries(&random, form, FA_FLOAT32, MASKED[k]);
            check_masked_entries(&random, form, FA_FLOAT64, MASKED[k]);
        }
    }
}
