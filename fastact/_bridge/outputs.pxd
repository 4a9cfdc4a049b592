from fastact._bridge.operands cimport Call
from fastact._runtime cimport fa_array, fa_status


# False if the kernels cannot write `out` as it is.
cdef bint read_outputs(Call *call) except -1
# False if the mask, or one of the outputs, is left for the ufunc.
cdef bint read_where(Call *call, mask, fa_array *where) except -1
# Prepares the job, makes the missing outputs and runs it.
cdef object complete(Call *call, const fa_array *where)
cdef object failure(Call *call, fa_status status)
