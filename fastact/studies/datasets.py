"""Turn a user's samples into checked arrays, and split them."""

import os
import zipfile
import zlib
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from sklearn import datasets

from fastact.nn.layer import Array
from fastact.nn.network import is_sparse

Task: TypeAlias = Literal["classification", "regression"]

BUILT_IN = ("digits", "iris", "wine", "breast_cancer", "diabetes")

_FEW_CLASSES = 20
_FEWEST_PER_CLASS = 5


class Samples(NamedTuple):
    """Finite features with a row per sample, and class indices or a column per target."""

    features: Array
    targets: Array
    task: Task


def load(source: str | os.PathLike[str]) -> tuple[Array, Array]:
    """X and y from one of `BUILT_IN`, or from an .npz file, which is never unpickled."""
    if source in BUILT_IN:
        X, y = getattr(datasets, f"load_{source}")(return_X_y=True)
        return X, y
    path = Path(source).expanduser()
    if not path.is_file():
        raise FileNotFoundError(f"{path} is neither a file nor one of {', '.join(BUILT_IN)}")
    advice = "Save the data with np.savez(path, X=X, y=y)"
    if not zipfile.is_zipfile(path):
        raise ValueError(f"{path} is not an .npz file, or is truncated. {advice}")
    with np.load(path, allow_pickle=False) as archive:
        if not {"X", "y"} <= set(archive):
            raise ValueError(f"{path} holds {sorted(archive)} and not X and y. {advice}")
        try:
            return archive["X"], archive["y"]
        except (ValueError, EOFError, zipfile.BadZipFile, zlib.error) as error:
            raise ValueError(
                f"cannot read {path}: {error}. {advice}, with X as numbers and y as numbers or "
                "as np.asarray(y, dtype=str)"
            ) from None


def as_samples(X: Any, y: Any, task: Task | None = None) -> Samples:
    """Check arrays or pandas objects, and work out the task unless it is given."""
    if task not in (None, "classification", "regression"):
        raise ValueError(f"task must be 'classification' or 'regression', not {task!r}")
    for name, data in (("X", X), ("y", y)):
        if np.ma.isMaskedArray(data) and np.ma.is_masked(data):
            raise ValueError(f"{name} has masked entries: fill them in, or drop their rows")
        if is_sparse(data):
            raise ValueError(f"{name} is sparse: pass {name}.toarray()")
    features, targets = _numbers("X", X), np.asarray(y)
    if targets.ndim not in (1, 2) or len(targets) != len(features):
        raise ValueError(f"X has {len(features)} samples, but y has the shape {targets.shape}")
    if task != "regression" and _is_one_hot(targets):
        targets, task = targets.argmax(axis=1), "classification"
    if targets.shape[1:] == (1,):
        targets = targets[:, 0]
    if str(getattr(y, "dtype", "")) == "category":
        task = task or "classification"
    task = task or _infer_task(targets)
    targets = _class_indices(targets) if task == "classification" else _numbers("y", y)
    if (targets == targets[0]).all():
        raise ValueError("y is the same for every sample, so there is nothing to learn")
    return Samples(features, targets, task)


def _numbers(name: str, data: Any) -> Array:
    """`data` as a matrix of finite floats."""
    array = np.asarray(data)
    if not array.ndim or not array.size:
        raise ValueError(f"{name} must have a row per sample, not the shape {array.shape}")
    if array.dtype.kind not in "biufOUS":
        raise ValueError(f"{name} must hold real numbers, not {array.dtype}")
    array = array.reshape(len(array), -1)
    matrix = _finite_floats(array)
    if matrix is None:
        index = next(i for i, column in enumerate(array.T) if _finite_floats(column) is None)
        row = next(i for i, value in enumerate(array[:, [index]]) if _finite_floats(value) is None)
        column = list(getattr(data, "columns", range(array.shape[1])))[index]
        raise ValueError(
            f"{name} must hold finite numbers, but row {row} of column {column!r} is "
            f"{array.item(row, index)!r}: encode text, and fill in or drop missing values"
        )
    return matrix


def _finite_floats(array: Array) -> Array | None:
    try:
        floats = array.astype(np.float64, order="C", copy=False)
    except (TypeError, ValueError):
        return None
    return floats if np.isfinite(floats).all() else None


def _is_one_hot(targets: Array) -> bool:
    if targets.ndim != 2 or targets.shape[1] < 2 or targets.dtype.kind not in "biuf":
        return False
    return bool(np.isin(targets, (0, 1)).all() and (targets.sum(axis=1) == 1).all())


def _infer_task(targets: Array) -> Task:
    """Whole numbers are classes if they are few, or count up from 0 or 1 with none rare."""
    if targets.ndim == 2:
        return "regression"
    if isinstance(targets[0], str | bytes):
        return "classification"
    values, counts = np.unique(_numbers("y", targets), return_counts=True)
    if (values != values.round()).any():
        return "regression"
    few = len(values) <= min(_FEW_CLASSES, len(targets) / 2)
    numbered = values[0] in (0, 1) and (np.diff(values) == 1).all()
    return (
        "classification"
        if few or (numbered and counts.min() >= _FEWEST_PER_CLASS)
        else "regression"
    )


def _class_indices(labels: Array) -> Array:
    if labels.ndim != 1:
        raise ValueError(f"classification needs one label a sample, not the shape {labels.shape}")
    if labels.dtype.kind == "O" and isinstance(labels[0], str):
        for row, label in enumerate(labels):
            if not isinstance(label, str):
                raise ValueError(
                    f"y holds text, but row {row} is {label!r}: label or drop that row"
                )
    elif labels.dtype.kind not in "biuUS":
        labels = _numbers("y", labels)[:, 0]
    classes, indices = np.unique(labels, return_inverse=True)
    if len(classes) > len(labels) / 2:
        raise ValueError(
            f"y has {len(classes)} classes in {len(labels)} samples, too many to learn. "
            "If it is a quantity, set the task to regression"
        )
    return indices


def shuffled_order(samples: Samples, rng: np.random.Generator) -> Array:
    """The rows at random, but grouped by class, so that every k-th one is a stratified sample."""
    order = rng.permutation(len(samples.targets))
    if samples.task == "classification":
        order = order[np.argsort(samples.targets[order], kind="stable")]
    return order


def hold_out(order: Array, parts: int, part: int = 0) -> tuple[Array, Array]:
    """The rows kept, and the one of `parts` interleaved parts that is held out."""
    return np.delete(order, np.s_[part::parts]), order[part::parts]
