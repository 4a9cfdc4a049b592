/* Activations that are zero or a line below a corner. */
#include "../math/exp.h"

INLINE vec relu_value(vec x) { return at_least(x, splat(0)); }
INLINE vec relu_derivative(vec x) { return keep_nan(x, only_where(is_positive(x), splat(1))); }

INLINE vec relu6_value(vec x) { return clamp(x, splat(0), splat(6)); }
INLINE vec relu6_derivative(vec x) {
    return zero_where(less_equal(splat(6), x), relu_derivative(x));
}

INLINE vec squared_relu_value(vec x) { return square(relu_value(x)); }
INLINE vec squared_relu_derivative(vec x) { return mul(relu_value(x), splat(2)); }
INLINE vec squared_relu_second_derivative(vec x) { return mul(relu_derivative(x), splat(2)); }

INLINE vec leaky_relu_value(vec x, vec alpha) {
    return choose(is_negative(x), weighted(alpha, x), x);
}
INLINE vec leaky_relu_derivative(vec x, vec alpha) {
    return keep_nan(x, choose(is_positive(x), splat(1), alpha));
}
INLINE vec leaky_relu_alpha_slope(vec x, UNUSED vec alpha) { return at_most(x, splat(0)); }
INLINE vec leaky_relu_alpha_mixed(vec x, UNUSED vec alpha) {
    return sub(splat(1), relu_derivative(x));
}

INLINE vec prelu_value(vec x, vec alpha) { return leaky_relu_value(x, alpha); }
INLINE vec prelu_derivative(vec x, vec alpha) { return leaky_relu_derivative(x, alpha); }

INLINE vec midpoint(vec a, vec b) { return mul_add(a, splat(0.5), mul(b, splat(0.5))); }
INLINE vec rrelu_value(vec x, vec lower, vec upper) {
    return leaky_relu_value(x, midpoint(lower, upper));
}
INLINE vec rrelu_derivative(vec x, vec lower, vec upper) {
    return leaky_relu_derivative(x, midpoint(lower, upper));
}

INLINE vec prelu_plus_value(vec x, vec alpha) {
    return choose(is_positive(x), weighted(alpha, x), relu_value(x));
}
INLINE vec prelu_plus_derivative(vec x, vec alpha) {
    return keep_nan(x, only_where(is_positive(x), alpha));
}
INLINE vec prelu_plus_alpha_slope(vec x, UNUSED vec alpha) { return relu_value(x); }
INLINE vec prelu_plus_alpha_mixed(vec x, UNUSED vec alpha) { return relu_derivative(x); }

INLINE vec threshold_value(vec x, vec threshold, vec value) {
    return choose(less_equal(x, threshold), value, x);
}
INLINE vec threshold_derivative(vec x, vec threshold, UNUSED vec value) {
    return keep_nan(x, only_where(greater(x, threshold), splat(1)));
}

/* Past this, x^2 + 1 is x^2, and soon after it overflows. */
#define REBLU_REACH BY_PRECISION(0x1p62, 0x1p510)

typedef struct {
    vec x, bounded, root; /* max(x, 0), the same up to REBLU_REACH, and sqrt(bounded^2 + 1) */
} reblu_parts;

INLINE reblu_parts reblu_split(vec x) {
    vec positive = relu_value(x), bounded = at_most(positive, splat(REBLU_REACH));
    return (reblu_parts){positive, bounded, square_root(mul_add(bounded, bounded, splat(1)))};
}

/* sqrt(x^2 + 1) - 1 = x^2 / (sqrt(x^2 + 1) + 1) */
INLINE vec reblu_alpha_slope(vec x, UNUSED vec alpha) {
    reblu_parts p = reblu_split(x);
    return mul(p.x, divide(p.bounded, add(p.root, splat(1))));
}
INLINE vec reblu_alpha_mixed(vec x, UNUSED vec alpha) {
    reblu_parts p = reblu_split(x);
    return divide(p.bounded, p.root);
}

/* A negative alpha would cancel x for large x, so there the line (1 + alpha) x is taken out. */
INLINE mask reblu_cancels(vec x, vec alpha) {
    return both(is_negative(alpha), greater(x, splat(1)));
}

INLINE vec reblu_value(vec x, vec alpha) {
    reblu_parts p = reblu_split(x);
    mask cancels = reblu_cancels(x, alpha);
    vec denominator = add(p.root, splat(1));
    vec ratio = divide(p.bounded, choose(cancels, add(denominator, p.bounded), denominator));
    vec apart = sub_product(weighted(add(alpha, splat(1)), p.x), alpha, add(ratio, ratio));
    return choose(cancels, apart, mul(p.x, mul_add(alpha, ratio, splat(1))));
}
INLINE vec reblu_derivative(vec x, vec alpha) {
    reblu_parts p = reblu_split(x);
    mask cancels = reblu_cancels(x, alpha);
    vec growth = divide(p.x, p.bounded);
    vec shortfall = divide(divide(alpha, mul(p.root, add(p.root, p.bounded))), square(growth));
    vec slope = choose(cancels, sub(add(alpha, splat(1)), shortfall),
                       mul_add(alpha, divide(p.bounded, p.root), splat(1)));
    return zero_where(less_equal(x, splat(0)), slope);
}
/* alpha / (x^2 + 1)^(3/2) */
INLINE vec reblu_second_derivative(vec x, vec alpha) {
    reblu_parts p = reblu_split(x);
    vec root = at_most(at_least(p.root, p.x), splat(MAX_FINITE / 8));
    vec bend = times_power(root, -3, alpha, splat(0));
    return zero_where(less_equal(x, splat(0)), bend);
}

#define RRELU_PARAMS SLOTS(PARAM(lower, FA_FINITE), UPPER_BOUND(upper, FA_FINITE))
#define THRESHOLD_PARAMS SLOTS(PARAM(threshold, FA_BELOW_INFINITY), PARAM(value, FA_ANY))
#define REBLU_PARAMS SLOTS(PARAM(alpha, FA_MODERATE))
#define LEAKY_RELU_PARAMS SLOTS(PARAM(alpha, FA_FINITE))
#define PRELU_PARAMS SLOTS(PARAM(alpha, FA_FINITE))
#define PRELU_PLUS_PARAMS SLOTS(PARAM(alpha, FA_FINITE))

#define RECTIFIER_KERNELS(X)                                                                       \
    PIECEWISE_LINEAR(X, relu, NO_SLOTS)                                                            \
    GATED(X, reglu, relu, FLAT_AT_ZERO_SLOPE)                                                      \
    PIECEWISE_LINEAR(X, relu6, NO_SLOTS)                                                           \
    ACTIVATION(X, squared_relu, NO_SLOTS, FLAT_AT_ZERO_SLOPE)                                      \
    PIECEWISE_LINEAR(X, leaky_relu, LEAKY_RELU_PARAMS)                                             \
    LINEAR_PARAM_GRAD(X, leaky_relu, LEAKY_RELU_PARAMS, alpha, leaky_relu_alpha)                   \
    PIECEWISE_LINEAR(X, prelu, PRELU_PARAMS)                                                       \
    LINEAR_PARAM_GRAD(X, prelu, PRELU_PARAMS, alpha, leaky_relu_alpha)                             \
    PIECEWISE_LINEAR(X, rrelu, RRELU_PARAMS)                                                       \
    PIECEWISE_LINEAR(X, prelu_plus, PRELU_PLUS_PARAMS)                                             \
    LINEAR_PARAM_GRAD(X, prelu_plus, PRELU_PLUS_PARAMS, alpha, prelu_plus_alpha)                   \
    ACTIVATION(X, reblu, REBLU_PARAMS, FLAT_AT_ZERO_SLOPE)                                         \
    LINEAR_PARAM_GRAD(X, reblu, REBLU_PARAMS, alpha, reblu_alpha)                                  \
    PIECEWISE_LINEAR(X, threshold, THRESHOLD_PARAMS)
