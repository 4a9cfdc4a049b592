/* A pass visits each entry of a tile once: it may write a result for the entry, and add terms to
 * the totals of the entry's row. Its formula is written once and compiled into two loops, one with
 * a row's entries in the lanes and one with different rows in them. */
#ifndef FA_PASSES_H
#define FA_PASSES_H

#include "../runtime/rows_plan.h"

#define TILE_CAPACITY (ROW_TILE_BYTES / sizeof(real))
#define BLOCK_CAPACITY (ROW_BLOCK_BYTES / sizeof(real))

/* What a form works out about each row between passes. */
typedef enum {
    LARGEST,
    /* The five that exponentials.h derives from it. */
    SHIFT,
    TOP,
    FLOOR,
    TURNS,
    REMAINDER,
    FACTOR,
    ORIGIN,
    OFFSET,
    WEIGHT,
    AT_LABEL,
    COUNTED, /* 1 unless the label is the ignored one */
    ROW_VALUE_COUNT
} row_value;

typedef real per_row[BLOCK_CAPACITY];

/* Lines of contiguous reals, `step` apart. A line is a row, or if `across` one entry of each. */
typedef struct {
    real *data;
    ptrdiff_t step;
} plane;

typedef struct {
    bool across;
    size_t rows, entries;
    plane first, second, result;
    per_row *values, *totals;
    real scale;
    /* How far from the first input lies memory that later passes will want. */
    ptrdiff_t ahead[2];
    /* For overlap.h: the planes of the previous block's last pass, and the next block's z. */
    plane previous, previous_out, next;
} tile;

typedef struct {
    vec result, term;
    mask counted;
} outcome;

typedef struct {
    vec of[ROW_VALUE_COUNT], scale;
} row;

typedef outcome (*formula)(const row *r, vec first, vec second);

enum {
    /* The first input is z unless it is the exponentials; the second is dy unless it is none. */
    READS_EXPONENTIALS = 1 << 0,
    READS_SECOND = 1 << 1,
    WRITES_EXPONENTIALS = 1 << 2,
    WRITES_OUT = 1 << 3,
    /* totals[0] is the largest term or their sum, and totals[1] how many were counted. */
    MAXIMIZES = 1 << 4,
    SUMS = 1 << 5,
    COUNTS = 1 << 6,
    /* Computes for so long that memory has time to deliver what the next passes want. */
    PREFETCHES = 1 << 7,
    /* For overlap.h: also runs the last pass of the previous block, and puts the maxima of the
     * next in totals[2]. */
    OVERLAPS = 1 << 8,
};

typedef struct {
    unsigned traits;
    void (*run)(const tile *t);
} pass;

/* Vectors that are computed side by side, and added as a tree. */
#define BATCH 4

INLINE vec combine(unsigned traits, vec a, vec b) {
    return traits & MAXIMIZES ? at_least(a, b) : add(a, b);
}
INLINE vec neutral(unsigned traits) { return splat(traits & MAXIMIZES ? -INFINITY : 0); }

/* Kahan's sum. A plain one loses every small term that follows a large one. */
INLINE void include(unsigned traits, vec *total, vec *excess, vec term) {
    vec corrected = traits & SUMS ? sub(term, *excess) : term;
    vec sum = combine(traits, *total, corrected);
    *excess = sub(sub(sum, *total), corrected);
    *total = sum;
}

/* Where a loop stands in each plane, how far apart its vectors lie, and what it has counted. */
typedef struct {
    plane first, second, result;
    ptrdiff_t ahead[2];
    vec count;
} walk;

/* All that a loop does to one line. */
typedef struct {
    row row;
    walk own, previous, next;
    vec next_largest;
} errands;

INLINE outcome just(vec x) { return (outcome){x, x, is_zero(x)}; }
INLINE outcome unchanged(UNUSED const row *r, vec x, UNUSED vec second) { return just(x); }

INLINE vec load_lanes(const real *from, size_t lanes, bool partial) {
    return partial ? load_first(from, lanes) : load(from);
}

INLINE void store_lanes(real *to, vec x, size_t lanes, bool partial) {
    if (partial)
        store_first(to, x, lanes);
    else
        store(to, x);
}

/* As a tree, for up to 8 terms. */
INLINE vec combine_all(unsigned traits, vec *terms, int count) {
    UNROLLED for (int apart = 4; apart; apart /= 2) {
        UNROLLED for (int k = 0; k < apart; k++) {
            if (k + apart < count) terms[k] = combine(traits, terms[k], terms[k + apart]);
        }
    }
    return terms[0];
}

/* Computes `count` vectors, moves on, and returns their terms combined. */
INLINE vec visit(formula f, unsigned traits, const row *r, walk *at, int count, size_t lanes,
                 bool partial) {
    outcome found[BATCH];
    vec terms[BATCH];
    UNROLLED for (int k = 0; k < count; k++) {
        const real *from = at->first.data + k * at->first.step;
        vec first = load_lanes(from, lanes, partial), second = first;
        if (traits & READS_SECOND)
            second = load_lanes(at->second.data + k * at->second.step, lanes, partial);
        if (traits & PREFETCHES && k * sizeof(vec) % 64 == 0) {
            prefetch_far((uintptr_t)from + at->ahead[0]);
            prefetch_far((uintptr_t)from + at->ahead[1]);
        }
        found[k] = f(r, first, second);
        terms[k] = found[k].term;
        if (traits & COUNTS) at->count = count_where(found[k].counted, at->count);
    }
    if (traits & (WRITES_EXPONENTIALS | WRITES_OUT)) {
        UNROLLED for (int k = 0; k < count; k++) {
            store_lanes(at->result.data + k * at->result.step, found[k].result, lanes, partial);
        }
        at->result.data += count * at->result.step;
    }
    at->first.data += count * at->first.step;
    if (traits & READS_SECOND) at->second.data += count * at->second.step;
    return combine_all(traits, terms, count);
}

/* Like visit. Lanes past a row's end count for nothing if `is_tail`. */
INLINE vec run_errands(formula f, formula closing, unsigned traits, errands *e, int count,
                       size_t lanes, bool partial, bool is_tail) {
    const row *r = &e->row;
    if (traits & OVERLAPS) {
        visit(closing, WRITES_OUT, r, &e->previous, count, lanes, partial);
        vec largest = visit(unchanged, MAXIMIZES, r, &e->next, count, lanes, partial);
        if (is_tail) largest = choose(first_lanes(lanes), largest, neutral(MAXIMIZES));
        e->next_largest = at_least(e->next_largest, largest);
    }
    vec counted = e->own.count, term = visit(f, traits, r, &e->own, count, lanes, partial);
    if (!is_tail) return term;
    e->own.count = choose(first_lanes(lanes), e->own.count, counted);
    return choose(first_lanes(lanes), term, neutral(traits));
}

/* Any number of vectors: those beyond whole batches first, since they need no compensation. */
INLINE vec run_line(formula f, formula closing, unsigned traits, errands *e, size_t count,
                    size_t lanes, bool partial) {
    vec total = neutral(traits), excess = splat(0);
    UNROLLED for (int part = 1; part < BATCH; part *= 2) {
        if (count & part)
            total = combine(traits, total,
                            run_errands(f, closing, traits, e, part, lanes, partial, false));
    }
    if (count < BATCH) return total;
    for (size_t k = count / BATCH;;) {
        vec term = run_errands(f, closing, traits, e, BATCH, lanes, partial, false);
        if (--k == 0) return combine(traits, traits & SUMS ? sub(total, excess) : total, term);
        include(traits, &total, &excess, term);
    }
}

/* The terms of a row along the lanes, combined lane by lane. */
INLINE vec run_row(formula f, formula closing, unsigned traits, errands *e, size_t length) {
    vec total = run_line(f, closing, traits, e, length / LANES, LANES, false);
    if (length % LANES == 0) return total;
    return combine(traits, total,
                   run_errands(f, closing, traits, e, 1, length % LANES, true, true));
}

/* Combines neighbouring lanes of a, and then of b. */
INLINE vec fold(unsigned traits, vec a, vec b) {
    return combine(traits, unzip(a, 0, b, 0), unzip(a, 1, b, 1));
}

/* Lane k of the result combines the lanes of vector k. */
INLINE vec combine_each(unsigned traits, const vec *vectors) {
    vec v[LANES];
    UNROLLED for (int k = 0; k < LANES; k++) v[k] = vectors[k];
    UNROLLED for (int count = LANES / 2; count; count /= 2) {
        UNROLLED for (int k = 0; k < count; k++) v[k] = fold(traits, v[2 * k], v[2 * k + 1]);
    }
    return v[0];
}

static void store_sums(real *to, const vec *v) { store(to, combine_each(SUMS, v)); }
static void store_maxima(real *to, const vec *v) { store(to, combine_each(MAXIMIZES, v)); }

/* The start of a row, or if `across` of a vector of rows. */
INLINE plane start_of(plane p, size_t row, bool across) {
    return across ? (plane){p.data + row, p.step}
                  : (plane){p.data + (ptrdiff_t)row * p.step, LANES};
}

INLINE walk walk_from(const tile *t, plane first, plane second, plane result, size_t row,
                      bool across) {
    return (walk){start_of(first, row, across),
                  start_of(second, row, across),
                  start_of(result, row, across),
                  {t->ahead[0], t->ahead[1]},
                  splat(0)};
}

INLINE void start_errands(errands *e, unsigned traits, const tile *t, size_t row, bool across) {
    e->row.scale = splat(t->scale);
    UNROLLED for (int v = 0; v < ROW_VALUE_COUNT; v++) {
        e->row.of[v] = across ? load(t->values[v] + row) : splat(t->values[v][row]);
    }
    e->own = walk_from(t, t->first, t->second, t->result, row, across);
    if (traits & OVERLAPS) {
        e->previous = walk_from(t, t->previous, t->previous, t->previous_out, row, across);
        e->next = walk_from(t, t->next, t->next, t->next, row, across);
    }
    e->next_largest = neutral(MAXIMIZES);
}

INLINE void run_along(formula f, formula closing, unsigned traits, const tile t) {
    for (size_t start = 0; start < t.rows; start += LANES) {
        vec totals[LANES], counts[LANES], maxima[LANES];
        size_t rows = smaller(LANES, t.rows - start);
        UNROLLED for (int k = 0; k < LANES; k++) {
            if (rows < LANES) totals[k] = counts[k] = maxima[k] = splat(0);
        }
        for (size_t k = 0; k < rows; k++) {
            errands e;
            start_errands(&e, traits, &t, start + k, false);
            totals[k] = run_row(f, closing, traits, &e, t.entries);
            counts[k] = e.own.count;
            maxima[k] = e.next_largest;
        }
        if (traits & MAXIMIZES) store_maxima(t.totals[0] + start, totals);
        if (traits & SUMS) store_sums(t.totals[0] + start, totals);
        if (traits & COUNTS) store_sums(t.totals[1] + start, counts);
        if (traits & OVERLAPS) store_maxima(t.totals[2] + start, maxima);
    }
}

INLINE void run_column(formula f, unsigned traits, const tile *t, size_t start, size_t lanes,
                       bool partial) {
    errands e;
    start_errands(&e, traits, t, start, true);
    vec total = run_line(f, f, traits, &e, t->entries, lanes, partial);
    if (traits & (MAXIMIZES | SUMS)) store(t->totals[0] + start, total);
    if (traits & COUNTS) store(t->totals[1] + start, e.own.count);
}

INLINE void run_across(formula f, unsigned traits, const tile t) {
    size_t start = 0;
    for (; start + LANES <= t.rows; start += LANES) run_column(f, traits, &t, start, LANES, false);
    if (t.rows % LANES) run_column(f, traits, &t, start, t.rows % LANES, true);
}

/* Defines the pass `name` from the function body that follows, which sees the row's values as `r`.
 * The tile is copied, or every store could have changed it as far as the compiler knows. */
#define DEFINE_PASS(name, traits, first, second)                                                   \
    INLINE outcome name##_formula(const row *r, vec first, vec second);                            \
    static void name##_loops(const tile *t) {                                                      \
        if (t->across)                                                                             \
            run_across(name##_formula, traits, *t);                                                \
        else                                                                                       \
            run_along(name##_formula, name##_formula, traits, *t);                                 \
    }                                                                                              \
    enum { name##_traits = traits };                                                               \
    static const pass name = {traits, name##_loops};                                               \
    INLINE outcome name##_formula(UNUSED const row *r, vec first, UNUSED vec second)

#endif
