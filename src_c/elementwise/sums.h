/* Sums of tiles: pairwise within one, and in more than the terms' precision between them. */
#ifndef FA_SUMS_H
#define FA_SUMS_H

#include "kernel.h"

/* Two running sums over this many terms keep the error within a few roundings. */
#define SHORT_RUN (32 * LANES)

/* Adds the terms from `kept` on to the first ones. */
INLINE void fold_once(real *terms, size_t count, size_t kept) {
    size_t i = 0, moved = count - kept;
    for (; i + LANES <= moved; i += LANES)
        store(terms + i, add(load(terms + i), load(terms + kept + i)));
    for (; i < moved; i++) terms[i] += terms[kept + i];
}

static void fold_tile(void *tile, size_t count, size_t period) {
    size_t kept = period;
    while (2 * kept < count) kept *= 2;
    for (; kept >= period && kept < count; count = kept, kept /= 2) fold_once(tile, count, kept);
}

INLINE real sum_terms(real *terms, size_t count) {
    if (count > SHORT_RUN) {
        fold_tile(terms, count, SHORT_RUN);
        count = SHORT_RUN;
    }
    size_t i = 0;
    vec even = splat(0), odd = splat(0);
    for (; i + 2 * LANES <= count; i += 2 * LANES) {
        even = add(even, load(terms + i));
        odd = add(odd, load(terms + i + LANES));
    }
    if (i + LANES <= count) {
        even = add(even, load(terms + i));
        i += LANES;
    }
    return sum_lanes(add(even, add(odd, only_where(first_lanes(count - i), load(terms + i)))));
}

INLINE void add_terms(double *restrict sums, UNUSED double *restrict errors, ptrdiff_t step,
                      const real *restrict terms, size_t count) {
    for (ptrdiff_t i = 0; i < (ptrdiff_t)count; i++)
        BY_PRECISION(sums[i * step] += terms[i],
                     fa_add_compensated(&sums[i * step], &errors[i * step], terms[i]));
}

static void accumulate_tile(const fa_patch *sums, size_t errors, void *tile) {
    const fa_patch p = *sums;
    for (size_t row = 0; row < p.rows; row++) {
        double *sum = (double *)(p.data + (ptrdiff_t)row * p.row_stride);
        real *terms = (real *)tile + row * p.length;
        if (p.stride == 0) {
            real total = sum_terms(terms, p.length);
            add_terms(sum, sum + errors, 0, &total, 1);
        } else if (p.stride == sizeof(double)) {
            add_terms(sum, sum + errors, 1, terms, p.length);
        } else {
            add_terms(sum, sum + errors, p.stride / (ptrdiff_t)sizeof(double), terms, p.length);
        }
    }
}

#endif
