/* A small pool of threads that start on first use and survive fork. */
#ifndef FA_POOL_H
#define FA_POOL_H

#include "scratch.h"

#if defined(_WIN32)
#define FA_EXPORT __declspec(dllexport)
#else
#define FA_EXPORT __attribute__((visibility("default")))
#endif

#define FA_MAX_THREADS 1024

/* The count includes the calling thread, and starts at 1. threadpoolctl looks these two up. */
FA_EXPORT int fastact_get_num_threads(void);
FA_EXPORT void fastact_set_num_threads(int count);

/* Runs body(argument) on the caller and on threads - 1 others, and waits for them all. */
typedef void (*fa_start_team)(void (*body)(void *), void *argument, unsigned threads,
                              unsigned flags);

/* From now on the calling thread shares its work with another library's threads, such as OpenMP's
 * with GOMP_parallel for `start`. NULL brings it back to the pool. fastact.torch looks this up. */
FA_EXPORT void fastact_borrow_team(fa_start_team start, int threads);

typedef void (*fa_task)(void *context, size_t index, void *memory);

/* Runs the tasks 0 to count - 1 in the kernels' floating-point mode, in any
 * order, and returns when all are done. Tasks should take about equally long: the first is timed,
 * and threads join only if the rest is worth waking them. count is below 2^31. A task on the
 * caller's thread gets `memory`, and one on a worker FA_TASK_BYTES of its own, on a cache line. */
void fa_parallel_for(size_t count, fa_task task, void *context, void *memory);

#endif
