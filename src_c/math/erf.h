/* erf(a) = 1 - e^(-a (1 + P(a))) for a >= 0. Through expm1, one formula serves the whole range. */
#ifndef FA_ERF_H
#define FA_ERF_H

#include "erf_coefficients.h"
#include "power.h"

INLINE vec error_function(vec x) {
    vec a = at_most(magnitude(x), splat(ERF_REACH));
    return copy_sign(expm1_nonpositive(sub_product(negate(a), a, POLYNOMIAL(ERF_SERIES, a))), x);
}

/* 2 / sqrt(pi) e^(-x^2), with the square unrounded. */
INLINE vec error_function_slope(vec x) {
    return times_twofold_exp(splat(1.1283791670955126), exact_product(x, negate(x)));
}

#endif
