"""Positive, rising activations: smooth versions of relu, and the exponential."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

from fastact._api.activation import INF, Curve
from fastact._api.elementwise import Options, elementwise, number

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

__all__ = [
    "exp",
    "exponential",
    "softplus",
    "sparse_plus",
    "squareplus",
]

FAMILY = "unbounded above"


@elementwise("eˣ", FAMILY, aliases=("exp",), derivative_formula="eˣ")
def exponential(**_: Unpack[Options]) -> Curve:
    """The exponential function, eˣ.

    >>> exponential([0.0, 1.0]).round(4)
    array([1.    , 2.7183])
    """
    return Curve(0, INF)


exp = exponential


@elementwise("log(1 + e^(βx))/β", FAMILY, derivative_formula="σ(βx)")
def softplus(beta: ArrayLike = 1.0, **_: Unpack[Options]) -> Curve:
    """A smooth relu: log(1 + e^(βx))/β.

    Unlike PyTorch's, it has no threshold above which it turns into x.

    beta: the sharpness of the bend, not 0; has `param_grads`.

    >>> softplus([0.0, 2.0]).round(4)
    array([0.6931, 2.1269])
    """
    return Curve(0, INF) if number(beta) > 0 else Curve(-INF, 0)


@elementwise("(x + √(x² + b))/2", FAMILY, derivative_formula="(1 + x/√(x² + b))/2")
def squareplus(b: ArrayLike = 4.0, **_: Unpack[Options]) -> Curve:
    """A smooth relu without exponentials: (x + √(x² + b))/2.

    b: the width of the bend; 0 gives relu.

    >>> squareplus([-1.5, 1.5])
    array([0.5, 2. ])
    """
    return Curve(0, INF)


@elementwise(
    "0 up to −1, (x + 1)²/4 up to 1, then x", FAMILY, derivative_formula="clip((x + 1)/2, 0, 1)"
)
def sparse_plus(**_: Unpack[Options]) -> Curve:
    """relu with a parabola for its corner: 0 up to −1, (x + 1)²/4 up to 1, then x.

    >>> sparse_plus([-1.0, 0.0, 2.0])
    array([0.  , 0.25, 2.  ])
    """
    return Curve(0, INF)
