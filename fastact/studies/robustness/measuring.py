"""The networks of the robustness study: their activations, their training and their scores."""

import math
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from fastact import nn
from fastact.nn.layer import Array
from fastact.studies.cells import Result
from fastact.studies.datasets import Samples, as_samples, load
from fastact.studies.probes import hidden_layers
from fastact.studies.robustness.attack import attacked_accuracy, pgd
from fastact.studies.splits import hold_out, shuffled_order

#: One part in this many is the test set.
TEST_PARTS = 4
#: Where each layer's shape is recorded.
SHAPE_POINTS = np.linspace(-4, 4, 81)

_TRAINING_ATTACK_STEPS = 5


class Protocol(NamedTuple):
    """The settings that every network is trained and attacked with."""

    epochs: int
    epsilon: float
    per_channel: bool


def make_layer(
    activation: nn.ActivationLike, learnable: bool, per_channel: bool = False
) -> nn.ActivationLayer:
    """A layer that learns its shape, or one that stays as the learning one starts."""
    layer = _learning_layer(activation)
    if learnable:
        layer.per_channel |= per_channel
        return layer
    terms = layer.functions if isinstance(layer, nn.Combined) else [layer.function]
    if len(terms) == 1:
        return nn.Fixed(terms[0])
    return nn.Fixed((partial(_mean, terms), partial(_mean, [f.derivative for f in terms])))


def _learning_layer(activation: nn.ActivationLike) -> nn.Learnable | nn.Combined:
    layer = nn.activation_layer(activation)
    if isinstance(layer, nn.Learnable | nn.Combined):
        return layer
    if isinstance(layer, nn.RReLU):
        # Its shape is the one that it predicts with.
        layer = nn.Fixed(nn.activation_label(layer))
    function = getattr(layer, "function", None)
    if function is None:
        raise ValueError(f"{layer!r} is a layer of its own kind, so it has no learnable form")
    if function.kind != "elementwise":
        raise ValueError(f"{function.name} is not element-wise, so it has no shape to learn")
    return nn.Learnable(function) if getattr(function, "learnable", ()) else nn.Parametric(function)


def _mean(functions: Sequence[Callable[[Array], Array]], x: Array) -> Any:
    return sum(function(x) for function in functions) / len(functions)


def load_digits() -> Samples:
    """scikit-learn's 8 × 8 digits, with pixels from 0 to 1."""
    X, y = load("digits")
    return as_samples(X, y)._replace(features=(X / 16).astype(np.float32))


def split(digits: Samples, seed: int) -> list[tuple[Array, Array]]:
    """The training and the test images, each with their labels and sorted by them."""
    parts = hold_out(shuffled_order(digits, np.random.default_rng(seed)), TEST_PARTS)
    return [(digits.features[rows], digits.targets[rows]) for rows in parts]


def train(
    training: tuple[Array, Array],
    hidden: Sequence[int],
    layer: nn.ActivationLike,
    *,
    epochs: int,
    epsilon: float,
    seed: int,
) -> nn.Trainer:
    """Train on images attacked within `epsilon`, or on clean ones if it is 0."""
    weights_rng, order_rng, attack_rng = np.random.default_rng(seed).spawn(3)
    network = nn.Network(nn.mlp_layers(hidden, 10, layer), training[0].shape[1], seed=weights_rng)
    trainer = nn.Trainer(network, nn.CrossEntropy(), nn.Adam(), batch_size=64, seed=order_rng)

    def attack(batch: nn.Batch) -> None:
        batch.inputs[...] = pgd(
            trainer, batch.inputs, batch.targets, epsilon, _TRAINING_ATTACK_STEPS, attack_rng
        )

    data = trainer.check(*training)
    for epoch in range(epochs):
        # A rate that falls to zero keeps the last step's noise out of the comparison.
        trainer.optimizer.learning_rate = 0.01 * (1 - epoch / epochs)
        trainer.run_epoch(data, before_step=attack if epsilon else None)
    return trainer


def measure(
    digits: Samples,
    protocol: Protocol,
    activation: nn.ActivationLike,
    learnable: bool,
    adversarial: bool,
    width: int,
    depth: int,
    seed: int,
) -> Result:
    """Train one network. Its scores and shapes are NaN if it diverges."""
    start = time.thread_time()
    training, (X, y) = split(digits, seed)
    layer = make_layer(activation, learnable, protocol.per_channel)
    epsilon = protocol.epsilon if adversarial else 0
    try:
        trainer = train(
            training, [width] * depth, layer, epochs=protocol.epochs, epsilon=epsilon, seed=seed
        )
    except nn.DivergenceError:
        clean = attacked = math.nan
        shapes = [np.full(SHAPE_POINTS.shape, np.nan)] * depth
    else:
        with np.errstate(all="ignore"):
            clean = np.mean(trainer.network.predict(X).argmax(axis=1) == y)
            rng = np.random.default_rng(seed)
            attacked = attacked_accuracy(trainer, X, y, protocol.epsilon, rng)
            layers = hidden_layers(trainer.network).values()
            shapes = [layer.curve(SHAPE_POINTS).mean(axis=1) for layer in layers]
    return {
        "clean_accuracy": clean,
        "attacked_accuracy": attacked,
        "diverged": math.isnan(clean),
        "seconds": time.thread_time() - start,
        "shapes": shapes,
    }
