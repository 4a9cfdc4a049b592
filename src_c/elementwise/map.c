/* Kernels take whole blocks of contiguous reals. An operand that is already like that is used in
 * place; any other (strided, half precision, a short row, the last few elements) passes through a
 * tile that stays in the L1 cache. Every element meets the same instructions either way. */
#include "map.h"

#include <stdlib.h>
#include <string.h>

#include "../runtime/cursor.h"
#include "../runtime/float_mode.h"
#include "../runtime/isa.h"
#include "../runtime/pool.h"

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
    size_t sum_count, first_total; /* of an output that is summed */
    layout layout;
} route;

typedef struct {
    const fa_map_target *target;
    const fa_form *form;
    const fa_kernel *kernel;
    int data_count, input_count, operand_count;
    size_t real_size, tile_length, long_row;
    size_t total, head, task_length;
    bool staged, uniform_params, streaming;
    double *totals; /* for a sum: each task's sums, then its errors */
    size_t total_count, totals_per_task;
    route routes[FA_MAX_OPERANDS];
    route where; /* its data is NULL if every element is written */
} plan;

static bool is_param(const plan *p, int operand) {
    return operand >= p->data_count && operand < p->input_count;
}

static bool has_real_dtype(const plan *p, int operand) {
    return fa_itemsize(p->routes[operand].dtype) == p->real_size;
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
    const layout *first_param = &p->routes[p->data_count].layout;
    bool stepped = p->input_count == p->data_count + 1 && !p->form->program &&
                   has_real_dtype(p, p->data_count) && first_param->ndim > 1 &&
                   first_param->strides[0] == 0 && first_param->shape[0] >= p->target->block &&
                   first_param->shape[0] < 4 * p->long_row;
    p->uniform_params = !stepped;
    for (int k = p->data_count; k < p->input_count; k++) {
        const layout *l = &p->routes[k].layout;
        p->uniform_params &= l->strides[0] == 0 && has_long_rows(p, l) && has_real_dtype(p, k);
    }
    p->staged = false;
    for (int k = 0; k < p->operand_count; k++) {
        route *r = &p->routes[k];
        bool is_deferred = k >= p->input_count && (p->total_count || p->where.data);
        size_t itemsize = fa_itemsize(r->dtype);
        bool contiguous =
            r->layout.strides[0] == (ptrdiff_t)itemsize &&
            (has_real_dtype(p, k) || (r->dtype < FA_FLOAT32 && p->kernel->converts_halves));
        r->period = period_of(&r->layout);
        if (is_param(p, k) && p->uniform_params)
            r->access = IN_PLACE;
        else if (is_param(p, k) && stepped)
            r->access = STEPPED;
        else if (is_param(p, k) && r->period && r->period <= p->tile_length)
            r->access = PERIODIC;
        else
            r->access =
                contiguous && !is_deferred && has_long_rows(p, &r->layout) ? IN_PLACE : STAGED;
        p->staged |= r->access == STAGED || r->access == PERIODIC;
    }
}

static void make_plan(plan *p, const fa_job *job, const fa_operand *guide, const fa_operand *where,
                      size_t total_count) {
    p->target = fa_map_target_for(job);
    p->form = job->form;
    p->kernel = &p->target->kernels[p->form->kernel];
    p->data_count = p->form->data_count;
    p->input_count = p->form->input_count;
    p->operand_count = p->form->operand_count;
    p->real_size = fa_itemsize(fa_arithmetic(job->dtype));
    p->long_row = p->real_size == 8 ? TILE_BYTES / 8 : TILE_BYTES / 4;
    /* Few operands leave room in the cache for larger tiles. */
    p->tile_length = p->operand_count <= FEW_OPERANDS ? 2 * p->long_row : p->long_row;
    p->total_count = total_count;
    p->head = 0;
    p->streaming = false;
    p->total = job->size;

    int axes[FA_MAX_DIMS];
    int axis_count = order_axes(axes, job, guide);
    p->where.data = where ? where->data : NULL;
    if (where) merge_axes(&p->where.layout, job, where, axes, axis_count);
    for (int k = 0; k < p->operand_count; k++) {
        p->routes[k].data = job->operands[k].data;
        p->routes[k].dtype = job->operands[k].dtype;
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

static void scatter(const plan *p, const route *r, cursor *at, const char *tile, size_t count,
                    const uint8_t *chosen) {
    for (size_t run; count; count -= run, tile += run * p->real_size) {
        fa_patch patch = take_patch(at, r->data, r->dtype, count);
        run = patch.rows * patch.length;
        if (chosen) {
            p->target->write_chosen(&patch, tile, chosen);
            chosen += run;
        } else {
            p->target->write(&patch, tile);
        }
    }
}

/* Returns `count` flags of `where` that follow one another: in the array, or else in the buffer. */
static const uint8_t *read_chosen(const plan *p, size_t position, size_t count, uint8_t *buffer) {
    cursor at;
    cursor_start(&at, &p->where.layout, position);
    if (p->where.layout.strides[0] == 1 && left_in_row(&at) >= count)
        return (const uint8_t *)p->where.data + at.offset;
    for (uint8_t *next = buffer; next < buffer + count;) {
        fa_patch from = take_patch(&at, p->where.data, FA_BOOL, (size_t)(buffer + count - next));
        for (size_t row = 0; row < from.rows; row++, from.data += from.row_stride)
            for (ptrdiff_t i = 0; i < (ptrdiff_t)from.length; i++)
                *next++ = (uint8_t)from.data[i * from.stride];
    }
    return buffer;
}

static bool is_any_set(const uint8_t *flags, size_t count) {
    uint8_t set = 0;
    for (size_t i = 0; i < count; i++) set |= flags[i];
    return set;
}

static void add_to_totals(const plan *p, const route *r, size_t task, size_t position, char *tile,
                          size_t count) {
    if (r->period && r->period < count) {
        p->target->fold(tile, count, r->period);
        count = r->period;
    }
    cursor at;
    cursor_start(&at, &r->layout, position);
    char *sums = (char *)(p->totals + task * p->totals_per_task + r->first_total);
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
    /* A periodic parameter takes two tiles. */
    ALIGNED char memory[(FA_MAX_OPERANDS + FA_MAX_PARAMS) * (TILE_BYTES + FA_TILE_SLACK)];
    char program_memory[FA_PROGRAM_BYTES];
    uint8_t chosen[2 * TILE_BYTES / sizeof(float)];
    char *tiles[FA_MAX_OPERANDS];
    cursor cursors[FA_MAX_OPERANDS];
} workspace;

_Static_assert(sizeof(plan) <= FA_PLAN_BYTES && sizeof(workspace) <= FA_TASK_BYTES,
               "the scratch memory is too small");

static void run_span(const plan *p, workspace *w, size_t task, size_t position, size_t length) {
    const uint8_t *chosen = p->where.data ? read_chosen(p, position, length, w->chosen) : NULL;
    if (chosen && !is_any_set(chosen, length)) {
        for (int k = 0; k < p->operand_count; k++)
            cursor_start(&w->cursors[k], &p->routes[k].layout, position + length);
        return;
    }
    size_t block = p->target->block;
    fa_span span;
    span.count = (length + block - 1) & (0 - block);
    span.form = p->form;
    span.memory = w->program_memory;
    span.streaming = p->streaming;
    span.param_rows = (fa_param_rows){0};
    span.prefetch_shift = 0;
    span.uniform_params = p->uniform_params;
    for (int k = p->data_count; k < p->input_count; k++)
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
    fa_dtype real = p->real_size == 8 ? FA_FLOAT64 : FA_FLOAT32;
    span.data_dtype = span.operands[0] == w->tiles[0] ? real : p->routes[0].dtype;
    span.output_dtype = span.operands[out] == w->tiles[out] ? real : p->routes[out].dtype;
    p->kernel->run(&span);

    for (int k = out; k < p->operand_count; k++) {
        if (p->total_count)
            add_to_totals(p, &p->routes[k], task, position, w->tiles[k], length);
        else if (span.operands[k] == w->tiles[k])
            scatter(p, &p->routes[k], &w->cursors[k], w->tiles[k], length, chosen);
    }
}

static void run_task(void *context, size_t task, void *memory) {
    const plan *p = context;
    size_t position = task ? p->head + task * p->task_length : 0;
    size_t end = smaller(p->total, p->head + (task + 1) * p->task_length);

    workspace *w = memory;
    char *unused = w->memory;
    for (int k = 0; k < p->operand_count; k++) {
        const route *r = &p->routes[k];
        w->tiles[k] = unused;
        unused += (r->access == PERIODIC ? 2 : 1) * (p->tile_length * p->real_size + FA_TILE_SLACK);
        cursor_start(&w->cursors[k], &r->layout, position);
        if (r->access == PERIODIC)
            unroll_period(p, r, w->tiles[k],
                          smaller(p->tile_length, end - position + p->target->block));
    }

    while (position < end) {
        size_t stop = position < p->head ? p->head : end;
        size_t length = next_span_length(p, w->cursors, stop - position);
        run_span(p, w, task, position, length);
        position += length;
    }
    if (p->streaming) p->target->fence();
}

/* Returns the number of tasks. Each but the last is a whole number of tiles. */
static size_t split_into_tasks(plan *p, size_t shortest, size_t most) {
    size_t rest = p->total - p->head;
    p->task_length = rest;
    if (rest <= shortest) return 1;
    p->task_length = (larger(shortest, rest / most) + p->tile_length - 1) & (0 - p->tile_length);
    return (rest + p->task_length - 1) / p->task_length;
}

static void choose_alignment(plan *p) {
    const route *out = &p->routes[p->input_count];
    if (out->access != IN_PLACE || p->total < 4 * p->long_row) return;
    p->streaming = out->dtype >= FA_FLOAT32 && p->total * p->real_size >= FA_STREAMING_BYTES;
    /* NumPy aligns to 16 bytes, and stores that straddle cache lines are slow. */
    bool align = true;
    for (int k = 0; k < p->operand_count; k++) {
        const route *r = &p->routes[k];
        if (k < p->input_count) p->streaming &= r->data != out->data;
        align &= r->access != IN_PLACE || r->layout.shape[0] >= 4 * p->long_row ||
                 !has_whole_blocks(p, &r->layout);
    }
    if (align || p->streaming)
        p->head = (0 - (uintptr_t)out->data) % CACHE_LINE / fa_itemsize(out->dtype);
}

fa_status fa_map_planned(const fa_job *job, const fa_operand *guide, const fa_operand *where) {
    if (job->size == 0) return FA_OK;
    fa_scratch *scratch = fa_borrow_scratch();
    if (!scratch) return FA_NO_MEMORY;
    plan *p = (plan *)scratch->plan;
    make_plan(p, job, guide, where, 0);
    choose_alignment(p);
    size_t shortest = fastact_get_num_threads() > 1 ? FA_MIN_TASK_ELEMENTS : p->total;
    fa_parallel_for(split_into_tasks(p, shortest, MAX_MAP_TASKS), run_task, p, scratch->task);
    fa_return_scratch(scratch);
    return FA_OK;
}

fa_status fa_map_where(const fa_job *job, const fa_array *where) {
    fa_operand flags = {where->data, FA_BOOL, {0}};
    for (int axis = 0; axis < job->ndim; axis++) flags.strides[axis] = where->strides[axis];
    return fa_map_planned(job, &job->operands[job->form->input_count], &flags);
}

/* Adds the tasks' totals of one output in order, and writes it. */
static void write_totals(void *context, size_t output, UNUSED void *memory) {
    const plan *p = context;
    const route *out = &p->routes[p->input_count + (int)output];
    size_t tasks = p->total ? (p->total + p->task_length - 1) / p->task_length : 0;
    for (size_t i = 0; i < out->sum_count; i++) {
        const double *partial = p->totals + out->first_total + i;
        double sum = *partial, error = 0;
        for (size_t task = 0; task < tasks; task++, partial += p->totals_per_task) {
            if (task) fa_add_compensated(&sum, &error, *partial);
            if (out->dtype == FA_FLOAT64) error += partial[p->total_count];
        }
        /* An infinite sum leaves NaN for its error. */
        sum += error == error ? error : 0;
        if (out->dtype == FA_FLOAT64)
            ((double *)out->data)[i] = sum;
        else
            ((float *)out->data)[i] = (float)sum;
    }
}

static size_t count_elements(const fa_array *array) {
    size_t count = 1;
    for (int axis = 0; axis < array->ndim; axis++) count *= (size_t)array->shape[axis];
    return count;
}

fa_status fa_map_sums(const fa_job *job) {
    int first = job->form->input_count, outputs = job->form->operand_count - first;
    size_t count = 0;
    bool has_sums = false;
    for (int k = first; k < first + outputs; k++) {
        count += count_elements(&job->arrays[k]);
        has_sums |= count_elements(&job->arrays[k]) != job->size;
    }
    if (!has_sums || count == 0) return fa_map(job);

    fa_scratch *scratch = fa_borrow_scratch();
    if (!scratch) return FA_NO_MEMORY;
    plan *p = (plan *)scratch->plan;
    make_plan(p, job, &job->operands[0], NULL, count);
    for (int k = first; k < first + outputs; k++) {
        route *out = &p->routes[k];
        out->sum_count = count_elements(&job->arrays[k]);
        out->first_total = k == first ? 0 : out[-1].first_total + out[-1].sum_count;
        /* Its strides become those of its totals. */
        for (int axis = 0; axis < out->layout.ndim; axis++)
            out->layout.strides[axis] *= (ptrdiff_t)(sizeof(double) / p->real_size);
    }
    /* Each task has totals of its own, so it has to be much longer than they are. */
    size_t tasks = split_into_tasks(p, larger(2 * FA_MIN_TASK_ELEMENTS, 64 * count), MAX_SUM_TASKS);
    p->totals_per_task = job->dtype == FA_FLOAT64 ? 2 * count : count;
    double *totals = p->totals = calloc(tasks * p->totals_per_task, sizeof(double));
    if (totals && p->total) fa_parallel_for(tasks, run_task, p, scratch->task);
    if (totals) fa_parallel_for((size_t)outputs, write_totals, p, NULL);
    fa_status status = totals ? FA_OK : FA_NO_MEMORY;
    free(totals);
    fa_return_scratch(scratch);
    return status;
}
