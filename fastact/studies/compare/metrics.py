"""The scores that `compare` can rank by."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from sklearn import metrics

import fastact as fa
from fastact.nn.layer import Array
from fastact.studies.datasets import Samples, Task

# Classes are imbalanced past either of these.
_LARGEST_SHARE = 2 / 3
_LARGEST_TO_SMALLEST = 3


class Metric(NamedTuple):
    """A score of held-out predictions."""

    #: As it is printed.
    title: str
    task: Task
    #: Takes the targets, the predictions (logits, for classes) and the best constant prediction.
    score: Callable[[Array, Array, Array], float]
    #: The least and the most that it can be.
    limits: tuple[float, float] = (0, 1)
    #: 1 if a higher score is better, and -1 if a lower one is.
    sign: int = 1
    #: Whether it means nothing on rows that all have one target.
    needs_variety: bool = True


def _accuracy(y: Array, logits: Array, _: Array) -> float:
    return float(np.mean(logits.argmax(axis=1) == y))


def _balanced_accuracy(y: Array, logits: Array, log_shares: Array) -> float:
    # This score counts every class alike, so the choice must not favour the common ones.
    right = (logits - log_shares).argmax(axis=1) == y
    return float(np.mean([right[y == label].mean() for label in np.unique(y)]))


def _scored_classes(y: Array, log_shares: Array) -> Array:
    """The rarer of two classes, or each of several that these rows have."""
    return log_shares.argsort(kind="stable")[:1] if len(log_shares) == 2 else np.unique(y)


def _f1(y: Array, logits: Array, log_shares: Array) -> float:
    labels = _scored_classes(y, log_shares)
    return float(metrics.f1_score(y, logits.argmax(axis=1), labels=labels, average="macro"))


def _one_against_rest(
    score: Callable[[Array, Array], float], y: Array, logits: Array, log_shares: Array
) -> float:
    chances = fa.log_softmax(logits)
    labels = _scored_classes(y, log_shares)
    return float(np.mean([score(y == label, chances[:, label]) for label in labels]))


def _log_loss(y: Array, logits: Array, _: Array) -> float:
    return float(fa.softmax_cross_entropy(logits, y).mean())


def _of_quantities(
    score: Callable[[Array, Array], float], y: Array, predicted: Array, _: Array
) -> float:
    return float(score(y, predicted))


def _error(title: str, task: Task, score: Callable[[Array, Array, Array], float]) -> Metric:
    return Metric(title, task, score, (0, math.inf), sign=-1, needs_variety=False)


METRICS = {
    "accuracy": Metric("accuracy", "classification", _accuracy, needs_variety=False),
    "balanced_accuracy": Metric("balanced accuracy", "classification", _balanced_accuracy),
    "roc_auc": Metric(
        "ROC AUC", "classification", partial(_one_against_rest, metrics.roc_auc_score)
    ),
    "average_precision": Metric(
        "average precision",
        "classification",
        partial(_one_against_rest, metrics.average_precision_score),
    ),
    "f1": Metric("F1", "classification", _f1),
    "log_loss": _error("log loss", "classification", _log_loss),
    "r2": Metric("R²", "regression", partial(_of_quantities, metrics.r2_score), (-math.inf, 1)),
    "rmse": _error("RMSE", "regression", partial(_of_quantities, metrics.root_mean_squared_error)),
    "mae": _error("MAE", "regression", partial(_of_quantities, metrics.mean_absolute_error)),
}


def metric_named(name: str, task: Task | None) -> str:
    """The key of `METRICS` for a name in any case, with spaces, - or _."""
    key = "_".join(str(name).lower().replace("-", " ").replace("²", "2").split())
    fitting = [it for it, metric in METRICS.items() if task in (None, metric.task)]
    if key not in fitting and fitting:
        purpose = f" for {task}" if task else ""
        raise ValueError(f"the metric{purpose} must be one of {', '.join(fitting)}, not {name!r}")
    return key


def usual_metric(samples: Samples) -> tuple[str, str]:
    """The metric for these targets, and a sentence that says why if it is not the plain one."""
    if samples.task == "regression":
        return "r2", ""
    counts = np.bincount(samples.targets)
    share = counts.max() / counts.sum()
    if share <= _LARGEST_SHARE and counts.max() <= _LARGEST_TO_SMALLEST * counts.min():
        return "accuracy", ""
    return "roc_auc", (
        f"The classes are imbalanced (the largest has {share:.1%} of the rows), so the score is "
        "ROC AUC, in which any constant gets 0.5. --metric chooses another."
    )
