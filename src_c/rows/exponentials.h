/* e^(z - max z) and its sum over each row.
 *
 * Rounding z - max z would cost as many ULP as the difference is large, and in a long row that
 * error reaches the sum too. So z and its maximum are reduced each by itself, and only the small
 * remainders are subtracted. */
#ifndef FA_EXPONENTIALS_H
#define FA_EXPONENTIALS_H

#include "../math/exp.h"
#include "../math/log1p.h"
#include "sweep.h"

#define LN2 0.69314718055994531
/* The exponentials are 2^BOOST times too large, so that terms too small to be normal numbers
 * still count in a sum that is one. */
#define BOOST BY_PRECISION(40, 70)
#define UNBOOST BY_PRECISION(0x1p-40, 0x1p-70)
/* This far below the maximum, they are zero. */
#define DEPTH ((EXPONENT_BIAS + BOOST) * LN2)
/* A maximum beyond this is too large to reduce, but is subtracted exactly from all within DEPTH. */
#define FAR_FROM_ZERO BY_PRECISION(256, 1536)

DEFINE_PASS(MAXIMUM, MAXIMIZES, z, none) { return just(z); }

INLINE vec boosted_shift(void) { return add(exp_shift(EXP_NARROW), splat(BOOST)); }

INLINE vec reduce_by(vec x, vec doublings) {
    vec rest = sub_product(x, doublings, splat(NATURAL_RATE.step_high));
    return sub_product(rest, doublings, splat(NATURAL_RATE.step_low));
}

/* A maximum of +inf turns the row to NaN, and a row of -inf sums to zero. */
static void find_largest(block *b) {
    sweep(b, &MAXIMUM);
    EACH_ROW_VECTOR(b, k) {
        vec finite = at_least(total(b, k), splat(-MAX_FINITE));
        vec shift = zero_where(less(magnitude(finite), splat(FAR_FROM_ZERO)), finite);
        vec top = sub(finite, shift), rounding = exp_shift(EXP_NARROW);
        vec doublings = sub(mul_add(top, splat(NATURAL_RATE.inverse_step), rounding), rounding);
        set(b, LARGEST, k, total(b, k));
        set(b, SHIFT, k, shift);
        set(b, TOP, k, top);
        set(b, FLOOR, k, sub(top, splat(DEPTH)));
        set(b, TURNS, k, sub(boosted_shift(), doublings));
        set(b, REMAINDER, k, reduce_by(top, doublings));
    }
}

/* Exactly 2^BOOST at the maximum. */
INLINE vec boosted_exp(const row *r, vec z) {
    z = at_least(sub(z, r->of[SHIFT]), r->of[FLOOR]);
    vec shifted = mul_add(sub(z, r->of[TOP]), splat(NATURAL_RATE.inverse_step), boosted_shift());
    vec rest = sub(reduce_by(z, sub(shifted, r->of[TURNS])), r->of[REMAINDER]);
    vec exponent = sub(shifted, exp_shift(EXP_NARROW));
    return exp_whole(exp_assemble(EXP_NARROW, shifted, exponent, rest, 1));
}

DEFINE_PASS(EXPONENTIALS, WRITES_EXPONENTIALS | SUMS, z, none) { return just(boosted_exp(r, z)); }

/* Counts the largest entries instead of adding them, which keeps the digits of log(1 + tiny). */
DEFINE_PASS(LESSER_EXPONENTIALS, WRITES_EXPONENTIALS | SUMS | COUNTS, z, none) {
    vec e = boosted_exp(r, z);
    mask largest = equal(z, r->of[LARGEST]);
    return (outcome){e, zero_where(largest, e), only_where(largest, splat(1))};
}

/* After LESSER_EXPONENTIALS: the sum of e^(z - max z), less one. */
INLINE vec excess_over_one(const block *b, size_t k) {
    return mul_add(total(b, k), splat(UNBOOST), sub(total_count(b, k), splat(1)));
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

/* Sets FACTOR, which turns the exponentials into probabilities. */
static void find_probabilities(block *b) {
    b->needs_only_exponentials = true;
    find_largest(b);
    sweep(b, &EXPONENTIALS);
    EACH_ROW_VECTOR(b, k) set(b, FACTOR, k, divide(splat(1), total(b, k)));
}

INLINE vec probability(const row *r, vec e) { return mul(e, r->of[FACTOR]); }

#endif
