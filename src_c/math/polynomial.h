/* Polynomials, whole and in pieces. */
#ifndef FA_POLYNOMIAL_H
#define FA_POLYNOMIAL_H

#include "coefficients.h"

/* Adding this rounds to an integer, which then sits in the low bits of the sum. */
#define ROUNDING_SHIFT BY_PRECISION(0x1.8p23, 0x1.8p52)

INLINE vec horner(const real *coefficients, int count, vec x) {
    vec sum = splat(coefficients[count - 1]);
    UNROLLED for (int k = count - 2; k >= 0; k--) sum = mul_add(sum, x, splat(coefficients[k]));
    return sum;
}
#define POLYNOMIAL(coefficients, x) horner(coefficients, COUNT_OF(coefficients), x)

#if HAS_TABLES
#define TABLE_SIZE (2 * LANES)

INLINE vec horner_by_piece(const real *table, int count, vec piece, vec x) {
    vec sum = lookup(table + (count - 1) * TABLE_SIZE, piece);
    UNROLLED for (int k = count - 2; k >= 0; k--) {
        sum = mul_add(sum, x, lookup(table + k * TABLE_SIZE, piece));
    }
    return sum;
}
#define PIECEWISE(table, piece, x) horner_by_piece(table, COUNT_OF(table) / TABLE_SIZE, piece, x)
#endif

/* In float64 the pieces would need degree 12 and more, and a division is faster. */
#define HAS_OCTAVE_PIECES (HAS_TABLES && PRECISION == 32)

#if HAS_OCTAVE_PIECES
/* For 0 <= x < 15. The exponent and top three mantissa bits of x + 1 name the piece. */
INLINE vec horner_by_octave(const real *table, int count, vec x) {
    vec shifted = add(x, splat(1));
    vec start = sub(bit_and(shifted, splat_bits(0xFFF00000)), splat(1));
    return horner_by_piece(table, count, shift_right(shifted, 20), sub(x, start));
}
#define OCTAVE_PIECES(table, x) horner_by_octave(table, COUNT_OF(table) / TABLE_SIZE, x)
#endif

#endif
