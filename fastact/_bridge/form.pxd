from cpython.ref cimport PyObject

from fastact._bridge.operands cimport ARGUMENT_COUNT, Call
from fastact._core cimport Description


cdef class Form:
    cdef void *vectorcall
    cdef readonly Description description
    cdef readonly str label
    # The names in the order of the signature, and the place of each among a call's arguments.
    cdef tuple names
    cdef int places[ARGUMENT_COUNT]
    cdef readonly int positional_count
    cdef tuple fallbacks  # by place
    cdef object own_ufunc

    cdef void start(self, Call *call) noexcept
    cdef object bind(self, Call *call, PyObject **args, Py_ssize_t count, tuple keywords)
    cdef int find_keyword(self, name) except -2
    cdef object take_option(self, dict options, name, value)
    cdef int judge_settings(self, Call *call) except -1
