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

enum { NEVER = 0, AFTER_NAN = -1 };
#define BEYOND(reach) (reach)

/* X(name, number of inputs, when to be `careful`, result from the inputs a to e). It is
 * careful NEVER, or AFTER_NAN in a first try at the block, or where |a + b| is BEYOND a reach.
 *
 * A row named INNER_OUTER does OUTER(INNER(...), ...) in one pass with the same roundings. Programs
 * use any such row that they find here. */
#define PRIMITIVES(X)                                                                              \
    X(copy, 1, NEVER, a)                                                                           \
    X(add, 2, NEVER, add(a, b))                                                                    \
    X(subtract, 2, NEVER, sub(a, b))                                                               \
    X(scale, 2, NEVER, mul(a, b))                                                                  \
    X(square, 1, NEVER, square(a))                                                                 \
    X(multiply, 2, AFTER_NAN, times(a, b, careful))                                                \
    X(divide, 2, NEVER, divide(a, b))                                                              \
    X(chain, 2, AFTER_NAN, chain(a, b, careful))                                                   \
    X(over, 2, AFTER_NAN, over(a, b, careful))                                                     \
    X(weigh, 2, AFTER_NAN, weigh(a, b, careful))                                                   \
    X(keep_nan, 3, NEVER, keep_nan(b, keep_nan(c, a)))                                             \
    X(maximum, 2, NEVER, keep_nan(b, at_least(a, b)))                                              \
    X(minimum, 2, NEVER, keep_nan(b, at_most(a, b)))                                               \
    X(where_less, 4, NEVER, choose(less(a, b), c, d))                                              \
    X(where_less_equal, 4, NEVER, choose(less_equal(a, b), c, d))                                  \
    X(where_equal, 4, NEVER, choose(equal(a, b), c, d))                                            \
    X(sign, 1, NEVER, signum(a))                                                                   \
    X(sqrt, 1, NEVER, square_root(a))                                                              \
    X(expm1, 1, NEVER, exp_minus_one(a))                                                           \
    X(log, 1, NEVER, logarithm(a))                                                                 \
    X(log1p, 1, NEVER, log_one_plus(a))                                                            \
    X(power, 2, NEVER, real_power(a, b))                                                           \
    X(erf, 1, NEVER, error_function(a))                                                            \
    X(erf_slope, 1, NEVER, error_function_slope(a))                                                \
    X(scale_add, 3, NEVER, add(mul(a, b), c))                                                      \
    X(multiply_add, 3, AFTER_NAN, add(times(a, b, careful), c))                                    \
    X(square_add, 2, NEVER, add(square(a), b))                                                     \
    X(square_multiply, 2, AFTER_NAN, times(square(a), b, careful))                                 \
    X(square_multiply_add, 3, AFTER_NAN, add(times(square(a), b, careful), c))                     \
    X(square_add_sqrt, 2, NEVER, square_root(add(square(a), b)))                                   \
    X(square_multiply_add_sqrt, 3, AFTER_NAN, square_root(add(times(square(a), b, careful), c)))   \
    X(add_gelu, 2, BEYOND(GELU_NEAR), gelu_within(add(a, b), !careful))                            \
    X(add_gelu_tanh, 2, BEYOND(GELU_TANH_NEAR), gelu_tanh_within(add(a, b), !careful))             \
    X(chain_add, 3, AFTER_NAN, add(chain(a, b, careful), c))                                       \
    X(chain_chain, 3, AFTER_NAN, chain(chain(a, b, careful), c, careful))                          \
    X(chain_add_weigh, 4, AFTER_NAN, weigh(add(chain(a, b, careful), c), d, careful))              \
    X(chain_keep_nan, 4, AFTER_NAN, keep_nan(c, keep_nan(d, chain(a, b, careful))))                \
    X(chain_keep_nan_weigh, 5, AFTER_NAN,                                                          \
      weigh(keep_nan(c, keep_nan(d, chain(a, b, careful))), e, careful))                           \
    X(keep_nan_weigh, 4, AFTER_NAN, weigh(keep_nan(b, keep_nan(c, a)), d, careful))

#endif
