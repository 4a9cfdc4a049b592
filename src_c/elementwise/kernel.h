/* What a target (one ISA at one precision) offers to the element-wise engine. */
#ifndef FA_KERNEL_H
#define FA_KERNEL_H

#include "../runtime/patch.h"

#define FA_PROGRAM_BYTES (264 << 10)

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
    uintptr_t prefetch_shift; /* is added to the addresses of the data that are fetched ahead */
    const fa_form *form;
    void *memory; /* for a form with a program: FA_PROGRAM_BYTES, on a cache line */
} fa_span;

typedef struct {
    bool converts_halves;
    void (*run)(const fa_span *span); /* NULL where a half target leaves the form to float32 */
} fa_kernel;

/* A tile is an array in the type of the arithmetic, with FA_TILE_SLACK bytes to spare. */
#define FA_TILE_SLACK 256
#define FA_MAX_BLOCK_BYTES 256

typedef struct fa_map_target {
    const fa_kernel *kernels;
    size_t block;
    /* Copies fewer reals than a block has, and fills it up with zeros. */
    void (*pad)(void *block, const void *from, size_t count);
    void (*read)(void *tile, const fa_patch *from);
    void (*write)(const fa_patch *to, const void *tile);
    void (*write_chosen)(const fa_patch *to, const void *tile, const uint8_t *chosen);
    /* Whether one of `count` contiguous reals is below `low`, above `high` or nearer to 0 than
     * `least`. NaN is none of these. */
    bool (*any_outside)(const void *values, size_t count, double low, double high, double least);
    /* Adds the tile, which it spoils, to a patch of float64 sums. With float64 terms, what rounding
     * takes from a sum is kept `errors` entries after it. */
    void (*accumulate)(const fa_patch *sums, size_t errors, void *tile);
    /* Adds up the tile's entries that lie a period apart, leaving the first period of them. */
    void (*fold)(void *tile, size_t count, size_t period);
    /* Makes the stores that bypassed the cache visible. It is too dear to follow each span. */
    void (*fence)(void);
} fa_map_target;

/* Knuth's two-sum: exact whichever is larger. */
INLINE void fa_add_compensated(double *sum, double *error, double term) {
    double total = *sum + term, term_share = total - *sum;
    *error += (*sum - (total - term_share)) + (term - term_share);
    *sum = total;
}

#endif
