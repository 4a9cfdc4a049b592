/* Runs a pass over all the entries of a block of rows. Rows that fit one tile are staged once and
 * stay in the cache from pass to pass. Longer ones are staged again for each. */
#ifndef FA_SWEEP_H
#define FA_SWEEP_H

#include <stdlib.h>

#include "labels.h"

/* Beyond this, computing the exponentials again costs less than fetching them from memory. */
#define MOST_BYTES_KEPT (8 << 20)

typedef struct {
    ALIGNED buffer x, dy, mask, results;
    extent extent;
    /* Without data until they are staged or computed. */
    plane z, gradient, kept, exponentials;
} workspace;

typedef struct {
    const row_plan *plan;
    range rows;
    workspace *whole; /* where the rows fit one tile */
    const pass *exponentials;
    /* Set by the form: x is the function's output, and so is not scaled or shifted. */
    bool given_output;
    /* Set by the form: no pass after the exponentials reads z, so they may replace it. */
    bool needs_only_exponentials;
    /* What stands for a dropped entry in x, and in the result. */
    real dropped_input, dropped_result;
    const int64_t *labels;
    ALIGNED per_row values[ROW_VALUE_COUNT], totals[3];
} block;

#define EACH_ROW_VECTOR(b, k) for (size_t k = 0, end = (b)->rows.count; k < end; k += LANES)

DEFINE_PASS(SCALED, WRITES_OUT, x, none) { return just(mul(x, r->scale)); }
DEFINE_PASS(BIASED, READS_SECOND | WRITES_OUT, x, bias) {
    return just(add(mul(x, r->scale), bias));
}
DEFINE_PASS(MULTIPLIED, READS_SECOND | WRITES_OUT, x, scales) { return just(mul(x, scales)); }
/* Here `scale` is the value for dropped entries. */
DEFINE_PASS(FILLED, READS_SECOND | WRITES_OUT, x, kept) {
    return just(choose(is_zero(kept), r->scale, x));
}
DEFINE_PASS(SCALED_AND_MASKED, READS_SECOND | WRITES_OUT, x, kept) {
    return just(choose(is_zero(kept), splat(-INFINITY), mul(x, r->scale)));
}

INLINE tile tile_of(block *b, const workspace *w, plane first, real scale) {
    const extent *e = &w->extent;
    tile t;
    t.across = e->across;
    t.rows = e->rows.count;
    t.entries = e->entries.count;
    t.first = t.second = t.result = first;
    t.values = b->values;
    t.totals = b->totals;
    t.scale = scale;
    t.ahead[0] = t.ahead[1] = 0;
    return t;
}

static plane apply(const pass *step, block *b, workspace *w, plane result, plane first,
                   plane second, real scale) {
    tile t = tile_of(b, w, first, scale);
    t.second = second;
    t.result = result;
    step->run(&t);
    return result;
}

static void move_to(workspace *w, const block *b, range entries) {
    w->extent = (extent){b->rows, entries, b->plan->across};
    w->z.data = w->gradient.data = w->kept.data = w->exponentials.data = NULL;
}

INLINE bool drops_entries(const row_plan *p) {
    return p->routes[FA_ROW_MASK].data && p->routes[FA_ROW_MASK].dtype == FA_BOOL;
}

/* A plane that is about to be rewritten in its own buffer must not have lines that coincide. */
static plane fetch_data(const block *b, workspace *w, fa_row_operand operand, real *memory) {
    fa_dtype dtype = b->plan->routes[operand].dtype;
    plane p = fetch(&b->plan->routes[operand], dtype, &w->extent, memory, w->results);
    if (p.data == memory && p.step == 0) {
        p = plane_in(memory, &w->extent);
        size_t lines = w->extent.across ? w->extent.entries.count : w->extent.rows.count;
        for (size_t line = 1; line < lines; line++)
            memcpy(memory + line * p.step, memory, p.step * sizeof(real));
    }
    return p;
}

/* Borrows the buffer of dy, which is staged after z and is done with before the result. */
static plane times_scales(block *b, workspace *w, plane result, plane p, real *spare) {
    const row_route *scales = &b->plan->routes[FA_ROW_SCALES];
    if (!scales->data) return p;
    return apply(&MULTIPLIED, b, w, result, p,
                 fetch(scales, scales->dtype, &w->extent, w->dy, spare), 1);
}

static void stage_z(block *b, workspace *w) {
    const row_plan *p = b->plan;
    const row_route *mask_route = &p->routes[FA_ROW_MASK];
    plane x = w->z = fetch_data(b, w, FA_ROW_X, w->x), z = plane_in(w->x, &w->extent);
    real scale = (real)p->options.scale;
    if (b->given_output) {
        if (w->kept.data) w->z = apply(&FILLED, b, w, z, x, w->kept, b->dropped_input);
        return;
    }
    x = w->z = times_scales(b, w, z, x, w->results);
    if (w->kept.data) {
        w->z = apply(&SCALED_AND_MASKED, b, w, z, x, w->kept, scale);
    } else if (mask_route->data) {
        plane bias = fetch(mask_route, mask_route->dtype, &w->extent, w->mask, w->results);
        w->z = apply(&BIASED, b, w, z, x, bias, scale);
    } else if (scale != 1) {
        w->z = apply(&SCALED, b, w, z, x, x, scale);
    }
}

/* Stages dy with the rest even if a later pass is the first to read it, since staging needs the
 * buffer that the exponentials will take. */
static void stage(block *b, workspace *w, bool needs_z, bool needs_dy) {
    const row_plan *p = b->plan;
    if (drops_entries(p) && !w->kept.data)
        w->kept = fetch(&p->routes[FA_ROW_MASK], FA_BOOL, &w->extent, w->mask, w->results);
    if (needs_z && !w->z.data) stage_z(b, w);
    if ((needs_dy || b->whole) && p->routes[FA_ROW_DY].data && !w->gradient.data) {
        w->gradient = fetch_data(b, w, FA_ROW_DY, w->dy);
        if (w->kept.data)
            w->gradient =
                apply(&FILLED, b, w, plane_in(w->dy, &w->extent), w->gradient, w->kept, 0);
    }
}

/* Where the exponentials of long rows wait for the next pass: in the output, or nowhere. */
static plane find_kept_exponentials(const block *b, const workspace *w) {
    const row_plan *p = b->plan;
    const row_route *out = &p->routes[FA_ROW_OUT];
    if (b->whole || !b->needs_only_exponentials || out->data == p->routes[FA_ROW_DY].data ||
        b->rows.count * p->length > MOST_BYTES_KEPT / sizeof(real))
        return (plane){NULL, 0};
    return find_in_place(out, p->dtype, &w->extent);
}

static plane place_exponentials(const block *b, workspace *w) {
    const extent *e = &w->extent;
    plane kept = find_kept_exponentials(b, w);
    if (kept.data) return kept;
    if (!e->across) return (plane){w->results, (ptrdiff_t)round_up(e->entries.count, LANES)};
    return plane_in(b->needs_only_exponentials && w->z.data == w->x ? w->x : w->results, e);
}

/* The entry of each row that its label names, if it is in this tile. */
INLINE void visit_labels(direction way, block *b, const extent *e, plane p) {
    ptrdiff_t row_step = e->across ? 1 : p.step, entry_step = e->across ? p.step : 1;
    const int64_t *labels = b->labels;
    range entries = e->entries;
    real *values = b->values[AT_LABEL];
    for (size_t k = 0, rows = e->rows.count; k < rows; k++, p.data += row_step) {
        uint64_t entry = (uint64_t)labels[k] - entries.first;
        if (entry >= entries.count) continue;
        if (way == READING)
            values[k] = p.data[(ptrdiff_t)entry * entry_step];
        else
            p.data[(ptrdiff_t)entry * entry_step] = values[k];
    }
}

static void write_out(const pass *step, block *b, workspace *w, tile *t) {
    const row_plan *p = b->plan;
    const row_route *out = &p->routes[FA_ROW_OUT];
    plane direct = find_in_place(out, p->dtype, &w->extent);
    /* Across the rows, writing over the input saves cache. Along them it would stall, as the last
     * vector of each row overlaps the next row. */
    bool in_x = w->extent.across ? t->first.data == w->x : t->first.data == w->results;
    real *memory = in_x ? w->x : w->results, *spare = in_x ? w->results : w->x;
    t->result = direct.data ? direct : plane_in(memory, &w->extent);
    step->run(t);
    if (step->traits & READS_SECOND) times_scales(b, w, t->result, t->result, spare);
    if (w->kept.data) apply(&FILLED, b, w, t->result, t->result, w->kept, b->dropped_result);
    if (b->labels) visit_labels(WRITING, b, &w->extent, t->result);
    if (!direct.data) deliver(t->result, out, p->dtype, &w->extent, spare);
}

/* Where an operand has the tile's first entry of some row. */
INLINE ptrdiff_t distance_to(const row_route *route, size_t row, const extent *e,
                             const real *from) {
    char *address = route->data;
    locate(&address, &route->rows, (range){row, 1});
    locate(&address, &route->entries, e->entries);
    return (ptrdiff_t)((uintptr_t)address - (uintptr_t)from);
}

/* Points the tile at its own output, and at the input of the next block. */
static void look_ahead(const block *b, const workspace *w, tile *t) {
    const row_route *x = &b->plan->routes[FA_ROW_X], *out = &b->plan->routes[FA_ROW_OUT];
    size_t next = b->rows.first + b->rows.count;
    if (next < b->plan->row_count) t->ahead[0] = distance_to(x, next, &w->extent, t->first.data);
    if (out->data) t->ahead[1] = distance_to(out, b->rows.first, &w->extent, t->first.data);
}

static void run_tile(const pass *step, block *b, workspace *w, per_row *totals) {
    unsigned traits = step->traits;
    bool reads_exponentials = traits & READS_EXPONENTIALS;
    if (reads_exponentials && !w->exponentials.data) w->exponentials = find_kept_exponentials(b, w);
    stage(b, w, !reads_exponentials || !w->exponentials.data, traits & READS_SECOND);
    if (reads_exponentials && !w->exponentials.data) run_tile(b->exponentials, b, w, totals);

    tile t =
        tile_of(b, w, reads_exponentials ? w->exponentials : w->z, (real)b->plan->options.scale);
    t.totals = totals;
    if (traits & READS_SECOND) t.second = w->gradient;
    if (traits & PREFETCHES) look_ahead(b, w, &t);
    if (traits & WRITES_OUT) {
        write_out(step, b, w, &t);
        return;
    }
    if (traits & WRITES_EXPONENTIALS) {
        t.result = w->exponentials = place_exponentials(b, w);
    }
    step->run(&t);
    if (b->labels && traits & MAXIMIZES) visit_labels(READING, b, &w->extent, w->z);
}

/* The totals of several tiles. */
typedef struct {
    per_row totals[2], excess;
} tally;

static void start_tally(tally *so_far, const block *b, unsigned traits) {
    EACH_ROW_VECTOR(b, k) {
        store(so_far->totals[0] + k, neutral(traits));
        store(so_far->totals[1] + k, splat(0));
        store(so_far->excess + k, splat(0));
    }
}

static void add_to_tally(tally *so_far, const block *b, unsigned traits, per_row *totals) {
    if (traits & WRITES_OUT) return;
    EACH_ROW_VECTOR(b, k) {
        vec total = load(so_far->totals[0] + k), excess = load(so_far->excess + k);
        include(traits, &total, &excess, load(totals[0] + k));
        store(so_far->totals[0] + k, total);
        store(so_far->excess + k, excess);
        if (traits & COUNTS)
            store(so_far->totals[1] + k, add(load(so_far->totals[1] + k), load(totals[1] + k)));
    }
}

typedef struct {
    const pass *step;
    block *block;
    tally *tallies; /* one for each segment, or one for all that is used in turn */
    bool shared;
} segment_job;

/* Whether a pass can take more than a tile at once: it needs no buffer, and has no sum whose order
 * that would change. */
static bool needs_no_tiles(const pass *step, const block *b, const workspace *w) {
    const row_plan *p = b->plan;
    const row_route *routes = p->routes;
    if (p->across || step->traits & SUMS || routes[FA_ROW_DY].data || routes[FA_ROW_MASK].data ||
        routes[FA_ROW_SCALES].data || p->options.scale != 1)
        return false;
    if (step->traits & READS_EXPONENTIALS) return find_kept_exponentials(b, w).data;
    return find_in_place(&routes[FA_ROW_X], routes[FA_ROW_X].dtype, &w->extent).data &&
           (!(step->traits & WRITES_OUT) ||
            find_in_place(&routes[FA_ROW_OUT], p->dtype, &w->extent).data);
}

static void run_segment(void *context, size_t segment, UNUSED void *memory) {
    const segment_job *job = context;
    block *b = job->block;
    const row_plan *p = b->plan;
    tally *so_far = &job->tallies[job->shared ? segment : 0];
    workspace w;
    ALIGNED per_row totals[2];
    start_tally(so_far, b, job->step->traits);
    size_t first = segment * p->segment_length, end = smaller(p->length, first + p->segment_length);
    move_to(&w, b, (range){first, end - first});
    size_t length = needs_no_tiles(job->step, b, &w) ? end - first : p->tile_length;
    for (; first < end; first += length) {
        move_to(&w, b, (range){first, smaller(length, end - first)});
        run_tile(job->step, b, &w, totals);
        add_to_tally(so_far, b, job->step->traits, totals);
    }
}

static void sweep_segments(block *b, const pass *step) {
    size_t segments = divide_up(b->plan->length, b->plan->segment_length);
    ALIGNED tally so_far, one;
    tally *each = b->plan->shares_segments ? malloc(segments * sizeof(tally)) : NULL;
    segment_job job = {step, b, each ? each : &one, each != NULL};
    if (each) fa_parallel_for(segments, run_segment, &job, NULL);
    start_tally(&so_far, b, step->traits);
    for (size_t segment = 0; segment < segments; segment++) {
        if (!each) run_segment(&job, segment, NULL);
        add_to_tally(&so_far, b, step->traits, job.tallies[each ? segment : 0].totals);
    }
    free(each);
    EACH_ROW_VECTOR(b, k) {
        store(b->totals[0] + k, load(so_far.totals[0] + k));
        store(b->totals[1] + k, load(so_far.totals[1] + k));
    }
}

/* Leaves the pass's totals in b->totals. */
static void sweep(block *b, const pass *step) {
    if (step->traits & WRITES_EXPONENTIALS) b->exponentials = step;
    if (b->whole)
        run_tile(step, b, b->whole, b->totals);
    else
        sweep_segments(b, step);
}

INLINE vec get(const block *b, row_value which, size_t k) { return load(b->values[which] + k); }
INLINE void set(block *b, row_value which, size_t k, vec x) { store(b->values[which] + k, x); }
INLINE vec total(const block *b, size_t k) { return load(b->totals[0] + k); }
INLINE vec total_count(const block *b, size_t k) { return load(b->totals[1] + k); }

/* Between a row value and an operand that has one element for each row. */
static void move_per_row(direction way, block *b, row_value which, fa_row_operand operand) {
    const row_route *route = &b->plan->routes[operand];
    if (way == READING) set(b, which, round_down(b->rows.count - 1, LANES), splat(0));
    move_line(way, b->values[which], route->data, &route->rows, b->rows, route->dtype);
}

#endif
