/* Every row-wise form on any axes and layout, against the portable back end on plain float64 rows.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "checks.h"
#include "runtime/pool.h"
#include "runtime/rows.h"

#define RANDOM_LAYOUTS 24
#define LONGEST_TAIL 70
#define NAME_OF(form) #form,

static const char *const FORMS[] = {FA_ROW_FORMS(NAME_OF)};

typedef struct {
    const char *form;
    fa_dtype dtype;
    shape shape;
    fa_row_options options;
    array operands[FA_ROW_OPERANDS];
} row_call;

static bool mentions(const row_call *c, const char *word) { return strstr(c->form, word) != NULL; }

static bool is_output(int operand) { return operand == FA_ROW_OUT || operand == FA_ROW_RESULTS; }

static bool takes(const row_call *c, fa_row_operand operand) {
    bool reduces = mentions(c, "logsumexp") || mentions(c, "entropy");
    bool backward = mentions(c, "backward");
    switch (operand) {
    case FA_ROW_DY:
        return backward && !reduces;
    case FA_ROW_MASK:
    case FA_ROW_SCALES:
        return mentions(c, "softmax") && !reduces;
    case FA_ROW_OUT:
        return !reduces || backward || mentions(c, "with_grad");
    case FA_ROW_WEIGHTS:
        return backward && reduces;
    case FA_ROW_LABELS:
        return mentions(c, "entropy");
    case FA_ROW_RESULTS:
        return reduces && !backward;
    default:
        return true;
    }
}

static shape shape_of_results(const row_call *c) {
    shape s = c->shape;
    for (int axis = 0; axis < AXES; axis++)
        if (c->options.axes >> axis & 1) s.lengths[axis] = 1;
    return s;
}

static size_t row_length(const row_call *c) {
    return size_of(c->shape) / size_of(shape_of_results(c));
}

static array new_operand(const row_call *c, fa_row_operand operand, layout layout) {
    shape s = operand >= FA_ROW_WEIGHTS ? shape_of_results(c) : c->shape;
    if (operand == FA_ROW_LABELS) return new_integers(c->options.label_size, s, layout);
    if (operand == FA_ROW_MASK && c->options.boolean_mask) return new_integers(1, s, layout);
    if (operand == FA_ROW_SCALES) return new_array(fa_arithmetic(c->dtype), s, layout);
    return new_array(operand == FA_ROW_MASK ? c->options.mask_dtype : c->dtype, s, layout);
}

/* A quarter of a mask drops its entry, and a quarter of the labels are ignored. */
static void fill_operand(const row_call *c, int operand, random_bits *random) {
    const array *a = &c->operands[operand];
    double length = (double)row_length(c), low = -6, high = 6;
    if (operand == FA_ROW_X && mentions(c, "from_output")) {
        low = mentions(c, "log_") ? -2 - log(length) : 0;
        high = mentions(c, "log_") ? -log(length) : 1 / length;
    }
    if (operand == FA_ROW_SCALES) low = 0.25, high = 1;
    for (char *at = a->block; at < a->block + a->block_size; at += a->itemsize) {
        bool dropped = random_below(random, 4) == 0;
        if (operand == FA_ROW_LABELS) {
            int64_t label =
                dropped ? -1 : (int64_t)random_below(random, smaller(row_length(c), 127));
            memcpy(at, &label, a->itemsize);
        } else if (operand == FA_ROW_MASK && c->options.boolean_mask) {
            *at = !dropped;
        } else {
            double number = random_between(random, low, high);
            write_number(at, a->dtype, operand == FA_ROW_MASK && dropped ? -INFINITY : number);
        }
    }
}

static row_call new_row_call(random_bits *random, const char *form, fa_dtype dtype, shape shape,
                             uint64_t axes, bool contiguous) {
    row_call c = {.form = form, .dtype = dtype, .shape = shape};
    c.options = (fa_row_options){
        .axes = axes, .scale = 1, .signed_labels = true, .ignoring = true, .ignore_index = -1};
    c.options.boolean_mask = random_below(random, 2);
    c.options.mask_dtype = random_below(random, 2) ? dtype : fa_arithmetic(dtype);
    c.options.label_size = 1 << random_below(random, 4);
    if (takes(&c, FA_ROW_MASK) && random_below(random, 2)) c.options.scale = 0.375;
    for (int k = 0; k < FA_ROW_OPERANDS; k++) {
        if (!takes(&c, k) || (k == FA_ROW_MASK && random_below(random, 3) == 0)) continue;
        if (k == FA_ROW_SCALES && (c.options.scale != 1 || random_below(random, 2))) continue;
        bool may_broadcast = !is_output(k) && k != FA_ROW_X;
        c.operands[k] =
            new_operand(&c, k, contiguous ? CONTIGUOUS : random_layout(random, may_broadcast));
        if (!is_output(k)) fill_operand(&c, k, random);
    }
    return c;
}

/* Where an element, given by its place in C order, lands when the row's axes are moved last. */
static size_t place_in_rows(const row_call *c, int operand, size_t index) {
    if (operand >= FA_ROW_WEIGHTS) return index;
    size_t places[2] = {0, 0}, units[2] = {1, 1};
    for (int axis = AXES - 1; axis >= 0; axis--) {
        size_t length = c->shape.lengths[axis], along_row = c->options.axes >> axis & 1;
        places[along_row] += index % length * units[along_row];
        units[along_row] *= length;
        index /= length;
    }
    return places[0] * units[1] + places[1];
}

static row_call as_plain_rows(const row_call *c) {
    row_call plain = *c;
    plain.dtype = plain.options.mask_dtype = FA_FLOAT64;
    plain.shape = (shape){{1, size_of(shape_of_results(c)), row_length(c)}};
    plain.options.axes = 1 << (AXES - 1);
    for (int k = 0; k < FA_ROW_OPERANDS; k++) {
        const array *from = &c->operands[k], *to = &plain.operands[k];
        if (!from->block) continue;
        plain.operands[k] = new_operand(&plain, k, CONTIGUOUS);
        for (size_t i = 0; i < size_of(from->shape) && !is_output(k); i++) {
            char *at = to->data + place_in_rows(c, k, i) * to->itemsize;
            if (from->itemsize == to->itemsize)
                memcpy(at, element(from, i), to->itemsize);
            else
                write_number(at, FA_FLOAT64, read_number(element(from, i), from->dtype));
        }
    }
    return plain;
}

static bool run_rows(const row_call *c) {
    fa_job job = {.kernel = fa_find_row_form(c->form), .dtype = c->dtype, .ndim = AXES};
    memcpy(job.shape, c->shape.lengths, sizeof c->shape.lengths);
    for (int k = 0; k < FA_ROW_OPERANDS; k++) job.operands[k] = operand_of(&c->operands[k]);
    return fa_rows(&job, &c->options);
}

static void free_row_call(row_call *c) {
    for (int k = 0; k < FA_ROW_OPERANDS; k++) free(c->operands[k].block);
}

_Noreturn static void fail_on(const row_call *c, const char *fault, double got, double expected) {
    const size_t *n = c->shape.lengths;
    fail("%s %s %s, shape (%ld, %ld, %ld), axes %d: %s (%.17g for %.17g)",
         fa_isa_name(fa_get_isa()), c->form, dtype_name(c->dtype), (long)n[0], (long)n[1],
         (long)n[2], (int)c->options.axes, fault, got, expected);
}

/* Relative to the largest result, since terms cancel. The Python tests hold the real bounds. */
static void expect_close(const row_call *c, const row_call *plain, int operand) {
    const array *out = &c->operands[operand];
    const double *expected = (const double *)plain->operands[operand].data;
    double largest = takes(c, FA_ROW_DY) ? 1 : 1 / (double)row_length(c);
    for (size_t i = 0; i < size_of(out->shape); i++)
        if (isfinite(expected[i])) largest = fmax(largest, fabs(expected[i]));
    double slack = 256 * epsilon_of(fa_arithmetic(c->dtype)) * largest;
    if (c->dtype == FA_FLOAT16) slack += 0x1p-24;
    for (size_t i = 0; i < size_of(out->shape); i++) {
        double got = read_number(element(out, i), c->dtype);
        double wanted = expected[place_in_rows(c, operand, i)];
        /* QEMU 7, unlike a CPU, lets flush-to-zero reach conversions to float16. */
        if (c->dtype == FA_FLOAT16 && got == 0 && fabs(wanted) < 0x1p-14) continue;
        if (!close_to(got, wanted, slack + epsilon_of(c->dtype) * fabs(wanted)))
            fail_on(c, "a result differs", got, wanted);
    }
    if (!gaps_untouched(out)) fail_on(c, "wrote between elements", 0, 0);
}

static void compare_with_plain_rows(const row_call *c) {
    row_call plain = as_plain_rows(c);
    fa_isa isa = fa_get_isa();
    bool ran = run_rows(c);
    fa_set_isa(FA_PORTABLE);
    if (!ran || !run_rows(&plain)) fail_on(c, "good labels were refused", 0, 0);
    fa_set_isa(isa);
    for (int k = 0; k < FA_ROW_OPERANDS; k++)
        if (is_output(k) && c->operands[k].block) expect_close(c, &plain, k);
    free_row_call(&plain);
}

static void check_once(random_bits *random, const char *form, fa_dtype dtype, shape shape,
                       uint64_t axes, bool contiguous) {
    row_call c = new_row_call(random, form, dtype, shape, axes, contiguous);
    compare_with_plain_rows(&c);
    if (takes(&c, FA_ROW_LABELS)) {
        const array *labels = &c.operands[FA_ROW_LABELS];
        *element(labels, size_of(labels->shape) - 1) = (char)0xFE;
        if (row_length(&c) < 0xFE && run_rows(&c)) fail_on(&c, "a bad label was taken", 0, 0);
    }
    free_row_call(&c);
}

static void check_layouts(random_bits *random, const char *form, fa_dtype dtype) {
    for (size_t length = 1; length <= LONGEST_TAIL; length++) {
        size_t others = 1 + random_below(random, length <= 16 ? 40 : 3);
        check_once(random, form, dtype, (shape){{1, others, length}}, 4, true);
        check_once(random, form, dtype, (shape){{1, 3, length}}, 2, true);
    }
    for (int round = 0; round < RANDOM_LAYOUTS; round++) {
        shape s = {{1 + random_below(random, 3), 1 + random_below(random, 20),
                    1 + random_below(random, 40)}};
        /* A label is a place along one axis. */
        uint64_t axes = strstr(form, "entropy") ? (uint64_t)1 << random_below(random, AXES)
                                                : 1 + random_below(random, (1 << AXES) - 1);
        check_once(random, form, dtype, s, axes, false);
    }
    /* Rows of several tiles, along the fastest axis and across it. */
    check_once(random, form, dtype, (shape){{1, 2, 4500}}, 4, dtype % 2);
    check_once(random, form, dtype, (shape){{1, 700, 19}}, 2, dtype % 2);
}

static void check_threads(random_bits *random, const char *form, fa_dtype dtype, shape shape,
                          uint64_t axes) {
    random_bits replay = *random;
    row_call alone = new_row_call(random, form, dtype, shape, axes, true);
    row_call shared = new_row_call(&replay, form, dtype, shape, axes, true);
    run_rows(&alone);
    fastact_set_num_threads(3);
    run_rows(&shared);
    fastact_set_num_threads(1);
    for (int k = 0; k < FA_ROW_OPERANDS; k++) {
        const array *a = &alone.operands[k];
        if (a->block && memcmp(a->block, shared.operands[k].block, a->block_size))
            fail_on(&alone, "the bits depend on the threads", 0, 0);
    }
    free_row_call(&alone);
    free_row_call(&shared);
}

void check_rows(void) {
    random_bits random = 6;
    for (int form = 0; form < COUNT_OF(FORMS); form++) {
        EACH_DTYPE(dtype) check_layouts(&random, FORMS[form], dtype);
        fa_dtype dtype = (fa_dtype)(form % 4);
        check_threads(&random, FORMS[form], dtype, (shape){{3, 333, 101}}, 4);
        check_threads(&random, FORMS[form], dtype, (shape){{1, 301, 333}}, 2);
        check_threads(&random, FORMS[form], dtype, (shape){{1, 1, 300001}}, 4);
    }
}
