"""Checks of what users pass in."""

from __future__ import annotations

import math

import numpy as np

from fastact.nn.layer import Array


def all_finite(array: Array) -> bool:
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
