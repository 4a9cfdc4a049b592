/* The upper tail of the normal distribution, as e^(-a^2/2) times a slowly varying factor.
 * 1 + erf would cancel there. Every a lies in [0, NORMAL_REACH], and every result is lifted. */
#ifndef FA_NORMAL_H
#define FA_NORMAL_H

#include "exp.h"

/* Beyond this the density is less than any subnormal number, even times a^2. */
#define NORMAL_REACH BY_PRECISION(14.9, 39)

/* factor * e^(-a^2/2) / 2^halvings */
INLINE vec times_gaussian(vec factor, vec a, int halvings) {
    exp_parts e = exp_split_product(LIFT - halvings, GAUSSIAN_RATE, a, a, NULL);
#if PRECISION == 64 && TABLE_SIZE > 1
    /* No sweep can cover float64, so its margin comes from undoing the table's rounding. */
    e.excess = add(e.excess, lookup(EXP_POWER_ERRORS, e.shifted));
#endif
    return mul(mul_add(factor, e.excess, factor), exp_power(e));
}

#if HAS_OCTAVE_PIECES
/* The pieces are fitted to a rate slightly off 1/2, whose reduction takes one step less. The half
 * types save another by taking the pieces' position for a^2. */
INLINE vec near_gaussian(vec a) {
    vec first = ACCURACY == 16 ? octave_position(GELU_LAYOUT, a) : a;
    vec second = ACCURACY == 16 ? splat(1) : a;
    return exp_normal(exp_split_product(LIFT, NEAR_GAUSSIAN_RATE, first, second, NULL));
}

/* a Phi(-a) */
INLINE vec tail_moment(vec a) { return mul(OCTAVE_PIECES(GELU, a), near_gaussian(a)); }
/* Phi(-a) - a phi(a) */
INLINE vec tail_slope(vec a) { return mul(OCTAVE_PIECES(GELU_SLOPE, a), near_gaussian(a)); }
#else
/* 1 / erfcx(a / sqrt 2). The fitted ratio is a small part of the sum, and so is its error. */
INLINE vec tail_divisor(vec a) {
    vec ratio = divide(POLYNOMIAL(ERFC_NUMERATOR, a), POLYNOMIAL(ERFC_DENOMINATOR, a));
    return fused_mul_add(a, splat(1.25), mul_add(a, ratio, splat(1)));
}

INLINE vec tail_moment(vec a) { return quotient(times_gaussian(a, a, 1), tail_divisor(a)); }
INLINE vec tail_slope(vec a) {
    vec tail = divide(splat(1), tail_divisor(a));
    return times_gaussian(sub_product(tail, a, splat(2 * 0.39894228040143268)), a, 1);
}
#endif

#endif
