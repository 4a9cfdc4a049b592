/* sin and cos by x = n pi + r, with pi in three parts. Lanes past SIN_REACH go to libm. */
#ifndef FA_SIN_H
#define FA_SIN_H

#include "polynomial.h"

#define SIN_REACH 0x1p20

#if defined(__MINGW32__)
/* MinGW's own functions know only 66 bits of pi. These are the C runtime's. */
extern double (*__imp_sin)(double), (*__imp_cos)(double);
#define LIBM(name) __imp_##name
#else
#define LIBM(name) BY_PRECISION(name##f, name)
#endif

COLD void redo_far_lanes(real *results, const real *x, bool cosine) {
    for (int lane = 0; lane < LANES; lane++) {
        if (!(fabs(x[lane]) > SIN_REACH)) continue;
        results[lane] = (real)(cosine ? LIBM(cos)(x[lane]) : LIBM(sin)(x[lane]));
    }
}

INLINE vec sine_or_cosine(vec x, bool cosine) {
    vec inverse_pi = splat(0.31830988618379067), shift = splat(ROUNDING_SHIFT);
    vec shifted = add(cosine ? mul_add(x, inverse_pi, splat(0.5)) : mul(x, inverse_pi), shift);
    vec n = sub(sub(shifted, shift), splat(cosine ? 0.5 : 0));
    vec r = x;
    UNROLLED for (int part = 0; part < 3; part++) r = fused_mul_add(n, splat(-PI_PARTS[part]), r);
    vec squared = square(r);
    vec sine = mul_add(mul(squared, POLYNOMIAL(SIN_SERIES, squared)), r, r);
    vec result = bit_xor(clamp_magnitude(sine, splat(1)), shift_left(shifted, PRECISION - 1));
    /* Infinities are NaN already. */
    if (any(both(greater(magnitude(x), splat(SIN_REACH)), less(magnitude(x), splat(INFINITY))))) {
        real results[LANES], arguments[LANES];
        store(results, result);
        store(arguments, x);
        redo_far_lanes(results, arguments, cosine);
        result = load(results);
    }
    return result;
}

#endif
