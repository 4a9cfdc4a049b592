/* How a form gets at its operands, whatever their dtypes and strides. */
#ifndef FA_ROWS_OPERANDS_H
#define FA_ROWS_OPERANDS_H

#include "staging.h"

#define MOST_INPUTS 3

INLINE void forget_operands(tile *t) {
    UNROLLED for (int k = 0; k < OPERAND_BUFFERS; k++) t->fetched[k].data = NULL;
}

/* All but the staged operands whose bits are set in `kept`. */
INLINE void forget_planes(tile *t, unsigned kept) {
    UNROLLED for (int k = 0; k < OPERAND_BUFFERS; k++) {
        if (!(kept >> k & 1)) t->fetched[k].data = NULL;
    }
    UNROLLED for (int k = 0; k < WORKING_BUFFERS; k++) t->made[k].data = NULL;
}

INLINE void move_tile(tile *t, range rows, range entries) {
    t->extent.rows = rows;
    t->extent.entries = entries;
    forget_planes(t, 0);
}

INLINE void start_tile(tile *t, block *b, workspace *memory) {
    t->block = b;
    t->memory = memory;
    t->extent.across = b->plan->across;
}

/* The tile of an operand that varies along the row. */
INLINE plane fetch(tile *t, int operand) {
    const row_route *route = route_of(t->block, operand);
    if (route->is_plane) return find_in_place(route, &t->extent);
    plane *p = &t->fetched[route->buffer];
    if (!p->data) *p = stage(route, &t->extent, t->memory->staged[route->buffer], t->memory->spare);
    return *p;
}

/* Likewise, with a value that stands in for an absent operand. */
static plane fetch_or(tile *t, int operand, real absent) {
    const row_route *route = route_of(t->block, operand);
    if (route->data) return fetch(t, operand);
    plane *p = &t->fetched[route->buffer];
    if (p->data) return *p;
    real *line = t->memory->staged[route->buffer];
    size_t count = t->extent.across ? t->extent.rows.count : t->extent.entries.count;
    for (size_t k = 0; k < count; k += LANES) store(line + k, splat(absent));
    return *p = (plane){line, 0};
}

/* A boolean operand, for a pass that takes it by FROM_FLAGS. Along the rows it stays in bytes. */
static plane fetch_flags(tile *t, int operand) {
    if (t->extent.across) return fetch(t, operand);
    const row_route *route = route_of(t->block, operand);
    plane *p = &t->fetched[route->buffer];
    if (!p->data) *p = stage_bytes(route, &t->extent, t->memory->staged[route->buffer]);
    return *p;
}

/* A plane of the form's own. Each of its lines starts on a whole vector. */
INLINE plane working_plane(const tile *t, int which) {
    size_t count = t->extent.across ? t->extent.rows.count : t->extent.entries.count;
    return (plane){t->memory->working[which], (ptrdiff_t)round_up(count, LANES)};
}

/* Whether the plane is a copy, which a pass may write over if it is data that is done with. */
INLINE bool is_copy(const tile *t, plane p) {
    return p.step && (uintptr_t)p.data - (uintptr_t)t->memory < sizeof(workspace);
}

/* Across the rows, writing over the first input saves cache. Along them it would stall, as the last
 * vector of each row overlaps the next row, so the output takes a buffer that is done with. */
static plane find_buffer_for_output(tile *t, const plane *inputs) {
    if (t->extent.across && is_copy(t, inputs[0])) return inputs[0];
    workspace *w = t->memory;
    real *own = w->staged[route_of(t->block, t->block->plan->output)->buffer];
    real *candidates[MOST_INPUTS + 1] = {w->staged[0], w->working[0], w->working[1], own};
    for (real **memory = candidates;; memory++)
        if (*memory != inputs[0].data && *memory != inputs[1].data && *memory != inputs[2].data)
            return plane_in(*memory, &t->extent);
}

/* The sink of a form's last pass: the output that has a result for each entry. */
INLINE plane open_output(tile *t, const plane *inputs) {
    plane p = find_in_place(route_of(t->block, t->block->plan->output), &t->extent);
    return p.data ? p : find_buffer_for_output(t, inputs);
}

INLINE void close_output(tile *t, plane p) {
    if ((uintptr_t)p.data - (uintptr_t)t->memory < sizeof(workspace))
        unstage(p, route_of(t->block, t->block->plan->output), &t->extent, t->memory->spare);
}

/* The output as room to keep a plane between passes, which may cost the first operand but no other.
 * Without data if it cannot serve. */
static plane borrow_output(const tile *t) {
    const row_plan *p = t->block->plan;
    const plane none = {NULL, 0};
    if (p->output < 0) return none;
    for (int k = 1; k < p->form->input_count; k++)
        if (p->routes[k].data == p->routes[p->output].data) return none;
    return find_in_place(&p->routes[p->output], &t->extent);
}

/* Between a field of the states and an operand that has one element for each row. */
static void move_per_row(direction way, block *b, int field, int operand) {
    const row_route *route = route_of(b, operand);
    real *values = b->tile.memory->spare;
    size_t vectors = divide_up(b->rows.count, LANES);
    if (way == READING) {
        store(values + (vectors - 1) * LANES, splat(0));
        move_line(READING, values, route->data, &route->rows, b->rows, route);
        for (size_t k = 0; k < vectors; k++) b->states[k].fields[field] = load(values + k * LANES);
    } else {
        for (size_t k = 0; k < vectors; k++) store(values + k * LANES, b->states[k].fields[field]);
        move_line(WRITING, values, route->data, &route->rows, b->rows, route);
    }
}

#endif
