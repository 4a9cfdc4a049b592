"""What `list`, `plot` and `bench` take: anything that `fastact.get` or `fastact.nn` does."""

import copy
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, TypeAlias

import numpy as np

import fastact
from fastact import nn
from fastact.nn.labels import shortened
from fastact.nn.layer import Array

#: A layer stands only for what no single activation is, such as "relu+tanh" or "pelu".
Subject: TypeAlias = "fastact.Activation | nn.ActivationLayer"


def named(activations: Iterable["nn.ActivationLike"]) -> dict[str, Subject]:
    """Each activation once, under its label."""
    alone = isinstance(activations, str | fastact.Activation | nn.ActivationLayer)
    listed: Any = [activations] if alone else activations
    full = {_label(subject): subject for subject in map(_subject, listed)}
    return dict(zip(shortened(list(full)), full.values(), strict=True))


def _subject(activation: Any) -> Subject:
    if isinstance(activation, str | fastact.Activation):
        with suppress(ValueError):
            return fastact.get(activation)
    layer = nn.activation_layer(activation)
    if isinstance(layer, nn.Fixed | nn.Gated) and isinstance(layer.function, fastact.Activation):
        return layer.function
    return layer


def _label(subject: Subject) -> str:
    if isinstance(subject, fastact.Activation) and subject == fastact.catalog.get(subject.name):
        return subject.name
    try:
        return nn.activation_label(subject)
    except ValueError:
        # No layer can hold it, as with logsumexp.
        return repr(subject).removeprefix("fastact.").replace(".with_params", "")


def bind_layer(layer: nn.ActivationLayer, x: Array, dy: Array) -> tuple[nn.Buffers, nn.Calls]:
    """A copy of the layer bound to a matrix, with the parameters that it has or starts from."""
    if x.dtype not in (np.float32, np.float64):
        label = nn.activation_label(layer)
        raise ValueError(f"{label} is a layer, which computes in float32 or float64, not {x.dtype}")
    layer = copy.deepcopy(layer)
    if not hasattr(layer, "parameters"):
        nn.Network([layer], x.shape[1:], dtype=x.dtype, seed=0)
    buffers = nn.Buffers(x, np.empty_like(x), dy, np.empty_like(x), training=False)
    return buffers, layer.bind(buffers)
