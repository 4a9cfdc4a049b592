/* Activations of the form x * gate(x), with a gate that rises from 0 to 1. Each value
 * is clamped, as rounding could take it below the minimum of its function. */
#ifndef FA_SELF_GATED_H
#define FA_SELF_GATED_H

#include "../math/logistic.h"
#include "../math/normal.h"

/* Rounding to a half type happens to take no value below its minimum. All are checked. */
#define CLAMPS_AT_MINIMUM (ACCURACY > 16)

INLINE vec above_lowest(vec y, real lowest) {
    return CLAMPS_AT_MINIMUM ? at_least(y, splat(lowest)) : y;
}

/* Where gate(x) + gate(-x) = 1, the value is max(x, 0) less the depth at -|x|, here lifted. */
INLINE vec from_depth(vec x, vec depth, real lowest, bool near) {
    vec unit = splat(1 / LIFTED_ONE);
    if (CLAMPS_AT_MINIMUM) depth = at_most(depth, splat(-lowest * LIFTED_ONE));
    if (near || !STALLS_ON_UNDERFLOW) return sub_product(at_least(x, splat(-0.0)), depth, unit);
    vec below = bits_add(unlift_positive(depth), splat(-0.0));
    return at_least(HAS_FMA ? sub_product(x, depth, unit) : add(x, below), below);
}

/* Up to here, the value at -x is a normal number. */
#define GELU_NEAR BY_PRECISION(13, 37)
#define GELU_TANH_NEAR BY_PRECISION(10, 21)

INLINE vec gelu_within(vec x, bool near) {
    vec a = near ? magnitude(x) : magnitude_up_to(x, splat(NORMAL_REACH));
    return from_depth(x, tail_moment(a), GELU_LOWEST, near);
}
INLINE vec gelu_value(vec x) { return gelu_within(x, false); }
INLINE vec gelu_derivative(vec x) {
    vec below = tail_slope(at_most(magnitude(x), splat(NORMAL_REACH)));
    return mirrored_slope(below, is_negative(x), x, GELU_MINIMUM);
}
/* (2 - x^2) phi(x) */
INLINE vec gelu_second_derivative(vec x) {
    vec a = at_most(magnitude(x), splat(NORMAL_REACH));
    vec factor = mul(fused_mul_add(negate(a), a, splat(2)), splat(0.39894228040143268));
    return unlift_signed(times_gaussian(factor, a, 0));
}

/* Beyond this the gate's tail is less than any subnormal number. */
#define GELU_TANH_REACH BY_PRECISION(11.5, 22.5)
#define GELU_TANH_LINEAR 1.5957691216057308
#define GELU_TANH_CUBIC (0.044715 * GELU_TANH_LINEAR)

/* e^u or e^-u for u = cubic * x * (offset + x^2), carrying the rounding error of the sum. */
INLINE exp_parts gelu_tanh_exp(int lift, exp_rate rate, vec x) {
    vec offset = splat(GELU_TANH_OFFSET_HIGH + (ACCURACY == 16 ? GELU_TANH_OFFSET_LOW : 0));
    vec sum = mul_add(x, x, offset);
    vec low = add(fused_mul_add(x, x, sub(offset, sum)), splat(GELU_TANH_OFFSET_LOW));
    return exp_split_product(lift, rate, x, sum, &low);
}
/* u' at a cubic weight of 3, and u' + x u'' / 2 at 6. */
INLINE vec gelu_tanh_rate(vec x, int weight) {
    return mul_add(square(x), splat(weight * GELU_TANH_CUBIC), splat(GELU_TANH_LINEAR));
}
INLINE vec gelu_tanh_within(vec x, bool near) {
    vec a = near ? magnitude(x) : magnitude_up_to(x, splat(GELU_TANH_REACH));
    vec depth = quotient(a, one_plus_exp(gelu_tanh_exp(-LIFT, GELU_TANH_RATE, a)));
    return from_depth(x, depth, GELU_TANH_LOWEST, near);
}
INLINE vec gelu_tanh_value(vec x) { return gelu_tanh_within(x, false); }
INLINE vec gelu_tanh_derivative(vec x) {
    vec tail = at_least(minus_magnitude(x), splat(-GELU_TANH_REACH));
    vec sum = one_plus_exp(gelu_tanh_exp(-LIFT, GELU_TANH_DECAY_RATE, tail));
    vec below = gated_slope_below(tail, gelu_tanh_rate(tail, 3), sum, -LIFT);
    return mirrored_slope(below, is_negative(x), x, GELU_TANH_MINIMUM);
}
INLINE vec gelu_tanh_second_derivative(vec x) {
    vec a = at_most(magnitude(x), splat(GELU_TANH_REACH));
    vec bend = gated_bend(mul(gelu_tanh_rate(a, 6), splat(2)), mul(a, square(gelu_tanh_rate(a, 3))),
                          exp_normal(gelu_tanh_exp(LIFT, GELU_TANH_DECAY_RATE, a)));
    return unlift_bend(bend, x, GELU_TANH_CONVEX);
}

#define HYTANA_REACH BY_PRECISION(95, 640)
#define HYTANA_SLOPE (2 * 0.632)

/* e^-u for u = slope * (x + offset), carrying the rounding error of the sum. `turn` is a sign bit
 * that u is multiplied by. */
INLINE exp_parts hytana_exp(int lift, vec x, vec turn) {
    vec offset = splat(HYTANA_OFFSET_HIGH), high = add(x, offset);
    vec low = bit_xor(add(sub(x, sub(high, offset)), splat(HYTANA_OFFSET_LOW)), turn);
    return exp_split_sum(lift, HYTANA_RATE, bit_xor(high, turn), low);
}
INLINE vec hytana_side(vec x) { return sign_bit(add(x, splat(HYTANA_OFFSET_HIGH))); }

INLINE vec hytana_value(vec x) {
    vec reach = splat(LOGISTIC_REACH), bounded = clamp(x, splat(-HYTANA_REACH), reach);
    vec y = divide(bounded, one_plus_finite_exp(hytana_exp(-LIFT, bounded, splat(0))));
    return choose(less(x, reach), unlift_signed(at_least(y, splat(HYTANA_LOWEST * LIFTED_ONE))), x);
}
INLINE vec hytana_derivative(vec x) {
    vec bounded = clamp_magnitude(x, splat(HYTANA_REACH));
    vec mirrored = negate(bit_xor(bounded, hytana_side(bounded)));
    vec sum = one_plus_exp(hytana_exp(-LIFT, bounded, negate(hytana_side(bounded))));
    vec below = gated_slope_below(mirrored, splat(HYTANA_SLOPE), sum, -LIFT);
    return mirrored_slope(below, less(x, splat(-HYTANA_OFFSET_HIGH)), x, HYTANA_MINIMUM);
}
INLINE vec hytana_second_derivative(vec x) {
    vec bounded = clamp_magnitude(x, splat(HYTANA_REACH));
    vec b = mul(bit_xor(bounded, hytana_side(bounded)), splat(HYTANA_SLOPE * HYTANA_SLOPE));
    vec decay = exp_normal(hytana_exp(LIFT, bounded, hytana_side(bounded)));
    return unlift_bend(gated_bend(splat(2 * HYTANA_SLOPE), b, decay), x, HYTANA_CONVEX);
}

/* swish at beta = 1, where x is also the gate's argument and so is bounded in the tail. */
INLINE vec silu_value(vec x) {
    vec tail = minus_magnitude_up_to(x, splat(exp_overflow(GATED_DROP)));
    vec below = quotient(tail, one_plus_exp(exp_split_signed(GATED_DROP, -1, tail)));
    vec y = add_small(at_least(x, splat(0)), below, ldexp(1, GATED_DROP));
    return above_lowest(y, SWISH_LOWEST);
}
INLINE vec silu_derivative(vec x) {
    const double unit = ldexp(0.25, GATED_DROP);
    vec tail = at_least(minus_magnitude(x), splat(-exp_overflow(GATED_DROP)));
    vec s = divide(splat(4), one_plus_exp(exp_split_signed(GATED_DROP, -1, tail)));
    vec below = mul(s, add_small(add(tail, splat(1)), mul(tail, s), -unit));
    vec slope = choose(is_negative(x), mul(below, splat(unit)), add_small(splat(1), below, -unit));
    return copy_sign(slope, sub(x, splat(SWISH_MINIMUM)));
}

/* x / (1 + e^-u). Of a large e^-u, the doublings that the 1 cannot affect come after the division.
 */
INLINE vec swish_value(vec x, vec beta) {
    const double floor = BY_PRECISION(-200, -1500);
    vec u = weighted(beta, x), shift = splat(ROUNDING_SHIFT);
    exp_parts e = exp_split_signed(0, -1, clamp(u, splat(floor), splat(LOGISTIC_REACH)));
    vec later = at_least(sub(add(e.n, shift), sub(shift, splat(NEGLIGIBLE_EXPONENT))), splat(0));
    vec finite = choose(less(u, splat(floor)), copy_sign(splat(1), x), x);
    vec y =
        scale_gradually(divide(finite, one_plus_finite_exp(exp_halved(e, later))), negate(later));
    /* A negative beta turns the curve by half a circle. */
    vec turn = sign_bit(beta), lowest = divide(splat(SWISH_LOWEST), magnitude(beta));
    return bit_xor(at_least(bit_xor(y, turn), lowest), turn);
}
/* e (1 + u + e) / (1 + e)^2 below zero. It cancels less than the form above, which matters where a
 * small beta spreads the minimum out. */
INLINE vec swish_derivative(vec x, vec beta) {
    vec u = keep_nan(x, weighted(beta, x)),
        tail = at_least(minus_magnitude(u), splat(LIFTED_FLOOR));
    vec decay = exp_normal(exp_split(LIFT, tail)), e = beside_one(decay);
    vec below = divide(mul(add(add(tail, splat(1)), e), decay), one_plus_squared(e));
    return mirrored_slope(below, is_negative(u), u, SWISH_MINIMUM);
}

/* Each further derivative is a power of beta or x, which may be huge, times a function of u. */
typedef struct {
    vec x, u, e; /* x is 0 where no power of it could outweigh the decay */
    exp_parts decay;
} swish_parts;

INLINE swish_parts swish_split(vec x, vec beta) {
    vec reach = splat(BY_PRECISION(400, 2900)), u = keep_nan(x, weighted(beta, x));
    vec bounded = clamp_magnitude(u, reach);
    exp_parts decay = exp_split_far(minus_magnitude(bounded));
    return (swish_parts){zero_where(greater(magnitude(u), reach), x), bounded,
                         exp_beside_one(decay), decay};
}
INLINE vec swish_product(vec base, int power, vec factor, swish_parts p) {
    return times_power(base, power, mul(factor, exp_mantissa(p.decay)), p.decay.n);
}
INLINE vec times_silu_bend(vec base, swish_parts p) {
    vec factor = gated_bend_factor(splat(2), magnitude(p.u), p.e);
    return swish_product(base, 1, signed_bend(factor, p.u, SWISH_CONVEX), p);
}
INLINE vec swish_second_derivative(vec x, vec beta) {
    return times_silu_bend(beta, swish_split(x, beta));
}
INLINE vec swish_beta_mixed(vec x, vec beta) {
    swish_parts p = swish_split(x, beta);
    return times_silu_bend(p.x, p);
}
/* x^2 s'(u) and x^3 s''(u) */
INLINE vec swish_beta_slope(vec x, vec beta) {
    swish_parts p = swish_split(x, beta);
    return swish_product(p.x, 2, divide(splat(1), one_plus_squared(p.e)), p);
}
INLINE vec swish_beta_bend(vec x, vec beta) {
    swish_parts p = swish_split(x, beta);
    return zero_where(is_zero(p.u), swish_product(p.x, 3, logistic_bend_factor(p.u, p.e), p));
}

/* (x + 3) is exact near the foot, where x / 6 + 1/2 would cancel. */
INLINE vec hard_swish_value(vec x) {
    vec bounded = at_least(x, splat(-3));
    vec y = mul(bounded, at_most(mul(add(bounded, splat(3)), splat(1.0 / 6)), splat(1)));
    return at_least(y, splat(-0.375));
}
INLINE vec hard_swish_derivative(vec x) {
    vec slope = choose(less_equal(splat(3), x), splat(1), mul(add(x, splat(1.5)), splat(1.0 / 3)));
    return zero_where(less_equal(x, splat(-3)), slope);
}
INLINE vec hard_swish_second_derivative(vec x) {
    return keep_nan(x, only_where(less(magnitude(x), splat(3)), splat(1.0 / 3)));
}

/* From here on the slope rounds to 1, and e^4x is still finite. */
#define MISH_REACH 21

/* x / (s + 1 / 4s) for s = e^-x + 1/2. The denominator overflows as silu's does. */
INLINE vec mish_value(vec x) {
    const double unit = ldexp(1, GATED_DROP);
    vec reach = splat(LOGISTIC_REACH), bounded = clamp(x, splat(-exp_overflow(GATED_DROP)), reach);
    exp_factors e = exp_rough_factors(exp_split_signed(GATED_DROP, -1, bounded));
    vec s = mul_add(e.power, e.growth, splat(unit / 2));
    if (STALLS_ON_UNDERFLOW) s = at_most(s, splat(1 / unit));
    vec rest = mul_add(reciprocal(s), splat(unit * unit / 4), splat(unit / 2));
    vec y = mul(quotient(bounded, mul_add(e.power, e.growth, rest)), splat(unit));
    return choose(less(x, reach), above_lowest(y, MISH_LOWEST), x);
}

/* With e = e^x and d = e (e + 2) + 2, the slope is
 * e (e^3 + 4e^2 + (4x + 6) e + 4x + 4) / d^2 = 1 + (4x e (e + 1) - 2d) / d^2. */
INLINE vec mish_derivative(vec x) {
    vec bounded = clamp(x, splat(LIFTED_FLOOR), splat(MISH_REACH)), four = splat(4);
    vec lifted = exp_normal(exp_split(LIFT, bounded)), e = beside_one(lifted);
    vec d = mul_add(e, add(e, splat(2)), splat(2));
    vec cubic = mul_add(e, add(e, four), mul_add(bounded, four, splat(6)));
    vec below = mul(mul_add(e, cubic, mul_add(bounded, four, four)), lifted);
    vec above = sub_product(mul(mul(bounded, four), mul_add(e, e, e)), d, splat(2));
    mask negative = is_negative(x);
    vec ratio = divide(choose(negative, below, above), square(d));
    vec slope = choose(negative, unlift_positive(magnitude(ratio)), add(ratio, splat(1)));
    return copy_sign(slope, sub(x, splat(MISH_MINIMUM)));
}
/* 4e ((4 + 2x) + (8 + 2x) e + (6 - 3x) e^2 + (2 - 2x) e^3) / d^3. Above zero, both sides are
 * divided by e^6, which turns the polynomials round and leaves e^-2x in front. */
INLINE vec mish_second_derivative(vec x) {
    vec bounded = clamp(x, splat(LIFTED_FLOOR), splat(-LIFTED_FLOOR / 2));
    vec decay = exp_normal(exp_split(LIFT, minus_magnitude(bounded))), e = beside_one(decay);
    mask negative = is_negative(x);
    vec terms[] = {mul_add(bounded, splat(2), splat(4)), mul_add(bounded, splat(2), splat(8)),
                   mul_add(bounded, splat(-3), splat(6)), mul_add(bounded, splat(-2), splat(2))};
    vec sum = choose(negative, terms[3], terms[0]);
    UNROLLED for (int k = 1; k < 4; k++) sum =
        mul_add(sum, e, choose(negative, terms[3 - k], terms[k]));
    /* d is 2 (1 + rest) below zero. */
    vec rest =
        mul(e, choose(negative, mul_add(e, splat(0.5), splat(1)), mul_add(e, splat(2), splat(2))));
    vec front = choose(negative, splat(0.5 * LIFTED_ONE), mul(decay, splat(4)));
    SETTLE(front);
    front = mul(mul(front, splat(1 / LIFTED_ONE)), decay);
    return unlift_bend(mul(front, divide(sum, one_plus_cubed(rest))), x, MISH_CONVEX);
}

/* The best widths for these two differ between the targets. */
#define GELU_TANH_CHAIN BY_PRECISION(LONG_CHAIN, MEDIUM_CHAIN)
#define MISH_CHAIN (HAS_SCALING && ACCURACY > 16 ? NO_TRAITS : MEDIUM_CHAIN)

#define SWISH_PARAMS SLOTS(PARAM(beta, FA_MODERATE))

#define SELF_GATED_KERNELS(X)                                                                      \
    ACTIVATION_WITH_NEAR(X, gelu, GELU_NEAR, HAS_HALF_LOOP)                                        \
    GATED(X, geglu, gelu, SMOOTH)                                                                  \
    ACTIVATION_WITH_NEAR(X, gelu_tanh, GELU_TANH_NEAR, HAS_HALF_LOOP | GELU_TANH_CHAIN)            \
    GATED(X, geglu_tanh, gelu_tanh, SMOOTH)                                                        \
    ACTIVATION(X, hytana, NO_SLOTS, SMOOTH)                                                        \
    ACTIVATION_WITH_UNIT(X, swish, SWISH_PARAMS, silu, SMOOTH, HAS_HALF_LOOP | MEDIUM_CHAIN)       \
    PARAM_GRAD(X, swish, SWISH_PARAMS, beta, swish_beta, SMOOTH)                                   \
    GATED(X, swiglu, silu, SMOOTH)                                                                 \
    ACTIVATION(X, hard_swish, NO_SLOTS, FLAT_AT_ZERO_SLOPE)                                        \
    TUNED_ACTIVATION(X, mish, NO_SLOTS, SMOOTH, HAS_HALF_LOOP | MISH_CHAIN)

#endif
