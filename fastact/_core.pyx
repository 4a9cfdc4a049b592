# cython: boundscheck=False, wraparound=False, cdivision=True, auto_pickle=False
"""The bridge between NumPy and the C kernels. There is no code here for any one activation."""

cimport numpy as cnp
from cpython.ref cimport Py_INCREF
from libc.float cimport FLT_MAX
from libc.math cimport fabs, isinf
from libc.stddef cimport ptrdiff_t
from libc.stdint cimport intptr_t, uintptr_t
from libc.stdlib cimport llabs

from fastact cimport _runtime as c

import numpy as np

cnp.import_array()
cnp.import_ufunc()

MAX_THREADS = c.FA_MAX_THREADS

include "_arrays.pxi"
include "_ufuncs.pxi"
include "_direct.pxi"
include "_forms.pxi"
include "_rows.pxi"
include "_capi.pxi"


def available_isas():
    """Return the back ends that this CPU runs, fastest first."""
    return tuple([
        c.fa_isa_name(<c.fa_isa>isa).decode()
        for isa in range(<int>c.FA_ISA_COUNT)
        if c.fa_isa_available(<c.fa_isa>isa)
    ])


def get_isa():
    return c.fa_isa_name(c.fa_get_isa()).decode()


def set_isa(str name):
    for isa in range(<int>c.FA_ISA_COUNT):
        if c.fa_isa_name(<c.fa_isa>isa).decode() == name and c.fa_isa_available(<c.fa_isa>isa):
            c.fa_set_isa(<c.fa_isa>isa)
            return
    raise ValueError(
        f"this CPU has no back end {name!r}; it runs {', '.join(available_isas())}"
    )


def get_num_threads():
    return c.fastact_get_num_threads()


def set_num_threads(int count):
    c.fastact_set_num_threads(count)
