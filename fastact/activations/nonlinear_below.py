"""Activations that are a line above zero and an exponential below."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

from fastact._api.activation import INF, Curve
from fastact._api.elementwise import Options, elementwise, number

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

__all__ = [
    "celu",
    "elu",
    "selu",
]

FAMILY = "non-linear below"


@elementwise("x if x > 0, else α(eˣ − 1)", FAMILY, derivative_formula="1 if x > 0, else αeˣ")
def elu(alpha: ArrayLike = 1.0, **_: Unpack[Options]) -> Curve:
    """The exponential linear unit: x if x > 0, else α(eˣ − 1).

    The derivative at 0 is α.

    alpha: the depth of the lower limit; has `param_grads`.

    >>> elu([-1.0, 2.0]).round(4)
    array([-0.6321,  2.    ])
    """
    return Curve(min(0, -number(alpha)), INF, monotonic=number(alpha) >= 0)


@elementwise(
    "x if x > 0, else α(e^(x/α) − 1)", FAMILY, derivative_formula="1 if x > 0, else e^(x/α)"
)
def celu(alpha: ArrayLike = 1.0, **_: Unpack[Options]) -> Curve:
    """elu with a continuous derivative for every α: x if x > 0, else α(e^(x/α) − 1).

    alpha: the depth of the lower limit, not 0; has `param_grads`.

    >>> celu([-1.0, 2.0], 0.5).round(4)
    array([-0.4323,  2.    ])
    """
    return Curve(-number(alpha) if number(alpha) > 0 else -INF, INF)


@elementwise("1.0507·elu(x, 1.6733)", FAMILY, derivative_formula="1.0507 if x > 0, else 1.7581eˣ")
def selu(**_: Unpack[Options]) -> Curve:
    """The self-normalising elu: 1.0507009873554805·elu(x, 1.6732632423543772).

    The derivative at 0 is that of the lower piece, 1.7581.

    >>> selu([-1.0, 2.0]).round(4)
    array([-1.1113,  2.1014])
    """
    return Curve(-1.7580993408473768, INF)
