"""The outputs of a call: those given in `out=`, new ones, and what the call returns."""

cimport numpy as cnp
from cpython.ref cimport Py_INCREF, PyObject, PyTypeObject
from libc.stddef cimport ptrdiff_t
from libc.stdlib cimport llabs

from fastact cimport _core as core
from fastact cimport _runtime as c
from fastact._bridge.dtypes cimport code_of, dtype_of
from fastact._bridge.memory cimport LARGE_BYTES, restore_allocator, use_recycled_memory
from fastact._bridge.operands cimport (
    OUT,
    Call,
    has_ufunc,
    is_readable,
    keep,
    replace,
    view_of,
    view_of_number,
)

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


cdef inline bint is_wanted(const Call *call, int place) noexcept:
    """An output that has the name of a flag is there only if that is set."""
    cdef const c.fa_form *form = call.job.form
    if place == form.input_count or form.slots[place].role == c.FA_SUM:
        return True
    cdef int flag = core.namesake(form, place) if form.engine == c.FA_ROWS else -1
    return flag < 0 or call.job.arrays[flag].data != NULL


cdef inline c.fa_dtype dtype_at(const Call *call, int place) noexcept:
    cdef bint is_sum = call.job.form.slots[place].role == c.FA_SUM
    return c.fa_arithmetic(call.job.dtype) if is_sum else call.job.dtype


cdef inline bint sums(const Call *call) noexcept:
    return call.job.form.slots[call.job.form.input_count].role == c.FA_SUM


cdef list wanted_places(const Call *call):
    cdef const c.fa_form *form = call.job.form
    return [k for k in range(form.input_count, form.operand_count) if is_wanted(call, k)]


cdef int spread_out(Call *call, out) except -1:
    """Put each array of a tuple, or of a dict of sums, in its place."""
    cdef int place
    places = wanted_places(call)
    if isinstance(out, dict) and sums(call):
        names = [call.job.form.slots[place].name.decode() for place in places]
        if unknown := [name for name in out if name not in names]:
            raise ValueError(f"{<str>call.label}: out has {unknown[0]!r}, which is not in {names}")
        out = tuple([out.get(name) for name in names])
    targets = out if type(out) is tuple else (out,)
    if len(targets) != len(places):
        wanted = {1: "one array", 2: "a tuple of two arrays"}.get(
            len(places), f"a tuple of {len(places)} arrays"
        )
        raise ValueError(f"{<str>call.label}: out must be {wanted}")
    for place, target in zip(places, targets):
        replace(call, place, target)
    return 0


cdef inline bint can_write(const Call *call, int place, cnp.ndarray target) except -1:
    return (
        code_of(target.descr) == <int>dtype_at(call, place) and is_readable(call, place, target)
        and (cnp.PyArray_IS_C_CONTIGUOUS(target) or not sums(call))
    )


cdef bint read_outputs(Call *call) except -1:
    cdef const c.fa_form *form = call.job.form
    cdef int k
    out = <object>call.arguments[<int>OUT]
    for k in range(form.input_count, form.operand_count):
        call.arguments[k] = <PyObject *>None
        call.job.arrays[k].data = NULL
    if out is None:
        return True
    if form.operand_count == form.input_count + 1 and cnp.PyArray_CheckExact(out):
        call.arguments[form.input_count] = <PyObject *>out
    elif type(out) is tuple and len(<tuple>out) == form.operand_count - form.input_count and (
        has_ufunc(form)
    ):
        for k in range(len(<tuple>out)):
            call.arguments[form.input_count + k] = <PyObject *>(<tuple>out)[k]
    else:
        spread_out(call, out)

    for k in range(form.input_count, form.operand_count):
        target = <object>call.arguments[k]
        if target is None:
            continue
        if not cnp.PyArray_CheckExact(target):
            if has_ufunc(form):
                return False
            if not cnp.PyArray_Check(target) or np.ma.isMaskedArray(target):
                kind = type(target).__name__
                raise TypeError(f"{<str>call.label}: out must be a plain NumPy array, not {kind}")
        if not cnp.PyArray_ISWRITEABLE(<cnp.ndarray>target):
            raise ValueError(f"{<str>call.label}: out is read-only")
        if can_write(call, k, <cnp.ndarray>target):
            call.job.arrays[k] = view_of(<cnp.ndarray>target, dtype_at(call, k))
        elif has_ufunc(form):
            return False
        elif target.dtype.kind not in "fc" and code_of(target.dtype) != c.FA_BFLOAT16:
            dtype = dtype_of(dtype_at(call, k))
            raise TypeError(f"{<str>call.label}: out of {target.dtype} cannot hold {dtype}")
        elif overlap_each_other([<object>call.arguments[k] for k in wanted_places(call)]):
            raise failure(call, Status.OUTPUTS_OVERLAP)
    return True


cdef bint read_where(Call *call, mask, c.fa_array *where) except -1:
    cdef int k, first = call.job.form.input_count
    for k in range(first, call.job.form.operand_count):
        if call.job.arrays[k].data == NULL:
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


cpdef bint overlap_each_other(targets) except -1:
    """For outputs that the runtime does not get to see. It takes only their items' sizes."""
    views = [target for target in targets if cnp.PyArray_Check(target)]
    cdef c.fa_array first, second
    for k in range(len(views)):
        for earlier in range(k):
            first, second = sized_view(views[k]), sized_view(views[earlier])
            if core.may_overlap(&first, &second):
                return True
    return False


cdef c.fa_array sized_view(cnp.ndarray array) noexcept:
    return view_of(array, c.FA_INT8 + min(cnp.PyArray_ITEMSIZE(array) // 2, 3))


cdef bint follow_order(const Call *call, int place, int ndim, const ptrdiff_t *shape,
                       ptrdiff_t *strides) noexcept:
    """Find strides in the memory order of the first operand, as a ufunc's result has them."""
    cdef const c.fa_array *like = &call.job.arrays[0]
    cdef int axis, other
    cdef ptrdiff_t longer
    if ndim < 2 or like.ndim != ndim or call.job.form.slots[place].role == c.FA_SUM:
        return False
    if cnp.PyArray_IS_C_CONTIGUOUS(<cnp.ndarray>call.arguments[0]):
        return False
    for axis in range(ndim):
        if shape[axis] > 1 and (like.shape[axis] == 1 or like.strides[axis] == 0):
            return False
        strides[axis] = c.fa_itemsize(call.job.dtype)
        for other in range(ndim):
            longer = llabs(like.strides[axis]) - llabs(like.strides[other])
            if longer > 0 or (longer == 0 and other > axis):
                strides[axis] *= shape[other]
    return True


cdef inline cnp.ndarray new_array(c.fa_dtype code, int ndim, const ptrdiff_t *shape,
                                  const ptrdiff_t *strides, bint is_large):
    allocator = use_recycled_memory() if is_large else None
    dtype = dtype_of(code)
    Py_INCREF(dtype)
    try:
        return PyArray_NewFromDescr(&PyArray_Type, dtype, ndim, shape, strides, NULL, 0, NULL)
    finally:
        if is_large:
            restore_allocator(allocator)


cdef c.fa_status make_output(Call *call, int place, PyObject **made) except *:
    cdef ptrdiff_t shape[c.FA_MAX_DIMS]
    cdef ptrdiff_t strides[c.FA_MAX_DIMS]
    cdef int ndim = core.shape_of(&call.job, place, shape)
    cdef c.fa_dtype code = dtype_at(call, place)
    target = <object>call.arguments[place]
    if target is not None and target.shape != tuple([shape[axis] for axis in range(ndim)]):
        call.job.culprit = place
        return c.FA_BAD_SHAPE
    made[0] = <PyObject *>target
    if ndim == 0:
        call.job.arrays[place] = view_of_number(call, place, code)
        call.arguments[place] = NULL
    else:
        array = new_array(
            code, ndim, shape,
            &strides[0] if follow_order(call, place, ndim, shape, strides) else NULL,
            call.job.size >= LARGE_BYTES // c.fa_itemsize(code),
        )
        replace(call, place, array)
        call.job.arrays[place] = view_of(array, code)
    return core.place(&call.job, place)


cdef object result_at(Call *call, int place, PyObject *target):
    if call.arguments[place] == NULL:
        result = PyArray_Scalar(&call.numbers[place], dtype_of(dtype_at(call, place)), NULL)
    else:
        result = <object>call.arguments[place]
    if target == <PyObject *>None:
        return result
    with np.errstate(all="ignore"):
        np.copyto(<object>target, result, casting="unsafe")
    return <object>target


cdef inline c.fa_status run(Call *call, const c.fa_array *where) noexcept nogil:
    if call.arguments[<int>OUT] == <PyObject *>None:
        return core.run_into_new(&call.job)
    return core.run_where(&call.job, where)


cdef object complete(Call *call, const c.fa_array *where):
    cdef const c.fa_form *form = call.job.form
    cdef int k, first = form.input_count
    # The arrays of `out` that get their values by a cast afterwards.
    cdef PyObject *late[c.FA_MAX_OPERANDS]
    cdef c.fa_status status = core.prepare(&call.job)
    for k in range(first, form.operand_count):
        late[k] = <PyObject *>None
        if status == c.FA_OK and call.job.arrays[k].data == NULL and is_wanted(call, k):
            status = make_output(call, k, &late[k])
        elif status == c.FA_OK and sums(call):
            status = check_sum_shape(call, k)
    if status == c.FA_OK and call.job.size < GIL_FREE_SIZE:
        status = run(call, where)
    elif status == c.FA_OK:
        with nogil:
            status = run(call, where)
    if status != c.FA_OK:
        raise failure(call, status)

    if form.operand_count == first + 1 and not sums(call):
        return result_at(call, first, late[first])
    if sums(call):
        return {
            form.slots[k].name.decode(): result_at(call, k, late[k])
            for k in range(first, form.operand_count)
        }
    results = tuple([
        result_at(call, k, late[k]) for k in range(first, form.operand_count) if is_wanted(call, k)
    ])
    return results if len(results) > 1 else results[0]


cdef tuple wanted_shape(Call *call, int place):
    cdef ptrdiff_t shape[c.FA_MAX_DIMS]
    return tuple([shape[axis] for axis in range(core.shape_of(&call.job, place, shape))])


cdef c.fa_status check_sum_shape(Call *call, int place) except *:
    call.job.culprit = place
    fits = (<object>call.arguments[place]).shape == wanted_shape(call, place)
    return c.FA_OK if fits else c.FA_BAD_SHAPE


cdef object failure(Call *call, c.fa_status status):
    cdef const c.fa_job *job = &call.job
    cdef int k
    scene = None
    if Status.BAD_AXIS <= status <= Status.BAD_SHAPE or status == Status.BAD_LABEL:
        scene = Scene(
            [<object>call.arguments[k] if call.arguments[k] else None
             for k in range(job.form.operand_count)],
            tuple([job.shape[k] for k in range(job.ndim)]),
            [call.axes[k] for k in range(job.axis_count)],
            wanted_shape(call, job.culprit) if status == c.FA_BAD_SHAPE else (),
        )
    return refusal(<str>call.label, core.describe(job.form), status, job.culprit, scene)
