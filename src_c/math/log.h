/* log(2^k (1 + f)) = k log 2 + 2 atanh(s), with 1 + f in [sqrt 1/2, sqrt 2) and s = f / (2 + f). */
#ifndef FA_LOG_H
#define FA_LOG_H

#include "polynomial.h"

/* The first part is short, so that its product with any k is exact. */
#define LN2_HIGH BY_PRECISION(0x1.62e4p-1, 0x1.62e42fefa4p-1)
#define LN2_LOW BY_PRECISION(0x1.7f7d1cp-20, -0x1.8432a1b0e2634p-43)
#define LEAST_NORMAL BY_PRECISION(FLT_MIN, DBL_MIN)

/* (2 atanh(s) - 2s) / s^3 in powers of s^2. A use takes as many terms as it needs. */
UNUSED static const real ATANH_SERIES[] = {(real)(2. / 3),  (real)(2. / 5),  (real)(2. / 7),
                                           (real)(2. / 9),  (real)(2. / 11), (real)(2. / 13),
                                           (real)(2. / 15), (real)(2. / 17), (real)(2. / 19),
                                           (real)(2. / 21), (real)(2. / 23), (real)(2. / 25)};

typedef struct {
    vec k, f;
    vec inverse_power; /* 2^-k, or 0 where that is not normal */
} log_parts;

/* For a positive, normal x. */
INLINE log_parts log_split_normal(vec x) {
    vec one = splat(1), shift = splat(ROUNDING_SHIFT);
    vec power = bit_and(bits_add(x, bits_sub(one, splat(0.70710678118654752))), splat(INFINITY));
    vec k = sub(bit_or(shift_right(power, MANTISSA_BITS), shift), add(shift, splat(EXPONENT_BIAS)));
    vec inverse = bits_sub(one, bits_sub(power, one));
    return (log_parts){k, sub(bits_sub(x, bits_sub(power, one)), one), at_least(inverse, splat(0))};
}

/* For any positive x. A subnormal one is scaled through its bits, as a product could stall. */
INLINE log_parts log_split(vec x) {
    mask subnormal = less(x, splat(LEAST_NORMAL));
    log_parts p = log_split_normal(choose(subnormal, sub(bit_or(x, splat(1)), splat(1)), x));
    p.k = sub(p.k, only_where(subnormal, splat(EXPONENT_BIAS - 1)));
    return p;
}

/* 2 atanh(s) = f - s (f - s^2 P(s^2)), in which the exact f leads. `f_or_zero` may be 0 where f is
 * too small for the rest to count. */
INLINE vec log_assemble(vec k, vec f, vec f_or_zero) {
    vec s = divide(f_or_zero, add(f, splat(2))), z = square(s);
    vec rest = sub_product(f, z, polynomial(ATANH_SERIES, BY_PRECISION(4, 9), z));
    return mul_add(k, splat(LN2_HIGH), add(f, sub_product(mul(k, splat(LN2_LOW)), s, rest)));
}

/* `result` for a positive, finite x, and the logarithm of any other. */
INLINE vec with_log_limits(vec x, vec result) {
    vec below = choose(is_zero(x), splat(-INFINITY), splat(NAN));
    return choose(is_positive(x), choose(less(x, splat(INFINITY)), result, x), below);
}

INLINE vec logarithm(vec x) {
    log_parts p = log_split(x);
    return with_log_limits(x, log_assemble(p.k, p.f, p.f));
}

/* f gets back what rounding took from 1 + x. */
INLINE vec log_one_plus(vec x) {
    vec sum = add(x, splat(1));
    log_parts p = log_split_normal(sum);
    vec f = mul_add(sub(x, sub(sum, splat(1))), p.inverse_power, p.f);
    vec result = log_assemble(p.k, f, zero_where(less(magnitude(f), splat(EPSILON / 4)), f));
    return with_log_limits(sum, bit_or(result, sign_bit(x)));
}

#endif
