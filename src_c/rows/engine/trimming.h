/* Leaves out the ends of a block's rows where a boolean operand is false in all of them, as under a
 * causal mask. The form has to give such entries a term of 0 and a result of 0. */
#ifndef FA_ROWS_TRIMMING_H
#define FA_ROWS_TRIMMING_H

#include "passes.h"

#define BATCH_LENGTH (BATCH * LANES)
/* Shorter rows would keep nearly all their entries. */
#define SHORTEST_TRIMMED_ROW 384

INLINE bool can_trim(const block *b) {
    const row_plan *p = b->plan;
    return b->is_whole && !p->across && p->length >= SHORTEST_TRIMMED_ROW &&
           p->routes[p->output].is_plane;
}

INLINE bool has_any_flag(const uint8_t *flags) {
    uint64_t words[(BATCH_LENGTH + 7) / 8] = {0}, found = 0;
    memcpy(words, flags, BATCH_LENGTH);
    UNROLLED for (int k = 0; k < COUNT_OF(words); k++) found |= words[k];
    return found;
}

/* Takes whole batches off the block's tile, and keeps one that is all false beside the ragged end.
 * So the same terms meet in the same order, and no bit depends on the other rows of the block. */
static void trim_tile(block *b, plane flags) {
    const size_t length = b->plan->length, least = length % BATCH_LENGTH + BATCH_LENGTH;
    size_t needed = least;
    for (size_t row = b->rows.count; row--;) {
        const uint8_t *line = (const uint8_t *)flags.data + (ptrdiff_t)row * flags.step;
        size_t end = length;
        while (end > needed && !has_any_flag(line + end - BATCH_LENGTH)) end -= BATCH_LENGTH;
        needed = end;
    }
    b->tile.extent.entries.count =
        smaller(length, needed + (length % LANES ? 2 : 1) * BATCH_LENGTH);
}

/* Writes the zeros of the entries that were left out. */
static void restore_tile(block *b) {
    extent *e = &b->tile.extent;
    size_t done = e->entries.count, length = e->entries.count = b->plan->length;
    plane out = find_in_place(route_of(b, b->plan->output), e);
    for (size_t row = 0; row < e->rows.count; row++, out.data += out.step)
        for (size_t k = done; k < length; k += BATCH_LENGTH) {
            UNROLLED for (int v = 0; v < BATCH; v++) store(out.data + k + v * LANES, splat(0));
        }
}

#endif
