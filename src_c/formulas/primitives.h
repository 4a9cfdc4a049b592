/* The steps of a formula that are not activations of the catalogue. */
#ifndef FA_PRIMITIVES_H
#define FA_PRIMITIVES_H

#include "../activations/self_gated.h"
#include "../math/erf.h"
#include "../math/log.h"
#include "../math/power.h"

/* In these four, `careful` turns some NaN results into 0 and changes nothing else. */

/* 0 * inf is 0, which is the limit of x * gate(x). */
INLINE vec times(vec a, vec b, bool careful) {
    vec y = mul(a, b), sum = add(a, b);
    return careful ? zero_where(both(is_nan(y), equal(sum, sum)), y) : y;
}
/* In the chain rule a zero also wins over a NaN, such as that of inf / inf further in. */
INLINE vec chain(vec a, vec b, bool careful) {
    vec y = mul(a, b);
    return careful ? zero_where(both(is_nan(y), either(is_zero(a), is_zero(b))), y) : y;
}
INLINE vec over(vec a, vec b, bool careful) {
    vec y = divide(a, b);
    return careful ? zero_where(both(is_nan(y), is_zero(a)), y) : y;
}
INLINE vec weigh(vec slope, vec dy, bool careful) {
    vec y = mul(slope, dy);
    return careful ? zero_where(both(is_nan(y), is_zero(slope)), y) : y;
}

INLINE vec signum(vec x) { return keep_nan(x, zero_where(is_zero(x), copy_sign(splat(1), x))); }

/* X(name, number of inputs, whether a block with a NaN is done again with `careful`, result from
 * the inputs a to e).
 *
 * A row named INNER_OUTER does OUTER(INNER(...), ...) in one pass with the same roundings. Programs
 * use any such row that they find here. */
#define PRIMITIVES(X)                                                                              \
    X(copy, 1, false, a)                                                                           \
    X(add, 2, false, add(a, b))                                                                    \
    X(subtract, 2, false, sub(a, b))                                                               \
    X(scale, 2, false, mul(a, b))                                                                  \
    X(square, 1, false, square(a))                                                                 \
    X(multiply, 2, true, times(a, b, careful))                                                     \
    X(divide, 2, false, divide(a, b))                                                              \
    X(chain, 2, true, chain(a, b, careful))                                                        \
    X(over, 2, true, over(a, b, careful))                                                          \
    X(weigh, 2, true, weigh(a, b, careful))                                                        \
    X(keep_nan, 3, false, keep_nan(b, keep_nan(c, a)))                                             \
    X(maximum, 2, false, keep_nan(b, at_least(a, b)))                                              \
    X(minimum, 2, false, keep_nan(b, at_most(a, b)))                                               \
    X(where_less, 4, false, choose(less(a, b), c, d))                                              \
    X(where_less_equal, 4, false, choose(less_equal(a, b), c, d))                                  \
    X(where_equal, 4, false, choose(equal(a, b), c, d))                                            \
    X(sign, 1, false, signum(a))                                                                   \
    X(sqrt, 1, false, square_root(a))                                                              \
    X(expm1, 1, false, exp_minus_one(a))                                                           \
    X(log, 1, false, logarithm(a))                                                                 \
    X(log1p, 1, false, log_one_plus(a))                                                            \
    X(power, 2, false, real_power(a, b))                                                           \
    X(erf, 1, false, error_function(a))                                                            \
    X(erf_slope, 1, false, error_function_slope(a))                                                \
    X(scale_add, 3, false, add(mul(a, b), c))                                                      \
    X(multiply_add, 3, true, add(times(a, b, careful), c))                                         \
    X(square_add, 2, false, add(square(a), b))                                                     \
    X(square_multiply, 2, true, times(square(a), b, careful))                                      \
    X(square_multiply_add, 3, true, add(times(square(a), b, careful), c))                          \
    X(square_add_sqrt, 2, false, square_root(add(square(a), b)))                                   \
    X(square_multiply_add_sqrt, 3, true, square_root(add(times(square(a), b, careful), c)))        \
    X(add_gelu, 2, false, gelu_value(add(a, b)))                                                   \
    X(add_gelu_tanh, 2, false, gelu_tanh_value(add(a, b)))                                         \
    X(chain_add, 3, true, add(chain(a, b, careful), c))                                            \
    X(chain_chain, 3, true, chain(chain(a, b, careful), c, careful))                               \
    X(chain_add_weigh, 4, true, weigh(add(chain(a, b, careful), c), d, careful))                   \
    X(chain_keep_nan, 4, true, keep_nan(c, keep_nan(d, chain(a, b, careful))))                     \
    X(chain_keep_nan_weigh, 5, true,                                                               \
      weigh(keep_nan(c, keep_nan(d, chain(a, b, careful))), e, careful))                           \
    X(keep_nan_weigh, 4, true, weigh(keep_nan(b, keep_nan(c, a)), d, careful))

#endif
