/* Every element-wise kernel, against its own contiguous result and against the portable one. */
#include <fenv.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "checks.h"

#define MARGIN 3
#define RANDOM_LAYOUTS 6

static void compare_with_flat(call *c, const char *what) {
    call flat = flatten_call(c, MARGIN);
    run_call(c);
    run_call(&flat);
    expect_same_outputs(c, &flat, what);
    free_call(&flat);
    free_call(c);
}

static void check_tails(random_bits *random, const fa_form *form, fa_dtype dtype) {
    for (size_t length = 0; length <= fa_get_target(dtype)->map->block + 1; length++) {
        call c = new_call(random, form, dtype, (shape){{1, 1, length}}, NULL);
        compare_with_flat(&c, "tail");
    }
}

static void check_short_calls(random_bits *random, const fa_form *form, fa_dtype dtype) {
    layout layouts[FA_MAX_OPERANDS];
    for (int k = 0; k < FA_MAX_OPERANDS; k++) layouts[k] = CONTIGUOUS;
    for (int k = 0; k < param_count(form); k++) layouts[form->data_count + k] = SCALAR;
    for (size_t length = 0; length <= fa_get_target(dtype)->map->block + 1; length++) {
        call c = new_call(random, form, dtype, (shape){{1, 1, length}}, layouts);
        compare_with_flat(&c, "short call");
    }
}

static void check_in_place(random_bits *random, const fa_form *form, fa_dtype dtype) {
    call c = new_call(random, form, dtype, (shape){{1, 1, 150}}, NULL);
    call flat = flatten_call(&c, MARGIN);
    const array *out = &c.operands[c.input_count];
    memcpy(out->block, c.operands[0].block, out->block_size);
    call in_place = c;
    in_place.operands[0] = *out;
    run_call(&in_place);
    run_call(&flat);
    expect_same_outputs(&c, &flat, "in place");
    free_call(&flat);
    free_call(&c);
}

/* Mostly short rows, and now and then rows that are longer than a tile. */
static shape random_shape(random_bits *random) {
    bool long_rows = random_below(random, 8) == 0;
    shape s = {{1 + random_below(random, 2), 1, 1}};
    s.lengths[1] = 1 + random_below(random, long_rows ? 2 : 9);
    s.lengths[2] = long_rows ? 1024 + random_below(random, 99) : 1 + random_below(random, 40);
    return s;
}

static void check_layouts(random_bits *random, const fa_form *form, fa_dtype dtype) {
    for (int round = 0; round < RANDOM_LAYOUTS; round++) {
        layout layouts[FA_MAX_OPERANDS];
        for (int k = 0; k < FA_MAX_OPERANDS; k++)
            layouts[k] = random_layout(random, k < form->input_count);
        call c = new_call(random, form, dtype, random_shape(random), layouts);
        compare_with_flat(&c, "layout");
    }
}

/* Scalars, the scalar 1 with its own loop, and one value per channel, last and first. */
static void check_parameters(random_bits *random, const fa_form *form, fa_dtype dtype) {
    static const struct {
        shape shape;
        layout param;
        bool unit;
    } CASES[] = {
        {{{1, 1, 200}}, {{0, 0, 0}, 2, 0}, false},  {{{1, 1, 200}}, {{0, 0, 0}, 2, 0}, true},
        {{{1, 170, 7}}, {{0, 0, 1}, 2, 0}, false},  {{{4, 5, 60}}, {{0, 1, 0}, 2, 0}, false},
        {{{1, 2, 1030}}, {{0, 1, 0}, 2, 0}, false},
    };
    for (int n = 0; n < COUNT_OF(CASES) && param_count(form); n++) {
        layout layouts[FA_MAX_OPERANDS];
        for (int k = 0; k < FA_MAX_OPERANDS; k++) layouts[k] = CONTIGUOUS;
        for (int k = 0; k < param_count(form); k++) layouts[form->data_count + k] = CASES[n].param;
        call c = new_call(random, form, dtype, CASES[n].shape, layouts);
        const array *last = &c.operands[c.input_count - 1];
        if (CASES[n].unit) write_number(last->data, last->dtype, 1);
        compare_with_flat(&c, "parameters");
    }
}

/* Loose, since the terms of a gradient may cancel. The accuracy sweep holds the real bounds. */
static void check_against_portable(random_bits *random, const fa_form *form, fa_dtype dtype) {
    static const double SPECIAL[] = {0.0, -0.0, INFINITY, -INFINITY, NAN, 6e4, -6e4};
    call c = new_call(random, form, dtype, (shape){{1, 1, 200}}, NULL);
    for (int i = 0; i < COUNT_OF(SPECIAL); i++)
        write_number(element(&c.operands[0], i), dtype, SPECIAL[i]);
    call portable = flatten_call(&c, 0);
    fa_isa isa = fa_get_isa();
    run_call(&c);
    fa_set_isa(FA_PORTABLE);
    run_call(&portable);
    fa_set_isa(isa);

    double tolerance = 2 * epsilon_of(dtype) + 256 * epsilon_of(fa_arithmetic(dtype));
    for (int k = c.input_count; k < c.operand_count; k++) {
        for (size_t i = 0; i < size_of(c.shape); i++) {
            double got = read_number(element(&c.operands[k], i), dtype);
            double expected = read_number(element(&portable.operands[k], i), dtype);
            if (!close_to(got, expected, tolerance * fmax(1, fabs(expected))))
                fail("%s %s %s gives %.17g at %.17g, and portable %.17g", fa_isa_name(isa),
                     form->name, dtype_name(dtype), got,
                     read_number(element(&c.operands[0], i), dtype), expected);
        }
    }
    free_call(&portable);
    free_call(&c);
}

void check_elementwise(void) {
    random_bits random = 1;
    const fa_form *form;
    for (int index = 0; (form = fa_form_at(index)); index++) {
        if (form->engine != FA_ELEMENTWISE) continue;
        EACH_DTYPE(dtype) {
            check_tails(&random, form, dtype);
            check_short_calls(&random, form, dtype);
            check_in_place(&random, form, dtype);
            check_layouts(&random, form, dtype);
            check_parameters(&random, form, dtype);
            check_against_portable(&random, form, dtype);
        }
    }
}

/* The terms come from fa_map, and are added up here. */
static void check_sum(random_bits *random, const fa_form *form, fa_dtype dtype, shape shape,
                      int kept_axes) {
    layout param = CONTIGUOUS;
    for (int axis = 0; axis < AXES; axis++) param.steps[axis] = kept_axes >> axis & 1;
    layout layouts[FA_MAX_OPERANDS] = {random_layout(random, false), random_layout(random, true)};
    for (int k = form->data_count; k < form->operand_count; k++) layouts[k] = param;
    call c = new_call(random, form, dtype, shape, layouts);
    call terms = flatten_call(&c, 0);
    for (int k = c.input_count; k < c.operand_count; k++) {
        free(c.operands[k].block);
        c.operands[k] = new_array(fa_arithmetic(dtype), shape, param);
    }
    const array *out = &c.operands[c.input_count];
    size_t itemsize = out->itemsize, count = out->block_size / itemsize;
    run_sums(&c);
    run_call(&terms);

    struct {
        double sum, error, size;
    } *totals = memset(allocate(count * sizeof *totals), 0, count * sizeof *totals);
    for (size_t i = 0; i < size_of(shape); i++) {
        size_t at = (element(out, i) - out->data) / itemsize;
        double term = read_number(element(&terms.operands[c.input_count], i), dtype);
        fa_add_compensated(&totals[at].sum, &totals[at].error, term);
        /* A float16 term may have been subnormal. */
        totals[at].size += fabs(term) + (dtype == FA_FLOAT16 ? 0x1p-14 : 0);
    }
    double tolerance = 2 * epsilon_of(dtype) + 14 * epsilon_of(fa_arithmetic(dtype));
    for (size_t at = 0; at < count; at++) {
        double got = read_number(out->data + at * itemsize, out->dtype);
        double expected = totals[at].sum + totals[at].error;
        if (!close_to(got, expected, tolerance * totals[at].size))
            fail("%s %s %s: sum %ld of %ld is %.17g, not %.17g", fa_isa_name(fa_get_isa()),
                 form->name, dtype_name(dtype), (long)at, (long)count, got, expected);
    }
    free(totals);
    free_call(&terms);
    free_call(&c);
}

void check_sums(void) {
    random_bits random = 2;
    const fa_form *form;
    for (int index = 0; (form = fa_form_at(index)); index++) {
        if (form->engine != FA_ELEMENTWISE || !has_sums(form)) continue;
        EACH_DTYPE(dtype) {
            for (int kept_axes = 0; kept_axes < 1 << AXES; kept_axes++)
                check_sum(&random, form, dtype, random_shape(&random), kept_axes);
        }
    }
}

/* The caller's rounding mode neither reaches the kernel nor is lost, and no flag is raised. */
void check_float_mode(void) {
    random_bits random = 3;
    call c = new_call(&random, fa_find_form("gelu"), FA_FLOAT32, (shape){{1, 1, 200}}, NULL);
    fill_between(&c.operands[0], &random, -30, 30);
    call flat = flatten_call(&c, 0);
    run_call(&flat);
    fesetround(FE_UPWARD);
    feclearexcept(FE_ALL_EXCEPT);
    run_call(&c);
    if (fetestexcept(FE_ALL_EXCEPT)) fail("a kernel left a floating-point flag raised");
    volatile float one = 1, tiny = 0x1p-126f, above_one = one + tiny, subnormal = tiny / 2;
    if (above_one == 1 || subnormal == 0) fail("a kernel left the floating-point mode changed");
    fesetround(FE_TONEAREST);
    expect_same_outputs(&c, &flat, "rounding upwards");
    free_call(&flat);
    free_call(&c);
}
