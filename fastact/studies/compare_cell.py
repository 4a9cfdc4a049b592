"""One cell of `compare`: train one activation on one split, and measure it."""

import math
import time
from typing import NamedTuple

import numpy as np
from sklearn.metrics import r2_score
from sklearn.preprocessing import StandardScaler

from fastact import nn
from fastact.nn.layer import Array
from fastact.studies.cells import Result
from fastact.studies.datasets import Samples
from fastact.studies.probes import hidden_outputs, layer_health
from fastact.studies.splits import cross_validation

_PATIENCE = 20
# Cross-entropy creeps down for ever on separable classes, so it must fall by more to count.
_LEAST_IMPROVEMENT = {"classification": 1e-3, "regression": 1e-4}
_PROBED_SAMPLES = 1024
_HISTOGRAM_BINS = 40


class Protocol(NamedTuple):
    """The settings that every activation is trained with."""

    hidden: tuple[int, ...]
    folds: int
    epochs: int
    batch_size: int
    learning_rate: float


class _Part(NamedTuple):
    X: Array
    y: Array


def measure(
    samples: Samples, protocol: Protocol, activation: nn.ActivationLike, seed: int, fold: int
) -> Result:
    """The split, the batches and the draw of the weights depend on `seed` and `fold` alone."""
    training, validation, test = _split(samples, protocol.folds, seed, fold)
    weights_rng, order_rng, probe_rng = np.random.default_rng([seed, fold + 1]).spawn(3)
    classifying = samples.task == "classification"
    outputs = samples.targets.max() + 1 if classifying else samples.targets.shape[1]
    layers = nn.mlp_layers(protocol.hidden, outputs, activation)
    trainer = nn.Trainer(
        nn.Network(layers, training.X.shape[1], seed=weights_rng),
        nn.CrossEntropy() if classifying else nn.SquaredError(),
        nn.Adam(protocol.learning_rate),
        batch_size=protocol.batch_size,
        seed=order_rng,
    )
    rows = probe_rng.permutation(len(training.y))[:_PROBED_SAMPLES]
    probe = _Part(training.X[rows], training.y[rows])

    # Overflow is reported as divergence.
    with np.errstate(all="ignore"):
        initial_norms = layer_health(trainer, *probe)["gradient_norm"]
        result = _train(
            trainer, training, validation, protocol.epochs, _LEAST_IMPROVEMENT[samples.task]
        )
        predicted = trainer.network.predict(test.X)
        result["diverged"] |= not np.isfinite(predicted).all()
        if result["diverged"]:
            result["score"] = math.nan
        elif classifying:
            result["score"] = np.mean(predicted.argmax(axis=1) == test.y)
        else:
            result["score"] = r2_score(test.y, predicted.astype(float))
        result |= layer_health(trainer, *probe)
        counts, edges = zip(*map(_histogram, hidden_outputs(trainer, *probe)), strict=True)
    return {**result, "initial_gradient_norm": initial_norms, "counts": counts, "edges": edges}


def _split(samples: Samples, folds: int, seed: int, fold: int) -> list[_Part]:
    """Training, validation and test parts, standardised by the first one's statistics."""
    parts = cross_validation(samples, folds, seed, fold)

    def standardised(values: Array) -> list[Array]:
        scaler = StandardScaler().fit(values[parts[0]])
        return [scaler.transform(values[rows], copy=False).astype(np.float32) for rows in parts]

    if samples.task == "regression":
        targets = standardised(samples.targets)
    else:
        targets = [samples.targets[rows] for rows in parts]
    return list(map(_Part, samples.prepared(*parts), targets))


def _train(
    trainer: nn.Trainer, training: _Part, validation: _Part, epochs: int, tolerance: float
) -> Result:
    """Train until the validation loss stops falling, and go back to its best epoch."""
    start = time.thread_time()
    data, values = trainer.check(*training), trainer.network.values
    losses: list[tuple[float, float]] = []
    best_loss, best_epoch, best_values = math.inf, 0, values.copy()
    diverged = False
    try:
        while len(losses) < min(epochs, best_epoch + _PATIENCE):
            losses.append((trainer.run_epoch(data), trainer.evaluate(*validation)))
            if losses[-1][1] < best_loss - tolerance:
                best_loss, best_epoch, best_values = losses[-1][1], len(losses), values.copy()
    except nn.DivergenceError:
        diverged = True
    values[...] = best_values
    return {
        "losses": np.reshape(losses, (-1, 2)),
        "epochs": best_epoch,
        "converged": len(losses) == best_epoch + _PATIENCE,
        "diverged": diverged or not best_epoch,
        "seconds": time.thread_time() - start,
    }


def _histogram(outputs: Array) -> tuple[Array, Array]:
    """Of all but the farthest values, which would squeeze the rest into one bar."""
    finite = np.nan_to_num(outputs).astype(float)
    low, high = np.quantile(finite, [0.001, 0.999])
    width = max(high - low, 1e-6 * max(abs(low), 1))
    return np.histogram(finite, _HISTOGRAM_BINS, (low, low + width))
