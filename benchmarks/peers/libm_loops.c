/* The smooth set as anyone would write it over libm: the portable back end's yardstick.
   REAL is float or double, and <tgmath.h> picks the functions to match. */
#include <stddef.h>
#include <tgmath.h>

typedef REAL real;

#define LOOP(name, formula)                                                                        \
    void loop_##name(const real *input, real *output, size_t rows, size_t length) {                \
        for (size_t i = 0; i < rows * length; i++) {                                               \
            real x = input[i];                                                                     \
            output[i] = (formula);                                                                 \
        }                                                                                          \
    }

LOOP(exponential, exp(x))
LOOP(sigmoid, 1 / (1 + exp(-x)))
LOOP(tanh, tanh(x))
LOOP(elu, x > 0 ? x : expm1(x))
LOOP(selu, (real)1.0507009873554805 * (x > 0 ? x : (real)1.6732632423543772 * expm1(x)))
LOOP(gelu, x / 2 * (1 + erf(x * (real)0.7071067811865476)))
LOOP(gelu_tanh, x / 2 * (1 + tanh((real)0.7978845608028654 * (x + (real)0.044715 * x * x * x))))
LOOP(swish, x / (1 + exp(-x)))
LOOP(softplus, log1p(exp(x)))
LOOP(log_sigmoid, -log1p(exp(-x)))
LOOP(mish, tanh(log1p(exp(x))) * x)

void loop_softmax(const real *x, real *y, size_t rows, size_t length) {
    for (size_t row = 0; row < rows; row++, x += length, y += length) {
        real largest = x[0], total = 0;
        for (size_t i = 1; i < length; i++) largest = x[i] > largest ? x[i] : largest;
        for (size_t i = 0; i < length; i++) total += y[i] = exp(x[i] - largest);
        for (size_t i = 0; i < length; i++) y[i] /= total;
    }
}
