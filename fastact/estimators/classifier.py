"""The classifier."""

from __future__ import annotations

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin
from sklearn.exceptions import NotFittedError
from sklearn.preprocessing import LabelBinarizer
from sklearn.utils import column_or_1d
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import unique_labels

from fastact import nn
from fastact.estimators.base import BaseMLP, has_stochastic_solver
from fastact.nn.layer import Array
from fastact.nn.network import is_sparse


class MLPClassifier(ClassifierMixin, BaseMLP):  # type: ignore[misc]
    """A multi-layer perceptron for binary, multi-class and multi-label targets.

    The parameters, their defaults and the fitted attributes are those of
    `sklearn.neural_network.MLPClassifier`, with these additions.

    Parameters
    ----------
    activation : str, activation, layer, pair or list, default="relu"
        Any name or activation, your own from `fastact.define` too; a learnable one such as
        "prelu", "learnable_swish" or `nn.Parametric("tanh")`; a tuple of functions
        (value, derivative); or a list with one of those for each hidden layer.

    Attributes
    ----------
    network_ : fastact.nn.Network
        The trained layers, learned activations included. Its outputs are logits.

    Examples
    --------
    >>> X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], ["same", "differ", "differ", "same"]
    >>> model = MLPClassifier((16,), "gelu", solver="lbfgs", random_state=0).fit(X, y)
    >>> model.predict([[1, 0]]).tolist()
    ['differ']
    """

    classes_: Array

    @available_if(has_stochastic_solver)  # type: ignore[untyped-decorator]
    def partial_fit(
        self,
        X: Any,
        y: Any,
        sample_weight: ArrayLike | None = None,
        classes: ArrayLike | None = None,
    ) -> Self:
        """Train for one epoch on these samples. The first call needs all the `classes`."""
        if not hasattr(self, "classes_"):
            if classes is None:
                raise ValueError("classes must be passed on the first call to partial_fit.")
        elif classes is not None and not np.array_equal(
            unique_labels(classes), np.sort(self.classes_)
        ):
            raise ValueError(f"classes={classes!r} differs from the earlier {self.classes_!r}")
        known = getattr(self, "classes_", classes)
        return self._fit(X, y, sample_weight, incremental=True, classes=known)

    def _encode(self, y: Any, classes: ArrayLike | None, *, fresh: bool) -> tuple[Array, int]:
        if y.ndim == 2 and y.shape[1] == 1:
            y = column_or_1d(y.toarray() if is_sparse(y) else y, warn=True)
        fresh = fresh or not hasattr(self, "classes_")
        if fresh:
            labels = y if classes is None or y.ndim == 2 else classes
            self._label_binarizer = LabelBinarizer().fit(labels)
            self.classes_ = self._label_binarizer.classes_
        if self._is_multilabel() != (y.ndim == 2):
            raise ValueError("y cannot change between one label a sample and several")
        if self._is_multilabel():
            binarizer = self._own_binarizer() or LabelBinarizer().fit(y)
            return binarizer.transform(y).astype(bool), y.shape[1]
        self.classes_ = np.asarray(self.classes_)
        if not fresh or classes is not None:
            found, known = set(unique_labels(y).tolist()), set(self.classes_.tolist())
            if classes is None and found != known:
                raise ValueError(
                    "warm_start can only be used where `y` has the same classes as in the previous "
                    f"call to fit. Previously got {self.classes_}, `y` has {np.unique(y)}"
                )
            if found - known:
                raise ValueError(f"`y` has classes not in `self.classes_`: {sorted(found - known)}")
        order = np.argsort(self.classes_)
        encoded = order[np.searchsorted(self.classes_, y, sorter=order)]
        return encoded, 1 if self._is_binary() else len(self.classes_)

    def _own_binarizer(self) -> Any:
        """The one that `classes_` came from. A model filled in by hand has none."""
        binarizer = getattr(self, "_label_binarizer", None)
        return binarizer if binarizer and len(binarizer.classes_) == len(self.classes_) else None

    def _is_multilabel(self) -> bool:
        if binarizer := self._own_binarizer():
            return bool(binarizer.y_type_ == "multilabel-indicator")
        logistic = getattr(self, "out_activation_", None) == "logistic"
        return logistic and len(self.intercepts_[-1]) > 1

    def _is_binary(self) -> bool:
        return not self._is_multilabel() and len(self.classes_) <= 2

    def _usual_output(self) -> str:
        return "logistic" if self._is_multilabel() or len(self.classes_) <= 2 else "softmax"

    def _new_loss(self) -> nn.Loss:
        return nn.CrossEntropy() if self.out_activation_ == "softmax" else nn.BinaryCrossEntropy()

    def _logits(self, X: Any) -> Array:
        logits = self._raw_outputs(X)
        if not hasattr(self, "classes_"):
            raise NotFittedError(f"This {type(self).__name__} has coefs_, but needs classes_ too")
        outputs, classes = logits.shape[1], len(self.classes_)
        if outputs != classes and (outputs, classes) != (1, 2):
            raise ValueError(f"coefs_ gives {outputs} outputs, but classes_ has {classes} classes")
        return logits

    def _decide(self, logits: Array) -> Array:
        """The encoded targets that the logits predict."""
        name = getattr(self, "out_activation_", None) or self._usual_output()
        if logits.shape[1] == 1 or self._is_multilabel():
            return logits > 0 if name == "logistic" else self._activate(logits) > 0.5
        return np.asarray((logits if name == "softmax" else self._activate(logits)).argmax(axis=1))

    def _score_outputs(self, outputs: Array, targets: Array, weights: Array | None) -> float:
        right = (self._decide(outputs) == targets).reshape(len(targets), -1).all(axis=1)
        return float(np.average(right, weights=weights))

    def predict(self, X: Any) -> Any:
        """The most likely class of each sample, or its row of 0s and 1s for multi-label targets."""
        decisions = self._decide(self._logits(X))
        if self._is_multilabel():
            binarizer = self._own_binarizer()
            return binarizer.inverse_transform(decisions) if binarizer else decisions.astype(int)
        # Clipping covers a model that saw one class.
        return np.asarray(self.classes_).take(decisions.ravel(), mode="clip")

    def predict_proba(self, X: Any) -> Array:
        """The probability of each of `classes_`, a row for each sample."""
        logits = self._logits(X)
        if len(self.classes_) == 1:
            return np.ones_like(logits)
        if logits.shape[1] > 1:
            return self._activate(logits)
        if getattr(self, "out_activation_", "logistic") == "logistic":
            # Unlike 1 − σ(z), σ(−z) keeps the digits of a small probability.
            return self._activate(np.hstack([-logits, logits]))
        second = self._activate(logits)
        return np.hstack([1 - second, second])

    def predict_log_proba(self, X: Any) -> Array:
        """The logarithm of `predict_proba`."""
        with np.errstate(divide="ignore"):
            return np.log(self.predict_proba(X))

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if "_binarizer" in state:  # format 1
            self._label_binarizer = self.__dict__.pop("_binarizer")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = True
        return tags
