/* A lifted number is held 2^LIFT times too large, so that it stays normal, and keeps its digits,
 * where the number itself would underflow. */
#ifndef FA_LIFTED_H
#define FA_LIFTED_H

#define LIFT BY_PRECISION(64, 512)
#define LIFTED_ONE BY_PRECISION(0x1p64, 0x1p512)
#define LIFTED_SMALLEST_NORMAL BY_PRECISION(0x1p-62, 0x1p-510)

/* Up to 2^VANISHING_EXPONENT, a result rounds to 0. */
#define VANISHING_EXPONENT (-EXPONENT_BIAS - MANTISSA_BITS)
/* 2^NEGLIGIBLE_EXPONENT is lost in a sum with 1, and its fourth power is still normal. */
#define NEGLIGIBLE_EXPONENT BY_PRECISION(-30, -60)

/* Takes the lift from the exponent field. Below the smallest normal number s, the bits of y are
 * those of (y + s) / 2, so the result is rounded correctly with no operation that underflows. */
INLINE vec lower_exponent(vec y) {
    return bits_sub(y, splat_bits((real_bits)LIFT << MANTISSA_BITS));
}
INLINE vec halfway_to_normal(vec y) {
    return mul_add(y, splat(0.5), splat(LIFTED_SMALLEST_NORMAL / 2));
}

#if STALLS_ON_UNDERFLOW
/* For a finite y >= 0. It may lose a NaN. */
INLINE vec unlift_positive(vec y) { return lower_exponent(at_least(y, halfway_to_normal(y))); }

/* For y >= 0 or NaN. */
INLINE vec unlift(vec y) { return at_most(y, unlift_positive(y)); }
INLINE vec unlift_signed(vec y) { return bit_or(unlift(magnitude(y)), sign_bit(y)); }
#else
INLINE vec unlift(vec y) { return mul(y, splat(1 / LIFTED_ONE)); }
#define unlift_positive unlift
#define unlift_signed unlift
#endif

/* a + y * unit, for a unit below 2^-27. Without an FMA, the product must not underflow in vain. */
INLINE vec add_small(vec a, vec y, double unit) {
    const double lost = ldexp(1, NEGLIGIBLE_EXPONENT) / fabs(unit);
    if (!HAS_FMA) {
        y = zero_where(less(magnitude(y), mul(magnitude(a), splat(lost))), y);
        SETTLE(y);
    }
    return mul_add(y, splat(unit), a);
}

/* A lifted y >= 0 for a sum with 1, in which it may as well stop at 2^NEGLIGIBLE_EXPONENT. */
INLINE vec beside_one(vec y) {
    if (!STALLS_ON_UNDERFLOW) return unlift(y);
    return mul(at_least(y, splat(ldexp(1, LIFT + NEGLIGIBLE_EXPONENT))), splat(1 / LIFTED_ONE));
}

#endif
