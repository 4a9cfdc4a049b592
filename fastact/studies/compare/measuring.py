"""Choose the splits of `compare`, and train and measure one network on one of them."""

import math
import time
from collections.abc import Iterable
from itertools import product
from typing import NamedTuple

import joblib
import numpy as np
from sklearn.preprocessing import StandardScaler

from fastact import nn
from fastact.nn.layer import Array
from fastact.studies.cells import Result
from fastact.studies.compare.metrics import METRICS
from fastact.studies.compare.results import Trial
from fastact.studies.datasets import Samples, narrowed
from fastact.studies.probes import hidden_outputs, layer_health
from fastact.studies.splits import Split, cross_validation

_PATIENCE = 20
# Cross-entropy creeps down for ever on separable classes, so it must fall by more to count.
_LEAST_FALL_IN_CROSS_ENTROPY = 1e-3
_LEAST_FALL_IN_SQUARED_ERROR = 1e-4
_PROBED_SAMPLES = 1024
_HISTOGRAM_BINS = 40


class Protocol(NamedTuple):
    """The settings that every activation is trained with."""

    metric: str
    hidden: tuple[int, ...]
    folds: int
    epochs: int
    batch_size: int
    learning_rate: float


class _Part(NamedTuple):
    X: Array
    y: Array


def plan_trials(samples: Samples, protocol: Protocol, seeds: Iterable[int]) -> list[Trial]:
    """Every split that the metric can score, with the score of a constant on it."""
    folds, rows, metric = protocol.folds, len(samples.targets), METRICS[protocol.metric]
    if not 2 <= folds <= rows / 2:
        raise ValueError(
            f"there must be 2 folds or more, each of 2 samples or more: "
            f"got {folds} for {rows} samples"
        )
    trials: list[Trial] = []
    test_sets: dict[str, int] = {}
    for seed, fold in product(seeds, range(folds)):
        split = cross_validation(samples, folds, seed, fold)
        y = samples.targets[split.test]
        if not (metric.needs_variety and (y == y[0]).all()):
            constant = _constant(samples, split)
            score = metric.score(y, np.tile(constant, (len(y), 1)), constant)
            number = test_sets.setdefault(joblib.hash(np.sort(split.test)), len(test_sets))
            trials.append(Trial(seed, fold, number, score))
    if len({trial.fold for trial in trials}) < 2:
        raise ValueError(
            f"{metric.title} needs held-out rows whose targets differ, and fewer than two of the "
            f"{folds} folds have them. The data has too few rows, or groups or periods, of the "
            "rarer targets: add some, or give --metric another score"
        )
    return trials


def _constant(samples: Samples, split: Split) -> Array:
    """The prediction that ignores the inputs: the log of each class's share, or the mean."""
    y = samples.targets[split.training]
    if samples.task == "regression":
        return np.asarray(y.mean(axis=0))
    # Half a row for each keeps a class that the training rows lack possible.
    counts = np.bincount(y, minlength=len(samples.classes)) + 0.5
    return np.asarray(np.log(counts / counts.sum()))


def measure(
    samples: Samples, protocol: Protocol, activation: nn.ActivationLike, seed: int, fold: int
) -> Result:
    """The split, the batches and the draw of the weights depend on `seed` and `fold` alone."""
    split = cross_validation(samples, protocol.folds, seed, fold)
    classifying, constant = samples.task == "classification", _constant(samples, split)
    scaler = None if classifying else StandardScaler().fit(samples.targets[split.training])
    targets = [samples.targets[rows] for rows in split]
    if scaler is not None:
        targets = [narrowed(scaler.transform(part)) for part in targets]
    training, validation, test = map(_Part, samples.prepared(*split), targets)
    weights_rng, order_rng, probe_rng = np.random.default_rng([seed, fold + 1]).spawn(3)
    layers = nn.mlp_layers(protocol.hidden, len(constant), activation)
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
        tolerance = _tolerance(constant) if classifying else _LEAST_FALL_IN_SQUARED_ERROR
        result = _train(trainer, training, validation, protocol.epochs, tolerance)
        predicted = trainer.network.predict(test.X).astype(float)
        result["diverged"] |= not np.isfinite(predicted).all()
        if result["diverged"]:
            result["score"] = math.nan
        else:
            predicted = predicted if scaler is None else scaler.inverse_transform(predicted)
            score = METRICS[protocol.metric].score
            result["score"] = score(samples.targets[split.test], predicted, constant)
        result |= layer_health(trainer, *probe)
        counts, edges = zip(*map(_histogram, hidden_outputs(trainer, *probe)), strict=True)
    return {**result, "initial_gradient_norm": initial_norms, "counts": counts, "edges": edges}


def _tolerance(log_shares: Array) -> float:
    """With one dominant class even a constant has a small loss, so a smaller fall counts."""
    entropy = float(-np.exp(log_shares) @ log_shares)
    return _LEAST_FALL_IN_CROSS_ENTROPY * min(1, 2 * entropy)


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
