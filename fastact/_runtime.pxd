"""The C runtime, as Cython sees it. fastact._core has the table of its functions."""

from libc.stddef cimport ptrdiff_t


cdef extern from "runtime/exports.h" nogil:
    enum:
        FA_MAX_DATA
        FA_MAX_PARAMS
        FA_MAX_OUTPUTS
        FA_MAX_OPERANDS
        FA_MAX_DIMS
        FA_ALL_AXES

    ctypedef enum fa_dtype:
        FA_FLOAT16
        FA_BFLOAT16
        FA_FLOAT32
        FA_FLOAT64
        FA_BOOL
        FA_INT8
        FA_INT64
        FA_UINT8
        FA_UINT64

    ctypedef enum fa_role:
        FA_DATA
        FA_PARAM
        FA_MASK
        FA_LABELS
        FA_INDEX
        FA_FLAG
        FA_OUTPUT
        FA_SUM

    ctypedef enum fa_extent:
        FA_EACH
        FA_PER_ROW
        FA_ALONG_ROW
        FA_HALF_ROW
        FA_SINGLE

    ctypedef enum fa_rule:
        FA_ANY
        FA_FINITE

    ctypedef enum fa_engine:
        FA_ELEMENTWISE
        FA_ROWS
        FA_HALVES

    ctypedef enum fa_status:
        FA_OK
        FA_NO_MEMORY
        FA_BAD_SHAPE

    ctypedef struct fa_slot:
        const char *name
        fa_role role
        fa_extent extent
        fa_rule rule
        bint is_upper_bound
        bint optional
        bint widens
        bint is_target

    ctypedef struct fa_form:
        const char *name
        const char *activation
        const char *method
        fa_engine engine
        int kernel
        int data_count
        int input_count
        int operand_count
        const fa_slot *slots[FA_MAX_OPERANDS]
        const fa_form *for_float_labels
        bint has_one_axis
        const void *program

    ctypedef struct fa_array:
        char *data
        fa_dtype dtype
        int ndim
        const ptrdiff_t *shape
        const ptrdiff_t *strides

    ctypedef struct fa_job:
        const fa_form *form
        fa_dtype dtype
        fa_array arrays[FA_MAX_OPERANDS]
        const ptrdiff_t *axis_list
        int axis_count
        bint keepdims
        int culprit
        int ndim
        size_t size
        size_t shape[FA_MAX_DIMS]

    ctypedef struct fa_export_table:
        const fa_form *(*form_at)(int) noexcept nogil
        int (*namesake)(const fa_form *, int) noexcept nogil
        const char *(*explain_rule)(fa_rule) noexcept nogil
        fa_status (*judge)(fa_job *) noexcept nogil
        fa_status (*prepare)(fa_job *) noexcept nogil
        int (*shape_of)(const fa_job *, int, ptrdiff_t *) noexcept nogil
        bint (*follow_order)(const fa_job *, int, const fa_array *, ptrdiff_t *) noexcept nogil
        fa_status (*place)(fa_job *, int) noexcept nogil
        fa_status (*run_where)(fa_job *, const fa_array *) noexcept nogil
        fa_status (*run_into_new)(fa_job *) noexcept nogil
        fa_status (*run_in_order)(fa_job *) noexcept nogil

    size_t fa_itemsize(fa_dtype dtype)
    fa_dtype fa_arithmetic(fa_dtype dtype)
