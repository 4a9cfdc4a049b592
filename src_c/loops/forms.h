/* The rows of a family's registry. Each stands for one or more kernels, which it passes to X as
 * (name, data operands, parameters, outputs, statement). */
#ifndef FA_FORMS_H
#define FA_FORMS_H

#define WITH_0_PARAMS(x) x
#define WITH_1_PARAMS(x) x, param[0]
#define WITH_2_PARAMS(x) x, param[0], param[1]
#define APPLY(function, params, x) function(WITH_##params##_PARAMS(x))

/* How `backward` joins dy and the slope. On a flat piece it is 0 even for an infinite dy; a slope
 * that merely underflowed is not flat. */
#define SMOOTH(slope, dy) mul(slope, dy)
#define FLAT_AT_ZERO_SLOPE(slope, dy) weighted(slope, dy)
#define FLAT_AT_ZERO_PARAM(slope, dy)                                                              \
    zero_where(both(is_zero(param[0]), is_zero(slope)), mul(slope, dy))

/* From name_value(x, params...) and name_derivative(x, params...). */
#define ACTIVATION(X, name, params, chain) ACTIVATION_LIKE(X, name, name, params, chain)
#define ACTIVATION_LIKE(X, name, formula, params, chain)                                           \
    X(name, 1, params, 1, out[0] = APPLY(formula##_value, params, in[0]))                          \
    X(name##_derivative, 1, params, 1, out[0] = APPLY(formula##_derivative, params, in[0]))        \
    X(name##_backward, 2, params, 1, vec slope = APPLY(formula##_derivative, params, in[0]);       \
      out[0] = chain(slope, in[1]))

/* `slope` gives the derivative from the output y. */
#define FROM_OUTPUT(X, name, slope)                                                                \
    X(name##_backward_from_output, 2, 0, 1, out[0] = mul(slope(in[0]), in[1]))

/* `slope` gives the derivative in the one parameter, which is called `parameter`. */
#define PARAM_GRAD(X, name, parameter, slope, chain)                                               \
    X(name##_##parameter##_grad, 2, 1, 1, vec term = slope(in[0], param[0]);                       \
      out[0] = chain(term, in[1]))

/* formula(gate) * value. Backward takes gate, value and dy. Each of its outputs is also a kernel
 * of its own, for containers that cannot run a ufunc with two. */
#define GATE_GRADIENT(formula, chain) chain(formula##_derivative(in[0]), mul(in[1], in[2]))
#define VALUE_GRADIENT(formula) mul(formula##_value(in[0]), in[2])
#define GATED(X, name, formula, chain)                                                             \
    X(name, 2, 0, 1, out[0] = mul(formula##_value(in[0]), in[1]))                                  \
    X(name##_gate_backward, 3, 0, 1, out[0] = GATE_GRADIENT(formula, chain))                       \
    X(name##_value_backward, 3, 0, 1, out[0] = VALUE_GRADIENT(formula))                            \
    X(name##_backward, 3, 0, 2, out[0] = GATE_GRADIENT(formula, chain);                            \
      out[1] = VALUE_GRADIENT(formula))

#endif
