/* The upper tail of the normal distribution, as e^(-a^2/2) times a slowly varying factor.
 * 1 + erf would cancel there. Every a lies in [0, NORMAL_REACH]. */
#ifndef FA_NORMAL_H
#define FA_NORMAL_H

#include "exp.h"

/* Beyond this the density is less than any subnormal number. */
#define NORMAL_REACH BY_PRECISION(14.75, 39)

/* The pieces are fitted to a rate slightly off 1/2, whose reduction takes one step less. */
INLINE exp_parts gaussian(vec a) {
    return exp_split_square(HAS_OCTAVE_PIECES ? NEAR_GAUSSIAN_RATE : GAUSSIAN_RATE, a);
}

/* 1 / erfcx(a / sqrt 2). The fitted ratio is a small part of the sum, and so is its error. */
INLINE vec inverse_scaled_erfc(vec a) {
    vec ratio = divide(POLYNOMIAL(ERFC_NUMERATOR, a), POLYNOMIAL(ERFC_DENOMINATOR, a));
    return fused_mul_add(a, splat(1.25), mul_add(a, ratio, splat(1)));
}

/* 2 a Phi(-a). The factor 2 keeps it normal for as long as a is. */
INLINE vec twice_tail_moment(vec a) {
#if HAS_OCTAVE_PIECES
    return times_exp(OCTAVE_PIECES(GELU_PIECES, a), gaussian(a));
#else
    exp_parts density = gaussian(a);
    return exp_scale(divide(times_mantissa(a, density), inverse_scaled_erfc(a)), density);
#endif
}

/* Phi(-a) - a phi(a), the slope of a Phi(-a). */
INLINE vec tail_moment_slope(vec a) {
#if HAS_OCTAVE_PIECES
    vec factor = OCTAVE_PIECES(GELU_SLOPE_PIECES, a);
#else
    vec tail = divide(splat(0.5), inverse_scaled_erfc(a));
    vec factor = sub_product(tail, a, splat(0.39894228040143268));
#endif
    return times_exp(factor, gaussian(a));
}

#endif
