/* log |sum(b e^z)| and the sum's sign. As in SciPy, an entry whose b is 0 counts for nothing. */
#include "../../math/log.h"
#include "exponentials.h"
#include "gradients.h"

enum { B_PARAM, SIGN_PARAM, MASK_PARAM };

typedef struct {
    exp_row exp;
    vec result, sign, dy;
    /* With b: its sum over the largest entries, and that of b e over the others, times shrink. */
    vec leading, lesser, shrink;
    vec unbounded; /* the sum of the terms that are not finite */
} logsumexp_row;

static plane fetch_b(tile *t) { return fetch_or(t, param_at(t->block, B_PARAM), 1); }

DEFINE_STEP(UNLESS_WEIGHTLESS, x, b, 0) { return just(choose(is_zero(b), splat(-INFINITY), x)); }

static plane fetch_weighty_x(tile *t) {
    plane x = fetch_x(t);
    return apply(&UNLESS_WEIGHTLESS, t, in_place_of(t, x, Z_PLANE), x, fetch_b(t));
}

/* Returns whether there is a b. */
static bool read_terms(block *b, logits *how) {
    bool has_b = is_given(b, param_at(b, B_PARAM));
    read_logits(b, how, has_b ? fetch_weighty_x : fetch_x, ABSENT, param_at(b, MASK_PARAM));
    return has_b;
}

/* The largest entries give exactly their b, as the sum may cancel. */
INLINE vec weighted_term(const logsumexp_row *r, vec z, vec b) {
    vec e = mul(logit_exp(&r->exp, sub(z, r->exp.shift), true), r->exp.gain);
    return mul(choose(equal(z, r->exp.largest), splat(LIFTED_ONE), e), mul(b, r->shrink));
}

DEFINE_PASS(WEIGHTED_TERMS, logsumexp_row, FROM(z, b), NOWHERE, TWO_SUMS(leading, lesser)) {
    vec term = weighted_term(r, z, b);
    mask is_largest = equal(z, r->exp.largest);
    return two_terms(only_where(is_largest, term), zero_where(is_largest, term));
}

static void sum_weighted_terms(block *b) {
    find_maximum(b);
    prepare_rows(b, LESSER_DEPTH, true);
    EACH_STATE(b, logsumexp_row, r) r->shrink = splat(1);
    for (bool again = true; again;) {
        sweep(b, &WEIGHTED_TERMS);
        again = false;
        EACH_STATE(b, logsumexp_row, r) {
            again |= shrink_to_fit(add(magnitude(r->leading), magnitude(r->lesser)), &r->shrink);
        }
    }
}

/* log |leading + lesser|, unlifted. What their sum loses to rounding counts where that is near 0.
 */
INLINE vec log_of_terms(const logsumexp_row *r) {
    vec sum = add(r->leading, r->lesser), share = sub(sum, r->leading);
    vec lost = add(sub(r->leading, sub(sum, share)), sub(r->lesser, share));
    log_parts p = log_split(magnitude(sum));
    vec f = mul_add(divide(lost, sum), add(p.f, splat(1)), p.f);
    vec doublings = sub(p.k, add(log_split_normal(r->shrink).k, splat(LIFT)));
    return with_log_limits(magnitude(sum), log_assemble(doublings, f, f));
}

DEFINE_TUNED_PASS(UNBOUNDED_TERMS, logsumexp_row, FROM(z, b), NOWHERE, SUM(unbounded),
                  RARE | KEEPS_INFINITY) {
    vec term = mul(b, choose(is_finite(z), splat(1), z));
    return just(zero_where(either(equal(z, splat(-INFINITY)), is_finite(term)), term));
}

/* Rows with an infinite entry or b have come out as NaN, which is right only for some of them. */
COLD void settle_unbounded_rows(block *b) {
    sweep(b, &UNBOUNDED_TERMS);
    EACH_STATE(b, logsumexp_row, r) {
        mask open = is_nan(r->result);
        vec size = choose(is_zero(r->unbounded), splat(-INFINITY), magnitude(r->unbounded));
        r->result = choose(open, size, r->result);
        r->sign = choose(open, signum(r->unbounded), r->sign);
    }
}

static void logsumexp(block *b) {
    logits how;
    bool has_b = read_terms(b, &how), returns_sign = is_given(b, param_at(b, SIGN_PARAM));
    while (next_block(b)) {
        bool has_nan_rows = false;
        if (has_b) {
            sum_weighted_terms(b);
            EACH_STATE(b, logsumexp_row, r) {
                r->sign = signum(add(r->leading, r->lesser));
                r->result = if_answered(&r->exp, add(r->exp.largest, log_of_terms(r)));
                r->result = keep_nan(r->sign, r->result);
                has_nan_rows |= any(is_nan(r->result));
            }
        } else {
            find_maximum(b);
            sum_exponentials(b, start_lesser_exponentials(b));
            EACH_STATE(b, logsumexp_row, r) {
                r->sign = splat(1);
                r->result = add(r->exp.largest, log1p_positive(excess_over_one(&r->exp)));
                has_nan_rows |= any(is_nan(r->result));
            }
        }
        if (has_nan_rows) settle_unbounded_rows(b);
        if (returns_sign)
            move_per_row(WRITING, b, FIELD(logsumexp_row, sign), output_at(b, 1));
        else if (has_b)
            EACH_STATE(b, logsumexp_row, r) {
                r->result = choose(is_negative(r->sign), splat(NAN), r->result);
            }
        move_per_row(WRITING, b, FIELD(logsumexp_row, result), output_at(b, 0));
    }
}

DEFINE_PASS(LOGSUMEXP_GRADIENT, logsumexp_row, FROM(e), TO(dx), NO_TOTALS) {
    return just(weighted(r->dy, probability(&r->exp, e)));
}
DEFINE_PASS(WEIGHTED_GRADIENT, logsumexp_row, FROM(z, b), TO(dx), NO_TOTALS) {
    return just(weighted(r->dy, mul(weighted_term(r, z, b), r->exp.factor)));
}

static void logsumexp_backward(block *b) {
    logits how;
    bool has_b = read_terms(b, &how), returns_sign = is_given(b, param_at(b, SIGN_PARAM));
    while (next_block(b)) {
        move_per_row(READING, b, FIELD(logsumexp_row, dy), 1);
        if (!has_b) {
            find_probabilities(b);
            sweep(b, &LOGSUMEXP_GRADIENT);
            continue;
        }
        sum_weighted_terms(b);
        EACH_STATE(b, logsumexp_row, r) {
            vec sum = if_answered(&r->exp, add(r->leading, r->lesser));
            if (!returns_sign) sum = choose(is_negative(sum), splat(NAN), sum);
            r->exp.factor = divide(splat(1), sum);
        }
        sweep(b, &WEIGHTED_GRADIENT);
    }
}

#define LOGSUMEXP_PARAMS                                                                           \
    SLOTS(SLOT(b, FA_PARAM, .optional = true, .widens = true),                                     \
          SLOT(return_sign, FA_FLAG, .extent = FA_SINGLE, .optional = true), MASK_SLOT)

#define LOGSUMEXP_FORMS(X)                                                                         \
    X(logsumexp, logsumexp, "logsumexp", "", X_ALONE, LOGSUMEXP_PARAMS,                            \
      SLOTS(PER_ROW(out, FA_OUTPUT), PER_ROW(return_sign, FA_OUTPUT)), )                           \
    X(logsumexp_backward, logsumexp_backward, "logsumexp", "backward",                             \
      SLOTS(DATA(x), PER_ROW(dy, FA_DATA)), LOGSUMEXP_PARAMS, ONE_OUTPUT, )
