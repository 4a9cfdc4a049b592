/* e^(z - max z) and its sum over each row, in two ways.
 *
 * The quick way rounds z - max z, which costs as many ULP as the difference is large. The values
 * may be that far off, but gradients may not, and in a long row the error reaches the sum too. The
 * careful way reduces z and its maximum each by itself, and subtracts only the small remainders. */
#ifndef FA_EXPONENTIALS_H
#define FA_EXPONENTIALS_H

#include "../math/exp.h"
#include "../math/log1p.h"
#include "sweep.h"

/* Up to this length, entries far enough down to matter have too little weight in the sum. */
#define LONGEST_QUICK_ROW 1024
/* Boosted exponentials are 2^BOOST times too large, so that terms too small to be normal numbers
 * still count in a sum that is one. */
#define BOOST BY_PRECISION(40, 70)
#define UNBOOST BY_PRECISION(0x1p-40, 0x1p-70)
/* This far below the maximum, they are zero. */
#define DEPTH ((1 - VANISHING_EXPONENT + BOOST) * LN2)
/* A maximum beyond this is too large to reduce, but is subtracted exactly from all within DEPTH. */
#define FAR_FROM_ZERO BY_PRECISION(256, 1536)

DEFINE_PASS(MAXIMUM, MAXIMIZES, z, none) { return just(z); }

INLINE vec boosted_shift(void) { return add(exp_shift(0), splat(BOOST)); }

INLINE vec reduce_by(vec x, vec doublings) {
    vec rest = sub_product(x, doublings, splat(NATURAL_RATE.step_high));
    return sub_product(rest, doublings, splat(NATURAL_RATE.step_low));
}

INLINE vec exp_of_parts(vec shifted, vec rest) {
    return exp_whole(exp_assemble(0, shifted, sub(shifted, exp_shift(0)), rest, 1));
}

/* Boosted, and exactly 2^BOOST at the maximum. */
INLINE vec careful_exp(const row *r, vec z) {
    z = at_least(sub(z, r->of[SHIFT]), r->of[FLOOR]);
    vec shifted = mul_add(sub(z, r->of[TOP]), splat(NATURAL_RATE.inverse_step), boosted_shift());
    return exp_of_parts(shifted, sub(reduce_by(z, sub(shifted, r->of[TURNS])), r->of[REMAINDER]));
}

INLINE vec quick_exp(const row *r, vec z, bool boosted) {
    vec d = at_least(sub(z, r->of[SHIFT]), splat(boosted ? -DEPTH : EXP_FLOOR));
    vec shift = boosted ? boosted_shift() : exp_shift(0);
    vec shifted = mul_add(d, splat(NATURAL_RATE.inverse_step), shift);
    vec rest = reduce_by(d, sub(shifted, shift));
    return exp_of_parts(shifted, rest);
}

/* Counts the largest entries instead of adding them, which keeps the digits of log(1 + tiny). */
INLINE outcome apart_from_largest(const row *r, vec z, vec e) {
    return (outcome){e, only_where(differs(z, r->of[LARGEST]), e), equal(z, r->of[LARGEST])};
}

DEFINE_PASS(EXPONENTIALS, WRITES_EXPONENTIALS | SUMS | PREFETCHES, z, none) {
    return just(careful_exp(r, z));
}
DEFINE_PASS(QUICK_EXPONENTIALS, WRITES_EXPONENTIALS | SUMS | PREFETCHES, z, none) {
    return just(quick_exp(r, z, false));
}
DEFINE_PASS(LESSER_EXPONENTIALS, WRITES_EXPONENTIALS | SUMS | COUNTS | PREFETCHES, z, none) {
    return apart_from_largest(r, z, careful_exp(r, z));
}
DEFINE_PASS(QUICK_LESSER_EXPONENTIALS, SUMS | COUNTS | PREFETCHES, z, none) {
    return apart_from_largest(r, z, quick_exp(r, z, true));
}

INLINE bool can_be_quick(const block *b) { return b->plan->length <= LONGEST_QUICK_ROW; }

/* A maximum of +inf turns the row to NaN, and a row of -inf sums to zero. */
INLINE void settle_largest(block *b, const real *maxima, bool quick) {
    EACH_ROW_VECTOR(b, k) {
        vec finite = at_least(load(maxima + k), splat(-MAX_FINITE));
        set(b, LARGEST, k, load(maxima + k));
        if (quick) {
            set(b, SHIFT, k, finite);
            continue;
        }
        vec shift = zero_where(less(magnitude(finite), splat(FAR_FROM_ZERO)), finite);
        vec top = sub(finite, shift), rounding = exp_shift(0);
        vec doublings = sub(mul_add(top, splat(NATURAL_RATE.inverse_step), rounding), rounding);
        set(b, SHIFT, k, shift);
        set(b, TOP, k, top);
        set(b, FLOOR, k, sub(top, splat(DEPTH)));
        set(b, TURNS, k, sub(boosted_shift(), doublings));
        set(b, REMAINDER, k, reduce_by(top, doublings));
    }
}

static void find_largest(block *b, bool quick) {
    sweep(b, &MAXIMUM);
    settle_largest(b, b->totals[0], quick);
}

static void sum_exponentials(block *b, bool quick) {
    find_largest(b, quick);
    sweep(b, quick ? &QUICK_EXPONENTIALS : &EXPONENTIALS);
}

static void sum_lesser_exponentials(block *b, bool quick) {
    find_largest(b, quick);
    sweep(b, quick ? &QUICK_LESSER_EXPONENTIALS : &LESSER_EXPONENTIALS);
}

/* After the lesser exponentials: the sum of e^(z - max z), less one. NaN if max z is infinite. */
INLINE vec excess_over_one(const block *b, size_t k) {
    vec one = mul_add(get(b, LARGEST, k), splat(0), splat(1));
    return mul_add(total(b, k), splat(UNBOOST), sub(total_count(b, k), one));
}

/* log(1 + x) for finite x >= 0. */
INLINE vec log1p_positive(vec x) {
    vec sum = add(x, splat(1)), rounding = splat(ROUNDING_SHIFT);
    vec doublings = sub(bit_or(shift_right(sum, MANTISSA_BITS), rounding), splat(BIASED_SHIFT));
    vec mantissa = bit_or(bit_and(sum, splat_bits(((real_bits)1 << MANTISSA_BITS) - 1)), splat(1));
    mask large = less_equal(splat(1), x);
    vec fraction = choose(large, sub(mantissa, splat(1)), x);
    return mul_add(only_where(large, doublings), splat(LN2), log1p_unit(fraction));
}

/* FACTOR turns the exponentials into probabilities. */
static void settle_factor(block *b) {
    EACH_ROW_VECTOR(b, k) set(b, FACTOR, k, divide(splat(1), total(b, k)));
}

static void find_probabilities(block *b, bool quick) {
    b->needs_only_exponentials = true;
    sum_exponentials(b, quick);
    settle_factor(b);
}

INLINE vec probability(const row *r, vec e) { return mul(e, r->of[FACTOR]); }

#endif
