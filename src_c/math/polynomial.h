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

/* On AVX2 and NEON, a lookup for each coefficient takes longer than a division. */
#if TABLE_SIZE > 8
/* The table has a row of TABLE_SIZE entries for each power. */
INLINE vec piece_polynomial(const real *table, int count, vec piece, vec x) {
    vec sum = lookup(table + (count - 1) * TABLE_SIZE, piece);
    UNROLLED for (int k = count - 2; k >= 0; k--) sum =
        mul_add(sum, x, lookup(table + k * TABLE_SIZE, piece));
    return sum;
}
#define PIECEWISE(table, piece, x) piece_polynomial(table, COUNT_OF(table) / TABLE_SIZE, piece, x)
#endif

/* In float64 the pieces would need degree 12 and more, and a division is faster. */
#define HAS_OCTAVE_PIECES (TABLE_SIZE > 8 && PRECISION == 32)

#if HAS_OCTAVE_PIECES
/* The pieces span four octaves of scale * x + origin or, with no scale, 16 of x^2 + origin. The
 * exponent and top mantissa bits of that position name the piece. */
#define OCTAVE_PIECES(name, x) PIECEWISE(name##_PIECES, octave_piece(name##_LAYOUT, x), x)

INLINE vec octave_position(real scale, real origin, vec x) {
    return scale == 1 ? add(x, splat(origin)) : mul_add(x, scale ? splat(scale) : x, splat(origin));
}
INLINE vec octave_piece(real scale, real origin, vec x) {
    vec position = octave_position(scale, origin, x);
    return scale ? shift_right(position, MANTISSA_BITS - 3)
                 : shift_right(position, MANTISSA_BITS - 1);
}
#endif

#endif
