# The kernels for callers without the GIL: fastact.h, and the code that Numba generates.

from libc.stdlib cimport free, malloc
from libc.string cimport memcpy

from fastact cimport capi

cdef extern from "fastact.h":
    enum:
        FASTACT_ABI_VERSION

    # capi.Kernel, with the fields that users do not see.
    ctypedef struct BoundKernel "fastact_kernel":
        capi.Status (*run)(const BoundKernel *, capi.DType, size_t, size_t, const capi.Array *,
                           int) noexcept nogil
        int index, data_count, param_count, row_wise
        double params[8]

cdef int COPY_KERNEL = c.fa_find_kernel(b"linear")


cdef Extent operand_extent(const c.fa_job *job, int operand, c.fa_dtype dtype) noexcept nogil:
    cdef Extent extent
    cdef ptrdiff_t reach
    cdef int axis
    extent.start = <uintptr_t>job.operands[operand].data
    extent.stop = extent.start + c.fa_itemsize(dtype)
    for axis in range(job.ndim):
        reach = <ptrdiff_t>(job.shape[axis] - 1) * job.operands[operand].strides[axis]
        extent.start += min(reach, 0)
        extent.stop += max(reach, 0)
    return extent


cdef bint may_be_spoilt(const c.fa_job *job, int operand, c.fa_dtype dtype, int out) noexcept nogil:
    cdef Extent first = operand_extent(job, operand, dtype)
    cdef Extent second = operand_extent(job, out, job.dtype)
    cdef int axis
    if first.stop <= second.start or second.stop <= first.start:
        return False
    for axis in range(job.ndim):
        if job.shape[axis] > 1 and (
            job.operands[operand].strides[axis] != job.operands[out].strides[axis]
        ):
            return True
    return first.start != second.start or first.stop != second.stop


cdef char *move_to_copy(c.fa_job *job, int operand, c.fa_dtype dtype) noexcept nogil:
    """Point the operand at a new block with its values, and return that, or NULL."""
    cdef c.fa_job copy = job[0]
    cdef int axis
    cdef size_t size = c.fa_itemsize(dtype)
    copy.kernel = COPY_KERNEL
    copy.dtype = dtype
    copy.operands[0] = job.operands[operand]
    for axis in reversed(range(job.ndim)):
        copy.operands[1].strides[axis] = size
        size *= job.shape[axis]
    copy.operands[1].data = <char *>malloc(size)
    if copy.operands[1].data != NULL:
        c.fa_map(&copy)
        job.operands[operand] = copy.operands[1]
    return copy.operands[1].data


cdef bint run_with_overlap(c.fa_job *job, int data_count, int input_count,
                           const c.fa_row_options *row_options) noexcept nogil:
    """Run a job of one output, which may overlap the inputs. False if memory ran out."""
    cdef char *copies[c.FA_MAX_OPERANDS]
    cdef int k, copied = 0, out = input_count if row_options == NULL else <int>c.FA_ROW_OUT
    cdef bint enough_memory = True
    cdef c.fa_dtype dtype
    for k in range(job.ndim):
        if job.shape[k] == 0:
            return True
    for k in range(input_count):
        dtype = job.dtype if k < data_count else c.fa_arithmetic(job.dtype)
        if may_be_spoilt(job, k, dtype, out):
            copies[copied] = move_to_copy(job, k, dtype)
            enough_memory &= copies[copied] != NULL
            copied += 1
    if enough_memory and row_options == NULL:
        c.fa_map(job)
    elif enough_memory:
        c.fa_rows(job, row_options)
    for k in range(copied):
        free(copies[k])
    return enough_memory


cdef inline void point_at_matrix(c.fa_operand *operand, capi.Array array) noexcept nogil:
    operand.data = <char *>array.data
    operand.strides[0] = array.row_stride
    operand.strides[1] = array.column_stride


cdef capi.Status run_bound(const BoundKernel *bound, capi.DType dtype, size_t rows, size_t columns,
                           const capi.Array *arrays, int array_count) noexcept nogil:
    cdef Call call
    cdef c.fa_row_options options
    cdef capi.Array scalar
    cdef int k, input_count = bound.data_count + bound.param_count
    if <unsigned>dtype >= DTYPE_COUNT:
        return capi.WRONG_DTYPE
    if array_count != bound.data_count + 1:
        return capi.WRONG_ARRAY_COUNT
    call.job.kernel = bound.index
    call.job.dtype = <c.fa_dtype>dtype
    call.job.ndim = 2
    call.job.shape[0] = rows
    call.job.shape[1] = columns
    if bound.row_wise:
        memset(&options, 0, sizeof(options))
        options.axes = 1 << 1
        options.scale = bound.params[0]
        for k in range(c.FA_ROW_OPERANDS):
            call.job.operands[k].data = NULL
    for k in range(bound.data_count):
        point_at_matrix(&call.job.operands[k], arrays[k])
    for k in range(bound.param_count):
        if dtype == capi.FLOAT64:
            call.scalars[k].wide = bound.params[k]
        else:
            call.scalars[k].single = <float>bound.params[k]
        scalar = capi.Array(&call.scalars[k], 0, 0)
        point_at_matrix(&call.job.operands[bound.data_count + k], scalar)
    k = <int>c.FA_ROW_OUT if bound.row_wise else input_count
    point_at_matrix(&call.job.operands[k], arrays[bound.data_count])
    if run_with_overlap(
        &call.job, bound.data_count, input_count, &options if bound.row_wise else NULL
    ):
        return capi.OK
    return capi.NO_MEMORY


cdef int bind_elementwise(BoundKernel *bound, Form form) except -1:
    cdef int k
    for k in range(form.param_count):
        value = form.fallbacks[form.data_count + k]
        if not is_number(value):
            name = form.names[form.data_count + k]
            raise TypeError(f"{form.label}: {name} must be a scalar in compiled code")
        bound.params[k] = value
    # The dtype is not known yet, so the parameters have to make sense in the narrower one too.
    form.check(list(form.fallbacks), c.FA_FLOAT32)
    bound.index = form.index
    bound.data_count = form.data_count
    bound.param_count = form.param_count
    bound.row_wise = False
    return 0


cdef bint maps_rows_to_rows(RowForm form) except -1:
    return (form.result_count == 1 and form.results[0] == c.FA_ROW_OUT
            and c.FA_ROW_WEIGHTS not in form.places.values())


cdef int bind_row_wise(BoundKernel *bound, RowForm form) except -1:
    cdef RowCall call
    cdef list given = list(form.fallbacks)
    call.job.dtype = c.FA_FLOAT32
    form.read_scale(&call, given)
    if given[AXIS] != -1 or given[c.FA_ROW_MASK] is not None or given[c.FA_ROW_SCALES] is not None:
        raise TypeError(
            f"{form.label}: compiled code takes axis=-1, a scalar scale and no mask; "
            "choose the axis by the strides"
        )
    bound.params[0] = call.options.scale
    bound.index = form.index
    bound.data_count = 2 if c.FA_ROW_DY in form.places.values() else 1
    bound.param_count = 0
    bound.row_wise = True
    return 0


cdef int bind_for_c(int abi_version, BoundKernel *bound, object form) except -1:
    if abi_version != FASTACT_ABI_VERSION:
        raise ImportError("this extension was compiled against another fastact; rebuild it")
    bound.run = NULL
    if isinstance(form, Form) and not isinstance(form, SummedForm):
        bind_elementwise(bound, form)
    elif isinstance(form, RowForm) and maps_rows_to_rows(form):
        bind_row_wise(bound, form)
    else:
        raise TypeError(
            f"compiled code cannot call {form!r}; it takes the forms of the element-wise "
            "activations, softmax, log_softmax and sparsemax, and the value of a gated unit"
        )
    bound.run = run_bound
    return 0


cdef void *binder_address = <void *>bind_for_c
binder = PyCapsule_New(&binder_address, b"fastact._core.binder", NULL)


cdef int map_arrays(int index, int dtype, int ndim, const ptrdiff_t *words) noexcept nogil:
    """`words` are the shape, and then each operand's address and strides. 0 if memory ran out."""
    cdef c.fa_job job
    cdef int k, input_count = operand_count(kernel_at(index)) - 1
    job.kernel = index
    job.dtype = <c.fa_dtype>dtype
    job.ndim = ndim
    memcpy(job.shape, words, ndim * sizeof(ptrdiff_t))
    for k in range(input_count + 1):
        words += ndim + (k > 0)
        job.operands[k].data = <char *>words[0]
        memcpy(job.operands[k].strides, words + 1, ndim * sizeof(ptrdiff_t))
    return run_with_overlap(&job, kernel_at(index).data_count, input_count, NULL)


cdef void map_scalars(int index, int dtype, char *numbers) noexcept nogil:
    """`numbers` has room for each operand, the result last."""
    cdef void *operands[c.FA_MAX_OPERANDS]
    cdef int k
    for k in range(operand_count(kernel_at(index))):
        operands[k] = numbers + k * c.fa_itemsize(<c.fa_dtype>dtype)
    c.fa_map_flat(index, <c.fa_dtype>dtype, 1, operands)


def function_addresses():
    """Return what Numba's code links to."""
    return {"map_arrays": <uintptr_t>map_arrays, "map_scalars": <uintptr_t>map_scalars}
