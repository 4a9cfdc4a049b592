from fastact._bridge.operands cimport Call
from fastact._runtime cimport fa_status


# False if `out` is left for the ufunc.
cdef bint read_outputs(Call *call) except -1
# Prepares the job, makes the missing outputs and runs it.
cdef object complete(Call *call)
cdef object failure(Call *call, fa_status status)
