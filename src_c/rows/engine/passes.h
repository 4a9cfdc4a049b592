/* A pass visits each entry of a block once. It reads up to three planes, may write one, and may add
 * terms to totals that end up in the state of the entry's row:
 *
 *     DEFINE_PASS(SQUARES, norm_row, FROM(x), NOWHERE, SUM(squares)) { return just(square(x)); }
 *
 * The body sees the state as `r`. An input named x comes from the source fetch_x(tile), and a
 * result TO(y) goes to the sink open_y(tile, inputs), which close_y(tile, plane) finishes. */
#ifndef FA_ROWS_PASSES_H
#define FA_ROWS_PASSES_H

#include "loops.h"

typedef plane (*source)(tile *t);

typedef struct {
    unsigned traits;
    source sources[MOST_INPUTS];
    plane (*open)(tile *t, const plane *inputs);
    void (*close)(tile *t, plane written);
    int totals[MOST_TOTALS]; /* fields of the state */
    void (*along)(const binding *on), (*across)(const binding *on);
} pass;

/* Where an operand has the tile's first entry of some row. */
INLINE ptrdiff_t distance_to(const row_route *route, size_t row, const extent *e,
                             const real *from) {
    char *address = route->data;
    locate(&address, &route->rows, (range){row, 1});
    locate(&address, &route->entries, e->entries);
    return (ptrdiff_t)((uintptr_t)address - (uintptr_t)from);
}

/* A longer row would push the one before it out of the L2 cache. */
#define LONGEST_ROW_FETCHED_AHEAD ((256 << 10) / sizeof(real))

/* Points a pass at the tile's own output, and at the first operand of the next block. */
static void look_ahead(const tile *t, binding *on) {
    const row_plan *p = t->block->plan;
    const extent *e = &t->extent;
    const real *from = on->inputs[0].data;
    size_t next = e->rows.first + e->rows.count;
    bool has_next = next < p->row_count && (e->across || p->length <= LONGEST_ROW_FETCHED_AHEAD);
    on->ahead[0] = has_next ? distance_to(&p->routes[0], next, e, from) : 0;
    on->ahead[1] = p->output < 0 ? 0 : distance_to(&p->routes[p->output], e->rows.first, e, from);
    const ptrdiff_t step = on->inputs[0].step * REAL_SIZE;
    on->drift[0] = has_next ? p->routes[0].rows.strides[0] - step : 0;
    on->drift[1] = p->output < 0 ? 0 : p->routes[p->output].rows.strides[0] - step;
}

INLINE void bind_tile(const pass *step, tile *t, binding *on) {
    block *b = t->block;
    on->rows = t->extent.rows.count;
    on->entries = t->extent.entries.count;
    on->states = b->states;
    on->totals_step = b->is_whole ? STATE_FIELDS : MOST_TOTALS;
    UNROLLED for (int k = 0; k < MOST_TOTALS; k++) {
        on->totals[k] = b->is_whole ? &b->states->fields[step->totals[k]] : *t->memory->of_tile + k;
    }
}

INLINE void bind_pass(const pass *step, tile *t, binding *on) {
    UNROLLED for (int k = 0; k < MOST_INPUTS; k++) {
        on->inputs[k] = step->sources[k] ? step->sources[k](t) : (plane){NULL, 0};
    }
    if (step->open) on->result = step->open(t, on->inputs);
    bind_tile(step, t, on);
}

NOT_INLINE void run_pass(const pass *step, tile *t) {
    binding on;
    bind_pass(step, t, &on);
    if (step->traits & PREFETCHES) look_ahead(t, &on);
    (t->extent.across ? step->across : step->along)(&on);
    if (step->close) step->close(t, on.result);
}

/* Runs a step of DEFINE_STEP, for a source or a sink, and returns its result. */
UNUSED static plane apply(const pass *step, tile *t, plane result, plane first, plane second) {
    binding on;
    on.inputs[0] = first;
    on.inputs[1] = second;
    on.result = result;
    bind_tile(step, t, &on);
    (t->extent.across ? step->across : step->along)(&on);
    return result;
}

/* Inputs, as (traits, three names, three sources). */
#define FROM(...) FOURTH(__VA_ARGS__, FROM_THREE, FROM_TWO, FROM_ONE, )(__VA_ARGS__)
#define FOURTH(a, b, c, fourth, ...) fourth
#define FROM_ONE(a) (0, a, no_second, no_third, fetch_##a, NULL, NULL)
#define FROM_TWO(a, b) (READS_SECOND, a, b, no_third, fetch_##a, fetch_##b, NULL)
#define FROM_THREE(a, b, c) (READS_SECOND | READS_THIRD, a, b, c, fetch_##a, fetch_##b, fetch_##c)
/* The second is boolean, and reaches the formula as zero or not. */
#define FROM_FLAGS(a, b) (READS_SECOND | READS_FLAGS, a, b, no_third, fetch_##a, fetch_##b, NULL)

/* Sinks, as (traits, open, close). */
#define NOWHERE (0, NULL, NULL)
#define TO(sink) (WRITES, open_##sink, close_##sink)
/* A plane of the form's own, which needs no closing. */
#define KEPT_AS(sink) (WRITES, open_##sink, NULL)

/* Totals, as (traits, how to find a field, two fields). */
#define NO_FIELD(state, name) 0
#define NO_TOTALS (0, NO_FIELD, , )
#define MAXIMUM(field) (MAXIMIZES, FIELD, field, field)
#define SUM(field) (SUMS, FIELD, field, field)
#define TWO_SUMS(first, second) (SUMS | SUMS_SECOND, FIELD, first, second)
#define SUM_AND_COUNT(sum, count) (SUMS | COUNTS, FIELD, sum, count)
#define SUM_AND_REST(sum, rest) (SUMS | COUNTS | COUNTS_THE_REST, FIELD, sum, rest)

#define UNPACK(...) __VA_ARGS__
#define CALL(macro, ...) macro(__VA_ARGS__)

#define DEFINE_PASS(name, state, inputs, sink, totals)                                             \
    DEFINE_TUNED_PASS(name, state, inputs, sink, totals, 0)
#define DEFINE_TUNED_PASS(name, state, inputs, sink, totals, traits)                               \
    CALL(DEFINE_FROM_PARTS, name, state, traits, UNPACK inputs, UNPACK sink, UNPACK totals)

/* A pass on the planes that `apply` gives it, which needs no state. */
#define DEFINE_STEP(name, a, b, traits)                                                            \
    DEFINE_FROM_PARTS(name, vec, traits, READS_SECOND, a, b, no_third, NULL, NULL, NULL, WRITES,   \
                      NULL, NULL, 0, NO_FIELD, , )

#define RECIPE_OF(name) ((recipe){name##_on_any_state, name##_traits})
#define NO_RECIPE ((recipe){NULL, 0})
#define ALONE(name) ((recipes){RECIPE_OF(name), NO_RECIPE, NO_RECIPE, name##_fields})

#define DEFINE_FROM_PARTS(name, state, tuning, reads, a, b, c, source_a, source_b, source_c,       \
                          writes, open, close, totals, field, first, second)                       \
    _Static_assert(sizeof(state) <= sizeof(any_state), "the state has too many fields");           \
    enum {                                                                                         \
        name##_traits = (tuning) | (reads) | (writes) | (totals),                                  \
        name##_fields = sizeof(state) / sizeof(vec)                                                \
    };                                                                                             \
    INLINE outcome name##_formula(const state *r, vec a, vec b, vec c);                            \
    INLINE outcome name##_on_any_state(const any_state *r, vec a, vec b, vec c) {                  \
        return name##_formula((const state *)r, a, b, c);                                          \
    }                                                                                              \
    static void name##_along(const binding *on) { run_along(ALONE(name), *on, *on, *on); }         \
    static void name##_across(const binding *on) { run_across(ALONE(name), *on); }                 \
    static const pass name = {name##_traits,                                                       \
                              {source_a, source_b, source_c},                                      \
                              open,                                                                \
                              close,                                                               \
                              {field(state, first), field(state, second)},                         \
                              name##_along,                                                        \
                              name##_across};                                                      \
    INLINE outcome name##_formula(UNUSED const state *r, vec a, UNUSED vec b, UNUSED vec c)

/* The first two operands, under the names that most forms give them. */
INLINE plane fetch_x(tile *t) { return fetch(t, 0); }
INLINE plane fetch_dy(tile *t) { return fetch(t, 1); }

#endif
