"""The two cross-entropies."""

from typing import Any

import numpy as np

from fastact.baselines._arrays import Array, Out, Param, into, is_one, times
from fastact.baselines.rows import exponentials, row_dots, row_sums
from fastact.baselines.smooth import sigmoid, softplus


def _along(axis: int, values: Array, logits: Array) -> Array:
    """A value for each class, laid along the axis."""
    return values.astype(logits.dtype).reshape(-1, *[1] * (logits.ndim - 1 - axis % logits.ndim))


def _cross_entropy(
    logits: Array,
    labels: Array,
    axis: int = -1,
    *,
    ignore_index: int | None = None,
    label_smoothing: float = 0,
    weight: Out = None,
    with_grad: bool,
    out: tuple[Out, Out] = (None, None),
) -> tuple[Array, Any]:
    """With q the weighted targets, the loss is Σq·logsumexp − Σ(q·logits).

    q is `spread` over the classes, plus `peak` at each row's label. Its sum is `mass`.
    """
    classes, soft = logits.shape[axis], labels.dtype.kind == "f"
    weights = None if weight is None else _along(axis, np.asarray(weight), logits)
    spread: Any = label_smoothing / classes
    mass: Any = 1
    if soft:
        spread = labels * (1 - label_smoothing) + spread if label_smoothing else labels
    if weights is not None:
        spread = spread * weights
    if soft:
        mass, aim = row_sums(spread, axis), row_dots(spread, logits, axis)
    else:
        counted = None if ignore_index is None else np.expand_dims(labels != ignore_index, axis)
        index = np.expand_dims(labels, axis)
        index = index if counted is None else index * counted
        peak: Any = 1 - label_smoothing
        aim = np.take_along_axis(logits, index, axis)
        if weights is not None:
            peak = peak * weights.ravel()[index]
            mass = peak + spread.sum()
        if not is_one(peak):
            aim *= peak
        if label_smoothing and weights is None:
            aim += spread * row_sums(logits, axis)
        elif label_smoothing:
            aim += row_dots(logits, np.broadcast_to(spread, logits.shape), axis)

    gradient, largest = exponentials(logits, axis, out[1])
    total = row_sums(gradient, axis)
    largest += np.log(total)
    if not is_one(mass):
        largest *= mass
    loss = np.subtract(largest.squeeze(axis), aim.squeeze(axis), out=out[0])
    if with_grad:
        gradient *= np.divide(mass, total, out=total)
        if soft or label_smoothing:
            gradient -= spread
        if not soft:
            at_labels = np.take_along_axis(gradient, index, axis)
            np.put_along_axis(gradient, index, at_labels - peak, axis)
    if not soft and counted is not None:
        loss *= counted.squeeze(axis)
        if with_grad:
            gradient *= counted
    return loss, gradient


def cross_entropy(logits: Array, labels: Array, *, out: Out = None, **parameters: Any) -> Array:
    return _cross_entropy(logits, labels, with_grad=False, out=(out, None), **parameters)[0]


def cross_entropy_with_grad(logits: Array, labels: Array, **keywords: Any) -> tuple[Array, Array]:
    return _cross_entropy(logits, labels, with_grad=True, **keywords)


def cross_entropy_backward(
    logits: Array, labels: Array, dy: Array, *, axis: int = -1, out: Out = None, **parameters: Any
) -> Array:
    _, t = _cross_entropy(logits, labels, axis, with_grad=True, **parameters)
    return times(t, np.expand_dims(dy, axis), out)


def _mass(targets: Array, pos_weight: Param) -> Array:
    """The weights of the two classes together: pos_weight·t + (1 − t)."""
    mass: Array = targets * (pos_weight - 1)
    mass += 1
    return mass


def binary(logits: Array, targets: Array, *, pos_weight: Param = 1, out: Out = None) -> Array:
    """mass·softplus(x) − pos_weight·t·x."""
    t, aim = softplus(logits, 1), logits * targets
    if not is_one(pos_weight):
        t *= _mass(targets, pos_weight)
        aim *= pos_weight
    loss: Array = np.subtract(t, aim, out=into(out, t))
    return loss


def _binary_gradient(logits: Array, targets: Array, pos_weight: Param, out: Out) -> Array:
    t = sigmoid(logits)
    if not is_one(pos_weight):
        t *= _mass(targets, pos_weight)
        targets = targets * pos_weight
    gradient: Array = np.subtract(t, targets, out=into(out, t))
    return gradient


def binary_with_grad(
    logits: Array, targets: Array, *, pos_weight: Param = 1, out: tuple[Out, Out] = (None, None)
) -> tuple[Array, Array]:
    loss = binary(logits, targets, pos_weight=pos_weight, out=out[0])
    return loss, _binary_gradient(logits, targets, pos_weight, out[1])


def binary_backward(
    logits: Array, targets: Array, dy: Array, *, pos_weight: Param = 1, out: Out = None
) -> Array:
    return times(_binary_gradient(logits, targets, pos_weight, None), dy, out)
