/* Polynomials, whole and in pieces. */
#ifndef FA_POLYNOMIAL_H
#define FA_POLYNOMIAL_H

#include "coefficients.h"

/* Adding this rounds to an integer, which then sits in the low bits of the sum. */
#define ROUNDING_SHIFT BY_PRECISION(0x1.8p23, 0x1.8p52)

#define MAX_TERMS 24

/* A long chain of dependent steps leaves the units idle, so its upper terms go in pairs. */
INLINE vec sum_powers(const vec *coefficients, int count, vec x) {
    int k = count - 1;
    vec sum = coefficients[k];
    if (count > 6) {
        vec squared = square(x);
        sum = mul_add(sum, x, coefficients[--k]);
        UNROLLED for (; k > 2; k -= 2) sum =
            mul_add(sum, squared, mul_add(coefficients[k - 1], x, coefficients[k - 2]));
    }
    UNROLLED for (; k > 0; k--) sum = mul_add(sum, x, coefficients[k - 1]);
    return sum;
}

INLINE vec polynomial(const real *coefficients, int count, vec x) {
    vec terms[MAX_TERMS];
    UNROLLED for (int k = 0; k < count; k++) terms[k] = splat(coefficients[k]);
    return sum_powers(terms, count, x);
}
#define POLYNOMIAL(coefficients, x) polynomial(coefficients, COUNT_OF(coefficients), x)

#if HAS_TABLES
#define TABLE_SIZE (2 * LANES)

INLINE vec piece_polynomial(const real *table, int count, vec piece, vec x) {
    vec terms[MAX_TERMS];
    UNROLLED for (int k = 0; k < count; k++) terms[k] = lookup(table + k * TABLE_SIZE, piece);
    return sum_powers(terms, count, x);
}
#define PIECEWISE(table, piece, x) piece_polynomial(table, COUNT_OF(table) / TABLE_SIZE, piece, x)
#endif

/* In float64 the pieces would need degree 12 and more, and a division is faster. */
#define HAS_OCTAVE_PIECES (HAS_TABLES && PRECISION == 32)

#if HAS_OCTAVE_PIECES
/* For 0 <= x < 15. The exponent and top three mantissa bits of x + 1 name the piece. */
INLINE vec octave_polynomial(const real *table, int count, vec x) {
    vec shifted = add(x, splat(1));
    vec start = sub(bit_and(shifted, splat_bits(0xFFF00000)), splat(1));
    return piece_polynomial(table, count, shift_right(shifted, 20), sub(x, start));
}
#define OCTAVE_PIECES(table, x) octave_polynomial(table, COUNT_OF(table) / TABLE_SIZE, x)
#endif

#endif
