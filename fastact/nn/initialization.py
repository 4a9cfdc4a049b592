"""Starting weights."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from fastact.nn.layer import Array, Setup, Shape

Init: TypeAlias = Literal["auto", "glorot"]

_MAX_GAIN = 10.0


def initial_weights(init: Init, shape: Shape, fan_in: int, fan_out: int, setup: Setup) -> Array:
    """Uniform weights of variance gain²/fan_in ("auto") or 2/(fan_in + fan_out) ("glorot")."""
    variances = {"auto": setup.gain**2 / fan_in, "glorot": 2 / (fan_in + fan_out)}
    if init not in variances:
        raise ValueError(f"init must be 'auto' or 'glorot', not {init!r}")
    limit = math.sqrt(3 * variances[init])
    return setup.rng.uniform(-limit, limit, shape)


def variance_preserving_gain(
    function: Callable[[Array], ArrayLike], name: str = "an activation"
) -> float:
    """1/√E[f(z)²] for a standard normal z, which carries unit variance from layer to layer.

    It is √2 for relu (He et al., "Delving Deep into Rectifiers") and 1 for selu (Klambauer et al.,
    "Self-Normalizing Neural Networks").
    """
    z = np.linspace(-8, 8, 1600)
    # On an axis of its own, z broadcasts against any parameter that fits a batch of images.
    squares = np.square(function(z.reshape(-1, 1, 1, 1, 1))).reshape(len(z), -1).mean(axis=1)
    mean_square = float(np.average(squares, weights=np.exp(-z * z / 2)))
    if not math.isfinite(mean_square):
        raise ValueError(f"{name} must be finite between -8 and 8")
    return 1 / max(math.sqrt(mean_square), 1 / _MAX_GAIN)
