/* Activations that are alone of their kind. */
#include "../math/log1p.h"
#include "../math/logistic.h"
#include "../math/sin.h"

INLINE vec linear_value(vec x) { return x; }
INLINE vec linear_derivative(vec x) { return keep_nan(x, splat(1)); }

INLINE vec absolute_value(vec x) { return magnitude(x); }
INLINE vec absolute_derivative(vec x) {
    return keep_nan(x, zero_where(is_zero(x), copy_sign(splat(1), x)));
}

INLINE vec sin_value(vec x) { return sine_or_cosine(x, false); }
INLINE vec sin_derivative(vec x) { return sine_or_cosine(x, true); }
INLINE vec sin_second_derivative(vec x) { return negate(sin_value(x)); }

/* min(x, 0) - log(1 + e^-|x|) */
INLINE vec log_sigmoid_value(vec x) {
    return sub(at_most(x, splat(0)), log1p_unit(exp_nonpositive(minus_magnitude(x))));
}
INLINE vec log_sigmoid_derivative(vec x) { return logistic_of_opposite(x); }
INLINE vec log_sigmoid_second_derivative(vec x) { return negate(logistic_slope(0, x)); }

#define OTHER_KERNELS(X)                                                                           \
    TUNED_PIECEWISE_LINEAR(X, linear, NO_SLOTS, SMOOTH, COPIES)                                    \
    PIECEWISE_LINEAR(X, absolute, NO_SLOTS)                                                        \
    ACTIVATION(X, sin, NO_SLOTS, SMOOTH)                                                           \
    TUNED_ACTIVATION(X, log_sigmoid, NO_SLOTS, SMOOTH, HAS_HALF_LOOP | LONG_CHAIN)
