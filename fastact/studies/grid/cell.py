"""One network of the grid: how it is built, trained and timed."""

import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

import fastact as fa
from fastact import baselines, nn
from fastact.baselines.layers import on_numpy
from fastact.nn.layer import Array, Call
from fastact.studies.cells import Result
from fastact.studies.grid.paper import ON_LOGITS, TRAINING_ROWS, blobs

LOSSES = ("clipped", "logits")
BACKENDS = ("fastact", "numpy")
_KERAS_EPSILON = 1e-7
# The thread's own CPU time leaves out other work, but Windows counts it in steps of 16 ms.
_clock = time.perf_counter if sys.platform == "win32" else time.thread_time

_Kernels = Callable[[Any], Any]


class Split(NamedTuple):
    """Inputs and class indices to train on, and the same to validate on."""

    X: Array
    y: Array
    held_out_X: Array
    held_out_y: Array
    classes: int


def paper_split() -> Split:
    (X, y), cut = blobs(), TRAINING_ROWS
    return Split(X[:cut], y[:cut], X[cut:], y[cut:], 4)


class Protocol(NamedTuple):
    """What the networks of a grid have in common."""

    split: Split
    loss: str = "clipped"
    widths: Sequence[int] = (64, 64)
    batch_size: int = 32


class Named(NamedTuple):
    label: str
    activation: nn.ActivationLike


class _CrossEntropy(nn.CrossEntropy):
    """Softmax cross-entropy on either back end."""

    def __init__(self, kernels: _Kernels):
        self.kernels = kernels

    def bind(self, outputs: Array, targets: Array, losses: Array, gradient: Array) -> Call:
        with_grad = self.kernels("softmax_cross_entropy").with_grad
        return partial(with_grad, outputs, targets, out=(losses, gradient))


class ClippedCrossEntropy(_CrossEntropy):
    """Keras 2's loss on outputs a that it takes for probabilities: −log(p[y]/Σp).

    p = clip(a, 1e-7, 1 − 1e-7), so no gradient passes where an output is outside (0, 1).
    """

    def bind(self, outputs: Array, targets: Array, losses: Array, gradient: Array) -> Call:
        clip = self.kernels(
            fa.hard_tanh.with_params(lower=_KERAS_EPSILON, upper=1 - _KERAS_EPSILON)
        )
        clipped, logs, slopes = (np.empty_like(outputs) for _ in range(3))
        cross_entropy = super().bind(logs, targets, losses, slopes)

        def evaluate() -> None:
            clip(outputs, out=clipped)
            np.log(clipped, logs)
            cross_entropy()
            np.divide(slopes, clipped, slopes)
            clip.backward(outputs, slopes, out=gradient)

        return evaluate


def _skipped(output: Named, protocol: Protocol) -> fa.Activation | None:
    """The output activation, if the loss leaves it out. A user's label has no say in that."""
    name = nn.activation_label(output.activation)
    return fa.get(name) if protocol.loss == "clipped" and name in ON_LOGITS else None


def new_trainer(
    hidden: Named, output: Named, seed: int, protocol: Protocol, backend: str
) -> nn.Trainer:
    split, loss, widths, batch_size = protocol
    kernels: _Kernels = baselines.get if backend == "numpy" else fa.get
    layer_for = on_numpy if backend == "numpy" else nn.activation_layer
    # Each pair has its own random numbers, whatever else is in the grid.
    rng = np.random.default_rng([seed, *f"{hidden.label} {output.label}".encode()])
    head = layer_for(output.activation)
    units = split.classes * head.inputs_per_output
    layers = nn.mlp_layers(widths, units, layer_for(hidden.activation), init="glorot")
    skipped = _skipped(output, protocol) is not None
    network = nn.Network(layers if skipped else [*layers, head], split.X.shape[1], seed=rng)
    criterion = ClippedCrossEntropy if loss == "clipped" and not skipped else _CrossEntropy
    optimizer = nn.Adam(epsilon=_KERAS_EPSILON)
    return nn.Trainer(network, criterion(kernels), optimizer, batch_size=batch_size, seed=rng)


def train_cell(
    hidden: Named, output: Named, seed: int, protocol: Protocol, backend: str, epochs: int
) -> Result:
    """The running training accuracy of the last epoch, validation accuracy, and CPU seconds."""
    trainer, split = new_trainer(hidden, output, seed, protocol, backend), protocol.split
    skipped = _skipped(output, protocol)

    def count_right(outputs: Array, labels: Array) -> int:
        scores = outputs if skipped is None else skipped(outputs)
        return int(np.sum(scores.argmax(axis=1) == labels))

    data = trainer.check(split.X, split.y)
    right: list[int] = []
    started = _clock()
    try:
        for _ in range(epochs - 1):
            trainer.run_epoch(data)
        trainer.run_epoch(
            data,
            after_step=lambda batch: right.append(count_right(batch.outputs[-1], batch.targets)),
        )
    except nn.DivergenceError:
        return dict.fromkeys(("train_accuracy", "validation_accuracy", "seconds"), np.nan)
    seconds = _clock() - started
    with np.errstate(all="ignore"):
        validated = count_right(trainer.network.predict(split.held_out_X), split.held_out_y)
    return {
        "train_accuracy": sum(right) / len(split.y),
        "validation_accuracy": validated / len(split.held_out_y),
        "seconds": seconds,
    }


def time_cell(
    hidden: Named, output: Named, seed: int, protocol: Protocol, epochs: int, repeat: int
) -> Result:
    """Seconds an epoch on each back end. NaN if it diverges, or if NumPy lacks the activation."""
    seconds = dict.fromkeys(BACKENDS, np.nan)
    rows = len(protocol.split.y)
    for backend in BACKENDS[:: -1 if repeat % 2 else 1]:
        try:
            trainer = new_trainer(hidden, output, seed, protocol, backend)
            data = trainer.check(protocol.split.X, protocol.split.y)
            # A full batch and the short last one make the buffers, which is done only once.
            warm_up = min(rows, protocol.batch_size + rows % protocol.batch_size)
            trainer.run_epoch(data, order=np.arange(warm_up))
            started = _clock()
            for _ in range(epochs):
                trainer.run_epoch(data)
        except (nn.DivergenceError, baselines.NoBaselineError):
            continue
        seconds[backend] = (_clock() - started) / epochs
    return seconds
