/* x^y = e^(y log x), and e^x - 1 for any x. */
#ifndef FA_POWER_H
#define FA_POWER_H

#include "exp.h"
#include "log.h"

/* A number to about twice the precision. */
typedef struct {
    vec high, low;
} twofold;

INLINE twofold exact_product(vec a, vec b) {
    vec product = mul(a, b);
    return (twofold){product, product_error(a, b, product)};
}

/* For an `a` that is 0, or has at least the exponent of b.high. */
INLINE twofold twofold_sum(twofold a, twofold b) {
    vec high = add(a.high, b.high);
    return (twofold){high, add(add(sub(a.high, high), b.high), add(a.low, b.low))};
}

INLINE twofold twofold_product(twofold a, twofold b) {
    twofold p = exact_product(a.high, b.high);
    return (twofold){p.high, mul_add(a.high, b.low, mul_add(a.low, b.high, p.low))};
}

/* factor * e^u, for a factor near 1. Where the result saturates, u.low may be anything. */
INLINE vec times_twofold_exp(vec factor, twofold u) {
    exp_parts e = exp_split_any(u.high);
    vec low = only_where(less(magnitude(u.high), splat(1000)), u.low);
    vec mantissa = mul(factor, exp_mantissa(e));
    return exp_scale(mul_add(mantissa, low, mantissa), e);
}

/* The exponential multiplies the error of log x by up to 745, so the series is twofold until s^3.
 */
INLINE twofold twofold_log(vec x) {
    log_parts p = log_split(x);
    vec zero = splat(0), two = splat(2);
    twofold below = twofold_sum((twofold){two, zero}, (twofold){p.f, zero});
    vec inverse = divide(splat(1), below.high), quotient = mul(p.f, inverse);
    twofold back = exact_product(quotient, below.high);
    vec remainder = sub_product(sub(sub(p.f, back.high), back.low), quotient, below.low);
    twofold s = {quotient, mul(remainder, inverse)}, z = twofold_product(s, s);

    vec upper_terms = mul(z.high, polynomial(ATANH_SERIES + 1, BY_PRECISION(5, 11), z.high));
    twofold two_thirds = {splat(2. / 3), splat(BY_PRECISION(-0x1p-24 / 3, 0x1p-53 / 3))};
    twofold series = twofold_product(z, twofold_sum(two_thirds, (twofold){upper_terms, zero}));
    twofold atanh = twofold_product(s, twofold_sum((twofold){two, zero}, series));
    twofold sum =
        twofold_sum((twofold){mul(p.k, splat(LN2_HIGH)), mul(p.k, splat(LN2_LOW))}, atanh);
    /* Brings the low part below one ULP of the high part. */
    return twofold_sum((twofold){sum.high, zero}, (twofold){sum.low, zero});
}

/* For x >= 0. */
INLINE mask is_whole(vec x) {
    vec all_whole = splat(1 / EPSILON), bounded = at_most(x, all_whole);
    return equal(sub(add(bounded, all_whole), all_whole), bounded);
}

/* As C's pow, but a NaN always gives NaN. */
INLINE vec real_power(vec x, vec y) {
    vec size = magnitude(x), bounded = clamp_magnitude(y, splat(BY_PRECISION(0x1p40, 0x1p70)));
    twofold log_size = twofold_log(size);
    log_size.high = with_log_limits(size, log_size.high);
    twofold u = twofold_product((twofold){bounded, splat(0)}, log_size);
    vec result = choose(is_zero(y), splat(1), times_twofold_exp(splat(1), u));

    mask whole = is_whole(magnitude(y)), even = is_whole(mul(magnitude(y), splat(0.5)));
    vec sign = zero_where(even, only_where(whole, sign_bit(x)));
    mask needs_whole = both(is_negative(x), less(size, splat(INFINITY)));
    vec undefined = zero_where(whole, only_where(needs_whole, splat(NAN)));
    return keep_nan(x, bit_or(result, bit_or(sign, undefined)));
}

INLINE vec exp_minus_one(vec x) {
    vec reach = splat(40), result = expm1_moderate(clamp_magnitude(x, reach));
    mask far = greater(x, reach);
    if (any(far)) result = choose(far, exp_whole(exp_split_any(x)), result);
    return bit_or(result, sign_bit(x));
}

#endif
