"""From names to layers."""

from __future__ import annotations

import copy
import re
from collections.abc import Sequence
from typing import Any, TypeAlias

from fastact._formulas import is_definition
from fastact.nn.activations import (
    ActivationLayer,
    Fixed,
    Function,
    Gated,
    Learnable,
    RReLU,
    built_in_name,
    is_gate,
    is_pair,
    resolve,
)
from fastact.nn.checks import positive_integer
from fastact.nn.dense import Dense
from fastact.nn.initialization import Init
from fastact.nn.layer import Layer
from fastact.nn.parametric import Combined, Parametric

#: Whatever names an activation: text such as "elu(alpha=0.3)" or "relu+tanh", an activation, a
#: pair of functions (value, derivative), or an activation layer.
ActivationLike: TypeAlias = "Function | ActivationLayer"

# With a fixed parameter these would only repeat relu or leaky_relu.
LEARNED_BY_DEFINITION = ("prelu", "prelu_plus", "reblu")
_PREFIXES = re.compile(
    r"\s*(per[ _-]?channel[ _-]+)?(?:(fixed|learnable|parametric)[ _-]+)?(.*)",
    re.IGNORECASE | re.DOTALL,
)
# A plus that comes before a name and outside brackets: not that of "PReLU+" or "elu(alpha=1e+2)".
_PLUS = re.compile(r"\+\s*(?=[A-Za-z])(?![^()]*\))")
_PELU = re.compile(r"pelu\b", re.IGNORECASE)


def activation_layer(activation: ActivationLike) -> ActivationLayer:
    """A new layer for a name, an activation, a (value, derivative) pair or a layer to copy.

    prelu, prelu_plus, reblu and "pelu" learn their parameter, and rrelu samples its slopes.
    "learnable_swish" is `Learnable("swish")`, "parametric_tanh" is `Parametric("tanh")`,
    "fixed_prelu" is `Fixed("prelu")` and "relu+tanh" is `Combined(["relu", "tanh"])`.
    "per_channel_" in front of a name that learns gives each channel its own parameters.
    A definition goes where a name does, as in "learnable_snake(a=1)=x+sin(a*x)**2/a".
    """
    if isinstance(activation, ActivationLayer):
        return copy.deepcopy(activation)
    if not isinstance(activation, str):
        return _usual_layer(activation)
    per_channel, kind, name = _PREFIXES.split(activation)[1:4]
    layer = _named_layer((kind or "").lower(), name)
    if per_channel:
        if not isinstance(layer, Learnable | Combined):
            raise ValueError(f"{name} has nothing to learn per channel")
        layer.per_channel = True
    return layer


def _terms(name: str) -> list[str]:
    """The parts of a sum. A definition takes all that follows it, since its formula may add."""
    terms = [name]
    while not is_definition(terms[-1]) and _PLUS.search(terms[-1]):
        terms[-1:] = _PLUS.split(terms[-1], maxsplit=1)
    return terms


def _named_layer(kind: str, name: str) -> ActivationLayer:
    terms = _terms(name)
    if len(terms) > 1:
        if kind == "fixed":
            raise ValueError(f"{name} learns the scale of each term, so it cannot be fixed")
        return Combined(terms)
    if kind == "parametric":
        return Parametric(name)
    if kind:
        return Fixed(name) if kind == "fixed" else Learnable(name)
    return (
        Learnable(name[1:]) if _PELU.match(name) and not is_definition(name) else _usual_layer(name)
    )


def _usual_layer(activation: Function) -> ActivationLayer:
    function = resolve(activation)
    if built_in_name(function) in LEARNED_BY_DEFINITION:
        return Learnable(function)
    if built_in_name(function) == "rrelu":
        return RReLU(**function.defaults)
    return Gated(function) if is_gate(function) else Fixed(function)


def one_each(activation: Any, count: int) -> Sequence[ActivationLike]:
    """An activation for each of `count` hidden layers, from one for all or a list of them."""
    if is_pair(activation) or not isinstance(activation, list | tuple):
        return [activation] * count
    if len(activation) != count:
        raise ValueError(f"got {len(activation)} activations for {count} hidden layers")
    return list(activation)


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
    hidden = list(hidden)
    layers: list[Layer] = []
    for width, layer in zip(
        hidden, map(activation_layer, one_each(activation, len(hidden))), strict=True
    ):
        units = positive_integer("a layer's width", width) * layer.inputs_per_output
        layers += [Dense(units, init=init), layer]
    return [*layers, Dense(outputs, init=init)]
