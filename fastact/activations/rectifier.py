"""Activations that are zero or a line below a corner."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from fastact._api.activation import INF, Curve, declare
from fastact._api.elementwise import Elementwise, Options, P, elementwise, number, widened

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, DTypeLike, NDArray

__all__ = [
    "leaky_relu",
    "prelu",
    "prelu_plus",
    "reblu",
    "relu",
    "relu6",
    "rrelu",
    "squared_relu",
    "threshold",
]

FAMILY = "rectifier"


@elementwise("max(x, 0)", FAMILY, derivative_formula="1 if x > 0, else 0")
def relu(**_: Unpack[Options]) -> Curve:
    """The rectified linear unit, max(x, 0).

    The derivative at 0 is 0.

    >>> relu([-1.0, 2.0])
    array([0., 2.])
    """
    return Curve(0, INF)


@elementwise("min(max(x, 0), 6)", FAMILY, derivative_formula="1 if 0 < x < 6, else 0")
def relu6(**_: Unpack[Options]) -> Curve:
    """relu with a ceiling: min(max(x, 0), 6).

    The derivative is 0 at 0 and at 6.

    >>> relu6([-1.0, 7.0])
    array([0., 6.])
    """
    return Curve(0, 6)


@elementwise("max(x, 0)²", FAMILY, derivative_formula="2·max(x, 0)")
def squared_relu(**_: Unpack[Options]) -> Curve:
    """The square of relu, max(x, 0)².

    >>> squared_relu([-1.0, 3.0])
    array([0., 9.])
    """
    return Curve(0, INF)


def _leaky_curve(alpha: float) -> Curve:
    return Curve(-INF if alpha > 0 else 0, INF, monotonic=alpha >= 0, zero_centered=alpha == 1)


@elementwise("x if x > 0, else αx", FAMILY, derivative_formula="1 if x > 0, else α")
def leaky_relu(alpha: ArrayLike = 0.01, **_: Unpack[Options]) -> Curve:
    """relu with a small slope below zero: x if x > 0, else αx.

    The derivative at 0 is α. Keras's default slope is 0.2.

    alpha: the slope, PyTorch's negative_slope; has `param_grads`.

    >>> leaky_relu([-1.0, 2.0], 0.2)
    array([-0.2,  2. ])
    """
    return _leaky_curve(number(alpha))


@elementwise("x if x > 0, else αx", FAMILY, derivative_formula="1 if x > 0, else α")
def prelu(alpha: ArrayLike = 0.25, **_: Unpack[Options]) -> Curve:
    """leaky_relu with a slope that is meant to be learned: x if x > 0, else αx.

    The derivative at 0 is α. An array of slopes broadcasts by NumPy's rules, so a 1-D one lies on
    the last axis. PyTorch puts it on axis 1: for (N, C, H, W) data, pass `alpha[:, None, None]`.

    alpha: the slope; has `param_grads`.

    >>> prelu([-1.0, -1.0], [0.25, 0.5])
    array([-0.25, -0.5 ])
    """
    return _leaky_curve(number(alpha))


class RandomizedRelu(Elementwise[P]):
    def sample(
        self,
        shape: int | tuple[int, ...],
        rng: np.random.Generator | int | None = None,
        dtype: DTypeLike = np.float64,
    ) -> NDArray[Any]:
        """Draw training slopes for `prelu`, uniform between lower and upper.

        rng: a generator, a seed, or None for fresh entropy.
        """
        lower, upper = self.defaults.values()
        return np.random.default_rng(rng).uniform(lower, upper, shape).astype(dtype, copy=False)


def _randomized(curve: Callable[P, Curve]) -> RandomizedRelu[P]:
    formula = "x if x > 0, else x(lower + upper)/2"
    slope = "1 if x > 0, else (lower + upper)/2"
    return RandomizedRelu(declare(curve, formula, FAMILY, derivative_formula=slope))


@_randomized
def rrelu(lower: ArrayLike = 1 / 8, upper: ArrayLike = 1 / 3, **_: Unpack[Options]) -> Curve:
    """The randomised leaky relu at inference: x if x > 0, else x(lower + upper)/2.

    The derivative at 0 is that mean slope. To train, give `rrelu.sample(x.shape, rng)` to `prelu`.

    lower, upper: the interval that slopes are drawn from.

    >>> rrelu([-1.0, 2.0], 0.25, 0.75)
    array([-0.5,  2. ])
    """
    return _leaky_curve((number(lower) + number(upper)) / 2)


@elementwise("α·max(x, 0)", FAMILY, derivative_formula="α if x > 0, else 0")
def prelu_plus(alpha: ArrayLike = 1.0, **_: Unpack[Options]) -> Curve:
    """PReLU⁺, relu with a slope above zero: α·max(x, 0).

    The derivative at 0 is 0.

    alpha: the slope; has `param_grads`.

    >>> prelu_plus([-1.0, 2.0], 1.5)
    array([0., 3.])
    """
    slope = number(alpha)
    return Curve(-INF if slope < 0 else 0, INF if slope > 0 else 0, zero_centered=slope == 0)


@elementwise(
    "x + α(√(x² + 1) − 1) if x > 0, else 0",
    FAMILY,
    derivative_formula="1 + αx/√(x² + 1) if x > 0, else 0",
)
def reblu(alpha: ArrayLike = 0.0, **_: Unpack[Options]) -> Curve:
    """ReBLU, relu bent above zero: x + α(√(x² + 1) − 1) if x > 0, else 0.

    The derivative at 0 is 0.

    alpha: the bend, which takes the slope from 1 towards 1 + α; has `param_grads`.

    >>> reblu([-1.0, 0.75], 1.0)
    array([0., 1.])
    """
    bend = number(alpha)
    if bend < -1:
        return Curve(-INF, widened(1 / ((bend**2 - 1) ** 0.5 - bend)), monotonic=False)
    return Curve(0, INF if bend > -1 else 1)


@elementwise(
    "x if x > threshold, else value", FAMILY, derivative_formula="1 if x > threshold, else 0"
)
def threshold(threshold: ArrayLike = 1.0, value: ArrayLike = 0.0, **_: Unpack[Options]) -> Curve:
    """Replace all up to a threshold: x if x > threshold, else value.

    The derivative at the threshold is 0.

    threshold, value: the corner, and the result up to it.

    >>> threshold([1.0, 2.0])
    array([0., 2.])
    """
    corner, level = number(threshold), number(value)
    return Curve(min(corner, level), INF, monotonic=level <= corner)
