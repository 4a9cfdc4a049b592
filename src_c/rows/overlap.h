/* Two ways to run several passes in one loop, for rows that lie along the lanes and fit a tile. */
#ifndef FA_OVERLAP_H
#define FA_OVERLAP_H

#include "exponentials.h"

/* A sum, and a pass that writes the output with that sum as OFFSET. Their loads cost more than
 * their arithmetic, so a row that fits the registers is loaded once for both. */
typedef struct {
    const pass *sum, *closing;
    pass in_registers;
} pair;

#define MOST_VECTORS_HELD 8

INLINE void run_held(formula sum, formula closing, const tile *t, int count) {
    const size_t last = t->entries - (count - 1) * LANES;
    const bool ragged = last < LANES;
    for (size_t row = 0; row < t->rows; row++) {
        errands e;
        start_errands(&e, 0, t, row, false);
        vec first[MOST_VECTORS_HELD], second[MOST_VECTORS_HELD], terms[MOST_VECTORS_HELD];
        UNROLLED for (int k = 0; k < count; k++) {
            first[k] = load_lanes(e.own.first.data + k * LANES, last, ragged && k == count - 1);
            second[k] = load_lanes(e.own.second.data + k * LANES, last, ragged && k == count - 1);
            terms[k] = sum(&e.row, first[k], second[k]).term;
        }
        terms[count - 1] = only_where(first_lanes(last), terms[count - 1]);
        e.row.of[OFFSET] = splat(sum_lanes(combine_all(SUMS, terms, count)));
        UNROLLED for (int k = 0; k < count; k++) {
            vec result = closing(&e.row, first[k], second[k]).result;
            store_lanes(e.own.result.data + k * LANES, result, last, ragged && k == count - 1);
        }
    }
}

INLINE void run_in_registers(formula sum, formula closing, const tile t) {
    size_t count = divide_up(t.entries, LANES);
#define HOLD(known) (count == known ? run_held(sum, closing, &t, known) : (void)0)
    HOLD(2), HOLD(3), HOLD(4), HOLD(5), HOLD(6), HOLD(7), HOLD(MOST_VECTORS_HELD);
}

#define DEFINE_PAIR(name, sum, closing)                                                            \
    static void name##_loops(const tile *t) {                                                      \
        if (HAS_SCALING) run_in_registers(sum##_formula, closing##_formula, *t);                   \
    }                                                                                              \
    static const pair name = {&sum, &closing, {closing##_traits, name##_loops}};

/* Rows along the lanes are longer than a vector. Only AVX-512 has the registers for this. */
static void sweep_pair(block *b, const pair *passes) {
    if (HAS_SCALING && !b->plan->across && b->whole &&
        b->plan->length <= MOST_VECTORS_HELD * LANES) {
        sweep(b, &passes->in_registers);
        return;
    }
    sweep(b, passes->sum);
    EACH_ROW_VECTOR(b, k) set(b, OFFSET, k, total(b, k));
    sweep(b, passes->closing);
}

/* A pass that only loads or stores leaves the arithmetic units idle, and one that computes leaves
 * memory idle. So where rows need no staging, one loop finds the maxima of the next block, sums the
 * quick exponentials of this one and writes the previous. The bits are those of separate passes. */
typedef struct {
    const pass *middle, *closing;
    void (*settle)(block *b); /* between those two */
    void (*run_together)(const tile *t);
} pipeline;

/* Out of the cache, the prefetches of the separate passes gain more. */
#define MOST_BYTES_PIPELINED (8 << 20)

#define DEFINE_PIPELINE(name, middle, settle, closing)                                             \
    static void name##_loops(const tile *t) {                                                      \
        run_along(middle##_formula, closing##_formula, (middle##_traits & ~PREFETCHES) | OVERLAPS, \
                  *t);                                                                             \
    }                                                                                              \
    static const pipeline name = {&middle, &closing, settle, name##_loops};

INLINE plane rows_from(plane p, size_t row) {
    return (plane){p.data + (ptrdiff_t)row * p.step, p.step};
}

/* Does as many of the rows as suit it, from the first on, and returns their number. */
static size_t run_pipeline(const pipeline *passes, block *b, range rows) {
    const row_plan *p = b->plan;
    /* Three blocks are in the cache at once. */
    size_t step = larger(p->block_rows / 2, smaller(p->block_rows, LANES));
    if (p->across || rows.count < 3 * step || !can_be_quick(b) || p->options.scale != 1 ||
        p->routes[FA_ROW_MASK].data || p->routes[FA_ROW_SCALES].data ||
        p->row_count * p->length > MOST_BYTES_PIPELINED / sizeof(real))
        return 0;
    const extent all = {rows, {0, p->length}, false};
    plane x = find_in_place(&p->routes[FA_ROW_X], p->dtype, &all);
    plane out = find_in_place(&p->routes[FA_ROW_OUT], p->dtype, &all);
    if (!x.data || !out.data) return 0;

    b->rows = (range){rows.first, step};
    move_to(b->whole, b, all.entries);
    tile t = tile_of(b, b->whole, x, 1);
    t.result = (plane){b->whole->results, (ptrdiff_t)round_up(p->length, LANES)};
    size_t end = rows.count / step * step;
    for (size_t row = 0; row < end; row += step) {
        t.first = rows_from(x, row);
        t.next = rows_from(x, smaller(row + step, end - step));
        if (row <= step) MAXIMUM.run(&t);
        settle_largest(b, b->totals[row <= step ? 0 : 2], true);
        (row ? passes->run_together : passes->middle->run)(&t);
        passes->settle(b);
        t.previous = passes->closing->traits & READS_EXPONENTIALS ? t.result : t.first;
        t.previous_out = rows_from(out, row);
    }
    t.first = t.previous;
    t.result = t.previous_out;
    passes->closing->run(&t);
    return end;
}

#endif
