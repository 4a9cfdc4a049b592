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

/* min(x, 0) - log(1 + e^-|x|) */
INLINE vec log_sigmoid_value(vec x) {
    return sub(at_most(x, splat(0)), log1p_unit(exp_nonpositive(minus_magnitude(x))));
}
INLINE vec log_sigmoid_derivative(vec x) { return logistic_of_opposite(x); }

#define OTHER_KERNELS(X)                                                                           \
    TUNED_ACTIVATION(X, linear, NO_SLOTS, SMOOTH, COPIES)                                          \
    ACTIVATION(X, absolute, NO_SLOTS, FLAT_AT_ZERO_SLOPE)                                          \
    TUNED_ACTIVATION(X, sin, NO_SLOTS, SMOOTH, KEEPS_TINY)                                         \
    ACTIVATION(X, log_sigmoid, NO_SLOTS, SMOOTH)
