#include "rows.h"

#include <string.h>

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

extern const fa_row_target fa_rows_avx512_32, fa_rows_avx512_64, fa_rows_avx2_32, fa_rows_avx2_64,
    fa_rows_neon_32, fa_rows_neon_64, fa_rows_portable_32, fa_rows_portable_64;

static const fa_row_target *const TARGETS[FA_ISA_COUNT][2] = {
#if FA_X86
    [FA_AVX512] = {&fa_rows_avx512_32, &fa_rows_avx512_64},
    [FA_AVX2] = {&fa_rows_avx2_32, &fa_rows_avx2_64},
#elif FA_ARM
    [FA_NEON] = {&fa_rows_neon_32, &fa_rows_neon_64},
#endif
    [FA_PORTABLE] = {&fa_rows_portable_32, &fa_rows_portable_64},
};

int fa_find_row_form(const char *name) {
#define FORM_NAME(form) #form,
    static const char *const NAMES[] = {FA_ROW_FORMS(FORM_NAME)};
    for (int index = 0; index < COUNT_OF(NAMES); index++)
        if (strcmp(NAMES[index], name) == 0) return index;
    return -1;
}

/* Sees every operand as a matrix of rows by entries, both in the memory order of x. */
static void find_routes(row_plan *p, const fa_job *job) {
    int axes[FA_MAX_DIMS], row_axes[FA_MAX_DIMS], entry_axes[FA_MAX_DIMS];
    int count = order_axes(axes, job, &job->operands[FA_ROW_X]), row_ndim = 0, entry_ndim = 0;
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
        route->data = job->operands[k].data;
        if (!route->data) continue;
        merge_axes(&route->rows, job, &job->operands[k], row_axes, row_ndim);
        if (k <= FA_ROW_OUT)
            merge_axes(&route->entries, job, &job->operands[k], entry_axes, entry_ndim);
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

bool fa_rows(const fa_job *job, const fa_row_options *options) {
    const fa_row_target *target = TARGETS[fa_get_isa()][job->dtype == FA_FLOAT64];
    row_plan plan;
    plan.form = job->kernel;
    plan.dtype = job->dtype;
    plan.options = *options;
    find_routes(&plan, job);
    if (plan.row_count == 0) return true;
    if (plan.routes[FA_ROW_LABELS].data && !target->labels_in_range(&plan)) return false;
    if (plan.length == 0 && !plan.routes[FA_ROW_RESULTS].data) return true;
    choose_tiles(&plan, target->lanes);
    fa_parallel_for(share_out(&plan, target->lanes), target->run, &plan);
    return true;
}
