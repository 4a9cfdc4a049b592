# The kernels for callers without the GIL: fastact.h, and the code that Numba generates.

from libc.stdlib cimport free, malloc
from libc.string cimport memcpy, memset

from fastact cimport capi

ctypedef capi.Status (*Runner)(const capi.Kernel *, capi.DType, size_t, size_t,
                               const capi.Array *, int) noexcept nogil

cdef extern from "fastact.h":
    enum:
        FASTACT_ABI_VERSION

    # capi.Kernel, with the fields that users do not see.
    ctypedef struct BoundKernel "fastact_kernel":
        Runner run
        int index
        double params[8]

cdef extern from "runtime/float_mode.h" nogil:
    ctypedef struct fa_float_mode:
        pass
    fa_float_mode fa_enter_float_mode()
    void fa_leave_float_mode(fa_float_mode saved)

cdef enum:
    # No block is longer than a tile of fa_map.
    BLOCK_CAPACITY = 520

cdef int COPY_KERNEL = c.fa_find_kernel(b"linear")


cdef inline c.fa_dtype operand_dtype(const c.fa_job *job, int operand) noexcept nogil:
    return c.fa_arithmetic(job.dtype) if is_param(kernel_at(job.kernel), operand) else job.dtype


cdef Extent operand_extent(const c.fa_job *job, int operand) noexcept nogil:
    cdef Extent extent
    cdef ptrdiff_t reach
    cdef int axis
    extent.start = <uintptr_t>job.operands[operand].data
    extent.stop = extent.start + c.fa_itemsize(operand_dtype(job, operand))
    for axis in range(job.ndim):
        reach = <ptrdiff_t>(job.shape[axis] - 1) * job.operands[operand].strides[axis]
        extent.start += min(reach, 0)
        extent.stop += max(reach, 0)
    return extent


cdef bint may_be_overwritten(const c.fa_job *job, int operand, int out) noexcept nogil:
    cdef Extent first = operand_extent(job, operand), second = operand_extent(job, out)
    cdef int axis
    if first.stop <= second.start or second.stop <= first.start:
        return False
    for axis in range(job.ndim):
        if job.shape[axis] > 1 and (
            job.operands[operand].strides[axis] != job.operands[out].strides[axis]
        ):
            return True
    return first.start != second.start or first.stop != second.stop


cdef char *move_to_copy(c.fa_job *job, int operand) noexcept nogil:
    """Point the operand at a new block with its values, and return that, or NULL."""
    cdef c.fa_job copy = job[0]
    cdef int axis
    copy.kernel = COPY_KERNEL
    copy.dtype = operand_dtype(job, operand)
    copy.operands[0] = job.operands[operand]
    cdef size_t size = c.fa_itemsize(copy.dtype)
    for axis in reversed(range(job.ndim)):
        copy.operands[1].strides[axis] = size
        size *= job.shape[axis]
    copy.operands[1].data = <char *>malloc(size)
    if copy.operands[1].data != NULL:
        c.fa_map(&copy)
        job.operands[operand] = copy.operands[1]
    return copy.operands[1].data


cdef bint map_with_overlap(c.fa_job *job) noexcept nogil:
    """Run a kernel of one output, which may overlap the inputs. False if memory ran out."""
    cdef char *copies[c.FA_MAX_OPERANDS]
    cdef int k, copied = 0, out = operand_count(kernel_at(job.kernel)) - 1
    cdef bint enough_memory = True
    for k in range(job.ndim):
        if job.shape[k] == 0:
            return True
    for k in range(out):
        if may_be_overwritten(job, k, out):
            copies[copied] = move_to_copy(job, k)
            enough_memory &= copies[copied] != NULL
            copied += 1
    if enough_memory:
        c.fa_map(job)
    for k in range(copied):
        free(copies[k])
    return enough_memory


cdef inline void point_at_matrix(c.fa_operand *operand, capi.Array array) noexcept nogil:
    operand.data = <char *>array.data
    operand.strides[0] = array.row_stride
    operand.strides[1] = array.column_stride


cdef capi.Status run_elementwise(const capi.Kernel *opaque, capi.DType dtype, size_t rows,
                                 size_t columns, const capi.Array *arrays,
                                 int array_count) noexcept nogil:
    cdef const BoundKernel *bound = <const BoundKernel *>opaque
    cdef const c.fa_kernel *kernel = kernel_at(bound.index)
    cdef Call call
    cdef int k
    if <unsigned>dtype >= DTYPE_COUNT:
        return capi.WRONG_DTYPE
    if array_count != kernel.data_count + 1:
        return capi.WRONG_ARRAY_COUNT
    call.job.kernel = bound.index
    call.job.dtype = <c.fa_dtype>dtype
    call.job.ndim = 2
    call.job.shape[0] = rows
    call.job.shape[1] = columns
    for k in range(kernel.data_count):
        point_at_matrix(&call.job.operands[k], arrays[k])
    for k in range(kernel.param_count):
        if dtype == capi.FLOAT64:
            call.scalars[k].wide = bound.params[k]
        else:
            call.scalars[k].single = <float>bound.params[k]
        point_at_matrix(
            &call.job.operands[kernel.data_count + k], capi.Array(&call.scalars[k], 0, 0)
        )
    point_at_matrix(&call.job.operands[operand_count(kernel) - 1], arrays[array_count - 1])
    return capi.OK if map_with_overlap(&call.job) else capi.NO_MEMORY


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
    bound.run = run_elementwise
    return 0


cdef int bind_for_c(int abi_version, BoundKernel *bound, object form) except -1:
    if abi_version != FASTACT_ABI_VERSION:
        raise ImportError("this extension was compiled against another fastact; rebuild it")
    if isinstance(form, Form) and not isinstance(form, SummedForm):
        return bind_elementwise(bound, form)
    raise TypeError(
        f"compiled code cannot call {form!r}; it takes the value, derivative and backward of an "
        "element-wise activation, or the value of a gated one"
    )


cdef void *binder_address = <void *>bind_for_c
binder = PyCapsule_New(&binder_address, b"fastact._core.binder", NULL)


cdef int map_arrays(int index, int dtype, int ndim, const ptrdiff_t *words) noexcept nogil:
    """`words` are the shape, and then each operand's address and strides. 0 if memory ran out."""
    cdef c.fa_job job
    cdef int k
    job.kernel = index
    job.dtype = <c.fa_dtype>dtype
    job.ndim = ndim
    memcpy(job.shape, words, ndim * sizeof(ptrdiff_t))
    for k in range(operand_count(kernel_at(index))):
        words += ndim + (k > 0)
        job.operands[k].data = <char *>words[0]
        memcpy(job.operands[k].strides, words + 1, ndim * sizeof(ptrdiff_t))
    return map_with_overlap(&job)


cdef void map_scalars(int index, int dtype, char *numbers) noexcept nogil:
    """The result replaces the first number. One block goes to the kernel, with no plan made."""
    cdef const c.fa_target *target = c.fa_get_target(<c.fa_dtype>dtype)
    cdef const c.fa_kernel *kernel = &target.kernels[index]
    cdef Scalar blocks[c.FA_MAX_OPERANDS][BLOCK_CAPACITY]
    cdef size_t itemsize = c.fa_itemsize(<c.fa_dtype>dtype)
    cdef int k, out = operand_count(kernel) - 1
    cdef c.fa_span span
    span.count = target.block
    span.uniform_params = True
    span.streaming = False
    for k in range(kernel.data_count):
        memset(blocks[k], 0, target.block * itemsize)
        copy_scalar(blocks[k], numbers + k * itemsize, dtype)
        span.operands[k] = blocks[k]
    for k in range(kernel.data_count, out):
        span.operands[k] = numbers + k * itemsize
    span.operands[out] = blocks[out]
    cdef fa_float_mode saved = fa_enter_float_mode()
    kernel.run(&span)
    fa_leave_float_mode(saved)
    copy_scalar(numbers, blocks[out], dtype)


cdef inline void copy_scalar(void *to, const void *source, int dtype) noexcept nogil:
    if dtype == c.FA_FLOAT64:
        memcpy(to, source, sizeof(double))
    else:
        memcpy(to, source, sizeof(float))


def function_addresses():
    """Return what Numba's code links to."""
    return {"map_arrays": <uintptr_t>map_arrays, "map_scalars": <uintptr_t>map_scalars}
