"""What a user would write: all the work is done without the GIL."""

cimport cython

from fastact cimport capi

# The test copies these two from docs/compiled.md.
include "manual.pxi"

cdef extern from "manual.h":
    int apply_in_place(object form, float *x, size_t count) except -1


def apply_from_c(form, float[::1] x):
    apply_in_place(form, &x[0], len(x))


def apply(form, const cython.floating[:, ::1] x, cython.floating[:, ::1] out):
    cdef capi.Kernel kernel = capi.bind(form)
    with nogil:
        capi.apply(&kernel, &x[0, 0], &out[0, 0], x.shape[0], x.shape[1])


def apply2(form, const double[:, ::1] x, const double[:, ::1] dy, double[:, ::1] out):
    cdef capi.Kernel kernel = capi.bind(form)
    with nogil:
        capi.apply2(&kernel, &x[0, 0], &dy[0, 0], &out[0, 0], x.shape[0], x.shape[1])


def run(form, int dtype, *operands):
    """With arrays of any strides. A form of None stands for a kernel that was never bound."""
    cdef capi.Kernel kernel = never_bound if form is None else capi.bind(form)
    cdef capi.Array[4] arrays
    cdef int count = len(operands)
    cdef size_t rows = operands[0].shape[0], columns = operands[0].shape[1]
    for k, operand in enumerate(operands):
        arrays[k].data = <void *><size_t>operand.ctypes.data
        arrays[k].row_stride, arrays[k].column_stride = operand.strides
    with nogil:
        capi.check(capi.run(&kernel, <capi.DType>dtype, rows, columns, arrays, count))


cdef capi.Kernel never_bound

DTYPES = {
    "float16": capi.FLOAT16,
    "bfloat16": capi.BFLOAT16,
    "float32": capi.FLOAT32,
    "float64": capi.FLOAT64,
}
