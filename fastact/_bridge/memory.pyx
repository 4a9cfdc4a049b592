"""Keeps the memory of a few large results that were dropped, for the next ones.

The blocks come from NumPy's own allocator and go back to it. While one waits, the system may take
its pages.
"""

cimport numpy as cnp
from cpython.pycapsule cimport PyCapsule_GetPointer, PyCapsule_New
from cpython.ref cimport PyObject
from libc.string cimport memset, strcpy

cnp.import_array()

cdef extern from "numpy/arrayobject.h":
    ctypedef struct PyDataMemAllocator:
        void *ctx
        void *(*malloc)(void *ctx, size_t size) noexcept
        void *(*calloc)(void *ctx, size_t count, size_t size) noexcept
        void *(*realloc)(void *ctx, void *data, size_t size) noexcept
        void (*free)(void *ctx, void *data, size_t size) noexcept

    ctypedef struct PyDataMem_Handler:
        char name[127]
        PyDataMemAllocator allocator

    PyObject *PyDataMem_DefaultHandler
    object PyDataMem_GetHandler()
    object PyDataMem_SetHandler(object handler)

cdef extern from "runtime/platform.h":
    ctypedef struct atomic_pointer:
        pass
    void *pointer_swap(atomic_pointer *place, void *value)
    void offer_pages(void *start, size_t size)

cdef enum:
    MOST_BLOCKS = 4
    MOST_BYTES = 1 << 30

# What comes before the data of an array. Blocks that wait make a list, from the newest.
cdef struct Block:
    Block *older
    size_t size  # of the data that it has room for

# A thread takes the whole list to work on it. With no lock, a fork cannot catch one held.
cdef atomic_pointer spares
cdef PyDataMem_Handler handler = (
    <PyDataMem_Handler *>PyCapsule_GetPointer(<object>PyDataMem_DefaultHandler, b"mem_handler")
)[0]
cdef PyDataMemAllocator numpy = handler.allocator


cdef void drop(Block *spare) noexcept:
    cdef Block *older
    while spare:
        older = spare.older
        numpy.free(numpy.ctx, spare, sizeof(Block) + spare.size)
        spare = older


cdef void shelve(Block *newest) noexcept:
    """Keep as many as the limits allow."""
    cdef Block **link = &newest
    cdef size_t count = 0, total = 0
    while link[0] and count < MOST_BLOCKS and total + link[0].size <= MOST_BYTES:
        count, total, link = count + 1, total + link[0].size, &link[0].older
    drop(link[0])
    link[0] = NULL
    drop(<Block *>pointer_swap(&spares, newest))


cdef void *resize(void *context, void *data, size_t size) noexcept:
    cdef Block *block = <Block *>(
        numpy.realloc(context, <Block *>data - 1, sizeof(Block) + size) if data
        else numpy.malloc(context, sizeof(Block) + size)
    )
    if block == NULL:
        return NULL
    block.size = size
    return block + 1


cdef void *take(void *context, size_t size) noexcept:
    """The smallest block that is large enough, and at most twice that; or else a new one."""
    cdef Block *newest = <Block *>pointer_swap(&spares, NULL)
    cdef Block **link = &newest
    cdef Block **best = NULL
    cdef void *data
    while link[0]:
        if size <= link[0].size <= 2 * size and (best == NULL or link[0].size < best[0].size):
            best = link
        link = &link[0].older
    if best:
        data, best[0] = best[0] + 1, best[0].older
    else:
        data = resize(context, NULL, size)
    if data:
        shelve(newest)
        return data
    drop(newest)
    return resize(context, NULL, size)


cdef void *take_zeroed(void *context, size_t count, size_t size) noexcept:
    cdef void *data = take(context, count * size)
    return memset(data, 0, count * size) if data else NULL


cdef void give_back(void *_context, void *data, size_t _size) noexcept:
    if data == NULL:
        return
    cdef Block *block = <Block *>data - 1
    if LARGE_BYTES <= block.size <= MOST_BYTES:
        offer_pages(data, block.size)
        block.older = <Block *>pointer_swap(&spares, NULL)
        shelve(block)
    else:
        block.older = NULL
        drop(block)


strcpy(handler.name, b"fastact")
handler.allocator.malloc = take
handler.allocator.calloc = take_zeroed
handler.allocator.realloc = resize
handler.allocator.free = give_back
cdef object capsule = PyCapsule_New(&handler, b"mem_handler", NULL)


cdef object use_recycled_memory():
    previous = PyDataMem_GetHandler()
    if <PyObject *>previous == PyDataMem_DefaultHandler:
        PyDataMem_SetHandler(capsule)
    return previous


cdef int restore_allocator(previous) except -1:
    PyDataMem_SetHandler(previous)
    return 0
