/* max(x - threshold, 0), with the threshold at which that sums to 1 (Martins and Astudillo, "From
 * Softmax to Sparsemax"). */
#include "gradients.h"
#include "logits.h"

/* The threshold is the maximum + coarse + fine. Subtracting the maximum is exact for every entry
 * that is near enough to matter. */
typedef struct {
    logit_row z;
    vec coarse, fine;
    vec sum, count; /* over the support */
    vec shrink, mean;
} sparsemax_row;

INLINE vec above_coarse(const sparsemax_row *r, vec x) {
    return sub(sub(x, r->z.maximum), r->coarse);
}
INLINE vec height(const sparsemax_row *r, vec x) { return sub(above_coarse(r, x), r->fine); }

/* A NaN stays in the sum. */
DEFINE_PASS(SUPPORT, sparsemax_row, FROM(x), NOWHERE, SUM_AND_COUNT(sum, count)) {
    vec above = above_coarse(r, x);
    return counting(x, zero_where(less_equal(above, r->fine), above), greater(above, r->fine));
}

/* Michelot's method: each round takes the threshold that would be right if all the entries above
 * the last one stayed. After the first round it only rises, and it needs no sort. */
static void raise_threshold(block *b) {
    for (bool first = true, moved = true; moved; first = false) {
        moved = first;
        sweep(b, &SUPPORT);
        EACH_STATE(b, sparsemax_row, r) {
            vec next = divide(sub(r->sum, splat(1)), r->count);
            moved |= any(greater(next, r->fine));
            r->fine = first ? next : at_least(next, r->fine);
        }
    }
}

/* The threshold's rounding reaches the row's sum once for each entry, so in a longer row the
 * search is repeated from there for the digits that were lost. */
#define LONGEST_UNREFINED_ROW 32

static void find_threshold(block *b) {
    sweep(b, &LARGEST_X);
    EACH_STATE(b, sparsemax_row, r) {
        r->coarse = splat(0);
        r->fine = splat(-1);
    }
    raise_threshold(b);
    if (b->plan->length <= LONGEST_UNREFINED_ROW) return;
    EACH_STATE(b, sparsemax_row, r) {
        r->coarse = r->fine;
        r->fine = splat(0);
    }
    raise_threshold(b);
}

DEFINE_PASS(PROJECTION, sparsemax_row, FROM(x), TO(output), NO_TOTALS) {
    return just(at_least(height(r, x), splat(0)));
}

static void sparsemax(block *b) {
    while (next_block(b)) {
        find_threshold(b);
        sweep(b, &PROJECTION);
    }
}

/* A row of NaN has no support, and adds |dy| instead, to tell whether it has a gradient. */
DEFINE_PASS(DY_ON_SUPPORT, sparsemax_row, FROM(x, dy), NOWHERE, SUM_AND_COUNT(sum, count)) {
    mask inside = is_positive(height(r, x));
    vec term = choose(inside, mul(dy, r->shrink), only_where(is_nan(r->fine), magnitude(dy)));
    return counting(x, term, inside);
}

/* dy less its mean over the support. */
DEFINE_PASS(SPARSEMAX_GRADIENT, sparsemax_row, FROM(x, dy), TO(output), NO_TOTALS) {
    return just(zero_where(less_equal(height(r, x), splat(0)), sub(dy, r->mean)));
}

static void sparsemax_backward(block *b) {
    while (next_block(b)) {
        find_threshold(b);
        EACH_STATE(b, sparsemax_row, r) r->shrink = splat(1);
        for (bool again = true; again;) {
            sweep(b, &DY_ON_SUPPORT);
            again = false;
            EACH_STATE(b, sparsemax_row, r) {
                vec mean = mul(divide(r->sum, r->count), inverse_power(r->shrink));
                r->mean = zero_where(is_zero(r->sum), keep_nan(r->fine, mean));
                again |= shrink_to_fit(r->sum, &r->shrink);
            }
        }
        sweep(b, &SPARSEMAX_GRADIENT);
    }
}

#define SPARSEMAX_FORMS(X)                                                                         \
    X(sparsemax, sparsemax, "sparsemax", "", X_ALONE, NO_SLOTS, ONE_OUTPUT, )                      \
    X(sparsemax_backward, sparsemax_backward, "sparsemax", "backward", X_AND_DY, NO_SLOTS,         \
      ONE_OUTPUT, )
