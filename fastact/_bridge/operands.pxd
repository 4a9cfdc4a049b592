cimport numpy as cnp
from cpython.ref cimport Py_INCREF, Py_XDECREF, PyObject
from libc.stddef cimport ptrdiff_t
from libc.stdint cimport int64_t

from fastact cimport _runtime as c

cdef enum:
    # The arguments of a call are its operands, at their places in the job, and then these.
    AXIS = c.FA_MAX_OPERANDS
    KEEPDIMS
    OUT
    ARGUMENT_COUNT

cdef union Number:
    double real
    int64_t integer

cdef struct Call:
    c.fa_job job
    PyObject *label
    PyObject *arguments[ARGUMENT_COUNT]  # borrowed, or among `owned`
    Number numbers[c.FA_MAX_OPERANDS]
    ptrdiff_t axes[c.FA_MAX_DIMS]
    int owned_count
    PyObject *owned[3 * c.FA_MAX_OPERANDS]

# These return False, and may have converted some arguments, if one is not for them to read.
cdef bint read_inputs(Call *call) except -1
cdef bint read_setting(Call *call, int place) except -1
cdef int read_axes(Call *call) except -1


cdef inline void keep(Call *call, value) noexcept:
    Py_INCREF(value)
    call.owned[call.owned_count] = <PyObject *>value
    call.owned_count += 1


cdef inline void replace(Call *call, int place, value) noexcept:
    keep(call, value)
    call.arguments[place] = <PyObject *>value


cdef inline void release(Call *call) noexcept:
    cdef int k
    for k in range(call.owned_count):
        Py_XDECREF(call.owned[k])


cdef inline c.fa_array view_of(cnp.ndarray array, int code) noexcept:
    return c.fa_array(
        <char *>cnp.PyArray_DATA(array), <c.fa_dtype>code, cnp.PyArray_NDIM(array),
        <ptrdiff_t *>cnp.PyArray_DIMS(array), <ptrdiff_t *>cnp.PyArray_STRIDES(array),
    )


cdef inline c.fa_array view_of_number(Call *call, int place, c.fa_dtype code) noexcept:
    return c.fa_array(<char *>&call.numbers[place], code, 0, NULL, NULL)


cdef inline bint is_readable(const Call *call, int place, cnp.ndarray array) noexcept:
    """The row engine also takes whole rows that are not aligned."""
    cdef const c.fa_slot *slot = call.job.form.slots[place]
    return cnp.PyArray_ISNOTSWAPPED(array) and (cnp.PyArray_ISALIGNED(array) or (
        call.job.form.engine == c.FA_ROWS and slot.extent == c.FA_EACH
        and (slot.role == c.FA_DATA or slot.role == c.FA_OUTPUT)
    ))


cdef inline bint has_ufunc(const c.fa_form *form) noexcept:
    """Whether NumPy can take over what is not read here."""
    return form.engine == c.FA_ELEMENTWISE and form.slots[form.input_count].role == c.FA_OUTPUT
