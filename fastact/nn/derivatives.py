"""The numerical check of a user's own derivative."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from fastact.nn.layer import Array

# From 0.02 to 7.9 on both sides, and never a round number, where a function may have a kink.
_POINTS = np.linspace(np.sqrt(2) / 10, 2.81, 24)[:, np.newaxis] ** 2 * [1, -1]
# Long steps suit a function that computes in float32, and short ones a function that bends fast.
_STEPS = (1e-2, 1e-3, 1e-5, 1e-7)
_RELATIVE_TOLERANCE = 1e-2
_ABSOLUTE_TOLERANCE = 2e-3


def check_derivative(
    name: str, value: Callable[[Array], Array], derivative: Callable[[Array], ArrayLike]
) -> None:
    """Raise ValueError unless `derivative` agrees with central differences of `value`."""
    points = _POINTS.reshape(-1, 1)
    with np.errstate(all="ignore"):
        slopes = np.hstack([(value(points + h) - value(points - h)) / (2 * h) for h in _STEPS])
        # Training gives both functions one array, so a value that overwrites it must fail here.
        value(shared := points.copy())
        claimed = np.broadcast_to(np.asarray(derivative(shared), np.float64), points.shape)
        known = np.isfinite(slopes).all(axis=1)
        scale = min(1, np.abs(slopes[known, 0]).max(initial=0))
        close = np.isclose(claimed, slopes, _RELATIVE_TOLERANCE, _ABSOLUTE_TOLERANCE * scale)
    for row in np.flatnonzero(known & ~close.any(axis=1)):
        raise ValueError(
            f"the derivative given for {name} is {claimed[row, 0]:.4g} at "
            f"x = {points[row, 0]:.4g}, but the slope there is {slopes[row, 1]:.4g}. "
            "Both functions must take x, act on each element alone and leave x as it is"
        )
