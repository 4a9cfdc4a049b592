#include "plan.h"

#include <stdlib.h>
#include <string.h>

#include "../../runtime/isa.h"

/* Rows up to this long are transposed, so that no lane idles and no sum crosses lanes. */
#define SHORT_ROW 24
/* Entries in a tile of a leading axis. The fewer, the longer each run in memory. */
#define LEADING_TILE_LENGTH 8
#define MIN_TASK_ELEMENTS 65536
#define MIN_SEGMENT_ELEMENTS 32768
/* Below this, one pass over a block is over before another thread has woken. */
#define MIN_SHARED_BLOCK_ELEMENTS 750000
/* A block on a leading axis is halved down to this many rows for the sake of threads. */
#define MIN_LEADING_ROWS 128
#define MAX_TASKS 512
#define MAX_SEGMENTS 64
/* A task has column sums of its own, which cost as much to clear and add up as a few rows. */
#define MIN_SUMMING_ROWS 64
#define MAX_SUMMING_TASKS 32
#define MAX_SUMMING_BYTES (2 << 20)

_Static_assert(sizeof(row_plan) <= FA_PLAN_BYTES, "the plan must fit the scratch memory");

static size_t real_size_of(const row_plan *p) { return fa_itemsize(fa_arithmetic(p->dtype)); }

/* An index that the labels' type cannot hold ignores nothing. */
static void read_ignored_label(row_plan *p, const fa_operand *index) {
    bool signed_labels = p->routes[p->labels].dtype < FA_UINT8;
    p->ignored_label = *(const int64_t *)index->data;
    p->ignores_a_label = p->ignored_label >= 0 || signed_labels == (index->dtype == FA_INT64);
}

/* Both rows and entries run in the memory order of the first operand. */
static void find_routes(row_plan *p, const fa_job *job) {
    int axes[FA_MAX_DIMS], row_axes[FA_MAX_DIMS], entry_axes[FA_MAX_DIMS];
    int count = order_axes(axes, job, &job->operands[0]), row_ndim = 0, entry_ndim = 0, buffers = 0;
    p->row_count = p->length = 1;
    for (int k = 0; k < count; k++) {
        if (job->row_axes >> axes[k] & 1) {
            entry_axes[entry_ndim++] = axes[k];
            p->length *= job->shape[axes[k]];
        } else {
            row_axes[row_ndim++] = axes[k];
            p->row_count *= job->shape[axes[k]];
        }
    }
    p->labels = p->output = -1;
    p->ignores_a_label = false;
    p->sum_count = 0;
    for (int k = 0; k < p->form->operand_count; k++) {
        const fa_slot *slot = p->form->slots[k];
        const fa_operand *operand = &job->operands[k];
        row_route *route = &p->routes[k];
        route->buffer = -1;
        if (slot->extent == FA_EACH || slot->extent == FA_ALONG_ROW)
            route->buffer = slot->role == FA_SUM ? p->sum_count++ : buffers++;
        route->data = operand->data;
        route->role = slot->role;
        route->is_plane = false;
        if (!route->data) continue;
        route->dtype = operand->dtype;
        route->is_scalar = job->arrays[k].ndim == 0;
        merge_axes(&route->rows, job, operand, row_axes, row_ndim);
        merge_axes(&route->entries, job, operand, entry_axes, entry_ndim);
        if (slot->role == FA_LABELS) p->labels = k;
        if (slot->role == FA_OUTPUT && slot->extent == FA_EACH) p->output = k;
        if (slot->role == FA_INDEX && p->labels >= 0) read_ignored_label(p, operand);
    }
}

static size_t inner_distance(const layout *l) {
    return (size_t)(l->strides[0] < 0 ? -l->strides[0] : l->strides[0]);
}

static void choose_tiles(row_plan *p, size_t lanes) {
    const row_route *x = &p->routes[0];
    size_t capacity = ROW_TILE_BYTES / real_size_of(p);
    size_t most_rows = ROW_BLOCK_BYTES / real_size_of(p), length = larger(p->length, 1);
    bool leading = x->rows.strides[0] && inner_distance(&x->rows) < inner_distance(&x->entries) &&
                   4 * x->rows.shape[0] > lanes;
    p->across = leading || length <= SHORT_ROW;
    if (length <= SHORT_ROW) {
        p->block_rows = smaller(most_rows, round_down(capacity / length, lanes));
        p->tile_length = length;
    } else if (leading) {
        p->block_rows = smaller(capacity / LEADING_TILE_LENGTH, most_rows);
        p->block_rows = smaller(p->block_rows, round_up(x->rows.shape[0], lanes));
        p->tile_length = capacity / p->block_rows;
    } else {
        if (p->sum_count) most_rows = PLAIN_ADDITIONS;
        p->tile_length = smaller(length, capacity);
        p->block_rows = smaller(most_rows, capacity / round_up(p->tile_length, lanes));
        if (p->block_rows > lanes) p->block_rows = round_down(p->block_rows, lanes);
    }
    p->segment_length = length;
    if (length > p->tile_length) {
        size_t tiles = divide_up(divide_up(length, p->tile_length), MAX_SEGMENTS);
        p->segment_length = larger(tiles, MIN_SEGMENT_ELEMENTS / capacity) * p->tile_length;
    }
}

static void find_planes(row_plan *p) {
    ptrdiff_t size = (ptrdiff_t)real_size_of(p);
    for (int k = 0; k < p->form->operand_count; k++) {
        row_route *route = &p->routes[k];
        if (!route->data || route->dtype != fa_arithmetic(p->dtype)) continue;
        const layout *lines = p->across ? &route->entries : &route->rows;
        const layout *columns = p->across ? &route->rows : &route->entries;
        ptrdiff_t stride = lines->strides[0];
        route->line_step = size == 4 ? stride / 4 : stride / 8;
        route->is_plane = lines->ndim == 1 && columns->ndim == 1 &&
                          (columns->strides[0] == size || columns->shape[0] == 1) &&
                          !(((uintptr_t)route->data | (uintptr_t)stride) & (uintptr_t)(size - 1)) &&
                          !(p->across && lines_collide(stride));
    }
}

static bool is_worth_sharing(const row_plan *p) {
    return p->block_rows * p->length >= MIN_SHARED_BLOCK_ELEMENTS;
}

static void share_out(row_plan *p, size_t lanes) {
    size_t threads = (size_t)fastact_get_num_threads(), enough = 4 * threads;
    if (threads == 1 || p->row_count * p->length < 3 * MIN_TASK_ELEMENTS) return;
    while (p->across && !is_worth_sharing(p) && p->block_rows > MIN_LEADING_ROWS &&
           p->row_count < enough * p->block_rows)
        p->block_rows = round_up(p->block_rows / 2, lanes);
    size_t blocks = divide_up(p->row_count, p->block_rows);
    p->shares_segments =
        blocks < enough && p->length > p->segment_length && (blocks <= 2 || is_worth_sharing(p));
    if (p->shares_segments) return;
    size_t fewest = divide_up(MIN_TASK_ELEMENTS, p->block_rows * p->length);
    p->task_rows = larger(fewest, blocks / MAX_TASKS) * p->block_rows;
    p->task_count = divide_up(p->row_count, p->task_rows);
}

/* By size alone. Returns the bytes that the column sums need. */
static size_t share_out_sums(row_plan *p) {
    p->sum_length = round_up(p->length, CACHE_LINE / real_size_of(p));
    size_t bytes = (size_t)p->sum_count * COLUMN_SUM_PARTS * p->sum_length * real_size_of(p);
    size_t most_tasks = larger(1, smaller(MAX_SUMMING_TASKS, MAX_SUMMING_BYTES / bytes));
    size_t rows = larger(MIN_SUMMING_ROWS, 2 * MIN_TASK_ELEMENTS / p->length);
    rows = larger(rows, divide_up(p->row_count, most_tasks));
    p->task_rows = divide_up(rows, p->block_rows) * p->block_rows;
    p->task_count = divide_up(p->row_count, p->task_rows);
    p->shares_segments = p->task_count <= 2 && p->length > p->segment_length;
    return p->task_count * bytes;
}

static void clear_sums(const fa_job *job) {
    for (int k = job->form->input_count; k < job->form->operand_count; k++) {
        const fa_array *sum = &job->arrays[k];
        if (job->form->slots[k]->role != FA_SUM || !sum->data) continue;
        size_t bytes = fa_itemsize(sum->dtype);
        for (int axis = 0; axis < sum->ndim; axis++) bytes *= (size_t)sum->shape[axis];
        memset(sum->data, 0, bytes);
    }
}

static fa_status run_with_sums(row_plan *p, const fa_row_target *target, void *memory) {
    char *allocation = malloc(share_out_sums(p) + CACHE_LINE);
    if (!allocation) return FA_NO_MEMORY;
    p->column_sums = allocation + (0 - (uintptr_t)allocation) % CACHE_LINE;
    fa_parallel_for(p->task_count, target->run, p, memory);
    fa_parallel_for(1, target->write_column_sums, p, memory);
    free(allocation);
    return FA_OK;
}

static fa_status plan_and_run(fa_job *job, row_plan *p, void *memory) {
    const fa_row_target *target = fa_get_target(job->dtype)->rows;
    p->form = job->form;
    p->dtype = job->dtype;
    find_routes(p, job);
    if (p->labels >= 0 && !target->labels_in_range(p, memory)) {
        job->culprit = p->labels;
        return FA_BAD_LABEL;
    }
    bool has_row_results = p->form->slots[p->form->input_count]->extent == FA_PER_ROW;
    if (p->row_count == 0 || (p->length == 0 && !has_row_results)) {
        clear_sums(job);
        return FA_OK;
    }
    choose_tiles(p, target->lanes);
    find_planes(p);
    if (p->sum_count) return run_with_sums(p, target, memory);
    p->task_rows = p->row_count;
    p->task_count = 1;
    p->shares_segments = false;
    share_out(p, target->lanes);
    fa_parallel_for(p->task_count, target->run, p, memory);
    return FA_OK;
}

fa_status fa_rows(fa_job *job) {
    fa_scratch *scratch = fa_borrow_scratch();
    if (!scratch) return FA_NO_MEMORY;
    fa_status status = plan_and_run(job, (row_plan *)scratch->plan, scratch->task);
    fa_return_scratch(scratch);
    return status;
}
