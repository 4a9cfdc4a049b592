/* Positive, rising activations: smooth versions of relu, and the exponential. */
#include "../math/log1p.h"
#include "../math/logistic.h"
#include "bounded.h"

INLINE vec exponential_value(vec x) { return exponential(x); }
INLINE vec exponential_derivative(vec x) { return exponential(x); }
INLINE vec exponential_second_derivative(vec x) { return exponential(x); }
INLINE vec exponential_slope_from_output(vec y) { return y; }

INLINE vec unit_softplus_value(vec x) {
    return add(at_least(x, splat(0)), log1p_unit(exp_nonpositive(minus_magnitude(x))));
}
INLINE vec unit_softplus_derivative(vec x) { return logistic(x); }

/* log(1 + e^-|u|) over the power of two of `decay`. */
INLINE vec softplus_excess(exp_parts decay) {
    vec mantissa = exp_mantissa(decay);
    return mul_add(mantissa, log1p_shortfall(exp_beside_one(decay)), mantissa);
}
INLINE vec softplus_value(vec x, vec beta) {
    /* The product may underflow, but not the signs. */
    mask rising = is_positive(bit_xor(x, sign_bit(beta)));
    exp_parts decay = exp_decay(mul(beta, x));
    return add(only_where(rising, x), exp_scale(divide(softplus_excess(decay), beta), decay));
}
INLINE vec softplus_derivative(vec x, vec beta) { return logistic(mul(beta, x)); }

INLINE vec times_logistic_slope(vec factor, exp_parts decay) {
    return times_exp(divide(factor, one_plus_squared(exp_beside_one(decay))), decay);
}
INLINE vec softplus_second_derivative(vec x, vec beta) {
    return times_logistic_slope(beta, exp_decay(mul(beta, x)));
}
INLINE vec softplus_beta_mixed(vec x, vec beta) {
    vec u = clamp_magnitude(mul(beta, x), splat(EXP_CEILING));
    return times_logistic_slope(choose(less(magnitude(u), splat(1)), x, divide(u, beta)),
                                exp_decay(u));
}
/* With h = |u| s(-|u|) + log(1 + e^-|u|), which does not cancel, the first two derivatives in beta
 * are -h / beta^2 and (2h + u^2 s'(u)) / beta^3. */
INLINE vec softplus_in_beta(vec x, vec beta, int order) {
    vec size = at_most(magnitude(mul(beta, x)), splat(EXP_CEILING));
    exp_parts decay = exp_split_far(negate(size));
    vec share = divide(size, add(exp_beside_one(decay), splat(1)));
    vec h = mul_add(share, exp_mantissa(decay), softplus_excess(decay));
    vec sum = order == 1 ? negate(h) : mul_add(square(share), exp_mantissa(decay), add(h, h));
    return times_power(divide(splat(1), beta), order + 1, sum, decay.n);
}
INLINE vec softplus_beta_slope(vec x, vec beta) { return softplus_in_beta(x, beta, 1); }
INLINE vec softplus_beta_bend(vec x, vec beta) { return softplus_in_beta(x, beta, 2); }

/* A tiny b and the x beside it are taken at a larger scale, where their squares keep their digits.
 */
typedef struct {
    vec scale, b;    /* b is scaled as a square */
    vec root, upper; /* sqrt(x^2 + b) and the value at |x|, neither of them scaled */
} squareplus_parts;

INLINE squareplus_parts squareplus_split(vec x, vec b) {
    mask tiny = less(b, splat(BY_PRECISION(0x1p-100, 0x1p-960)));
    vec scale = choose(tiny, splat(2 / EPSILON), splat(1)), size = magnitude(x);
    vec unscale = choose(tiny, splat(EPSILON / 2), splat(1));
    /* Where the square would overflow, or b is 0, the root is |x|. */
    vec reach = zero_where(is_zero(b), mul(splat(BY_PRECISION(0x1p63, 0x1p511)), unscale));
    vec bounded = mul(at_most(size, reach), scale);
    b = mul(b, square(scale));
    vec root = at_least(mul(square_root(mul_add(bounded, bounded, b)), unscale), size);
    vec upper = mul_add(sub(root, at_most(size, splat(MAX_FINITE))), splat(0.5), size);
    return (squareplus_parts){scale, b, root, upper};
}

/* b / (count * first * second * third). The product overflows just where that would round to 0. */
INLINE vec squareplus_ratio(squareplus_parts p, int count, vec first, vec second, vec third) {
    vec weight = mul(divide(splat(count * 2 * EPSILON), p.b), p.scale);
    vec product = mul(mul(mul(first, weight), mul(second, p.scale)), third);
    return zero_where(is_zero(p.b), divide(splat(2 * EPSILON), product));
}

/* The values at x and -x have the product b / 4, which avoids the cancellation. */
INLINE vec squareplus_value(vec x, vec b) {
    squareplus_parts p = squareplus_split(x, b);
    vec lower = unlift_positive(divide(mul(b, splat(LIFTED_ONE / 4)), p.upper));
    return choose(is_negative(x), zero_where(is_zero(b), lower), p.upper);
}
INLINE vec squareplus_derivative(vec x, vec b) {
    squareplus_parts p = squareplus_split(x, b);
    vec below = squareplus_ratio(p, 4, p.upper, p.root, splat(1));
    return keep_nan(x, choose(is_positive(x), sub(splat(1), below), below));
}
INLINE vec squareplus_second_derivative(vec x, vec b) {
    squareplus_parts p = squareplus_split(x, b);
    return keep_nan(x, squareplus_ratio(p, 2, p.root, p.root, p.root));
}

INLINE vec sparse_plus_second_derivative(vec x) { return sparse_sigmoid_derivative(x); }
INLINE vec sparse_plus_derivative(vec x) { return sparse_sigmoid_value(x); }
INLINE vec sparse_plus_value(vec x) {
    return choose(greater(x, splat(1)), x, square(sparse_plus_derivative(x)));
}

#define SOFTPLUS_PARAMS SLOTS(PARAM(beta, FA_DIVISOR))
#define SQUAREPLUS_PARAMS SLOTS(PARAM(b, FA_MODERATE_NOT_NEGATIVE))

#define UNBOUNDED_ABOVE_KERNELS(X)                                                                 \
    TUNED_ACTIVATION(X, exponential, NO_SLOTS, SMOOTH, HAS_HALF_LOOP | LONG_CHAIN)                 \
    FROM_OUTPUT(X, exponential, exponential_slope_from_output)                                     \
    ACTIVATION_WITH_UNIT(X, softplus, SOFTPLUS_PARAMS, unit_softplus, SMOOTH,                      \
                         HAS_HALF_LOOP | LONG_CHAIN)                                               \
    PARAM_GRAD(X, softplus, SOFTPLUS_PARAMS, beta, softplus_beta, SMOOTH)                          \
    ACTIVATION(X, squareplus, SQUAREPLUS_PARAMS, FLAT_AT_ZERO_PARAM)                               \
    ACTIVATION(X, sparse_plus, NO_SLOTS, FLAT_AT_ZERO_SLOPE)
