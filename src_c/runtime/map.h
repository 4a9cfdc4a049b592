/* Runs an element-wise kernel over strided arrays. */
#ifndef FA_MAP_H
#define FA_MAP_H

#include "kernel.h"

#define FA_MAX_DIMS 64
#define CACHE_LINE 64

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

/* The same with no planning and no threads, for calls so short that those would show in the time.
 * The data and outputs are contiguous float32 or float64, and each parameter is one value. */

void fa_map_short(int kernel, fa_dtype dtype, size_t count, void *const *operands);

/* Whether fa_map would use neither threads nor streaming stores for so many elements. */
bool fa_is_short(size_t count, fa_dtype dtype);

/* Sums a kernel's one output over the axes where that operand's stride is 0. Its `count` entries
 * are contiguous. The order of the sum depends on the layout alone. False if memory ran out. */
bool fa_map_sum(const fa_job *job, size_t count);

#endif
