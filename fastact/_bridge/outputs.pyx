"""The outputs of a call: those given in `out=`, new ones, and what the call returns."""

cimport numpy as cnp
from cpython.ref cimport Py_INCREF, PyObject, PyTypeObject
from libc.stddef cimport ptrdiff_t

from fastact cimport _runtime as c
from fastact._bridge.dtypes cimport code_of, dtype_of
from fastact._bridge.memory cimport LARGE_BYTES, restore_allocator, use_recycled_memory
from fastact._bridge.operands cimport OUT, Call, is_readable, keep, replace, view_of, view_of_number
from fastact._core cimport describe, runtime

import numpy as np

from fastact._bridge.errors import Scene, Status, refusal

cnp.import_array()

cdef extern from "numpy/arrayobject.h":
    PyTypeObject PyArray_Type
    cnp.ndarray PyArray_NewFromDescr(PyTypeObject *, cnp.dtype, int, const ptrdiff_t *,
                                     const ptrdiff_t *, void *, int, PyObject *)
    object PyArray_Scalar(void *data, cnp.dtype dtype, PyObject *base)

cdef enum:
    # Below this many elements, giving up the GIL is a noticeable share of the call.
    GIL_FREE_SIZE = 4096


cdef inline bint is_sum(const Call *call, int place) noexcept:
    return call.job.form.slots[place].role == c.FA_SUM


cdef inline bint is_wanted(const Call *call, int place) noexcept:
    """An output that has the name of a flag is there only if that is set."""
    cdef const c.fa_form *form = call.job.form
    cdef int k
    for k in range(form.data_count, form.input_count):
        if form.slots[k].role == c.FA_FLAG and call.job.arrays[k].data == NULL:
            if runtime.namesake(form, place) == k:
                return False
    return True


cdef inline c.fa_dtype dtype_at(const Call *call, int place) noexcept:
    return c.fa_arithmetic(call.job.dtype) if is_sum(call, place) else call.job.dtype


cdef inline bint can_write(const Call *call, int place, target) except -1:
    return (
        cnp.PyArray_CheckExact(target) and is_readable(call, place, <cnp.ndarray>target)
        and code_of((<cnp.ndarray>target).descr) == <int>dtype_at(call, place)
        and cnp.PyArray_ISWRITEABLE(<cnp.ndarray>target)
        and (cnp.PyArray_IS_C_CONTIGUOUS(<cnp.ndarray>target) or not is_sum(call, place))
    )


cdef bint read_outputs(Call *call) except -1:
    out = <object>call.arguments[<int>OUT]
    cdef Py_ssize_t k, used = 0, given = len(<tuple>out) if type(out) is tuple else 1
    for k in range(call.job.form.input_count, call.job.form.operand_count):
        call.arguments[k] = NULL
        call.job.arrays[k].data = NULL
        if out is None or not is_wanted(call, k):
            continue
        if used == given:
            return False
        target = (<tuple>out)[used] if type(out) is tuple else out
        used += 1
        if target is not None:
            if not can_write(call, k, target):
                return False
            call.arguments[k] = <PyObject *>target
            call.job.arrays[k] = view_of(<cnp.ndarray>target, dtype_at(call, k))
    return out is None or used == given


cdef bint read_where(Call *call, mask, c.fa_array *where) except -1:
    cdef int k, first = call.job.form.input_count
    for k in range(first, call.job.form.operand_count):
        if call.arguments[k] == NULL:
            return False
    if not (cnp.PyArray_CheckExact(mask) and cnp.PyArray_ISBOOL(<cnp.ndarray>mask)):
        return False
    if not cnp.PyArray_SAMESHAPE(<cnp.ndarray>mask, <cnp.ndarray>call.arguments[first]):
        try:
            mask = np.broadcast_to(mask, (<object>call.arguments[first]).shape)
        except ValueError:
            return False
        keep(call, mask)
    where[0] = view_of(<cnp.ndarray>mask, c.FA_BOOL)
    return True


cdef c.fa_status make_output(Call *call, int place) except *:
    cdef ptrdiff_t shape[c.FA_MAX_DIMS]
    cdef ptrdiff_t strides[c.FA_MAX_DIMS]
    cdef c.fa_array *view = &call.job.arrays[place]
    view[0] = view_of_number(call, place, dtype_at(call, place))
    view.ndim = runtime.shape_of(&call.job, place, shape)
    if view.ndim == 0:
        return runtime.place(&call.job, place)
    view.shape = shape
    cdef bint is_ordered = view.ndim > 1 and runtime.follow_order(&call.job, place, view, strides)
    cdef bint is_large = call.job.size >= LARGE_BYTES // c.fa_itemsize(view.dtype)
    allocator = use_recycled_memory() if is_large else None
    dtype = dtype_of(view.dtype)
    Py_INCREF(dtype)
    try:
        array = PyArray_NewFromDescr(
            &PyArray_Type, dtype, view.ndim, shape, &strides[0] if is_ordered else NULL, NULL, 0,
            NULL,
        )
    finally:
        if is_large:
            restore_allocator(allocator)
    replace(call, place, array)
    view[0] = view_of(array, view.dtype)
    return runtime.place(&call.job, place)


cdef inline object result_at(Call *call, int place):
    if call.arguments[place]:
        return <object>call.arguments[place]
    return PyArray_Scalar(&call.numbers[place], dtype_of(dtype_at(call, place)), NULL)


cdef inline c.fa_status run(Call *call, const c.fa_array *where) noexcept nogil:
    if call.arguments[<int>OUT] == <PyObject *>None:
        return runtime.run_into_new(&call.job)
    return runtime.run_where(&call.job, where)


cdef object complete(Call *call, const c.fa_array *where):
    cdef const c.fa_form *form = call.job.form
    cdef int k, first = form.input_count, end = form.operand_count
    cdef c.fa_status status = runtime.prepare(&call.job)
    for k in range(first, end):
        if status == c.FA_OK and call.arguments[k] == NULL and is_wanted(call, k):
            status = make_output(call, k)
    if status == c.FA_OK and call.job.size < GIL_FREE_SIZE:
        status = run(call, where)
    elif status == c.FA_OK:
        with nogil:
            status = run(call, where)
    if status != c.FA_OK:
        raise failure(call, status)

    if is_sum(call, first):
        return {form.slots[k].name.decode(): result_at(call, k) for k in range(first, end)}
    if end == first + 1:
        return result_at(call, first)
    results = [result_at(call, k) for k in range(first, end) if is_wanted(call, k)]
    return tuple(results) if len(results) > 1 else results[0]


cdef object failure(Call *call, c.fa_status status):
    cdef const c.fa_job *job = &call.job
    cdef ptrdiff_t wanted[c.FA_MAX_DIMS]
    cdef int k, ndim = runtime.shape_of(job, job.culprit, wanted) if status == c.FA_BAD_SHAPE else 0
    scene = None
    if Status.BAD_AXIS <= status <= Status.BAD_SHAPE or status == Status.BAD_LABEL:
        scene = Scene(
            [<object>call.arguments[k] if call.arguments[k] else None
             for k in range(job.form.operand_count)],
            tuple([job.shape[k] for k in range(job.ndim)]),
            [call.axes[k] for k in range(job.axis_count)],
            tuple([wanted[k] for k in range(ndim)]),
        )
    return refusal(<str>call.label, describe(job.form), status, job.culprit, scene)
