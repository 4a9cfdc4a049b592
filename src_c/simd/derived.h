/* Operations built from those of a back end, which defines:
 *
 *   vec, mask, LANES         a register of reals, and the result of comparing two
 *   REGISTERS, UNROLL        how many there are, and how many a loop handles at once
 *   LONG_UNROLL              the most that pays, for a formula whose steps wait for each other
 *   mul_add, sub_product     a*b + c and c - a*b, rounded once only where HAS_FMA
 *   product_error            what rounding took from a*b, exactly
 *   at_least, at_most        max and min that keep a NaN in the first argument
 *   bit_*, bits_*, shift_*   logic and integer arithmetic on the lanes' bit patterns
 *   less ... either, any     comparisons, false for NaN, and logic on their results
 *   choose, only_where, zero_where
 *   lookup_plus              where TABLE_BITS > 0: table[that many low bits of the index], with a
 *                            constant added to its bits at no cost
 *   times_power_of_two       where HAS_SCALING: x * 2^floor(exponent)
 *   exponent_of              where HAS_SCALING: floor(log2 |x|)
 *   load_*, store_*          unaligned, but for store_streaming */
#ifndef END_TARGET
#define END_TARGET
#endif

/* Intel cores do, and the portable back end may be running on one. */
#ifndef STALLS_ON_UNDERFLOW
#define STALLS_ON_UNDERFLOW 1
#endif

#define TABLE_SIZE (1 << TABLE_BITS)

#if TABLE_SIZE > 1
INLINE vec lookup(const real *table, vec index) { return lookup_plus(table, 0, index); }
#endif

#if HAS_FMA
/* a*b + c with one rounding on every back end. Slow without an FMA: use it where it matters. */
INLINE vec fused_mul_add(vec a, vec b, vec c) { return mul_add(a, b, c); }
#endif

INLINE vec sign_bit(vec x) { return bit_and(x, splat(-0.0)); }
INLINE vec magnitude(vec x) { return bit_and(x, splat_bits((real_bits)-1 >> 1)); }
INLINE vec minus_magnitude(vec x) { return bit_or(x, splat(-0.0)); }
INLINE vec negate(vec x) { return bit_xor(x, splat(-0.0)); }
INLINE vec copy_sign(vec x, vec sign) { return bit_or(magnitude(x), sign_bit(sign)); }
INLINE vec square(vec x) { return mul(x, x); }

INLINE mask greater(vec a, vec b) { return less(b, a); }
INLINE mask is_positive(vec x) { return less(splat(0), x); }
INLINE mask is_negative(vec x) { return less(x, splat(0)); }
INLINE mask is_zero(vec x) { return equal(x, splat(0)); }

/* first, first + 1 and so on. */
INLINE vec lane_indices(size_t first) {
    static const real INDICES[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return add(load(INDICES), splat((double)first));
}
INLINE mask first_lanes(size_t count) { return less(lane_indices(0), splat((double)count)); }

INLINE vec clamp(vec x, vec lower, vec upper) { return at_most(at_least(x, lower), upper); }
INLINE vec clamp_magnitude(vec x, vec bound) { return clamp(x, negate(bound), bound); }

#ifndef magnitude_up_to
/* min(|x|, bound), and either NaN or the bound for a NaN. */
INLINE vec magnitude_up_to(vec x, vec bound) { return at_most(magnitude(x), bound); }
INLINE vec minus_magnitude_up_to(vec x, vec bound) {
    return at_least(minus_magnitude(x), negate(bound));
}
#endif

#ifndef quotient
/* a / b to the target's ACCURACY. */
INLINE vec quotient(vec a, vec b) { return divide(a, b); }
#endif

#ifndef reciprocal
/* 1 / x within 2 ULP, where both are normal. */
INLINE vec reciprocal(vec x) { return divide(splat(1), x); }
#endif

#if !HAS_SCALING
/* x, but 0 where a < b. */
INLINE vec only_unless_less(vec a, vec b, vec x) { return zero_where(less(a, b), x); }
#endif

/* `result`, but NaN where x is: comparisons alone would lose it. */
INLINE vec keep_nan(vec x, vec result) { return choose(is_nan(x), x, result); }

INLINE vec signum(vec x) { return keep_nan(x, zero_where(is_zero(x), copy_sign(splat(1), x))); }

/* weight * x, where a zero weight wins over an infinite x. */
INLINE vec weighted(vec weight, vec x) { return zero_where(is_zero(weight), mul(weight, x)); }

#if PRECISION == 32
/* Rounds to nearest, and ties to even unless x is only as accurate as a half type. A NaN has to be
 * kept from carrying into the sign. */
INLINE void store_bfloat16(void *to, vec x) {
    vec odd = ACCURACY == 16 ? splat_bits(1) : bit_and(shift_right(x, 16), splat_bits(1));
    vec bias = only_where(equal(x, x), bits_add(odd, splat_bits(0x7FFF)));
    store_truncated_bfloat16(to, bits_add(x, bias));
}

/* The even or the odd ones of 2 * LANES elements, which takes no shuffle. */
INLINE vec load_alternate_bfloat16(const void *from, bool odd) {
    return odd ? bit_and(load(from), splat_bits(0xFFFF0000)) : shift_left(load(from), 16);
}
/* Rounds as store_bfloat16 does at ACCURACY 16. Every NaN has to stem from a bfloat16, or be new.
 */
INLINE void store_alternate_bfloat16(void *to, vec even, vec odd) {
    vec half = splat_bits(0x8000);
    store(to, bit_or(shift_right(bits_add(even, half), 16),
                     bit_and(bits_add(odd, half), splat_bits(0xFFFF0000))));
}
#endif
