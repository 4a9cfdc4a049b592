"""Activations that are alone of their kind."""

from __future__ import annotations

from typing import Unpack

from fastact._api.activation import INF, Curve
from fastact._api.elementwise import Options, elementwise

__all__ = [
    "absolute",
    "identity",
    "linear",
    "log_sigmoid",
    "sin",
]


@elementwise("x", "linear", aliases=("identity",), derivative_formula="1")
def linear(**_: Unpack[Options]) -> Curve:
    """The identity. Like any ufunc it returns a copy.

    >>> linear([-1, 2])
    array([-1.,  2.])
    """
    return Curve(-INF, INF, zero_centered=True)


identity = linear


@elementwise("|x|", "rectifier", derivative_formula="sign(x)")
def absolute(**_: Unpack[Options]) -> Curve:
    """The full-wave rectifier, |x|.

    The derivative at 0 is 0.

    >>> absolute([-1.0, 2.0])
    array([1., 2.])
    """
    return Curve(0, INF, monotonic=False)


@elementwise("sin x", "periodic", derivative_formula="cos(x)")
def sin(**_: Unpack[Options]) -> Curve:
    """The sine, as in networks that represent signals. It is NaN at ±inf.

    >>> sin([0.0, 1.0]).round(4)
    array([0.    , 0.8415])
    """
    return Curve(-1, 1, monotonic=False, zero_centered=True)


@elementwise("log σ(x)", "unbounded below", derivative_formula="σ(−x)")
def log_sigmoid(**_: Unpack[Options]) -> Curve:
    """The logarithm of the logistic function: log σ(x), which is −softplus(−x).

    >>> log_sigmoid([-1000.0, 0.0]).round(4).tolist()
    [-1000.0, -0.6931]
    """
    return Curve(-INF, 0)
