/* What a form works with: a block of rows, their state, and a tile of their entries. */
#ifndef FA_ROWS_BLOCK_H
#define FA_ROWS_BLOCK_H

#include "../../elementwise/tiles.h"
#include "plan.h"

#define REAL_DTYPE BY_PRECISION(FA_FLOAT32, FA_FLOAT64)
#define REAL_SIZE ((ptrdiff_t)sizeof(real))
#define TILE_CAPACITY (ROW_TILE_BYTES / sizeof(real))
#define BLOCK_CAPACITY (ROW_BLOCK_BYTES / sizeof(real))
#define BLOCK_VECTORS (BLOCK_CAPACITY / LANES)
#define WORKING_BUFFERS 3
#define MOST_TOTALS 2

typedef struct {
    size_t first, count;
} range;

/* Which part of the operands a tile is, and which way round. */
typedef struct {
    range rows, entries;
    bool across;
} extent;

/* Lines of contiguous reals, `step` apart. A line is a row, or if `across` one entry of each. */
typedef struct {
    real *data;
    ptrdiff_t step;
} plane;

/* Room for a form's state: a struct of vec, with what it has worked out about LANES rows. The
 * length is odd so that the same field of successive states spreads over the cache. */
#define STATE_FIELDS 25
typedef struct MAY_ALIAS {
    vec fields[STATE_FIELDS];
} any_state;

#define FIELD(state, name) ((int)(offsetof(state, name) / sizeof(vec)))

typedef real buffer[TILE_CAPACITY + FA_TILE_SLACK / sizeof(real)];
typedef vec row_totals[BLOCK_VECTORS][MOST_TOTALS];

/* The totals of several tiles, and what rounding has added to them. */
typedef struct {
    row_totals totals, excess;
} tally;

/* Belongs to one thread. */
typedef struct {
    ALIGNED buffer staged[OPERAND_BUFFERS], working[WORKING_BUFFERS], spare;
    row_totals of_tile;
    tally of_segment;
} workspace;

typedef struct block block;

typedef struct {
    block *block;
    workspace *memory;
    extent extent;
    /* Without data until the engine has staged an operand, or the form has made a plane. */
    plane fetched[OPERAND_BUFFERS], made[WORKING_BUFFERS];
} tile;

struct block {
    const row_plan *plan;
    range rows;
    size_t next_row, end; /* of the task */
    bool is_whole;        /* the rows fit `tile`, which then lasts from pass to pass */
    bool is_unbuffered;   /* the form may say so if its passes without sums use no buffer */
    tile tile;
    /* Bit k is set if staged[k] serves every block, and if it stands for an absent operand. */
    unsigned lasting_buffers, absent_buffers;
    const int64_t *labels;
    real *column_sums;
    size_t recent_additions;
    void *context; /* the form's own, for its sources and sinks */
    any_state states[BLOCK_VECTORS];
    tally of_row;
    int64_t label_buffer[BLOCK_CAPACITY];
};

typedef struct {
    workspace workspace;
    block block;
} task_memory;

_Static_assert(sizeof(task_memory) <= FA_TASK_BYTES, "a task must fit the scratch memory");

/* Visits the states of the block's rows as `r`. Before the first block it visits all that any block
 * will use, and a field keeps its value from block to block. */
#define EACH_STATE(b, state, r)                                                                    \
    for (state *r = (state *)(b)->states,                                                          \
               *r##_end = (state *)((b)->states + divide_up((b)->rows.count, LANES));              \
         r < r##_end; r = (state *)((any_state *)r + 1))

/* Like `any`, without the lanes of the state that lie past the block's last row. */
INLINE bool any_row(const block *b, const void *state, mask lanes) {
    if (!any(lanes)) return false;
    size_t first = (size_t)((const any_state *)state - b->states) * LANES;
    return any(both(lanes, first_lanes(b->rows.count - first)));
}

INLINE real *field_of_row(block *b, int field, size_t row) {
    return (real *)&b->states[row / LANES].fields[field] + row % LANES;
}

/* The places of a form's operands, by their order in its description. */
INLINE int param_at(const block *b, int k) { return b->plan->form->data_count + k; }
INLINE int output_at(const block *b, int k) { return b->plan->form->input_count + k; }
INLINE const row_route *route_of(const block *b, int operand) { return &b->plan->routes[operand]; }
INLINE bool is_given(const block *b, int operand) { return route_of(b, operand)->data; }

INLINE real read_scalar(const block *b, int operand) {
    return *(const real *)route_of(b, operand)->data;
}

#endif
