/* Runs an element-wise kernel over strided arrays. */
#ifndef FA_MAP_H
#define FA_MAP_H

#include "kernel.h"

#define FA_MAX_DIMS 64
#define CACHE_LINE 64
/* An output this large would only push its input out of the cache. */
#define FA_STREAMING_BYTES (16 << 20)
#define FA_MIN_TASK_ELEMENTS 32768

typedef struct {
    char *data;                     /* aligned to its dtype, in native byte order */
    ptrdiff_t strides[FA_MAX_DIMS]; /* in bytes, 0 where broadcast */
} fa_operand;

typedef struct {
    int kernel;     /* from fa_find_kernel */
    fa_dtype dtype; /* of data and outputs; parameters have fa_arithmetic(dtype) */
    int ndim;
    size_t shape[FA_MAX_DIMS];
    fa_operand operands[FA_MAX_OPERANDS]; /* data, then parameters, then outputs */
} fa_job;

/* An output has to be identical to each input or share no memory with it. */
void fa_map(const fa_job *job);

/* The same with no planning, which would show in the time of a call in cache. The data and outputs
 * are contiguous float32 or float64, and each parameter is one value. It never streams. */
void fa_map_flat(int kernel, fa_dtype dtype, size_t count, void *const *operands);

/* Sums a kernel's one output over the axes where that operand's stride is 0. Its `count` entries
 * are contiguous, of the job's dtype or that of its arithmetic. The order of the sum depends on the
 * layout alone. False if memory ran out. */
bool fa_map_sum(const fa_job *job, size_t count, fa_dtype dtype);

#endif
