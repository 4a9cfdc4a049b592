"""What the classifier and the regressor share: the network, and the course of a fit."""

from __future__ import annotations

import copy
import math
from abc import ABC, abstractmethod
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError
from sklearn.utils import check_random_state
from sklearn.utils.validation import validate_data

from fastact import nn
from fastact.estimators import solvers
from fastact.estimators.settings import Settings, check_settings
from fastact.nn.checks import all_finite
from fastact.nn.layer import Array
from fastact.nn.network import is_sparse

# These are converted a batch at a time; any other dtype becomes the first.
_INPUT_DTYPES = [np.dtype(code).type for code in "dfe?" + np.typecodes["AllInteger"]]
_VIEWS = {"coefs_": "weights", "intercepts_": "bias"}
# What training adds to, so a fit from new weights must not inherit it.
_RECORDS = {"loss_", "loss_curve_", "best_loss_", "validation_scores_", "best_validation_score_"}
# A fit can blow up without overflowing. A loss above the first figure is compared with the
# starting loss, and counts as divergence if it has grown by the second.
_SUSPECT_LOSS = 1e4
_DIVERGENT_GROWTH = 1e3


def has_stochastic_solver(model: BaseMLP) -> bool:
    if model.solver == "lbfgs":
        raise AttributeError("partial_fit needs the solver 'adam' or 'sgd', not 'lbfgs'")
    return True


class BaseMLP(Settings, BaseEstimator, ABC):  # type: ignore[misc]
    network_: nn.Network
    coefs_: list[Array]
    intercepts_: list[Array]
    n_iter_: int
    t_: int
    loss_: float
    loss_curve_: list[float]
    # Each is None when the other stopping rule is in use.
    best_loss_: Any
    validation_scores_: Any
    best_validation_score_: Any
    _epochs_without_gain: int

    @abstractmethod
    def _encode(self, y: Any, classes: ArrayLike | None, *, fresh: bool) -> tuple[Array, int]:
        """The targets as the loss takes them, and the number of outputs."""

    @abstractmethod
    def _output(self) -> tuple[str, nn.Loss]:
        """scikit-learn's name for the output activation, and the loss on the values before it."""

    @abstractmethod
    def _score_outputs(self, outputs: Array, targets: Array, weights: Array | None) -> float: ...

    def _is_binary(self) -> bool:
        return False

    def fit(self, X: Any, y: Any, sample_weight: ArrayLike | None = None) -> Self:
        """Train on dense or sparse `X`, from new weights unless `warm_start` is set.

        Raises `fastact.nn.DivergenceError`, a ValueError, if the loss or the weights blow up.
        """
        return self._fit(X, y, sample_weight, incremental=False)

    def _fit(
        self,
        X: Any,
        y: Any,
        sample_weight: ArrayLike | None,
        *,
        incremental: bool,
        classes: ArrayLike | None = None,
    ) -> Self:
        check_settings(self)
        if incremental and self.early_stopping:
            raise ValueError("partial_fit does not support early_stopping=True")
        fresh = not (self.__sklearn_is_fitted__() and (incremental or self.warm_start))
        random_state = check_random_state(self.random_state)
        earlier = vars(self) | {
            name: copy.copy(getattr(self, name)) for name in vars(self).keys() & _RECORDS
        }
        start_values = None
        try:
            if fresh:
                for name in earlier.keys() & _RECORDS:
                    delattr(self, name)
            X, y = validate_data(
                self, X, y, accept_sparse="csr", dtype=_INPUT_DTYPES, multi_output=True, reset=fresh
            )
            targets, outputs = self._encode(y, classes, fresh=fresh)
            self._prepare_network(X, outputs, random_state, fresh=fresh)
            start_values = self.network_.values.copy()
            trainer = self._new_trainer(resume=incremental and not fresh)
            data = trainer.check(X, targets, sample_weight)
            if self.solver == "lbfgs":
                solvers.fit_lbfgs(self, trainer, data)
            else:
                solvers.fit_stochastic(self, trainer, data, random_state, incremental=incremental)
            self._check_for_blow_up(trainer, data, start_values)
        except Exception:
            # A failed fit leaves the model that was there before, or none.
            if start_values is not None:
                self.network_.values[...] = start_values
            self.__dict__.clear()
            self.__dict__.update(earlier)
            raise
        return self

    def _prepare_network(
        self, X: Any, outputs: int, random_state: np.random.RandomState, *, fresh: bool
    ) -> None:
        sizes: Any = self.hidden_layer_sizes
        hidden = list(sizes) if np.iterable(sizes) else [sizes]
        layers = nn.mlp_layers(hidden, outputs, self.activation)
        if fresh:
            dtype = np.float32 if X.dtype == np.float32 else np.float64
            self.network_ = nn.Network(layers, X.shape[1], dtype=dtype, seed=0)
            _initialize_like_sklearn(self.network_, random_state)
            self.n_layers_, self.n_outputs_, self.t_ = len(hidden) + 2, outputs, 0
        elif repr(layers) != repr(self.network_.layers):
            raise ValueError(
                f"cannot go on training the layers {self.network_.layers} as {layers}; "
                "call fit with warm_start=False to start again"
            )
        else:
            self._adopt_assigned_weights()
        self.__dict__.update(self._weight_views())

    def _new_trainer(self, *, resume: bool) -> nn.Trainer:
        self.out_activation_, loss = self._output()
        optimizer = solvers.new_optimizer(self)
        if not (resume and type(getattr(self, "_optimizer", None)) is type(optimizer)):
            self._optimizer = optimizer
        return nn.Trainer(self.network_, loss, self._optimizer, l2=self.alpha, seed=0)

    def _check_for_blow_up(self, trainer: nn.Trainer, data: nn.Data, start_values: Array) -> None:
        if getattr(self, "loss_", 0.0) <= _SUSPECT_LOSS:
            return
        values = self.network_.values
        end_values, end_loss = values.copy(), trainer.objective(data)[0]
        values[...] = start_values
        start_loss = trainer.objective(data)[0]
        if not (math.isfinite(end_loss) and end_loss <= _DIVERGENT_GROWTH * start_loss):
            raise nn.DivergenceError(f"the loss went from {start_loss:.3g} to {end_loss:.3g}")
        values[...] = end_values

    def _weight_views(self) -> dict[str, list[Array]]:
        dense = [layer for layer in self.network_.layers if isinstance(layer, nn.Dense)]
        return {
            attribute: [layer.parameters[name].value for layer in dense]
            for attribute, name in _VIEWS.items()
        }

    def _adopt_assigned_weights(self) -> None:
        """`coefs_` and `intercepts_` are views of the network until a user assigns other arrays."""
        for attribute, views in self._weight_views().items():
            arrays = getattr(self, attribute)
            shapes = [view.shape for view in views]
            if [np.shape(array) for array in arrays] != shapes:
                raise ValueError(f"{attribute} must hold arrays of the shapes {shapes}")
            for view, array in zip(views, arrays, strict=True):
                if array is not view:
                    view[...] = array

    def _is_plainly_valid(self, X: Any) -> bool:
        """Whether scikit-learn's checks, which outlast a small prediction, have nothing to say."""
        stored = X.data if is_sparse(X) and X.format == "csr" else X
        return (
            type(stored) is np.ndarray
            and stored.dtype.type in _INPUT_DTYPES
            and stored.size > 0
            and X.shape[1:] == self.network_.shapes[0]
            and not hasattr(self, "feature_names_in_")
            and all_finite(stored)
        )

    def _raw_outputs(self, X: Any) -> Array:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet: call fit first")
        if not self._is_plainly_valid(X):
            X = validate_data(self, X, accept_sparse="csr", dtype=_INPUT_DTYPES, reset=False)
        self._adopt_assigned_weights()
        with np.errstate(all="ignore"):
            outputs = self.network_.predict(X)
        if not np.isfinite(outputs).all():
            row = np.argwhere(~np.isfinite(outputs))[0, 0]
            raise ValueError(
                f"the network's outputs overflow {outputs.dtype} for row {row} of X; "
                "scale X as the training data was scaled"
            )
        return outputs

    def _validation_score(self, data: nn.Data, rows: Array) -> float:
        network = self.network_
        parts = [rows[part] for part in network.inference_batches(data.inputs, len(rows))]
        outputs = np.concatenate([network.predict(data.inputs[part]) for part in parts])
        if not np.isfinite(outputs).all():
            raise nn.DivergenceError("the outputs for the validation set overflowed")
        weights = None if data.weights is None else data.weights[rows]
        if weights is not None and not weights.any():
            raise ValueError("every sample of the validation set has zero weight")
        return self._score_outputs(outputs, data.targets[rows], weights)

    def __getstate__(self) -> dict[str, Any]:
        if self.__sklearn_is_fitted__():
            self._adopt_assigned_weights()
        return {key: value for key, value in vars(self).items() if key not in _VIEWS}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        if self.__sklearn_is_fitted__():
            self.__dict__.update(self._weight_views())

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "network_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


def _initialize_like_sklearn(network: nn.Network, random_state: np.random.RandomState) -> None:
    """Draw what scikit-learn draws, in its order, so that one seed gives one model in both."""
    dense, activations = network.layers[::2], network.layers[1::2]
    # The output layer goes by the last hidden activation.
    names = [getattr(layer, "name", None) for layer in activations + activations[-1:]] or [None]
    for layer, name in zip(dense, names, strict=True):
        weights, bias = layer.parameters["weights"].value, layer.parameters["bias"].value
        limit = math.sqrt((2 if name == "sigmoid" else 6) / sum(weights.shape))
        weights[...] = random_state.uniform(-limit, limit, weights.shape)
        bias[...] = random_state.uniform(-limit, limit, bias.shape)
    for layer in activations:
        if isinstance(layer, nn.RReLU):
            layer.rng = np.random.default_rng(random_state.randint(2**31 - 1))
