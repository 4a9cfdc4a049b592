/* max(z - threshold, 0), with the threshold at which that sums to 1 (Martins and Astudillo, "From
 * Softmax to Sparsemax"). */
#include "exponentials.h"

/* Measured from the maximum, which is exact for every entry that is near enough to matter. */
INLINE vec height(const row *r, vec z) { return sub(sub(z, r->of[LARGEST]), r->of[OFFSET]); }

/* A NaN stays in the sum. */
DEFINE_PASS(SUPPORT, SUMS | COUNTS, z, none) {
    vec below_largest = sub(z, r->of[LARGEST]);
    mask outside = less_equal(below_largest, r->of[OFFSET]);
    return (outcome){z, zero_where(outside, below_largest), greater(below_largest, r->of[OFFSET])};
}

/* Leaves the threshold in OFFSET, by Michelot's method: each round takes the threshold that would
 * be right if all the entries above the last one stayed. It only rises, and needs no sort. */
static void find_threshold(block *b) {
    sweep(b, &MAXIMUM);
    EACH_ROW_VECTOR(b, k) {
        set(b, LARGEST, k, total(b, k));
        set(b, OFFSET, k, splat(-1));
    }
    for (bool rose = true; rose;) {
        rose = false;
        sweep(b, &SUPPORT);
        EACH_ROW_VECTOR(b, k) {
            vec last = get(b, OFFSET, k),
                next = divide(sub(total(b, k), splat(1)), total_count(b, k));
            rose |= any(greater(next, last));
            set(b, OFFSET, k, at_least(next, last));
        }
    }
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
