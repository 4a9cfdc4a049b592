#include "arrays.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define UNWRITTEN 0x5A

const layout CONTIGUOUS = {{1, 1, 1}, AXES - 1, 0}, SCALAR = {{0, 0, 0}, AXES - 1, 0};

void fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("driver: ", stderr);
    vfprintf(stderr, format, arguments);
    fputs("\n", stderr);
    va_end(arguments);
    exit(1);
}

void *allocate(size_t size) {
    void *block = malloc(larger(size, 1));
    if (!block) fail("out of memory");
    return block;
}

const char *dtype_name(fa_dtype dtype) {
    static const char *const NAMES[] = {"float16", "bfloat16", "float32", "float64"};
    return NAMES[dtype];
}

double epsilon_of(fa_dtype dtype) {
    static const double EPSILONS[] = {0x1p-10, 0x1p-7, 0x1p-23, 0x1p-52};
    return EPSILONS[dtype];
}

/* The top 53 bits of Knuth's 64-bit congruential generator. */
static uint64_t next_bits(random_bits *random) {
    *random = *random * 6364136223846793005u + 1442695040888963407u;
    return *random >> 11;
}

size_t random_below(random_bits *random, size_t bound) { return (next_bits(random) >> 21) % bound; }

double random_between(random_bits *random, double low, double high) {
    return low + (high - low) * (double)next_bits(random) * 0x1p-53;
}

double read_number(const char *from, fa_dtype dtype) {
    double wide;
    float single;
    uint16_t half;
    if (dtype == FA_FLOAT64) return memcpy(&wide, from, 8), wide;
    if (dtype == FA_FLOAT32) return memcpy(&single, from, 4), single;
    memcpy(&half, from, 2);
    uint32_t bits = (uint32_t)half << 16;
    if (dtype == FA_BFLOAT16) return memcpy(&single, &bits, 4), single;
    int exponent = half >> 10 & 31, fraction = half & 1023;
    double size = exponent == 31  ? (fraction ? NAN : INFINITY)
                  : exponent == 0 ? ldexp(fraction, -24)
                                  : ldexp(1024 + fraction, exponent - 25);
    return half >> 15 ? -size : size;
}

void write_number(char *to, fa_dtype dtype, double number) {
    float single = (float)number;
    uint32_t bits;
    memcpy(&bits, &single, 4);
    uint16_t half = (uint16_t)(bits >> 16);
    if (dtype == FA_FLOAT16) {
        uint32_t size = isnan(single)              ? 0x7E00
                        : isinf(single)            ? 0x7C00
                        : fabsf(single) < 0x1p-14f ? 0
                                                   : ((bits & 0x7FFFFFFF) >> 13) - (112 << 10);
        half = (uint16_t)((half & 0x8000) | size);
    }
    const void *from = dtype == FA_FLOAT64   ? (void *)&number
                       : dtype == FA_FLOAT32 ? (void *)&single
                                             : (void *)&half;
    memcpy(to, from, fa_itemsize(dtype));
}

bool same_bits(const char *a, const char *b, fa_dtype dtype) {
    return memcmp(a, b, fa_itemsize(dtype)) == 0 ||
           (isnan(read_number(a, dtype)) && isnan(read_number(b, dtype)));
}

bool close_to(double got, double expected, double tolerance) {
    if (isnan(expected)) return isnan(got);
    return isinf(expected) ? got == expected : fabs(got - expected) <= tolerance;
}

layout random_layout(random_bits *random, bool may_broadcast) {
    static const int STEPS[] = {1, 1, 1, 1, 2, -1, -3, 0, 0, 0};
    layout l = CONTIGUOUS;
    if (random_below(random, 4) == 0) return l;
    for (int axis = 0; axis < AXES; axis++)
        l.steps[axis] = STEPS[random_below(random, COUNT_OF(STEPS) - (may_broadcast ? 0 : 3))];
    if (random_below(random, 3) == 0) l.innermost = (int)random_below(random, AXES);
    if (random_below(random, 3) == 0) l.padding = 1 + random_below(random, 5);
    return l;
}

array new_integers(size_t itemsize, shape shape, layout layout) {
    array a = {.shape = shape, .block_size = itemsize, .itemsize = itemsize};
    size_t unit = itemsize, first = 0;
    for (int k = 0; k < AXES && size_of(shape); k++) {
        int axis = (layout.innermost + AXES - k) % AXES, step = layout.steps[axis];
        size_t stride = unit * abs(step), reach = stride * (shape.lengths[axis] - 1);
        a.strides[axis] = (ptrdiff_t)unit * step;
        a.block_size += reach;
        if (step < 0) first += reach;
        if (step) unit = reach + stride + (k == 0 ? layout.padding * unit : 0);
    }
    a.block = memset(allocate(a.block_size), UNWRITTEN, a.block_size);
    /* An empty array points past its block, so that any access is an overrun. */
    a.data = a.block + (size_of(shape) ? first : a.block_size);
    return a;
}

array new_array(fa_dtype dtype, shape shape, layout layout) {
    array a = new_integers(fa_itemsize(dtype), shape, layout);
    a.dtype = dtype;
    return a;
}

void fill_between(const array *a, random_bits *random, double low, double high) {
    for (size_t at = 0; at < a->block_size; at += fa_itemsize(a->dtype))
        write_number(a->block + at, a->dtype, random_between(random, low, high));
}

char *element(const array *a, size_t index) {
    ptrdiff_t offset = 0;
    for (int axis = AXES - 1; index; axis--) {
        offset += (ptrdiff_t)(index % a->shape.lengths[axis]) * a->strides[axis];
        index /= a->shape.lengths[axis];
    }
    return a->data + offset;
}

fa_array view_of(const array *a) {
    return (fa_array){a->data, a->dtype, AXES, (const ptrdiff_t *)a->shape.lengths, a->strides};
}

bool gaps_untouched(const array *a) {
    size_t itemsize = fa_itemsize(a->dtype);
    if (a->block_size == size_of(a->shape) * itemsize) return true;
    char *gaps = memcpy(allocate(a->block_size), a->block, a->block_size);
    for (size_t i = 0; i < size_of(a->shape); i++)
        memset(gaps + (element(a, i) - a->block), UNWRITTEN, itemsize);
    bool untouched = gaps[0] == UNWRITTEN && memcmp(gaps, gaps + 1, a->block_size - 1) == 0;
    free(gaps);
    return untouched;
}
