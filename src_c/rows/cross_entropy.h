/* -log_softmax(z)[label], and its gradient softmax(z) - onehot(label). */
#include "exponentials.h"

/* Leaves the loss in OFFSET. An ignored row gives 0, whatever it holds. */
static void find_losses(block *b) {
    const fa_row_options options = b->plan->options;
    EACH_ROW_VECTOR(b, k) {
        set(b, AT_LABEL, k, splat(0));
        set(b, COUNTED, k, splat(1));
    }
    if (options.ignoring)
        for (size_t k = 0; k < b->rows.count; k++)
            b->values[COUNTED][k] = b->labels[k] != options.ignore_index;
    sum_lesser_exponentials(b, !b->needs_only_exponentials && can_be_quick(b));
    EACH_ROW_VECTOR(b, k) {
        vec gap = sub(get(b, LARGEST, k), get(b, AT_LABEL, k));
        vec loss = add(gap, log1p_positive(excess_over_one(b, k)));
        set(b, OFFSET, k, zero_where(is_zero(get(b, COUNTED, k)), loss));
    }
}

DEFINE_PASS(LOSS_GRADIENT, READS_EXPONENTIALS | WRITES_OUT, e, none) {
    return just(zero_where(is_zero(r->of[COUNTED]), mul(probability(r, e), r->of[WEIGHT])));
}

/* At the label it is e^-loss - 1, which keeps its digits when the prediction is nearly sure. */
static void write_loss_gradient(block *b) {
    EACH_ROW_VECTOR(b, k) {
        vec sum = add(excess_over_one(b, k), splat(1));
        vec at_label = mul(expm1_nonpositive(negate(get(b, OFFSET, k))), get(b, WEIGHT, k));
        set(b, FACTOR, k, divide(splat(UNBOOST), sum));
        set(b, AT_LABEL, k, zero_where(is_zero(get(b, COUNTED, k)), at_label));
    }
    sweep(b, &LOSS_GRADIENT);
}

static void softmax_cross_entropy(block *b) {
    find_losses(b);
    move_per_row(WRITING, b, OFFSET, FA_ROW_RESULTS);
}

static void softmax_cross_entropy_backward(block *b) {
    b->needs_only_exponentials = true;
    find_losses(b);
    move_per_row(READING, b, WEIGHT, FA_ROW_WEIGHTS);
    write_loss_gradient(b);
}

static void softmax_cross_entropy_with_grad(block *b) {
    b->needs_only_exponentials = true;
    softmax_cross_entropy(b);
    EACH_ROW_VECTOR(b, k) set(b, WEIGHT, k, splat(1));
    write_loss_gradient(b);
}
