"""The data movement of convolution and pooling, on contiguous channels-last images.

NumPy would walk these windows a few channels at a time, and in several passes.
"""

from cython cimport floating
from libc.stdint cimport int32_t
from libc.string cimport memcpy, memset


cdef Py_ssize_t _positions(Py_ssize_t length, Py_ssize_t size, Py_ssize_t stride) except -1:
    if size < 1 or stride < 1 or size > length:
        raise ValueError(f"no window of {size} with stride {stride} fits in {length} pixels")
    return (length - size) // stride + 1


cdef inline void _copy(floating *target, const floating *source, Py_ssize_t count) noexcept nogil:
    # Three RGB pixels are too short to repay a call; a constant length compiles to three moves.
    if count == 9:
        memcpy(target, source, 9 * sizeof(floating))
    else:
        memcpy(target, source, count * sizeof(floating))


def gather_patches(
    const floating[:, :, :, ::1] images,
    Py_ssize_t size,
    Py_ssize_t stride,
    floating[:, ::1] patches,
):
    """Write each size × size window as a row of `patches`, then a 1 that multiplies the bias."""
    cdef Py_ssize_t rows = _positions(images.shape[1], size, stride)
    cdef Py_ssize_t columns = _positions(images.shape[2], size, stride)
    cdef Py_ssize_t run = size * images.shape[3]
    cdef Py_ssize_t image, row, column, line
    if patches.shape[0] != images.shape[0] * rows * columns or patches.shape[1] != size * run + 1:
        raise ValueError("the patches do not match the images")
    cdef floating *patch = &patches[0, 0]
    with nogil:
        for image in range(images.shape[0]):
            for row in range(rows):
                for column in range(columns):
                    for line in range(size):
                        _copy(patch, &images[image, row * stride + line, column * stride, 0], run)
                        patch += run
                    patch[0] = 1
                    patch += 1


def scatter_patches(
    const floating[:, ::1] patches,
    Py_ssize_t size,
    Py_ssize_t stride,
    floating[:, :, :, ::1] images,
):
    """Set each pixel to the sum of its entries in `patches`, which has no column for the bias."""
    cdef Py_ssize_t rows = _positions(images.shape[1], size, stride)
    cdef Py_ssize_t columns = _positions(images.shape[2], size, stride)
    cdef Py_ssize_t run = size * images.shape[3]
    cdef Py_ssize_t pixels = images.shape[1] * images.shape[2] * images.shape[3]
    cdef Py_ssize_t image, row, column, line, index
    if patches.shape[0] != images.shape[0] * rows * columns or patches.shape[1] != size * run:
        raise ValueError("the patches do not match the images")
    cdef const floating *patch = &patches[0, 0]
    cdef floating *target
    with nogil:
        for image in range(images.shape[0]):
            memset(&images[image, 0, 0, 0], 0, pixels * sizeof(floating))
            for row in range(rows):
                for column in range(columns):
                    for line in range(size):
                        target = &images[image, row * stride + line, column * stride, 0]
                        for index in range(run):
                            target[index] += patch[index]
                        patch += run


cdef int _check_pooled(
    const Py_ssize_t *shape, Py_ssize_t size, const Py_ssize_t *pooled
) except -1:
    if (
        pooled[0] != shape[0]
        or pooled[1] != _positions(shape[1], size, size)
        or pooled[2] != _positions(shape[2], size, size)
        or pooled[3] != shape[3]
    ):
        raise ValueError("the pooled shape does not match the images")
    return 0


cdef inline void _keep_larger(
    const floating *pixel, int32_t place, floating *best, int32_t *winner, Py_ssize_t channels
) noexcept nogil:
    # Selections and not branches, so that the loop vectorises.
    cdef Py_ssize_t channel
    cdef floating value, held
    cdef int32_t wins
    for channel in range(channels):
        value, held = pixel[channel], best[channel]
        wins = (value > held) | (value != value)
        best[channel] = value if wins else held
        winner[channel] += (place - winner[channel]) & -wins


def max_pool(
    const floating[:, :, :, ::1] images,
    Py_ssize_t size,
    floating[:, :, :, ::1] pooled,
    int32_t[:, :, :, ::1] winners,
):
    """Write each window's maximum, and its place in the window. NaN wins; so does a tie's first."""
    _check_pooled(images.shape, size, pooled.shape)
    _check_pooled(images.shape, size, winners.shape)
    cdef Py_ssize_t channels = images.shape[3]
    cdef Py_ssize_t image, row, column, down, across
    cdef floating *best
    cdef int32_t *winner
    with nogil:
        for image in range(pooled.shape[0]):
            for row in range(pooled.shape[1]):
                for column in range(pooled.shape[2]):
                    best = &pooled[image, row, column, 0]
                    winner = &winners[image, row, column, 0]
                    _copy(best, &images[image, row * size, column * size, 0], channels)
                    memset(winner, 0, channels * sizeof(int32_t))
                    for down in range(size):
                        for across in range(down == 0, size):
                            _keep_larger(
                                &images[image, row * size + down, column * size + across, 0],
                                <int32_t>(down * size + across),
                                best,
                                winner,
                                channels,
                            )


cdef inline void _route(
    const floating *pooled, const int32_t *winner, int32_t place, floating *pixel, Py_ssize_t count
) noexcept nogil:
    cdef Py_ssize_t channel
    cdef floating value
    for channel in range(count):
        value = pooled[channel]
        pixel[channel] = value if winner[channel] == place else 0


def max_unpool(
    const floating[:, :, :, ::1] pooled,
    const int32_t[:, :, :, ::1] winners,
    Py_ssize_t size,
    floating[:, :, :, ::1] images,
):
    """Put each pooled value at its winner's place, and zero at every other pixel."""
    _check_pooled(images.shape, size, pooled.shape)
    _check_pooled(images.shape, size, winners.shape)
    cdef Py_ssize_t pixels = images.shape[1] * images.shape[2] * images.shape[3]
    cdef Py_ssize_t image, row, column, down, across
    with nogil:
        for image in range(pooled.shape[0]):
            if images.shape[1] % size or images.shape[2] % size:
                memset(&images[image, 0, 0, 0], 0, pixels * sizeof(floating))
            for row in range(pooled.shape[1]):
                for down in range(size):
                    for column in range(pooled.shape[2]):
                        for across in range(size):
                            _route(
                                &pooled[image, row, column, 0],
                                &winners[image, row, column, 0],
                                <int32_t>(down * size + across),
                                &images[image, row * size + down, column * size + across, 0],
                                images.shape[3],
                            )
