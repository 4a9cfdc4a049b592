"""Look inside a multi-layer perceptron: its units' outputs, slopes and gradients."""

import numpy as np

from fastact import nn
from fastact.nn.layer import Array

#: A unit is dead if its slope is below this on every sample.
DEAD_SLOPE = 1e-6
#: A live unit is saturated if its slope is below this on `SATURATED_SHARE` of the samples.
FLAT_SLOPE = 0.02
SATURATED_SHARE = 0.9


def hidden_layers(network: nn.Network) -> dict[int, nn.ActivationLayer]:
    """The activation layers by their index."""
    layers = enumerate(network.layers)
    return {index: layer for index, layer in layers if isinstance(layer, nn.ActivationLayer)}


def layer_health(trainer: nn.Trainer, X: Array, y: Array) -> dict[str, Array]:
    """For each hidden layer: the shares of dead and of saturated units, and the gradient's norm.

    The gradient is that of the mean loss with respect to the weights that feed the layer.
    """
    batch = trainer.inspect(X, y)
    network, rows = trainer.network, []
    for index, layer in hidden_layers(network).items():
        gradient = network.layers[index - 1].parameters["weights"].gradient
        norm = np.linalg.norm(gradient.astype(float))
        rows.append((*_stuck_shares(layer, batch.outputs[index]), norm))
    return dict(zip(("dead", "saturated", "gradient_norm"), np.array(rows).T, strict=True))


def hidden_outputs(trainer: nn.Trainer, X: Array, y: Array) -> list[Array]:
    """Each hidden layer's activations, with a row per sample."""
    outputs = trainer.inspect(X, y).outputs
    return [outputs[index + 1] for index in hidden_layers(trainer.network)]


def _stuck_shares(layer: nn.ActivationLayer, inputs: Array) -> tuple[float, float]:
    if isinstance(layer, nn.Fixed | nn.Gated) and layer.function.kind != "elementwise":
        # A unit that depends on several inputs has no one slope.
        return np.nan, np.nan
    slopes = np.empty_like(inputs)
    buffers = nn.Buffers(inputs, np.empty_like(inputs), np.ones_like(inputs), slopes, False)
    calls = layer.bind(buffers)
    for call in (*calls.forward, *calls.input_gradient):
        call()
    dead = (np.abs(slopes) < DEAD_SLOPE).all(axis=0)
    flat = (np.abs(slopes) < FLAT_SLOPE).mean(axis=0) >= SATURATED_SHARE
    return float(dead.mean()), float((flat & ~dead).mean())
