cdef enum:
    # From about 32 MB on, malloc gets fresh pages from the system for every array, and their
    # first use takes as long as an activation.
    LARGE_BYTES = 31 << 20

# Returns the allocator that was in use, for `restore_allocator`.
cdef object use_recycled_memory()
cdef int restore_allocator(previous) except -1
