from fastact._runtime cimport fa_export_table, fa_form

cdef const fa_export_table *runtime


cdef class Description:
    cdef const fa_form *form
    cdef tuple known_operands

cdef Description describe(const fa_form *form)
