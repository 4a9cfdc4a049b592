"""A NumPy ufunc for any element-wise form, made on first use."""

cimport cython
cimport numpy as cnp
from cpython.exc cimport PyErr_SetNone
from cpython.pycapsule cimport PyCapsule_New
from cpython.ref cimport Py_INCREF, PyObject
from libc.stddef cimport ptrdiff_t

from fastact cimport _runtime as c
from fastact._bridge.dtypes cimport check_real, code_of, dtype_of, promote_types
from fastact._core cimport Description, runtime

import sys

import numpy as np

from fastact._core import DESCRIPTIONS

cnp.import_array()
cnp.import_ufunc()

cdef extern from "numpy/ufuncobject.h":
    ctypedef struct PyArray_DTypeMeta:
        pass
    # cnp.ufunc has this field read-only from NumPy 2.5 on.
    ctypedef struct OwningUFunc "PyUFuncObject":
        PyObject *obj
    int PyUFunc_AddPromoter(object ufunc, object dtypes, object promoter) except -1

cdef enum:
    DTYPE_COUNT = 4
    BUILT_IN_LOOPS = 3

cdef struct Loop:
    const c.fa_form *form
    c.fa_dtype dtype

# pandas sends a ufunc called "absolute" to its own abs(), which keeps integers.
cdef dict UFUNC_NAMES = {"absolute": "absolute_value"}
cdef dict built_in = {}


cdef class Loops:
    """All that a ufunc points into. The ufunc owns it."""

    cdef Description description
    cdef bytes name
    cdef Loop loops[DTYPE_COUNT]
    cdef cnp.PyUFuncGenericFunction functions[BUILT_IN_LOOPS]
    cdef void *loop_pointers[BUILT_IN_LOOPS]
    cdef char type_numbers[BUILT_IN_LOOPS * c.FA_MAX_OPERANDS]
    cdef bint has_bfloat16
    cdef cython.pymutex bfloat16_lock


cdef inline c.fa_dtype dtype_at(const Loop *loop, int place) noexcept nogil:
    cdef bint is_param = loop.form.slots[place].role == c.FA_PARAM
    return c.fa_arithmetic(loop.dtype) if is_param else loop.dtype


cdef void run_loop(char **pointers, const ptrdiff_t *counts, const ptrdiff_t *steps,
                   const Loop *loop) noexcept nogil:
    cdef c.fa_job job
    cdef int k
    job.form = loop.form
    job.dtype = loop.dtype
    for k in range(loop.form.operand_count):
        job.arrays[k] = c.fa_array(pointers[k], dtype_at(loop, k), 1, counts, &steps[k])
    # reduce, accumulate and f(x[1:], out=x[:-1]) arrive uncopied, and count on the order.
    if runtime.run_in_order(&job) != c.FA_OK:
        with gil:
            PyErr_SetNone(MemoryError)


cdef int add_bfloat16(cnp.ufunc ufunc) except -1:
    cdef Loops owner = <Loops>ufunc.obj
    cdef Loop *loop = &owner.loops[<int>c.FA_BFLOAT16]
    cdef int k
    cdef int type_numbers[c.FA_MAX_OPERANDS]
    with owner.bfloat16_lock:
        if not owner.has_bfloat16:
            for k in range(loop.form.operand_count):
                type_numbers[k] = dtype_of(dtype_at(loop, k)).type_num
            cnp.PyUFunc_RegisterLoopForType(
                ufunc, type_numbers[0], <cnp.PyUFuncGenericFunction>run_loop, type_numbers, loop
            )
            owner.has_bfloat16 = True
    return 0


def with_known_dtypes(cnp.ufunc ufunc):
    """Add bfloat16 before a call needs it: without the GIL, a call can find a loop half added."""
    if not (<Loops>ufunc.obj).has_bfloat16:
        if bfloat16 := getattr(sys.modules.get("ml_dtypes"), "bfloat16", None):
            code_of(np.dtype(bfloat16))
            add_bfloat16(ufunc)
    return ufunc


cdef int choose_loop(cnp.ufunc ufunc, PyArray_DTypeMeta **given, PyArray_DTypeMeta **_signature,
                     PyArray_DTypeMeta **chosen) except -1:
    """The promoter: the data decide the dtype, unless `dtype=` does. Parameters never do."""
    cdef Loops owner = <Loops>ufunc.obj
    cdef const c.fa_form *form = owner.description.form
    cdef int k
    name = owner.description.name
    types = [(<object>given[k]).type if given[k] else float for k in range(form.operand_count)]
    cdef c.fa_dtype code = promote_types(name, [
        types[k] for k in range(form.data_count)
        if not (form.slots[k].is_target and np.dtype(types[k]).kind in "biu")
    ])
    for k in range(form.data_count, form.input_count):
        check_real(name, form.slots[k].name.decode(), types[k])
    if given[form.input_count]:
        code = promote_types(name, [types[form.input_count]])

    cdef Loop *loop = &owner.loops[<int>code]
    dtypes = [dtype_of(dtype_at(loop, k)) for k in range(form.operand_count)]
    if code == c.FA_BFLOAT16:
        add_bfloat16(ufunc)
    for k in range(form.operand_count):
        dtype_class = type(dtypes[k])
        Py_INCREF(dtype_class)
        chosen[k] = <PyArray_DTypeMeta *>dtype_class
    return 0


cdef object make_ufunc(Description description):
    cdef const c.fa_form *form = description.form
    cdef Loops owner = Loops()
    cdef int k, index, code
    name = UFUNC_NAMES.get(description.name, description.name)
    owner.description, owner.name = description, name.encode()
    for code in range(<int>DTYPE_COUNT):
        owner.loops[code] = Loop(form, <c.fa_dtype>code)
    for index, code in enumerate([c.FA_FLOAT16, c.FA_FLOAT32, c.FA_FLOAT64]):
        owner.functions[index] = <cnp.PyUFuncGenericFunction>run_loop
        owner.loop_pointers[index] = &owner.loops[code]
        for k in range(form.operand_count):
            owner.type_numbers[index * form.operand_count + k] = <char>dtype_of(
                dtype_at(&owner.loops[code], k)
            ).type_num
    cdef cnp.ufunc ufunc = cnp.PyUFunc_FromFuncAndData(
        owner.functions, owner.loop_pointers, owner.type_numbers, BUILT_IN_LOOPS, form.input_count,
        form.operand_count - form.input_count, cnp.PyUFunc_None, owner.name,
        b"A kernel of fastact. It takes its data, then every parameter, and checks none.", 0,
    )
    Py_INCREF(owner)
    (<OwningUFunc *>ufunc).obj = <PyObject *>owner
    promoter = PyCapsule_New(<void *>choose_loop, b"numpy._ufunc_promoter", NULL)
    PyUFunc_AddPromoter(ufunc, (None,) * form.operand_count, promoter)
    if description.is_built_in:
        (<object>ufunc).__module__ = "fastact._ufuncs"
        (<object>ufunc).__qualname__ = name
    return ufunc


def ufunc_of(Description description):
    if not description.is_built_in:
        return make_ufunc(description)
    name = description.name
    return built_in.get(name) or built_in.setdefault(name, make_ufunc(description))


def find_ufunc(str name):
    """Return the built-in ufunc of this name, or None."""
    description = DESCRIPTIONS.get({v: k for k, v in UFUNC_NAMES.items()}.get(name, name))
    return ufunc_of(description) if description and description.engine == "elementwise" else None
