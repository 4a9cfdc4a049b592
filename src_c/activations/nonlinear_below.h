/* Activations that are a line above zero and an exponential below. */
#include "../math/exp.h"

#define SELU_SCALE 1.0507009873554805
#define SELU_SCALED_ALPHA 1.7580993408473768

/* e^x - 1 below zero and x above. Tiny x bypass the arithmetic, which would flush them to zero
 * although their product with alpha may be normal. */
INLINE vec unit_elu_value(vec x) {
    return choose(less(x, splat(-EPSILON)), expm1_nonpositive(x), x);
}

INLINE vec elu_value(vec x, vec alpha) {
    /* At alpha = 1 a subnormal x stays, as it does in the unit loop. */
    vec corner = only_where(equal(alpha, splat(1)), splat(-EPSILON));
    return choose(greater(x, corner), x, mul(alpha, unit_elu_value(x)));
}
INLINE vec elu_slope_below(vec x, vec alpha, vec above) {
    return choose(is_positive(x), above,
                  times_exp(alpha, exp_split(at_least(x, splat(EXP_FLOOR)))));
}
INLINE vec elu_derivative(vec x, vec alpha) { return elu_slope_below(x, alpha, splat(1)); }
INLINE vec unit_elu_derivative(vec x) {
    return choose(is_positive(x), splat(1),
                  exp_whole(exp_split_in(EXP_DEEP, at_least(x, splat(EXP_DEEP_FLOOR)))));
}
INLINE vec elu_alpha_slope(vec x, UNUSED vec alpha) {
    return zero_where(is_positive(x), unit_elu_value(x));
}

/* A subnormal x can give a normal result here. AMD cores stall on it in a product, not in an FMA.
 */
INLINE vec selu_value(vec x) {
    vec scale = choose(is_positive(x), splat(SELU_SCALE), splat(SELU_SCALED_ALPHA));
    return mul_add(unit_elu_value(x), scale, splat(-0.0));
}
INLINE vec selu_derivative(vec x) {
    return elu_slope_below(x, splat(SELU_SCALED_ALPHA), splat(SELU_SCALE));
}

/* A negative alpha makes the exponent positive. */
INLINE vec celu_value(vec x, vec alpha) {
    vec u = divide(x, alpha), below = mul(alpha, expm1_nonpositive(u));
    if (any(is_negative(alpha))) {
        vec growing = choose(less(u, splat(-EXPM1_FLOOR)), mul(alpha, expm1_moderate(u)),
                             times_exp(alpha, exp_split_any(u)));
        below = choose(is_negative(alpha), growing, below);
    }
    return choose(either(is_positive(x), less(magnitude(u), splat(EPSILON))), x, below);
}
INLINE vec celu_derivative(vec x, vec alpha) {
    return choose(is_positive(x), splat(1), exp_whole(exp_split_any(divide(x, alpha))));
}
INLINE vec unit_celu_value(vec x) { return celu_value(x, splat(1)); }
INLINE vec unit_celu_derivative(vec x) { return celu_derivative(x, splat(1)); }
/* e^u (1 - u) - 1, which cancels to -u^2 / 2 near zero. */
INLINE vec celu_alpha_slope(vec x, vec alpha) {
    vec u = clamp(divide(at_most(x, splat(0)), alpha), splat(EXP_FLOOR), splat(EXP_CEILING));
    vec far = sub(times_exp(sub(splat(1), u), exp_split(u)), splat(1));
    return choose(less(magnitude(u), splat(1)), mul(square(u), POLYNOMIAL(CELU_GRADIENT_SERIES, u)),
                  far);
}

#define ELU_PARAMS SLOTS(PARAM(alpha, FA_MODERATE))
#define CELU_PARAMS SLOTS(PARAM(alpha, FA_DIVISOR))

#define NONLINEAR_BELOW_KERNELS(X)                                                                 \
    ACTIVATION_WITH_UNIT(X, elu, ELU_PARAMS, unit_elu, FLAT_AT_ZERO_PARAM, NO_TRAITS)              \
    PARAM_GRAD(X, elu, ELU_PARAMS, alpha, elu_alpha, FLAT_AT_ZERO_SLOPE)                           \
    ACTIVATION_WITH_UNIT(X, celu, CELU_PARAMS, unit_celu, SMOOTH, NO_TRAITS)                       \
    PARAM_GRAD(X, celu, CELU_PARAMS, alpha, celu_alpha, FLAT_AT_ZERO_SLOPE)                        \
    ACTIVATION(X, selu, NO_SLOTS, SMOOTH)
