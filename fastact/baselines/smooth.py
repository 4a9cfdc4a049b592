"""Activations built on exp, tanh and erf.

Like most libraries' formulas, these are accurate to a few eps in absolute terms only.
"""

import importlib.util
import math
from collections.abc import Callable
from functools import cache

import numpy as np

from fastact.baselines._arrays import (
    Array,
    Out,
    Param,
    at_most,
    into,
    is_fraction,
    is_one,
    negative_part,
    positive_part,
)
from fastact.baselines._special import (
    NORMAL_PEAK,
    expm1_in_place,
    gaussian,
    log1p_in_place,
    logistic,
    logistic_scale,
    scaled_tanh,
    tail_over_gaussian,
)

SELU_ALPHA = 1.6732632423543772
SELU_SCALE = 1.0507009873554805
# gelu_tanh and hytana are x·σ(z), for a cubic z and a linear one.
GELU_LINEAR = 2 * math.sqrt(2 / math.pi)
GELU_CUBIC = 0.044715 * GELU_LINEAR
HYTANA_OFFSET = 2 * 0.303
HYTANA_SLOPE = 2 * 0.632
# Above this, log(1 + eˣ) rounds to x in float64, while e²ˣ is still finite in float32.
LINEAR_ABOVE = 40
# By item size: up to this many elements, SciPy's scalar Φ beats NumPy's many passes.
_SCALAR_CDF_UP_TO = {4: 1500, 8: 4000}


def exponential_from_output(y: Array, dy: Array, *, out: Out = None) -> Array:
    product: Array = np.multiply(y, dy, out=out)
    return product


def elu(x: Array, alpha: Param, *, out: Out = None) -> Array:
    t = negative_part(x)
    expm1_in_place(t)
    if not is_one(alpha):
        t *= alpha
    if is_fraction(alpha):
        return np.maximum(x, t, out=into(out, t))
    return np.add(t, positive_part(x), out=into(out, t))


def elu_derivative(x: Array, alpha: Param) -> Array:
    t = negative_part(x)
    np.exp(t, out=t)
    if not is_one(alpha):
        t *= alpha
        t += np.multiply(x > 0, 1 - alpha, dtype=x.dtype)
    return t


def celu(x: Array, alpha: Param, *, out: Out = None) -> Array:
    if is_one(alpha):
        return elu(x, alpha, out=out)
    t = negative_part(x)
    t /= alpha
    expm1_in_place(t)
    t *= alpha
    return np.add(t, positive_part(x), out=into(out, t))


def celu_derivative(x: Array, alpha: Param) -> Array:
    t = negative_part(x)
    if not is_one(alpha):
        t /= alpha
    return np.exp(t, out=t)


def selu(x: Array, *, out: Out = None) -> Array:
    t = elu(x, SELU_ALPHA, out=out)
    t *= SELU_SCALE
    return t


def selu_derivative(x: Array) -> Array:
    t = elu_derivative(x, SELU_ALPHA)
    t *= SELU_SCALE
    return t


@cache
def _scipy_cdf() -> Callable[[Array], Array] | None:
    if importlib.util.find_spec("scipy") is None:
        return None
    cdf: Callable[[Array], Array] = importlib.import_module("scipy.special").ndtr
    return cdf


def _scalar_cdf(x: Array) -> Callable[[Array], Array] | None:
    return _scipy_cdf() if x.size <= _SCALAR_CDF_UP_TO[x.itemsize] else None


def gelu(x: Array, *, out: Out = None) -> Array:
    """max(x, 0) − |x|·Φ(−|x|)."""
    if cdf := _scalar_cdf(x):
        t = cdf(x)
        return np.multiply(x, t, out=into(out, t))
    magnitude = np.abs(x)
    t = tail_over_gaussian(magnitude)
    t *= magnitude
    t *= gaussian(x)
    return np.subtract(positive_part(x, magnitude), t, out=into(out, t))


def erf(x: Array) -> Array:
    """For defined activations: ±(1 − 2Φ(−√2|x|))."""
    z = np.abs(x)
    z *= math.sqrt(2)
    if cdf := _scalar_cdf(x):
        t = cdf(-z)
    else:
        t = tail_over_gaussian(np.minimum(z, LINEAR_ABOVE, out=z))
        t *= gaussian(z)
    t *= -2
    t += 1
    return np.copysign(t, x, out=t)


def gelu_gate_and_slope(x: Array) -> tuple[Array, Array]:
    """g(x) and f′(x) for f(x) = x·g(x). A gated unit's backward pass needs both."""
    t = gaussian(x)
    if cdf := _scalar_cdf(x):
        gate = cdf(x)
    else:
        gate = tail_over_gaussian(np.abs(x))
        gate *= t
        np.subtract(x > 0, gate, out=gate)
        np.abs(gate, out=gate)
    t *= x
    t *= NORMAL_PEAK
    t += gate
    return gate, t


def gelu_derivative(x: Array) -> Array:
    return gelu_gate_and_slope(x)[1]


def _with_slope(gate: Array, x_times_slope: Array) -> tuple[Array, Array]:
    """g = σ(z), and the derivative of x·g, which is g·(1 + x·z′·(1 − g))."""
    slope = 1 - gate
    slope *= x_times_slope
    slope += 1
    slope *= gate
    return gate, slope


def odd_cubic(x: Array, linear: float, cubic: float) -> Array:
    t: Array = x * x
    t *= cubic
    t += linear
    t *= x
    return t


def gelu_tanh(x: Array, *, out: Out = None) -> Array:
    k = logistic_scale(x)
    return logistic(odd_cubic(x, k * GELU_LINEAR, k * GELU_CUBIC), k, x, out)


def gelu_tanh_gate_and_slope(x: Array) -> tuple[Array, Array]:
    k = logistic_scale(x)
    gate = logistic(odd_cubic(x, k * GELU_LINEAR, k * GELU_CUBIC), k)
    return _with_slope(gate, odd_cubic(x, GELU_LINEAR, 3 * GELU_CUBIC))


def gelu_tanh_derivative(x: Array) -> Array:
    return gelu_tanh_gate_and_slope(x)[1]


def swish(x: Array, beta: Param, *, out: Out = None) -> Array:
    k = logistic_scale(x)
    scaled = x * (k * beta)
    if k < 0 or not is_one(beta):
        return logistic(scaled, k, x, out)
    t: Array = np.tanh(scaled, out=out)
    t += 1
    t *= scaled
    return t


def swish_gate_and_slope(x: Array, beta: Param = 1) -> tuple[Array, Array]:
    return _with_slope(_logistic(x, beta), x if is_one(beta) else x * beta)


def swish_derivative(x: Array, beta: Param) -> Array:
    return swish_gate_and_slope(x, beta)[1]


def hytana(x: Array, *, out: Out = None) -> Array:
    k = logistic_scale(x)
    t = x * (k * HYTANA_SLOPE)
    t += k * HYTANA_OFFSET
    return logistic(t, k, x, out)


def hytana_derivative(x: Array) -> Array:
    """g·(1 + x·u′·(1 − t)), for g = (1 + t)/2 and t = tanh(u)."""
    x_times_slope = x * (HYTANA_SLOPE / 2)
    t: Array = x_times_slope + HYTANA_OFFSET / 2
    np.tanh(t, out=t)
    x_times_slope *= 1 - t
    x_times_slope += 1
    t += 1
    t *= 0.5
    t *= x_times_slope
    return t


def bounded_exp(x: Array) -> Array:
    t = at_most(x, LINEAR_ABOVE)
    return np.exp(t, out=t)


def mish(x: Array, *, out: Out = None) -> Array:
    """x·n/(n + 2) with n = eˣ(eˣ + 2): one transcendental in place of three."""
    e = bounded_exp(x)
    n: Array = e + 2
    n *= e
    n /= np.add(n, 2, out=e)
    return np.multiply(x, n, out=into(out, n))


def mish_derivative(x: Array) -> Array:
    """(n + 4x·eˣ(eˣ + 1)/(n + 2))/(n + 2)."""
    e = bounded_exp(x)
    n: Array = e + 2
    n *= e
    t: Array = n - e
    denominator = np.add(n, 2, out=e)
    t /= denominator
    t *= x
    t *= 4
    t += n
    t /= denominator
    return t


def _logistic(x: Array, scale: Param, out: Out = None) -> Array:
    """σ(scale·x)."""
    k = logistic_scale(x)
    return logistic(np.multiply(x, k * scale, out=out), k)


def sigmoid(x: Array, *, out: Out = None) -> Array:
    return _logistic(x, 1, out)


def sech_squared(t: Array, scale: Param) -> Array:
    """scale·(1 − t²) for t = tanh(u), which is overwritten."""
    t *= t
    np.subtract(1, t, out=t)
    if not is_one(scale):
        t *= scale
    return t


def sigmoid_derivative(x: Array) -> Array:
    return sech_squared(bipolar_sigmoid(x), 0.25)


def sigmoid_from_output(y: Array, dy: Array, *, out: Out = None) -> Array:
    t: Array = 1 - y
    t *= y
    return np.multiply(t, dy, out=into(out, t))


def bipolar_sigmoid(x: Array, *, out: Out = None) -> Array:
    return scaled_tanh(x, 0.5, out)


def bipolar_sigmoid_derivative(x: Array) -> Array:
    return sech_squared(bipolar_sigmoid(x), 0.5)


def tanh_derivative(x: Array) -> Array:
    return sech_squared(np.tanh(x), 1)


def tanh_from_output(y: Array, dy: Array, *, out: Out = None) -> Array:
    t: Array = y * y
    np.subtract(1, t, out=t)
    return np.multiply(t, dy, out=into(out, t))


def tanh_shrink(x: Array, *, out: Out = None) -> Array:
    t: Array = np.tanh(x)
    return np.subtract(x, t, out=into(out, t))


def tanh_shrink_derivative(x: Array) -> Array:
    t: Array = np.tanh(x)
    t *= t
    return t


def softplus(x: Array, beta: Param, *, out: Out = None) -> Array:
    z = x if is_one(beta) else x * beta
    t = bounded_exp(z)
    log1p_in_place(t)
    t = np.maximum(z, t, out=into(out, t))
    if not is_one(beta):
        t /= beta
    return t


def softplus_derivative(x: Array, beta: Param) -> Array:
    return _logistic(x, beta)


def log_sigmoid(x: Array, *, out: Out = None) -> Array:
    t = softplus(-x, 1)
    return np.negative(t, out=into(out, t))


def log_sigmoid_derivative(x: Array) -> Array:
    return _logistic(x, -1)
