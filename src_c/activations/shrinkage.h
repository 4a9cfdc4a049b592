/* Odd activations that pull small inputs to zero. */
#include "../math/logistic.h"

INLINE vec hard_shrink_value(vec x, vec threshold) {
    return zero_where(less_equal(magnitude(x), threshold), x);
}
INLINE vec hard_shrink_derivative(vec x, vec threshold) {
    return keep_nan(x, only_where(greater(magnitude(x), threshold), splat(1)));
}

INLINE vec soft_shrink_value(vec x, vec threshold) {
    return zero_where(less_equal(magnitude(x), threshold), sub(x, bit_or(threshold, sign_bit(x))));
}
INLINE vec soft_shrink_derivative(vec x, vec threshold) {
    return hard_shrink_derivative(x, threshold);
}

/* x - tanh x cancels: it is x^3 P(x^2) below 1, and (|x| - 1) + 2 s(-2|x|) above. */
INLINE vec tanh_shrink_value(vec x) {
    vec size = magnitude(x), squared = square(x);
    vec near = mul(size, mul(squared, POLYNOMIAL(TANH_SHRINK_SERIES, squared)));
    vec e = exp_normal(exp_split(0, mul(at_most(size, splat(LOGISTIC_REACH)), splat(-2))));
    vec far = mul_add(divide(e, add(splat(1), e)), splat(2), sub(size, splat(1)));
    return bit_or(choose(less(size, splat(1)), near, far), sign_bit(x));
}
INLINE vec tanh_shrink_derivative(vec x) { return square(hyperbolic_tangent(x)); }
INLINE vec tanh_shrink_second_derivative(vec x) { return times_logistic_bend(-8, add(x, x)); }

#define HARD_SHRINK_PARAMS SLOTS(PARAM(threshold, FA_NOT_NEGATIVE))
#define SOFT_SHRINK_PARAMS SLOTS(PARAM(threshold, FA_NOT_NEGATIVE))

#define SHRINKAGE_KERNELS(X)                                                                       \
    PIECEWISE_LINEAR(X, hard_shrink, HARD_SHRINK_PARAMS)                                           \
    PIECEWISE_LINEAR(X, soft_shrink, SOFT_SHRINK_PARAMS)                                           \
    ACTIVATION(X, tanh_shrink, NO_SLOTS, SMOOTH)
