/* e = e^(z - max z), lifted, and its sum over each row.
 *
 * Rounding z - max z would cost as many ULP as it is large, and many like entries would pass that
 * on to the sum. So z is reduced by itself, and loses only the doublings that the maximum has. The
 * rest of the maximum stays in every e as a factor near 1, the `peak`, which a quotient takes out.
 */
#ifndef FA_ROWS_EXPONENTIALS_H
#define FA_ROWS_EXPONENTIALS_H

#include "../../math/exp.h"
#include "../../math/log1p.h"
#include "logits.h"

/* Beyond this, computing the exponentials again costs less than fetching them from memory. */
#define MOST_BYTES_KEPT (8 << 20)
/* Further below the maximum than this, a probability rounds to 0. The lesser exponentials go on to
 * where a sum of 2^30 of them does. */
#define DEPTH (-VANISHING_EXPONENT * LN2)
#define LESSER_DEPTH BY_PRECISION(125, 767)
/* A maximum beyond this is too large to reduce, but is subtracted exactly from all within depth. */
#define FAR_FROM_ZERO BY_PRECISION(256, 1536)

typedef struct {
    logit_row z;
    vec largest, shift;
    vec top, floor, turns, remainder; /* top = largest - shift */
    vec peak, gain;                   /* its reciprocal. Only the lesser exponentials find them */
    vec sum, ties;
    vec factor; /* turns e into a probability */
} exp_row;

/* float32's ln 2 is so nearly right that one fused step adds only |z - max z| / 22 ULP. */
INLINE vec reduce_by(vec x, vec doublings) {
    if (PRECISION == 32 && HAS_FMA) return sub_product(x, doublings, splat(LN2));
    vec rest = sub_product(x, doublings, splat(NATURAL_RATE.step_high));
    return sub_product(rest, doublings, splat(NATURAL_RATE.step_low));
}

/* With a table, the peak is within half a step of 2^(1 / TABLE_SIZE). Without one it has to be 1,
 * which takes two more steps, or share_of could not keep its promise. */
INLINE exp_parts split_logit(const exp_row *r, vec z) {
    vec inverse_step = splat(NATURAL_RATE.inverse_step);
    vec shifted = TABLE_SIZE > 1 ? mul_add(z, inverse_step, r->turns)
                                 : mul_add(sub(z, r->top), inverse_step, exp_shift(LIFT));
    vec rest = reduce_by(z, sub(shifted, r->turns));
    if (TABLE_SIZE == 1) rest = sub(rest, r->remainder);
    return exp_assemble(LIFT, shifted, sub(shifted, exp_shift(LIFT)), rest, 1);
}

/* Of d = z - shift. Below the floor it stays as at the floor or, if it `vanishes`, is 0, which
 * keeps the lane out of later products that would underflow. */
INLINE vec logit_exp(const exp_row *r, vec d, bool vanishes) {
    exp_parts e = split_logit(r, vanishes && HAS_SCALING ? d : at_least(d, r->floor));
    exp_factors rough = exp_rough_factors(e);
    const bool is_rough = PRECISION == 32 && TABLE_SIZE > 1;
#if HAS_SCALING
    vec leading = lookup_plus(ROUGH_POWERS, (real_bits)LIFT << MANTISSA_BITS, e.shifted);
    vec mantissa = is_rough ? mul(leading, rough.growth) : mul_add(leading, e.excess, leading);
    return times_power_of_two(vanishes ? only_unless_less(d, r->floor, mantissa) : mantissa, e.n);
#else
    vec whole = is_rough ? mul(rough.power, rough.growth) : exp_normal(e);
    return vanishes ? only_unless_less(d, r->floor, whole) : whole;
#endif
}

/* whole / sum, for a `whole` that is a power of two. Where the sum is just the largest entry's e,
 * that e times the share is exactly `whole`: a sure winner gets a probability of 1. */
INLINE vec share_of(double whole, vec sum) {
    vec share = divide(splat(whole), sum);
    if (TABLE_SIZE == 1) return share;
    vec shortfall = at_least(sub_product(splat(whole), share, sum), splat(0));
    return mul_add(share, mul(shortfall, splat(1.5 / whole)), share);
}

/* The exponentials of long rows wait for the next pass in the output, or nowhere. */
static plane find_waiting_exponentials(const tile *t) {
    const block *b = t->block;
    bool wait = !b->is_whole && logits_of(t)->discards_z &&
                b->rows.count * b->plan->length <= MOST_BYTES_KEPT / sizeof(real);
    return wait ? borrow_output(t) : (plane){NULL, 0};
}

static plane open_e(tile *t, const plane *inputs) {
    plane e = find_waiting_exponentials(t);
    if (!e.data)
        e = t->extent.across && logits_of(t)->discards_z ? in_place_of(t, inputs[0], E_PLANE)
                                                         : working_plane(t, E_PLANE);
    return t->made[E_PLANE] = e;
}

static plane fetch_e(tile *t) {
    if (!t->made[E_PLANE].data) t->made[E_PLANE] = find_waiting_exponentials(t);
    if (!t->made[E_PLANE].data) run_pass(logits_of(t)->exponentials, t);
    return t->made[E_PLANE];
}

/* Counts the largest entries instead of adding them, which keeps the digits of log(1 + tiny). */
INLINE outcome apart_from_largest(const exp_row *r, vec z, vec e) {
    mask is_lesser = differs(z, r->largest);
    return counting(e, only_where(is_lesser, e), is_lesser);
}

/* The shift is 0 but in rows that are far from zero, which the FAR passes are for. */
DEFINE_TUNED_PASS(EXPONENTIALS, exp_row, FROM(z), KEPT_AS(e), SUM(sum), PREFETCHES) {
    return just(logit_exp(r, z, false));
}
DEFINE_TUNED_PASS(VANISHING_EXPONENTIALS, exp_row, FROM(z), KEPT_AS(e), SUM(sum), PREFETCHES) {
    return just(logit_exp(r, z, true));
}
DEFINE_TUNED_PASS(FAR_EXPONENTIALS, exp_row, FROM(z), KEPT_AS(e), SUM(sum), PREFETCHES) {
    return just(logit_exp(r, sub(z, r->shift), true));
}

#define DEFINE_LESSER_PASS(name, sink, d)                                                          \
    DEFINE_TUNED_PASS(name, exp_row, FROM(z), sink, SUM_AND_REST(sum, ties), PREFETCHES) {         \
        return apart_from_largest(r, z, logit_exp(r, d, false));                                   \
    }
DEFINE_LESSER_PASS(LESSER_SUM, NOWHERE, z)
DEFINE_LESSER_PASS(LESSER_EXPONENTIALS, KEPT_AS(e), z)
DEFINE_LESSER_PASS(FAR_LESSER_EXPONENTIALS, KEPT_AS(e), sub(z, r->shift))

/* Follows find_maximum. Returns whether any row is far from zero. */
INLINE bool prepare_rows(block *b, real depth, bool finds_peak) {
    vec furthest = splat(0);
    EACH_STATE(b, exp_row, r) {
        vec finite = at_least(r->z.maximum, splat(-MAX_FINITE)), rounding = exp_shift(LIFT);
        r->largest = r->z.maximum;
        r->shift = zero_where(less(magnitude(finite), splat(FAR_FROM_ZERO)), finite);
        r->top = sub(finite, r->shift);
        r->floor = sub(r->top, splat(depth));
        vec doublings = sub(mul_add(r->top, splat(NATURAL_RATE.inverse_step), rounding), rounding);
        r->turns = sub(add(rounding, splat(TABLE_SIZE > 1 ? 1.0 / TABLE_SIZE : 0)), doublings);
        if (TABLE_SIZE == 1) r->remainder = reduce_by(r->top, doublings);
        if (finds_peak) {
            vec peak = TABLE_SIZE > 1 ? logit_exp(r, r->top, true) : splat(LIFTED_ONE);
            r->peak = mul(peak, splat(1 / LIFTED_ONE));
            r->gain = divide(splat(LIFTED_ONE), peak);
        }
        furthest = bit_or(furthest, r->shift);
    }
    return any(differs(furthest, splat(0)));
}

INLINE void find_maximum(block *b) { sweep(b, &((const logits *)b->context)->largest); }

/* These prepare the rows, and return the pass that comes next. The first is for a form that makes 0
 * of an e at the floor by itself. */
static const pass *start_exponentials(block *b) {
    return prepare_rows(b, DEPTH + 1, false) ? &FAR_EXPONENTIALS : &EXPONENTIALS;
}
static const pass *start_vanishing_exponentials(block *b) {
    return prepare_rows(b, DEPTH, false) ? &FAR_EXPONENTIALS : &VANISHING_EXPONENTIALS;
}
static const pass *start_lesser_exponentials(block *b) {
    if (prepare_rows(b, LESSER_DEPTH, true)) return &FAR_LESSER_EXPONENTIALS;
    return ((const logits *)b->context)->discards_z ? &LESSER_EXPONENTIALS : &LESSER_SUM;
}

INLINE void sum_exponentials(block *b, const pass *exponentials) {
    ((logits *)b->context)->exponentials = exponentials;
    sweep(b, exponentials);
}

/* x, but NaN in a row whose maximum is infinite, which has no answer. */
INLINE vec if_answered(const exp_row *r, vec x) { return mul_add(r->largest, splat(0), x); }

/* After the lesser exponentials: the sum of e^(z - max z), less one. */
INLINE vec excess_over_one(const exp_row *r) {
    return add(unlift(mul(r->sum, r->gain)), sub(r->ties, if_answered(r, splat(1))));
}

/* log(1 + x) for finite x >= 0, with no division. */
INLINE vec log1p_positive(vec x) {
    vec sum = add(x, splat(1)), rounding = splat(ROUNDING_SHIFT);
    vec doublings = sub(bit_or(shift_right(sum, MANTISSA_BITS), rounding), splat(BIASED_SHIFT));
    vec mantissa = bit_or(bit_and(sum, splat_bits(((real_bits)1 << MANTISSA_BITS) - 1)), splat(1));
    mask large = less_equal(splat(1), x);
    vec fraction = choose(large, sub(mantissa, splat(1)), x);
    return mul_add(only_where(large, doublings), splat(LN2), log1p_unit(fraction));
}

INLINE vec probability(const exp_row *r, vec e) { return mul(e, r->factor); }

/* For a form that then needs only `probability`. */
static void find_probabilities(block *b) {
    ((logits *)b->context)->discards_z = true;
    find_maximum(b);
    sum_exponentials(b, start_vanishing_exponentials(b));
    EACH_STATE(b, exp_row, r) r->factor = share_of(1, r->sum);
}

#endif
