/* log(1 + x) = x + x^2 P(x) on [0, 1]. */
#ifndef FA_LOG1P_H
#define FA_LOG1P_H

#include "polynomial.h"

/* log(1 + x) / x - 1, for a caller that holds x's power of two back. */
INLINE vec log1p_shortfall(vec x) {
#if HAS_TABLES
    vec piece = mul_add(x, splat(TABLE_SIZE - 1), splat(ROUNDING_SHIFT));
    return mul(x, PIECEWISE(LOG1P_PIECES, piece, x));
#else
    return mul(x, POLYNOMIAL(LOG1P_SERIES, x));
#endif
}

INLINE vec log1p_unit(vec x) { return mul_add(x, log1p_shortfall(x), x); }

#endif
