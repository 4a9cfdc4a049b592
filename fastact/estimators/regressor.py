"""The regressor."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import RegressorMixin
from sklearn.metrics import r2_score
from sklearn.utils import column_or_1d
from sklearn.utils.metaestimators import available_if

from fastact import nn
from fastact.estimators.base import BaseMLP, has_stochastic_solver
from fastact.nn.layer import Array, Call
from fastact.nn.network import is_sparse


class _SquaredErrorPerOutput(nn.SquaredError):
    """scikit-learn descends the sum over the outputs, but reports and stops by their mean."""

    def bind(self, outputs: Array, targets: Array, losses: Array, gradient: Array) -> Call:
        summed = super().bind(outputs, targets, losses, gradient)

        def evaluate() -> None:
            summed()
            np.divide(losses, outputs.shape[1], out=losses)

        return evaluate


@dataclass(eq=False, repr=False)
class _LossSetting:
    """As the last base class, it makes `loss` the first parameter, as it is in scikit-learn."""

    loss: Literal["squared_error", "poisson"] = "squared_error"


@dataclass(eq=False, repr=False)
class MLPRegressor(RegressorMixin, BaseMLP, _LossSetting):  # type: ignore[misc]
    """A multi-layer perceptron for one or several real targets.

    The parameters, their defaults and the fitted attributes are those of
    `sklearn.neural_network.MLPRegressor`. `activation` and `network_` are as in `MLPClassifier`.

    Examples
    --------
    >>> X = np.linspace(-3, 3, 50).reshape(-1, 1)
    >>> model = MLPRegressor(activation="sin", solver="lbfgs", random_state=0)
    >>> model.fit(X, np.sin(X[:, 0])).score(X, np.sin(X[:, 0])) > 0.99
    True
    """

    @available_if(has_stochastic_solver)  # type: ignore[untyped-decorator]
    def partial_fit(self, X: Any, y: Any, sample_weight: ArrayLike | None = None) -> Self:
        """Train for one epoch on these samples."""
        return self._fit(X, y, sample_weight, incremental=True)

    def _encode(self, y: Any, classes: ArrayLike | None, *, fresh: bool) -> tuple[Array, int]:
        if is_sparse(y):
            y = y.toarray()
        if y.ndim == 2 and y.shape[1] == 1:
            y = column_or_1d(y, warn=True)
        targets = (y.astype(np.float64) if y.dtype == object else y).reshape(len(y), -1)
        return targets, targets.shape[1]

    def _usual_output(self) -> str:
        return "exp" if self.loss == "poisson" else "identity"

    def _new_loss(self) -> nn.Loss:
        if self.loss == "poisson":
            return nn.Poisson()
        # A line search needs the loss that the gradient belongs to.
        summed = self.solver == "lbfgs" or self.n_outputs_ == 1
        return nn.SquaredError() if summed else _SquaredErrorPerOutput()

    def _score_outputs(self, outputs: Array, targets: Array, weights: Array | None) -> float:
        return float(r2_score(targets, self._activate(outputs), sample_weight=weights))

    def predict(self, X: Any) -> Array:
        """One value for each sample, or a row if there are several targets."""
        predictions = self._activate(self._raw_outputs(X))
        return predictions.ravel() if predictions.shape[1] == 1 else predictions
