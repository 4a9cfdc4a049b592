/* How a row-wise job is cut up, and what a target offers to run it.
 *
 * Every operand is seen as a matrix of rows by entries. A block is the rows that are worked on
 * together, and a tile is as many of their entries as fit the L1 cache. */
#ifndef FA_ROWS_PLAN_H
#define FA_ROWS_PLAN_H

#include "../../runtime/cursor.h"
#include "../../runtime/pool.h"
#include "rows.h"

#define ROW_TILE_BYTES 16384
/* Of one real for each row of a block. */
#define ROW_BLOCK_BYTES 2048
/* The most operands of one form that vary along a row. */
#define OPERAND_BUFFERS 6
/* How many terms a column sum takes before its rounding is compensated. */
#define PLAIN_ADDITIONS 16
/* A column sum is its latest terms, its total, and what rounding has added to the total. */
enum { RECENT, TOTAL, EXCESS, COLUMN_SUM_PARTS };

typedef struct {
    char *data; /* NULL if the operand is absent */
    fa_dtype dtype;
    fa_role role;
    bool is_scalar;
    /* The whole operand can be used where it lies, with its lines this many reals apart. */
    bool is_plane;
    ptrdiff_t line_step;
    int buffer; /* where its tiles are staged or, for a sum, which of the sums it is */
    layout rows, entries;
} row_route;

typedef struct {
    const fa_form *form;
    fa_dtype dtype;
    size_t row_count, length;
    /* A vector holds one entry of several rows, and not several entries of one. */
    bool across;
    /* The order of a row's sums follows from `across`, the tiles and the segments, so the thread
     * count has a say in none of the three. With column sums it has none in blocks and tasks. */
    size_t block_rows, tile_length, segment_length, task_rows, task_count;
    /* Threads share the segments of one block, as there are too few blocks to go round. */
    bool shares_segments;
    int labels, output; /* the operands with the labels and with a result for each entry, or -1 */
    bool ignores_a_label;
    int64_t ignored_label;
    int sum_count;
    size_t sum_length; /* of each part, in whole cache lines */
    char *column_sums; /* by task, sum and part */
    row_route routes[FA_MAX_OPERANDS];
} row_plan;

/* The tasks take a row_plan. */
typedef struct fa_row_target {
    size_t lanes;
    fa_task run, write_column_sums;
    bool (*labels_in_range)(const row_plan *plan, void *memory);
} fa_row_target;

INLINE size_t divide_up(size_t count, size_t unit) { return (count + unit - 1) / unit; }
/* For a unit that is a power of two. */
INLINE size_t round_up(size_t count, size_t unit) { return (count + unit - 1) & (0 - unit); }
INLINE size_t round_down(size_t count, size_t unit) { return count & (0 - unit); }

INLINE bool varies_in(const layout *l) { return l->ndim > 1 || l->strides[0]; }

/* Whether lines this far apart all fall into one set of the L1 cache. */
INLINE bool lines_collide(ptrdiff_t stride) { return stride && stride % 4096 == 0; }

#endif
