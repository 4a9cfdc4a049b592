/* What the gradients of all the families promise. */
#ifndef FA_ROWS_GRADIENTS_H
#define FA_ROWS_GRADIENTS_H

#include "../engine/forms.h"

/* A row whose dy is 0 has no gradient, even if it has no answer. `sum` is the one over the row that
 * the gradient needs, with no term from an entry whose dy is 0. */
INLINE vec unless_idle(vec dy, vec sum, vec gradient) {
    return zero_where(both(is_zero(sum), is_zero(dy)), gradient);
}

#define NEAR_OVERFLOW BY_PRECISION(0x1p100, 0x1p960)
#define SHRINK_STEP BY_PRECISION(0x1p-50, 0x1p-300)

/* A sum's terms are multiplied by `shrink`, which starts at 1. Lowers it, twice at most, where the
 * sum came near to overflow, and returns whether the sum has to be taken again. */
INLINE bool shrink_to_fit(vec sum, vec *shrink) {
    vec size = choose(is_nan(sum), splat(INFINITY), magnitude(sum));
    mask large = greater(size, splat(NEAR_OVERFLOW));
    if (!any(large)) return false;
    large = both(large, greater(*shrink, splat(SHRINK_STEP * SHRINK_STEP)));
    *shrink = choose(large, mul(*shrink, splat(SHRINK_STEP)), *shrink);
    return any(large);
}

/* The reciprocal of a power of two. */
INLINE vec inverse_power(vec power) {
    return bits_sub(splat_bits((real_bits)2 * EXPONENT_BIAS << MANTISSA_BITS), power);
}

#endif
