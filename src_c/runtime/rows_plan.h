/* How a row-wise job is cut up, and what a target offers to run it. */
#ifndef FA_ROWS_PLAN_H
#define FA_ROWS_PLAN_H

#include "cursor.h"
#include "pool.h"
#include "rows.h"

/* A block is the rows that are worked on together, and a tile is as many of their entries as fit
 * the L1 cache. */
#define ROW_TILE_BYTES 16384
/* Of one real for each row of a block. */
#define ROW_BLOCK_BYTES 2048

typedef struct {
    char *data;
    fa_dtype dtype;
    layout rows, entries;
} row_route;

typedef struct {
    int form;
    fa_dtype dtype;
    fa_row_options options;
    size_t row_count, length;
    /* A vector holds one entry of several rows, and not several entries of one. */
    bool across;
    /* The order of every sum follows from `across`, the tiles and the segments, so the thread
     * count has a say in none of the three. */
    size_t block_rows, tile_length, segment_length;
    size_t task_rows;
    /* Threads share the segments of one block, as there are too few blocks to go round. */
    bool shares_segments;
    row_route routes[FA_ROW_OPERANDS];
} row_plan;

typedef struct fa_row_target {
    size_t lanes;
    fa_task run; /* takes a row_plan */
    bool (*labels_in_range)(const row_plan *plan);
} fa_row_target;

INLINE size_t divide_up(size_t count, size_t unit) { return (count + unit - 1) / unit; }
/* For a unit that is a power of two. */
INLINE size_t round_up(size_t count, size_t unit) { return (count + unit - 1) & (0 - unit); }
INLINE size_t round_down(size_t count, size_t unit) { return count & (0 - unit); }

#endif
