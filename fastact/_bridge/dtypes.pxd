cimport numpy as cnp

from fastact._runtime cimport fa_dtype

cdef enum:
    # Codes beside those of fa_dtype.
    UNKNOWN = -1
    WEAK = -2  # a Python number, which takes the type of the other data

cdef int code_of(cnp.dtype dtype) except -3
cdef cnp.dtype dtype_of(fa_dtype code)
cdef int check_real(str label, str name, scalar_type) except -1
cdef int float_code(str label, scalar_type) except -3
cdef fa_dtype promote_types(str label, scalar_types) except *


cdef inline int promote_codes(int first, int second) noexcept:
    """Two different half types meet in float32."""
    if first == second or second == WEAK:
        return first
    return second if first == WEAK else max(first, second, <int>fa_dtype.FA_FLOAT32)
