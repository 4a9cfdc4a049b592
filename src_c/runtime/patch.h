#ifndef FA_PATCH_H
#define FA_PATCH_H

#include "form.h"

/* Part of an array, with strides in bytes. In a tile its rows follow one another. */
typedef struct {
    char *data;
    fa_dtype dtype;
    size_t length, rows;
    ptrdiff_t stride, row_stride;
} fa_patch;

#endif
