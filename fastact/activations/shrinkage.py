"""Odd activations that pull small inputs to zero."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

from fastact._api.activation import INF, Curve
from fastact._api.elementwise import Options, elementwise

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

__all__ = [
    "hard_shrink",
    "soft_shrink",
    "tanh_shrink",
]

FAMILY = "shrinkage"


@elementwise(
    "x if |x| > threshold, else 0", FAMILY, derivative_formula="1 if |x| > threshold, else 0"
)
def hard_shrink(threshold: ArrayLike = 0.5, **_: Unpack[Options]) -> Curve:
    """Zero the small entries: x if |x| > threshold, else 0.

    The derivative at ±threshold is 0.

    threshold: PyTorch's lambd.

    >>> hard_shrink([0.5, -2.0])
    array([ 0., -2.])
    """
    return Curve(-INF, INF, zero_centered=True)


@elementwise(
    "sign(x)·max(|x| − threshold, 0)", FAMILY, derivative_formula="1 if |x| > threshold, else 0"
)
def soft_shrink(threshold: ArrayLike = 0.5, **_: Unpack[Options]) -> Curve:
    """Move every entry towards zero: sign(x)·max(|x| − threshold, 0).

    The derivative at ±threshold is 0.

    threshold: PyTorch's lambd.

    >>> soft_shrink([0.5, -2.0])
    array([ 0. , -1.5])
    """
    return Curve(-INF, INF, zero_centered=True)


@elementwise("x − tanh x", FAMILY, derivative_formula="tanh(x)²")
def tanh_shrink(**_: Unpack[Options]) -> Curve:
    """A smooth shrinkage, x − tanh x, which is x³/3 near zero.

    >>> tanh_shrink([-1.0, 2.0]).round(4)
    array([-0.2384,  1.036 ])
    """
    return Curve(-INF, INF, zero_centered=True)
