/* softmax and log_softmax, with their gradients. */
#include "exponentials.h"
#include "gradients.h"

static void read_scale_and_mask(block *b, logits *how) {
    read_logits(b, how, fetch_x, param_at(b, 0), param_at(b, 1));
}

/* Whether z is x, and it and the output can be used where they lie. */
static bool works_in_place(const block *b, const logits *how) {
    const row_plan *p = b->plan;
    return !how->largest.open && !p->across && p->routes[0].is_plane &&
           p->routes[p->output].is_plane;
}

/* A dropped entry gets its result by itself, unless its row has no answer. */
INLINE void close_filled(tile *t, plane p, const pass *fill) {
    if (logits_of(t)->drops && logits_of(t)->has_nan_rows) apply(fill, t, p, p, fetch_kept(t));
    close_output(t, p);
}

#define open_probabilities open_output
#define open_logarithms open_output
static void close_probabilities(tile *t, plane p) { close_filled(t, p, &DROPPED_TO_ZERO); }
static void close_logarithms(tile *t, plane p) { close_filled(t, p, &DROPPED_TO_MINUS_INFINITY); }

typedef struct {
    exp_row exp;
    vec lifted_factor;
    vec lift; /* as bits of the exponent, and none where that would spoil a NaN */
} softmax_row;

/* unlift_positive, which makes subnormal numbers with no operation that underflows. */
DEFINE_PASS(PROBABILITIES, softmax_row, FROM(e), TO(probabilities), NO_TOTALS) {
    vec lifted = mul(e, r->lifted_factor);
    return just(bits_sub(at_least(lifted, halfway_to_normal(lifted)), r->lift));
}

static void settle_softmax(block *b) {
    bool has_nan_rows = false;
    EACH_STATE(b, softmax_row, r) {
        vec sum = if_answered(&r->exp, r->exp.sum);
        r->lifted_factor = share_of(LIFTED_ONE, sum);
        r->lift = zero_where(is_nan(sum), splat_bits((real_bits)LIFT << MANTISSA_BITS));
        has_nan_rows |= any(is_nan(sum));
    }
    ((logits *)b->context)->has_nan_rows = has_nan_rows;
}

#define DEFINE_SOFTMAX_PIPELINE(name, largest)                                                     \
    DEFINE_PIPELINE(name, largest, start_exponentials, EXPONENTIALS, settle_softmax, PROBABILITIES)
DEFINE_SOFTMAX_PIPELINE(PLAIN_SOFTMAX, LARGEST_X)
DEFINE_SOFTMAX_PIPELINE(SCALED_SOFTMAX, SCALED)
DEFINE_SOFTMAX_PIPELINE(BIASED_SOFTMAX, BIASED)
DEFINE_SOFTMAX_PIPELINE(MASKED_SOFTMAX, MASKED)

_Static_assert(MOST_BYTES_PIPELINED <= MOST_BYTES_KEPT, "exponentials have to wait in the output");

static void softmax(block *b) {
    logits how;
    read_scale_and_mask(b, &how);
    how.discards_z = true;
    b->is_unbuffered = works_in_place(b, &how) && find_waiting_exponentials(&b->tile).data;
    if (how.scales == ABSENT && (b->is_whole || !how.largest.open))
        run_pipeline(b, how.drops            ? &MASKED_SOFTMAX
                        : how.mask != ABSENT ? &BIASED_SOFTMAX
                        : how.largest.open   ? &SCALED_SOFTMAX
                                             : &PLAIN_SOFTMAX);
    const bool trims = how.drops && how.scales == ABSENT && can_trim(b);
    while (next_block(b)) {
        if (trims) trim_tile(b, fetch_kept(&b->tile));
        find_maximum(b);
        sum_exponentials(b, start_exponentials(b));
        settle_softmax(b);
        sweep(b, &PROBABILITIES);
        if (trims) restore_tile(b);
    }
}

typedef struct {
    exp_row exp;
    vec origin, log_sum;
} log_softmax_row;

/* Two terms of one sign, so nothing cancels. */
DEFINE_PASS(LOG_PROBABILITIES, log_softmax_row, FROM(z), TO(logarithms), NO_TOTALS) {
    return just(sub(sub(z, r->origin), r->log_sum));
}

static void settle_log_softmax(block *b) {
    bool has_nan_rows = false;
    EACH_STATE(b, log_softmax_row, r) {
        r->origin = r->exp.largest;
        r->log_sum = log1p_positive(excess_over_one(&r->exp));
        has_nan_rows |= any(is_nan(r->log_sum));
    }
    ((logits *)b->context)->has_nan_rows = has_nan_rows;
}

DEFINE_PIPELINE(PLAIN_LOG_SOFTMAX, LARGEST_X, start_lesser_exponentials, LESSER_SUM,
                settle_log_softmax, LOG_PROBABILITIES)

static void log_softmax(block *b) {
    logits how;
    read_scale_and_mask(b, &how);
    b->is_unbuffered = works_in_place(b, &how);
    if (!how.largest.open) run_pipeline(b, &PLAIN_LOG_SOFTMAX);
    while (next_block(b)) {
        find_maximum(b);
        sum_exponentials(b, start_lesser_exponentials(b));
        settle_log_softmax(b);
        sweep(b, &LOG_PROBABILITIES);
    }
}

typedef struct {
    exp_row exp;
    vec mean; /* of dy, weighted by y */
} softmax_gradient_row;

INLINE vec share_of_mean(vec y, vec dy, bool guarded) {
    return guarded ? weighted(dy, y) : mul(y, dy);
}
/* y dy - y sum(y dy). The difference without y could overflow. */
INLINE vec softmax_gradient(const softmax_gradient_row *r, vec y, vec dy, bool guarded) {
    vec dx = mul(sub(mul(y, dy), mul(y, r->mean)), r->exp.z.scale);
    return guarded ? unless_idle(dy, r->mean, dx) : dx;
}
INLINE bool never_overflows(UNUSED softmax_gradient_row *r, bool is_first) { return is_first; }

DEFINE_PAIR(SOFTMAX_PAIR, softmax_gradient_row, mean, never_overflows, FROM(e, kept_dy),
            share_of_mean(probability(&r->exp, e), kept_dy, guarded), FROM(e, kept_dy), TO(dx),
            softmax_gradient(r, probability(&r->exp, e), kept_dy, guarded))

static void softmax_backward(block *b) {
    logits how;
    read_scale_and_mask(b, &how);
    while (next_block(b)) {
        find_probabilities(b);
        sweep_pair(b, &SOFTMAX_PAIR);
    }
}

static plane fetch_y(tile *t) { return fetch_filled(t, 0, &DROPPED_TO_ZERO, Z_PLANE); }

DEFINE_PAIR(SOFTMAX_OUTPUT_PAIR, softmax_gradient_row, mean, never_overflows, FROM(y, kept_dy),
            share_of_mean(y, kept_dy, guarded), FROM(y, kept_dy), TO(dx),
            softmax_gradient(r, y, kept_dy, guarded))

static void softmax_backward_from_output(block *b) {
    logits how;
    read_scale_and_mask(b, &how);
    while (next_block(b)) sweep_pair(b, &SOFTMAX_OUTPUT_PAIR);
}

typedef struct {
    exp_row exp;
    vec total, shrink; /* sum(dy) = total / shrink */
} log_gradient_row;

INLINE vec share_of_total(const log_gradient_row *r, vec dy, bool guarded) {
    return guarded ? mul(dy, r->shrink) : dy;
}
/* dy - softmax(z) sum(dy) */
INLINE vec log_softmax_gradient(const log_gradient_row *r, vec dy, vec p, bool guarded) {
    if (guarded) p = mul(p, inverse_power(r->shrink));
    vec dx = mul(sub_product(dy, p, r->total), r->exp.z.scale);
    return guarded ? unless_idle(dy, r->total, dx) : dx;
}
INLINE bool refit_total(log_gradient_row *r, bool is_first) {
    if (is_first) r->shrink = splat(1);
    return is_first || shrink_to_fit(r->total, &r->shrink);
}

DEFINE_PAIR(LOG_SOFTMAX_PAIR, log_gradient_row, total, refit_total, FROM(kept_dy),
            share_of_total(r, kept_dy, guarded), FROM(kept_dy, e), TO(dx),
            log_softmax_gradient(r, kept_dy, probability(&r->exp, e), guarded))

static void log_softmax_backward(block *b) {
    logits how;
    read_scale_and_mask(b, &how);
    while (next_block(b)) {
        find_probabilities(b);
        sweep_pair(b, &LOG_SOFTMAX_PAIR);
    }
}

static plane fetch_log_y(tile *t) {
    return fetch_filled(t, 0, &DROPPED_TO_MINUS_INFINITY, Z_PLANE);
}

DEFINE_PAIR(LOG_SOFTMAX_OUTPUT_PAIR, log_gradient_row, total, refit_total, FROM(kept_dy),
            share_of_total(r, kept_dy, guarded), FROM(kept_dy, log_y), TO(dx),
            log_softmax_gradient(r, kept_dy, exponential(log_y), guarded))

static void log_softmax_backward_from_output(block *b) {
    logits how;
    read_scale_and_mask(b, &how);
    while (next_block(b)) {
        sweep_pair(b, &LOG_SOFTMAX_OUTPUT_PAIR);
    }
}

#define SOFTMAX_PARAMS SLOTS(PARAM(scale, FA_FINITE), MASK_SLOT)
#define FORMS_LIKE_SOFTMAX(X, name)                                                                \
    X(name, name, #name, "", X_ALONE, SOFTMAX_PARAMS, ONE_OUTPUT, )                                \
    X(name##_backward, name##_backward, #name, "backward", X_AND_DY, SOFTMAX_PARAMS, ONE_OUTPUT, ) \
    X(name##_backward_from_output, name##_backward_from_output, #name, "backward_from_output",     \
      SLOTS(DATA(y), DATA(dy)), SOFTMAX_PARAMS, ONE_OUTPUT, )

#define SOFTMAX_FORMS(X) FORMS_LIKE_SOFTMAX(X, softmax) FORMS_LIKE_SOFTMAX(X, log_softmax)
