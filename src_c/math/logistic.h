/* The logistic function s(u), tanh, and the products with them that activations share.
 * `decay` is always e^-|u|. */
#ifndef FA_LOGISTIC_H
#define FA_LOGISTIC_H

#include "exp.h"

/* s(-u) */
INLINE vec logistic_of_opposite(vec u) {
    vec bounded = clamp(u, splat(EXP_NARROW_FLOOR), splat(EXP_NARROW_CEILING));
    return divide(splat(1), one_plus_exp(exp_split_in(EXP_NARROW, bounded)));
}

INLINE vec logistic(vec u) {
    vec bounded = clamp(u, splat(-EXP_NARROW_CEILING), splat(-EXP_NARROW_FLOOR));
    return divide(splat(1), one_plus_exp(exp_split_signed(EXP_NARROW, -1, bounded)));
}

/* (1 + e)^2, without the rounding of 1 + e counting twice. */
INLINE vec one_plus_squared(vec e) { return mul_add(e, add(e, splat(2)), splat(1)); }

/* factor * s'(u). s(1 - s) would lose the upper tail. */
INLINE vec times_logistic_slope(vec factor, exp_parts decay) {
    return divide(times_exp(factor, decay), one_plus_squared(exp_whole(decay)));
}

/* x s(u). `x_in_tail` stands for x where u is negative, and has to be finite there. */
INLINE vec times_logistic(vec x, vec x_in_tail, mask negative, exp_parts decay) {
    vec numerator = choose(negative, times_exp(x_in_tail, decay), x);
    return divide(numerator, one_plus_exp(decay));
}

/* The slope of x s(u), where u grows with x at `rate`. It is 1 minus the slope at (-x, -u), so
 * `mirrored` is x where u is negative and -x elsewhere. It has to be finite. */
INLINE vec times_logistic_derivative(vec mirrored, vec rate, mask negative, exp_parts decay) {
    vec e = exp_whole(decay);
    vec below = divide(times_exp(add(fused_mul_add(mirrored, rate, splat(1)), e), decay),
                       one_plus_squared(e));
    return choose(negative, below, sub(splat(1), below));
}

/* Next to a function's minimum, rounding can leave its slope on the wrong side of zero. */
INLINE vec signed_from_minimum(vec slope, vec x, real minimum) {
    return copy_sign(slope, sub(x, splat(minimum)));
}

INLINE vec hyperbolic_tangent(vec x) {
#if HAS_OCTAVE_PIECES
    /* The piece from 11 on is the constant 1. */
    return bit_or(OCTAVE_PIECES(TANH_PIECES, at_most(magnitude(x), splat(11))), sign_bit(x));
#else
    vec negative = minus_magnitude(x);
    vec t = expm1_nonpositive(add(negative, negative));
    return copy_sign(divide(t, add(t, splat(2))), x);
#endif
}

#endif
