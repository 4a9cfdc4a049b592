"""What the formulas share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Out = Array | None
Param = float | Array


def into(out: Out, scratch: Array) -> Array:
    """Where a formula's last step writes. Only that step touches `out`, so it may be an input."""
    return scratch if out is None else out


def positive_part(x: Array, out: Out = None) -> Array:
    """max(x, 0). With a scalar bound, `clip` is three times faster than `np.maximum`."""
    return x.clip(0, np.inf, out=out)


def negative_part(x: Array) -> Array:
    """min(x, 0)."""
    return x.clip(-np.inf, 0)


def is_one(parameter: Param) -> bool:
    """Whether a pass that scales by this parameter can be left out."""
    return not isinstance(parameter, np.ndarray) and parameter == 1


def is_fraction(parameter: Param) -> bool:
    """Whether a slope lets `np.maximum` choose the piece."""
    return not isinstance(parameter, np.ndarray) and 0 <= parameter <= 1
