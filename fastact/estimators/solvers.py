"""scikit-learn's three solvers and their stopping rules. They record progress on the estimator."""

from __future__ import annotations

import math
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import scipy.optimize
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import train_test_split

from fastact import nn
from fastact.estimators.settings import Settings
from fastact.nn.layer import Array

_AUTO_BATCH_SIZE = 200
_SMALLEST_ADAPTIVE_RATE = 1e-6
_ADAPTIVE_DIVISOR = 5
_FEWEST_TO_VALIDATE = 2
# The line of the user's code that called `fit`.
_CALLER = 4


class Progress(Settings):
    """The settings that the solvers read, and the records that they keep."""

    n_iter_: int
    t_: int
    loss_: float
    loss_curve_: list[float]
    # Each is None when the other stopping rule is in use.
    best_loss_: Any
    validation_scores_: Any
    best_validation_score_: Any
    _epochs_without_gain: int


def fit_lbfgs(model: Progress, trainer: nn.Trainer, data: nn.Data) -> None:
    network = trainer.network

    def objective(values: Array) -> tuple[float, Array]:
        network.values[...] = values
        return trainer.objective(data)

    # SciPy converts bounds one by one in Python, so they are left out unless needed.
    bounds = None
    if any(parameter.minimum is not None for parameter in network.parameters):
        bounds = [
            (parameter.minimum, None)
            for parameter in network.parameters
            for _ in range(parameter.value.size)
        ]
    result = scipy.optimize.minimize(
        objective,
        network.values.astype(np.float64),
        method="L-BFGS-B",
        jac=True,
        bounds=bounds,
        options={"maxfun": model.max_fun, "maxiter": model.max_iter, "gtol": model.tol},
    )
    network.values[...] = result.x
    model.n_iter_ = min(result.nit, model.max_iter)
    model.loss_ = float(result.fun)
    if model.verbose:
        print(f"L-BFGS: {model.n_iter_} iterations, loss = {model.loss_:.8f}. {result.message}")
    if result.status != 0 and np.isfinite(result.fun):
        warnings.warn(
            f"lbfgs failed to converge after {model.n_iter_} iterations: {result.message}. "
            "Raise max_iter or scale the data.",
            ConvergenceWarning,
            stacklevel=_CALLER,
        )


def new_optimizer(model: Progress) -> nn.Optimizer:
    if model.solver == "sgd":
        return nn.SGD(model.learning_rate_init, model.momentum, model.nesterovs_momentum)
    return nn.Adam(model.learning_rate_init, model.beta_1, model.beta_2, model.epsilon)


def fit_stochastic(
    model: Progress,
    trainer: nn.Trainer,
    data: nn.Data,
    random_state: np.random.RandomState,
    score_rows: Callable[[Array], float],
    *,
    incremental: bool,
    stratify: bool,
) -> None:
    rows = held_out = np.arange(len(data.targets))
    if model.early_stopping:
        rows, held_out = _split(data, model.validation_fraction, random_state, stratify=stratify)
    trainer.batch_size = _AUTO_BATCH_SIZE if model.batch_size == "auto" else int(model.batch_size)
    values = trainer.network.values
    best_values = values.copy() if model.early_stopping else values
    _prepare_records(model, incremental=incremental)
    best_loss = model.best_loss_ if incremental else math.inf
    try:
        for _ in range(1 if incremental else model.max_iter):
            if model.shuffle:
                rows = rows[random_state.permutation(len(rows))]
            model.loss_ = trainer.run_epoch(data, order=rows)
            model.loss_curve_.append(model.loss_)
            model.n_iter_ += 1
            model.t_ += len(rows)
            if model.verbose:
                print(f"Iteration {model.n_iter_}, loss = {model.loss_:.8f}")
            if not model.early_stopping:
                best_loss = _record_loss(model, best_loss)
            elif _record_score(model, score_rows(held_out)):
                best_values[...] = values
            if _schedule_ends(model, trainer.optimizer):
                break
        else:
            if not incremental:
                warnings.warn(
                    f"Stochastic Optimizer: Maximum iterations ({model.max_iter}) reached and the "
                    "optimization hasn't converged yet.",
                    ConvergenceWarning,
                    stacklevel=_CALLER,
                )
    except KeyboardInterrupt:
        if not model.n_iter_:
            raise
        warnings.warn("Training interrupted by user.", stacklevel=_CALLER)
    values[...] = best_values


def _split(
    data: nn.Data, fraction: float, state: np.random.RandomState, *, stratify: bool
) -> tuple[Array, Array]:
    """Of the rows that have weight, those that train and those that validate."""
    rows = np.arange(len(data.targets)) if data.weights is None else np.flatnonzero(data.weights)
    if math.ceil(fraction * len(data.targets)) < _FEWEST_TO_VALIDATE:
        raise ValueError("The validation set is too small: raise validation_fraction or add data")
    size = max(_FEWEST_TO_VALIDATE, math.ceil(fraction * len(rows)))
    if size >= len(rows):
        raise ValueError(
            f"Early stopping validates on {size} of the {len(rows)} samples that have weight, "
            "which leaves none to train on"
        )
    labels = data.targets[rows] if stratify else None
    # A class of one sample cannot be on both sides.
    if labels is not None and 1 in (len(rows) - size, *np.bincount(labels.ravel())):
        labels = None
    training, held_out = train_test_split(rows, random_state=state, test_size=size, stratify=labels)
    return training, held_out


def _prepare_records(model: Progress, *, incremental: bool) -> None:
    """Start the records that are missing. Each `fit` judges afresh, since its data may be new."""
    model.n_iter_ = 0
    state = vars(model)
    state.setdefault("loss_curve_", [])
    for name in ("best_loss_", "validation_scores_", "best_validation_score_"):
        state.setdefault(name, None)
    if not incremental or model.best_loss_ is None or "_epochs_without_gain" not in state:
        model._epochs_without_gain = 0
    if model.early_stopping:
        model.validation_scores_ = model.validation_scores_ or []
        model.best_validation_score_ = -np.inf
    elif model.best_loss_ is None:
        model.best_loss_ = np.inf


def _record_loss(model: Progress, best_loss: float) -> float:
    """Return the loss that the next epoch has to beat."""
    stalled = model.loss_ > best_loss - model.tol
    model._epochs_without_gain = model._epochs_without_gain + 1 if stalled else 0
    model.best_loss_ = min(model.best_loss_, model.loss_)
    return min(best_loss, model.loss_)


def _record_score(model: Progress, score: float) -> bool:
    """Return whether the score is the best so far."""
    model.validation_scores_.append(score)
    if model.verbose:
        print(f"Validation score: {score:f}")
    best = model.best_validation_score_
    gained = score >= best + model.tol
    model._epochs_without_gain = 0 if gained else model._epochs_without_gain + 1
    model.best_validation_score_ = max(best, score)
    return bool(score > best)


def _schedule_ends(model: Progress, optimizer: nn.Optimizer) -> bool:
    """Set the next epoch's learning rate, and return whether to stop instead."""
    schedule = model.learning_rate if model.solver == "sgd" else "constant"
    if schedule == "invscaling":
        optimizer.learning_rate = float(model.learning_rate_init / (model.t_ + 1) ** model.power_t)
    if model._epochs_without_gain <= model.n_iter_no_change:
        return False
    stop = schedule != "adaptive" or optimizer.learning_rate <= _SMALLEST_ADAPTIVE_RATE
    if not stop:
        optimizer.learning_rate /= _ADAPTIVE_DIVISOR
        model._epochs_without_gain = 0
    if model.verbose:
        watched = "Validation score" if model.early_stopping else "Training loss"
        action = "Stopping." if stop else f"Setting learning rate to {optimizer.learning_rate:f}"
        print(
            f"{watched} did not improve more than tol={model.tol:f} "
            f"for {model.n_iter_no_change} consecutive epochs. {action}"
        )
    return stop
