"""Second derivatives. Each returns a new array, or a boolean mask where it is 0 or 1."""

import numpy as np

from fastact.baselines import piecewise, smooth
from fastact.baselines._arrays import Array, Param, is_one
from fastact.baselines._special import NORMAL_PEAK, gaussian, scaled_tanh
from fastact.baselines.smooth import GELU_CUBIC, GELU_LINEAR, HYTANA_OFFSET, HYTANA_SLOPE


def flat(x: Array, **parameters: Param) -> Array:
    """Of every function made of straight pieces."""
    return np.zeros_like(x)


def sin(x: Array) -> Array:
    t: Array = np.sin(x)
    return np.negative(t, out=t)


def squared_relu(x: Array) -> Array:
    return piecewise.prelu_plus_derivative(x, 2)


def _over_cubed_root(numerator: Param, x: Array, b: Param) -> Array:
    t: Array = x * x
    t += b
    t *= np.sqrt(t)
    return np.divide(numerator, t, out=t)


def reblu(x: Array, alpha: Param) -> Array:
    t = _over_cubed_root(alpha, x, 1)
    t *= x > 0
    return t


def squareplus(x: Array, b: Param) -> Array:
    return _over_cubed_root(b / 2, x, b)


def hard_swish(x: Array) -> Array:
    t = piecewise.hard_tanh_derivative(x, -3, 3).astype(x.dtype)
    t *= 1 / 3
    return t


def softsign(x: Array) -> Array:
    t: Array = np.abs(x)
    t += 1
    t *= t * t
    np.divide(piecewise.sign(x), t, out=t)
    t *= -2
    return t


def _left_only(x: Array, slope: Array, factor: Param) -> Array:
    slope *= x <= 0
    if not is_one(factor):
        slope *= factor
    return slope


def elu(x: Array, alpha: Param) -> Array:
    return _left_only(x, smooth.elu_derivative(x, 1), alpha)


def celu(x: Array, alpha: Param) -> Array:
    return _left_only(x, smooth.celu_derivative(x, alpha), 1 / alpha)


def selu(x: Array) -> Array:
    return elu(x, smooth.SELU_ALPHA * smooth.SELU_SCALE)


def gelu(x: Array) -> Array:
    t: Array = x * x
    t *= -NORMAL_PEAK
    t += 2 * NORMAL_PEAK
    t *= gaussian(x)
    return t


def _of_linear_gate(x: Array, t: Array, slope: Param) -> Array:
    """Of x·σ(z) with z′ = slope: (1 − t²)·(slope/2 − x·t·slope²/4), for t = tanh(z/2)."""
    factor: Array = x * t
    factor *= -slope * slope / 4
    factor += slope / 2
    factor *= smooth.sech_squared(t, 1)
    return factor


def swish(x: Array, beta: Param) -> Array:
    return _of_linear_gate(x, scaled_tanh(x, beta / 2), beta)


def hytana(x: Array) -> Array:
    t = scaled_tanh(x + HYTANA_OFFSET / HYTANA_SLOPE, HYTANA_SLOPE / 2)
    return _of_linear_gate(x, t, HYTANA_SLOPE)


def gelu_tanh(x: Array) -> Array:
    """(1 − t²)·(2u′ − a − x·t·u′²), for t = tanh(u) and u = ax + bx³."""
    a, b = GELU_LINEAR / 2, GELU_CUBIC / 2
    t = smooth.odd_cubic(x, a, b)
    np.tanh(t, out=t)
    slope: Array = x * x
    slope *= 3 * b
    slope += a
    factor: Array = x * t
    factor *= slope
    np.subtract(2, factor, out=factor)
    factor *= slope
    factor -= a
    factor *= smooth.sech_squared(t, 1)
    return factor


def mish(x: Array) -> Array:
    """(1 − t²)·s·(2 + x·(1 − s − 2ts)), for s = σ(x) and t = tanh(softplus(x))."""
    s = smooth.bounded_exp(x)
    u: Array = s + 1
    s /= u
    u *= u
    u += 1
    # 1 − t = 2/((1 + eˣ)² + 1)
    np.divide(2, u, out=u)
    factor: Array = u * 2
    factor -= 3
    factor *= s
    factor += 1
    factor *= x
    factor += 2
    factor *= s
    factor *= u
    factor *= np.subtract(2, u, out=u)
    return factor


def _of_tanh(t: Array, scale: float) -> Array:
    """scale·t·(1 − t²)."""
    factor: Array = t * t
    factor -= 1
    factor *= t
    factor *= -scale
    return factor


def tanh(x: Array) -> Array:
    return _of_tanh(np.tanh(x), -2)


def tanh_shrink(x: Array) -> Array:
    return _of_tanh(np.tanh(x), 2)


def sigmoid(x: Array) -> Array:
    return _of_tanh(smooth.bipolar_sigmoid(x), -0.25)


def bipolar_sigmoid(x: Array) -> Array:
    return _of_tanh(smooth.bipolar_sigmoid(x), -0.5)


def softplus(x: Array, beta: Param) -> Array:
    return smooth.sech_squared(scaled_tanh(x, beta / 2), beta / 4)


def log_sigmoid(x: Array) -> Array:
    return softplus(x, -1)
