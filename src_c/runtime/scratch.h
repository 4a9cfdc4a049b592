/* Working memory, which is kept off the caller's stack. */
#ifndef FA_SCRATCH_H
#define FA_SCRATCH_H

#include "compiler.h"

#define CACHE_LINE 64
#define FA_PLAN_BYTES (48 << 10)
#define FA_TASK_BYTES (448 << 10)

/* Only the pages that a call touches cost anything. */
typedef struct {
    ALIGNED char plan[FA_PLAN_BYTES]; /* what the threads of a call share */
    char task[FA_TASK_BYTES];         /* for fa_parallel_for to give to the caller's tasks */
} fa_scratch;

/* NULL if memory ran out. */
fa_scratch *fa_borrow_scratch(void);
void fa_return_scratch(fa_scratch *scratch);

#endif
