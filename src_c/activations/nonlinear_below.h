/* Activations that are a line above zero and an exponential below. */
#include "../math/exp.h"

#define SELU_SCALE 1.0507009873554805
#define SELU_SCALED_ALPHA 1.7580993408473768

/* Positive lanes are kept from a formula whose result they do not use. */
INLINE vec negative_part(vec x) { return at_most(x, splat(0)); }

INLINE vec unit_elu_value(vec x) { return choose(is_negative(x), expm1_nonpositive(x), x); }
INLINE vec unit_elu_derivative(vec x) { return exp_nonpositive(negative_part(x)); }

INLINE vec elu_value(vec x, vec alpha) {
    return choose(is_positive(x), x, mul(alpha, unit_elu_value(x)));
}
INLINE vec elu_slope_below(vec x, vec alpha) {
    return times_exp(alpha, exp_split(0, clamp(x, splat(EXP_FLOOR), splat(0))));
}
INLINE vec elu_derivative(vec x, vec alpha) {
    return choose(is_positive(x), splat(1), elu_slope_below(x, alpha));
}
INLINE vec elu_second_derivative(vec x, vec alpha) {
    return zero_where(is_positive(x), elu_slope_below(x, alpha));
}
INLINE vec elu_alpha_slope(vec x, UNUSED vec alpha) { return unit_elu_value(negative_part(x)); }
INLINE vec elu_alpha_mixed(vec x, UNUSED vec alpha) {
    return zero_where(is_positive(x), unit_elu_derivative(x));
}

INLINE vec selu_value(vec x) {
    vec scale = choose(is_positive(x), splat(SELU_SCALE), splat(SELU_SCALED_ALPHA));
    return mul(unit_elu_value(x), scale);
}
INLINE vec selu_slope_below(vec x) { return unlift(mul(lifted_exp(x), splat(SELU_SCALED_ALPHA))); }
INLINE vec selu_derivative(vec x) {
    return choose(is_positive(x), splat(SELU_SCALE), selu_slope_below(negative_part(x)));
}
INLINE vec selu_second_derivative(vec x) {
    return zero_where(is_positive(x), selu_slope_below(negative_part(x)));
}

/* A negative alpha makes the exponent u positive. */
INLINE vec celu_exponent(vec x, vec alpha) {
    return clamp_magnitude(divide(negative_part(x), alpha), splat(EXP_CEILING));
}
INLINE vec celu_value(vec x, vec alpha) {
    vec u = celu_exponent(x, alpha), below = mul(alpha, expm1_nonpositive(u));
    if (any(is_negative(alpha))) {
        vec growing = choose(less(u, splat(-EXPM1_FLOOR)), mul(alpha, expm1_moderate(u)),
                             times_exp(alpha, exp_split(0, u)));
        below = choose(is_negative(alpha), growing, below);
    }
    return choose(less(magnitude(u), splat(EPSILON)), x, below);
}
INLINE vec celu_derivative(vec x, vec alpha) {
    return exponential(divide(negative_part(x), alpha));
}
/* (-u)^power e^u / alpha, as which each second derivative comes. */
INLINE vec celu_bend(vec x, vec alpha, int power) {
    vec u = celu_exponent(x, alpha);
    vec factor = power == 0 ? splat(1) : power == 1 ? negate(u) : square(u);
    return zero_where(is_positive(x), times_exp(divide(factor, alpha), exp_split(0, u)));
}
INLINE vec celu_second_derivative(vec x, vec alpha) { return celu_bend(x, alpha, 0); }
INLINE vec celu_alpha_mixed(vec x, vec alpha) { return celu_bend(x, alpha, 1); }
INLINE vec celu_alpha_bend(vec x, vec alpha) { return celu_bend(x, alpha, 2); }
/* e^u (1 - u) - 1, which cancels to -u^2 / 2 near zero. */
INLINE vec celu_alpha_slope(vec x, vec alpha) {
    vec u = celu_exponent(x, alpha);
    vec far = sub(times_exp(sub(splat(1), u), exp_split(0, u)), splat(1));
    return choose(less(magnitude(u), splat(1)), mul(square(u), POLYNOMIAL(CELU_GRADIENT_SERIES, u)),
                  far);
}

#define ELU_PARAMS SLOTS(PARAM(alpha, FA_MODERATE))
#define CELU_PARAMS SLOTS(PARAM(alpha, FA_DIVISOR))

#define NONLINEAR_BELOW_KERNELS(X)                                                                 \
    ACTIVATION_WITH_UNIT(X, elu, ELU_PARAMS, unit_elu, FLAT_AT_ZERO_PARAM,                         \
                         HAS_HALF_LOOP | MEDIUM_CHAIN)                                             \
    LINEAR_PARAM_GRAD(X, elu, ELU_PARAMS, alpha, elu_alpha)                                        \
    ACTIVATION_WITH_UNIT(X, celu, CELU_PARAMS, unit_elu, SMOOTH, NO_TRAITS)                        \
    PARAM_GRAD(X, celu, CELU_PARAMS, alpha, celu_alpha, FLAT_AT_ZERO_SLOPE)                        \
    TUNED_ACTIVATION(X, selu, NO_SLOTS, SMOOTH, HAS_HALF_LOOP | MEDIUM_CHAIN)
