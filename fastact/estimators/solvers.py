"""scikit-learn's three solvers and their stopping rules. They record progress on the estimator."""

from __future__ import annotations

import math
import warnings
from typing import TYPE_CHECKING

import numpy as np
import scipy.optimize
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import train_test_split

from fastact import nn
from fastact.nn.layer import Array

if TYPE_CHECKING:
    from fastact.estimators.base import BaseMLP

_AUTO_BATCH_SIZE = 200
_SMALLEST_ADAPTIVE_RATE = 1e-6
_ADAPTIVE_DIVISOR = 5
# The line of the user's code that called `fit`.
_CALLER = 4


def fit_lbfgs(model: BaseMLP, trainer: nn.Trainer, data: nn.Data) -> None:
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


def new_optimizer(model: BaseMLP) -> nn.Optimizer:
    if model.solver == "sgd":
        return nn.SGD(model.learning_rate_init, model.momentum, model.nesterovs_momentum)
    return nn.Adam(model.learning_rate_init, model.beta_1, model.beta_2, model.epsilon)


def fit_stochastic(
    model: BaseMLP,
    trainer: nn.Trainer,
    data: nn.Data,
    random_state: np.random.RandomState,
    *,
    incremental: bool,
) -> None:
    rows, held_out = _split(model, data, random_state)
    trainer.batch_size = _AUTO_BATCH_SIZE if model.batch_size == "auto" else int(model.batch_size)
    values = trainer.network.values
    best_values = values.copy() if model.early_stopping else values
    _prepare_records(model)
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
                _record_loss(model)
            elif _record_score(model, model._validation_score(data, held_out)):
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
        warnings.warn("Training interrupted by user.", stacklevel=_CALLER)
    values[...] = best_values


def _split(model: BaseMLP, data: nn.Data, state: np.random.RandomState) -> tuple[Array, Array]:
    """The rows that train and those that validate. The data itself is not copied."""
    rows = np.arange(len(data.targets))
    if not model.early_stopping:
        return rows, rows[:0]
    if math.ceil(model.validation_fraction * len(rows)) < 2:
        raise ValueError("The validation set is too small: raise validation_fraction or add data")
    training, held_out = train_test_split(
        rows,
        random_state=state,
        test_size=model.validation_fraction,
        stratify=data.targets if model._is_binary() else None,
    )
    return training, held_out


def _prepare_records(model: BaseMLP) -> None:
    """Start the records that this fit keeps, unless an earlier warm fit has."""
    model.n_iter_ = 0
    if not hasattr(model, "loss_curve_"):
        model.loss_curve_ = []
        model.best_loss_ = model.validation_scores_ = model.best_validation_score_ = None
    if model.early_stopping and model.validation_scores_ is None:
        model.validation_scores_, model.best_validation_score_ = [], -np.inf
        model._epochs_without_gain = 0
    if not model.early_stopping and model.best_loss_ is None:
        model.best_loss_ = np.inf
        model._epochs_without_gain = 0


def _record_loss(model: BaseMLP) -> None:
    stalled = model.loss_ > model.best_loss_ - model.tol
    model._epochs_without_gain = model._epochs_without_gain + 1 if stalled else 0
    model.best_loss_ = min(model.best_loss_, model.loss_)


def _record_score(model: BaseMLP, score: float) -> bool:
    """Return whether the score is the best so far."""
    model.validation_scores_.append(score)
    if model.verbose:
        print(f"Validation score: {score:f}")
    best = model.best_validation_score_
    gained = score >= best + model.tol
    model._epochs_without_gain = 0 if gained else model._epochs_without_gain + 1
    model.best_validation_score_ = max(best, score)
    return bool(score > best)


def _schedule_ends(model: BaseMLP, optimizer: nn.Optimizer) -> bool:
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
