"""Reads the inputs of a call into its job, each as its role says."""

cimport numpy as cnp
from cpython.float cimport PyFloat_AS_DOUBLE
from cpython.long cimport PyLong_AsLongLongAndOverflow
from cpython.number cimport PyNumber_Index
from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint64_t

from fastact cimport _runtime as c
from fastact._bridge.dtypes cimport UNKNOWN, WEAK, check_real, code_of, dtype_of, promote_codes

import numpy as np

cnp.import_array()

cdef enum:
    # A larger array that has to be cast is left to the ufunc, which does that in pieces.
    CAST_LIMIT = 65536

cdef object FLOAT64_SCALAR = np.float64


cdef inline str name_at(const Call *call, int place):
    return call.job.form.slots[place].name.decode()


cdef object wrong_type(const Call *call, str cause):
    return TypeError(f"{<str>call.label}: {cause}")


cdef inline bint is_python_number(value) noexcept:
    return type(value) is float or type(value) is int


cdef inline double as_double(number) except? -1:
    if type(number) is not int:
        return PyFloat_AS_DOUBLE(number)
    if number.bit_length() > 1023:
        return INFINITY if number > 0 else -INFINITY
    return number


cdef inline cnp.ndarray array_at(Call *call, int place):
    """Return the argument as a plain array, or None if it has more to it than that."""
    value = <object>call.arguments[place]
    if cnp.PyArray_CheckExact(value):
        return <cnp.ndarray>value
    if not (type(value) in (list, tuple, bool, float, int) or isinstance(value, cnp.generic)):
        return None
    try:
        value = cnp.PyArray_FROM_O(value)
    except ValueError as error:
        raise ValueError(
            f"{<str>call.label}: {name_at(call, place)} is not an array: {error}"
        ) from None
    replace(call, place, value)
    return <cnp.ndarray>value


cdef inline int real_code(Call *call, int place, cnp.ndarray array) except -1:
    if cnp.PyArray_TYPE(array) == cnp.NPY_FLOAT32:
        return c.FA_FLOAT32
    return other_real_code(call, place, array)


cdef int other_real_code(Call *call, int place, cnp.ndarray array) except -1:
    cdef int code = code_of(array.descr)
    if code == UNKNOWN:
        check_real(<str>call.label, name_at(call, place), <object>array.descr.typeobj)
    return code


cdef bint cast(Call *call, int place, c.fa_dtype code) except -1:
    value, dtype = <object>call.arguments[place], dtype_of(code)
    if cnp.PyArray_CheckExact(value):
        if has_ufunc(call.job.form) and cnp.PyArray_SIZE(<cnp.ndarray>value) > CAST_LIMIT:
            return False
    if code == c.FA_FLOAT64 and call.job.arrays[place].dtype >= c.FA_BOOL:
        value = value.astype(dtype)
    else:
        with np.errstate(all="ignore"):
            value = np.array(value, dtype)
    replace(call, place, value)
    call.job.arrays[place] = view_of(<cnp.ndarray>value, code)
    return True


cdef inline bint read_floats(Call *call, int place, c.fa_dtype wanted) except -1:
    """Cast the array unless an engine can read it."""
    cdef c.fa_dtype code = call.job.arrays[place].dtype
    cdef bint widens = wanted == c.FA_FLOAT32 and call.job.form.slots[place].role != c.FA_PARAM
    if is_readable(call, place, <cnp.ndarray>call.arguments[place]) and (
        code == wanted or code == c.FA_FLOAT32 or code == c.FA_FLOAT64
        or (widens and code < c.FA_FLOAT32)
    ):
        return True
    return cast(call, place, wanted)


cdef bint read_data(Call *call) except -1:
    """The data decide the job's dtype. Targets that are whole numbers take it, as labels do."""
    cdef const c.fa_form *form = call.job.form
    cdef int k, code = WEAK, own
    cdef cnp.ndarray array
    for k in range(form.data_count):
        if form.slots[k].role != c.FA_DATA:
            continue
        value = <object>call.arguments[k]
        if cnp.PyArray_CheckExact(value):
            own = real_code(call, k, <cnp.ndarray>value)
            call.job.arrays[k] = view_of(<cnp.ndarray>value, own)
        elif is_python_number(value) or type(value) is FLOAT64_SCALAR:
            call.numbers[k].real = as_double(value)
            call.job.arrays[k] = view_of_number(call, k, c.FA_FLOAT64)
            own = WEAK if is_python_number(value) else c.FA_FLOAT64
        else:
            array = array_at(call, k)
            if array is None:
                return False
            own = real_code(call, k, array)
            call.job.arrays[k] = view_of(array, own)
        if own < c.FA_BOOL or not form.slots[k].is_target:
            code = promote_codes(code, min(own, <int>c.FA_FLOAT64))
    call.job.dtype = c.FA_FLOAT64 if code == WEAK else <c.fa_dtype>code

    for k in range(form.data_count):
        if form.slots[k].role != c.FA_DATA:
            continue
        if cnp.PyArray_CheckExact(<object>call.arguments[k]):
            if not read_floats(call, k, call.job.dtype):
                return False
        elif call.job.dtype < c.FA_FLOAT32:
            cast(call, k, call.job.dtype)
    return True


cdef bint read_parameter(Call *call, int place) except -1:
    cdef c.fa_dtype arithmetic = c.fa_arithmetic(call.job.dtype)
    value = <object>call.arguments[place]
    if is_python_number(value) or isinstance(value, float):
        call.numbers[place].real = as_double(value)
        call.job.arrays[place] = view_of_number(call, place, c.FA_FLOAT64)
        return True
    if value is None or isinstance(value, (str, bytes, complex)):
        check_real(<str>call.label, name_at(call, place), type(value))
    cdef cnp.ndarray array = array_at(call, place)
    if array is None:
        return False
    cdef int code = real_code(call, place, array)
    if code == c.FA_BOOL and array.ndim == 0:
        raise wrong_type(
            call, f"{name_at(call, place)} must be a number, not a bool; "
            "for PyTorch's inplace=True write out=x"
        )
    call.job.arrays[place] = view_of(array, code)
    # The engines have their best loops for parameters in the type of the arithmetic.
    if code != <int>arithmetic and array.ndim and cnp.PyArray_SIZE(array) <= CAST_LIMIT:
        return cast(call, place, arithmetic)
    return read_floats(call, place, arithmetic)


cdef bint read_mask(Call *call, int place) except -1:
    cdef cnp.ndarray mask = array_at(call, place)
    if mask is None:
        return False
    cdef int code = code_of(mask.descr)
    if code == UNKNOWN or code > c.FA_BOOL:
        raise wrong_type(
            call, "mask must be boolean (True keeps an entry) or float (it is added), "
            f"not {mask.dtype}; for 0s and 1s pass mask.astype(bool)"
        )
    call.job.arrays[place] = view_of(mask, code)
    # Narrowing a mask could turn a finite entry into an infinite one.
    return code == c.FA_BOOL or read_floats(
        call, place, <c.fa_dtype>max(code, <int>c.fa_arithmetic(call.job.dtype))
    )


cdef bint read_labels(Call *call, int place) except -1:
    cdef cnp.ndarray labels = array_at(call, place)
    if labels is None:
        return False
    cdef int code = code_of(labels.descr)
    # An empty list comes as floats.
    cdef bint is_empty_list = labels.ndim == 1 and labels.shape[0] == 0
    if 0 <= code <= c.FA_FLOAT64 and call.job.form.for_float_labels and not is_empty_list:
        call.job.form = call.job.form.for_float_labels
        return True
    if code < c.FA_INT8 and cnp.PyArray_SIZE(labels):
        others = " or float probabilities" if call.job.form.for_float_labels else ""
        raise wrong_type(call, f"labels must be integer class indices{others}, not {labels.dtype}")
    if code < c.FA_INT8 or not cnp.PyArray_ISBEHAVED_RO(labels):
        labels = labels.astype(labels.dtype.newbyteorder("=") if code >= c.FA_INT8 else np.intp)
        replace(call, place, labels)
    call.job.arrays[place] = view_of(labels, code_of(labels.descr))
    return True


cdef int read_index(Call *call, int place) except -1:
    index = <object>call.arguments[place]
    if type(index) is bool or not isinstance(index, (int, np.integer)):
        raise wrong_type(call, f"{name_at(call, place)} must be an integer or None, not {index!r}")
    cdef int overflow = 0
    call.numbers[place].integer = PyLong_AsLongLongAndOverflow(index, &overflow)
    call.job.arrays[place] = view_of_number(call, place, c.FA_UINT64 if overflow else c.FA_INT64)
    if overflow > 0 and int(index).bit_length() <= 64:
        call.numbers[place].integer = <int64_t><uint64_t>int(index)
    elif overflow:
        # No label can be equal to it.
        call.job.arrays[place].data = NULL
    return 0


cdef bint read_setting(Call *call, int place) except -1:
    """Read an input that has a default."""
    cdef const c.fa_slot *slot = call.job.form.slots[place]
    value = <object>call.arguments[place]
    if (slot.optional and value is None) or (slot.role == c.FA_FLAG and not value):
        call.job.arrays[place].data = NULL
    elif slot.role == c.FA_PARAM:
        return read_parameter(call, place)
    elif slot.role == c.FA_MASK:
        return read_mask(call, place)
    elif slot.role == c.FA_INDEX:
        read_index(call, place)
    else:
        call.numbers[place].integer = -1
        call.job.arrays[place] = view_of_number(call, place, c.FA_BOOL)
    return True


cdef bint read_inputs(Call *call) except -1:
    cdef int k
    # Labels come first, since they may choose another form.
    for k in range(call.job.form.data_count):
        if call.job.form.slots[k].role == c.FA_LABELS and not read_labels(call, k):
            return False
    if not read_data(call):
        return False
    for k in range(call.job.form.data_count, call.job.form.input_count):
        if not read_setting(call, k):
            return False
    return True


cdef ptrdiff_t axis_number(const Call *call, axis) except? -1:
    cdef const c.fa_form *form = call.job.form
    if type(axis) is not int:
        if isinstance(axis, (bool, np.bool)) or np.ndim(axis) or not hasattr(axis, "__index__"):
            wanted = "an integer" if form.has_one_axis else "an integer, a tuple of them or None"
            hint = "" if form.engine != c.FA_HALVES else (
                ". glu splits one array in two; for separate arrays write a * sigmoid(b), "
                "or glu(np.concatenate([a, b], axis=-1))"
            )
            raise wrong_type(call, f"axis must be {wanted}, not {type(axis).__name__}{hint}")
        axis = PyNumber_Index(axis)
    cdef int overflow = 0
    cdef long long number = PyLong_AsLongLongAndOverflow(axis, &overflow)
    if overflow:
        raise np.exceptions.AxisError(f"{<str>call.label}: axis {axis} is out of bounds")
    return number


cdef int read_axes(Call *call) except -1:
    cdef int k
    axis = <object>call.arguments[<int>AXIS]
    call.job.keepdims = <object>call.arguments[<int>KEEPDIMS]
    call.job.axis_list = call.axes
    if call.job.form.has_one_axis or not (axis is None or isinstance(axis, (tuple, list))):
        call.job.axis_count = 1
        call.axes[0] = axis_number(call, axis)
    elif axis is None:
        call.job.axis_count = c.FA_ALL_AXES
    elif len(axis) > c.FA_MAX_DIMS:
        raise ValueError(f"{<str>call.label}: an axis is repeated")
    else:
        call.job.axis_count = len(axis)
        for k in range(call.job.axis_count):
            call.axes[k] = axis_number(call, axis[k])
    return 0
