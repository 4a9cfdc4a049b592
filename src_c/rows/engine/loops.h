/* The loops of a pass. Its formula is written once and compiled into two: one with a row's entries
 * in the lanes (along), and one with different rows in them (across). */
#ifndef FA_ROWS_LOOPS_H
#define FA_ROWS_LOOPS_H

#include "operands.h"

enum {
    READS_SECOND = 1 << 0,
    READS_THIRD = 1 << 1,
    READS_FLAGS = 1 << 2, /* the second input is from fetch_flags */
    WRITES = 1 << 3,
    ACCUMULATES = 1 << 4, /* along the rows, it adds to what is there instead */
    /* The first total is the largest term or their sum. */
    MAXIMIZES = 1 << 5,
    SUMS = 1 << 6,
    /* The second is the sum of the second terms, or how many entries were counted. */
    SUMS_SECOND = 1 << 7,
    COUNTS = 1 << 8,
    COUNTS_THE_REST = 1 << 9, /* with COUNTS: how many were not */
    /* A sum with an infinite term is infinite, where it would otherwise be NaN. */
    KEEPS_INFINITY = 1 << 10,
    /* Computes for so long that memory has time to deliver what the next passes want. */
    PREFETCHES = 1 << 11,
    /* Runs so seldom that short code matters more than speed. */
    RARE = 1 << 12,
    /* Computes so little that compensating its sums would be most of the work. */
    LONG_BATCHES = 1 << 13,
};

/* What a formula makes of a vector of entries. */
typedef struct {
    vec result, term, second_term;
    mask counted;
} outcome;

INLINE outcome just(vec x) { return (outcome){x, x, x, is_zero(x)}; }
INLINE outcome two_terms(vec a, vec b) { return (outcome){a, a, b, is_zero(a)}; }
INLINE outcome counting(vec result, vec term, mask counted) {
    return (outcome){result, term, term, counted};
}

/* Known at compile time, so that each loop has only the code that its pass needs. */
typedef struct {
    outcome (*formula)(const any_state *r, vec first, vec second, vec third);
    unsigned traits;
} recipe;

/* A loop may also run other passes on the blocks before and after its own: see fusion.h. */
typedef struct {
    recipe own, previous, next;
    int fields;
} recipes;

/* Where a pass finds its inputs on one tile, and leaves its results. */
typedef struct {
    size_t rows, entries;
    const any_state *states;
    plane inputs[MOST_INPUTS], result;
    vec *totals[MOST_TOTALS];
    size_t totals_step;
    /* How far from the first input lies memory that later passes will want, and how much further
     * with each row. */
    ptrdiff_t ahead[2], drift[2];
} binding;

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
    if (traits & KEEPS_INFINITY) *excess = only_where(is_finite(*excess), *excess);
    *total = sum;
}

/* The traits by which the second total is combined. */
INLINE unsigned second_traits(unsigned traits) {
    return (traits & SUMS_SECOND ? SUMS : 0) | (traits & KEEPS_INFINITY);
}

typedef struct {
    vec first, second;
} terms;

INLINE terms combine_terms(unsigned traits, terms a, terms b) {
    return (terms){combine(traits, a.first, b.first), add(a.second, b.second)};
}

/* Where a pass stands in each plane, how far apart its vectors lie, and what it has counted. */
typedef struct {
    plane first, second, third, result;
    ptrdiff_t ahead[2];
    bool across;
    vec count;
} walk;

/* All that a loop needs for one line. */
typedef struct {
    any_state state;
    walk own, previous, next;
    vec next_total;
} line;

INLINE vec load_lanes(const real *from, size_t lanes, bool partial) {
    return partial ? load_first(from, lanes) : load(from);
}

INLINE void store_lanes(real *to, vec x, size_t lanes, bool partial) {
    if (partial)
        store_first(to, x, lanes);
    else
        store(to, x);
}

/* As a tree, for up to 8 vectors. */
INLINE vec combine_all(unsigned traits, vec *v, int count) {
    UNROLLED for (int apart = 4; apart; apart /= 2) {
        UNROLLED for (int k = 0; k < apart; k++) {
            if (k + apart < count) v[k] = combine(traits, v[k], v[k + apart]);
        }
    }
    return v[0];
}

INLINE real *skip_bytes(real *data, ptrdiff_t count) { return (real *)((char *)data + count); }

INLINE outcome compute(recipe how, const any_state *r, const walk *at, int k, size_t lanes,
                       bool partial) {
    vec first = load_lanes(at->first.data + k * at->first.step, lanes, partial);
    vec second = first, third = first;
    if (how.traits & READS_FLAGS && !at->across) {
        const real *flags = skip_bytes(at->second.data, k * LANES);
        second = partial ? load_first_bytes(flags, lanes) : load_bytes(flags);
    } else if (how.traits & READS_SECOND) {
        second = load_lanes(at->second.data + k * at->second.step, lanes, partial);
    }
    if (how.traits & READS_THIRD)
        third = load_lanes(at->third.data + k * at->third.step, lanes, partial);
    return how.formula(r, first, second, third);
}

/* Computes `count` vectors, moves on, and returns their terms combined. */
INLINE terms visit(recipe how, const any_state *r, walk *at, int count, size_t lanes,
                   bool partial) {
    const unsigned traits = how.traits;
    vec results[2 * BATCH], first[2 * BATCH], second[2 * BATCH];
    UNROLLED for (int k = 0; k < count; k++) {
        if (traits & PREFETCHES && k * sizeof(vec) % CACHE_LINE == 0) {
            uintptr_t from = (uintptr_t)(at->first.data + k * at->first.step);
            prefetch_far(from + at->ahead[0]);
            prefetch_far(from + at->ahead[1]);
        }
        outcome found = compute(how, r, at, k, lanes, partial);
        results[k] = found.result;
        first[k] = found.term;
        second[k] = found.second_term;
        if (traits & COUNTS) at->count = count_where(found.counted, at->count);
    }
    if (traits & WRITES) {
        UNROLLED for (int k = 0; k < count; k++) {
            real *to = at->result.data + k * at->result.step;
            if (traits & ACCUMULATES && !at->across) results[k] = add(load(to), results[k]);
            store_lanes(to, results[k], lanes, partial);
        }
        at->result.data += count * at->result.step;
    }
    at->first.data += count * at->first.step;
    if (traits & READS_FLAGS && !at->across)
        at->second.data = skip_bytes(at->second.data, count * LANES);
    else if (traits & READS_SECOND)
        at->second.data += count * at->second.step;
    if (traits & READS_THIRD) at->third.data += count * at->third.step;
    return (terms){combine_all(traits, first, count),
                   traits & SUMS_SECOND ? combine_all(SUMS, second, count) : splat(0)};
}

/* Like visit, for each recipe. Along a row, the lanes past its end count for nothing. The order
 * lets one block's plane take the place of the previous block's. */
INLINE terms visit_all(recipes how, line *l, int count, size_t lanes, bool partial) {
    const bool is_tail = partial && !l->own.across;
    if (how.previous.traits) visit(how.previous, &l->state, &l->previous, count, lanes, partial);
    vec counted = l->own.count;
    terms found = visit(how.own, &l->state, &l->own, count, lanes, partial);
    if (how.next.traits) {
        vec largest = visit(how.next, &l->state, &l->next, count, lanes, partial).first;
        if (is_tail) largest = choose(first_lanes(lanes), largest, neutral(MAXIMIZES));
        l->next_total = at_least(l->next_total, largest);
    }
    if (!is_tail) return found;
    l->own.count = choose(first_lanes(lanes), l->own.count, counted);
    return (terms){choose(first_lanes(lanes), found.first, neutral(how.own.traits)),
                   only_where(first_lanes(lanes), found.second)};
}

/* Any number of vectors: those beyond whole batches first, since they need no compensation. */
INLINE terms run_line(recipes how, line *l, size_t count, size_t lanes, bool partial) {
    const unsigned traits = how.own.traits;
    const int batch = traits & RARE                             ? 1
                      : traits & LONG_BATCHES && REGISTERS > 16 ? 2 * BATCH
                                                                : BATCH;
    terms total = {neutral(traits), splat(0)}, excess = {splat(0), splat(0)};
    if (batch > 1 && count & 1)
        total = combine_terms(traits, total, visit_all(how, l, 1, lanes, partial));
    if (batch > 2 && count & 2)
        total = combine_terms(traits, total, visit_all(how, l, 2, lanes, partial));
    if (batch > 4 && count & 4)
        total = combine_terms(traits, total, visit_all(how, l, 4, lanes, partial));
    if (count < (size_t)batch) return total;
    for (size_t k = count / (size_t)batch;;) {
        terms found = visit_all(how, l, batch, lanes, partial);
        if (--k == 0) {
            if (traits & SUMS) total.first = sub(total.first, excess.first);
            total.second = sub(total.second, excess.second);
            return combine_terms(traits, total, found);
        }
        include(traits, &total.first, &excess.first, found.first);
        include(second_traits(traits), &total.second, &excess.second, found.second);
    }
}

/* Combines neighbouring lanes of a, and then of b. */
INLINE vec fold(unsigned traits, vec a, vec b) {
    return combine(traits, unzip(a, 0, b, 0), unzip(a, 1, b, 1));
}

/* Lane k of the result combines the lanes of vector k. Those from `count` on are zero. */
INLINE vec combine_each(unsigned traits, vec *vectors, size_t count) {
    if (count == 1) {
        vec v = vectors[0];
        UNROLLED for (int lanes = LANES / 2; lanes; lanes /= 2) v = fold(traits, v, splat(0));
        return v;
    }
    vec v[LANES];
    if (count < LANES) {
        UNROLLED for (size_t k = 0; k < LANES; k++) v[k] = k < count ? vectors[k] : splat(0);
    } else {
        UNROLLED for (int k = 0; k < LANES; k++) v[k] = vectors[k];
    }
    UNROLLED for (int pairs = LANES / 2; pairs; pairs /= 2) {
        UNROLLED for (int k = 0; k < pairs; k++) v[k] = fold(traits, v[2 * k], v[2 * k + 1]);
    }
    return v[0];
}

NOT_INLINE void store_sums(vec *to, vec *v, size_t count) { *to = combine_each(SUMS, v, count); }
NOT_INLINE void store_maxima(vec *to, vec *v, size_t count) {
    *to = combine_each(MAXIMIZES, v, count);
}

/* The start of a row, or if `across` of a vector of rows. */
INLINE plane start_of(plane p, size_t row, bool across) {
    return across ? (plane){p.data + row, p.step}
                  : (plane){p.data + (ptrdiff_t)row * p.step, LANES};
}

INLINE void start_walk(walk *at, unsigned traits, const binding *on, size_t row, bool across) {
    at->first = start_of(on->inputs[0], row, across);
    if (traits & READS_FLAGS && !across)
        at->second.data = skip_bytes(on->inputs[1].data, (ptrdiff_t)row * on->inputs[1].step);
    else if (traits & READS_SECOND)
        at->second = start_of(on->inputs[1], row, across);
    if (traits & READS_THIRD) at->third = start_of(on->inputs[2], row, across);
    if (traits & WRITES) at->result = start_of(on->result, row, across);
    UNROLLED for (int k = 0; k < 2; k++) {
        if (traits & PREFETCHES)
            at->ahead[k] = on->ahead[k] + (across ? 0 : (ptrdiff_t)row * on->drift[k]);
    }
    at->across = across;
    at->count = splat(0);
}

/* A formula sees the state of one row in every lane. The fields that it leaves unread cost nothing.
 */
INLINE void spread_state(any_state *to, const any_state *from, size_t lane, int fields) {
    UNROLLED for (int k = 0; k < fields; k++) {
        to->fields[k] = splat(((const real *)&from->fields[k])[lane]);
    }
}

INLINE vec *total_at(const binding *on, int which, size_t row) {
    return on->totals[which] + row / LANES * on->totals_step;
}

INLINE void count_the_rest(const binding *on, size_t row) {
    *total_at(on, 1, row) = sub(splat((real)(int)on->entries), *total_at(on, 1, row));
}

/* The bindings are copies, or every store could have changed them as far as the compiler knows. */
INLINE void run_along(recipes how, const binding on, const binding previous, const binding next) {
    const unsigned traits = how.own.traits;
    for (size_t start = 0; start < on.rows; start += LANES) {
        vec firsts[LANES], seconds[LANES], nexts[LANES];
        size_t rows = smaller(LANES, on.rows - start);
        for (size_t k = 0; k < rows; k++) {
            line l;
            spread_state(&l.state, &on.states[start / LANES], k, how.fields);
            start_walk(&l.own, traits, &on, start + k, false);
            start_walk(&l.previous, how.previous.traits, &previous, start + k, false);
            start_walk(&l.next, how.next.traits, &next, start + k, false);
            l.next_total = neutral(MAXIMIZES);
            terms total = run_line(how, &l, on.entries / LANES, LANES, false);
            if (on.entries % LANES)
                total =
                    combine_terms(traits, total, visit_all(how, &l, 1, on.entries % LANES, true));
            firsts[k] = total.first;
            seconds[k] = traits & COUNTS ? l.own.count : total.second;
            nexts[k] = l.next_total;
        }
        if (traits & MAXIMIZES) store_maxima(total_at(&on, 0, start), firsts, rows);
        if (traits & SUMS) store_sums(total_at(&on, 0, start), firsts, rows);
        if (traits & (SUMS_SECOND | COUNTS)) store_sums(total_at(&on, 1, start), seconds, rows);
        if (traits & COUNTS_THE_REST) count_the_rest(&on, start);
        if (how.next.traits) store_maxima(total_at(&next, 0, start), nexts, rows);
    }
}

INLINE void run_column(recipes how, const binding *on, size_t start, size_t lanes, bool partial) {
    const unsigned traits = how.own.traits;
    line l;
    UNROLLED for (int k = 0; k < how.fields; k++) {
        l.state.fields[k] = on->states[start / LANES].fields[k];
    }
    start_walk(&l.own, traits, on, start, true);
    terms total = run_line(how, &l, on->entries, lanes, partial);
    if (traits & (MAXIMIZES | SUMS)) *total_at(on, 0, start) = total.first;
    if (traits & SUMS_SECOND) *total_at(on, 1, start) = total.second;
    if (traits & COUNTS) *total_at(on, 1, start) = l.own.count;
    if (traits & COUNTS_THE_REST) count_the_rest(on, start);
}

INLINE void run_across(recipes how, const binding on) {
    how.own.traits &= ~LONG_BATCHES;
    size_t start = 0;
    for (; start + LANES <= on.rows; start += LANES) run_column(how, &on, start, LANES, false);
    if (on.rows % LANES == 0) return;
    /* The last few rows need the whole batches only for the order of their sums. */
    if (!(how.own.traits & SUMS)) how.own.traits |= RARE;
    run_column(how, &on, start, on.rows % LANES, true);
}

#endif
