"""The C runtime, as Cython sees it."""

from libc.stddef cimport ptrdiff_t


cdef extern from "runtime/isa.h" nogil:
    enum:
        FA_MAX_PARAMS
        FA_MAX_OPERANDS

    ctypedef enum fa_dtype:
        FA_FLOAT16
        FA_BFLOAT16
        FA_FLOAT32
        FA_FLOAT64

    ctypedef enum fa_isa:
        FA_ISA_COUNT

    ctypedef struct fa_kernel:
        const char *name
        int data_count
        int param_count
        int output_count

    ctypedef struct fa_target:
        const fa_kernel *kernels
        int kernel_count

    size_t fa_itemsize(fa_dtype dtype)
    fa_dtype fa_arithmetic(fa_dtype dtype)
    const char *fa_isa_name(fa_isa isa)
    bint fa_isa_available(fa_isa isa)
    fa_isa fa_get_isa()
    void fa_set_isa(fa_isa isa)
    const fa_target *fa_get_target(fa_dtype dtype)
    int fa_find_kernel(const char *name)


cdef extern from "runtime/pool.h" nogil:
    enum:
        FA_MAX_THREADS

    int fastact_get_num_threads()
    void fastact_set_num_threads(int count)


cdef extern from "runtime/map.h" nogil:
    enum:
        FA_MAX_DIMS
        FA_STREAMING_BYTES

    ctypedef struct fa_operand:
        char *data
        ptrdiff_t strides[FA_MAX_DIMS]

    ctypedef struct fa_job:
        int kernel
        fa_dtype dtype
        int ndim
        size_t shape[FA_MAX_DIMS]
        fa_operand operands[FA_MAX_OPERANDS]

    void fa_map(const fa_job *job)
    void fa_map_flat(int kernel, fa_dtype dtype, size_t count, void **operands)
    bint fa_map_sum(const fa_job *job, size_t count, fa_dtype dtype)


cdef extern from "runtime/rows.h" nogil:
    # As ints, since Cython boxes an enum that indexes a list.
    const int FA_ROW_X
    const int FA_ROW_DY
    const int FA_ROW_MASK
    const int FA_ROW_SCALES
    const int FA_ROW_OUT
    const int FA_ROW_WEIGHTS
    const int FA_ROW_LABELS
    const int FA_ROW_RESULTS
    const int FA_ROW_OPERANDS

    ctypedef struct fa_row_options:
        unsigned long long axes
        double scale
        bint boolean_mask
        fa_dtype mask_dtype
        bint narrow_x
        bint narrow_dy
        int label_size
        bint signed_labels
        bint ignoring
        long long ignore_index

    int fa_find_row_form(const char *name)
    bint fa_rows(const fa_job *job, const fa_row_options *options)
