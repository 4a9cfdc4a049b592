"""NumPy's dtypes and the runtime's, and how data promote."""

cimport numpy as cnp

from fastact cimport _runtime as c

import numpy as np

cnp.import_array()

# By fa_dtype. bfloat16 is known by its name when first seen, so ml_dtypes is never imported.
cdef list FLOAT_DTYPES = [np.dtype(np.float16), None, np.dtype(np.float32), np.dtype(np.float64)]


cdef int code_of(cnp.dtype dtype) except -3:
    """Return the fa_dtype, whatever the byte order, or UNKNOWN."""
    cdef int number = dtype.type_num, size = dtype.itemsize
    if number == cnp.NPY_FLOAT32:
        return c.FA_FLOAT32
    if number == cnp.NPY_FLOAT64:
        return c.FA_FLOAT64
    if number == cnp.NPY_FLOAT16:
        return c.FA_FLOAT16
    if number == cnp.NPY_BOOL:
        return c.FA_BOOL
    if cnp.PyTypeNum_ISINTEGER(number):
        return (c.FA_INT8 if cnp.PyTypeNum_ISSIGNED(number) else c.FA_UINT8) + min(size // 2, 3)
    if dtype is FLOAT_DTYPES[<int>c.FA_BFLOAT16]:
        return c.FA_BFLOAT16
    if (<object>dtype.typeobj).__name__ == "bfloat16":
        FLOAT_DTYPES[<int>c.FA_BFLOAT16] = np.dtype(<object>dtype.typeobj)
        return c.FA_BFLOAT16
    return UNKNOWN


cdef cnp.dtype dtype_of(c.fa_dtype code):
    return <cnp.dtype>FLOAT_DTYPES[<int>code]


cdef int check_real(str label, str name, scalar_type) except -1:
    if code_of(np.dtype(scalar_type)) != UNKNOWN:
        return 0
    raise TypeError(
        f"{label}: {name} must be float16, bfloat16, float32, float64, integer or boolean, "
        f"not {scalar_type.__name__.rstrip('_')}"
    )


cdef int float_code(str label, scalar_type) except -3:
    """Return what data of this type count as: integers and booleans are float64."""
    if scalar_type is float or scalar_type is int:
        return WEAK
    check_real(label, "data", scalar_type)
    return min(code_of(np.dtype(scalar_type)), <int>c.FA_FLOAT64)


cdef c.fa_dtype promote_types(str label, scalar_types) except *:
    cdef int code = WEAK
    for scalar_type in scalar_types:
        code = promote_codes(code, float_code(label, scalar_type))
    return c.FA_FLOAT64 if code == WEAK else <c.fa_dtype>code


def promote(str label, scalar_types):
    """Return the dtype of the result. Python's float and int stand for weak scalars."""
    return dtype_of(promote_types(label, scalar_types))


def dtype_code(cnp.dtype dtype):
    return code_of(dtype)
