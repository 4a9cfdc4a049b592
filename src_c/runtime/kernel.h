/* What a target (one ISA at one precision) offers to the runtime. */
#ifndef FA_KERNEL_H
#define FA_KERNEL_H

#include "compiler.h"

/* The half types are stored only: their arithmetic is float32. */
typedef enum { FA_FLOAT16, FA_BFLOAT16, FA_FLOAT32, FA_FLOAT64 } fa_dtype;

INLINE size_t fa_itemsize(fa_dtype dtype) {
    return dtype == FA_FLOAT64 ? 8 : dtype == FA_FLOAT32 ? 4 : 2;
}
INLINE fa_dtype fa_arithmetic(fa_dtype dtype) { return dtype == FA_FLOAT64 ? dtype : FA_FLOAT32; }

#define FA_MAX_DATA 4
#define FA_MAX_PARAMS 5
#define FA_MAX_OUTPUTS 3
#define FA_MAX_OPERANDS (FA_MAX_DATA + FA_MAX_PARAMS + FA_MAX_OUTPUTS)

/* A kernel's only parameter may have one value for each row, as a channel's slope has when the
 * channels come first. Rows are at least a block long. */
typedef struct {
    ptrdiff_t length; /* 0 if the parameter is not of this kind */
    ptrdiff_t left;   /* of the first row */
    ptrdiff_t stride; /* in bytes, from one row's value to the next */
} fa_param_rows;

/* Contiguous operands: data, then parameters, then outputs. They have the type of the arithmetic,
 * but for the data and output of a kernel that converts halves itself. */
typedef struct {
    void *operands[FA_MAX_OPERANDS];
    fa_dtype data_dtype, output_dtype;
    size_t count;        /* a multiple of the target's block */
    bool uniform_params; /* each parameter is one value, not `count` of them */
    bool streaming;      /* the outputs are aligned to a cache line and bypass the cache */
    fa_param_rows param_rows;
} fa_span;

typedef struct {
    const char *name;
    int data_count, param_count, output_count;
    bool converts_halves, ignores_subnormals;
    void (*run)(const fa_span *span);
} fa_kernel;

/* A tile is an array in the type of the arithmetic, with FA_TILE_SLACK bytes to spare. */
#define FA_TILE_SLACK 256
#define FA_MAX_BLOCK_BYTES 256

/* Part of an array, with strides in bytes. In a tile its rows follow one another. */
typedef struct {
    char *data;
    fa_dtype dtype;
    size_t length, rows;
    ptrdiff_t stride, row_stride;
} fa_patch;

typedef struct {
    const fa_kernel *kernels; /* in the same order on every target */
    int kernel_count;
    size_t block;
    void (*read)(void *tile, const fa_patch *from);
    void (*write)(const fa_patch *to, const void *tile);
    /* Adds the tile, which it spoils, to a patch of float64 sums. With float64 terms, what rounding
     * takes from a sum is kept `errors` entries after it. */
    void (*accumulate)(const fa_patch *sums, size_t errors, void *tile);
    /* Adds up the tile's entries that lie a period apart, leaving the first period of them. */
    void (*fold)(void *tile, size_t count, size_t period);
} fa_target;

/* Knuth's two-sum: exact whichever is larger. */
INLINE void fa_add_compensated(double *sum, double *error, double term) {
    double total = *sum + term, term_share = total - *sum;
    *error += (*sum - (total - term_share)) + (term - term_share);
    *sum = total;
}

#endif
