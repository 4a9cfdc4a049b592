/* Arrays of three axes on heap blocks of their exact size, where a sanitizer sees any overrun. */
#ifndef ARRAYS_H
#define ARRAYS_H

#include "runtime/job.h"

#define AXES 3
#define EACH_DTYPE(name) for (fa_dtype name = FA_FLOAT16; name <= FA_FLOAT64; name++)

_Noreturn void fail(const char *format, ...);
void *allocate(size_t size);
const char *dtype_name(fa_dtype dtype);
double epsilon_of(fa_dtype dtype);

typedef uint64_t random_bits;
size_t random_below(random_bits *random, size_t bound);
double random_between(random_bits *random, double low, double high);

/* Writing a half type truncates, and takes only numbers that are in its range. */
double read_number(const char *from, fa_dtype dtype);
void write_number(char *to, fa_dtype dtype, double number);
/* Any NaN counts as the same as any other. */
bool same_bits(const char *a, const char *b, fa_dtype dtype);
bool close_to(double got, double expected, double tolerance);

typedef struct {
    size_t lengths[AXES];
} shape;

typedef struct {
    int steps[AXES]; /* as in a slice, with 0 for an axis that is broadcast */
    int innermost;   /* the axis that runs fastest; the others follow it downwards, cyclically */
    size_t padding;  /* unused elements after each run of that axis */
} layout;

extern const layout CONTIGUOUS, SCALAR;
layout random_layout(random_bits *random, bool may_broadcast);

typedef struct {
    char *block, *data;
    size_t block_size, itemsize;
    fa_dtype dtype;
    shape shape;
    ptrdiff_t strides[AXES];
} array;

INLINE size_t size_of(shape s) { return s.lengths[0] * s.lengths[1] * s.lengths[2]; }
array new_array(fa_dtype dtype, shape shape, layout layout);
array new_integers(size_t itemsize, shape shape, layout layout);
void fill_between(const array *a, random_bits *random, double low, double high);
/* By its place in C order. */
char *element(const array *a, size_t index);
/* It points into `a`. */
fa_array view_of(const array *a);
/* Whether all of the block that is no element is as new_array left it. */
bool gaps_untouched(const array *a);

#endif
