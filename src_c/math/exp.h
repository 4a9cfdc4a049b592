/* e^x = 2^n e^r, with n a multiple of 1/TABLE_SIZE. About 1 ULP, or 2 in the rough forms.
 *
 * An operation that underflows stalls Intel cores for some 150 cycles, so a result of 0 never
 * comes from one. There are two ways round it. Formulas whose other factors are moderate work on
 * lifted numbers (see lifted.h). The rest hold the power of two back, and apply it last. */
#ifndef FA_EXP_H
#define FA_EXP_H

#include "lifted.h"
#include "polynomial.h"

#define LN2 0.69314718055994531

/* e^x = 2^n e^(rate * r). The compiler drops the fields that a formula leaves unused. */
typedef struct {
    int lift;    /* exp_normal gives 2^lift times too much */
    vec shifted; /* n + exp_shift(lift), which has n in its low bits */
    vec n, r;
    double rate;
    vec excess; /* e^(rate * r) - 1 */
} exp_parts;

/* For e^(rate * x): x grows by step_high + step_low with each doubling. */
typedef struct {
    real rate, inverse_step, step_high, step_low;
} exp_rate;

#define BIASED_SHIFT (ROUNDING_SHIFT + EXPONENT_BIAS)

/* What `shifted` holds beside n. Where a table can add the rest, it is a number of few bits. */
INLINE int exp_bias(int lift) {
    return TABLE_SIZE > 1 ? 2 * (EXPONENT_BIAS + 1) : EXPONENT_BIAS + lift;
}
INLINE double exp_offset(int lift) { return ROUNDING_SHIFT / TABLE_SIZE + exp_bias(lift); }
INLINE vec exp_shift(int lift) { return splat(exp_offset(lift)); }

/* n * factor, for a factor of few bits. With a table it takes one step. */
INLINE vec exp_multiple(int lift, vec shifted, double factor) {
    return TABLE_SIZE > 1 ? mul_add(shifted, splat(factor), splat(-factor * exp_offset(lift)))
                          : mul(sub(shifted, exp_shift(lift)), splat(factor));
}

/* factor (e^(rate * r) - 1) / r. Beside a table, the rate can go into the coefficients. */
INLINE vec exp_slope(const real *series, int count, double factor, vec r, double rate) {
    real scaled[MAX_TERMS];
    UNROLLED for (int k = 0; k < count; k++) {
        factor *= rate;
        scaled[k] = (real)(series[k] * factor);
    }
    return polynomial(scaled, count, r);
}
#define EXP_SLOPE(series, ...) exp_slope(series, COUNT_OF(series), __VA_ARGS__)

/* From the remainder r = x - n * step. */
INLINE exp_parts exp_assemble(int lift, vec shifted, vec n, vec r, double rate) {
#if TABLE_SIZE > 1
    vec excess = mul(r, EXP_SLOPE(EXP_SERIES, 1, r, rate));
#else
    vec u = mul(r, splat(rate));
    vec excess = mul_add(square(u), polynomial(EXP_SERIES + 1, COUNT_OF(EXP_SERIES) - 1, u), u);
#endif
    return (exp_parts){lift, shifted, n, r, rate, excess};
}

/* The rough series may be a term shorter, which adds up to 1 ULP. */
INLINE exp_parts roughly(exp_parts e) {
#if TABLE_SIZE > 1
    e.excess = mul(e.r, EXP_SLOPE(ROUGH_SERIES, 1, e.r, e.rate));
#endif
    return e;
}

/* e^(sign * x), for a sign of 1 or -1 that costs nothing. */
INLINE exp_parts exp_split_signed(int lift, int sign, vec x) {
    vec shifted = mul_add(x, splat(sign * NATURAL_RATE.inverse_step), exp_shift(lift));
    vec n = sub(shifted, exp_shift(lift));
    vec r;
    if (ACCURACY == 16) {
        r = sub_product(x, n, splat(sign * LN2));
    } else if (TABLE_SIZE > 1) {
        /* LN2_PART is ln 2 / LN2_PARTS, and happens to need next to no rounding. In float32 the
         * multiple is exact up to |x| = 215, where e^-|x| times any number is 0. */
        r = sub_product(x, exp_multiple(lift, shifted, LN2_PARTS), splat(sign * LN2_PART));
    } else {
        r = sub_product(x, n, splat(sign * NATURAL_RATE.step_high));
        r = sub_product(r, n, splat(sign * NATURAL_RATE.step_low));
    }
    return exp_assemble(lift, shifted, n, r, sign);
}
INLINE exp_parts exp_split(int lift, vec x) { return exp_split_signed(lift, 1, x); }

/* e^(rate * (high + low)). Rounding the argument would cost as many ULP as it is large. */
INLINE exp_parts exp_split_sum(int lift, exp_rate rate, vec high, vec low) {
    vec shifted = mul_add(high, splat(rate.inverse_step), exp_shift(lift));
    vec n = sub(shifted, exp_shift(lift));
    vec r =
        add(sub_product(high, n, splat(rate.step_high)), sub_product(low, n, splat(rate.step_low)));
    return exp_assemble(lift, shifted, n, r, rate.rate);
}

/* For a product with a power of a number, which can outweigh e^-215. */
INLINE exp_parts exp_split_far(vec x) { return exp_split_sum(0, NATURAL_RATE, x, splat(0)); }

/* e^(rate * a * (b + *b_low)) likewise: the product enters the reduction unrounded. The half types
 * can afford to round it. */
INLINE exp_parts exp_split_product(int lift, exp_rate rate, vec a, vec b, const vec *b_low) {
    vec product = mul(a, b), shifted = mul_add(product, splat(rate.inverse_step), exp_shift(lift));
    vec n = sub(shifted, exp_shift(lift));
    const double step = (double)rate.step_high + rate.step_low;
    if (ACCURACY == 16)
        return exp_assemble(lift, shifted, n, sub_product(product, n, splat(step)), rate.rate);
    /* Rather than add step_low to the step, scale the product by step_high / step. */
    vec r = fused_mul_add(a, b, exp_multiple(lift, shifted, -rate.step_high));
    if (b_low)
        r = mul_add(a, sub_product(*b_low, b, splat(rate.step_low / step)), r);
    else if (rate.step_low != 0)
        r = sub_product(r, product, splat(rate.step_low / step));
    return exp_assemble(lift, shifted, n, r, LN2 / rate.step_high);
}

#if TABLE_SIZE > 1
INLINE vec tabled_power(const real_bits *offsets, exp_parts e) {
    real_bits rest = (real_bits)(EXPONENT_BIAS + e.lift - exp_bias(e.lift)) << MANTISSA_BITS;
    return bits_add(shift_left(e.shifted, MANTISSA_BITS - TABLE_BITS),
                    lookup_plus((const real *)offsets, rest, e.shifted));
}
#endif

/* 2^(n + lift), which has to be normal, or 2^(EXPONENT_BIAS + 1) for infinity. */
INLINE vec exp_power(exp_parts e) {
#if TABLE_SIZE > 1
    return tabled_power(EXP_POWER_OFFSETS, e);
#else
    return shift_left(e.shifted, MANTISSA_BITS);
#endif
}

/* 2^lift e^x as a product, for a sum that takes it in the same step. A constant moves from the
 * power to the growth, so that both round less, which pays for the rough series. */
typedef struct {
    vec power, growth;
} exp_factors;

INLINE exp_factors exp_rough_factors(exp_parts e) {
#if TABLE_SIZE > 1
    vec slope = EXP_SLOPE(ROUGH_SERIES, ROUGH_START, e.r, e.rate);
    return (exp_factors){tabled_power(ROUGH_POWER_OFFSETS, e),
                         mul_add(e.r, slope, splat(ROUGH_START))};
#else
    return (exp_factors){exp_power(e), add(e.excess, splat(1))};
#endif
}

/* 2^lift e^x, where that is a normal number. */
INLINE vec exp_normal(exp_parts e) {
    vec power = exp_power(e);
    return ACCURACY == 16 ? mul(power, exp_rough_factors(e).growth)
                          : mul_add(power, e.excess, power);
}

/* 2^lift (1 + e^x). Infinite at x = exp_overflow(lift), and x must not go further. */
INLINE vec one_plus_exp(exp_parts e) {
    exp_factors f = exp_rough_factors(e);
    return mul_add(f.power, f.growth, splat(ldexp(1, e.lift)));
}
INLINE double exp_overflow(int lift) { return (EXPONENT_BIAS + 1 - lift) * LN2 + 0.001; }

/* The same with fewer roundings, where it cannot overflow. */
INLINE vec one_plus_finite_exp(exp_parts e) {
    vec power = exp_power(e);
    return ACCURACY == 16 ? one_plus_exp(e)
                          : add(mul_add(power, e.excess, splat(ldexp(1, e.lift))), power);
}

/* Here e^x is 0 even times 2^30, and still normal when lifted. */
#define LIFTED_FLOOR BY_PRECISION(-125, -1000)

/* e^x lifted, for x up to 40. */
INLINE vec lifted_exp(vec x) {
    return exp_normal(exp_split(LIFT, at_least(x, splat(LIFTED_FLOOR))));
}

/* Beyond these, the product of e^x with any number is 0 or infinite. */
#define EXP_FLOOR BY_PRECISION(-250, -2100)
#define EXP_CEILING (-EXP_FLOOR)

INLINE exp_parts exp_split_any(vec x) {
    return exp_split(0, clamp_magnitude(x, splat(EXP_CEILING)));
}
/* e^-|x|, the form in which no formula overflows. */
INLINE exp_parts exp_decay(vec x) {
    return exp_split(0, at_least(minus_magnitude(x), splat(EXP_FLOOR)));
}

/* e^x over 2^floor(n). */
INLINE vec exp_mantissa(exp_parts e) {
#if TABLE_SIZE > 1
    vec leading = lookup(EXP_POWERS, e.shifted);
    return ACCURACY == 16 ? mul(leading, exp_rough_factors(e).growth)
                          : mul_add(leading, e.excess, leading);
#else
    return add(e.excess, splat(1));
#endif
}

/* x * 2^floor(n) for |n| < 3 * (EXPONENT_BIAS - 2) and finite x. */
INLINE vec scale_gradually(vec x, vec n) {
#if HAS_SCALING
    mask vanishes = less(add(exponent_of(x), n), splat(VANISHING_EXPONENT));
    return times_power_of_two(x, choose(vanishes, splat(-INFINITY), n));
#else
    const double shift = ROUNDING_SHIFT + 3 * EXPONENT_BIAS;
    vec whole = add(sub(n, splat(0.5 - 0.5 / TABLE_SIZE)), splat(shift));
    vec third = shift_left(mul_add(n, splat(1.0 / 3), splat(BIASED_SHIFT)), MANTISSA_BITS);
    vec rest = bits_sub(shift_left(whole, MANTISSA_BITS), bits_add(third, third));
    mask vanishes = less(bits_add(whole, shift_right(magnitude(x), MANTISSA_BITS)),
                         splat(shift + EXPONENT_BIAS + VANISHING_EXPONENT));
    return mul(mul(mul(x, STALLS_ON_UNDERFLOW ? zero_where(vanishes, rest) : rest), third), third);
#endif
}
INLINE vec exp_scale(vec x, exp_parts e) { return scale_gradually(x, e.n); }
INLINE vec exp_whole(exp_parts e) { return exp_scale(exp_mantissa(e), e); }
INLINE vec times_exp(vec factor, exp_parts e) { return exp_scale(mul(factor, exp_mantissa(e)), e); }

/* base^power * factor * 2^floor(n), though base^power may be out of range. */
INLINE vec times_power(vec base, int power, vec factor, vec n) {
    vec size = clamp(magnitude(base), splat(1), splat(MAX_FINITE));
    vec binade = bit_and(size, splat(INFINITY));
    vec doublings =
        sub(bit_or(shift_right(binade, MANTISSA_BITS), splat(ROUNDING_SHIFT)), splat(BIASED_SHIFT));
    vec fraction = mul(mul(base, bits_sub(splat(INFINITY), binade)), splat(0.5));
    UNROLLED for (int k = 0; k < power; k++) factor = mul(factor, fraction);
    UNROLLED for (int k = 0; k > power; k--) factor = divide(factor, fraction);
    n = mul_add(doublings, splat(power), n);
    return scale_gradually(factor, clamp_magnitude(n, splat(3 * (EXPONENT_BIAS - 3))));
}

/* Parts whose n is less by a whole number. */
INLINE exp_parts exp_halved(exp_parts e, vec times) {
    e.shifted = sub(e.shifted, times);
    e.n = sub(e.n, times);
    return e;
}

/* e^x for a sum with 1, in which it may as well stop at NEGLIGIBLE. For x <= 0 and no lift. */
INLINE vec exp_beside_one(exp_parts e) {
    e.shifted = at_least(e.shifted, add(exp_shift(0), splat(NEGLIGIBLE_EXPONENT)));
    e.n = at_least(e.n, splat(NEGLIGIBLE_EXPONENT));
    return exp_normal(e);
}

/* e^x for x <= 0, -inf included. */
INLINE vec exp_nonpositive(vec x) {
#if HAS_SCALING
    exp_parts e = roughly(exp_split(0, x));
    return times_power_of_two(only_unless_less(x, splat(EXP_VANISHES), exp_mantissa(e)), e.n);
#else
    return unlift(exp_normal(roughly(exp_split(LIFT, at_least(x, splat(LIFTED_FLOOR))))));
#endif
}

INLINE vec exponential(vec x) {
    x = at_most(x, splat(exp_overflow(-1)));
#if HAS_SCALING
    return exp_nonpositive(x);
#else
    /* Half of the power of two comes last. */
    exp_parts e = roughly(exp_split(EXPONENT_BIAS, at_least(x, splat(EXP_VANISHES - 1))));
    vec half = shift_left(shift_right(e.shifted, TABLE_BITS + 1), MANTISSA_BITS);
    vec power = bits_sub(exp_power(e), half);
    if (STALLS_ON_UNDERFLOW) half = only_unless_less(x, splat(EXP_VANISHES), half);
    return mul(mul_add(power, e.excess, power), half);
#endif
}

/* Below this, e^x - 1 rounds to -1; above its opposite, to e^x. */
#define EXPM1_FLOOR (-40)

/* e^x = power * (1 + excess). A table's rounding would show in e^x - 1 near 0, so n is whole. */
typedef struct {
    vec power, excess;
} expm1_parts;

/* For e^(rate * x), where the rate is a power of two. The excess comes divided by the rate. */
INLINE expm1_parts expm1_assemble(vec shifted, vec r, double rate) {
    real scaled[COUNT_OF(EXPM1_SERIES)];
    UNROLLED for (int k = 0; k < COUNT_OF(scaled); k++) scaled[k] =
        EXPM1_SERIES[k] * (real)pow(rate, k + 1);
    return (expm1_parts){shift_left(shifted, MANTISSA_BITS),
                         mul_add(square(r), POLYNOMIAL(scaled, r), r)};
}
INLINE vec expm1_whole(expm1_parts e) { return mul_add(e.power, e.excess, sub(e.power, splat(1))); }

/* For |x| <= -EXPM1_FLOOR. */
INLINE vec expm1_moderate(vec x) {
    vec shifted = mul_add(x, splat(NATURAL_RATE.inverse_step), splat(BIASED_SHIFT));
    vec n = sub(shifted, splat(BIASED_SHIFT));
    vec r = sub_product(x, n, splat(NATURAL_RATE.step_high));
    return expm1_whole(expm1_assemble(shifted, sub_product(r, n, splat(NATURAL_RATE.step_low)), 1));
}

/* For x <= 0, where 2^n shrinks the error of a one-step reduction faster than n grows it. */
INLINE expm1_parts expm1_split_nonpositive(vec x, double rate) {
    x = at_least(x, splat(EXPM1_FLOOR));
    vec shifted = mul_add(x, splat(rate * NATURAL_RATE.inverse_step), splat(BIASED_SHIFT));
    vec n = sub(shifted, splat(BIASED_SHIFT));
    return expm1_assemble(shifted, sub_product(x, n, splat(LN2 / rate)), rate);
}
INLINE vec expm1_nonpositive(vec x) { return expm1_whole(expm1_split_nonpositive(x, 1)); }

#endif
