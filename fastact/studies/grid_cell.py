"""One cell of the grid: the paper's data, network and loss."""

import time
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np
from sklearn.datasets import make_blobs

import fastact as fa
from fastact import baselines, nn
from fastact.nn.layer import Array, Call
from fastact.studies.cells import Result

LOSSES = ("clipped", "logits")
BACKENDS = ("fastact", "numpy")
#: What Keras's ``validation_split=0.33`` leaves of 1,000 rows.
TRAINING_ROWS = 669
_KERAS_EPSILON = 1e-7

_Kernels = Callable[[Any], Any]


@cache
def blobs() -> tuple[Array, Array]:
    X, y = make_blobs(1000, n_features=2, centers=4, random_state=0)
    return X.astype(np.float32), y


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


class _Activation(nn.Fixed):
    """Keras 2's activation of that name, on either back end."""

    def __init__(self, name: str, kernels: _Kernels):
        super().__init__(fa.hard_sigmoid.with_params(slope=0.2) if name == "hard_sigmoid" else name)
        self.function = kernels(self.function)

    def gain(self) -> float:
        """Glorot's weights are the same for every activation."""
        return 1.0


def train_cell(hidden: str, output: str, seed: int, loss: str, backend: str, epochs: int) -> Result:
    """The running training accuracy of the last epoch, validation accuracy, and CPU seconds."""
    X, y = blobs()
    kernels: _Kernels = baselines.get if backend == "numpy" else fa.get
    # Each pair has its own random numbers, whatever else is in the grid.
    rng = np.random.default_rng([seed, *f"{hidden} {output}".encode()])
    # Keras 2 skips these two outputs and takes softmax cross-entropy of their logits.
    skipped = loss == "clipped" and output in ("sigmoid", "softmax")
    clipped = loss == "clipped" and not skipped
    head = _Activation(output, kernels)

    def count_right(outputs: Array, labels: Array) -> int:
        scores = head.function(outputs) if skipped else outputs
        return int(np.sum(scores.argmax(axis=1) == labels))

    # The thread's own CPU time does not count other cells that share the machine.
    started = time.thread_time()
    layers = nn.mlp_layers((64, 64), 4, _Activation(hidden, kernels), init="glorot")
    network = nn.Network(layers if skipped else [*layers, head], 2, seed=rng)
    criterion = (ClippedCrossEntropy if clipped else _CrossEntropy)(kernels)
    trainer = nn.Trainer(network, criterion, nn.Adam(epsilon=_KERAS_EPSILON), seed=rng)
    data = trainer.check(X[:TRAINING_ROWS], y[:TRAINING_ROWS])
    right: list[int] = []
    try:
        for _ in range(epochs - 1):
            trainer.run_epoch(data)
        trainer.run_epoch(
            data,
            after_step=lambda batch: right.append(count_right(batch.outputs[-1], batch.targets)),
        )
    except nn.DivergenceError:
        return dict.fromkeys(("train_accuracy", "validation_accuracy", "seconds"), np.nan)
    seconds = time.thread_time() - started

    held_out = y[TRAINING_ROWS:]
    with np.errstate(all="ignore"):
        validated = count_right(network.predict(X[TRAINING_ROWS:]), held_out)
    return {
        "train_accuracy": sum(right) / TRAINING_ROWS,
        "validation_accuracy": validated / len(held_out),
        "seconds": seconds,
    }
