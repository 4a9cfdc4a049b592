/* The optimisers' updates, as element-wise kernels over the flat parameter vector. */

/* Intel CPUs stall on a subnormal operand or result, and a moment whose gradient has died decays
 * towards them. So moments become 0 while they are still far enough above to be multiplied. */
#define SMALLEST_ROOT BY_PRECISION(0x1p-61, 0x1p-509) /* of a mean square */
#define SMALLEST_MOMENT BY_PRECISION(0x1p-85, 0x1p-562)

INLINE vec zero_below(vec bound, vec x) { return zero_where(less(magnitude(x), bound), x); }

/* (weights, gradient, mean, mean square; step size, 1 - beta1, sqrt(1 - beta2), epsilon).
 * The step size holds the bias correction. A beta itself could round to 1 in float32. */
INLINE void adam_update(const vec *in, const vec *param, vec *out) {
    vec root = splat(SMALLEST_ROOT);
    /* A gradient too small for the mean square stays out of the mean too, and epsilon covers a
     * mean square that was set to 0. Otherwise a tiny epsilon would give huge steps. */
    vec gradient = zero_below(divide(root, param[2]), in[1]);
    vec epsilon = at_least(param[3], root);
    vec mean = mul_add(sub(splat(1), param[1]), in[2], mul(param[1], gradient));
    vec mean_square =
        mul_add(sub(splat(1), square(param[2])), in[3], square(mul(param[2], gradient)));
    out[1] = zero_below(splat(SMALLEST_MOMENT), mean);
    out[2] = zero_where(less(mean_square, square(root)), mean_square);
    out[0] = sub_product(in[0], param[0], divide(out[1], add(square_root(out[2]), epsilon)));
}

/* (weights, gradient, velocity; learning rate, momentum) */
INLINE void momentum_update(const vec *in, const vec *param, vec *out, bool nesterov) {
    vec smallest = splat(SMALLEST_MOMENT), gradient = zero_below(smallest, in[1]);
    out[1] = zero_below(smallest, sub_product(mul(param[1], in[2]), param[0], gradient));
    out[0] = add(in[0], nesterov ? sub_product(mul(param[1], out[1]), param[0], gradient) : out[1]);
}

/* (gradient, weights; rate): adds the gradient of the L2 penalty. */
INLINE vec decayed_gradient(const vec *in, const vec *param) {
    return mul_add(param[0], in[1], in[0]);
}

#define SETTING(name) PARAM(name, FA_ANY)
#define MOMENTUM_KERNEL(X, name, nesterov)                                                         \
    X(name, "optimizer", #name, SLOTS(DATA(weights), DATA(gradient), DATA(velocity)),              \
      SLOTS(SETTING(learning_rate), SETTING(momentum)),                                            \
      SLOTS(OUTPUT(new_weights), OUTPUT(new_velocity)), NO_TRAITS,                                 \
      momentum_update(in, param, out, nesterov))

#define OPTIMIZER_KERNELS(X)                                                                       \
    X(weight_decay, "optimizer", "weight_decay", SLOTS(DATA(gradient), DATA(weights)),             \
      SLOTS(SETTING(rate)), ONE_OUTPUT, NO_TRAITS, out[0] = decayed_gradient(in, param))           \
    X(adam_step, "optimizer", "adam_step",                                                         \
      SLOTS(DATA(weights), DATA(gradient), DATA(mean), DATA(square)),                              \
      SLOTS(SETTING(size), SETTING(beta1), SETTING(beta2), SETTING(epsilon)),                      \
      SLOTS(OUTPUT(new_weights), OUTPUT(new_mean), OUTPUT(new_square)), NO_TRAITS,                 \
      adam_update(in, param, out))                                                                 \
    MOMENTUM_KERNEL(X, momentum_step, false)                                                       \
    MOMENTUM_KERNEL(X, nesterov_step, true)
