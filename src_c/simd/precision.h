/* The scalar type of a target file, which defines PRECISION as 32 or 64. A target for the half
 * types computes in float32, but with the shorter polynomials of ACCURACY 16. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "../runtime/compiler.h"

#ifndef ACCURACY
#define ACCURACY PRECISION
#endif

#if PRECISION == 32
typedef float real;
typedef uint32_t real_bits;
#define BY_PRECISION(for_float32, for_float64) for_float32
#else
typedef double real;
typedef uint64_t real_bits;
#define BY_PRECISION(for_float32, for_float64) for_float64
#endif

#define MANTISSA_BITS BY_PRECISION(23, 52)
#define EXPONENT_BIAS BY_PRECISION(127, 1023)
#define MAX_FINITE BY_PRECISION(FLT_MAX, DBL_MAX)
#define EPSILON BY_PRECISION(FLT_EPSILON, DBL_EPSILON)
