/* Kernels take whole blocks of contiguous reals. An operand that is already like that is used in
 * place; any other (strided, half precision, a short row, the last few elements) passes through a
 * tile that stays in the L1 cache. Every element meets the same instructions either way. */
#include "map.h"

#include <stdlib.h>
#include <string.h>

#include "cursor.h"
#include "float_mode.h"
#include "isa.h"
#include "pool.h"

#define TILE_BYTES 4096
#define FEW_OPERANDS 4

#define MAX_MAP_TASKS 512
#define MAX_SUM_TASKS 64

typedef enum {
    IN_PLACE, /* wherever a whole span lies within one row */
    STAGED,
    PERIODIC, /* a parameter that repeats within a tile: unrolled once, then used in place */
    STEPPED,  /* a parameter with one value a row: in place wherever a span lies within one plane */
} access;

typedef struct {
    char *data;
    fa_dtype dtype;
    access access;
    size_t period;
    layout layout;
} route;

typedef struct {
    const fa_target *target;
    const fa_kernel *kernel;
    int input_count, operand_count;
    size_t real_size, tile_length, long_row;
    size_t total, head, task_length;
    bool staged, uniform_params, streaming;
    double *totals; /* for a sum: each task's sums, then its errors */
    size_t total_count, totals_per_task;
    route routes[FA_MAX_OPERANDS];
} plan;

static bool is_param(const plan *p, int operand) {
    return operand >= p->kernel->data_count && operand < p->input_count;
}

/* After how many elements the operand starts over, or 0. */
static size_t period_of(const layout *l) {
    if (l->strides[l->ndim - 1] != 0) return 0;
    size_t period = 1;
    for (int axis = 0; axis < l->ndim - 1; axis++) period *= l->shape[axis];
    return period;
}

static bool has_whole_blocks(const plan *p, const layout *l) {
    return (l->shape[0] & (p->target->block - 1)) == 0;
}

/* Whether going row by row beats gathering a tile. Crossing a row's end within a block is dear. */
static bool has_long_rows(const plan *p, const layout *l) {
    return l->ndim == 1 || l->shape[0] >= p->long_row / (has_whole_blocks(p, l) ? 4 : 1);
}

static void choose_access(plan *p) {
    const layout *first_param = &p->routes[p->kernel->data_count].layout;
    bool stepped = p->kernel->param_count == 1 && first_param->ndim > 1 &&
                   first_param->strides[0] == 0 && first_param->shape[0] >= p->target->block &&
                   first_param->shape[0] < 4 * p->long_row;
    p->uniform_params = !stepped;
    for (int k = p->kernel->data_count; k < p->input_count; k++) {
        const layout *l = &p->routes[k].layout;
        p->uniform_params &= l->strides[0] == 0 && has_long_rows(p, l);
    }
    p->staged = false;
    for (int k = 0; k < p->operand_count; k++) {
        route *r = &p->routes[k];
        bool is_sum = k >= p->input_count && p->total_count;
        size_t itemsize = fa_itemsize(r->dtype);
        bool contiguous = r->layout.strides[0] == (ptrdiff_t)itemsize &&
                          (itemsize == p->real_size || p->kernel->converts_halves);
        r->period = period_of(&r->layout);
        if (is_param(p, k) && p->uniform_params)
            r->access = IN_PLACE;
        else if (is_param(p, k) && stepped)
            r->access = STEPPED;
        else if (is_param(p, k) && r->period && r->period <= p->tile_length)
            r->access = PERIODIC;
        else
            r->access = contiguous && !is_sum && has_long_rows(p, &r->layout) ? IN_PLACE : STAGED;
        p->staged |= r->access == STAGED || r->access == PERIODIC;
    }
}

static void make_plan(plan *p, const fa_job *job, size_t total_count) {
    p->target = fa_get_target(job->dtype);
    p->kernel = &p->target->kernels[job->kernel];
    p->input_count = p->kernel->data_count + p->kernel->param_count;
    p->operand_count = p->input_count + p->kernel->output_count;
    p->real_size = fa_itemsize(fa_arithmetic(job->dtype));
    p->long_row = p->real_size == 8 ? TILE_BYTES / 8 : TILE_BYTES / 4;
    /* Few operands leave room in the cache for larger tiles. */
    p->tile_length = p->operand_count <= FEW_OPERANDS ? 2 * p->long_row : p->long_row;
    p->total_count = total_count;
    p->head = 0;
    p->streaming = false;
    p->total = 1;
    for (int axis = 0; axis < job->ndim; axis++) p->total *= job->shape[axis];

    int axes[FA_MAX_DIMS];
    int axis_count = order_axes(axes, job, &job->operands[total_count ? 0 : p->input_count]);
    for (int k = 0; k < p->operand_count; k++) {
        p->routes[k].data = job->operands[k].data;
        p->routes[k].dtype = is_param(p, k) ? fa_arithmetic(job->dtype) : job->dtype;
        merge_axes(&p->routes[k].layout, job, &job->operands[k], axes, axis_count);
    }
    choose_access(p);
}

INLINE void gather(const plan *p, const route *r, cursor *at, char *tile, size_t count) {
    for (size_t run; count; count -= run, tile += run * p->real_size) {
        fa_patch patch = take_patch(at, r->data, r->dtype, count);
        p->target->read(tile, &patch);
        run = patch.rows * patch.length;
    }
}

static void scatter(const plan *p, const route *r, cursor *at, const char *tile, size_t count) {
    for (size_t run; count; count -= run, tile += run * p->real_size) {
        fa_patch patch = take_patch(at, r->data, r->dtype, count);
        p->target->write(&patch, tile);
        run = patch.rows * patch.length;
    }
}

static void add_to_totals(const plan *p, size_t task, size_t position, char *tile, size_t count) {
    const route *r = &p->routes[p->input_count];
    if (r->period && r->period < count) {
        p->target->fold(tile, count, r->period);
        count = r->period;
    }
    cursor at;
    cursor_start(&at, &r->layout, position);
    char *sums = (char *)(p->totals + task * p->totals_per_task);
    for (size_t run; count; count -= run, tile += run * p->real_size) {
        fa_patch patch = take_patch(&at, sums, FA_FLOAT64, count);
        p->target->accumulate(&patch, p->totals_per_task - p->total_count, tile);
        run = patch.rows * patch.length;
    }
}

/* Fills the tile so that `count` elements can be read from any point of the first period. */
static void unroll_period(const plan *p, const route *r, char *tile, size_t count) {
    cursor at;
    cursor_start(&at, &r->layout, 0);
    gather(p, r, &at, tile, r->period);
    size_t wanted = (r->period + count) * p->real_size;
    for (size_t filled = r->period * p->real_size; filled < wanted; filled *= 2)
        memcpy(tile + filled, tile, smaller(filled, wanted - filled));
}

/* Whole blocks up to the end of the shortest row in use, or else one block that crosses it. */
static size_t next_span_length(const plan *p, const cursor *cursors, size_t left) {
    size_t block = p->target->block, length = p->staged ? smaller(left, p->tile_length) : left;
    for (int k = 0; k < p->operand_count; k++) {
        if (p->routes[k].access == IN_PLACE) length = smaller(length, left_in_row(&cursors[k]));
        if (p->routes[k].access == STEPPED) length = smaller(length, left_in_plane(&cursors[k]));
    }
    return length >= block ? length & (0 - block) : smaller(left, block);
}

typedef struct {
    cursor cursors[FA_MAX_OPERANDS];
    char *tiles[FA_MAX_OPERANDS];
} workspace;

static void run_span(const plan *p, workspace *w, size_t task, size_t position, size_t length) {
    size_t block = p->target->block;
    fa_span span;
    span.count = (length + block - 1) & (0 - block);
    span.streaming = p->streaming;
    span.param_rows = (fa_param_rows){0};
    span.uniform_params = p->uniform_params;
    for (int k = p->kernel->data_count; k < p->input_count; k++)
        span.uniform_params &= left_in_row(&w->cursors[k]) >= length;

    for (int k = 0; k < p->operand_count; k++) {
        const route *r = &p->routes[k];
        cursor *at = &w->cursors[k];
        bool fits = p->uniform_params && is_param(p, k)
                        ? span.uniform_params
                        : span.count == length && left_in_row(at) >= length;
        if (r->access == PERIODIC) {
            span.operands[k] = w->tiles[k] + position % r->period * p->real_size;
        } else if (r->access == STEPPED && left_in_plane(at) >= span.count) {
            span.operands[k] = r->data + at->offset;
            span.param_rows = (fa_param_rows){(ptrdiff_t)r->layout.shape[0],
                                              (ptrdiff_t)left_in_row(at), r->layout.strides[1]};
            cursor_start(at, &r->layout, position + length);
        } else if (r->access == IN_PLACE && fits) {
            span.operands[k] = r->data + at->offset;
            advance(at, length);
        } else {
            span.operands[k] = w->tiles[k];
            if (k < p->input_count) {
                gather(p, r, at, w->tiles[k], length);
                if (span.count > length)
                    memset(w->tiles[k] + length * p->real_size, 0,
                           (span.count - length) * p->real_size);
            }
        }
        if (k >= p->input_count)
            span.streaming &=
                span.operands[k] != w->tiles[k] && (uintptr_t)span.operands[k] % CACHE_LINE == 0;
    }

    int out = p->input_count;
    span.data_dtype =
        span.operands[0] == w->tiles[0] ? fa_arithmetic(p->routes[0].dtype) : p->routes[0].dtype;
    span.output_dtype = span.operands[out] == w->tiles[out] ? fa_arithmetic(p->routes[out].dtype)
                                                            : p->routes[out].dtype;
    p->kernel->run(&span);

    if (p->total_count) {
        add_to_totals(p, task, position, w->tiles[p->input_count], length);
        return;
    }
    for (int k = p->input_count; k < p->operand_count; k++)
        if (span.operands[k] == w->tiles[k])
            scatter(p, &p->routes[k], &w->cursors[k], w->tiles[k], length);
}

static void run_task(void *context, size_t task) {
    const plan *p = context;
    size_t position = task ? p->head + task * p->task_length : 0;
    size_t end = smaller(p->total, p->head + (task + 1) * p->task_length);

    /* A periodic parameter takes two tiles. */
    ALIGNED char memory[(FA_MAX_OPERANDS + FA_MAX_PARAMS) * (TILE_BYTES + FA_TILE_SLACK)];
    workspace w;
    char *unused = memory;
    for (int k = 0; k < p->operand_count; k++) {
        const route *r = &p->routes[k];
        w.tiles[k] = unused;
        unused += (r->access == PERIODIC ? 2 : 1) * (p->tile_length * p->real_size + FA_TILE_SLACK);
        cursor_start(&w.cursors[k], &r->layout, position);
        if (r->access == PERIODIC)
            unroll_period(p, r, w.tiles[k],
                          smaller(p->tile_length, end - position + p->target->block));
    }

    if (p->kernel->ignores_subnormals) fa_ignore_subnormals(true);
    while (position < end) {
        size_t stop = position < p->head ? p->head : end;
        size_t length = next_span_length(p, w.cursors, stop - position);
        run_span(p, &w, task, position, length);
        position += length;
    }
    if (p->kernel->ignores_subnormals) fa_ignore_subnormals(false);
}

/* Returns the number of tasks. Each but the last is a whole number of tiles. */
static size_t split_into_tasks(plan *p, size_t shortest, size_t most) {
    size_t rest = p->total - p->head;
    p->task_length = rest;
    if (rest <= shortest) return 1;
    p->task_length = (larger(shortest, rest / most) + p->tile_length - 1) & (0 - p->tile_length);
    return (rest + p->task_length - 1) / p->task_length;
}

void fa_map(const fa_job *job) {
    plan p;
    make_plan(&p, job, 0);
    if (p.total == 0) return;
    const route *out = &p.routes[p.input_count];
    if (out->access == IN_PLACE && p.total >= 4 * p.long_row) {
        p.streaming = out->dtype >= FA_FLOAT32 && p.total * p.real_size >= FA_STREAMING_BYTES;
        /* NumPy aligns to 16 bytes, and stores that straddle cache lines are slow. */
        bool align = true;
        for (int k = 0; k < p.operand_count; k++) {
            const route *r = &p.routes[k];
            if (k < p.input_count) p.streaming &= r->data != out->data;
            align &= r->access != IN_PLACE || r->layout.shape[0] >= 4 * p.long_row ||
                     !has_whole_blocks(&p, &r->layout);
        }
        if (align || p.streaming)
            p.head = (0 - (uintptr_t)out->data) % CACHE_LINE / fa_itemsize(out->dtype);
    }
    size_t shortest = fastact_get_num_threads() > 1 ? FA_MIN_TASK_ELEMENTS : p.total;
    fa_parallel_for(split_into_tasks(&p, shortest, MAX_MAP_TASKS), run_task, &p);
}

/* Adds the tasks' totals in order and writes the result, a tile at a time. */
static void write_totals(void *context, size_t unused) {
    (void)unused;
    const plan *p = context;
    const route *out = &p->routes[p->input_count];
    size_t tasks = p->total ? (p->total + p->task_length - 1) / p->task_length : 0;
    size_t itemsize = fa_itemsize(out->dtype);
    ALIGNED float singles[(TILE_BYTES + FA_TILE_SLACK) / 4];
    for (size_t first = 0; first < p->total_count; first += p->long_row) {
        size_t count = smaller(p->long_row, p->total_count - first);
        double *sums = p->totals + first, errors[TILE_BYTES / 4] = {0};
        for (size_t task = 0; task < tasks; task++) {
            const double *partial = sums + task * p->totals_per_task;
            for (size_t i = 0; task && i < count; i++)
                fa_add_compensated(&sums[i], &errors[i], partial[i]);
            for (size_t i = 0; out->dtype == FA_FLOAT64 && i < count; i++)
                errors[i] += partial[p->total_count + i];
        }
        /* An infinite sum leaves NaN for its error. */
        for (size_t i = 0; i < count; i++) sums[i] += errors[i] == errors[i] ? errors[i] : 0;
        if (out->dtype != FA_FLOAT64)
            for (size_t i = 0; i < count; i++) singles[i] = (float)sums[i];
        fa_patch patch = {out->data + first * itemsize, out->dtype, count, 1,
                          (ptrdiff_t)itemsize,          0};
        p->target->write(&patch, out->dtype == FA_FLOAT64 ? (void *)sums : singles);
    }
}

bool fa_map_sum(const fa_job *job, size_t count, fa_dtype dtype) {
    if (count == 0) return true;
    plan p;
    make_plan(&p, job, count);
    p.routes[p.input_count].dtype = dtype;
    /* The result's strides become those of its totals. */
    layout *result = &p.routes[p.input_count].layout;
    for (int axis = 0; axis < result->ndim; axis++)
        result->strides[axis] *= sizeof(double) / fa_itemsize(dtype);
    /* Each task has totals of its own, so it has to be much longer than they are. */
    size_t shortest = larger(2 * FA_MIN_TASK_ELEMENTS, 64 * count);
    size_t tasks = split_into_tasks(&p, shortest, MAX_SUM_TASKS);
    p.totals_per_task = job->dtype == FA_FLOAT64 ? 2 * count : count;
    p.totals = calloc(tasks * p.totals_per_task, sizeof(double));
    if (!p.totals) return false;
    if (p.total) fa_parallel_for(tasks, run_task, &p);
    fa_parallel_for(1, write_totals, &p);
    free(p.totals);
    return true;
}
