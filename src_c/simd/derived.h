/* Operations built from those of a back end, which defines:
 *
 *   vec, mask, LANES         a register of reals, and the result of comparing two
 *   UNROLL                   registers that a loop handles at once
 *   mul_add, sub_product     a*b + c and c - a*b, rounded once only where HAS_FMA
 *   product_error            what rounding took from a*b, exactly
 *   at_least, at_most        max and min that keep a NaN in the first argument
 *   bit_*, bits_*, shift_*   logic and integer arithmetic on the lanes' bit patterns
 *   less ... either, any     comparisons, false for NaN, and logic on their results
 *   choose, only_where, zero_where
 *   lookup                   where HAS_TABLES: table[index's low bits], from 2 * LANES entries
 *   times_power_of_two       where HAS_TABLES: x * 2^floor(exponent)
 *   load_*, store_*          unaligned, but for store_streaming */
#ifndef END_TARGET
#define END_TARGET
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
#endif

/* `result`, but NaN where x is: comparisons alone would lose it. */
INLINE vec keep_nan(vec x, vec result) { return choose(is_nan(x), x, result); }

/* weight * x, where a zero weight wins over an infinite x. */
INLINE vec weighted(vec weight, vec x) { return zero_where(is_zero(weight), mul(weight, x)); }

/* c - a*b for a no larger than a moderate c. Unfused, a*b could flush to zero beside a tiny c. */
INLINE vec sub_share(vec c, vec a, vec b) {
    if (HAS_FMA) return sub_product(c, a, b);
    vec lift =
        only_where(less(magnitude(c), splat(0x1p-100)), splat_bits((real_bits)32 << MANTISSA_BITS));
    vec up = bits_add(splat(1), lift), down = bits_sub(splat(1), lift);
    return mul(sub_product(mul(c, up), mul(a, up), b), down);
}

#if PRECISION == 32
/* Rounds to nearest even. A NaN has to be kept from carrying into the sign. */
INLINE void store_bfloat16(void *to, vec x) {
    vec odd = bit_and(shift_right(x, 16), splat_bits(1));
    vec bias = only_where(equal(x, x), bits_add(odd, splat_bits(0x7FFF)));
    store_truncated_bfloat16(to, bits_add(x, bias));
}
#endif
