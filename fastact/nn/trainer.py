"""The training loop."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from fastact._bridge.errors import ParameterError
from fastact._bridge.form import Form
from fastact.nn._steps import copy_rows, weigh
from fastact.nn.activations import Learnable
from fastact.nn.checks import all_finite, largest_finite, positive_integer
from fastact.nn.layer import Array, Call
from fastact.nn.losses import Loss
from fastact.nn.network import Network, Workspace, is_sparse
from fastact.nn.optimizers import Adam, Optimizer

Hook: TypeAlias = Callable[["Batch"], object]

_CACHED_BATCHES = 6
# Sums and reciprocals of sample weights must stay finite.
_WEIGHT_LIMIT = 1e100
_NEGLIGIBLE_WEIGHT = 1e-300
_weight_decay = Form("weight_decay")


class DivergenceError(ValueError):
    """Training blew up. Its one argument says how that showed."""

    def __str__(self) -> str:
        return (
            f"training diverged: {self.args[0]}. Scale the inputs and targets, lower the learning "
            "rate, or use an activation that grows more slowly"
        )


class Data(NamedTuple):
    """Samples that `Trainer.check` has passed."""

    inputs: Any
    targets: Array
    weights: Array | None


class Batch(Workspace):
    """A workspace with the targets and each sample's loss."""

    def __init__(self, network: Network, loss: Loss, rows: int, *, training: bool, sparse: bool):
        super().__init__(network, rows, training=training, borrow=sparse)
        #: What the calls are bound to.
        self.sources = [network, loss, *network.layers]
        self.inputs = self.outputs[0]
        self.targets = loss.target_buffer(self.outputs[-1])
        self.losses = np.empty(rows, network.dtype)
        self.forward.append(
            loss.bind(self.outputs[-1], self.targets, self.losses, self.gradients[-1])
        )
        #: Of (weights or None, total weight): turns the loss and its gradient into weighted means.
        self.weigh = partial(weigh, self.gradients[-1], self.losses)
        self.to_parameters = self.backward(to_parameters=True, to_input=False)

    def evaluate(self, data: Data, rows: slice) -> None:
        self.load(data.inputs[rows])
        self.targets[...] = data.targets[rows]
        _run(self.forward)


def _run(calls: list[Call]) -> None:
    for call in calls:
        call()


def _refusing_layer(network: Network) -> Learnable | None:
    """The first activation whose learned parameters have values with no meaning."""
    for layer, shape in zip(network.layers, network.shapes, strict=False):
        if isinstance(layer, Learnable):
            zero = np.zeros((1, *shape), network.dtype)
            try:
                layer.function(zero, **{name: it.value for name, it in layer.parameters.items()})
            except ParameterError:
                return layer
    return None


def _checked_weights(sample_weight: ArrayLike, samples: int) -> Array:
    weights = np.array(sample_weight, np.float64)
    if weights.ndim == 0:
        weights = np.full(samples, weights)
    if weights.shape != (samples,):
        raise ValueError(f"sample_weight must have shape {(samples,)}, not {weights.shape}")
    if not 0 <= weights.min() <= (largest := weights.max()) < math.inf:
        raise ValueError("sample weights must be finite and not negative")
    if not largest:
        raise ValueError("the sample weights are all zero")
    if not 1 / _WEIGHT_LIMIT <= largest <= _WEIGHT_LIMIT:
        raise ValueError(
            f"the largest sample weight must be from {1 / _WEIGHT_LIMIT:g} to {_WEIGHT_LIMIT:g}, "
            f"not {largest:g}: divide the weights by it"
        )
    weights[weights < _NEGLIGIBLE_WEIGHT] = 0
    return weights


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
        sources = [self.network, self.loss, *self.network.layers]
        if key not in self._batches or self._batches[key].sources != sources:
            if len(self._batches) == _CACHED_BATCHES:
                self._batches.clear()
            self._batches[key] = Batch(
                self.network, self.loss, rows, training=training, sparse=sparse
            )
        return self._batches[key]

    def check(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Data:
        """Validate samples once, for any number of calls of `run_epoch`."""
        self.network.check_linked()
        inputs = self.network.check_inputs(X)
        targets = self.loss.check_targets(y, self.network.shapes[-1])
        if len(targets) != inputs.shape[0] or not len(targets):
            raise ValueError(f"got {inputs.shape[0]} samples and {len(targets)} targets")
        if not all_finite(inputs.data if is_sparse(inputs) else inputs):
            raise ValueError("the inputs contain NaN or infinity")
        weights = None if sample_weight is None else _checked_weights(sample_weight, len(targets))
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
        before_step: Hook | None = None,
        after_step: Hook | None = None,
    ) -> float:
        """Take a step on each batch, and return the mean loss met on the way.

        `order` gives the rows to visit, by default all of them shuffled. `before_step` may change
        a batch's `inputs` in place; `after_step` may read all its buffers. If training diverges,
        the parameters return to where the epoch began, the optimiser is reset and
        `DivergenceError` is raised.
        """
        if order is None:
            order = self.rng.permutation(len(data.targets))
        values = self.network.values
        start_values, cause = values.copy(), "the loss or a weight overflowed"
        try:
            with np.errstate(all="ignore"):
                loss = self._take_steps(data, np.asarray(order), before_step, after_step)
            refusing = _refusing_layer(self.network)
        except ParameterError:
            if not (refusing := _refusing_layer(self.network)):
                raise
        if refusing:
            loss, cause = math.nan, f"a parameter that {refusing.name} learns left its range"
        if not (math.isfinite(loss) and np.isfinite(values).all()):
            values[...] = start_values
            self.optimizer.reset()
            rate = self.optimizer.learning_rate
            raise DivergenceError(f"{cause} at learning rate {rate:g}")
        return loss

    def _take_steps(
        self, data: Data, order: Array, before_step: Hook | None, after_step: Hook | None
    ) -> float:
        network, batch_size, sparse = self.network, self.batch_size, is_sparse(data.inputs)
        inputs, targets, sample_weights = data
        penalize = self._bind_penalty()
        if isinstance(self.optimizer, Optimizer):
            self.optimizer._serve(self, network)
        update = [self.optimizer.bind(network.values, network.gradients), *network.constraints]
        batch = weights = None
        total, seen = 0.0, 0
        for start in range(0, len(order), batch_size):
            rows = order[start : start + batch_size]
            size = len(rows)
            weight: float = size
            if sample_weights is not None:
                weights = sample_weights[rows]
                if not (weight := float(weights.sum())):
                    continue
            if batch is None or batch.rows != size:
                batch = self._batch(size, training=True, sparse=sparse)
            if not copy_rows(inputs, rows, batch.inputs):
                batch.load(inputs[rows])
            if not copy_rows(targets, rows, batch.targets):
                batch.targets[...] = targets[rows]
            if before_step:
                before_step(batch)
            # These loops are written out because a call to `_run` shows in a small step's time.
            for call in batch.forward:
                call()
            loss = batch.weigh(weights, weight)
            for call in batch.to_parameters:
                call()
            if penalize:
                loss += penalize(weight)
            for call in update:
                call()
            total += size * loss
            seen += size
            if after_step:
                after_step(batch)
        if not seen:
            raise ValueError("no sample to train on has any weight")
        return total / seen

    def _bind_penalty(self) -> Callable[[float], float] | None:
        """A function of the batch's weight that adds the L2 gradient and returns the L2 loss."""
        l2, decaying = self.l2, self.network.decaying
        if not (l2 and decaying):
            return None
        weights, gradients = self.network.values[:decaying], self.network.gradients[:decaying]
        largest = largest_finite(weights)

        def penalize(total_weight: float) -> float:
            if not 0 <= (rate := l2 / total_weight) <= largest:
                raise ValueError(
                    f"an L2 penalty of {l2:g} on samples of total weight {total_weight:g} "
                    f"is out of range for {weights.dtype}"
                )
            _weight_decay(gradients, weights, rate, out=gradients)
            return rate / 2 * float(weights.dot(weights))

        return penalize

    def _loaded(self, data: Data, rows: slice) -> Batch:
        batch = self._batch(rows.stop - rows.start, training=False, sparse=is_sparse(data.inputs))
        batch.evaluate(data, rows)
        return batch

    def evaluate(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The mean loss, without the penalty."""
        data = self.check(X, y, sample_weight)
        batches = self.network.inference_batches(data.inputs, len(data.targets))
        losses = [self._loaded(data, rows).losses.astype(np.float64) for rows in batches]
        return float(np.average(np.concatenate(losses), weights=data.weights))

    def objective(self, data: Data) -> tuple[float, Array]:
        """The penalised mean loss over all of `data`, and its gradient, for full-batch solvers."""
        samples = len(data.targets)
        weight = samples if data.weights is None else float(data.weights.sum())
        penalize = self._bind_penalty()
        total, gradient = 0.0, np.zeros(len(self.network.values))
        with np.errstate(all="ignore"):
            for rows in self.network.inference_batches(data.inputs, samples):
                try:
                    batch = self._loaded(data, rows)
                except ParameterError:
                    if not _refusing_layer(self.network):
                        raise
                    return math.nan, gradient + math.nan
                total += batch.weigh(None if data.weights is None else data.weights[rows], weight)
                _run(batch.to_parameters)
                if penalize and rows.start == 0:
                    total += penalize(weight)
                gradient += self.network.gradients
        return total, gradient

    def input_gradients(self, X: Any, y: ArrayLike) -> Array:
        """The gradient of each sample's own loss with respect to that sample."""
        data = self.check(X, y)
        result = np.empty(data.inputs.shape, self.network.dtype)
        for rows in self.network.inference_batches(data.inputs, len(result)):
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
        batch.evaluate(data, slice(None))
        batch.weigh(None, rows)
        _run(batch.backward(to_parameters=True, to_input=not sparse))
        return batch
