"""The row-wise forms."""

from functools import lru_cache
from typing import Any

import numpy as np

from fastact.baselines._arrays import FEW, Array, Out, into, positive_part, times
from fastact.baselines.smooth import sigmoid

Axis = int | tuple[int, ...] | None


@lru_cache(maxsize=8)
def _ones(length: int, dtype: np.dtype[np.generic]) -> Array:
    return np.ones(length, dtype)


def _is_last(x: Array, axis: Axis) -> bool:
    return axis in (-1, x.ndim - 1)


def row_sums(x: Array, axis: Axis) -> Array:
    """With the axis kept. BLAS sums along the last axis five to ten times as fast as `sum`."""
    if not _is_last(x, axis):
        sums: Array = x.sum(axis, keepdims=True)
        return sums
    return (x @ _ones(x.shape[-1], x.dtype))[..., np.newaxis]


def row_dots(x: Array, y: Array, axis: Axis) -> Array:
    """Σ x·y with the axis kept, for which long rows need no array of the products."""
    if not _is_last(x, axis) or x.shape[-1] <= 64:
        return row_sums(x * y, axis)
    dots: Array = np.vecdot(x, y)[..., np.newaxis]
    return dots


def row_maxima(x: Array, axis: Axis) -> Array:
    """With the axis kept. `max` pays 30 ns a row, so short rows are turned into columns first."""
    if _is_last(x, axis) and x.shape[-1] <= 32 and x.size > FEW:
        maxima: Array = np.moveaxis(x, -1, 0).copy().max(0)[..., np.newaxis]
    else:
        maxima = x.max(axis, keepdims=True)
    return maxima


def _additive(mask: Array, x: Array) -> Array:
    """A mask is small and broadcasts, so adding it beats selecting with it."""
    return np.where(mask, 0, -np.inf).astype(x.dtype) if mask.dtype == bool else mask


def _shifted(x: Array, axis: Axis, scale: float, mask: Out, out: Out) -> Array:
    """z − max(z), for z = scale·x + mask."""
    if scale != 1:
        x = out = np.multiply(x, scale, out=out)
    if mask is not None:
        x = out = np.add(x, _additive(mask, x), out=out)
    shifted: Array = np.subtract(x, row_maxima(x, axis), out=out)
    return shifted


def softmax(
    x: Array, axis: Axis = -1, *, scale: float = 1, mask: Out = None, out: Out = None
) -> Array:
    t = _shifted(x, axis, scale, mask, out)
    np.exp(t, out=t)
    t /= row_sums(t, axis)
    return t


def _scaled(gradient: Array, scale: float) -> Array:
    if scale != 1:
        gradient *= scale
    return gradient


def softmax_from_output(
    y: Array, dy: Array, axis: Axis = -1, *, scale: float = 1, mask: Out = None, out: Out = None
) -> Array:
    t: Array = dy - row_dots(y, dy, axis)
    return _scaled(times(t, y, out), scale)


def softmax_backward(
    x: Array, dy: Array, axis: Axis = -1, *, scale: float = 1, mask: Out = None, out: Out = None
) -> Array:
    y = softmax(x, axis, scale=scale, mask=mask)
    return softmax_from_output(y, dy, axis, scale=scale, out=into(out, y))


def log_softmax(
    x: Array, axis: Axis = -1, *, scale: float = 1, mask: Out = None, out: Out = None
) -> Array:
    t = _shifted(x, axis, scale, mask, out)
    t -= np.log(row_sums(np.exp(t), axis))
    return t


def _log_softmax_gradient(
    probabilities: Array, dy: Array, axis: Axis, scale: float, mask: Out, out: Out
) -> Array:
    if mask is not None and mask.dtype == bool:
        dy = dy * mask
    probabilities *= row_sums(dy, axis)
    return _scaled(np.subtract(dy, probabilities, out=into(out, probabilities)), scale)


def log_softmax_from_output(
    y: Array, dy: Array, axis: Axis = -1, *, scale: float = 1, mask: Out = None, out: Out = None
) -> Array:
    return _log_softmax_gradient(np.exp(y), dy, axis, scale, mask, out)


def log_softmax_backward(
    x: Array, dy: Array, axis: Axis = -1, *, scale: float = 1, mask: Out = None, out: Out = None
) -> Array:
    probabilities = softmax(x, axis, scale=scale, mask=mask)
    return _log_softmax_gradient(probabilities, dy, axis, scale, mask, out)


def exponentials(x: Array, axis: Axis, out: Out = None) -> tuple[Array, Array]:
    """exp(x − max), and the maximum with the axis kept."""
    largest = row_maxima(x, axis)
    t = np.subtract(x, largest, out=out)
    return np.exp(t, out=t), largest


def _terms(x: Array, axis: Axis, b: Out, mask: Out, out: Out) -> tuple[Array, Array]:
    if mask is not None:
        x = out = np.add(x, _additive(mask, x), out=out)
    t, largest = exponentials(x, axis, out)
    if b is not None:
        t *= b
    return t, largest


def logsumexp(
    x: Array,
    axis: Axis = None,
    *,
    keepdims: bool = False,
    b: Out = None,
    return_sign: bool = False,
    mask: Out = None,
    out: Out = None,
) -> Any:
    t, largest = _terms(x, axis, b, mask, None)
    total = row_sums(t, axis)
    if not keepdims:
        total, largest = total.squeeze(axis), largest.squeeze(axis)
    if return_sign:
        return np.add(np.log(np.abs(total)), largest), np.sign(total)
    return np.add(np.log(total), largest, out=into(out, total))


def logsumexp_backward(
    x: Array,
    dy: Array,
    axis: Axis = None,
    *,
    keepdims: bool = False,
    b: Out = None,
    return_sign: bool = False,
    mask: Out = None,
    out: Out = None,
) -> Array:
    t, _ = _terms(x, axis, b, mask, out)
    total = row_sums(t, axis)
    t *= np.reshape(dy, total.shape) / total
    return t


def sparsemax(x: Array, axis: int = -1, *, out: Out = None) -> Array:
    """The threshold is the largest of (sum of the k greatest − 1)/k."""
    sums = np.sort(np.moveaxis(x, axis, -1))[..., ::-1].cumsum(-1)
    sums -= 1
    sums /= np.arange(1, sums.shape[-1] + 1, dtype=x.dtype)
    t = np.subtract(x, np.expand_dims(sums.max(-1), axis), out=out)
    return positive_part(t, t)


def sparsemax_backward(x: Array, dy: Array, axis: int = -1, *, out: Out = None) -> Array:
    support = (sparsemax(x, axis) > 0).astype(x.dtype)
    t: Array = dy * support
    t -= row_sums(t, axis) / row_sums(support, axis)
    return times(t, support, out)


def glu(x: Array, axis: int = -1, *, out: Out = None) -> Array:
    value, gate = np.split(x, 2, axis)
    return times(sigmoid(gate), value, out)


def glu_backward(x: Array, dy: Array, axis: int = -1, *, out: Out = None) -> Array:
    value, gate = np.split(x, 2, axis)
    t = sigmoid(gate)
    dvalue = t * dy
    np.subtract(1, t, out=t)
    t *= dvalue
    t *= value
    return np.concatenate([dvalue, t], axis, out=out)
