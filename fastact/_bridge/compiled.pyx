"""The one call for code without the GIL: fastact.h, and what Numba generates."""

from cpython.pycapsule cimport PyCapsule_New
from libc.math cimport NAN, isnan
from libc.stddef cimport ptrdiff_t
from libc.stdint cimport uintptr_t
from libc.string cimport memcpy

from fastact cimport _runtime as c
from fastact cimport capi
from fastact._bridge.form cimport Form
from fastact._bridge.operands cimport AXIS, Call, release
from fastact._core cimport Description, runtime

from fastact import _core


cdef extern from "fastact.h":
    enum:
        FASTACT_ABI_VERSION

    # capi.Kernel, with the fields that users do not see.
    ctypedef struct BoundKernel "fastact_kernel":
        capi.Status (*run)(const BoundKernel *, capi.DType, size_t, size_t, const capi.Array *,
                           int) noexcept nogil
        int index
        double params[c.FA_MAX_PARAMS]  # NaN where an input is absent


cdef capi.Status run_bound(const BoundKernel *bound, capi.DType dtype, size_t rows, size_t columns,
                           const capi.Array *arrays, int array_count) noexcept nogil:
    cdef c.fa_job job
    cdef const c.fa_form *form = runtime.form_at(bound.index)
    cdef ptrdiff_t[2] shape = [rows, columns]
    cdef ptrdiff_t last_axis = -1
    cdef double *param
    cdef int k
    if <unsigned>dtype > <unsigned>capi.FLOAT64:
        return capi.WRONG_DTYPE
    if array_count != form.data_count + 1:
        return capi.WRONG_ARRAY_COUNT
    if rows == 0 or columns == 0:
        return capi.OK
    job.form, job.dtype = form, <c.fa_dtype>dtype
    job.axis_list, job.axis_count, job.keepdims = &last_axis, 1, False
    for k in range(array_count):
        job.arrays[k if k < form.data_count else form.input_count] = c.fa_array(
            <char *>arrays[k].data, job.dtype, 2, &shape[0], &arrays[k].row_stride
        )
    for k in range(form.data_count, form.input_count):
        param = <double *>&bound.params[k - form.data_count]
        job.arrays[k] = c.fa_array(<char *>param, c.FA_FLOAT64, 0, NULL, NULL)
        if isnan(param[0]):
            job.arrays[k].data = NULL
    # The parameters were judged when they were bound, and the shapes are all the same.
    return capi.NO_MEMORY if runtime.prepare(&job) or runtime.run_where(&job, NULL) else capi.OK


cdef bint maps_matrices(const c.fa_form *form) noexcept:
    cdef int k
    for k in range(form.operand_count):
        if not form.data_count <= k < form.input_count and form.slots[k].extent != c.FA_EACH:
            return False
    k = form.input_count
    return form.operand_count == k + 1 and form.slots[k].role == c.FA_OUTPUT


cdef int bind_settings(BoundKernel *bound, Call *call) except -1:
    cdef const c.fa_form *form = call.job.form
    cdef int k
    if form.engine != c.FA_ELEMENTWISE and <object>call.arguments[<int>AXIS] != -1:
        raise TypeError(
            f"{<str>call.label}: compiled code takes axis=-1; choose the axis by the strides"
        )
    for k in range(form.data_count, form.input_count):
        value = <object>call.arguments[k]
        if value is not None and (form.slots[k].role != c.FA_PARAM or getattr(value, "ndim", 0)):
            raise TypeError(
                f"{<str>call.label}: {form.slots[k].name.decode()} must be "
                f"{'a scalar' if form.slots[k].role == c.FA_PARAM else 'None'} in compiled code"
            )
        bound.params[k - form.data_count] = NAN if value is None else value
    return 0


cdef int bind_for_c(int abi_version, BoundKernel *bound, object given) except -1:
    cdef Call call
    if abi_version != FASTACT_ABI_VERSION:
        raise ImportError("this extension was compiled against another fastact; rebuild it")
    bound.run = NULL
    cdef Form form = given if isinstance(given, Form) else None
    if form is None or not form.description.is_built_in or not maps_matrices(form.description.form):
        raise TypeError(
            f"compiled code cannot call {given!r}; it takes the catalogue's forms whose data and "
            "one result all have the same shape"
        )
    form.start(&call)
    # The dtype is not known yet, so the parameters have to make sense in the narrower one too.
    call.job.dtype = c.FA_FLOAT32
    try:
        bind_settings(bound, &call)
        form.judge_settings(&call)
    finally:
        release(&call)
    bound.index = list(_core.DESCRIPTIONS).index(form.description.name)
    bound.run = run_bound
    return 0


cdef void *binder_address = <void *>bind_for_c
# Where fastact.h looks for it.
_core.binder = PyCapsule_New(&binder_address, b"fastact._core.binder", NULL)


cdef int call_for_numba(const c.fa_form *form, int dtype, const c.fa_array *arrays,
                        const ptrdiff_t *axes, int axis_count, int keepdims,
                        ptrdiff_t *shapes) noexcept nogil:
    """Run the job or, given `shapes`, only write there the outputs' shapes, FA_MAX_DIMS apart.

    Return 0, or the status plus 256 times the culprit.
    """
    cdef c.fa_job job
    cdef int k
    job.form, job.dtype, job.culprit = form, <c.fa_dtype>dtype, 0
    job.axis_list, job.axis_count, job.keepdims = axes, axis_count, keepdims
    memcpy(job.arrays, arrays, form.operand_count * sizeof(c.fa_array))
    cdef c.fa_status status = runtime.prepare(&job)
    if status == c.FA_OK and shapes == NULL:
        status = runtime.run_where(&job, NULL)
    elif status == c.FA_OK:
        for k in range(form.input_count, form.operand_count):
            runtime.shape_of(&job, k, shapes + (k - form.input_count) * c.FA_MAX_DIMS)
    return 0 if status == c.FA_OK else status + 256 * job.culprit


def numba_symbols():
    """Return the addresses that Numba's code links to, by name."""
    cdef Description form
    return {"fastact_call": <uintptr_t>call_for_numba} | {
        f"fastact_form_{name}": <uintptr_t>form.form for name, form in _core.DESCRIPTIONS.items()
    }
