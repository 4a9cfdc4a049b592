/* e^x = 2^n e^r, with n a multiple of 1/TABLE_SIZE where tables fit in registers, else whole.
 * About 1 ULP. */
#ifndef FA_EXP_H
#define FA_EXP_H

#include "polynomial.h"

/* e^x = leading * (1 + excess) * 2^exponent. With the power of two held back, a product with e^x
 * is right even where e^x alone would underflow. */
typedef struct {
    vec leading;
    vec excess;
    vec exponent; /* in the form that exp_scale needs */
} exp_parts;

/* For e^(rate * x): x grows by step_high + step_low with each doubling. */
typedef struct {
    real rate, inverse_step, step_high, step_low;
} exp_rate;

/* Arguments have to lie between a floor and a ceiling. Any finite multiple of e^EXP_FLOOR is 0.
 * The narrow pair is for exp_narrow, which gives 0 and infinity there. */
#define EXP_CEILING BY_PRECISION(176, 1418)
#define BIASED_SHIFT (ROUNDING_SHIFT + EXPONENT_BIAS)
#if HAS_TABLES
#define EXP_SHIFT (ROUNDING_SHIFT / TABLE_SIZE)
#define EXP_FLOOR BY_PRECISION(-200, -1500)
#define EXP_NARROW_FLOOR EXP_FLOOR
#define EXP_NARROW_CEILING EXP_CEILING
#else
#define EXP_SHIFT BIASED_SHIFT
#define EXP_FLOOR (-EXP_CEILING)
#define EXP_NARROW_FLOOR BY_PRECISION(-88, -709)
#define EXP_NARROW_CEILING BY_PRECISION(89, 710)
#endif

/* x * 2^n for the n in the low bits of n + BIASED_SHIFT, in two steps for twice the range. */
INLINE vec scale_in_halves(vec x, vec shifted) {
    vec twice_biased = bits_add(shifted, splat_bits(EXPONENT_BIAS));
    vec first = shift_left(shift_right(twice_biased, 1), MANTISSA_BITS);
    return mul(mul(x, first), bits_sub(shift_left(twice_biased, MANTISSA_BITS), first));
}

#if HAS_TABLES
/* e^(rate * r) - 1. It is so small that the rate can go into the coefficients. */
INLINE vec exp_excess(vec r, double rate) {
    real scaled[COUNT_OF(EXP_SERIES) + 1] = {(real)rate};
    double power = rate;
    UNROLLED for (int k = 1; k < COUNT_OF(scaled); k++) {
        power *= rate;
        scaled[k] = (real)(EXP_SERIES[k - 1] * power);
    }
    return POLYNOMIAL(scaled, r);
}
INLINE exp_parts exp_assemble(vec shifted, vec n, vec r, double rate) {
    return (exp_parts){lookup(EXP_POWERS, shifted), mul(r, exp_excess(r, rate)), n};
}
INLINE vec exp_mantissa(exp_parts e) { return mul_add(e.leading, e.excess, e.leading); }
INLINE vec times_mantissa(vec factor, exp_parts e) { return mul(factor, exp_mantissa(e)); }
INLINE vec exp_scale(vec x, exp_parts e) { return times_power_of_two(x, e.exponent); }
INLINE vec exp_narrow(exp_parts e) { return exp_scale(exp_mantissa(e), e); }
#else
INLINE exp_parts exp_assemble(vec shifted, vec n, vec r, double rate) {
    (void)n;
    r = mul(r, splat(rate));
    return (exp_parts){splat(1), mul_add(square(r), POLYNOMIAL(EXP_SERIES, r), r), shifted};
}
INLINE vec exp_mantissa(exp_parts e) { return add(e.leading, e.excess); }
INLINE vec times_mantissa(vec factor, exp_parts e) { return mul_add(factor, e.excess, factor); }
INLINE vec exp_scale(vec x, exp_parts e) { return scale_in_halves(x, e.exponent); }
INLINE vec exp_narrow(exp_parts e) {
    vec power = shift_left(e.exponent, MANTISSA_BITS);
    return mul(exp_mantissa(e), power);
}
#endif

INLINE exp_parts exp_split(vec x) {
    vec shifted = mul_add(x, splat(NATURAL_RATE.inverse_step), splat(EXP_SHIFT));
    vec n = sub(shifted, splat(EXP_SHIFT));
    vec r = sub_product(x, n, splat(NATURAL_RATE.step_high));
    return exp_assemble(shifted, n, sub_product(r, n, splat(NATURAL_RATE.step_low)), 1);
}

/* e^(rate * (high + low)). Rounding the argument would cost as many ULP as it is large. */
INLINE exp_parts exp_split_sum(exp_rate rate, vec high, vec low) {
    vec shifted = mul_add(high, splat(rate.inverse_step), splat(EXP_SHIFT));
    vec n = sub(shifted, splat(EXP_SHIFT));
    vec r =
        add(sub_product(high, n, splat(rate.step_high)), sub_product(low, n, splat(rate.step_low)));
    return exp_assemble(shifted, n, r, rate.rate);
}

/* e^-|x|, the form in which no formula overflows. */
INLINE exp_parts exp_decay(vec x) {
    return exp_split(at_least(minus_magnitude(x), splat(EXP_FLOOR)));
}

INLINE vec exp_whole(exp_parts e) { return exp_scale(exp_mantissa(e), e); }
INLINE vec times_exp(vec factor, exp_parts e) { return exp_scale(times_mantissa(factor, e), e); }

INLINE exp_parts exp_split_any(vec x) {
    return exp_split(clamp(x, splat(EXP_FLOOR), splat(EXP_CEILING)));
}

/* e^x for x <= 0, -inf included. */
INLINE vec exp_nonpositive(vec x) {
    return exp_narrow(exp_split(at_least(x, splat(EXP_NARROW_FLOOR))));
}

/* Below this, e^x - 1 rounds to -1; above its opposite, to e^x. */
#define EXPM1_FLOOR (-40)

/* e^x - 1 = 2^n (e^r - 1) + (2^n - 1). A table's rounding would show near 0, so n is whole. */
INLINE vec expm1_assemble(vec shifted, vec r) {
    vec power = shift_left(shifted, MANTISSA_BITS);
    vec excess = mul_add(square(r), POLYNOMIAL(EXPM1_SERIES, r), r);
    return mul_add(power, excess, sub(power, splat(1)));
}

/* For |x| <= -EXPM1_FLOOR. */
INLINE vec expm1_moderate(vec x) {
    vec shifted = mul_add(x, splat(NATURAL_RATE.inverse_step), splat(BIASED_SHIFT));
    vec n = sub(shifted, splat(BIASED_SHIFT));
    vec r = sub_product(x, n, splat(NATURAL_RATE.step_high));
    return expm1_assemble(shifted, sub_product(r, n, splat(NATURAL_RATE.step_low)));
}

/* For x <= 0, where 2^n shrinks the error of a one-step reduction faster than n grows it. */
INLINE vec expm1_nonpositive(vec x) {
    x = at_least(x, splat(EXPM1_FLOOR));
    vec shifted = mul_add(x, splat(NATURAL_RATE.inverse_step), splat(BIASED_SHIFT));
    vec n = sub(shifted, splat(BIASED_SHIFT));
    return expm1_assemble(shifted, sub_product(x, n, splat(0.69314718055994531)));
}

#endif
