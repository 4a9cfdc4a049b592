"""The activation layers of `fastact.nn`, computing with the NumPy formulas."""

from typing import Any

import fastact
from fastact import baselines, nn


def on_numpy(activation: nn.ActivationLike) -> nn.ActivationLayer:
    """A new layer with each activation swapped for its baseline."""
    layer: Any = nn.activation_layer(activation)
    if isinstance(layer, nn.Combined):
        layer.functions = list(map(_formula, layer.functions))
    elif isinstance(layer, nn.RReLU):
        layer.rectifier = baselines.get("prelu")
    elif isinstance(layer, nn.Fixed | nn.Learnable | nn.Gated):
        layer.function = _formula(layer.function)
    else:
        raise baselines.NoBaselineError(f"{layer!r} has no NumPy baseline")
    swapped: nn.ActivationLayer = layer
    return swapped


def _formula(function: Any) -> Any:
    """A user's (value, derivative) pair is NumPy already."""
    return baselines.get(function) if isinstance(function, fastact.Activation) else function
