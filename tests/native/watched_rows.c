/* The row engine again, with its tasks run where their floating-point flags can be read. */
#define fa_parallel_for run_and_watch
#define fa_rows watched_rows
#include "rows/engine/plan.c"

#include <fenv.h>

bool has_underflowed;

void run_and_watch(size_t count, fa_task task, void *context, void *memory) {
    feclearexcept(FE_ALL_EXCEPT);
    for (size_t index = 0; index < count; index++) task(context, index, memory);
    has_underflowed |= fetestexcept(FE_UNDERFLOW) != 0;
}
