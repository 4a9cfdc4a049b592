"""The training loop."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from fastact.nn.layer import Array, Call, positive_integer
from fastact.nn.losses import Loss
from fastact.nn.network import Network, Workspace, is_sparse
from fastact.nn.optimizers import Adam, Optimizer

_CACHED_BATCHES = 6


class DivergenceError(ValueError):
    """Training made the loss or a parameter NaN or infinite."""


class Data(NamedTuple):
    """Samples that `Trainer.check` has passed."""

    inputs: Any
    targets: Array
    weights: Array | None


class Batch(Workspace):
    """A workspace with the targets and each sample's loss."""

    def __init__(self, network: Network, loss: Loss, rows: int, *, training: bool, sparse: bool):
        super().__init__(network, rows, training=training, sparse=sparse)
        self.inputs = self.outputs[0]
        self.targets = loss.target_buffer(self.outputs[-1])
        self.losses = np.empty(rows, network.dtype)
        self.forward.append(
            loss.bind(self.outputs[-1], self.targets, self.losses, self.gradients[-1])
        )
        self.to_parameters = self.backward(to_parameters=True, to_input=False)

    def weigh(self, weights: Array | None, total_weight: float) -> float:
        """Make `gradients[-1]` that of a weighted mean, and return the weighted sum of losses."""
        gradient = self.gradients[-1].reshape(self.rows, -1)
        if weights is None:
            gradient *= 1 / total_weight
            return float(self.losses.sum())
        gradient *= (weights / total_weight)[:, np.newaxis]
        return float(weights @ self.losses)


def _run(calls: list[Call]) -> None:
    for call in calls:
        call()


class Trainer:
    """Minimises a network's mean loss over shuffled batches.

    `l2` adds l2·Σw²/2 over the weights to each batch's summed loss, as scikit-learn's `alpha` does.
    The inputs may have any real dtype: they are converted a batch at a time.
    """

    def __init__(
        self,
        network: Network,
        loss: Loss,
        optimizer: Optimizer | None = None,
        *,
        batch_size: int = 32,
        l2: float = 0.0,
        seed: int | np.random.Generator | None = None,
    ):
        if not 0 <= l2 < math.inf:
            raise ValueError(f"l2 must not be negative, and is {l2!r}")
        self.network = network
        self.loss = loss
        self.optimizer = Adam() if optimizer is None else optimizer
        self.batch_size = positive_integer("batch_size", batch_size)
        self.l2 = float(l2)
        self.rng = np.random.default_rng(seed)
        self._batches: dict[tuple[int, bool, bool], Batch] = {}

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_batches": {}}

    def _batch(self, rows: int, *, training: bool, sparse: bool) -> Batch:
        key = (rows, training, sparse)
        if key not in self._batches:
            if len(self._batches) == _CACHED_BATCHES:
                self._batches.clear()
            self._batches[key] = Batch(
                self.network, self.loss, rows, training=training, sparse=sparse
            )
        return self._batches[key]

    def check(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Data:
        """Validate samples once, for any number of calls of `run_epoch`."""
        inputs = self.network.check_inputs(X)
        targets = self.loss.check_targets(y, self.network.shapes[-1])
        if len(targets) != inputs.shape[0] or not len(targets):
            raise ValueError(f"got {inputs.shape[0]} samples and {len(targets)} targets")
        stored = inputs.data if is_sparse(inputs) else inputs
        if stored.size and not np.isfinite([stored.min(), stored.max()]).all():
            raise ValueError("the inputs contain NaN or infinity")
        if sample_weight is None:
            return Data(inputs, targets, None)
        weights = np.asarray(sample_weight, np.float64)
        if weights.shape != (len(targets),):
            raise ValueError(
                f"sample_weight must have shape {(len(targets),)}, not {weights.shape}"
            )
        if not (weights.min() >= 0 and 0 < weights.sum() < math.inf):
            raise ValueError("sample weights must be finite, not negative, and not all zero")
        return Data(inputs, targets, weights)

    def fit(
        self, X: Any, y: ArrayLike, epochs: int, sample_weight: ArrayLike | None = None
    ) -> list[float]:
        """Train, and return each epoch's loss."""
        data = self.check(X, y, sample_weight)
        return [self.run_epoch(data) for _ in range(positive_integer("epochs", epochs))]

    def run_epoch(
        self,
        data: Data,
        *,
        order: Array | None = None,
        before_step: Callable[[Batch], object] | None = None,
        after_step: Callable[[Batch], object] | None = None,
    ) -> float:
        """Take a step on each batch, and return the mean loss met on the way.

        `order` gives the rows to visit, by default all of them shuffled. `before_step` may change
        a batch's `inputs` in place; `after_step` may read all its buffers. If training diverges,
        the parameters return to where the epoch began and `DivergenceError` is raised.
        """
        if order is None:
            order = self.rng.permutation(len(data.targets))
        values = self.network.values
        start_values = values.copy()
        update = [self.optimizer.bind(values, self.network.gradients)] + [
            partial(np.maximum, parameter.value, parameter.minimum, out=parameter.value)
            for parameter in self.network.parameters
            if parameter.minimum is not None
        ]
        sparse = is_sparse(data.inputs)
        total = seen = 0.0
        with np.errstate(all="ignore"):
            for start in range(0, len(order), self.batch_size):
                rows = order[start : start + self.batch_size]
                weights = None if data.weights is None else data.weights[rows]
                weight = len(rows) if weights is None else float(weights.sum())
                if not weight:
                    continue
                batch = self._batch(len(rows), training=True, sparse=sparse)
                batch.load(data.inputs[rows])
                batch.targets[...] = data.targets[rows]
                if before_step:
                    before_step(batch)
                _run(batch.forward)
                total += batch.weigh(weights, weight)
                seen += weight
                _run(batch.to_parameters)
                total += self._penalize(weight)
                _run(update)
                if after_step:
                    after_step(batch)
        if not (math.isfinite(total) and np.isfinite(values).all()):
            values[...] = start_values
            raise DivergenceError(
                "training diverged: the loss or a weight overflowed. Scale the inputs and targets, "
                f"lower the learning rate (now {self.optimizer.learning_rate:g}), "
                "or use an activation that grows more slowly"
            )
        return total / seen

    def _penalize(self, total_weight: float) -> float:
        if not self.l2:
            return 0.0
        weights = self.network.values[: self.network.decaying]
        self.network.gradients[: len(weights)] += weights * (self.l2 / total_weight)
        return self.l2 / 2 * float(weights @ weights)

    def _loaded(self, data: Data, rows: slice) -> Batch:
        batch = self._batch(rows.stop - rows.start, training=False, sparse=is_sparse(data.inputs))
        batch.load(data.inputs[rows])
        batch.targets[...] = data.targets[rows]
        _run(batch.forward)
        return batch

    def evaluate(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The mean loss, without the penalty."""
        data = self.check(X, y, sample_weight)
        batches = self.network.inference_batches(len(data.targets))
        losses = [self._loaded(data, rows).losses.astype(np.float64) for rows in batches]
        return float(np.average(np.concatenate(losses), weights=data.weights))

    def objective(self, data: Data) -> tuple[float, Array]:
        """The penalised mean loss over all of `data`, and its gradient, for full-batch solvers."""
        samples = len(data.targets)
        weight = samples if data.weights is None else float(data.weights.sum())
        total, gradient = 0.0, np.zeros(len(self.network.values))
        with np.errstate(all="ignore"):
            for rows in self.network.inference_batches(samples):
                batch = self._loaded(data, rows)
                total += batch.weigh(None if data.weights is None else data.weights[rows], weight)
                _run(batch.to_parameters)
                if rows.start == 0:
                    total += self._penalize(weight)
                gradient += self.network.gradients
        return total / weight, gradient

    def input_gradients(self, X: Any, y: ArrayLike) -> Array:
        """The gradient of each sample's own loss with respect to that sample."""
        data = self.check(X, y)
        result = np.empty(data.inputs.shape, self.network.dtype)
        for rows in self.network.inference_batches(len(result)):
            batch = self._loaded(data, rows)
            _run(batch.backward(to_parameters=False, to_input=True))
            result[rows] = batch.gradients[0]
        return result

    def inspect(self, X: Any, y: ArrayLike) -> Batch:
        """Every layer's outputs and gradients for the mean loss of these samples, as one batch.

        It also leaves each parameter's gradient in its `gradient`.
        """
        data = self.check(X, y)
        rows, sparse = len(data.targets), is_sparse(data.inputs)
        batch = Batch(self.network, self.loss, rows, training=False, sparse=sparse)
        batch.load(data.inputs)
        batch.targets[...] = data.targets
        _run(batch.forward)
        batch.weigh(None, rows)
        _run(batch.backward(to_parameters=True, to_input=not sparse))
        return batch
