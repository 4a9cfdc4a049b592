/* softmax, log_softmax and logsumexp, with their gradients. */
#include "overlap.h"

DEFINE_PASS(PROBABILITIES, READS_EXPONENTIALS | WRITES_OUT, e, none) {
    return just(probability(r, e));
}

DEFINE_PIPELINE(SOFTMAX_PIPELINE, QUICK_EXPONENTIALS, settle_factor, PROBABILITIES)

static void softmax(block *b) {
    find_probabilities(b, can_be_quick(b));
    sweep(b, &PROBABILITIES);
}

/* scale (y dy - y sum(y dy)). The difference without y could overflow. */
INLINE outcome softmax_gradient(const row *r, vec y, vec dy) {
    return just(mul(sub(mul(y, dy), mul(y, r->of[OFFSET])), r->scale));
}

DEFINE_PASS(MEAN_OF_DY, READS_EXPONENTIALS | READS_SECOND | SUMS, e, dy) {
    return just(mul(probability(r, e), dy));
}
DEFINE_PASS(SOFTMAX_GRADIENT, READS_EXPONENTIALS | READS_SECOND | WRITES_OUT, e, dy) {
    return softmax_gradient(r, probability(r, e), dy);
}
DEFINE_PAIR(SOFTMAX_PAIR, MEAN_OF_DY, SOFTMAX_GRADIENT)

static void softmax_backward(block *b) {
    find_probabilities(b, false);
    sweep_pair(b, &SOFTMAX_PAIR);
}

DEFINE_PASS(DOT_PRODUCT, READS_SECOND | SUMS, y, dy) { return just(mul(y, dy)); }
DEFINE_PASS(SOFTMAX_GRADIENT_FROM_OUTPUT, READS_SECOND | WRITES_OUT, y, dy) {
    return softmax_gradient(r, y, dy);
}
DEFINE_PAIR(SOFTMAX_OUTPUT_PAIR, DOT_PRODUCT, SOFTMAX_GRADIENT_FROM_OUTPUT)

static void softmax_backward_from_output(block *b) {
    b->given_output = true;
    b->dropped_input = 0;
    sweep_pair(b, &SOFTMAX_OUTPUT_PAIR);
}

/* Two terms of one sign, so nothing cancels. */
DEFINE_PASS(LOG_PROBABILITIES, WRITES_OUT, z, none) {
    return just(sub(sub(z, r->of[ORIGIN]), r->of[OFFSET]));
}

static void settle_logarithm(block *b) {
    EACH_ROW_VECTOR(b, k) {
        set(b, ORIGIN, k, get(b, LARGEST, k));
        set(b, OFFSET, k, log1p_positive(excess_over_one(b, k)));
    }
}

DEFINE_PIPELINE(LOG_SOFTMAX_PIPELINE, QUICK_LESSER_EXPONENTIALS, settle_logarithm,
                LOG_PROBABILITIES)

static void log_softmax(block *b) {
    b->dropped_result = -INFINITY;
    sum_lesser_exponentials(b, can_be_quick(b));
    settle_logarithm(b);
    sweep(b, &LOG_PROBABILITIES);
}

DEFINE_PASS(SUM_OF_DY, READS_SECOND | SUMS, unread, dy) {
    (void)unread;
    return just(dy);
}

/* scale (dy - softmax(z) sum(dy)) */
DEFINE_PASS(LOG_SOFTMAX_GRADIENT, READS_EXPONENTIALS | READS_SECOND | WRITES_OUT, e, dy) {
    return just(mul(sub_product(dy, probability(r, e), r->of[OFFSET]), r->scale));
}
DEFINE_PASS(LOG_SOFTMAX_GRADIENT_FROM_OUTPUT, READS_SECOND | WRITES_OUT, y, dy) {
    return just(mul(sub_product(dy, exp_whole(exp_split_any(y)), r->of[OFFSET]), r->scale));
}
DEFINE_PAIR(LOG_SOFTMAX_PAIR, SUM_OF_DY, LOG_SOFTMAX_GRADIENT)

static void log_softmax_backward(block *b) {
    find_probabilities(b, false);
    sweep_pair(b, &LOG_SOFTMAX_PAIR);
}

DEFINE_PAIR(LOG_SOFTMAX_OUTPUT_PAIR, SUM_OF_DY, LOG_SOFTMAX_GRADIENT_FROM_OUTPUT)

static void log_softmax_backward_from_output(block *b) {
    b->given_output = true;
    b->dropped_input = -INFINITY;
    sweep_pair(b, &LOG_SOFTMAX_OUTPUT_PAIR);
}

DEFINE_PASS(SUM_OF_NANS, SUMS, z, none) { return just(only_where(is_nan(z), z)); }

static void logsumexp(block *b) {
    const vec infinity = splat(INFINITY);
    bool has_infinity = false;
    bool quick = can_be_quick(b);
    sum_exponentials(b, quick);
    EACH_ROW_VECTOR(b, k) {
        vec excess = mul_add(total(b, k), splat(quick ? 1 : UNBOOST), splat(-1));
        set(b, OFFSET, k, add(get(b, LARGEST, k), log1p_positive(excess)));
        has_infinity |= any(equal(get(b, LARGEST, k), infinity));
    }
    /* +inf has made its row NaN, which is right only if there is a NaN in it. */
    if (has_infinity) {
        sweep(b, &SUM_OF_NANS);
        EACH_ROW_VECTOR(b, k) {
            mask infinite = equal(get(b, LARGEST, k), infinity);
            set(b, OFFSET, k, choose(infinite, add(infinity, total(b, k)), get(b, OFFSET, k)));
        }
    }
    move_per_row(WRITING, b, OFFSET, FA_ROW_RESULTS);
}

DEFINE_PASS(WEIGHTED_PROBABILITIES, READS_EXPONENTIALS | WRITES_OUT, e, none) {
    return just(mul(probability(r, e), r->of[WEIGHT]));
}

static void logsumexp_backward(block *b) {
    find_probabilities(b, false);
    move_per_row(READING, b, WEIGHT, FA_ROW_WEIGHTS);
    sweep(b, &WEIGHTED_PROBABILITIES);
}
