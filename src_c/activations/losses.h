/* sigmoid_cross_entropy: no * softplus(x) + yes * softplus(-x), with the weights no = 1 - target
 * and yes = pos_weight * target. Its terms have one sign, so nothing cancels. */
#include "../math/exp.h"
#include "../math/log1p.h"

typedef struct {
    vec loss, slope;
} binary_loss;

INLINE binary_loss sigmoid_cross_entropy(vec x, vec target, vec pos_weight) {
    vec no = sub(splat(1), target), yes = mul(pos_weight, target);
    mask says_yes = is_positive(x);
    vec wrong = choose(says_yes, no, yes), right = choose(says_yes, yes, no);
    vec decay = exp_nonpositive(minus_magnitude(x));
    vec away = divide(sub_product(wrong, right, decay), add(splat(1), decay));
    return (binary_loss){mul_add(add(no, yes), log1p_unit(decay), weighted(wrong, magnitude(x))),
                         choose(says_yes, away, negate(away))};
}

#define BINARY_LOSS_FORM(X, name, method, data, outputs, step)                                     \
    X(name, "sigmoid_cross_entropy", method, data,                                                 \
      SLOTS(PARAM(pos_weight, FA_MODERATE_NOT_NEGATIVE)), outputs, NO_TRAITS,                      \
      binary_loss found = sigmoid_cross_entropy(in[0], in[1], param[0]);                           \
      step)

#define LOSS_KERNELS(X)                                                                            \
    BINARY_LOSS_FORM(X, sigmoid_cross_entropy, "", SLOTS(DATA(logits), TARGET(targets)),           \
                     ONE_OUTPUT, out[0] = found.loss)                                              \
    BINARY_LOSS_FORM(X, sigmoid_cross_entropy_backward, "backward",                                \
                     SLOTS(DATA(logits), TARGET(targets), DATA(dy)), ONE_OUTPUT,                   \
                     out[0] = mul(found.slope, in[2]))                                             \
    BINARY_LOSS_FORM(X, sigmoid_cross_entropy_with_grad, "with_grad",                              \
                     SLOTS(DATA(logits), TARGET(targets)), SLOTS(OUTPUT(loss), OUTPUT(gradient)),  \
                     out[0] = found.loss;                                                          \
                     out[1] = found.slope)
