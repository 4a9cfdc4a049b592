/* Rows scaled to a mean square of 1, with their mean taken off first or not.
 *
 * One pass adds up x and x^2. A row for which that overflows, underflows or cancels is measured
 * again as d = x * gain - centre, with a power of two for a gain and a centre near its mean. */
#include "gradients.h"

typedef struct {
    vec gain, centre;
    vec sum, squares, extreme; /* of d, of d^2, and the largest |x| */
    vec factor, offset;        /* the normalised entry is d * factor + offset */
    /* With g = dy * weight * shrink: the means of g, and of g times the normalised entry. */
    vec shrink, drift, stretch, pull;
} norm_row;

/* From here up, the square of a rounding error in x is a normal number. */
#define LEAST_MEAN_SQUARE BY_PRECISION(0x1p-40, 0x1p-800)
/* Each gains the digits of a whole number. */
#define MOST_RECENTRINGS 3

/* A norm's first parameter is its weight, and its last is eps. */
INLINE real read_eps(const block *b) { return read_scalar(b, output_at(b, 0) - 1); }
static plane fetch_weight(tile *t) { return fetch_or(t, param_at(t->block, 0), 1); }

/* A block is plain if no row has a gain, a centre, a shrink or a NaN. It can then skip some steps,
 * which changes no bit. */
INLINE vec deviation(const norm_row *r, vec x, bool is_plain) {
    return is_plain ? x : mul_add(x, r->gain, negate(r->centre));
}
INLINE vec normalised(const norm_row *r, vec x, bool is_plain) {
    return mul_add(deviation(r, x, is_plain), r->factor, r->offset);
}

DEFINE_TUNED_PASS(MOMENTS, norm_row, FROM(x), NOWHERE, TWO_SUMS(sum, squares), LONG_BATCHES) {
    return two_terms(x, square(x));
}
DEFINE_TUNED_PASS(MOMENTS_AGAIN, norm_row, FROM(x), NOWHERE, TWO_SUMS(sum, squares), LONG_BATCHES) {
    vec d = deviation(r, x, false);
    return two_terms(d, square(d));
}
DEFINE_TUNED_PASS(EXTREME, norm_row, FROM(x), NOWHERE, MAXIMUM(extreme), RARE) {
    return just(magnitude(x));
}

INLINE vec length_of(const block *b) { return splat((double)(ptrdiff_t)b->plan->length); }
INLINE vec mean_of(const block *b, vec sum) { return divide(sum, length_of(b)); }

INLINE mask is_out_of_range(const block *b, const norm_row *r) {
    vec size = mul_add(splat(read_eps(b)), length_of(b), r->squares);
    mask large = either(is_nan(size), greater(r->squares, splat(NEAR_OVERFLOW)));
    return either(large, less(size, mul(splat(LEAST_MEAN_SQUARE), length_of(b))));
}

/* Brings the larger of |x| and the root of eps near to 1. */
COLD void choose_gains(block *b) {
    const vec least = splat(ldexp(1, 1 - EXPONENT_BIAS)), most = splat(ldexp(1, EXPONENT_BIAS - 1));
    sweep(b, &EXTREME);
    EACH_STATE(b, norm_row, r) {
        vec size = clamp(at_least(r->extreme, square_root(splat(read_eps(b)))), least, most);
        vec gain = inverse_power(bit_and(size, splat(INFINITY)));
        r->gain = choose(is_out_of_range(b, r), gain, r->gain);
    }
    sweep(b, &MOMENTS_AGAIN);
}

/* Moves the centre of each row whose mean is larger than its deviation. False if there is none. */
static bool recentre(block *b) {
    bool moved = false;
    EACH_STATE(b, norm_row, r) {
        vec mean = mean_of(b, r->sum);
        mask cancels = greater(mul(add(mean, mean), r->sum), r->squares);
        vec centre = add(r->centre, only_where(cancels, mean));
        moved |= any(both(cancels, differs(centre, r->centre)));
        r->centre = centre;
    }
    return moved;
}

/* Follows the pass that finds the moments. A row with NaN or an infinity gets a factor of NaN.
 * Returns whether the block is plain. */
static bool settle_norm(block *b, bool is_centred) {
    bool out_of_range = false;
    EACH_STATE(b, norm_row, r) {
        r->gain = splat(1);
        r->centre = splat(0);
        out_of_range |= any_row(b, r, is_out_of_range(b, r));
    }
    if (out_of_range) choose_gains(b);
    int moves = 0;
    for (; is_centred && moves < MOST_RECENTRINGS && recentre(b); moves++) sweep(b, &MOMENTS_AGAIN);
    EACH_STATE(b, norm_row, r) {
        if (out_of_range) {
            /* A row that is large and constant has only eps, which its gain would take away. */
            mask constant = both(is_zero(r->squares), less(r->gain, splat(1)));
            r->centre = choose(constant, mul(r->centre, inverse_power(r->gain)), r->centre);
            r->gain = choose(constant, splat(1), r->gain);
        }
        vec mean = is_centred ? mean_of(b, r->sum) : splat(0);
        vec variance = sub_product(mean_of(b, r->squares), mean, mean);
        vec size = mul_add(mul(splat(read_eps(b)), r->gain), r->gain, variance);
        r->factor = divide(mul_add(size, splat(0), splat(1)), square_root(size));
        r->offset = mul(negate(mean), r->factor);
    }
    return !out_of_range && moves == 0;
}

INLINE outcome pulls(const norm_row *r, vec x, vec dy, vec weight, bool is_plain) {
    vec g = mul(is_plain ? dy : mul(dy, r->shrink), weight), y = normalised(r, x, is_plain);
    return (outcome){.result = y, .term = g, .second_term = is_plain ? mul(g, y) : weighted(g, y)};
}

/* (g - mean(g) - y mean(g y)) * factor, for the normalised entry y. */
INLINE vec norm_gradient(const norm_row *r, vec x, vec dy, vec weight, bool is_plain) {
    outcome entry = pulls(r, x, dy, weight, is_plain);
    vec dx = mul(sub_product(sub(entry.term, r->drift), entry.result, r->stretch), r->factor);
    if (is_plain) return dx;
    return unless_idle(entry.term, r->pull, mul(dx, mul(r->gain, inverse_power(r->shrink))));
}

DEFINE_COLUMN_SUM(dweight, 0)

#define DEFINE_GRADIENT_PASSES(prefix, is_plain)                                                   \
    DEFINE_TUNED_PASS(prefix##_PULLS, norm_row, FROM(x, dy, weight), NOWHERE,                      \
                      TWO_SUMS(drift, stretch), LONG_BATCHES) {                                    \
        return pulls(r, x, dy, weight, is_plain);                                                  \
    }                                                                                              \
    DEFINE_PASS(prefix##_DX, norm_row, FROM(x, dy, weight), TO(output), NO_TOTALS) {               \
        return just(norm_gradient(r, x, dy, weight, is_plain));                                    \
    }                                                                                              \
    DEFINE_PASS(prefix##_DWEIGHT, norm_row, FROM(x, dy), SUMMED_INTO(dweight), NO_TOTALS) {        \
        vec y = normalised(r, x, is_plain);                                                        \
        return just(is_plain ? mul(dy, y) : weighted(dy, y));                                      \
    }
DEFINE_GRADIENT_PASSES(PLAIN, true)
DEFINE_GRADIENT_PASSES(ANY, false)

static void write_norm_gradients(block *b, const pass *moments, bool is_centred) {
    while (next_block(b)) {
        sweep(b, moments);
        bool is_plain = settle_norm(b, is_centred);
        EACH_STATE(b, norm_row, r) r->shrink = splat(1);
        for (bool again = true; again; is_plain &= !again) {
            sweep(b, is_plain ? &PLAIN_PULLS : &ANY_PULLS);
            again = false;
            EACH_STATE(b, norm_row, r) {
                r->pull = add(magnitude(r->drift), magnitude(r->stretch));
                r->drift = is_centred ? mean_of(b, r->drift) : splat(0);
                r->stretch = mean_of(b, r->stretch);
                again |= shrink_to_fit(r->pull, &r->shrink);
            }
        }
        sweep(b, is_plain ? &PLAIN_DX : &ANY_DX);
    }
}

static void sum_weight_gradient(block *b, const pass *moments, bool is_centred) {
    sweep(b, moments);
    sweep(b, settle_norm(b, is_centred) ? &PLAIN_DWEIGHT : &ANY_DWEIGHT);
}

/* layer_norm: (x - mean) / sqrt(variance + eps) * weight + bias */
static plane fetch_addend(tile *t) { return fetch_or(t, param_at(t->block, 1), 0); }

DEFINE_PASS(LAYER_NORM, norm_row, FROM(x, weight, addend), TO(output), NO_TOTALS) {
    return just(mul_add(normalised(r, x, false), weight, addend));
}
DEFINE_RELAY(LAYER_NORM_RELAY, MOMENTS, LAYER_NORM)
DEFINE_COLUMN_SUM(dbias, 1)
DEFINE_PASS(DBIAS, norm_row, FROM(dy), SUMMED_INTO(dbias), NO_TOTALS) { return just(dy); }

static void settle_centred(block *b) { settle_norm(b, true); }
static void layer_norm(block *b) { run_relay(b, &LAYER_NORM_RELAY, settle_centred); }
static void layer_norm_backward(block *b) { write_norm_gradients(b, &MOMENTS, true); }
static void layer_norm_param_grads(block *b) {
    while (next_block(b)) {
        sum_weight_gradient(b, &MOMENTS, true);
        sweep(b, &DBIAS);
    }
}

/* rms_norm: x / sqrt(mean(x^2) + eps) * weight */
DEFINE_TUNED_PASS(SQUARES, norm_row, FROM(x), NOWHERE, SUM(squares), LONG_BATCHES) {
    return just(square(x));
}
DEFINE_PASS(RMS_NORM, norm_row, FROM(x, weight), TO(output), NO_TOTALS) {
    return just(mul(mul(mul(x, r->gain), r->factor), weight));
}
DEFINE_RELAY(RMS_NORM_RELAY, SQUARES, RMS_NORM)

static void settle_uncentred(block *b) { settle_norm(b, false); }
static void rms_norm(block *b) { run_relay(b, &RMS_NORM_RELAY, settle_uncentred); }
static void rms_norm_backward(block *b) { write_norm_gradients(b, &SQUARES, false); }
static void rms_norm_param_grads(block *b) {
    while (next_block(b)) sum_weight_gradient(b, &SQUARES, false);
}

#define EPS NUMBER(eps, FA_MODERATE_NOT_NEGATIVE)
#define FORMS_OF_NORM(X, name, params, sums)                                                       \
    X(name, name, #name, "", X_ALONE, params, ONE_OUTPUT, )                                        \
    X(name##_backward, name##_backward, #name, "backward", X_AND_DY, params, ONE_OUTPUT, )         \
    X(name##_param_grads, name##_param_grads, #name, "param_grads", X_AND_DY, params, sums, )

#define NORM_FORMS(X)                                                                              \
    FORMS_OF_NORM(X, layer_norm, SLOTS(ALONG_ROW(weight), ALONG_ROW(bias), EPS),                   \
                  SLOTS(COLUMN_SUM(weight), COLUMN_SUM(bias)))                                     \
    FORMS_OF_NORM(X, rms_norm, SLOTS(ALONG_ROW(weight), EPS), SLOTS(COLUMN_SUM(weight)))
