"""fastact's kernels for Cython. Compile with `fastact.get_include()` among the include paths."""

cimport cython
from cpython.exc cimport PyErr_SetString
from libc.stddef cimport ptrdiff_t


cdef extern from "fastact.h" nogil:
    ctypedef enum DType "fastact_dtype":
        FLOAT16 "FASTACT_FLOAT16"
        BFLOAT16 "FASTACT_BFLOAT16"
        FLOAT32 "FASTACT_FLOAT32"
        FLOAT64 "FASTACT_FLOAT64"

    ctypedef enum Status "fastact_status":
        OK "FASTACT_OK"
        NOT_BOUND "FASTACT_NOT_BOUND"
        WRONG_ARRAY_COUNT "FASTACT_WRONG_ARRAY_COUNT"
        WRONG_DTYPE "FASTACT_WRONG_DTYPE"
        NO_MEMORY "FASTACT_NO_MEMORY"

    ctypedef struct Array "fastact_array":
        const void *data
        ptrdiff_t row_stride
        ptrdiff_t column_stride

    ctypedef struct Kernel "fastact_kernel":
        pass

    Status run "fastact_run" (const Kernel *kernel, DType dtype, size_t rows, size_t columns,
                              const Array *arrays, int array_count)
    Array dense "fastact_dense" (const void *data, DType dtype, size_t columns)
    const char *explain "fastact_explain" (Status status)


cdef extern from "fastact.h":
    int fastact_bind(Kernel *kernel, object form) except -1


cdef inline Kernel bind(object form) except *:
    """From an object such as `fastact.gelu.backward` or `fastact.elu.with_params(alpha=0.3)`."""
    cdef Kernel kernel
    fastact_bind(&kernel, form)
    return kernel


cdef inline int check(Status status) except -1 nogil:
    """Raise if `run` failed."""
    if status == OK:
        return 0
    with gil:
        PyErr_SetString(MemoryError if status == NO_MEMORY else ValueError, explain(status))
    return -1


cdef inline int apply(const Kernel *kernel, const cython.floating *x, cython.floating *out,
                      size_t rows, size_t columns) except -1 nogil:
    """A value or a derivative, on contiguous arrays."""
    cdef DType dtype = FLOAT32 if cython.floating is float else FLOAT64
    cdef Array[2] arrays = [dense(x, dtype, columns), dense(out, dtype, columns)]
    return check(run(kernel, dtype, rows, columns, arrays, 2))


cdef inline int apply2(const Kernel *kernel, const cython.floating *x, const cython.floating *dy,
                       cython.floating *out, size_t rows, size_t columns) except -1 nogil:
    """A backward pass, or a gated unit of (gate, value), on contiguous arrays."""
    cdef DType dtype = FLOAT32 if cython.floating is float else FLOAT64
    cdef Array[3] arrays = [
        dense(x, dtype, columns), dense(dy, dtype, columns), dense(out, dtype, columns)
    ]
    return check(run(kernel, dtype, rows, columns, arrays, 3))
