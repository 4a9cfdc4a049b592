/* The optimisers' updates, as element-wise kernels over the flat parameter vector. */

INLINE vec moving_average(vec average, vec sample, vec decay) {
    return mul_add(decay, average, mul(sub(splat(1), decay), sample));
}

/* (weights, gradient, mean, mean square; step size, beta1, beta2, epsilon). The step size holds
 * the bias correction. */
INLINE void adam_update(const vec *in, const vec *param, vec *out) {
    out[1] = moving_average(in[2], in[1], param[1]);
    out[2] = moving_average(in[3], square(in[1]), param[2]);
    out[0] = sub_product(in[0], param[0], divide(out[1], add(square_root(out[2]), param[3])));
}

/* (weights, gradient, velocity; learning rate, momentum) */
INLINE void momentum_update(const vec *in, const vec *param, vec *out, bool nesterov) {
    out[1] = sub_product(mul(param[1], in[2]), param[0], in[1]);
    out[0] = add(in[0], nesterov ? sub_product(mul(param[1], out[1]), param[0], in[1]) : out[1]);
}

/* (gradient, weights; rate): adds the gradient of the L2 penalty. */
INLINE vec decayed_gradient(const vec *in, const vec *param) {
    return mul_add(param[0], in[1], in[0]);
}

#define OPTIMIZER_KERNELS(X)                                                                       \
    X(weight_decay, 2, 1, 1, NO_TRAITS, out[0] = decayed_gradient(in, param))                      \
    X(adam_step, 4, 4, 3, NO_TRAITS, adam_update(in, param, out))                                  \
    X(momentum_step, 3, 2, 2, NO_TRAITS, momentum_update(in, param, out, false))                   \
    X(nesterov_step, 3, 2, 2, NO_TRAITS, momentum_update(in, param, out, true))
