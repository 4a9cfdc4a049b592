# What every form needs to know about dtypes and memory.

cdef enum:
    NOT_NATIVE = -1
    # Below this many elements, giving up the GIL is a noticeable share of the call.
    GIL_FREE_SIZE = 4096
    # Settles the overlap of any ordinary slices; harder cases count as overlapping.
    OVERLAP_EFFORT = 1000

cdef object FLOAT32 = np.dtype(np.float32)
cdef object FLOAT64 = np.dtype(np.float64)
cdef object bfloat16_type = None


cdef bint is_bfloat16(scalar_type) except -1:
    """By name, so that ml_dtypes is never imported."""
    global bfloat16_type
    if scalar_type is not bfloat16_type and scalar_type.__name__ == "bfloat16":
        bfloat16_type = scalar_type
    return scalar_type is bfloat16_type


cdef int dtype_code(cnp.dtype dtype) except -2:
    """Return the fa_dtype, or NOT_NATIVE."""
    cdef int number = dtype.type_num
    if number == cnp.NPY_FLOAT32:
        return c.FA_FLOAT32
    if number == cnp.NPY_FLOAT64:
        return c.FA_FLOAT64
    if number == cnp.NPY_FLOAT16:
        return c.FA_FLOAT16
    if is_bfloat16(<object>dtype.typeobj):
        return c.FA_BFLOAT16
    return NOT_NATIVE


cdef inline int native_code(array) except -2:
    """Return the fa_dtype of a plain array that the kernels can read as it is, or NOT_NATIVE."""
    if not (cnp.PyArray_CheckExact(array) and cnp.PyArray_ISBEHAVED_RO(<cnp.ndarray>array)):
        return NOT_NATIVE
    return dtype_code((<cnp.ndarray>array).descr)


cdef inline object arithmetic_dtype(int code):
    return FLOAT64 if code == c.FA_FLOAT64 else FLOAT32


cdef object quietly_as(array, dtype):
    with np.errstate(all="ignore"):
        return np.require(array, dtype, "A")


cdef object float_type_for(str name, scalar_type, str role):
    if scalar_type in (np.float32, np.float64, np.float16) or is_bfloat16(scalar_type):
        return scalar_type
    if scalar_type is float or scalar_type is int:
        return None
    if issubclass(scalar_type, (np.integer, np.bool)) and scalar_type is not np.timedelta64:
        return np.float64
    raise TypeError(
        f"{name}: {role} must be float16, bfloat16, float32, float64, integer or boolean, "
        f"not {scalar_type.__name__.rstrip('_')}"
    )


cpdef object promote(str name, scalar_types):
    """Return the dtype of the result for data of these scalar types.

    Python's own float and int stand for weak scalars, which take the others' type.
    """
    found = {float_type_for(name, scalar_type, "data") for scalar_type in scalar_types} - {None}
    if len(found) == 1:
        return np.dtype(found.pop())
    return FLOAT32 if found and np.float64 not in found else FLOAT64


def result_dtype(str name, *operands):
    """Return the dtype of the result for these arrays and Python scalars."""
    return promote(name, [
        type(operand) if type(operand) in (float, int) else np.asarray(operand).dtype.type
        for operand in operands
    ])


cdef struct Extent:
    uintptr_t start
    uintptr_t stop


cdef inline Extent extent_of(cnp.ndarray array) noexcept:
    cdef Extent extent
    cdef ptrdiff_t reach
    cdef int axis
    extent.start = <uintptr_t>cnp.PyArray_DATA(array)
    extent.stop = extent.start + cnp.PyArray_ITEMSIZE(array)
    for axis in range(array.ndim):
        reach = (array.shape[axis] - 1) * array.strides[axis]
        if reach < 0:
            extent.start += reach
        else:
            extent.stop += reach
    return extent


cdef bint shares_memory(cnp.ndarray a, cnp.ndarray b) except -1:
    cdef Extent first = extent_of(a), second = extent_of(b)
    if first.stop <= second.start or second.stop <= first.start:
        return False
    return np.may_share_memory(a, b, <int>OVERLAP_EFFORT)


cdef bint is_identical(cnp.ndarray a, cnp.ndarray b) noexcept:
    """Whether both are the same elements in the same order."""
    cdef int axis
    if cnp.PyArray_DATA(a) != cnp.PyArray_DATA(b) or not cnp.PyArray_SAMESHAPE(a, b):
        return False
    for axis in range(a.ndim):
        if a.shape[axis] > 1 and a.strides[axis] != b.strides[axis]:
            return False
    return cnp.PyArray_ITEMSIZE(a) == cnp.PyArray_ITEMSIZE(b)


cdef bint may_overlap_itself(cnp.ndarray array) noexcept:
    """False if each axis steps over all that the axes with smaller steps span."""
    cdef int axis, other
    cdef ptrdiff_t span
    if cnp.PyArray_ISONESEGMENT(array):
        return False
    for axis in range(array.ndim):
        span = cnp.PyArray_ITEMSIZE(array)
        for other in range(array.ndim):
            if other != axis and llabs(array.strides[other]) <= llabs(array.strides[axis]):
                span += (array.shape[other] - 1) * llabs(array.strides[other])
        if array.shape[axis] > 1 and llabs(array.strides[axis]) < span:
            return True
    return False
