"""From names to layers."""

from __future__ import annotations

import copy
import re
from collections.abc import Sequence
from typing import Any, TypeAlias

import fastact as fa
from fastact.nn.activations import (
    ActivationLayer,
    Fixed,
    Function,
    Gated,
    Learnable,
    RReLU,
    is_gate,
    is_pair,
    resolve,
)
from fastact.nn.dense import Dense
from fastact.nn.initialization import Init
from fastact.nn.layer import Layer, positive_integer
from fastact.nn.parametric import Parametric

ActivationLike: TypeAlias = "Function | ActivationLayer"

# With a fixed parameter these would only repeat relu or leaky_relu.
_LEARNED_BY_DEFINITION = ("prelu", "prelu_plus", "reblu")
_PREFIXED_NAME = re.compile(r"(learnable|parametric)[ _-]+(.+)", re.IGNORECASE)


def activation_layer(activation: ActivationLike) -> ActivationLayer:
    """A new layer for a name, a catalogue entry, a (value, derivative) pair or a layer to copy.

    prelu, prelu_plus, reblu and "pelu" learn their parameter, and rrelu samples its slopes.
    "learnable_swish" is `Learnable("swish")` and "parametric_tanh" is `Parametric("tanh")`.
    """
    if isinstance(activation, ActivationLayer):
        return copy.deepcopy(activation)
    if isinstance(activation, str):
        if activation.lower() == "pelu":
            return Learnable("elu")
        if match := _PREFIXED_NAME.fullmatch(activation):
            return Learnable(match[2]) if match[1].lower() == "learnable" else Parametric(match[2])
    function = resolve(activation)
    if isinstance(function, fa.Activation):
        if function.name in _LEARNED_BY_DEFINITION:
            return Learnable(function)
        if function.name == "rrelu":
            return RReLU(**function.defaults)
        if is_gate(function):
            return Gated(function)
    return Fixed(activation)


def mlp_layers(
    hidden: Sequence[int],
    outputs: int,
    activation: ActivationLike | Sequence[ActivationLike] = "relu",
    *,
    init: Init = "auto",
) -> list[Layer]:
    """Dense layers of the `hidden` widths, each with its activation, then a linear output layer.

    `activation` is one for all the hidden layers, or a list with one for each.
    """
    one_each = isinstance(activation, list | tuple) and not is_pair(activation)
    activations: Any = activation if one_each else [activation] * len(hidden)
    if len(activations) != len(hidden):
        raise ValueError(f"got {len(activations)} activations for {len(hidden)} hidden layers")
    layers: list[Layer] = []
    for width, layer in zip(hidden, map(activation_layer, activations), strict=True):
        units = positive_integer("a layer's width", width) * layer.inputs_per_output
        layers += [Dense(units, init=init), layer]
    return [*layers, Dense(outputs, init=init)]
