/* The interpreter, on programs written by hand, against the C library in long double. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "checks.h"
#include "formulas/program.h"

enum { X, P, OUT, PARAM_RESULT, REGISTER };

typedef long double exact(long double x, long double p);

static long double exact_log(long double x, UNUSED long double p) { return logl(x); }
static long double exact_log1p(long double x, UNUSED long double p) { return log1pl(x); }
static long double exact_expm1(long double x, UNUSED long double p) { return expm1l(x); }
static long double exact_erf(long double x, UNUSED long double p) { return erfl(x); }
static long double exact_power(long double x, long double p) { return powl(x, p); }
static long double exact_mixture(long double x, long double p) { return tanhl(x) * x + p * p; }

static uint16_t primitive(const char *name) {
    for (uint16_t k = 0; fa_primitive_names[k]; k++)
        if (strcmp(fa_primitive_names[k], name) == 0) return k;
    fail("there is no primitive %s", name);
}

static void check_program(const char *name, const fa_program *program, exact *expected, double low,
                          double high) {
    const fa_form form = {FA_FORM(defined, "defined", "", FA_ELEMENTWISE, fa_interpreter_kernel,
                                  SLOTS(DATA(x)), SLOTS(PARAM(p, FA_ANY)), SLOTS(OUTPUT(out))),
                          .program = program};
    const shape whole = {{1, 2, 1103}};
    random_bits random = 1;
    for (int variant = 0; variant < 4; variant++) {
        fa_dtype dtype = variant % 2 ? FA_FLOAT64 : FA_FLOAT32;
        array arrays[] = {new_array(dtype, whole, CONTIGUOUS),
                          new_array(dtype, whole, variant / 2 ? CONTIGUOUS : SCALAR),
                          new_array(dtype, whole, CONTIGUOUS)};
        fill_between(&arrays[X], &random, low, high);
        fill_between(&arrays[P], &random, -9, 9);
        fa_job job = {.form = &form, .dtype = dtype};
        for (int k = X; k <= OUT; k++) job.arrays[k] = view_of(&arrays[k]);
        if (fa_prepare(&job) || fa_run(&job)) fail("%s was refused", name);

        for (size_t i = 0; i < size_of(whole); i++) {
            double x = read_number(element(&arrays[X], i), dtype);
            long double want = expected(x, read_number(element(&arrays[P], i), dtype));
            long double error = read_number(element(&arrays[OUT], i), dtype) - want;
            if (!(fabsl(error) <= 4 * epsilon_of(dtype) * fabsl(want)))
                fail("%s in %s is wrong at %g", name, dtype_name(dtype), x);
        }
        for (int k = X; k <= OUT; k++) free(arrays[k].block);
    }
}

static void check_primitive(const char *name, exact *expected, double low, double high) {
    const fa_step step = {.operation = primitive(name), .output = OUT, .inputs = {X, P}};
    check_program(name, &(fa_program){.step_count = 1, .steps = &step}, expected, low, high);
}

void check_formulas(void) {
    check_primitive("log", exact_log, 1e-3, 5);
    check_primitive("log", exact_log, 1e-42, 1e-37);
    check_primitive("log1p", exact_log1p, -0.99, 3);
    check_primitive("expm1", exact_expm1, -5, 50);
    check_primitive("erf", exact_erf, -7, 7);
    check_primitive("power", exact_power, 0.01, 9);

    const fa_step steps[] = {
        {.operation = primitive("square"), .output = PARAM_RESULT, .inputs = {P}, .fetches = 1},
        {.is_kernel = true,
         .operation = (uint16_t)fa_find_form("tanh")->kernel,
         .output = REGISTER,
         .input_count = 1,
         .inputs = {X}},
        {.operation = primitive("multiply_add"),
         .output = OUT,
         .inputs = {REGISTER, X, PARAM_RESULT},
         .fetches = 1},
    };
    const fa_program mixture = {
        .register_count = 1, .param_step_count = 1, .step_count = COUNT_OF(steps), .steps = steps};
    check_program("x tanh(x) + p^2", &mixture, exact_mixture, -4, 4);
}
