/* Activations of the form x * gate(x), with a gate that rises from 0 to 1. Each value
 * is clamped, as rounding could take it below the minimum of its function. */
#include "../math/logistic.h"
#include "../math/normal.h"

/* x Phi(x) = max(x, 0) - |x| Phi(-|x|) */
INLINE vec gelu_value(vec x) {
    vec moment = twice_tail_moment(magnitude_up_to(x, splat(NORMAL_REACH)));
    vec y = sub_share(at_least(x, splat(0)), moment, splat(0.5));
    return at_least(y, splat(GELU_LOWEST));
}
INLINE vec gelu_derivative(vec x) {
    vec below = tail_moment_slope(at_most(magnitude(x), splat(NORMAL_REACH)));
    return signed_from_minimum(choose(is_negative(x), below, sub(splat(1), below)), x,
                               GELU_MINIMUM);
}

/* Beyond this the gate's tail is less than any subnormal number. */
#define GELU_TANH_REACH BY_PRECISION(11.5, 22.5)

/* e^-u for u = rate * a * (offset + a^2), carrying the rounding error of each step. */
INLINE exp_parts gelu_tanh_decay(vec a) {
    vec offset = splat(GELU_TANH_OFFSET_HIGH);
    vec sum = mul_add(a, a, offset), high = mul(a, sum);
    vec sum_error = add(fused_mul_add(a, a, sub(offset, sum)), splat(GELU_TANH_OFFSET_LOW));
    return exp_split_sum(GELU_TANH_RATE, high, mul_add(a, sum_error, product_error(a, sum, high)));
}
INLINE vec gelu_tanh_value(vec x) {
    vec reach = splat(GELU_TANH_REACH), bounded = at_least(x, negate(reach));
    vec y = times_logistic(x, bounded, is_negative(x), gelu_tanh_decay(magnitude_up_to(x, reach)));
    return at_least(y, splat(GELU_TANH_LOWEST));
}
INLINE vec gelu_tanh_derivative(vec x) {
    vec bounded = at_least(minus_magnitude(x), splat(-GELU_TANH_REACH));
    vec rate = mul_add(square(bounded), splat(3 * 0.044715 * 1.5957691216057308),
                       splat(1.5957691216057308));
    vec slope =
        times_logistic_derivative(bounded, rate, is_negative(x), gelu_tanh_decay(negate(bounded)));
    return signed_from_minimum(slope, x, GELU_TANH_MINIMUM);
}

#define HYTANA_REACH BY_PRECISION(100, 640)

/* e^-|u| for u = rate * (x + offset), carrying the rounding error of the sum. */
INLINE exp_parts hytana_decay(vec x) {
    vec offset = splat(HYTANA_OFFSET_HIGH), high = add(x, offset), sign = sign_bit(high);
    vec low = add(sub(x, sub(high, offset)), splat(HYTANA_OFFSET_LOW));
    return exp_split_sum(HYTANA_RATE, bit_xor(high, sign), bit_xor(low, sign));
}
INLINE mask hytana_in_tail(vec x) { return less(x, splat(-HYTANA_OFFSET_HIGH)); }
INLINE vec hytana_value(vec x) {
    vec bounded = clamp_magnitude(x, splat(HYTANA_REACH));
    vec y = times_logistic(x, bounded, hytana_in_tail(x), hytana_decay(bounded));
    return at_least(y, splat(HYTANA_LOWEST));
}
INLINE vec hytana_derivative(vec x) {
    vec bounded = clamp_magnitude(x, splat(HYTANA_REACH));
    mask in_tail = hytana_in_tail(x);
    vec slope = times_logistic_derivative(choose(in_tail, bounded, negate(bounded)),
                                          splat(2 * 0.632), in_tail, hytana_decay(bounded));
    return signed_from_minimum(slope, x, HYTANA_MINIMUM);
}

/* swish at beta = 1, where x is also the gate's argument and so is bounded in the tail. */
INLINE vec silu_value(vec x) {
    vec bounded = at_least(minus_magnitude(x), splat(EXP_DEEP_FLOOR));
    vec y = times_logistic(x, bounded, is_negative(x), exp_split_in(EXP_DEEP, bounded));
    return at_least(y, splat(SWISH_LOWEST));
}
INLINE vec silu_derivative(vec x) {
    vec bounded = at_least(minus_magnitude(x), splat(EXP_DEEP_FLOOR));
    exp_parts decay = exp_split_in(EXP_DEEP, bounded);
    return signed_from_minimum(times_logistic_derivative(bounded, splat(1), is_negative(x), decay),
                               x, SWISH_MINIMUM);
}

INLINE vec swish_value(vec x, vec beta) {
    vec u = weighted(beta, x);
    vec x_in_tail = choose(less(u, splat(EXP_FLOOR)), copy_sign(splat(1), x), x);
    vec y = times_logistic(x, x_in_tail, is_negative(u), exp_decay(EXP_WIDE, u));
    /* A negative beta turns the curve by half a circle. */
    vec turn = sign_bit(beta), lowest = divide(splat(SWISH_LOWEST), magnitude(beta));
    return bit_xor(at_least(bit_xor(y, turn), lowest), turn);
}
INLINE vec swish_derivative(vec x, vec beta) {
    return keep_nan(x, silu_derivative(weighted(beta, x)));
}
/* x^2 s'(beta x) */
INLINE vec swish_beta_slope(vec x, vec beta) {
    vec u = weighted(beta, x), bounded = zero_where(greater(magnitude(u), splat(-EXP_FLOOR)), x);
    return mul(bounded, times_logistic_slope(bounded, exp_decay(EXP_WIDE, u)));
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

/* From here on the gate and the slope round to 1, and e^4x is still finite. */
#define MISH_REACH 21

/* With e = e^x and d = e (e + 2) + 2, the gate is 1 - 2/d = e (1 - e (e + 1) / d). Each form is
 * used where its quotient is the small part. */
INLINE vec mish_value(vec x) {
    vec bounded = clamp(x, splat(EXP_DEEP_FLOOR), splat(MISH_REACH));
    exp_parts growth = exp_split_in(EXP_DEEP, bounded);
    vec e = exp_whole(growth), d = mul_add(e, add(e, splat(2)), splat(2));
    mask negative = is_negative(x);
    vec share = divide(choose(negative, mul_add(e, e, e), splat(2)), d);
    vec below = times_exp(bounded, growth);
    vec y = sub_share(choose(negative, below, x), choose(negative, below, bounded), share);
    return at_least(y, splat(MISH_LOWEST));
}
/* e (e^3 + 4e^2 + (4x + 6) e + 4x + 4) / d^2 = 1 + (4x e (e + 1) - 2d) / d^2 */
INLINE vec mish_derivative(vec x) {
    vec bounded = clamp(x, splat(EXP_DEEP_FLOOR), splat(MISH_REACH)), four = splat(4);
    exp_parts growth = exp_split_in(EXP_DEEP, bounded);
    vec e = exp_whole(growth), d = mul_add(e, add(e, splat(2)), splat(2));
    vec cubic = mul_add(e, add(e, four), mul_add(bounded, four, splat(6)));
    vec below = times_exp(mul_add(e, cubic, mul_add(bounded, four, four)), growth);
    vec above = sub_product(mul(mul(bounded, four), mul_add(e, e, e)), d, splat(2));
    mask negative = is_negative(x);
    vec slope =
        add(divide(choose(negative, below, above), square(d)), zero_where(negative, splat(1)));
    return signed_from_minimum(slope, x, MISH_MINIMUM);
}

#define SWISH_PARAMS SLOTS(PARAM(beta, FA_MODERATE))

#define SELF_GATED_KERNELS(X)                                                                      \
    TUNED_ACTIVATION(X, gelu, NO_SLOTS, SMOOTH, KEEPS_TINY | IN_PAIRS)                             \
    TUNED_GATED(X, geglu, gelu, SMOOTH, IN_PAIRS)                                                  \
    TUNED_ACTIVATION(X, gelu_tanh, NO_SLOTS, SMOOTH, KEEPS_TINY)                                   \
    GATED(X, geglu_tanh, gelu_tanh, SMOOTH)                                                        \
    TUNED_ACTIVATION(X, hytana, NO_SLOTS, SMOOTH, KEEPS_TINY)                                      \
    ACTIVATION_WITH_UNIT(X, swish, SWISH_PARAMS, silu, SMOOTH, KEEPS_TINY)                         \
    PARAM_GRAD(X, swish, SWISH_PARAMS, beta, swish_beta, SMOOTH)                                   \
    GATED(X, swiglu, silu, SMOOTH)                                                                 \
    ACTIVATION(X, hard_swish, NO_SLOTS, FLAT_AT_ZERO_SLOPE)                                        \
    TUNED_ACTIVATION(X, mish, NO_SLOTS, SMOOTH, KEEPS_TINY)
