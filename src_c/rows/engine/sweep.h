/* A form is a function of one task's rows. It takes them block by block, and sweeps passes over
 * each:
 *
 *     while (next_block(b)) { sweep(b, &FIRST); EACH_STATE(b, state, r) ...; sweep(b, &LAST); }
 *
 * Rows that fit one tile are staged once and stay in the cache from pass to pass. Longer ones are
 * staged again for each, perhaps by several threads, so a source or sink changes only its tile. */
#ifndef FA_ROWS_SWEEP_H
#define FA_ROWS_SWEEP_H

#include <stdlib.h>

#include "column_sums.h"
#include "labels.h"

#define HAS_TOTALS (MAXIMIZES | SUMS)

INLINE size_t vectors_in(const block *b) { return divide_up(b->rows.count, LANES); }

static void start_tally(tally *so_far, const block *b, unsigned traits) {
    for (size_t k = 0; k < vectors_in(b) && traits & HAS_TOTALS; k++) {
        so_far->totals[k][0] = neutral(traits);
        so_far->totals[k][1] = so_far->excess[k][0] = so_far->excess[k][1] = splat(0);
    }
}

static void add_to_tally(tally *so_far, const block *b, unsigned traits, row_totals more) {
    for (size_t k = 0; k < vectors_in(b) && traits & HAS_TOTALS; k++) {
        include(traits, &so_far->totals[k][0], &so_far->excess[k][0], more[k][0]);
        if (traits & (SUMS_SECOND | COUNTS))
            include(second_traits(traits), &so_far->totals[k][1], &so_far->excess[k][1],
                    more[k][1]);
    }
}

typedef void (*tile_runner)(const pass *step, tile *t);

typedef struct {
    const pass *step;
    tile_runner run;
    block *block;
    row_totals *of_segments; /* NULL if one thread takes the segments in turn */
} segment_job;

static void run_segment(void *context, size_t segment, void *memory) {
    const segment_job *job = context;
    block *b = job->block;
    const row_plan *p = b->plan;
    workspace *w = memory;
    tile t;
    start_tile(&t, b, w);
    start_tally(&w->of_segment, b, job->step->traits);
    size_t first = segment * p->segment_length, end = smaller(p->length, first + p->segment_length);
    move_tile(&t, b->rows, (range){first, 0});
    /* The tiles decide the order of a sum. Other passes need them only to fit the buffers. */
    bool at_once = b->is_unbuffered && !(job->step->traits & SUMS);
    const size_t length = at_once ? p->segment_length : p->tile_length;
    for (; first < end; first += length) {
        t.extent.entries = (range){first, smaller(length, end - first)};
        forget_planes(&t, b->absent_buffers);
        job->run(job->step, &t);
        add_to_tally(&w->of_segment, b, job->step->traits, w->of_tile);
    }
    if (job->of_segments)
        memcpy(job->of_segments[segment], w->of_segment.totals, vectors_in(b) * sizeof *w->of_tile);
}

/* Without the memory for sharing them, one thread takes the segments, and gets the same bits. */
NOT_INLINE void sweep_segments(block *b, const pass *step, tile_runner run) {
    size_t segments = divide_up(b->plan->length, b->plan->segment_length);
    workspace *w = b->tile.memory;
    char *shared = b->plan->shares_segments ? malloc((segments + 1) * sizeof(row_totals)) : NULL;
    segment_job job = {step, run, b, NULL};
    if (shared) {
        job.of_segments = (row_totals *)(shared + (0 - (uintptr_t)shared) % CACHE_LINE);
        fa_parallel_for(segments, run_segment, &job, w);
    }
    start_tally(&b->of_row, b, step->traits);
    for (size_t k = 0; k < segments; k++) {
        if (!shared) run_segment(&job, k, w);
        add_to_tally(&b->of_row, b, step->traits,
                     shared ? job.of_segments[k] : w->of_segment.totals);
    }
    free(shared);
    for (size_t k = 0; k < vectors_in(b) && step->traits & HAS_TOTALS; k++) {
        b->states[k].fields[step->totals[0]] = b->of_row.totals[k][0];
        if (step->traits & (SUMS_SECOND | COUNTS))
            b->states[k].fields[step->totals[1]] = b->of_row.totals[k][1];
    }
}

INLINE void sweep(block *b, const pass *step) {
    if (b->is_whole)
        run_pass(step, &b->tile);
    else
        sweep_segments(b, step, run_pass);
}

/* Ends the block where the first operand jumps, so that it can be used in place, unless that leaves
 * few rows. */
INLINE size_t rows_in_block(const row_plan *p, size_t first, size_t end) {
    const layout *rows = &p->routes[0].rows;
    size_t count = smaller(p->block_rows, end - first), run = rows->shape[0];
    if (rows->ndim == 1 || run * p->length < TILE_CAPACITY / 8) return count;
    return smaller(count, run - first % run);
}

/* Parameters that all rows share stay staged. */
INLINE void move_to_rows(block *b, range rows) {
    const row_plan *p = b->plan;
    tile *t = &b->tile;
    bool has_grown = rows.count > t->extent.rows.count;
    b->rows = t->extent.rows = rows;
    forget_planes(t, has_grown ? 0 : b->lasting_buffers);
    if (p->labels >= 0 && rows.count) b->labels = fetch_labels(p, rows, b->label_buffer);
}

static bool next_block(block *b) {
    size_t first = b->next_row;
    range rows = {first, rows_in_block(b->plan, first, b->end)};
    b->next_row += rows.count;
    move_to_rows(b, rows);
    if (b->plan->sum_count) make_room_in_sums(b);
    return rows.count;
}

static block *start_task(const row_plan *p, size_t task, task_memory *memory) {
    block *b = &memory->block;
    b->plan = p;
    b->next_row = task * p->task_rows;
    b->end = smaller(p->row_count, b->next_row + p->task_rows);
    b->rows = (range){b->next_row, smaller(p->block_rows, b->end - b->next_row)};
    b->is_whole = p->length && p->length <= p->tile_length;
    b->is_unbuffered = false;
    start_tile(&b->tile, b, &memory->workspace);
    move_tile(&b->tile, b->rows, (range){0, p->length});
    b->lasting_buffers = b->absent_buffers = 0;
    for (int k = 1; k < p->form->input_count; k++) {
        const row_route *route = &p->routes[k];
        unsigned bit = route->buffer < 0 ? 0 : 1u << route->buffer;
        if (!route->data) b->absent_buffers |= bit;
        if (!route->data || (route->role != FA_DATA && !varies_in(&route->rows)))
            b->lasting_buffers |= bit;
    }
    if (p->sum_count) {
        b->column_sums = (real *)p->column_sums + task * reals_of_sums(p);
        b->recent_additions = 0;
        memset(b->column_sums, 0, reals_of_sums(p) * sizeof(real));
    }
    return b;
}

#endif
