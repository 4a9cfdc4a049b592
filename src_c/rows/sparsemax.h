/* max(z - threshold, 0), with the threshold at which that sums to 1 (Martins and Astudillo, "From
 * Softmax to Sparsemax"). */
#include "exponentials.h"

/* The threshold is LARGEST + ORIGIN + OFFSET. Subtracting the maximum is exact for every entry that
 * is near enough to matter. */
INLINE vec above_origin(const row *r, vec z) { return sub(sub(z, r->of[LARGEST]), r->of[ORIGIN]); }
INLINE vec height(const row *r, vec z) { return sub(above_origin(r, z), r->of[OFFSET]); }

/* A NaN stays in the sum. */
DEFINE_PASS(SUPPORT, SUMS | COUNTS, z, none) {
    vec above = above_origin(r, z);
    mask outside = less_equal(above, r->of[OFFSET]);
    return (outcome){z, zero_where(outside, above), greater(above, r->of[OFFSET])};
}

/* Michelot's method: each round takes the threshold that would be right if all the entries above
 * the last one stayed. After the first round it only rises, and it needs no sort. */
static void raise_threshold(block *b) {
    for (bool first = true, moved = true; moved; first = false) {
        moved = first;
        sweep(b, &SUPPORT);
        EACH_ROW_VECTOR(b, k) {
            vec last = get(b, OFFSET, k);
            vec next = divide(sub(total(b, k), splat(1)), total_count(b, k));
            moved |= any(greater(next, last));
            set(b, OFFSET, k, first ? next : at_least(next, last));
        }
    }
}

/* The threshold's rounding reaches the row's sum once for each entry, so in a longer row the
 * search is repeated from there for the digits that were lost. */
#define LONGEST_UNREFINED_ROW 32

static void find_threshold(block *b) {
    sweep(b, &MAXIMUM);
    EACH_ROW_VECTOR(b, k) {
        set(b, LARGEST, k, total(b, k));
        set(b, ORIGIN, k, splat(0));
        set(b, OFFSET, k, splat(-1));
    }
    raise_threshold(b);
    if (b->plan->length <= LONGEST_UNREFINED_ROW) return;
    EACH_ROW_VECTOR(b, k) {
        set(b, ORIGIN, k, get(b, OFFSET, k));
        set(b, OFFSET, k, splat(0));
    }
    raise_threshold(b);
}

DEFINE_PASS(PROJECTION, WRITES_OUT, z, none) { return just(at_least(height(r, z), splat(0))); }

static void sparsemax(block *b) {
    find_threshold(b);
    sweep(b, &PROJECTION);
}

DEFINE_PASS(DY_ON_SUPPORT, READS_SECOND | SUMS | COUNTS, z, dy) {
    mask inside = is_positive(height(r, z));
    return (outcome){z, only_where(inside, dy), inside};
}

/* dy less its mean over the support. A row of NaN has no support, and so a mean of 0/0. */
DEFINE_PASS(SPARSEMAX_GRADIENT, READS_SECOND | WRITES_OUT, z, dy) {
    return just(zero_where(less_equal(height(r, z), splat(0)), sub(dy, r->of[WEIGHT])));
}

static void sparsemax_backward(block *b) {
    find_threshold(b);
    sweep(b, &DY_ON_SUPPORT);
    EACH_ROW_VECTOR(b, k) set(b, WEIGHT, k, divide(total(b, k), total_count(b, k)));
    sweep(b, &SPARSEMAX_GRADIENT);
}
