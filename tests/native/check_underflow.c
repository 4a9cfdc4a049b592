/* Intel cores stall on an operation that underflows, where others may not. The floating-point flags
 * show it on any core: no result of 0, and no mask, may come by way of one. */
#include <fenv.h>
#include <float.h>
#include <math.h>
#include <string.h>

#include "checks.h"

#if FA_X86
#include <xmmintrin.h>
#endif

typedef union {
    ALIGNED float singles[FA_MAX_BLOCK_BYTES / sizeof(float)];
    double doubles[FA_MAX_BLOCK_BYTES / sizeof(double)];
} block;

typedef struct {
    const fa_map_target *target;
    const fa_form *form;
    bool single;
    block operands[FA_MAX_OPERANDS];
    fa_span span;
} probe;

static void fill(probe *p, int operand, double value) {
    for (size_t i = 0; i < p->target->block; i++) {
        if (p->single)
            p->operands[operand].singles[i] = (float)value;
        else
            p->operands[operand].doubles[i] = value;
    }
}

static bool has_stalled(void) {
#if FA_X86
    const unsigned subnormal_operand = 0x02;
    if (_mm_getcsr() & subnormal_operand) return true;
#endif
    return fetestexcept(FE_UNDERFLOW) != 0;
}

static void try_input(probe *p, double x, double param, bool is_mask) {
    fill(p, 0, x);
    feclearexcept(FE_ALL_EXCEPT);
#if FA_X86
    _mm_setcsr(_mm_getcsr() & ~0x3Fu);
#endif
    p->target->kernels[p->form->kernel].run(&p->span);
    if (!has_stalled()) return;
    for (int k = p->form->input_count; k < p->form->operand_count; k++) {
        double result = p->single ? p->operands[k].singles[0] : p->operands[k].doubles[0];
        /* A mask's result may be subnormal by rights. */
        if (result != 0 && (!is_mask || fabs(result) < (p->single ? FLT_MIN : DBL_MIN))) return;
    }
    fail("%s(%.9g; %g) underflows on its way in float%d", p->form->name, x, param,
         p->single ? 32 : 64);
}

static void try_inputs(probe *p, double param) {
    const double largest = p->single ? FLT_MAX : DBL_MAX;
    const double masks[] = {0, -1e4, -1e9, -largest, -INFINITY};
    for (int k = 0; k < COUNT_OF(masks); k++) try_input(p, masks[k], param, true);
    /* A loss's weight, like dy, multiplies a finished result that may be subnormal. */
    if (param != 1 && strcmp(p->form->activation, "sigmoid_cross_entropy") == 0) return;
    /* The steps are finest where the tails vanish. */
    for (double x = 0x1p-20; x < largest; x *= x < 8 ? 2 : x < 3000 ? 1.02 : x < 1e40 ? 3 : 1e9) {
        try_input(p, x, param, false);
        try_input(p, -x, param, false);
    }
}

static void check_form(const fa_map_target *target, const fa_form *form, fa_dtype dtype) {
    static probe p;
    p = (probe){.target = target, .form = form, .single = dtype == FA_FLOAT32};
    p.span = (fa_span){.data_dtype = dtype,
                       .output_dtype = dtype,
                       .count = target->block,
                       .uniform_params = true,
                       .form = form};
    for (int k = 0; k < form->operand_count; k++) p.span.operands[k] = &p.operands[k];
    for (int k = 1; k < form->data_count; k++) fill(&p, k, 1);
    /* A parameter of 1 may have a loop of its own. */
    const double params[] = {1, 0.3};
    for (int which = 0; which < (param_count(form) ? 2 : 1); which++) {
        for (int k = form->data_count; k < form->input_count; k++) fill(&p, k, params[which]);
        try_inputs(&p, params[which]);
    }
}

void check_underflow(void) {
    const fa_target *single = fa_get_target(FA_FLOAT32);
    for (int index = 0; index < fa_elementwise_form_count; index++) {
        const fa_form *form = &fa_elementwise_forms[index];
        if (form->engine != FA_ELEMENTWISE || strcmp(form->activation, "optimizer") == 0) continue;
        check_form(single->map, form, FA_FLOAT32);
        check_form(fa_get_target(FA_FLOAT64)->map, form, FA_FLOAT64);
        if (single->halves && single->halves->kernels[form->kernel].run)
            check_form(single->halves, form, FA_FLOAT32);
    }
}
