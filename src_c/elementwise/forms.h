/* The kinds of row in a family's registry. Each stands for one or more forms, which it passes to X
 * as (name, activation, method, data, parameters, outputs, traits, step). The step is the body of a
 * function of (in, param, out, unit, near): see DEFINE_KERNEL. */
#ifndef FA_FORMS_H
#define FA_FORMS_H

#include "loop.h"

/* formula(in[0], param[0], param[1], ...) */
#define APPLY(formula, params, in, param) formula(in[0] JOIN(ARGUMENTS_, LENGTH_OF(params))(param))
#define ARGUMENTS_0(p)
#define ARGUMENTS_1(p) ARGUMENTS_0(p), p[0]
#define ARGUMENTS_2(p) ARGUMENTS_1(p), p[1]
#define ARGUMENTS_3(p) ARGUMENTS_2(p), p[2]
#define ARGUMENTS_4(p) ARGUMENTS_3(p), p[3]
#define ARGUMENTS_5(p) ARGUMENTS_4(p), p[4]
#define ARGUMENTS_6(p) ARGUMENTS_5(p), p[5]
#define ARGUMENTS_7(p) ARGUMENTS_6(p), p[6]
#define ARGUMENTS_8(p) ARGUMENTS_7(p), p[7]

/* How `backward` joins dy and the slope. On a flat piece it is 0 even for an infinite dy; a slope
 * that merely underflowed is not flat. */
#define SMOOTH(slope, dy, param, unit) mul(slope, dy)
#define FLAT_AT_ZERO_SLOPE(slope, dy, param, unit) weighted(slope, dy)
#define FLAT_AT_ZERO_PARAM(slope, dy, param, unit)                                                 \
    (unit ? mul(slope, dy) : zero_where(both(is_zero(param[0]), is_zero(slope)), mul(slope, dy)))

#define X_ALONE SLOTS(DATA(x))
#define X_AND_DY SLOTS(DATA(x), DATA(dy))
#define ONE_OUTPUT SLOTS(OUTPUT(out))

#define VALUE_TRAITS (HAS_HALF_LOOP | COPIES | NEAR_TRAITS)
#define DERIVED_FORMS(X, name, params, chain, traits, value, slope, bend)                          \
    X(name, #name, "", X_ALONE, params, ONE_OUTPUT, traits, out[0] = value)                        \
    X(name##_derivative, #name, "derivative", X_ALONE, params, ONE_OUTPUT,                         \
      (traits) & ~VALUE_TRAITS, out[0] = slope)                                                    \
    X(name##_second_derivative, #name, "second_derivative", X_ALONE, params, ONE_OUTPUT, COMPACT,  \
      out[0] = bend)                                                                               \
    X(name##_backward, #name, "backward", X_AND_DY, params, ONE_OUTPUT, (traits) & ~VALUE_TRAITS,  \
      vec factor = slope;                                                                          \
      out[0] = chain(factor, in[1], param, unit))

#define NO_BEND keep_nan(in[0], splat(0))

/* From name_value, name_derivative and name_second_derivative, each of (x, params...). */
#define ACTIVATION(X, name, params, chain) TUNED_ACTIVATION(X, name, params, chain, NO_TRAITS)
#define TUNED_ACTIVATION(X, name, params, chain, traits)                                           \
    DERIVED_FORMS(X, name, params, chain, traits, APPLY(name##_value, params, in, param),          \
                  APPLY(name##_derivative, params, in, param),                                     \
                  APPLY(name##_second_derivative, params, in, param))

/* The same without a second derivative to write. */
#define PIECEWISE_LINEAR(X, name, params)                                                          \
    TUNED_PIECEWISE_LINEAR(X, name, params, FLAT_AT_ZERO_SLOPE, NO_TRAITS)
#define TUNED_PIECEWISE_LINEAR(X, name, params, chain, traits)                                     \
    DERIVED_FORMS(X, name, params, chain, traits, APPLY(name##_value, params, in, param),          \
                  APPLY(name##_derivative, params, in, param), NO_BEND)

/* For one parameter that is usually 1: there at_one_value(x) and at_one_derivative(x) take over. */
#define ACTIVATION_WITH_UNIT(X, name, params, at_one, chain, traits)                               \
    DERIVED_FORMS(X, name, params, chain, (traits) | HAS_UNIT_LOOP,                                \
                  unit ? at_one##_value(in[0]) : name##_value(in[0], param[0]),                    \
                  unit ? at_one##_derivative(in[0]) : name##_derivative(in[0], param[0]),          \
                  name##_second_derivative(in[0], param[0]))

/* For a value with a shorter way near zero: name_within(x, near). */
#define ACTIVATION_WITH_NEAR(X, name, reach, traits)                                               \
    DERIVED_FORMS(X, name, NO_SLOTS, SMOOTH, (traits) | NEAR_UP_TO(reach),                         \
                  name##_within(in[0], near), name##_derivative(in[0]),                            \
                  name##_second_derivative(in[0]))

/* `slope` gives the derivative from the output y. */
#define FROM_OUTPUT(X, name, slope)                                                                \
    X(name##_backward_from_output, #name, "backward_from_output", SLOTS(DATA(y), DATA(dy)),        \
      NO_SLOTS, ONE_OUTPUT, NO_TRAITS, out[0] = mul(slope(in[0]), in[1]))

/* Of (x, params...), formula_slope gives the derivative in the parameter `learned`, formula_mixed
 * its derivative in x, and formula_bend its derivative in the parameter again. To learn several,
 * pass X a row like the first with a sum for each. */
#define PARAM_GRAD(X, name, params, learned, formula, chain)                                       \
    PARAM_FORMS(X, name, params, learned, formula, chain, APPLY(formula##_bend, params, in, param))
#define LINEAR_PARAM_GRAD(X, name, params, learned, formula)                                       \
    PARAM_FORMS(X, name, params, learned, formula, FLAT_AT_ZERO_SLOPE, NO_BEND)
#define PARAM_FORMS(X, name, params, learned, formula, chain, bend)                                \
    X(name##_##learned##_grad, #name, "param_grads", X_AND_DY, params,                             \
      SLOTS(SLOT(learned, FA_SUM)), NO_TRAITS,                                                     \
      vec term = APPLY(formula##_slope, params, in, param);                                        \
      out[0] = chain(term, in[1], param, unit))                                                    \
    X(name##_d_x_##learned, #name, "_d_x_" #learned, X_ALONE, params, ONE_OUTPUT, COMPACT,         \
      out[0] = APPLY(formula##_mixed, params, in, param))                                          \
    X(name##_d_##learned##_##learned, #name, "_d_" #learned "_" #learned, X_ALONE, params,         \
      ONE_OUTPUT, COMPACT, out[0] = bend)

/* formula_value(gate) * value */
#define GATED(X, name, formula, chain) TUNED_GATED(X, name, formula, chain, NO_TRAITS)
#define TUNED_GATED(X, name, formula, chain, traits)                                               \
    X(name, #name, "", SLOTS(DATA(gate), DATA(value)), NO_SLOTS, ONE_OUTPUT, traits,               \
      out[0] = mul(formula##_value(in[0]), in[1]))                                                 \
    X(name##_backward, #name, "backward", SLOTS(DATA(gate), DATA(value), DATA(dy)), NO_SLOTS,      \
      SLOTS(OUTPUT(dgate), OUTPUT(dvalue)), traits, vec slope = formula##_derivative(in[0]),       \
      factor = chain(slope, in[2], param, unit);                                                   \
      out[0] = chain(factor, in[1], param, unit); out[1] = mul(formula##_value(in[0]), in[2]))

#endif
