/* The rows of a family's registry. Each stands for one or more kernels, which it passes to X as
 * (name, data operands, parameters, outputs, traits, statement). */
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
    (kind == UNIT_PARAMS ? mul(slope, dy)                                                          \
                         : zero_where(both(is_zero(param[0]), is_zero(slope)), mul(slope, dy)))

#define VALUE_TRAITS (KEEPS_TINY | COPIES)
#define THREE_FORMS(X, name, params, chain, traits, value, slope)                                  \
    X(name, 1, params, 1, traits, out[0] = value)                                                  \
    X(name##_derivative, 1, params, 1, (traits) & ~VALUE_TRAITS, out[0] = slope)                   \
    X(name##_backward, 2, params, 1, (traits) & ~VALUE_TRAITS, vec factor = slope;                 \
      out[0] = chain(factor, in[1]))

/* From name_value(x, params...) and name_derivative(x, params...). */
#define ACTIVATION(X, name, params, chain) TUNED_ACTIVATION(X, name, params, chain, NO_TRAITS)
#define TUNED_ACTIVATION(X, name, params, chain, traits)                                           \
    THREE_FORMS(X, name, params, chain, traits, APPLY(name##_value, params, in[0]),                \
                APPLY(name##_derivative, params, in[0]))

/* For one parameter that is usually 1: there unit_value(x) and unit_derivative(x) take over,
 * and have to give the same bits. */
#define ACTIVATION_WITH_UNIT(X, name, unit, chain, traits)                                         \
    THREE_FORMS(X, name, 1, chain, (traits) | HAS_UNIT_LOOP,                                       \
                kind == UNIT_PARAMS ? unit##_value(in[0]) : name##_value(in[0], param[0]),         \
                kind == UNIT_PARAMS ? unit##_derivative(in[0])                                     \
                                    : name##_derivative(in[0], param[0]))

/* `slope` gives the derivative from the output y. */
#define FROM_OUTPUT(X, name, slope)                                                                \
    X(name##_backward_from_output, 2, 0, 1, NO_TRAITS, out[0] = mul(slope(in[0]), in[1]))

/* `slope` gives the derivative in the one parameter, which is called `parameter`. */
#define PARAM_GRAD(X, name, parameter, slope, chain)                                               \
    X(name##_##parameter##_grad, 2, 1, 1, NO_TRAITS, vec term = slope(in[0], param[0]);            \
      out[0] = chain(term, in[1]))

/* formula(gate) * value. Backward takes gate, value and dy. Each of its outputs is also a kernel
 * of its own, for containers that cannot run a ufunc with two. */
#define GATE_GRADIENT(formula, chain)                                                              \
    vec slope = formula##_derivative(in[0]), factor = chain(slope, in[2]);                         \
    out[0] = chain(factor, in[1])
#define VALUE_GRADIENT(formula) mul(formula##_value(in[0]), in[2])
#define GATED(X, name, formula, chain) TUNED_GATED(X, name, formula, chain, NO_TRAITS)
#define TUNED_GATED(X, name, formula, chain, traits)                                               \
    X(name, 2, 0, 1, traits, out[0] = mul(formula##_value(in[0]), in[1]))                          \
    X(name##_gate_backward, 3, 0, 1, traits, GATE_GRADIENT(formula, chain))                        \
    X(name##_value_backward, 3, 0, 1, traits, out[0] = VALUE_GRADIENT(formula))                    \
    X(name##_backward, 3, 0, 2, traits, GATE_GRADIENT(formula, chain);                             \
      out[1] = VALUE_GRADIENT(formula))

#endif
