/* Calls the kernels of the installed fastact from an extension module, without the GIL.
 *
 * There is nothing to link: fastact_bind fetches the code from the Python package, so calls use its
 * back end and its threads. */
#ifndef FASTACT_H
#define FASTACT_H

#include <Python.h>
#include <stddef.h>

/* Changes whenever anything below changes its layout or meaning. */
#define FASTACT_ABI_VERSION 1

typedef enum { FASTACT_FLOAT16, FASTACT_BFLOAT16, FASTACT_FLOAT32, FASTACT_FLOAT64 } fastact_dtype;

/* Nothing is written unless the status is FASTACT_OK. */
typedef enum {
    FASTACT_OK,
    FASTACT_NOT_BOUND,
    FASTACT_WRONG_ARRAY_COUNT,
    FASTACT_WRONG_DTYPE,
    FASTACT_NO_MEMORY,
} fastact_status;

/* Aligned to its dtype, in native byte order. Strides are in bytes; 0 repeats an input. */
typedef struct {
    const void *data;
    ptrdiff_t row_stride, column_stride;
} fastact_array;

/* A form with its parameters. It owns nothing: copy it, share it between threads, never free it. */
typedef struct fastact_kernel {
    fastact_status (*run)(const struct fastact_kernel *, fastact_dtype, size_t, size_t,
                          const fastact_array *, int);
    int index, data_count, param_count, row_wise;
    double params[8];
} fastact_kernel;

/* Fills `kernel` from a Python object such as fastact.gelu, fastact.gelu.backward or
 * fastact.elu.with_params(alpha=0.3). Needs the GIL. Returns 0, or -1 with an exception set. */
static inline int fastact_bind(fastact_kernel *kernel, PyObject *form) {
    typedef int (*binder)(int, fastact_kernel *, PyObject *);
    const binder *bind = (const binder *)PyCapsule_Import("fastact._core.binder", 0);
    return bind ? (*bind)(FASTACT_ABI_VERSION, kernel, form) : -1;
}

/* `arrays` are the form's data in the order of the Python call, and then the output, which may
 * overlap them. Row-wise forms work along each row. */
static inline fastact_status fastact_run(const fastact_kernel *kernel, fastact_dtype dtype,
                                         size_t rows, size_t columns, const fastact_array *arrays,
                                         int array_count) {
    if (!kernel->run) return FASTACT_NOT_BOUND;
    return kernel->run(kernel, dtype, rows, columns, arrays, array_count);
}

/* Describes rows that follow one another with no gap. */
static inline fastact_array fastact_dense(const void *data, fastact_dtype dtype, size_t columns) {
    ptrdiff_t itemsize = dtype == FASTACT_FLOAT64 ? 8 : dtype == FASTACT_FLOAT32 ? 4 : 2;
    fastact_array array = {data, (ptrdiff_t)columns * itemsize, itemsize};
    return array;
}

static inline const char *fastact_explain(fastact_status status) {
    static const char *const MESSAGES[] = {
        "fastact: no error",
        "fastact: the kernel has not been bound",
        "fastact: the kernel takes another number of arrays",
        "fastact: there is no such dtype",
        "fastact: out of memory",
    };
    return MESSAGES[status];
}

#endif
