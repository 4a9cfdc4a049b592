"""What the classifier and the regressor share: the network, and the course of a fit."""

from __future__ import annotations

import copy
import math
from abc import ABC, abstractmethod
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError
from sklearn.utils import check_random_state
from sklearn.utils.validation import validate_data

import fastact as fa
from fastact import nn
from fastact.estimators import solvers, weights
from fastact.estimators.settings import check_settings
from fastact.nn.checks import all_finite
from fastact.nn.layer import Array
from fastact.nn.network import Chain, is_sparse

# These are converted a batch at a time; any other dtype becomes the first.
_INPUT_DTYPES = [np.dtype(code).type for code in "dfe?" + np.typecodes["AllInteger"]]
# What training adds to, so a fit from new weights must not inherit it.
_RECORDS = {"loss_", "loss_curve_", "best_loss_", "validation_scores_", "best_validation_score_"}
# A fit can blow up without overflowing. A loss above the first figure is compared with the
# starting loss, and counts as divergence if it has grown by the second.
_SUSPECT_LOSS = 1e4
_DIVERGENT_GROWTH = 1e3


def _is_missing(label: object) -> bool:
    return label is None or (isinstance(label, float) and math.isnan(label))


def has_stochastic_solver(model: BaseMLP) -> bool:
    if model.solver == "lbfgs":
        raise AttributeError("partial_fit needs the solver 'adam' or 'sgd', not 'lbfgs'")
    return True


class BaseMLP(solvers.Progress, BaseEstimator, ABC):  # type: ignore[misc]
    """`coefs_`, `intercepts_`, `activation` and `out_activation_` are the model.

    Training leaves the first two as views of its network, which is kept. That network is used
    only while it still agrees with them, and as the holder of what the activations have learned.
    """

    coefs_: list[Array]
    intercepts_: list[Array]
    out_activation_: str
    #: What `activation` and `hidden_layer_sizes` were when the kept network was last trained.
    _kept_activation: Any = None
    _kept_sizes: list[int] | None = None

    @abstractmethod
    def _encode(self, y: Any, classes: ArrayLike | None, *, fresh: bool) -> tuple[Array, int]:
        """The targets as the loss takes them, and the number of outputs."""

    @abstractmethod
    def _usual_output(self) -> str:
        """scikit-learn's name for the output activation that the loss goes with."""

    @abstractmethod
    def _new_loss(self) -> nn.Loss:
        """The loss on the values before the output activation."""

    @abstractmethod
    def _score_outputs(self, outputs: Array, targets: Array, weights: Array | None) -> float: ...

    def _is_binary(self) -> bool:
        return False

    @property
    def network_(self) -> nn.Network:
        """The model as a network. From an assignment to the next fit, it is a read-only copy."""
        chain = self._chain()
        return chain if isinstance(chain, nn.Network) else weights.read_only_network(chain)

    @network_.setter
    def network_(self, network: nn.Network) -> None:
        weights.check_layers(network, self.activation)
        self._keep(copy.copy(network))

    def _keep(self, network: nn.Network) -> None:
        self.__dict__["network_"] = network
        for name, views in weights.views(network).items():
            if not weights.same_arrays(getattr(self, name, ()), views):
                setattr(self, name, views)
        listed = isinstance(self.activation, list)
        self._kept_activation = copy.copy(self.activation) if listed else self.activation
        self._kept_sizes = self._hidden_sizes()

    def _hidden_sizes(self) -> list[int]:
        sizes: Any = self.hidden_layer_sizes
        return list(sizes) if np.iterable(sizes) else [sizes]

    def _chain(self) -> Chain:
        """The layers that the public attributes describe. Nothing is changed."""
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet: call fit first")
        return weights.chain_of(
            self.coefs_,
            getattr(self, "intercepts_", ()),
            self.activation,
            vars(self).get("network_"),
            same_activation=self.activation == self._kept_activation,
        )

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
        # NumPy would turn NaN into the text "nan" if the other labels are text.
        if isinstance(y, list | tuple) and any(map(_is_missing, y)):
            raise ValueError("Input y contains NaN or None.")
        fresh = not (self.__sklearn_is_fitted__() and (incremental or self.warm_start))
        random_state = check_random_state(self.random_state)
        earlier = dict(vars(self))
        start_values = None
        try:
            for name in earlier.keys() & _RECORDS:
                if fresh:
                    delattr(self, name)
                else:
                    setattr(self, name, copy.copy(earlier[name]))
            reset = fresh or "n_features_in_" not in earlier
            X, y = validate_data(
                self, X, y, accept_sparse="csr", dtype=_INPUT_DTYPES, multi_output=True, reset=reset
            )
            targets, outputs = self._encode(y, classes, fresh=fresh)
            network = self._prepare_network(X, outputs, random_state, fresh=fresh)
            trainer = self._new_trainer(network, resume=incremental and not fresh)
            data = trainer.check(X, targets, sample_weight)
            start_values = network.values.copy()
            if self.solver == "lbfgs":
                solvers.fit_lbfgs(self, trainer, data)
            else:
                solvers.fit_stochastic(
                    self,
                    trainer,
                    data,
                    random_state,
                    partial(self._validation_score, network, data),
                    incremental=incremental,
                    stratify=self._is_binary(),
                )
            self._check_for_blow_up(trainer, data, start_values)
        except BaseException:
            # A failed or interrupted fit leaves the model that was there before, or none.
            if start_values is not None:
                network.values[...] = start_values
                # Its moments belong to the steps undone, and its learning rate may be the cause.
                if earlier.get("_optimizer") is trainer.optimizer:
                    del earlier["_optimizer"]
            self.__dict__ = earlier
            raise
        return self

    def _prepare_network(
        self, X: Any, outputs: int, random_state: np.random.RandomState, *, fresh: bool
    ) -> nn.Network:
        hidden, usual = self._hidden_sizes(), self._usual_output()
        if fresh:
            network = weights.new_network(X, hidden, outputs, self.activation, random_state)
        else:
            chain = self._chain()
            # `coefs_` says how wide the layers are, unless other widths have been asked for since.
            if self._kept_sizes in (None, hidden):
                hidden = [width for (width,) in chain.shapes[2::2]]
            weights.check_sizes(chain, [X.shape[1], *hidden, outputs])
            if getattr(self, "out_activation_", usual) != usual:
                raise ValueError(
                    f"training needs out_activation_={usual!r}, which its loss goes with, "
                    f"not {self.out_activation_!r}"
                )
            # As in scikit-learn, lbfgs makes new arrays and the other solvers work in place.
            if isinstance(chain, nn.Network) and self.solver != "lbfgs":
                network = chain
            else:
                network = nn.Network.copy_of(chain)
                if not weights.laid_out_alike(network, vars(self).get("network_")):
                    self.__dict__.pop("_optimizer", None)
        self._keep(network)
        self.n_layers_, self.n_outputs_, self.out_activation_ = len(hidden) + 2, outputs, usual
        self.t_ = 0 if fresh else getattr(self, "t_", 0)
        return network

    def _new_trainer(self, network: nn.Network, *, resume: bool) -> nn.Trainer:
        optimizer = solvers.new_optimizer(self)
        if not (resume and type(getattr(self, "_optimizer", None)) is type(optimizer)):
            self._optimizer = optimizer
        # The network is built anew when the user replaces a weight.
        self._optimizer._served = ()
        return nn.Trainer(network, self._new_loss(), self._optimizer, l2=self.alpha, seed=0)

    def _check_for_blow_up(self, trainer: nn.Trainer, data: nn.Data, start_values: Array) -> None:
        if getattr(self, "loss_", 0.0) <= _SUSPECT_LOSS:
            return
        values = trainer.network.values
        end_values, end_loss = values.copy(), trainer.objective(data)[0]
        values[...] = start_values
        start_loss = trainer.objective(data)[0]
        if not (math.isfinite(end_loss) and end_loss <= _DIVERGENT_GROWTH * start_loss):
            raise nn.DivergenceError(f"the loss went from {start_loss:.3g} to {end_loss:.3g}")
        values[...] = end_values

    def _is_plainly_valid(self, X: Any, chain: Chain) -> bool:
        """Whether scikit-learn's checks, which outlast a small prediction, have nothing to say."""
        stored = X.data if is_sparse(X) and X.format == "csr" else X
        return (
            type(stored) is np.ndarray
            and stored.dtype.type in _INPUT_DTYPES
            and stored.size > 0
            and X.shape[1:] == chain.shapes[0]
            and not hasattr(self, "feature_names_in_")
            and all_finite(stored)
        )

    def _raw_outputs(self, X: Any) -> Array:
        chain = self._chain()
        if not self._is_plainly_valid(X, chain):
            X = validate_data(self, X, accept_sparse="csr", dtype=_INPUT_DTYPES, reset=False)
        with np.errstate(all="ignore"):
            outputs = chain.predict(X)
        if not np.isfinite(outputs).all():
            weights.check_finite(chain)
            row = np.argwhere(~np.isfinite(outputs))[0, 0]
            raise ValueError(
                f"the network's outputs overflow {outputs.dtype} for row {row} of X; "
                "scale X as the training data was scaled"
            )
        return outputs

    def _activate(self, outputs: Array) -> Array:
        """Apply `out_activation_`, in place."""
        name = getattr(self, "out_activation_", None) or self._usual_output()
        if name != "identity":
            fa.get(name)(outputs, out=outputs)
        return outputs

    def _validation_score(self, network: nn.Network, data: nn.Data, rows: Array) -> float:
        parts = [rows[part] for part in network.inference_batches(data.inputs, len(rows))]
        outputs = np.concatenate([network.predict(data.inputs[part]) for part in parts])
        if not np.isfinite(outputs).all():
            raise nn.DivergenceError("the outputs for the validation set overflowed")
        sample_weights = None if data.weights is None else data.weights[rows]
        return self._score_outputs(outputs, data.targets[rows], sample_weights)

    def __copy__(self) -> Self:
        # Sharing the arrays but not the records would leave two half-linked models.
        return copy.deepcopy(self)

    def __getstate__(self) -> dict[str, Any]:
        """Views are stored once, in their network. None marks a list of them."""
        state = dict(vars(self))
        if "network_" in state:
            for name, views in weights.views(state["network_"]).items():
                if weights.same_arrays(state.get(name, ()), views):
                    state[name] = None
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        if "network_" not in state:
            return
        if "_kept_activation" not in state:  # format 1
            self._keep(state["network_"])
        for name, views in weights.views(state["network_"]).items():
            if getattr(self, name, ()) is None:
                setattr(self, name, views)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "coefs_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags
