"""Arrays that start on a cache line."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import DTypeLike

from fastact.nn._steps import address
from fastact.nn.layer import Array, Shape

CACHE_LINE = 64


def aligned_empty(shape: Shape, dtype: DTypeLike) -> Array:
    """`np.empty` on a cache line, which makes vector loads and stores cheaper."""
    storage = np.empty(math.prod(shape) * np.dtype(dtype).itemsize + CACHE_LINE, np.uint8)
    return np.ndarray(shape, dtype, storage, -address(storage) % CACHE_LINE)


def aligned_copy(array: Array) -> Array:
    result = aligned_empty(array.shape, array.dtype)
    result[...] = array
    return result
