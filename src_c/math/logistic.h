/* The logistic function s(u), tanh, and the products with them that activations share.
 * `decay` is always e^-|u|, and lifted where it is a vec. */
#ifndef FA_LOGISTIC_H
#define FA_LOGISTIC_H

#include "exp.h"

/* From here on s(u) rounds to 1. */
#define LOGISTIC_REACH BY_PRECISION(20, 40)

/* 1 + e^-u is made so small that it overflows just where s(u) would round to 0. For x s(x), that is
 * some doublings later. */
#define LOGISTIC_DROP (1 - MANTISSA_BITS)
#define GATED_DROP BY_PRECISION(-28, -60)

/* 2^doublings s(sign * u), for a u that is bounded on both sides. */
INLINE vec bounded_logistic(int doublings, int sign, vec u) {
    vec sum = one_plus_exp(exp_split_signed(LOGISTIC_DROP - doublings, -sign, u));
    if (ACCURACY == 16) return quotient(splat(ldexp(1, LOGISTIC_DROP)), sum);
    /* AMD cores stall on a subnormal quotient, and not on a subnormal product. */
    return mul(divide(splat(4), sum), splat(ldexp(1, LOGISTIC_DROP - 2)));
}

INLINE vec logistic(vec u) {
    return bounded_logistic(0, 1,
                            clamp(u, splat(-exp_overflow(LOGISTIC_DROP)), splat(LOGISTIC_REACH)));
}
INLINE vec logistic_of_opposite(vec u) {
    return bounded_logistic(0, -1,
                            clamp(u, splat(-LOGISTIC_REACH), splat(exp_overflow(LOGISTIC_DROP))));
}

/* 2^doublings s'(u) as s (1 - s), on the side where that does not cancel. */
INLINE vec logistic_slope(int doublings, vec u) {
    vec size = at_most(magnitude(u), splat(exp_overflow(LOGISTIC_DROP - doublings)));
    vec s = bounded_logistic(doublings, -1, size);
    return mul(s, sub_product(splat(1), s, splat(ldexp(1, -doublings))));
}

/* (1 + e)^2, without the rounding of 1 + e counting twice. */
INLINE vec one_plus_squared(vec e) { return mul_add(e, add(e, splat(2)), splat(1)); }
INLINE vec one_plus_cubed(vec e) {
    return mul_add(e, mul_add(e, add(e, splat(3)), splat(3)), splat(1));
}

/* s''(u) / e^-|u|, given e^-|u| as e. */
INLINE vec logistic_bend_factor(vec u, vec e) {
    vec shortfall = expm1_nonpositive(minus_magnitude(u));
    return bit_xor(divide(shortfall, one_plus_cubed(e)), sign_bit(u));
}
/* factor * s''(u) */
INLINE vec times_logistic_bend(double factor, vec u) {
    vec decay = lifted_exp(minus_magnitude(u));
    return unlift_signed(
        mul(mul(decay, splat(factor)), logistic_bend_factor(u, beside_one(decay))));
}

/* The slope of a function that is x more at x than at -x, from its lifted slope on the negative
 * side. It takes its sign from the side of the minimum, next to which rounding could turn it. */
INLINE vec mirrored_slope(vec below, mask negative, vec x, real minimum) {
    vec above = add_small(splat(1), below, -1 / LIFTED_ONE);
    return copy_sign(choose(negative, unlift_positive(magnitude(below)), above),
                     sub(x, splat(minimum)));
}

/* The slope of x s(u) where u is negative, and grows with x at `rate`. It is as many times too
 * large as `sum`, which stands for 1 + e^-u, is too small. */
INLINE vec gated_slope_below(vec x, vec rate, vec sum, int drop) {
    vec s = divide(splat(1), sum);
    vec factor = add_small(fused_mul_add(x, rate, splat(1)), mul(mul(x, rate), s), -ldexp(1, drop));
    return mul(s, factor);
}

/* (x s(u))'' / e^-|u| = ((a - b) + e (a + b)) / (1 + e)^3, for a = 2u' + x u'', b = x u'^2 sign u.
 */
INLINE vec gated_bend_factor(vec a, vec b, vec e) {
    return divide(mul_add(e, add(a, b), sub(a, b)), one_plus_cubed(e));
}
INLINE vec gated_bend(vec a, vec b, vec decay) {
    return mul(gated_bend_factor(a, b, beside_one(decay)), decay);
}

/* Such a second derivative is positive just from `first` to `last`, whatever rounding says. */
INLINE vec signed_bend(vec bend, vec x, real first, real last) {
    return copy_sign(bend, bit_or(sub(x, splat(first)), sub(splat(last), x)));
}
INLINE vec unlift_bend(vec bend, vec x, real first, real last) {
    return signed_bend(unlift(magnitude(bend)), x, first, last);
}

INLINE vec hyperbolic_tangent(vec x) {
#if HAS_OCTAVE_PIECES
    /* The last piece is 1 there. */
    vec size = at_most(magnitude(x), splat(ACCURACY == 16 ? 5.5 : 9));
    return bit_or(OCTAVE_PIECES(TANH, size), sign_bit(x));
#else
    /* (e - 1) / (e + 1) for e = e^-2|x|, with both sides halved. */
    vec negative = minus_magnitude(x), half = splat(0.5);
    expm1_parts e = expm1_split_nonpositive(negative, 2);
    vec above = mul_add(e.power, e.excess, mul_add(e.power, half, negate(half)));
    return copy_sign(divide(above, add(above, splat(1))), x);
#endif
}

#endif
