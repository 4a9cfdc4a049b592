"""Derivatives with respect to the parameter that an activation can learn."""

from collections.abc import Callable
from typing import Any

import numpy as np

from fastact.baselines import piecewise, smooth
from fastact.baselines._arrays import Array, Param, negative_part, positive_part
from fastact.baselines._special import expm1_in_place, scaled_tanh


def sum_to_shape(shape: tuple[int, ...], *factors: Array) -> Any:
    """The factors' product, summed to the shape of a parameter that broadcasts against them."""
    if not shape and len(factors) == 2:
        return np.vdot(*factors)
    axes = range(factors[0].ndim)
    kept = [axis for axis, n in zip(axes[len(axes) - len(shape) :], shape, strict=True) if n > 1]
    operands = [part for factor in factors for part in (factor, axes)]
    return np.einsum(*operands, kept).reshape(shape)


def param_grads(slope: Callable[..., Array]) -> Callable[..., dict[str, Any]]:
    """The form that sums dy·slope to the shape of the one parameter."""

    def form(x: Array, dy: Array, **parameters: Param) -> dict[str, Any]:
        ((name, parameter),) = parameters.items()
        return {name: sum_to_shape(np.shape(parameter), slope(x, parameter), dy)}

    return form


def leaky_relu(x: Array, alpha: Param) -> Array:
    return negative_part(x)


def prelu_plus(x: Array, alpha: Param) -> Array:
    return positive_part(x)


def reblu(x: Array, alpha: Param) -> Array:
    t = piecewise.root_of_square_plus(positive_part(x), 1)
    t -= 1
    return t


def elu(x: Array, alpha: Param) -> Array:
    t = negative_part(x)
    expm1_in_place(t)
    return t


def celu(x: Array, alpha: Param) -> Array:
    z = negative_part(x)
    z /= alpha
    t: Array = np.exp(z)
    t *= np.subtract(1, z, out=z)
    t -= 1
    return t


def swish(x: Array, beta: Param) -> Array:
    t = smooth.sech_squared(scaled_tanh(x, beta / 2), 0.25)
    t *= x
    t *= x
    return t


def softplus(x: Array, beta: Param) -> Array:
    t = smooth.softplus_derivative(x, beta)
    t *= x
    t -= smooth.softplus(x, beta)
    t /= beta
    return t
