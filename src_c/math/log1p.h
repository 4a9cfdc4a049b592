/* log(1 + x) = x + x^2 P(x) on [0, 1]. */
#ifndef FA_LOG1P_H
#define FA_LOG1P_H

#include "lifted.h"
#include "polynomial.h"

/* log(1 + x) / x - 1, for an x that is not so small that its square underflows. */
INLINE vec log1p_shortfall(vec x) {
#if TABLE_SIZE > 8
    vec piece = mul_add(x, splat(TABLE_SIZE - 1), splat(ROUNDING_SHIFT));
    return mul(x, PIECEWISE(LOG1P_PIECES, piece, x));
#else
    return mul(x, POLYNOMIAL(LOG1P_SERIES, x));
#endif
}

INLINE vec log1p_unit(vec x) {
    vec tiny = splat(ldexp(1, NEGLIGIBLE_EXPONENT));
    /* Without an FMA, a tiny x times its shortfall would underflow. */
    vec factor = HAS_FMA ? x : zero_where(less(x, tiny), x);
    return mul_add(factor, log1p_shortfall(STALLS_ON_UNDERFLOW ? at_least(x, tiny) : x), x);
}

#endif
