"""Check a study's settings, and label its activations, before anything is trained."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, TypeAlias

import numpy as np

import fastact as fa
from fastact import nn
from fastact.nn.activations import is_pair
from fastact.nn.checks import positive_integer

Candidates: TypeAlias = "Iterable[nn.ActivationLike] | Mapping[str, nn.ActivationLike]"


def labelled(activations: Candidates) -> dict[str, nn.ActivationLike]:
    """Key each activation by its label. A mapping brings its own."""
    if isinstance(activations, Mapping):
        pairs = [(str(label), activation) for label, activation in activations.items()]
    else:
        alone = isinstance(activations, str | fa.Activation | nn.ActivationLayer)
        listed: Any = [activations] if alone or is_pair(activations) else activations
        pairs = [(_label(activation), activation) for activation in listed]
    require_distinct("activations", [label for label, _ in pairs])
    for _, activation in pairs:
        nn.activation_layer(activation)
    return dict(pairs)


def require_distinct(what: str, values: Iterable[object]) -> None:
    """Refuse an empty list, and a repeat, which would be counted as independent evidence."""
    listed = list(values)
    if not listed:
        raise ValueError(f"{what} must not be empty")
    for index, value in enumerate(listed):
        if value in listed[:index]:
            raise ValueError(f"{what} must differ, but {value!r} comes twice")


def seed_range(seed: int, count: int) -> range:
    """`count` seeds from `seed` on."""
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise ValueError(f"seed must be a whole number from 0 up, not {seed!r}")
    return range(seed, seed + positive_integer("seeds", count))


def _label(activation: nn.ActivationLike) -> str:
    if isinstance(activation, str):
        # Names such as "learnable_swish" are the trainer's and not the catalogue's.
        with suppress(ValueError):
            return str(fa.get(activation).name)
        return activation.lower()
    if isinstance(activation, nn.ActivationLayer):
        return repr(activation)
    if not isinstance(activation, fa.Activation):
        return nn.activation_layer(activation).name
    usual = fa.get(activation.name).defaults
    changed = ", ".join(
        f"{name}={value}"
        for name, value in activation.defaults.items()
        if not np.array_equal(value, usual[name])
    )
    return f"{activation.name}({changed})" if changed else activation.name
