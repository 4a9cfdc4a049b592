"""Between scikit-learn's lists of arrays and the layers of a network."""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence
from typing import Any

import numpy as np

from fastact import nn
from fastact.nn.builders import one_each
from fastact.nn.checks import all_finite
from fastact.nn.layer import Array, Shape
from fastact.nn.network import Chain


def new_network(
    X: Any, hidden: list[int], outputs: int, activation: Any, state: np.random.RandomState
) -> nn.Network:
    """Draw what scikit-learn draws, in its order, so that one seed gives one model in both."""
    dtype = np.float32 if X.dtype == np.float32 else np.float64
    layers = nn.mlp_layers(hidden, outputs, activation)
    network = nn.Network(layers, X.shape[1], dtype=dtype, seed=0)
    activations = layers[1::2]
    # The output layer goes by the last hidden activation, even one that no layer uses.
    last = activations[-1:] or [nn.activation_layer(activation or "identity")]
    for layer, following in zip(layers[::2], [*activations, *last], strict=True):
        weights, bias = layer.parameters["weights"].value, layer.parameters["bias"].value
        factor = 2 if getattr(following, "name", None) == "sigmoid" else 6
        limit = math.sqrt(factor / sum(weights.shape))
        weights[...] = state.uniform(-limit, limit, weights.shape)
        bias[...] = state.uniform(-limit, limit, bias.shape)
    for layer in activations:
        if isinstance(layer, nn.RReLU):
            layer.rng = np.random.default_rng(state.randint(2**31 - 1))
    return network


def views(chain: Chain) -> dict[str, list[Array]]:
    dense = chain.layers[::2]
    return {
        "coefs_": [layer.parameters["weights"].value for layer in dense],
        "intercepts_": [layer.parameters["bias"].value for layer in dense],
    }


def same_arrays(left: Sequence[Array], right: Sequence[Array]) -> bool:
    return len(left) == len(right) and all(map(operator.is_, left, right))


def chain_of(
    coefs: Sequence[Any],
    intercepts: Sequence[Any],
    activation: Any,
    kept: nn.Network | None,
    *,
    same_activation: bool,
) -> Chain:
    """`kept` if these are its arrays and activation, or else layers that read these arrays."""
    own_arrays = kept is not None and all(
        map(same_arrays, (coefs, intercepts), views(kept).values())
    )
    if kept is not None and own_arrays and same_activation:
        return kept
    if not 0 < len(coefs) == len(intercepts):
        raise ValueError(
            f"coefs_ has {len(coefs)} arrays and intercepts_ {len(intercepts)}, "
            "but each needs one for every layer"
        )
    dtype = kept.dtype if kept else _common_dtype([*coefs, *intercepts])
    activations = one_each(activation, len(coefs) - 1)
    layers: list[nn.Layer] = []
    shapes: list[Shape] = [np.shape(coefs[0])[:1]]
    for index, (weights, bias) in enumerate(zip(coefs, intercepts, strict=True)):
        dense = _dense(index, weights, bias, shapes[-1], dtype)
        layers.append(dense)
        shapes.append((dense.units,))
        if index < len(activations):
            at = len(layers)
            if kept and same_activation and kept.shapes[:-1][at : at + 1] == shapes[-1:]:
                layer, shape = kept.layers[at], kept.shapes[at + 1]
            else:
                layer, shape = _activation(activations[index], at, shapes[-1], kept)
            layers.append(layer)
            shapes.append(shape)
    if kept is not None and own_arrays and layers[1::2] == kept.layers[1::2]:
        return kept
    return Chain(layers, shapes, dtype)


def _common_dtype(arrays: list[Any]) -> np.dtype[Any]:
    single = all(getattr(array, "dtype", None) == np.float32 for array in arrays)
    return np.dtype(np.float32 if single else np.float64)


def _dense(index: int, weights: Any, bias: Any, inputs: Shape, dtype: np.dtype[Any]) -> nn.Dense:
    weights, bias = np.asarray(weights), np.asarray(bias)
    if weights.dtype.kind not in "biuf" or bias.dtype.kind not in "biuf":
        raise TypeError(
            f"coefs_[{index}] and intercepts_[{index}] must be dense arrays of real numbers, "
            f"not {weights.dtype} and {bias.dtype}"
        )
    if bias.ndim != 1 or weights.shape != (*inputs, len(bias)):
        raise ValueError(
            f"coefs_[{index}] and intercepts_[{index}] must have the shapes "
            f"({'m' if index == 0 else inputs[0]}, n) and (n,), "
            f"not {weights.shape} and {bias.shape}"
        )
    if not weights.dtype == bias.dtype == dtype:
        with np.errstate(over="ignore"):
            weights, bias = weights.astype(dtype), bias.astype(dtype)
    layer = nn.Dense(len(bias))
    layer.parameters = {
        "weights": nn.Parameter(weights, decays=True),
        "bias": nn.Parameter(np.ascontiguousarray(bias)),
    }
    return layer


def _activation(
    activation: Any, position: int, inputs: Shape, kept: nn.Network | None
) -> tuple[nn.Layer, Shape]:
    """The kept layer, with what it has learned, if it is this activation; else a new one."""
    layer = nn.activation_layer(activation)
    layer.parameters = {}
    shape = layer.build(nn.Setup(inputs, np.random.default_rng(position), 1.0))
    trained: Any = kept.layers[position] if kept and position < len(kept.layers) else None
    if trained is None or nn.activation_label(trained) != nn.activation_label(activation):
        return layer, shape
    if _parameter_shapes([trained]) != _parameter_shapes([layer]):
        raise ValueError(f"{trained!r} has learned a value for each unit, so their number is fixed")
    return trained, shape


def _parameter_shapes(layers: Sequence[nn.Layer]) -> list[dict[str, Shape]]:
    return [{name: it.value.shape for name, it in layer.parameters.items()} for layer in layers]


def laid_out_alike(network: nn.Network, other: nn.Network | None) -> bool:
    """Whether an optimiser's state for one suits the other."""
    return other is not None and _parameter_shapes(network.layers) == _parameter_shapes(
        other.layers
    )


def check_layers(network: nn.Network, activation: Any) -> None:
    """Refuse a network that `coefs_`, `intercepts_` and this activation cannot describe."""
    dense, between = network.layers[::2], network.layers[1::2]
    if len(dense) > len(between) and all(type(layer) is nn.Dense for layer in dense):
        wanted = map(nn.activation_label, one_each(activation, len(between)))
        found = (nn.activation_label(it) for it in between if isinstance(it, nn.ActivationLayer))
        if list(wanted) == list(found):
            return
    raise ValueError(
        f"network_ must be dense layers with the activation {activation!r} between them, "
        f"not {network.layers}"
    )


def check_sizes(chain: Chain, wanted: list[int]) -> None:
    """`wanted` counts the features, each hidden layer's units and the outputs."""
    found = [shape[0] for shape in (*chain.shapes[::2], chain.shapes[-1])]
    if found != wanted:
        raise ValueError(
            f"cannot go on training: coefs_ has layers of the sizes {found}, but X, "
            f"hidden_layer_sizes and y ask for {wanted}. Make them agree, or call fit with "
            "warm_start=False to start again"
        )
    check_finite(chain)


def check_finite(chain: Chain) -> None:
    for name, arrays in views(chain).items():
        for index, array in enumerate(arrays):
            if not all_finite(array):
                raise ValueError(f"{name}[{index}] has values that are not finite in {chain.dtype}")


def read_only_network(chain: Chain) -> nn.Network:
    network = nn.Network.copy_of(chain)
    for array in (network.values, *(parameter.value for parameter in network.parameters)):
        array.flags.writeable = False
    return network
