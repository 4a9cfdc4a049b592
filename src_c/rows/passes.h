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
    /* Memory that a later pass will want, to fetch while this one computes. */
    uintptr_t ahead[2];
} tile;

typedef struct {
    vec result, term, count;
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
    /* totals[0] is the largest term or their sum, and totals[1] the sum of the counts. */
    MAXIMIZES = 1 << 4,
    SUMS = 1 << 5,
    COUNTS = 1 << 6,
};

typedef struct {
    unsigned traits;
    void (*run)(const tile *t);
} pass;

/* Vectors that are added as a tree before they join a compensated sum. */
#define BATCH 4

typedef struct {
    vec total, excess, count;
} running;

INLINE vec combine(unsigned traits, vec a, vec b) {
    return traits & MAXIMIZES ? at_least(a, b) : add(a, b);
}
INLINE vec neutral(unsigned traits) { return splat(traits & MAXIMIZES ? -INFINITY : 0); }

/* Kahan's sum. A plain one loses every small term that follows a large one. */
INLINE void add_compensated(vec *total, vec *excess, vec term) {
    vec corrected = sub(term, *excess), sum = add(*total, corrected);
    *excess = sub(sub(sum, *total), corrected);
    *total = sum;
}

INLINE outcome join(unsigned traits, outcome a, outcome b) {
    return (outcome){a.result, combine(traits, a.term, b.term), add(a.count, b.count)};
}

INLINE void include(unsigned traits, running *so_far, outcome next) {
    if (traits & SUMS) add_compensated(&so_far->total, &so_far->excess, next.term);
    if (traits & MAXIMIZES) so_far->total = at_least(so_far->total, next.term);
    if (traits & COUNTS) so_far->count = add(so_far->count, next.count);
}

/* Where a loop stands in each plane, and how far apart its vectors lie. */
typedef struct {
    plane first, second, result;
    uintptr_t ahead[2];
} place;

INLINE vec load_lanes(const real *from, size_t lanes) {
    return lanes == LANES ? load(from) : load_first(from, lanes);
}

/* Computes `count` vectors, a power of two, and moves on. */
INLINE outcome visit(formula f, unsigned traits, const row *r, place *at, int count, size_t lanes) {
    outcome found[BATCH];
    UNROLLED for (int k = 0; k < count; k++) {
        vec first = load_lanes(at->first.data + k * at->first.step, lanes), second = first;
        if (traits & READS_SECOND)
            second = load_lanes(at->second.data + k * at->second.step, lanes);
        found[k] = f(r, first, second);
    }
    if (traits & (WRITES_EXPONENTIALS | WRITES_OUT)) {
        UNROLLED for (int k = 0; k < count; k++) {
            if (lanes == LANES)
                store(at->result.data + k * at->result.step, found[k].result);
            else
                store_first(at->result.data + k * at->result.step, found[k].result, lanes);
        }
        at->result.data += count * at->result.step;
    }
    at->first.data += count * at->first.step;
    if (traits & READS_SECOND) at->second.data += count * at->second.step;
    UNROLLED for (int half = count / 2; half; half /= 2) {
        UNROLLED for (int k = 0; k < half; k++) found[k] = join(traits, found[k], found[k + half]);
    }
    return found[0];
}

/* `count` vectors of `lanes` lanes, and then one of `last_lanes`. */
INLINE running visit_all(formula f, unsigned traits, const row *r, place *at, size_t count,
                         size_t lanes, size_t last_lanes) {
    running so_far = {neutral(traits), splat(0), splat(0)};
    for (size_t k = count / BATCH; k; k--)
        include(traits, &so_far, visit(f, traits, r, at, BATCH, lanes));
    if (count % BATCH || last_lanes) {
        outcome rest = {splat(0), neutral(traits), splat(0)};
        for (size_t k = count % BATCH; k; k--)
            rest = join(traits, rest, visit(f, traits, r, at, 1, lanes));
        if (last_lanes) {
            outcome last = visit(f, traits, r, at, 1, last_lanes % LANES);
            last.term = choose(first_lanes(last_lanes), last.term, neutral(traits));
            last.count = only_where(first_lanes(last_lanes), last.count);
            rest = join(traits, rest, last);
        }
        include(traits, &so_far, rest);
    }
    return so_far;
}

/* Lane k of the result combines the lanes of vector k. */
INLINE vec combine_each(unsigned traits, vec *vectors) {
    UNROLLED for (int count = LANES / 2; count; count /= 2) {
        UNROLLED for (int k = 0; k < count; k++) {
            vec a = vectors[2 * k], b = vectors[2 * k + 1];
            vectors[k] = combine(traits, evens(a, b), odds(a, b));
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

INLINE void run_along(formula f, unsigned traits, const tile t) {
    row r;
    r.scale = splat(t.scale);
    for (size_t start = 0; start < t.rows; start += LANES) {
        vec totals[LANES], counts[LANES];
        for (size_t k = 0; k < LANES; k++) {
            size_t line = start + k;
            if (line >= t.rows) {
                totals[k] = counts[k] = splat(0);
                continue;
            }
            UNROLLED for (int v = 0; v < ROW_VALUE_COUNT; v++) r.of[v] = splat(t.values[v][line]);
            place at = {
                line_of(t.first, line), line_of(t.second, line), line_of(t.result, line), {0, 0}};
            running found =
                visit_all(f, traits, &r, &at, t.entries / LANES, LANES, t.entries % LANES);
            totals[k] = found.total;
            counts[k] = found.count;
        }
        if (traits & MAXIMIZES) store_maxima(t.totals[0] + start, totals);
        if (traits & SUMS) store_sums(t.totals[0] + start, totals);
        if (traits & COUNTS) store_sums(t.totals[1] + start, counts);
    }
}

INLINE plane column_of(plane p, size_t column) { return (plane){p.data + column, p.step}; }

INLINE void run_column(formula f, unsigned traits, const tile *t, size_t start, size_t lanes) {
    row r;
    r.scale = splat(t->scale);
    UNROLLED for (int v = 0; v < ROW_VALUE_COUNT; v++) r.of[v] = load(t->values[v] + start);
    place at = {column_of(t->first, start),
                column_of(t->second, start),
                column_of(t->result, start),
                {0, 0}};
    running found = visit_all(f, traits, &r, &at, t->entries, lanes, 0);
    if (traits & (MAXIMIZES | SUMS)) store(t->totals[0] + start, found.total);
    if (traits & COUNTS) store(t->totals[1] + start, found.count);
}

INLINE void run_across(formula f, unsigned traits, const tile t) {
    size_t start = 0;
    for (; start + LANES <= t.rows; start += LANES) run_column(f, traits, &t, start, LANES);
    if (t.rows % LANES) run_column(f, traits, &t, start, t.rows % LANES);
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

INLINE outcome just(vec x) { return (outcome){x, x, x}; }

#endif
