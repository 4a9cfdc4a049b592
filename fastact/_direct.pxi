# Calls on plain float arrays go straight to the C driver. That saves the ufunc's overhead, and
# gives threads to the layouts that NumPy would hand over in small buffers. Whatever is unusual or
# wrong is left to the ufunc, so the two cannot disagree about it.

cdef enum:
    # A larger parameter of the wrong dtype is left to the ufunc, which casts it in pieces.
    CAST_LIMIT = 65536

cdef extern from "numpy/arrayobject.h":
    cnp.ndarray PyArray_NewLikeArray(cnp.ndarray like, cnp.NPY_ORDER order, void *dtype, int subok)

cdef union Scalar:
    float single
    double wide

cdef struct Call:
    c.fa_job job
    Scalar scalars[c.FA_MAX_PARAMS]


cdef inline bint is_number(value) noexcept:
    return type(value) is float or type(value) is int or isinstance(value, cnp.floating)


cdef inline void set_scalar(Scalar *scalar, double value, int code) noexcept:
    if code == c.FA_FLOAT64:
        scalar.wide = value
    else:
        scalar.single = <float>value


cdef object as_parameter_array(value, int code):
    """Return a plain array in the type of the arithmetic, or None."""
    if native_code(value) == <int>c.fa_arithmetic(<c.fa_dtype>code):
        return value
    if not cnp.PyArray_CheckExact(value) or value.size > CAST_LIMIT:
        return None
    if value.dtype.kind not in "iub" and dtype_code(value.dtype) == NOT_NATIVE:
        return None
    with np.errstate(all="ignore"):
        return value.astype(arithmetic_dtype(code))


cdef bint broadcast_into(c.fa_job *job, cnp.ndarray array) noexcept:
    """Widen the job's shape, which already has enough axes. False if the two do not broadcast."""
    cdef int axis
    cdef size_t *shape = &job.shape[job.ndim - array.ndim]
    for axis in range(array.ndim):
        if shape[axis] == 1:
            shape[axis] = array.shape[axis]
        elif array.shape[axis] != 1 and <size_t>array.shape[axis] != shape[axis]:
            return False
    return True


cdef bint find_shape(c.fa_job *job, list inputs) noexcept:
    cdef int axis
    job.ndim = 0
    for value in inputs:
        if cnp.PyArray_CheckExact(value):
            job.ndim = max(job.ndim, (<cnp.ndarray>value).ndim)
    for axis in range(job.ndim):
        job.shape[axis] = 1
    for value in inputs:
        if cnp.PyArray_CheckExact(value) and not broadcast_into(job, <cnp.ndarray>value):
            return False
    return True


cdef inline bint has_job_shape(const c.fa_job *job, cnp.ndarray array) noexcept:
    cdef int axis
    if array.ndim != job.ndim:
        return False
    for axis in range(job.ndim):
        if <size_t>array.shape[axis] != job.shape[axis]:
            return False
    return True


cdef void point_at_array(c.fa_job *job, int operand, cnp.ndarray array) noexcept:
    cdef int axis, own
    job.operands[operand].data = <char *>cnp.PyArray_DATA(array)
    for axis in range(job.ndim):
        own = axis - (job.ndim - array.ndim)
        job.operands[operand].strides[axis] = (
            array.strides[own] if own >= 0 and array.shape[own] != 1 else 0
        )


cdef int point_at_inputs(Call *call, list inputs) except -1:
    cdef int k, axis, data_count = kernel_at(call.job.kernel).data_count
    cdef Scalar *scalar
    for k in range(len(inputs)):
        value = inputs[k]
        if cnp.PyArray_CheckExact(value):
            point_at_array(&call.job, k, <cnp.ndarray>value)
            continue
        scalar = &call.scalars[k - data_count]
        set_scalar(scalar, value, call.job.dtype)
        call.job.operands[k].data = <char *>scalar
        for axis in range(call.job.ndim):
            call.job.operands[k].strides[axis] = 0
    return 0


cdef int settle_inputs(list inputs, int data_count) except -2:
    """Return the data's fa_dtype if the kernel can take every input, converting what is small."""
    cdef int k, code
    if data_count == 1 and (type(inputs[0]) is float or isinstance(inputs[0], cnp.floating)):
        inputs[0] = np.asarray(inputs[0])
    code = native_code(inputs[0])
    if code == NOT_NATIVE:
        return NOT_NATIVE
    for k in range(1, data_count):
        if native_code(inputs[k]) != code:
            return NOT_NATIVE
    for k in range(data_count, len(inputs)):
        if not is_number(inputs[k]):
            array = as_parameter_array(inputs[k], code)
            if array is None:
                return NOT_NATIVE
            inputs[k] = array
    return code


cdef cnp.ndarray new_output(const c.fa_job *job, cnp.ndarray like):
    """In the memory order of `like`, as a ufunc's would be."""
    cdef int axis
    cdef bint ordered = not cnp.PyArray_IS_C_CONTIGUOUS(like) and has_job_shape(job, like)
    for axis in range(like.ndim):
        ordered &= like.strides[axis] != 0 or like.shape[axis] == 1
    if ordered:
        return PyArray_NewLikeArray(like, cnp.NPY_KEEPORDER, NULL, 0)
    return cnp.PyArray_EMPTY(job.ndim, <cnp.npy_intp *>job.shape, cnp.PyArray_TYPE(like), 0)


cdef bint accepts_outputs(const c.fa_job *job, tuple outputs) except -1:
    for out in outputs:
        if native_code(out) != <int>job.dtype or not has_job_shape(job, <cnp.ndarray>out):
            return False
        if not cnp.PyArray_ISWRITEABLE(<cnp.ndarray>out) or may_overlap_itself(<cnp.ndarray>out):
            return False
    return True


cdef int copy_overlapped(list inputs, tuple outputs) except -1:
    cdef int k
    for out in outputs:
        for k in range(len(inputs)):
            value = inputs[k]
            if (cnp.PyArray_CheckExact(value)
                    and not is_identical(<cnp.ndarray>value, <cnp.ndarray>out)
                    and shares_memory(<cnp.ndarray>value, <cnp.ndarray>out)):
                inputs[k] = value.copy("K")
    return 0


cdef object run_direct(int index, int code, list inputs, out):
    """Return the result, or None if the call is one for the ufunc."""
    cdef Call call
    cdef int k, output_count = kernel_at(index).output_count
    cdef tuple outputs
    call.job.kernel = index
    call.job.dtype = <c.fa_dtype>code
    if not find_shape(&call.job, inputs):
        return None
    if out is None and output_count == 1:
        outputs = (new_output(&call.job, inputs[0]),)
    elif out is None:
        outputs = tuple([new_output(&call.job, inputs[0]) for _ in range(output_count)])
    else:
        outputs = out if type(out) is tuple else (out,)
        if len(outputs) != output_count or not accepts_outputs(&call.job, outputs):
            return None
        copy_overlapped(inputs, outputs)

    point_at_inputs(&call, inputs)
    for k in range(output_count):
        point_at_array(&call.job, len(inputs) + k, <cnp.ndarray>outputs[k])
    if cnp.PyArray_SIZE(<cnp.ndarray>outputs[0]) < GIL_FREE_SIZE:
        c.fa_map(&call.job)
    else:
        with nogil:
            c.fa_map(&call.job)

    if out is None and call.job.ndim == 0:
        outputs = tuple([result[()] for result in outputs])
    return outputs[0] if output_count == 1 else outputs


cdef inline bint is_flat_like(value, cnp.ndarray first) noexcept:
    return (cnp.PyArray_CheckExact(value) and cnp.PyArray_ISCARRAY_RO(<cnp.ndarray>value)
            and cnp.PyArray_TYPE(<cnp.ndarray>value) == cnp.PyArray_TYPE(first)
            and cnp.PyArray_SAMESHAPE(<cnp.ndarray>value, first))


cdef object run_flat(int index, tuple args, tuple defaults, out):
    """The commonest call of all, made without building any Python object but the result:
    contiguous arrays of one shape, and Python floats. Return None for any other."""
    cdef const c.fa_kernel *kernel = kernel_at(index)
    cdef int k, other, first_output = kernel.data_count + kernel.param_count
    if not (kernel.data_count <= len(args) <= first_output and cnp.PyArray_CheckExact(args[0])):
        return None
    cdef cnp.ndarray first = <cnp.ndarray>args[0]
    cdef int code = dtype_code(first.descr)
    cdef size_t count = cnp.PyArray_SIZE(first), size = count * cnp.PyArray_ITEMSIZE(first), gap
    if code < c.FA_FLOAT32 or first.ndim == 0 or size >= c.FA_STREAMING_BYTES:
        return None

    cdef void *operands[c.FA_MAX_OPERANDS]
    cdef Scalar scalars[c.FA_MAX_OPERANDS]
    for k in range(kernel.data_count):
        if not is_flat_like(args[k], first):
            return None
        operands[k] = cnp.PyArray_DATA(<cnp.ndarray>args[k])
    for k in range(kernel.data_count, first_output):
        value = args[k] if k < len(args) else defaults[k]
        if type(value) is not float or not fabs(value) <= FLT_MAX:
            return None
        set_scalar(&scalars[k], value, code)
        operands[k] = &scalars[k]

    if out is None and kernel.output_count == 1:
        out = cnp.PyArray_SimpleNew(first.ndim, first.shape, cnp.PyArray_TYPE(first))
    elif kernel.output_count > 1 and not (type(out) is tuple and len(out) == kernel.output_count):
        return None
    for k in range(first_output, first_output + kernel.output_count):
        value = out if kernel.output_count == 1 else (<tuple>out)[k - first_output]
        if not (is_flat_like(value, first) and cnp.PyArray_ISWRITEABLE(<cnp.ndarray>value)):
            return None
        operands[k] = cnp.PyArray_DATA(<cnp.ndarray>value)
        for other in range(k):
            gap = llabs(<intptr_t>operands[k] - <intptr_t>operands[other])
            if gap < size and (gap or other >= first_output):
                return None

    if count < GIL_FREE_SIZE:
        c.fa_map_flat(index, <c.fa_dtype>code, count, operands)
    else:
        with nogil:
            c.fa_map_flat(index, <c.fa_dtype>code, count, operands)
    return out


cdef object run_summed(int index, int code, list inputs, cnp.ndarray result):
    """Sum the kernel's output into `result`, which is shaped like a parameter."""
    cdef Call call
    cdef int axis
    cdef size_t total = 1, count = cnp.PyArray_SIZE(result)
    cdef bint done = True
    cdef c.fa_dtype result_code = <c.fa_dtype>dtype_code(result.descr)
    call.job.kernel = index
    call.job.dtype = <c.fa_dtype>code
    if not find_shape(&call.job, inputs):
        shapes = " ".join([str(np.shape(value)) for value in inputs])
        raise ValueError(f"operands could not be broadcast together with shapes {shapes}")
    point_at_inputs(&call, inputs)
    point_at_array(&call.job, len(inputs), result)
    for axis in range(call.job.ndim):
        total *= call.job.shape[axis]
    with nogil:
        if total == count and result_code == call.job.dtype:
            c.fa_map(&call.job)
        else:
            done = c.fa_map_sum(&call.job, count, result_code)
    if not done:
        raise MemoryError(f"no memory for {count} sums")
