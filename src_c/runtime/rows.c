#include "rows.h"

#include "isa.h"
#include "rows_plan.h"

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

#define FORM_INDEX(name, ...) name##_index,
#define DESCRIPTION(name, activation, method, data, params, outputs, ...)                          \
    {FA_FORM(name, activation, method, FA_ROWS, name##_index, data, params, outputs), __VA_ARGS__},

enum { FA_ROW_FORMS(FORM_INDEX) };
const fa_form fa_row_forms[] = {FA_ROW_FORMS(DESCRIPTION)};
const int fa_row_form_count = COUNT_OF(fa_row_forms);

static fa_row_operand place_of(const fa_slot *slot, int operand) {
    bool per_row = slot->extent == FA_PER_ROW;
    switch (slot->role) {
    case FA_DATA: return operand == 0 ? FA_ROW_X : per_row ? FA_ROW_WEIGHTS : FA_ROW_DY;
    case FA_PARAM: return FA_ROW_SCALES;
    case FA_MASK: return FA_ROW_MASK;
    case FA_LABELS: return FA_ROW_LABELS;
    default: return per_row ? FA_ROW_RESULTS : FA_ROW_OUT;
    }
}

static void read_operands(row_plan *p, const fa_job *job, const fa_operand **operands) {
    fa_row_options *options = &p->options;
    *options = (fa_row_options){.axes = job->row_axes, .scale = 1};
    for (int k = 0; k < job->form->operand_count; k++) {
        const fa_slot *slot = job->form->slots[k];
        const fa_operand *operand = &job->operands[k];
        if (!operand->data) continue;
        if (slot->role == FA_LABELS) {
            options->label_size = (int)fa_itemsize(operand->dtype);
            options->signed_labels = operand->dtype < FA_UINT8;
        }
        if (slot->role == FA_INDEX) {
            options->ignore_index = *(const int64_t *)operand->data;
            options->ignoring = options->ignore_index >= 0 ||
                                options->signed_labels == (operand->dtype == FA_INT64);
        } else if (slot->role == FA_PARAM && job->arrays[k].ndim == 0) {
            const fa_scalar *scale = (const fa_scalar *)operand->data;
            options->scale = operand->dtype == FA_FLOAT64 ? scale->float64 : scale->float32;
        } else {
            operands[place_of(slot, k)] = operand;
        }
    }
}

/* Sees every operand as a matrix of rows by entries, both in the memory order of x. */
static void find_routes(row_plan *p, const fa_job *job, const fa_operand **operands) {
    int axes[FA_MAX_DIMS], row_axes[FA_MAX_DIMS], entry_axes[FA_MAX_DIMS];
    int count = order_axes(axes, job, operands[FA_ROW_X]), row_ndim = 0, entry_ndim = 0;
    p->row_count = p->length = 1;
    for (int k = 0; k < count; k++) {
        if (p->options.axes >> axes[k] & 1) {
            entry_axes[entry_ndim++] = axes[k];
            p->length *= job->shape[axes[k]];
        } else {
            row_axes[row_ndim++] = axes[k];
            p->row_count *= job->shape[axes[k]];
        }
    }
    for (int k = 0; k < FA_ROW_OPERANDS; k++) {
        row_route *route = &p->routes[k];
        route->data = operands[k] ? operands[k]->data : NULL;
        if (!route->data) continue;
        route->dtype = operands[k]->dtype;
        merge_axes(&route->rows, job, operands[k], row_axes, row_ndim);
        if (k <= FA_ROW_OUT) merge_axes(&route->entries, job, operands[k], entry_axes, entry_ndim);
    }
}

static size_t inner_distance(const layout *l) {
    return (size_t)(l->strides[0] < 0 ? -l->strides[0] : l->strides[0]);
}

static void choose_tiles(row_plan *p, size_t lanes) {
    const row_route *x = &p->routes[FA_ROW_X];
    size_t real_size = fa_itemsize(fa_arithmetic(p->dtype));
    size_t capacity = ROW_TILE_BYTES / real_size, most_rows = ROW_BLOCK_BYTES / real_size;
    size_t length = larger(p->length, 1);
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

static bool is_worth_sharing(const row_plan *p) {
    return p->block_rows * p->length >= MIN_SHARED_BLOCK_ELEMENTS;
}

/* Returns the number of tasks. */
static size_t share_out(row_plan *p, size_t lanes) {
    size_t threads = (size_t)fastact_get_num_threads();
    p->task_rows = p->row_count;
    p->shares_segments = false;
    if (threads == 1 || p->row_count * p->length < 3 * MIN_TASK_ELEMENTS) return 1;
    size_t enough = 4 * threads;
    while (p->across && !is_worth_sharing(p) && p->block_rows > MIN_LEADING_ROWS &&
           p->row_count < enough * p->block_rows)
        p->block_rows = round_up(p->block_rows / 2, lanes);
    size_t blocks = divide_up(p->row_count, p->block_rows);
    p->shares_segments =
        blocks < enough && p->length > p->segment_length && (blocks <= 2 || is_worth_sharing(p));
    if (p->shares_segments) return 1;
    size_t fewest = divide_up(MIN_TASK_ELEMENTS, p->block_rows * p->length);
    p->task_rows = larger(fewest, blocks / MAX_TASKS) * p->block_rows;
    return divide_up(p->row_count, p->task_rows);
}

fa_status fa_rows(fa_job *job) {
    const fa_row_target *target = fa_get_target(job->dtype)->rows;
    const fa_operand *operands[FA_ROW_OPERANDS] = {0};
    row_plan plan;
    plan.form = job->form->kernel;
    plan.dtype = job->dtype;
    read_operands(&plan, job, operands);
    find_routes(&plan, job, operands);
    if (plan.row_count == 0) return FA_OK;
    job->culprit = 1;
    if (plan.routes[FA_ROW_LABELS].data && !target->labels_in_range(&plan)) return FA_BAD_LABEL;
    if (plan.length == 0 && !plan.routes[FA_ROW_RESULTS].data) return FA_OK;
    choose_tiles(&plan, target->lanes);
    fa_parallel_for(share_out(&plan, target->lanes), target->run, &plan, NULL);
    return FA_OK;
}
