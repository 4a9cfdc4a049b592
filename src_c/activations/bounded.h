/* Activations that level off on both sides. */
#ifndef FA_BOUNDED_H
#define FA_BOUNDED_H

#include "../math/logistic.h"

INLINE vec sigmoid_value(vec x) { return logistic(x); }
INLINE vec sigmoid_derivative(vec x) { return logistic_slope(0, x); }
INLINE vec sigmoid_second_derivative(vec x) { return times_logistic_bend(1, x); }
INLINE vec sigmoid_slope_from_output(vec y) { return fused_mul_add(negate(y), y, y); }

INLINE vec tanh_value(vec x) { return hyperbolic_tangent(x); }
INLINE vec tanh_derivative(vec x) { return logistic_slope(2, add(x, x)); }
INLINE vec tanh_second_derivative(vec x) { return times_logistic_bend(8, add(x, x)); }
INLINE vec tanh_slope_from_output(vec y) { return fused_mul_add(negate(y), y, splat(1)); }

INLINE vec bipolar_sigmoid_value(vec x) { return hyperbolic_tangent(mul(x, splat(0.5))); }
INLINE vec bipolar_sigmoid_derivative(vec x) { return logistic_slope(1, x); }
INLINE vec bipolar_sigmoid_second_derivative(vec x) { return times_logistic_bend(2, x); }

/* The clamp turns inf / inf into the limit. */
INLINE vec softsign_value(vec x) {
    vec bounded = at_most(magnitude(x), splat(MAX_FINITE));
    return bit_or(divide(bounded, add(splat(1), bounded)), sign_bit(x));
}
/* (1 + |x|)^2 * unit, where the unit makes it overflow just as its quotient would round to 0. */
INLINE vec softsign_denominator(vec x, double unit) {
    return mul_add(magnitude(x), mul_add(magnitude(x), splat(unit), splat(2 * unit)), splat(unit));
}
INLINE vec softsign_derivative(vec x) {
    return divide(splat(2 * EPSILON), softsign_denominator(x, 2 * EPSILON));
}
INLINE vec softsign_second_derivative(vec x) {
    vec squared = softsign_denominator(x, EPSILON);
    vec size = divide(splat(2 * EPSILON), mul_add(squared, magnitude(x), squared));
    return zero_where(is_zero(x), copy_sign(size, negate(x)));
}

INLINE mask is_outside(vec x, vec lower, vec upper) {
    return either(less_equal(x, lower), less_equal(upper, x));
}

INLINE vec hard_tanh_value(vec x, vec lower, vec upper) { return clamp(x, lower, upper); }
INLINE vec hard_tanh_derivative(vec x, vec lower, vec upper) {
    return keep_nan(x, zero_where(is_outside(x, lower, upper), splat(1)));
}

/* The corners are rounded as x is, so that -3 and 3 are corners although 1/6 is inexact. Both
 * are compared with x times the slope's sign, along which the line rises. */
INLINE vec hard_sigmoid_foot(vec slope, vec offset) {
    return divide(negate(offset), magnitude(slope));
}
INLINE vec hard_sigmoid_top(vec slope, vec offset) {
    return divide(sub(splat(1), offset), magnitude(slope));
}

INLINE vec hard_sigmoid_value(vec x, vec slope, vec offset) {
    vec rising = bit_xor(x, sign_bit(slope));
    /* A zero slope has no corners, and must not meet an infinite x. */
    mask constant = is_zero(slope);
    vec foot = choose(constant, splat(NAN), hard_sigmoid_foot(slope, offset));
    vec reach = choose(constant, splat(0), splat(INFINITY));
    vec line = fused_mul_add(magnitude(slope), clamp_magnitude(rising, reach), offset);
    return zero_where(less_equal(rising, foot), clamp(line, splat(0), splat(1)));
}
INLINE vec hard_sigmoid_derivative(vec x, vec slope, vec offset) {
    vec rising = bit_xor(x, sign_bit(slope));
    mask flat =
        is_outside(rising, hard_sigmoid_foot(slope, offset), hard_sigmoid_top(slope, offset));
    return keep_nan(x, zero_where(flat, slope));
}

INLINE vec sparse_sigmoid_value(vec x) {
    return mul_add(clamp_magnitude(x, splat(1)), splat(0.5), splat(0.5));
}
INLINE vec sparse_sigmoid_derivative(vec x) {
    return keep_nan(x, only_where(less(magnitude(x), splat(1)), splat(0.5)));
}

#define HARD_TANH_PARAMS SLOTS(PARAM(lower, FA_ANY), UPPER_BOUND(upper, FA_ANY))
#define HARD_SIGMOID_PARAMS SLOTS(PARAM(slope, FA_MODERATE), PARAM(offset, FA_MODERATE))

#define BOUNDED_KERNELS(X)                                                                         \
    TUNED_ACTIVATION(X, sigmoid, NO_SLOTS, SMOOTH, HAS_HALF_LOOP | MEDIUM_CHAIN)                   \
    FROM_OUTPUT(X, sigmoid, sigmoid_slope_from_output)                                             \
    GATED(X, sigmoid_gated, sigmoid, SMOOTH)                                                       \
    TUNED_ACTIVATION(X, tanh, NO_SLOTS, SMOOTH, HAS_HALF_LOOP | MEDIUM_CHAIN)                      \
    FROM_OUTPUT(X, tanh, tanh_slope_from_output)                                                   \
    TUNED_ACTIVATION(X, bipolar_sigmoid, NO_SLOTS, SMOOTH, HAS_HALF_LOOP)                          \
    ACTIVATION(X, softsign, NO_SLOTS, SMOOTH)                                                      \
    PIECEWISE_LINEAR(X, hard_tanh, HARD_TANH_PARAMS)                                               \
    PIECEWISE_LINEAR(X, hard_sigmoid, HARD_SIGMOID_PARAMS)                                         \
    PIECEWISE_LINEAR(X, sparse_sigmoid, NO_SLOTS)

/* glu is sigmoid_gated on the two halves of a row. */
#define HALF_ROW(name, role) SLOT(name, role, .extent = FA_HALF_ROW)
#define GLU_FORMS                                                                                  \
    {FA_FORM(glu, "glu", "", FA_HALVES, sigmoid_gated_index, X_ALONE, NO_SLOTS,                    \
             SLOTS(HALF_ROW(out, FA_OUTPUT))),                                                     \
     .has_one_axis = true},                                                                        \
        {FA_FORM(glu_backward, "glu", "backward", FA_HALVES, sigmoid_gated_backward_index,         \
                 SLOTS(DATA(x), HALF_ROW(dy, FA_DATA)), NO_SLOTS, ONE_OUTPUT),                     \
         .has_one_axis = true},

#endif
