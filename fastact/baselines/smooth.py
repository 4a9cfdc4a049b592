"""Activations built on exp, tanh and erf.

The logistic function goes through tanh, NumPy's fastest transcendental, which cannot overflow.
Like most libraries' formulas, these are accurate to a few eps in absolute terms only.
"""

import math

import numpy as np

from fastact.baselines._arrays import (
    Array,
    Out,
    Param,
    into,
    is_fraction,
    is_one,
    negative_part,
    positive_part,
)

SELU_ALPHA = 1.6732632423543772
SELU_SCALE = 1.0507009873554805
GELU_LINEAR = math.sqrt(2 / math.pi)
GELU_CUBIC = 0.044715 * GELU_LINEAR
HYTANA_OFFSET = 0.303
HYTANA_SLOPE = 0.632
# Above this, log(1 + eˣ) rounds to x in float64, while e²ˣ is still finite in float32.
LINEAR_ABOVE = 40


def exponential_from_output(y: Array, dy: Array, *, out: Out = None) -> Array:
    product: Array = np.multiply(y, dy, out=out)
    return product


def elu(x: Array, alpha: Param, *, out: Out = None) -> Array:
    t = negative_part(x)
    np.expm1(t, out=t)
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
    np.expm1(t, out=t)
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


def _normal_cdf(x: Array) -> Array:
    # NumPy has no erf. `fastact.baselines` offers these formulas only where SciPy is installed.
    import scipy.special

    cdf: Array = scipy.special.ndtr(x)
    return cdf


def gelu(x: Array, *, out: Out = None) -> Array:
    t = _normal_cdf(x)
    return np.multiply(x, t, out=into(out, t))


def gelu_gate_and_slope(x: Array) -> tuple[Array, Array]:
    """g(x) and f′(x) for f(x) = x·g(x). A gated unit's backward pass needs both."""
    cdf = _normal_cdf(x)
    t: Array = x * x
    t *= -0.5
    np.exp(t, out=t)
    t *= x
    t *= 1 / math.sqrt(2 * math.pi)
    t += cdf
    return cdf, t


def gelu_derivative(x: Array) -> Array:
    return gelu_gate_and_slope(x)[1]


def _tanh_gate(x: Array, argument: Array, out: Out) -> Array:
    """x·(1 + tanh(argument))/2, overwriting `argument`."""
    t = np.tanh(argument, out=argument)
    t += 1
    t *= x
    return np.multiply(t, 0.5, out=into(out, t))


def _tanh_gate_and_slope(t: Array, x_times_slope: Array) -> tuple[Array, Array]:
    """g = (1 + t)/2 and g·(1 + x·u′·(1 − t)), for t = tanh(u), which is overwritten."""
    slope = 1 - t
    slope *= x_times_slope
    slope += 1
    t += 1
    t *= 0.5
    slope *= t
    return t, slope


def _odd_cubic(x: Array, linear: float, cubic: float) -> Array:
    t: Array = x * x
    t *= cubic
    t += linear
    t *= x
    return t


def gelu_tanh(x: Array, *, out: Out = None) -> Array:
    return _tanh_gate(x, _odd_cubic(x, GELU_LINEAR, GELU_CUBIC), out)


def gelu_tanh_gate_and_slope(x: Array) -> tuple[Array, Array]:
    t = _odd_cubic(x, GELU_LINEAR, GELU_CUBIC)
    return _tanh_gate_and_slope(np.tanh(t, out=t), _odd_cubic(x, GELU_LINEAR, 3 * GELU_CUBIC))


def gelu_tanh_derivative(x: Array) -> Array:
    return gelu_tanh_gate_and_slope(x)[1]


def swish(x: Array, beta: Param, *, out: Out = None) -> Array:
    if not is_one(beta):
        return _tanh_gate(x, x * (beta / 2), out)
    half = x * 0.5
    t: Array = np.tanh(half, out=out)
    t += 1
    t *= half
    return t


def swish_gate_and_slope(x: Array, beta: Param = 1) -> tuple[Array, Array]:
    half = x * (beta / 2)
    return _tanh_gate_and_slope(np.tanh(half), half)


def swish_derivative(x: Array, beta: Param) -> Array:
    return swish_gate_and_slope(x, beta)[1]


def hytana(x: Array, *, out: Out = None) -> Array:
    t = x * HYTANA_SLOPE
    t += HYTANA_OFFSET
    return _tanh_gate(x, t, out)


def hytana_derivative(x: Array) -> Array:
    t = x * HYTANA_SLOPE
    u = t + HYTANA_OFFSET
    return _tanh_gate_and_slope(np.tanh(u, out=u), t)[1]


def _bounded_exp(x: Array) -> Array:
    t: Array = x.clip(-np.inf, LINEAR_ABOVE)
    return np.exp(t, out=t)


def mish(x: Array, *, out: Out = None) -> Array:
    """x·n/(n + 2) with n = eˣ(eˣ + 2): one transcendental in place of three."""
    e = _bounded_exp(x)
    n: Array = e + 2
    n *= e
    n /= np.add(n, 2, out=e)
    return np.multiply(x, n, out=into(out, n))


def mish_derivative(x: Array) -> Array:
    """(n + 4x·eˣ(eˣ + 1)/(n + 2))/(n + 2)."""
    e = _bounded_exp(x)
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
    t: Array = np.multiply(x, scale / 2, out=out)
    np.tanh(t, out=t)
    t += 1
    t *= 0.5
    return t


def sigmoid(x: Array, *, out: Out = None) -> Array:
    return _logistic(x, 1, out)


def _sech_squared(tanh: Array, scale: float) -> Array:
    """scale·(1 − tanh²), overwriting `tanh`."""
    tanh *= tanh
    np.subtract(1, tanh, out=tanh)
    if scale != 1:
        tanh *= scale
    return tanh


def sigmoid_derivative(x: Array) -> Array:
    return _sech_squared(bipolar_sigmoid(x), 0.25)


def sigmoid_from_output(y: Array, dy: Array, *, out: Out = None) -> Array:
    t: Array = 1 - y
    t *= y
    return np.multiply(t, dy, out=into(out, t))


def bipolar_sigmoid(x: Array, *, out: Out = None) -> Array:
    t: Array = np.multiply(x, 0.5, out=out)
    return np.tanh(t, out=t)


def bipolar_sigmoid_derivative(x: Array) -> Array:
    return _sech_squared(bipolar_sigmoid(x), 0.5)


def tanh_derivative(x: Array) -> Array:
    return _sech_squared(np.tanh(x), 1)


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
    t = _bounded_exp(z)
    np.log1p(t, out=t)
    t = np.maximum(z, t, out=into(out, t))
    if not is_one(beta):
        t /= beta
    return t


def softplus_derivative(x: Array, beta: Param) -> Array:
    return _logistic(x, beta)


def log_sigmoid(x: Array, *, out: Out = None) -> Array:
    t: Array = np.abs(x)
    np.negative(t, out=t)
    np.exp(t, out=t)
    np.log1p(t, out=t)
    return np.subtract(negative_part(x), t, out=into(out, t))


def log_sigmoid_derivative(x: Array) -> Array:
    return _logistic(x, -1)
