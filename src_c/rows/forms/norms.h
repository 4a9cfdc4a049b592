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

INLINE vec deviation(const norm_row *r, vec x) { return mul_add(x, r->gain, negate(r->centre)); }
INLINE vec normalised(const norm_row *r, vec x) {
    return mul_add(deviation(r, x), r->factor, r->offset);
}

DEFINE_PASS(MOMENTS, norm_row, FROM(x), NOWHERE, TWO_SUMS(sum, squares)) {
    return two_terms(x, square(x));
}
DEFINE_PASS(MOMENTS_AGAIN, norm_row, FROM(x), NOWHERE, TWO_SUMS(sum, squares)) {
    return two_terms(deviation(r, x), square(deviation(r, x)));
}
DEFINE_TUNED_PASS(EXTREME, norm_row, FROM(x), NOWHERE, MAXIMUM(extreme), RARE) {
    return just(magnitude(x));
}

INLINE vec mean_of(const block *b, vec sum) { return divide(sum, splat((double)b->plan->length)); }

INLINE mask is_out_of_range(const block *b, const norm_row *r) {
    vec size = add(mean_of(b, r->squares), splat(read_eps(b)));
    mask large = either(is_nan(size), greater(r->squares, splat(NEAR_OVERFLOW)));
    return either(large, less(size, splat(LEAST_MEAN_SQUARE)));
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

/* Follows the pass that finds the moments. A row with NaN or an infinity gets a factor of NaN. */
static void settle_norm(block *b, bool is_centred) {
    bool out_of_range = false;
    EACH_STATE(b, norm_row, r) {
        r->gain = splat(1);
        r->centre = splat(0);
        out_of_range |= any_row(b, r, is_out_of_range(b, r));
    }
    if (out_of_range) choose_gains(b);
    for (int k = 0; is_centred && k < MOST_RECENTRINGS && recentre(b); k++)
        sweep(b, &MOMENTS_AGAIN);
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
}

INLINE vec upstream(const norm_row *r, vec dy, vec weight) {
    return mul(mul(dy, r->shrink), weight);
}

DEFINE_PASS(PULLS, norm_row, FROM(x, dy, weight), NOWHERE, TWO_SUMS(drift, stretch)) {
    vec g = upstream(r, dy, weight);
    return two_terms(g, weighted(g, normalised(r, x)));
}
DEFINE_PASS(NORM_GRADIENT, norm_row, FROM(x, dy, weight), TO(output), NO_TOTALS) {
    vec g = upstream(r, dy, weight);
    vec rest = sub_product(sub(g, r->drift), normalised(r, x), r->stretch);
    vec unit = mul(r->gain, inverse_power(r->shrink));
    return just(unless_idle(g, r->pull, mul(mul(rest, r->factor), unit)));
}

/* Follows settle_norm. */
static void write_norm_gradient(block *b, bool is_centred) {
    EACH_STATE(b, norm_row, r) r->shrink = splat(1);
    for (bool again = true; again;) {
        sweep(b, &PULLS);
        again = false;
        EACH_STATE(b, norm_row, r) {
            r->pull = add(magnitude(r->drift), magnitude(r->stretch));
            r->drift = is_centred ? mean_of(b, r->drift) : splat(0);
            r->stretch = mean_of(b, r->stretch);
            again |= shrink_to_fit(r->pull, &r->shrink);
        }
    }
    sweep(b, &NORM_GRADIENT);
}

DEFINE_COLUMN_SUM(dweight, 0)
DEFINE_PASS(WEIGHT_GRADIENT, norm_row, FROM(x, dy), SUMMED_INTO(dweight), NO_TOTALS) {
    return just(weighted(dy, normalised(r, x)));
}

/* layer_norm: (x - mean) / sqrt(variance + eps) * weight + bias */
static plane fetch_addend(tile *t) { return fetch_or(t, param_at(t->block, 1), 0); }

DEFINE_PASS(LAYER_NORM, norm_row, FROM(x, weight, addend), TO(output), NO_TOTALS) {
    return just(mul_add(normalised(r, x), weight, addend));
}
DEFINE_COLUMN_SUM(dbias, 1)
DEFINE_PASS(BIAS_GRADIENT, norm_row, FROM(dy), SUMMED_INTO(dbias), NO_TOTALS) { return just(dy); }

static bool next_centred_block(block *b) {
    if (!next_block(b)) return false;
    sweep(b, &MOMENTS);
    settle_norm(b, true);
    return true;
}

static void layer_norm(block *b) {
    while (next_centred_block(b)) sweep(b, &LAYER_NORM);
}
static void layer_norm_backward(block *b) {
    while (next_centred_block(b)) write_norm_gradient(b, true);
}
static void layer_norm_param_grads(block *b) {
    while (next_centred_block(b)) {
        sweep(b, &WEIGHT_GRADIENT);
        sweep(b, &BIAS_GRADIENT);
    }
}

/* rms_norm: x / sqrt(mean(x^2) + eps) * weight */
DEFINE_PASS(SQUARES, norm_row, FROM(x), NOWHERE, SUM(squares)) { return just(square(x)); }
DEFINE_PASS(RMS_NORM, norm_row, FROM(x, weight), TO(output), NO_TOTALS) {
    return just(mul(mul(mul(x, r->gain), r->factor), weight));
}

static bool next_uncentred_block(block *b) {
    if (!next_block(b)) return false;
    sweep(b, &SQUARES);
    settle_norm(b, false);
    return true;
}

static void rms_norm(block *b) {
    while (next_uncentred_block(b)) sweep(b, &RMS_NORM);
}
static void rms_norm_backward(block *b) {
    while (next_uncentred_block(b)) write_norm_gradient(b, false);
}
static void rms_norm_param_grads(block *b) {
    while (next_uncentred_block(b)) sweep(b, &WEIGHT_GRADIENT);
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
