"""What the formulas share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Out = Array | None
Param = float | Array

#: Up to this many elements, the number of NumPy calls decides the time.
FEW = 256
# `clip` starts 0.5 µs later than `np.maximum`, and then runs three times as fast.
_CLIP_FROM = 1500


def into(out: Out, scratch: Array) -> Array:
    """Where a formula's last step writes. Only that step touches `out`, so it may be an input."""
    return scratch if out is None else out


def positive_part(x: Array, out: Out = None) -> Array:
    """max(x, 0)."""
    return x.clip(0, np.inf, out=out) if x.size > _CLIP_FROM else np.maximum(x, 0, out=out)


def at_most(x: Array, bound: float) -> Array:
    return x.clip(-np.inf, bound) if x.size > _CLIP_FROM else np.minimum(x, bound)


def negative_part(x: Array) -> Array:
    """min(x, 0)."""
    return at_most(x, 0)


def is_one(parameter: Param) -> bool:
    """Whether a pass that scales by this parameter can be left out."""
    return not isinstance(parameter, np.ndarray) and parameter == 1


def is_fraction(parameter: Param) -> bool:
    """Whether a slope lets `np.maximum` choose the piece."""
    return not isinstance(parameter, np.ndarray) and 0 <= parameter <= 1


def times(scratch: Array, factor: Array, out: Out) -> Array:
    product: Array = np.multiply(scratch, factor, out=into(out, scratch))
    return product
