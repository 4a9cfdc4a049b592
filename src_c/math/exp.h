/* e^x = 2^n e^r, with n a multiple of 1/TABLE_SIZE where tables fit in registers, else whole.
 * About 1 ULP. */
#ifndef FA_EXP_H
#define FA_EXP_H

#include "polynomial.h"

/* Without an instruction for it, applying 2^n costs more the further n may go. Inside all of
 * their bounds the three ranges give the same bits. */
typedef enum {
    EXP_NARROW, /* for e^x itself */
    EXP_DEEP,   /* for its product with a factor of moderate size, and x below 40 */
    EXP_WIDE,   /* for its product with anything */
} exp_range;

/* e^x = leading * (1 + excess) * 2^exponent. With the power of two held back, a product with e^x
 * is right even where e^x alone would underflow. */
typedef struct {
    vec leading;
    vec excess;
    vec exponent; /* in the form that exp_scale needs */
    exp_range range;
} exp_parts;

/* For e^(rate * x): x grows by step_high + step_low with each doubling. */
typedef struct {
    real rate, inverse_step, step_high, step_low;
} exp_rate;

/* Arguments have to lie between their range's floor, where the result is 0, and its ceiling,
 * where it is infinite. */
#define EXP_CEILING BY_PRECISION(176, 1418)
#if HAS_TABLES
#define EXP_FLOOR BY_PRECISION(-200, -1500)
#define EXP_DEEP_FLOOR EXP_FLOOR
#define EXP_NARROW_FLOOR EXP_FLOOR
#define EXP_NARROW_CEILING EXP_CEILING
#else
#define EXP_FLOOR (-EXP_CEILING)
#define EXP_DEEP_FLOOR BY_PRECISION(-132.5, -1064)
#define EXP_NARROW_FLOOR BY_PRECISION(-88, -709)
#define EXP_NARROW_CEILING BY_PRECISION(89, 710)
#endif

#define BIASED_SHIFT (ROUNDING_SHIFT + EXPONENT_BIAS)

#if HAS_TABLES
/* (e^(rate * r) - 1) / r. The excess is so small that the rate can go into the coefficients. */
INLINE vec exp_excess(vec r, double rate) {
    real scaled[COUNT_OF(EXP_SERIES) + 1] = {(real)rate};
    double power = rate;
    UNROLLED for (int k = 1; k < COUNT_OF(scaled); k++) {
        power *= rate;
        scaled[k] = (real)(EXP_SERIES[k - 1] * power);
    }
    return POLYNOMIAL(scaled, r);
}
INLINE vec exp_shift(UNUSED exp_range range) { return splat(ROUNDING_SHIFT / TABLE_SIZE); }
INLINE exp_parts exp_assemble(exp_range range, vec shifted, vec n, vec r, double rate) {
#if PRECISION == 32
    vec excess = mul(r, exp_excess(r, rate));
#else
    /* No sweep can cover float64, so its margin comes from undoing the table's rounding. */
    vec excess = mul_add(r, exp_excess(r, rate), lookup(EXP_POWER_ERRORS, shifted));
#endif
    return (exp_parts){lookup(EXP_POWERS, shifted), excess, n, range};
}
INLINE vec exp_mantissa(exp_parts e) { return mul_add(e.leading, e.excess, e.leading); }
INLINE vec times_mantissa(vec factor, exp_parts e) { return mul(factor, exp_mantissa(e)); }
INLINE vec exp_scale(vec x, exp_parts e) { return times_power_of_two(x, e.exponent); }
INLINE vec exp_scale_add(vec x, exp_parts e, vec addend) { return add(exp_scale(x, e), addend); }
#else
/* The deep range applies 2^(n + EXP_LIFT) and then takes the lift back. */
#define EXP_LIFT BY_PRECISION(64, 512)
#define EXP_UNLIFT BY_PRECISION(0x1p-64, 0x1p-512)

/* Leaves n and the range's bias in the low bits, ready to be shifted into an exponent field. */
INLINE vec exp_shift(exp_range range) {
    return splat(BIASED_SHIFT + (range == EXP_WIDE   ? EXPONENT_BIAS
                                 : range == EXP_DEEP ? EXP_LIFT
                                                     : 0));
}
INLINE exp_parts exp_assemble(exp_range range, vec shifted, UNUSED vec n, vec r, double rate) {
    r = mul(r, splat(rate));
    return (exp_parts){splat(1), mul_add(square(r), POLYNOMIAL(EXP_SERIES, r), r), shifted, range};
}
INLINE vec exp_mantissa(exp_parts e) { return add(e.leading, e.excess); }
INLINE vec times_mantissa(vec factor, exp_parts e) { return mul_add(factor, e.excess, factor); }

/* Applies all of 2^n to x but one factor, which it leaves in `last`. */
INLINE vec exp_scale_partly(vec x, exp_parts e, vec *last) {
    vec power = shift_left(e.exponent, MANTISSA_BITS);
    vec half = shift_left(shift_right(e.exponent, 1), MANTISSA_BITS);
    *last = e.range == EXP_WIDE   ? bits_sub(power, half)
            : e.range == EXP_DEEP ? splat(EXP_UNLIFT)
                                  : power;
    return e.range == EXP_NARROW ? x : mul(x, e.range == EXP_WIDE ? half : power);
}
INLINE vec exp_scale(vec x, exp_parts e) {
    vec last, partial = exp_scale_partly(x, e, &last);
    return mul(partial, last);
}
INLINE vec exp_scale_add(vec x, exp_parts e, vec addend) {
    vec last, partial = exp_scale_partly(x, e, &last);
    return mul_add(partial, last, addend);
}
#endif

/* e^(sign * x), for a sign of 1 or -1 that costs nothing. */
INLINE exp_parts exp_split_signed(exp_range range, int sign, vec x) {
    vec shifted = mul_add(x, splat(sign * NATURAL_RATE.inverse_step), exp_shift(range));
    vec n = sub(shifted, exp_shift(range));
    vec r = sub_product(x, n, splat(sign * NATURAL_RATE.step_high));
    return exp_assemble(range, shifted, n, sub_product(r, n, splat(sign * NATURAL_RATE.step_low)),
                        sign);
}
INLINE exp_parts exp_split_in(exp_range range, vec x) { return exp_split_signed(range, 1, x); }
INLINE exp_parts exp_split(vec x) { return exp_split_in(EXP_WIDE, x); }

/* e^(rate * (high + low)) in the deep range. Rounding the argument would cost as many ULP as it
 * is large. */
INLINE exp_parts exp_split_sum(exp_rate rate, vec high, vec low) {
    vec shifted = mul_add(high, splat(rate.inverse_step), exp_shift(EXP_DEEP));
    vec n = sub(shifted, exp_shift(EXP_DEEP));
    vec r =
        add(sub_product(high, n, splat(rate.step_high)), sub_product(low, n, splat(rate.step_low)));
    return exp_assemble(EXP_DEEP, shifted, n, r, rate.rate);
}

/* e^(rate * a^2) likewise: the square enters the reduction unrounded. */
INLINE exp_parts exp_split_square(exp_rate rate, vec a) {
    vec shifted = mul_add(square(a), splat(rate.inverse_step), exp_shift(EXP_DEEP));
    vec n = sub(shifted, exp_shift(EXP_DEEP));
    vec r = fused_mul_add(a, a, mul(n, splat(-rate.step_high)));
    if (rate.step_low != 0) r = sub_product(r, n, splat(rate.step_low));
    return exp_assemble(EXP_DEEP, shifted, n, r, rate.rate);
}

INLINE vec exp_floor(exp_range range) {
    return splat(range == EXP_WIDE   ? EXP_FLOOR
                 : range == EXP_DEEP ? EXP_DEEP_FLOOR
                                     : EXP_NARROW_FLOOR);
}

/* e^-|x|, the form in which no formula overflows. */
INLINE exp_parts exp_decay(exp_range range, vec x) {
    return exp_split_in(range, at_least(minus_magnitude(x), exp_floor(range)));
}

INLINE exp_parts exp_split_any(vec x) {
    return exp_split(clamp(x, splat(EXP_FLOOR), splat(EXP_CEILING)));
}

INLINE vec exp_whole(exp_parts e) { return exp_scale(exp_mantissa(e), e); }
INLINE vec one_plus_exp(exp_parts e) { return exp_scale_add(exp_mantissa(e), e, splat(1)); }
INLINE vec times_exp(vec factor, exp_parts e) { return exp_scale(times_mantissa(factor, e), e); }

/* e^x for x <= 0, -inf included. */
INLINE vec exp_nonpositive(vec x) {
    return exp_whole(exp_split_in(EXP_NARROW, at_least(x, splat(EXP_NARROW_FLOOR))));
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
