"""Checks of what users pass in."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


def all_finite(array: NDArray[Any]) -> bool:
    """`np.isfinite(array).all()` with no temporary of the array's size."""
    if array.dtype.kind != "f" or not array.size:
        return True
    if array.dtype == np.float16:
        # NumPy compares halves one by one. As integers, NaN lies beyond the infinity of its sign.
        return bool(array.view(np.int16).max() < 0x7C00 and array.view(np.uint16).max() < 0xFC00)
    if array.dtype.char in "fd" and array.dtype.isnative and array.flags.forc:
        # BLAS reads fastest. Only overflow makes it raise a false alarm.
        flat = array.ravel("K")
        with np.errstate(all="ignore"):
            if math.isfinite(flat.dot(flat)):
                return True
    return math.isfinite(array.min()) and math.isfinite(array.max())


def positive_integer(name: str, value: object) -> int:
    if isinstance(value, bool) or not isinstance(value, int | np.integer) or value < 1:
        raise ValueError(f"{name} must be a positive integer, not {value!r}")
    return int(value)


def largest_finite(array: NDArray[Any]) -> float:
    return float(np.finfo(array.dtype).max)


def load_into(target: NDArray[Any], source: ArrayLike, name: str, *, finite: bool) -> None:
    """Copy an array of the same shape, or one number, into `target`. A refusal changes nothing."""
    if source is target:
        return
    array = np.asarray(source)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name} must be real numbers, not {array.dtype}")
    if array.shape not in (target.shape, ()):
        raise ValueError(f"{name} must have shape {target.shape}, not {array.shape}")
    with np.errstate(over="ignore"):
        array = array.astype(target.dtype, copy=False)
    if finite and not all_finite(array):
        raise ValueError(f"{name} must be finite in {target.dtype}")
    target[...] = array
