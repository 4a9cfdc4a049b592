"""Activations that level off on both sides."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

from fastact._api.activation import Curve
from fastact._api.elementwise import Options, elementwise, number

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

__all__ = [
    "bipolar_sigmoid",
    "expit",
    "hard_sigmoid",
    "hard_tanh",
    "logistic",
    "sigmoid",
    "softsign",
    "sparse_sigmoid",
    "tanh",
]

FAMILY = "bounded"


@elementwise("1/(1 + e⁻ˣ)", FAMILY, aliases=("logistic", "expit"), derivative_formula="σ(x)σ(−x)")
def sigmoid(**_: Unpack[Options]) -> Curve:
    """The logistic function, σ(x) = 1/(1 + e⁻ˣ).

    >>> sigmoid([0.0, 2.0]).round(4)
    array([0.5   , 0.8808])
    """
    return Curve(0, 1)


logistic = expit = sigmoid


@elementwise("(1 − e⁻ˣ)/(1 + e⁻ˣ)", FAMILY, derivative_formula="2σ(x)σ(−x)")
def bipolar_sigmoid(**_: Unpack[Options]) -> Curve:
    """The logistic function stretched to (−1, 1): (1 − e⁻ˣ)/(1 + e⁻ˣ), which is tanh(x/2).

    >>> bipolar_sigmoid([-2.0, 2.0]).round(4)
    array([-0.7616,  0.7616])
    """
    return Curve(-1, 1, zero_centered=True)


@elementwise(
    "clip(slope·x + offset, 0, 1)",
    FAMILY,
    derivative_formula="slope if 0 < slope·x + offset < 1, else 0",
)
def hard_sigmoid(slope: ArrayLike = 1 / 6, offset: ArrayLike = 0.5, **_: Unpack[Options]) -> Curve:
    """A sigmoid of three straight pieces: clip(slope·x + offset, 0, 1).

    The derivative is 0 at both corners. The slope is 1/6 here and in PyTorch, JAX and Keras 3,
    0.2 in ONNX and Keras 2, and 0.25 in the formula of Titiya, Bala and Degadwala (2024).

    slope, offset: the line between the corners.

    >>> hard_sigmoid([-3.0, 1.0], slope=0.25)
    array([0.  , 0.75])
    """
    level = min(max(number(offset), 0), 1)
    return Curve(0, 1) if slope else Curve(level, level, zero_centered=level == 0)


@elementwise("clip((x + 1)/2, 0, 1)", FAMILY, derivative_formula="1/2 if |x| < 1, else 0")
def sparse_sigmoid(**_: Unpack[Options]) -> Curve:
    """The derivative of sparse_plus: clip((x + 1)/2, 0, 1).

    Its own derivative is 0 at ±1.

    >>> sparse_sigmoid([-1.0, 0.5])
    array([0.  , 0.75])
    """
    return Curve(0, 1)


@elementwise("tanh x", FAMILY, derivative_formula="1 − tanh(x)²")
def tanh(**_: Unpack[Options]) -> Curve:
    """The hyperbolic tangent, tanh x.

    >>> tanh([-1.0, 30.0]).round(4)
    array([-0.7616,  1.    ])
    """
    return Curve(-1, 1, zero_centered=True)


@elementwise("clip(x, lower, upper)", FAMILY, derivative_formula="1 if lower < x < upper, else 0")
def hard_tanh(lower: ArrayLike = -1.0, upper: ArrayLike = 1.0, **_: Unpack[Options]) -> Curve:
    """A tanh of three straight pieces: clip(x, lower, upper).

    The derivative is 0 at both corners.

    lower, upper: the corners, which PyTorch calls min_val and max_val.

    >>> hard_tanh([-2.0, 0.5])
    array([-1. ,  0.5])
    """
    return Curve(number(lower), number(upper), zero_centered=number(lower) == -number(upper))


@elementwise("x/(1 + |x|)", FAMILY, derivative_formula="1/(1 + |x|)²")
def softsign(**_: Unpack[Options]) -> Curve:
    """An S-curve that nears its limits slowly: x/(1 + |x|).

    >>> softsign([-1.0, 3.0])
    array([-0.5 ,  0.75])
    """
    return Curve(-1, 1, zero_centered=True)
