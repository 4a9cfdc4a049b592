/* Three ways to run several passes in one loop, for rows that lie along the lanes.
 */
#ifndef FA_ROWS_FUSION_H
#define FA_ROWS_FUSION_H

#include "sweep.h"

/* A pair is a sum and the pass that writes the output from it. Their loads cost more than their
 * arithmetic, so a row that fits the registers is loaded once for both.
 *
 * Guards against NaN and overflow would slow them too. So a row whose sum is 0 or not finite gets
 * guarded versions of both. Its sum is then taken as often as `refit` asks for it. */
typedef struct {
    const pass *sum, *closing, *guarded_sum, *guarded_closing;
    bool (*refit)(any_state *r, bool is_first);
    void (*in_registers)(const binding *on);
} pair;

#define MOST_VECTORS_HELD 8
/* Only AVX-512 has the registers, and rows along the lanes are longer than one of them. */
#define HOLDS_ROWS (REGISTERS * sizeof(vec) >= 2048)

/* 0, infinite or NaN. The bits make it one comparison. */
INLINE bool is_unusual(real sum) {
    const real_bits infinity = (real_bits)(2 * EXPONENT_BIAS + 1) << MANTISSA_BITS;
    real_bits bits;
    memcpy(&bits, &sum, sizeof bits);
    return 2 * bits - 1 >= 2 * infinity - 1;
}

INLINE plane rows_from(plane p, size_t row) {
    return (plane){p.data + (ptrdiff_t)row * p.step, p.step};
}

COLD void run_guarded_row(const pair *passes, const binding *all, size_t row) {
    any_state r;
    spread_state(&r, &all->states[row / LANES], row % LANES, STATE_FIELDS);
    binding on = {1,
                  all->entries,
                  &r,
                  .result = rows_from(all->result, row),
                  .inputs = {rows_from(all->inputs[0], row), rows_from(all->inputs[1], row)},
                  .totals = {&r.fields[passes->sum->totals[0]]}};
    for (bool is_first = true; passes->refit(&r, is_first); is_first = false)
        passes->guarded_sum->along(&on);
    passes->guarded_closing->along(&on);
}

INLINE void run_held(const pair *passes, recipes how, int field, const binding *all, int count) {
    const binding on = *all;
    const size_t last = on.entries - (count - 1) * LANES;
    const bool ragged = last < LANES;
    for (size_t row = 0; row < on.rows; row++) {
        any_state r;
        walk at;
        spread_state(&r, &on.states[row / LANES], row % LANES, how.fields);
        start_walk(&at, READS_SECOND | WRITES, &on, row, false);
        vec first[MOST_VECTORS_HELD], second[MOST_VECTORS_HELD], found[MOST_VECTORS_HELD];
        UNROLLED for (int k = 0; k < count; k++) {
            first[k] = load_lanes(at.first.data + k * LANES, last, ragged && k == count - 1);
            second[k] = load_lanes(at.second.data + k * LANES, last, ragged && k == count - 1);
            found[k] = how.own.formula(&r, first[k], second[k], second[k]).term;
        }
        found[count - 1] = only_where(first_lanes(last), found[count - 1]);
        real sum = sum_lanes(combine_all(SUMS, found, count));
        if (is_unusual(sum)) {
            run_guarded_row(passes, all, row);
            continue;
        }
        r.fields[field] = splat(sum);
        UNROLLED for (int k = 0; k < count; k++) {
            vec result = how.next.formula(&r, first[k], second[k], second[k]).result;
            store_lanes(at.result.data + k * LANES, result, last, ragged && k == count - 1);
        }
    }
}

INLINE void run_in_registers(const pair *passes, recipes how, int field, const binding *on) {
    size_t count = divide_up(on->entries, LANES);
#define HOLD(known) (count == known ? run_held(passes, how, field, on, known) : (void)0)
    HOLD(2), HOLD(3), HOLD(4), HOLD(5), HOLD(6), HOLD(7), HOLD(MOST_VECTORS_HELD);
}

/* The closing pass has two inputs, and the sum reads the first or both. `term` and `result` are
 * expressions in these, the state `r` and the constant `guarded`. */
#define DEFINE_PAIR(name, state, field, refit, summed, term, inputs, sink, result)                 \
    DEFINE_HALVES(name, state, field, summed, term, inputs, sink, result, false, 0)                \
    DEFINE_HALVES(GUARDED_##name, state, field, summed, term, inputs, sink, result, true, RARE)    \
    static bool name##_refit(any_state *r, bool is_first) { return refit((state *)r, is_first); }  \
    static void name##_in_registers(const binding *on);                                            \
    static const pair name = {&name##_SUM,           &name##_CLOSING,                              \
                              &GUARDED_##name##_SUM, &GUARDED_##name##_CLOSING,                    \
                              name##_refit,          name##_in_registers};                         \
    static void name##_in_registers(const binding *on) {                                           \
        recipes how = {RECIPE_OF(name##_SUM), NO_RECIPE, RECIPE_OF(name##_CLOSING),                \
                       name##_SUM_fields};                                                         \
        if (HOLDS_ROWS) run_in_registers(&name, how, FIELD(state, field), on);                     \
    }

#define DEFINE_HALVES(name, state, field, summed, term, inputs, sink, result, is_guarded, traits)  \
    DEFINE_PASS(name##_SUM, state, summed, NOWHERE, SUM(field)) {                                  \
        const bool guarded = is_guarded;                                                           \
        return just(term);                                                                         \
    }                                                                                              \
    DEFINE_TUNED_PASS(name##_CLOSING, state, inputs, sink, NO_TOTALS, traits) {                    \
        const bool guarded = is_guarded;                                                           \
        return just(result);                                                                       \
    }

static void sweep_pair(block *b, const pair *passes) {
    if (HOLDS_ROWS && !b->plan->across && b->plan->length <= MOST_VECTORS_HELD * LANES) {
        pass together = *passes->closing;
        together.along = passes->in_registers;
        run_pass(&together, &b->tile);
        return;
    }
    sweep(b, passes->sum);
    bool guarded = false;
    EACH_STATE(b, any_state, r) {
        vec sum = r->fields[passes->sum->totals[0]];
        guarded |= any_row(b, r, either(is_zero(sum), is_nan(sub(sum, sum))));
    }
    for (bool is_first = true, again = guarded; again; is_first = false) {
        again = false;
        EACH_STATE(b, any_state, r) again |= passes->refit(r, is_first);
        if (again) sweep(b, passes->guarded_sum);
    }
    sweep(b, guarded ? passes->guarded_closing : passes->closing);
}

/* A relay is for a form that measures a block, thinks, and then writes. The loop of its last pass
 * also runs the first one on the next block, so reading and writing keep memory busy together. The
 * first pass reads only the first operand, and the last reads none of its totals. */
typedef struct {
    const pass *first, *last;
    void (*together)(const binding *last, const binding *first);
} relay;

#define DEFINE_RELAY(name, first, last)                                                            \
    static void name##_together(const binding *previous, const binding *own) {                     \
        recipes how = {RECIPE_OF(first), RECIPE_OF(last), NO_RECIPE, last##_fields};               \
        run_along(how, *own, *previous, *own);                                                     \
    }                                                                                              \
    static const relay name = {&first, &last, name##_together};

/* Does all the task's rows. */
static void run_relay(block *b, const relay *passes, void (*between)(block *b)) {
    const row_plan *p = b->plan;
    const bool overlaps = !p->across && b->is_whole && p->routes[0].is_plane;
    for (bool measured = false; next_block(b);) {
        if (!measured) sweep(b, passes->first);
        between(b);
        measured = overlaps && rows_in_block(p, b->next_row, b->end) == b->rows.count;
        if (!measured) {
            sweep(b, passes->last);
            continue;
        }
        tile next;
        binding on[2];
        start_tile(&next, b, b->tile.memory);
        move_tile(&next, (range){b->next_row, b->rows.count}, b->tile.extent.entries);
        bind_pass(passes->last, &b->tile, &on[0]);
        bind_pass(passes->first, &next, &on[1]);
        passes->together(&on[0], &on[1]);
        passes->last->close(&b->tile, on[0].result);
    }
}

/* A pass that only loads or stores leaves the arithmetic units idle, and one that computes leaves
 * memory idle. So a pipeline's loop runs the last pass on the previous block, the middle one on
 * this block and the first, a maximum, on the next. The bits are those of separate passes.
 *
 * The three blocks share their states and working planes. So a pass reads only the fields and
 * planes that the step before it has written, and the first operand. */
typedef struct {
    const pass *first, *middle, *last;
    /* Returns the middle pass, or a stand-in for it, which then runs apart from the other two. */
    const pass *(*before_middle)(block *b);
    void (*before_last)(block *b);
    void (*together)(const binding *previous, const binding *own, const binding *next);
} pipeline;

/* Out of the cache, the prefetches of the separate passes gain more. */
#define MOST_BYTES_PIPELINED (7 << 20)

#define DEFINE_PIPELINE(name, first, before_middle, middle, before_last, last)                     \
    static void name##_together(const binding *previous, const binding *own,                       \
                                const binding *next) {                                             \
        recipes how = {RECIPE_OF(middle), RECIPE_OF(last), RECIPE_OF(first), last##_fields};       \
        how.own.traits &= ~PREFETCHES;                                                             \
        run_along(how, *own, *previous, *next);                                                    \
    }                                                                                              \
    static const pipeline name = {&first,        &middle,     &last,                               \
                                  before_middle, before_last, name##_together};

/* The first pass leaves its maxima where it always does, or else at `maxima`. */
INLINE void run_together(const pipeline *passes, tile *previous, tile *own, tile *next,
                         vec *maxima) {
    binding on[3];
    bind_pass(passes->last, previous, &on[0]);
    bind_pass(passes->middle, own, &on[1]);
    bind_pass(passes->first, next, &on[2]);
    if (maxima) on[2].totals[0] = maxima;
    passes->together(&on[0], &on[1], &on[2]);
    passes->last->close(previous, on[0].result);
}

typedef struct {
    pass middle;
    const pipeline *passes;
} accompanied_pass;

/* Runs the other two passes on the same entries of the rows above and below. */
static void run_accompanied(const pass *step, tile *own) {
    const pipeline *passes = ((const accompanied_pass *)step)->passes;
    tile previous = *own, next = *own;
    previous.extent.rows.first--;
    next.extent.rows.first++;
    vec of_tile, *so_far = &own->block->states->fields[passes->first->totals[0]];
    run_together(passes, &previous, own, &next, &of_tile);
    *so_far = at_least(*so_far, of_tile);
}

static void sweep_row(block *b, size_t row, const pass *step) {
    b->rows = (range){row, 1};
    sweep(b, step);
}

/* For rows of several tiles, where the last pass has to find its input in an operand. */
static void run_long_pipeline(block *b, const pipeline *passes) {
    const accompanied_pass together = {*passes->middle, passes};
    const size_t first = b->next_row, last = b->end - 1;
    sweep_row(b, first, passes->first);
    for (size_t row = first; row <= last; row++) {
        const pass *middle = passes->before_middle(b);
        if (first < row && row < last && middle == passes->middle) {
            b->rows.first = row;
            b->states->fields[passes->first->totals[0]] = neutral(MAXIMIZES);
            sweep_segments(b, &together.middle, run_accompanied);
        } else {
            if (row > first) sweep_row(b, row - 1, passes->last);
            sweep_row(b, row, middle);
            if (row < last) sweep_row(b, row + 1, passes->first);
        }
        passes->before_last(b);
    }
    sweep_row(b, last, passes->last);
    b->next_row = b->end;
}

/* Does as many of the task's rows as suit it, and leaves the rest to next_block. */
static void run_pipeline(block *b, const pipeline *passes) {
    const row_plan *p = b->plan;
    /* Three blocks are in the cache at once. */
    size_t rows = larger(p->block_rows / 2, smaller(p->block_rows, LANES));
    const extent all = {{b->next_row, b->end - b->next_row}, {0, p->length}, false};
    if (p->across || p->shares_segments || all.rows.count < 3 * rows ||
        p->row_count * p->length > MOST_BYTES_PIPELINED / sizeof(real) ||
        !find_in_place(&p->routes[0], &all).data ||
        !find_in_place(&p->routes[p->output], &all).data)
        return;
    if (!b->is_whole) {
        run_long_pipeline(b, passes);
        return;
    }
    tile tiles[3], *previous = &tiles[0], *own = &tiles[1], *next = &tiles[2];
    for (int k = 0; k < 3; k++) start_tile(&tiles[k], b, b->tile.memory);
    b->rows.count = rows;
    size_t blocks = all.rows.count / rows;
    for (size_t k = 0; k < blocks + 2; k++) {
        bool has_previous = k >= 2, has_own = k >= 1 && k <= blocks, has_next = k < blocks;
        move_tile(next, (range){all.rows.first + k * rows, rows}, all.entries);
        const pass *middle = has_own ? passes->before_middle(b) : NULL;
        if (has_previous && has_next && middle == passes->middle) {
            run_together(passes, previous, own, next, NULL);
        } else {
            if (has_previous) run_pass(passes->last, previous);
            if (has_own) run_pass(middle, own);
            if (has_next) run_pass(passes->first, next);
        }
        if (has_own) passes->before_last(b);
        forget_operands(next);
        tile *free_again = previous;
        previous = own;
        own = next;
        next = free_again;
    }
    b->next_row += blocks * rows;
}

#endif
