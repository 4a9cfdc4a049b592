/* Judges each parameter by its rule, as the arithmetic will see it. */
#include <float.h>
#include <math.h>

#include "../elementwise/kernel.h"
#include "float_mode.h"
#include "isa.h"
#include "job.h"

/* Its square, and its product with any x that is not saturated, are far from overflow. */
#define MODERATE_FLOAT32 1e15f
#define MODERATE_FLOAT64 1e120
#define UP_TO_MODERATE "at most 1e15 (1e120 in float64)"

#define LONGEST_VECTOR 16

typedef struct {
    double low, high, least_magnitude;
} interval;

static interval interval_of(fa_rule rule, bool single) {
    double finite = single ? FLT_MAX : DBL_MAX;
    double moderate = single ? MODERATE_FLOAT32 : MODERATE_FLOAT64;
    switch (rule) {
    case FA_BELOW_INFINITY: return (interval){-INFINITY, finite, 0};
    case FA_FINITE: return (interval){-finite, finite, 0};
    case FA_MODERATE: return (interval){-moderate, moderate, 0};
    case FA_DIVISOR: return (interval){-moderate, moderate, single ? 1e-15f : 1e-120};
    case FA_NOT_NEGATIVE: return (interval){0, INFINITY, 0};
    case FA_MODERATE_NOT_NEGATIVE: return (interval){0, moderate, 0};
    case FA_FRACTION: return (interval){0, 1, 0};
    default: return (interval){-INFINITY, INFINITY, 0};
    }
}

const char *fa_explain_rule(fa_rule rule) {
    switch (rule) {
    case FA_BELOW_INFINITY: return "be below infinity";
    case FA_FINITE: return "be finite";
    case FA_MODERATE: return "be finite, with a magnitude of " UP_TO_MODERATE;
    case FA_DIVISOR:
        return "be finite and not 0, with a magnitude from 1e-15 to 1e15 (1e-120 to 1e120 in "
               "float64)";
    case FA_NOT_NEGATIVE: return "not be negative";
    case FA_MODERATE_NOT_NEGATIVE: return "be finite and not negative, and " UP_TO_MODERATE;
    case FA_FRACTION: return "be from 0 to 1";
    default: return "be a number";
    }
}

/* A place in an array of float32 or float64. `single` rounds what is read to float32. */
typedef struct {
    const fa_array *array;
    const char *data;
    bool single;
} reader;

INLINE double value_of(reader r) {
    if (r.array->dtype == FA_FLOAT32) return *(const float *)r.data;
    return r.single ? (float)*(const double *)r.data : *(const double *)r.data;
}

/* Axes count from the end, as in broadcasting. */
INLINE ptrdiff_t length_of(reader r, int axis) {
    if (axis > r.array->ndim) return 1;
    ptrdiff_t length = r.array->shape[r.array->ndim - axis];
    return r.array->strides[r.array->ndim - axis] || !length ? length : 1;
}

INLINE reader moved(reader r, int axis, ptrdiff_t steps) {
    if (length_of(r, axis) > 1) r.data += steps * r.array->strides[r.array->ndim - axis];
    return r;
}

INLINE bool is_outside(double value, const interval *allowed) {
    return (value < allowed->low) | (value > allowed->high) |
           (fabs(value) < allowed->least_magnitude);
}

static bool leaves(reader r, int axis, const interval *allowed) {
    ptrdiff_t length = length_of(r, axis);
    /* Neighbouring axes that continue one another make one run. */
    ptrdiff_t run = 1, itemsize = (ptrdiff_t)fa_itemsize(r.array->dtype);
    for (int inner = 1; inner <= axis && run; inner++) {
        bool continues = moved(r, inner, 1).data - r.data == run * itemsize;
        run = continues || length_of(r, inner) == 1 ? run * length_of(r, inner) : 0;
    }
    if (run >= LONGEST_VECTOR && r.single == (r.array->dtype == FA_FLOAT32))
        return fa_get_target(r.array->dtype)
            ->map->any_outside(r.data, (size_t)run, allowed->low, allowed->high,
                               allowed->least_magnitude);
    bool outside = false;
    for (ptrdiff_t i = 0; i < length; i++)
        outside |= axis == 1 ? is_outside(value_of(moved(r, 1, i)), allowed)
                             : leaves(moved(r, axis, i), axis - 1, allowed);
    return outside;
}

/* Shapes that do not broadcast are left for fa_lay_out to find. */
static bool exceeds(reader lower, reader upper, int axis) {
    if (axis == 0) return value_of(lower) > value_of(upper);
    ptrdiff_t length = length_of(lower, axis), other = length_of(upper, axis);
    if (length == 1) length = other;
    for (ptrdiff_t i = 0; i < length && (other == 1 || other == length); i++)
        if (exceeds(moved(lower, axis, i), moved(upper, axis, i), axis - 1)) return true;
    return false;
}

/* Comparing with NaN raises a flag, which the caller must not see. */
static fa_status judge_array(reader r, const interval *allowed) {
    fa_float_mode saved = fa_enter_float_mode();
    bool outside = leaves(r, r.array->ndim, allowed);
    fa_leave_float_mode(saved);
    return outside ? FA_BAD_PARAM : FA_OK;
}

static fa_status judge_bounds(reader lower, reader upper) {
    int ndim = lower.array->ndim > upper.array->ndim ? lower.array->ndim : upper.array->ndim;
    if (ndim == 0) return exceeds(lower, upper, 0) ? FA_BAD_BOUNDS : FA_OK;
    fa_float_mode saved = fa_enter_float_mode();
    bool crossed = exceeds(lower, upper, ndim);
    fa_leave_float_mode(saved);
    return crossed ? FA_BAD_BOUNDS : FA_OK;
}

static fa_status judge_param(const fa_job *job, int operand) {
    const fa_array *array = &job->arrays[operand], *before = array - 1;
    const fa_slot *slot = job->form->slots[operand];
    reader r = {array, array->data, job->dtype != FA_FLOAT64};
    interval allowed = interval_of(slot->rule, r.single);
    fa_status status = FA_OK;
    if (array->ndim == 0 && isnan(value_of(r)))
        status = FA_NAN_PARAM;
    else if (array->ndim == 0 && is_outside(value_of(r), &allowed))
        status = FA_BAD_PARAM;
    else if (array->ndim && slot->rule != FA_ANY)
        status = judge_array(r, &allowed);
    if (status || !slot->is_upper_bound || !before->data) return status;
    return judge_bounds((reader){before, before->data, r.single}, r);
}

fa_status fa_judge(fa_job *job) {
    for (int k = job->form->data_count; k < job->form->input_count; k++) {
        if (job->form->slots[k]->role != FA_PARAM || !job->arrays[k].data) continue;
        job->culprit = k;
        fa_status status = judge_param(job, k);
        if (status) return status;
    }
    return FA_OK;
}
