/* -sum(q log_softmax(z)), and its gradient softmax(z) sum(q) - q, for weighted targets q. These
 * have a peak at the row's label, a part that is spread over the row, or both. */
#include "exponentials.h"

enum { SMOOTHING_PARAM = 1, CLASS_WEIGHT_PARAM };

typedef struct {
    exp_row exp;
    vec counted; /* 0 if the label is the ignored one */
    vec at_label, peak;
    vec surprise;    /* -log_softmax(z) at the label */
    vec keep, floor; /* the spread part is weight * (keep * target + floor) */
    vec mass,
        half_gaps; /* the sums of q, and of q (max z - z) / 2, which cannot overflow in vain */
    vec loss, dy;
    vec cutoff; /* below this, e gives a probability of 0 */
} loss_row;

typedef struct {
    logits logits;
    bool has_labels, has_weight, is_spread;
    real smoothing;
} loss_context;

INLINE const loss_context *loss_of(const tile *t) { return t->block->context; }

static plane fetch_class_weight(tile *t) {
    return fetch_or(t, param_at(t->block, CLASS_WEIGHT_PARAM), 1);
}

/* Beside labels `keep` is 0, so any plane will do. */
static plane fetch_target(tile *t) {
    return loss_of(t)->has_labels ? fetch_class_weight(t) : fetch(t, 1);
}

static plane fetch_x_and_labelled(tile *t) {
    plane x = fetch_x(t);
    visit_labels(COPY_FROM_LABEL, t, x, FIELD(loss_row, at_label));
    if (loss_of(t)->has_weight)
        visit_labels(COPY_FROM_LABEL, t, fetch_class_weight(t), FIELD(loss_row, peak));
    return x;
}

static void read_targets(block *b, loss_context *how) {
    read_logits(b, &how->logits, fetch_x, ABSENT, ABSENT);
    how->smoothing = read_scalar(b, param_at(b, SMOOTHING_PARAM));
    how->has_labels = b->plan->labels >= 0;
    how->has_weight = is_given(b, param_at(b, CLASS_WEIGHT_PARAM));
    how->is_spread = !how->has_labels || how->smoothing != 0;
    how->logits.discards_z = b->plan->output >= 0;
    if (how->has_labels) how->logits.largest.sources[0] = fetch_x_and_labelled;
    if (!how->is_spread) return;
    EACH_STATE(b, loss_row, r) {
        r->keep = splat(how->has_labels ? 0 : 1 - how->smoothing);
        r->floor = splat(how->smoothing / (double)larger(b->plan->length, 1));
    }
}

INLINE vec spread_part(const loss_row *r, vec target, vec weight) {
    return mul(weight, mul_add(target, r->keep, r->floor));
}
INLINE vec half_gap(const loss_row *r, vec z) {
    return sub_product(mul(r->exp.z.maximum, splat(0.5)), z, splat(0.5));
}

DEFINE_TUNED_PASS(SPREAD_PART, loss_row, FROM(z, target, class_weight), NOWHERE,
                  TWO_SUMS(half_gaps, mass), KEEPS_INFINITY | LONG_BATCHES) {
    vec q = spread_part(r, target, class_weight);
    return two_terms(weighted(q, half_gap(r, z)), q);
}

/* An ignored row gives 0, whatever it holds. */
static void find_losses(block *b, const loss_context *how) {
    EACH_STATE(b, loss_row, r) {
        r->at_label = splat(0);
        r->peak = r->counted = splat(1);
    }
    zero_ignored_rows(b, FIELD(loss_row, counted));
    find_maximum(b);
    if (how->is_spread) sweep(b, &SPREAD_PART);
    sum_exponentials(b, start_lesser_exponentials(b));
    const bool is_plain = !how->is_spread && !how->has_weight;
    const vec share = splat(how->has_labels ? 1 - how->smoothing : 0);
    EACH_STATE(b, loss_row, r) {
        vec log_sum = log1p_positive(excess_over_one(&r->exp));
        vec loss = r->surprise = add(sub(r->exp.largest, r->at_label), log_sum);
        if (!is_plain) {
            r->peak = mul(r->peak, share);
            r->mass = how->is_spread ? add(r->mass, r->peak) : r->peak;
            vec gaps = weighted(r->peak, half_gap(r, r->at_label));
            if (how->is_spread) gaps = add(gaps, r->half_gaps);
            loss = mul_add(r->mass, log_sum, add(gaps, gaps));
        }
        r->loss = zero_where(is_zero(r->counted), loss);
    }
}

#define open_loss_gradient open_output

static void close_loss_gradient(tile *t, plane p) {
    if (!loss_of(t)->is_spread)
        visit_labels(COPY_TO_LABEL, t, p, FIELD(loss_row, at_label));
    else if (loss_of(t)->has_labels)
        visit_labels(ADD_TO_LABEL, t, p, FIELD(loss_row, at_label));
    close_output(t, p);
}

/* A lane whose result is 0 stays out of the product, where it would underflow. */
INLINE vec probability_or_zero(const loss_row *r, vec e) {
    return probability(&r->exp, only_unless_less(e, r->cutoff, e));
}

DEFINE_PASS(PEAK_GRADIENT, loss_row, FROM(e), TO(loss_gradient), NO_TOTALS) {
    return just(weighted(r->dy, probability_or_zero(r, e)));
}
DEFINE_PASS(SPREAD_GRADIENT, loss_row, FROM(e, target, class_weight), TO(loss_gradient),
            NO_TOTALS) {
    vec q = spread_part(r, target, class_weight);
    return just(weighted(r->dy, mul_add(probability_or_zero(r, e), r->mass, negate(q))));
}

/* With a peak alone, the label gets e^-surprise - 1, which keeps its digits when the prediction is
 * nearly sure. */
static void write_loss_gradient(block *b, const loss_context *how) {
    const bool is_spread = how->is_spread;
    EACH_STATE(b, loss_row, r) {
        vec sum = mul_add(excess_over_one(&r->exp), r->exp.peak, r->exp.peak);
        r->exp.factor = mul(share_of(1, sum), splat(1 / LIFTED_ONE));
        r->cutoff = mul(sum, splat(ldexp(1, LIFT + VANISHING_EXPONENT)));
        r->dy = zero_where(is_zero(r->counted), is_spread ? r->dy : mul(r->dy, r->peak));
        r->at_label =
            weighted(r->dy, is_spread ? negate(r->peak) : expm1_nonpositive(negate(r->surprise)));
    }
    sweep(b, is_spread ? &SPREAD_GRADIENT : &PEAK_GRADIENT);
}

/* Serves all six forms, which differ only in the operands that they have. */
static void cross_entropy(block *b) {
    loss_context how;
    read_targets(b, &how);
    const bool has_dy = b->plan->form->data_count == 3;
    while (next_block(b)) {
        find_losses(b, &how);
        if (has_dy)
            move_per_row(READING, b, FIELD(loss_row, dy), 2);
        else
            move_per_row(WRITING, b, FIELD(loss_row, loss), output_at(b, 0));
        if (b->plan->output < 0 || b->plan->length == 0) continue;
        if (!has_dy) EACH_STATE(b, loss_row, r) r->dy = splat(1);
        write_loss_gradient(b, &how);
    }
}

#define LOSS_PARAMS                                                                                \
    SLOTS(SLOT(ignore_index, FA_INDEX, .extent = FA_SINGLE, .optional = true),                     \
          NUMBER(label_smoothing, FA_FRACTION), ALONG_ROW(weight))
#define LOSS PER_ROW(loss, FA_OUTPUT)
#define LABELS PER_ROW(labels, FA_LABELS)
#define LOSS_FORM(X, name, method, labelled, soft, outputs)                                        \
    X(softmax_##name, cross_entropy, "softmax_cross_entropy", method, labelled, LOSS_PARAMS,       \
      outputs, .has_one_axis = true, .for_float_labels = ROW_FORM(soft_##name))                    \
    X(soft_##name, cross_entropy, "soft_cross_entropy", method, soft, LOSS_PARAMS, outputs,        \
      .has_one_axis = true)

#define CROSS_ENTROPY_FORMS(X)                                                                     \
    LOSS_FORM(X, cross_entropy, "", SLOTS(DATA(logits), LABELS),                                   \
              SLOTS(DATA(logits), TARGET(labels)), SLOTS(LOSS))                                    \
    LOSS_FORM(X, cross_entropy_backward, "backward",                                               \
              SLOTS(DATA(logits), LABELS, PER_ROW(dy, FA_DATA)),                                   \
              SLOTS(DATA(logits), TARGET(labels), PER_ROW(dy, FA_DATA)), ONE_OUTPUT)               \
    LOSS_FORM(X, cross_entropy_with_grad, "with_grad", SLOTS(DATA(logits), LABELS),                \
              SLOTS(DATA(logits), TARGET(labels)), SLOTS(LOSS, OUTPUT(gradient)))
