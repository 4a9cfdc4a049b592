# A NumPy ufunc for any kernel of the C registry, made on first use.

cdef extern from "numpy/ufuncobject.h":
    ctypedef struct PyArray_DTypeMeta:
        pass
    int PyUFunc_AddPromoter(object ufunc, object dtypes, object promoter) except -1

cdef extern from "Python.h":
    object PyCapsule_New(void *pointer, const char *name, void *destructor)

cdef enum:
    DTYPE_COUNT = 4
    BUILTIN_LOOPS = 3

# NumPy keeps pointers into this, and ufuncs live as long as the process.
cdef struct LoopTable:
    cnp.PyUFuncGenericFunction functions[BUILTIN_LOOPS]
    void *loop_ids[BUILTIN_LOOPS]
    char type_numbers[BUILTIN_LOOPS * c.FA_MAX_OPERANDS]

# pandas sends a ufunc called "absolute" to its own llabs(), which keeps integers.
cdef dict UFUNC_NAMES = {"absolute": "absolute_value"}
cdef dict KERNEL_NAMES = {ufunc: kernel for kernel, ufunc in UFUNC_NAMES.items()}
cdef dict ufuncs = {}
cdef list ufunc_memory = []
cdef set have_bfloat16_loop = set()


cdef inline const c.fa_kernel *kernel_at(int index) noexcept nogil:
    return &c.fa_get_target(c.FA_FLOAT32).kernels[index]


cdef inline bint is_param(const c.fa_kernel *kernel, int operand) noexcept nogil:
    return kernel.data_count <= operand < kernel.data_count + kernel.param_count


cdef inline int operand_count(const c.fa_kernel *kernel) noexcept nogil:
    return kernel.data_count + kernel.param_count + kernel.output_count


cdef bint runs_collide(const c.fa_job *job, int a, int b, ptrdiff_t a_size) noexcept nogil:
    """Whether operand a of a 1-D job shares memory with output b, short of being the same run."""
    cdef ptrdiff_t b_size = c.fa_itemsize(job.dtype), last = job.shape[0] - 1
    cdef ptrdiff_t a_step = job.operands[a].strides[0], b_step = job.operands[b].strides[0]
    cdef ptrdiff_t gap = <uintptr_t>job.operands[a].data - <uintptr_t>job.operands[b].data
    if a_step == b_step and a_size == b_size and a_step != 0:
        if gap == 0 or b_size <= llabs(gap % a_step) <= llabs(a_step) - b_size:
            return False
    return (gap + min(0, last * a_step) < max(0, last * b_step) + b_size
            and min(0, last * b_step) < gap + max(0, last * a_step) + a_size)


cdef void ufunc_loop(char **pointers, const cnp.npy_intp *counts, const cnp.npy_intp *steps,
                     void *loop_id) noexcept nogil:
    cdef c.fa_job job
    job.kernel = <uintptr_t>loop_id // DTYPE_COUNT
    job.dtype = <c.fa_dtype>(<uintptr_t>loop_id % DTYPE_COUNT)
    job.ndim = 1
    job.shape[0] = counts[0]
    cdef const c.fa_kernel *kernel = kernel_at(job.kernel)
    cdef int k, out, total = operand_count(kernel)
    cdef bint in_order = False
    # where= makes a call of each run of True, so short ones have to be cheap.
    cdef bint flat = job.dtype >= c.FA_FLOAT32 and counts[0] < GIL_FREE_SIZE
    for k in range(total):
        job.operands[k].data = pointers[k]
        job.operands[k].strides[0] = steps[k]
        flat &= <size_t>steps[k] == (0 if is_param(kernel, k) else c.fa_itemsize(job.dtype))
    for out in range(total - kernel.output_count, total):
        for k in range(out + 1):
            in_order |= runs_collide(&job, k, out, c.fa_itemsize(
                c.fa_arithmetic(job.dtype) if is_param(kernel, k) else job.dtype
            ))
    if flat and not in_order:
        c.fa_map_flat(job.kernel, job.dtype, counts[0], <void **>pointers)
        return
    if not in_order:
        c.fa_map(&job)
        return
    # reduce, accumulate and f(x[1:], out=x[:-1]) arrive uncopied, and count on this order.
    job.shape[0] = 1
    for _ in range(counts[0]):
        c.fa_map(&job)
        for k in range(total):
            job.operands[k].data += steps[k]


cdef void *describe_loop(int index, dtype, int *type_numbers) except? NULL:
    """Fill in the loop's type numbers, and return what tells ufunc_loop which one it is."""
    cdef const c.fa_kernel *kernel = kernel_at(index)
    cdef int k, code = dtype_code(dtype)
    for k in range(operand_count(kernel)):
        type_numbers[k] = (arithmetic_dtype(code) if is_param(kernel, k) else dtype).num
    return <void *><uintptr_t>(index * DTYPE_COUNT + code)


cdef int choose_loop(object ufunc, PyArray_DTypeMeta **given, PyArray_DTypeMeta **_signature,
                     PyArray_DTypeMeta **chosen) except -1:
    """The promoter: the data decide the dtype, unless `dtype=` does. Parameters never do."""
    cdef str name = KERNEL_NAMES.get(ufunc.__name__, ufunc.__name__)
    cdef int k, index = c.fa_find_kernel(name.encode())
    cdef const c.fa_kernel *kernel = kernel_at(index)
    cdef int first_output = kernel.data_count + kernel.param_count
    cdef int type_numbers[c.FA_MAX_OPERANDS]
    types = [
        (<object>given[k]).type if given[k] != NULL else float for k in range(operand_count(kernel))
    ]
    dtype = promote(name, types[:kernel.data_count])
    for k in range(kernel.data_count, first_output):
        float_type_for(name, types[k], "a parameter")
    if given[first_output] != NULL:
        dtype = promote(name, [types[first_output]])

    cdef int code = dtype_code(dtype)
    cdef void *loop_id = describe_loop(index, dtype, type_numbers)
    if code == c.FA_BFLOAT16 and name not in have_bfloat16_loop:
        cnp.PyUFunc_RegisterLoopForType(
            ufunc, dtype.num, <cnp.PyUFuncGenericFunction>ufunc_loop, type_numbers, loop_id
        )
        have_bfloat16_loop.add(name)
    for k in range(operand_count(kernel)):
        dtype_class = type(arithmetic_dtype(code) if is_param(kernel, k) else dtype)
        Py_INCREF(dtype_class)
        chosen[k] = <PyArray_DTypeMeta *>dtype_class
    return 0


cdef object make_ufunc(int index, str name):
    cdef const c.fa_kernel *kernel = kernel_at(index)
    cdef int k, loop, total = operand_count(kernel)
    cdef int type_numbers[c.FA_MAX_OPERANDS]
    cdef bytearray memory = bytearray(sizeof(LoopTable))
    cdef bytes c_name = name.encode()
    cdef LoopTable *table = <LoopTable *><char *>memory
    ufunc_memory.append((memory, c_name))
    for loop, dtype in enumerate((np.dtype(np.float16), FLOAT32, FLOAT64)):
        table.functions[loop] = <cnp.PyUFuncGenericFunction>ufunc_loop
        table.loop_ids[loop] = describe_loop(index, dtype, type_numbers)
        for k in range(total):
            table.type_numbers[loop * total + k] = <char>type_numbers[k]
    ufunc = cnp.PyUFunc_FromFuncAndData(
        table.functions, table.loop_ids, table.type_numbers, BUILTIN_LOOPS,
        total - kernel.output_count, kernel.output_count, cnp.PyUFunc_None, c_name,
        b"A kernel of fastact. It takes its data, then every parameter, and checks none.", 0,
    )
    PyUFunc_AddPromoter(
        ufunc, (None,) * total, PyCapsule_New(<void *>choose_loop, b"numpy._ufunc_promoter", NULL)
    )
    ufunc.__module__ = "fastact._ufuncs"
    ufunc.__qualname__ = name
    return ufunc


cpdef object get_ufunc(str name):
    """Return the ufunc of this name or of this kernel's, or None."""
    name = UFUNC_NAMES.get(name, name)
    if name in ufuncs:
        return ufuncs[name]
    cdef int index = c.fa_find_kernel(KERNEL_NAMES.get(name, name).encode())
    return None if index < 0 else ufuncs.setdefault(name, make_ufunc(index, name))


def kernel_names():
    """Return the names of the element-wise kernels, in the order of the C registry."""
    cdef int count = c.fa_get_target(c.FA_FLOAT32).kernel_count
    return tuple([kernel_at(index).name.decode() for index in range(count)])
