from libc.stddef cimport ptrdiff_t

from fastact._runtime cimport fa_array, fa_form, fa_job, fa_status


cdef class Description:
    cdef const fa_form *form
    cdef tuple known_operands

cdef Description describe(const fa_form *form)

# Only this module is linked with the C. These are its functions of the same names after "fa_".
cdef const fa_form *form_at(int index) noexcept nogil
cdef int namesake(const fa_form *form, int output) noexcept nogil
cdef fa_status judge(fa_job *job) noexcept nogil
cdef fa_status prepare(fa_job *job) noexcept nogil
cdef int shape_of(const fa_job *job, int operand, ptrdiff_t *shape) noexcept nogil
cdef fa_status place(fa_job *job, int operand) noexcept nogil
cdef fa_status run_where(fa_job *job, const fa_array *where) noexcept nogil
cdef fa_status run_into_new(fa_job *job) noexcept nogil
cdef fa_status run_in_order(fa_job *job) noexcept nogil
cdef bint may_overlap(const fa_array *a, const fa_array *b) noexcept nogil
