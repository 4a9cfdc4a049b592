"""From layers back to names."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

import fastact as fa
from fastact.nn.activations import Fixed, Gated, Learnable, RReLU, UserFunction, built_in_name
from fastact.nn.builders import LEARNED_BY_DEFINITION, ActivationLike, activation_layer
from fastact.nn.parametric import Combined, Parametric

_LONGEST_VALUE = 30


def activation_label(activation: ActivationLike) -> str:
    """A short name for anything that `activation_layer` takes, which that reads back.

    Equal layers get one label however they are written, and different layers different ones.
    The labels of your own functions and of long arrays hold a checksum, or a formula that has no
    name, and do not read back. Nor do `Learnable`'s options. Your own class gives its `repr`.

    >>> activation_label("Leaky ReLU"), activation_label(fa.elu.with_params(0.3))
    ('leaky_relu', 'elu(alpha=0.3)')
    >>> activation_label(Combined(["ReLU", "tanh"], per_channel=True))
    'per_channel_relu+tanh'
    """
    layer: Any = activation_layer(activation)
    kind = type(layer)
    if kind in (Combined, Parametric):
        label = "+".join(map(_function_label, layer.functions))
        if len(layer.functions) == 1:
            label = f"parametric_{label}"
    elif kind is RReLU:
        label = _function_label(layer._inference.function)
    elif kind in (Fixed, Gated, Learnable):
        label = _prefix(kind, layer.function) + _function_label(layer.function)
        if kind is Learnable and layer.options():
            label += f"[{layer.options().removeprefix(', ')}]"
    else:
        return repr(layer)
    return f"per_channel_{label}" if getattr(layer, "per_channel", False) else label


def shortened(labels: Sequence[str]) -> list[str]:
    """Drop the checksums after the names of users' functions, unless two then look alike."""
    short = [re.sub(r"(?<=\w)#[0-9a-f]{6}", "", label) for label in labels]
    return short if len(set(short)) == len(short) else list(labels)


def _prefix(kind: type, function: Any) -> str:
    name = built_in_name(function)
    if kind is not Learnable:
        return "fixed_" if name in (*LEARNED_BY_DEFINITION, "rrelu") else ""
    if name == "elu":
        return "p"
    return "" if name in LEARNED_BY_DEFINITION else "learnable_"


def _function_label(function: Any) -> str:
    if isinstance(function, UserFunction):
        # Lambdas share a name, so a function is known by its values.
        points = np.geomspace(1e-3, 1e3, 100)[:, np.newaxis] * [-1, 1]
        with np.errstate(all="ignore"):
            values = " ".join(f"{value:.6g}" for value in function(points).flat)
        return f"{function.name if function.name.isidentifier() else 'custom'}#{_checksum(values)}"
    if name := built_in_name(function):
        usual = fa.catalog[name].defaults
    elif function.name == function.formula:
        name, usual = f"[{function.formula}]", {}
    else:
        name, usual = f"{function.name}#{_checksum(function.formula)}", {}
    changed = ", ".join(
        f"{parameter}={_value_label(value)}"
        for parameter, value in function.defaults.items()
        if parameter not in usual or not np.array_equal(value, usual[parameter])
    )
    return f"{name}({changed})" if changed else str(name)


def _value_label(value: Any) -> str:
    plain = value if isinstance(value, tuple) else np.asarray(value).tolist()
    text = repr(plain).removesuffix(".0")
    return text if len(text) <= _LONGEST_VALUE else f"#{_checksum(text)}"


def _checksum(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:6]
