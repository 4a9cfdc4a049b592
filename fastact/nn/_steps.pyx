"""The bookkeeping of a training step, where a NumPy call would cost more than the arithmetic."""

cimport numpy as cnp
from cython cimport floating
from libc.string cimport memmove, memset

cnp.import_array()


cdef bint is_single(cnp.ndarray written, cnp.ndarray read) except -1:
    """Whether both arrays are float32 rather than float64. Anything else is an error."""
    cdef int kind = cnp.PyArray_TYPE(written)
    if not (
        kind in (cnp.NPY_FLOAT, cnp.NPY_DOUBLE)
        and cnp.PyArray_TYPE(read) == kind
        and cnp.PyArray_ISCARRAY(written)
        and cnp.PyArray_ISCARRAY_RO(read)
    ):
        raise TypeError("expected writable, contiguous arrays, all float32 or all float64")
    return kind == cnp.NPY_FLOAT


cdef Py_ssize_t whole_parts(cnp.ndarray array, Py_ssize_t divisor) except -1:
    if divisor == 0 or cnp.PyArray_SIZE(array) % divisor:
        raise ValueError("the arrays' sizes do not match")
    return cnp.PyArray_SIZE(array) // divisor


def copy_rows(source, cnp.ndarray rows not None, cnp.ndarray out not None, /):
    """out[...] = source[rows], if that is a plain copy of memory. Return whether it was."""
    if not cnp.PyArray_CheckExact(source):
        return False
    cdef cnp.ndarray array = <cnp.ndarray>source
    if not (
        cnp.PyArray_ISCARRAY_RO(array)
        and cnp.PyArray_ISCARRAY_RO(rows)
        and cnp.PyArray_ISCARRAY(out)
        and cnp.PyArray_ISNUMBER(out)
        and cnp.PyArray_TYPE(array) == cnp.PyArray_TYPE(out)
        and cnp.PyArray_TYPE(rows) == cnp.NPY_INTP
        and cnp.PyArray_NDIM(array) > 0
    ):
        return False
    cdef Py_ssize_t index, available = cnp.PyArray_DIM(array, 0)
    cdef Py_ssize_t width = whole_parts(array, available)
    if cnp.PyArray_SIZE(out) != width * cnp.PyArray_SIZE(rows):
        raise ValueError("the arrays' sizes do not match")
    cdef size_t size = width * cnp.PyArray_ITEMSIZE(out)
    cdef cnp.npy_intp* wanted = <cnp.npy_intp*>cnp.PyArray_DATA(rows)
    cdef char* written = cnp.PyArray_BYTES(out)
    for index in range(cnp.PyArray_SIZE(rows)):
        if not 0 <= wanted[index] < available:
            return False
        memmove(written + index * size, cnp.PyArray_BYTES(array) + wanted[index] * size, size)
    return True


cdef void add_rows(
    floating* target, const floating* row, Py_ssize_t rows, Py_ssize_t width
) noexcept nogil:
    cdef Py_ssize_t column
    for _ in range(rows):
        for column in range(width):
            target[column] += row[column]
        target += width


def add_to_rows(cnp.ndarray target not None, cnp.ndarray row not None, /):
    """target += row, for each stretch of `target` as long as `row`."""
    cdef Py_ssize_t width = cnp.PyArray_SIZE(row)
    cdef Py_ssize_t rows = whole_parts(target, width)
    cdef void* written = cnp.PyArray_DATA(target)
    cdef void* read = cnp.PyArray_DATA(row)
    if is_single(target, row):
        add_rows[float](<float*>written, <float*>read, rows, width)
    else:
        add_rows[double](<double*>written, <double*>read, rows, width)


cdef void total_rows(
    floating* total, const floating* source, Py_ssize_t rows, Py_ssize_t width
) noexcept nogil:
    """Four rows at a time, which saves most of the stores."""
    cdef Py_ssize_t column
    memset(total, 0, width * sizeof(floating))
    for _ in range(rows // 4):
        for column in range(width):
            total[column] += (source[column] + source[width + column]) + (
                source[2 * width + column] + source[3 * width + column]
            )
        source += 4 * width
    for _ in range(rows % 4):
        add_rows(total, source, 1, width)
        source += width


def sum_rows(cnp.ndarray source not None, cnp.ndarray total not None, /):
    """total[...] = the sum of each stretch of `source` as long as `total`."""
    cdef Py_ssize_t width = cnp.PyArray_SIZE(total)
    cdef Py_ssize_t rows = whole_parts(source, width)
    cdef void* written = cnp.PyArray_DATA(total)
    cdef void* read = cnp.PyArray_DATA(source)
    if is_single(total, source):
        total_rows[float](<float*>written, <float*>read, rows, width)
    else:
        total_rows[double](<double*>written, <double*>read, rows, width)


cdef double weigh_rows(
    floating* gradient,
    const floating* losses,
    const double* weights,
    double scale,
    Py_ssize_t rows,
    Py_ssize_t width,
) noexcept nogil:
    cdef double share, mean = 0
    cdef Py_ssize_t row, column
    for row in range(rows):
        share = scale if weights == NULL else scale * weights[row]
        mean += share * losses[row]
        for column in range(width):
            gradient[row * width + column] *= <floating>share
    return mean


def weigh(
    cnp.ndarray gradient not None,
    cnp.ndarray losses not None,
    cnp.ndarray weights,
    double total_weight,
    /,
):
    """Scale each row of `gradient` by its share of the weight, and return Σ share·loss.

    With `weights` None, each row weighs 1.
    """
    cdef Py_ssize_t rows = cnp.PyArray_SIZE(losses)
    cdef Py_ssize_t width = whole_parts(gradient, rows)
    cdef double* each = NULL
    if weights is not None:
        if is_single(weights, weights) or cnp.PyArray_SIZE(weights) != rows:
            raise ValueError("expected one float64 weight for each loss")
        each = <double*>cnp.PyArray_DATA(weights)
    cdef void* written = cnp.PyArray_DATA(gradient)
    cdef void* read = cnp.PyArray_DATA(losses)
    cdef double scale = 1 / total_weight
    if is_single(gradient, losses):
        return weigh_rows[float](<float*>written, <float*>read, each, scale, rows, width)
    return weigh_rows[double](<double*>written, <double*>read, each, scale, rows, width)


def address(cnp.ndarray array not None, /):
    """`array.ctypes.data`, which costs more than allocating a small array."""
    return <size_t>cnp.PyArray_DATA(array)
