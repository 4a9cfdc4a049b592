/* Returned blocks wait on a shelf, since malloc may ask the system for each one of this size. It
 * has no lock, so a fork cannot catch it in mid-change. */
#include "scratch.h"

#include <stdlib.h>

#include "platform.h"

#define SHELF_LENGTH 16

typedef struct {
    fa_scratch scratch;
    void *allocation;
} block;

static atomic_pointer shelf[SHELF_LENGTH];

fa_scratch *fa_borrow_scratch(void) {
    for (int k = 0; k < SHELF_LENGTH; k++) {
        block *found = pointer_swap(&shelf[k], NULL);
        if (found) return &found->scratch;
    }
    char *allocation = malloc(sizeof(block) + CACHE_LINE);
    if (!allocation) return NULL;
    block *fresh = (block *)(allocation + (0 - (uintptr_t)allocation) % CACHE_LINE);
    fresh->allocation = allocation;
    return &fresh->scratch;
}

void fa_return_scratch(fa_scratch *scratch) {
    block *in_hand = (block *)scratch;
    for (int k = 0; k < SHELF_LENGTH && in_hand; k++) in_hand = pointer_swap(&shelf[k], in_hand);
    if (in_hand) free(in_hand->allocation);
}
