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

INLINE vec load_lanes(const real *from, size_t lanes, bool partial) {
    return partial ? load_first(from, lanes) : load(from);
}

/* Computes `count` vectors, a power of two, moves on, and returns their terms combined. */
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
            if (partial)
                store_first(at->result.data + k * at->result.step, found[k].result, lanes);
            else
                store(at->result.data + k * at->result.step, found[k].result);
        }
        at->result.data += count * at->result.step;
    }
    at->first.data += count * at->first.step;
    if (traits & READS_SECOND) at->second.data += count * at->second.step;
    UNROLLED for (int half = count / 2; half; half /= 2) {
        UNROLLED for (int k = 0; k < half; k++) terms[k] =
            combine(traits, terms[k], terms[k + half]);
    }
    return terms[0];
}

/* Any number of vectors: those beyond whole batches first, since they need no compensation. */
INLINE vec visit_all(formula f, unsigned traits, const row *r, walk *at, size_t count, size_t lanes,
                     bool partial, vec total) {
    UNROLLED for (int part = 1; part < BATCH; part *= 2) {
        if (count & part)
            total = combine(traits, total, visit(f, traits, r, at, part, lanes, partial));
    }
    if (count < BATCH) return total;
    vec excess = splat(0);
    for (size_t k = count / BATCH;;) {
        vec term = visit(f, traits, r, at, BATCH, lanes, partial);
        if (--k == 0) return combine(traits, traits & SUMS ? sub(total, excess) : total, term);
        include(traits, &total, &excess, term);
    }
}

/* The last vector of a row that does not fill it. */
INLINE vec visit_tail(formula f, unsigned traits, const row *r, walk *at, size_t lanes) {
    vec counted = at->count, term = visit(f, traits, r, at, 1, lanes, true);
    at->count = choose(first_lanes(lanes), at->count, counted);
    return choose(first_lanes(lanes), term, neutral(traits));
}

/* Lane k of the result combines the lanes of vector k. */
INLINE vec combine_each(unsigned traits, vec *vectors) {
    UNROLLED for (int count = LANES / 2; count; count /= 2) {
        UNROLLED for (int k = 0; k < count; k++) {
            vec a = vectors[2 * k], b = vectors[2 * k + 1];
            vectors[k] = combine(traits, unzip(a, 0, b, 0), unzip(a, 1, b, 1));
        }
    }
    return vectors[0];
}

static void store_sums(real *to, const vec *vectors) {
    vec copy[LANES];
    UNROLLED for (int k = 0; k < LANES; k++) copy[k] = vectors[k];
    store(to, combine_each(SUMS, copy));
}

static void store_maxima(real *to, const vec *vectors) {
    vec copy[LANES];
    UNROLLED for (int k = 0; k < LANES; k++) copy[k] = vectors[k];
    store(to, combine_each(MAXIMIZES, copy));
}

INLINE plane line_of(plane p, size_t line) {
    return (plane){p.data + (ptrdiff_t)line * p.step, LANES};
}

INLINE void run_lines(formula f, unsigned traits, const tile *t, size_t start, size_t rows,
                      size_t vectors, size_t tail, vec *totals, vec *counts) {
    row r;
    r.scale = splat(t->scale);
    for (size_t k = 0, line = start; k < rows; k++, line++) {
        UNROLLED for (int v = 0; v < ROW_VALUE_COUNT; v++) r.of[v] = splat(t->values[v][line]);
        walk at = {line_of(t->first, line),
                   line_of(t->second, line),
                   line_of(t->result, line),
                   {t->ahead[0], t->ahead[1]},
                   splat(0)};
        vec total = visit_all(f, traits, &r, &at, vectors, LANES, false, neutral(traits));
        if (tail) total = combine(traits, total, visit_tail(f, traits, &r, &at, tail));
        totals[k] = total;
        counts[k] = at.count;
    }
}

INLINE void run_along(formula f, unsigned traits, const tile t) {
    for (size_t start = 0; start < t.rows; start += LANES) {
        vec totals[LANES], counts[LANES];
        size_t rows = smaller(LANES, t.rows - start);
        if (rows < LANES) UNROLLED for (int k = 0; k < LANES; k++) totals[k] = counts[k] = splat(0);
        run_lines(f, traits, &t, start, rows, t.entries / LANES, t.entries % LANES, totals, counts);
        if (traits & MAXIMIZES) store_maxima(t.totals[0] + start, totals);
        if (traits & SUMS) store_sums(t.totals[0] + start, totals);
        if (traits & COUNTS) store_sums(t.totals[1] + start, counts);
    }
}

INLINE plane column_of(plane p, size_t column) { return (plane){p.data + column, p.step}; }

INLINE void run_column(formula f, unsigned traits, const tile *t, size_t start, size_t lanes,
                       bool partial) {
    row r;
    r.scale = splat(t->scale);
    UNROLLED for (int v = 0; v < ROW_VALUE_COUNT; v++) r.of[v] = load(t->values[v] + start);
    walk at = {column_of(t->first, start),
               column_of(t->second, start),
               column_of(t->result, start),
               {t->ahead[0], t->ahead[1]},
               splat(0)};
    vec total = visit_all(f, traits, &r, &at, t->entries, lanes, partial, neutral(traits));
    if (traits & (MAXIMIZES | SUMS)) store(t->totals[0] + start, total);
    if (traits & COUNTS) store(t->totals[1] + start, at.count);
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
            run_along(name##_formula, traits, *t);                                                 \
    }                                                                                              \
    static const pass name = {traits, name##_loops};                                               \
    INLINE outcome name##_formula(UNUSED const row *r, vec first, UNUSED vec second)

INLINE outcome just(vec x) { return (outcome){x, x, is_zero(x)}; }

#endif
