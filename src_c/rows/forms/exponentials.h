/* e = e^(z - max z), lifted, and its sum over each row, in two ways.
 *
 * The quick way rounds z - max z, which costs as many ULP as the difference is large. The values
 * may be that far off, but gradients may not, and in a long row the error reaches the sum too. The
 * careful way reduces z by itself, and takes off only the doublings in the maximum. What is left of
 * that is a factor near 1 in every e, which a quotient of two of them loses. */
#ifndef FA_ROWS_EXPONENTIALS_H
#define FA_ROWS_EXPONENTIALS_H

#include "../../math/exp.h"
#include "../../math/log1p.h"
#include "logits.h"

/* Up to this length, entries far enough down to matter have too little weight in the sum. */
#define LONGEST_QUICK_ROW 1024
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
    vec top, floor, turns, remainder; /* of the careful way, with top = largest - shift */
    vec gain;                         /* takes the maximum's e to LIFTED_ONE */
    vec sum, ties;
    vec factor; /* turns e into a probability */
} exp_row;

/* float32's ln 2 is so nearly right that one fused step adds only |z - max z| / 22 ULP. */
INLINE vec reduce_by(vec x, vec doublings) {
    if (PRECISION == 32 && HAS_FMA) return sub_product(x, doublings, splat(LN2));
    vec rest = sub_product(x, doublings, splat(NATURAL_RATE.step_high));
    return sub_product(rest, doublings, splat(NATURAL_RATE.step_low));
}

/* In float32 this is the rough series, which saves two steps. */
INLINE vec times_growth(vec power, exp_parts e) {
#if PRECISION == 32 && TABLE_SIZE > 1
    return mul(power, mul_add(e.r, EXP_SLOPE(ROUGH_SERIES, 1, e.r, 1), splat(1)));
#else
    return mul_add(power, e.excess, power);
#endif
}

/* Given d, it is 0 where d < floor. */
INLINE vec exp_of_parts(vec shifted, vec rest, const vec *d, vec floor) {
    exp_parts e = exp_assemble(LIFT, shifted, sub(shifted, exp_shift(LIFT)), rest, 1);
#if HAS_SCALING
    vec leading = lookup_plus(EXP_POWERS, (real_bits)LIFT << MANTISSA_BITS, shifted);
    vec mantissa = times_growth(leading, e);
    return times_power_of_two(d ? only_unless_less(*d, floor, mantissa) : mantissa, e.n);
#else
    vec whole = times_growth(exp_power(e), e);
    return d ? only_unless_less(*d, floor, whole) : whole;
#endif
}

/* Of d = z - shift. Below the floor it stays as at the floor or, if it `vanishes`, is 0, which
 * keeps the lane out of later products that would underflow.
 *
 * With a table, the maximum lands next to the second entry. Without one it has to land on
 * LIFTED_ONE itself, or share_of might find no factor that takes it to 1. */
INLINE vec careful_exp(const exp_row *r, vec d, bool vanishes) {
    vec z = vanishes && HAS_SCALING ? d : at_least(d, r->floor);
    vec inverse_step = splat(NATURAL_RATE.inverse_step);
    vec shifted = TABLE_SIZE > 1 ? mul_add(z, inverse_step, r->turns)
                                 : mul_add(sub(z, r->top), inverse_step, exp_shift(LIFT));
    vec rest = reduce_by(z, sub(shifted, r->turns));
    if (TABLE_SIZE == 1) rest = sub(rest, r->remainder);
    return exp_of_parts(shifted, rest, vanishes ? &d : NULL, r->floor);
}

INLINE vec quick_exp(const exp_row *r, vec z, double depth) {
    vec d = at_least(sub(z, r->shift), splat(-depth));
    vec shifted = mul_add(d, splat(NATURAL_RATE.inverse_step), exp_shift(LIFT));
    return exp_of_parts(shifted, reduce_by(d, sub(shifted, exp_shift(LIFT))), NULL, d);
}

/* whole / sum, for a power of two. If the sum is the maximum's e alone, their product is `whole`.
 */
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

/* The shift is 0 but in rows that are far from zero. */
#define DEFINE_CAREFUL_PASSES(prefix, d)                                                           \
    DEFINE_TUNED_PASS(prefix##_EXPONENTIALS, exp_row, FROM(z), KEPT_AS(e), SUM(sum), PREFETCHES) { \
        return just(careful_exp(r, d, true));                                                      \
    }                                                                                              \
    DEFINE_TUNED_PASS(prefix##_LESSER_EXPONENTIALS, exp_row, FROM(z), KEPT_AS(e),                  \
                      SUM_AND_REST(sum, ties), PREFETCHES) {                                       \
        return apart_from_largest(r, z, careful_exp(r, d, false));                                 \
    }
DEFINE_CAREFUL_PASSES(NEAR, z)
DEFINE_CAREFUL_PASSES(FAR, sub(z, r->shift))

DEFINE_TUNED_PASS(NEAR_LESSER_SUM, exp_row, FROM(z), NOWHERE, SUM_AND_REST(sum, ties), PREFETCHES) {
    return apart_from_largest(r, z, careful_exp(r, z, false));
}

DEFINE_TUNED_PASS(QUICK_EXPONENTIALS, exp_row, FROM(z), KEPT_AS(e), SUM(sum), PREFETCHES) {
    return just(quick_exp(r, z, DEPTH + 1));
}
DEFINE_TUNED_PASS(QUICK_LESSER_EXPONENTIALS, exp_row, FROM(z), NOWHERE, SUM_AND_REST(sum, ties),
                  PREFETCHES) {
    return apart_from_largest(r, z, quick_exp(r, z, LESSER_DEPTH));
}

INLINE bool can_be_quick(const block *b) { return b->plan->length <= LONGEST_QUICK_ROW; }

static void prepare_quick_way(block *b) {
    EACH_STATE(b, exp_row, r) {
        r->largest = r->z.maximum;
        r->shift = at_least(r->z.maximum, splat(-MAX_FINITE));
        r->gain = splat(1);
    }
}

/* Returns whether any row is far from zero. */
static bool prepare_careful_way(block *b, real depth) {
    bool is_far = false;
    EACH_STATE(b, exp_row, r) {
        vec finite = at_least(r->z.maximum, splat(-MAX_FINITE)), rounding = exp_shift(LIFT);
        r->largest = r->z.maximum;
        r->shift = zero_where(less(magnitude(finite), splat(FAR_FROM_ZERO)), finite);
        r->top = sub(finite, r->shift);
        r->floor = sub(r->top, splat(depth));
        vec doublings = sub(mul_add(r->top, splat(NATURAL_RATE.inverse_step), rounding), rounding);
        r->turns = sub(add(rounding, splat(TABLE_SIZE > 1 ? 1.0 / TABLE_SIZE : 0)), doublings);
        r->remainder = reduce_by(r->top, doublings);
        is_far |= any(differs(r->shift, splat(0)));
    }
    return is_far;
}

/* The same for a form that needs the gain. */
static bool prepare_lesser_way(block *b) {
    bool is_far = prepare_careful_way(b, LESSER_DEPTH);
    EACH_STATE(b, exp_row, r) r->gain = divide(splat(LIFTED_ONE), careful_exp(r, r->top, false));
    return is_far;
}

INLINE void find_maximum(block *b) { sweep(b, &((const logits *)b->context)->largest); }

/* These follow find_maximum, and return the pass that comes next. */
static const pass *quick_exponentials(block *b) {
    prepare_quick_way(b);
    return &QUICK_EXPONENTIALS;
}
static const pass *quick_lesser_exponentials(block *b) {
    prepare_quick_way(b);
    return &QUICK_LESSER_EXPONENTIALS;
}
static const pass *careful_exponentials(block *b) {
    return prepare_careful_way(b, DEPTH) ? &FAR_EXPONENTIALS : &NEAR_EXPONENTIALS;
}
static const pass *careful_lesser_exponentials(block *b) {
    if (prepare_lesser_way(b)) return &FAR_LESSER_EXPONENTIALS;
    return ((const logits *)b->context)->discards_z ? &NEAR_LESSER_EXPONENTIALS : &NEAR_LESSER_SUM;
}

static void sum_exponentials(block *b, bool quick) {
    logits *how = b->context;
    sweep(b, how->exponentials = quick ? quick_exponentials(b) : careful_exponentials(b));
}
static void sum_lesser_exponentials(block *b, bool quick) {
    logits *how = b->context;
    how->exponentials = quick ? quick_lesser_exponentials(b) : careful_lesser_exponentials(b);
    sweep(b, how->exponentials);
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

/* The careful way, for a form that then needs only `probability`. */
static void find_probabilities(block *b) {
    ((logits *)b->context)->discards_z = true;
    find_maximum(b);
    sum_exponentials(b, false);
    EACH_STATE(b, exp_row, r) r->factor = share_of(1, r->sum);
}

#endif
