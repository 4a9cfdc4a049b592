/* Positive, rising activations: smooth versions of relu, and the exponential. */
#include "../math/log1p.h"
#include "../math/logistic.h"
#include "bounded.h"

INLINE vec exponential_value(vec x) { return exp_whole(exp_split_any(x)); }
INLINE vec exponential_derivative(vec x) { return exponential_value(x); }
INLINE vec exponential_slope_from_output(vec y) { return y; }

/* log(1 + e^-|u|) over the power of two of `decay`. */
INLINE vec softplus_excess(exp_parts decay) {
    vec mantissa = exp_mantissa(decay);
    return mul_add(mantissa, log1p_shortfall(exp_whole(decay)), mantissa);
}

INLINE vec softplus_value(vec x, vec beta) {
    vec u = mul(beta, x);
    exp_parts decay = exp_decay(EXP_WIDE, u);
    return add(only_where(is_positive(u), x),
               exp_scale(divide(softplus_excess(decay), beta), decay));
}
INLINE vec softplus_derivative(vec x, vec beta) { return logistic(mul(beta, x)); }
INLINE vec unit_softplus_value(vec x) {
    return add(at_least(x, splat(0)), log1p_unit(exp_whole(exp_decay(EXP_DEEP, x))));
}
INLINE vec unit_softplus_derivative(vec x) { return logistic(x); }
/* -(|u| s(-|u|) + log(1 + e^-|u|)) / beta^2: even in x, and free of cancellation. */
INLINE vec softplus_beta_slope(vec x, vec beta) {
    vec size = at_most(magnitude(mul(beta, x)), splat(-EXP_FLOOR));
    exp_parts decay = exp_split(negate(size));
    vec tail = divide(times_mantissa(size, decay), one_plus_exp(decay));
    return negate(divide(exp_scale(divide(add(tail, softplus_excess(decay)), beta), decay), beta));
}

/* sqrt(x^2 + b), kept from overflow and underflow in x^2 by being at least |x|. */
INLINE vec squareplus_root(vec size, vec b) {
    vec bounded = at_most(size, splat(BY_PRECISION(0x1p63, 0x1p511)));
    return at_least(square_root(mul_add(bounded, bounded, b)), size);
}
/* The value at |x|. Its product with the value at -|x| is b / 4, which avoids the cancellation. */
INLINE vec squareplus_upper(vec size, vec root) {
    return mul_add(sub(root, at_most(size, splat(MAX_FINITE))), splat(0.5), size);
}
INLINE vec squareplus_lower(vec upper, vec b) {
    return zero_where(is_zero(b), divide(mul(b, splat(0.25)), upper));
}

INLINE vec squareplus_value(vec x, vec b) {
    vec size = magnitude(x), upper = squareplus_upper(size, squareplus_root(size, b));
    return choose(is_negative(x), squareplus_lower(upper, b), upper);
}
INLINE vec squareplus_derivative(vec x, vec b) {
    vec size = magnitude(x), root = squareplus_root(size, b);
    vec below =
        zero_where(is_zero(b), divide(squareplus_lower(squareplus_upper(size, root), b), root));
    return keep_nan(x, choose(is_positive(x), sub(splat(1), below), below));
}

INLINE vec sparse_plus_derivative(vec x) { return sparse_sigmoid_value(x); }
INLINE vec sparse_plus_value(vec x) {
    return choose(greater(x, splat(1)), x, square(sparse_plus_derivative(x)));
}

#define SOFTPLUS_PARAMS SLOTS(PARAM(beta, FA_DIVISOR))
#define SQUAREPLUS_PARAMS SLOTS(PARAM(b, FA_MODERATE_NOT_NEGATIVE))

#define UNBOUNDED_ABOVE_KERNELS(X)                                                                 \
    ACTIVATION(X, exponential, NO_SLOTS, SMOOTH)                                                   \
    FROM_OUTPUT(X, exponential, exponential_slope_from_output)                                     \
    ACTIVATION_WITH_UNIT(X, softplus, SOFTPLUS_PARAMS, unit_softplus, SMOOTH, NO_TRAITS)           \
    PARAM_GRAD(X, softplus, SOFTPLUS_PARAMS, beta, softplus_beta, SMOOTH)                          \
    ACTIVATION(X, squareplus, SQUAREPLUS_PARAMS, FLAT_AT_ZERO_PARAM)                               \
    ACTIVATION(X, sparse_plus, NO_SLOTS, FLAT_AT_ZERO_SLOPE)
