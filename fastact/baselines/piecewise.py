"""Activations that need no exponential.

A derivative returns a new array, or a boolean mask where it is 0 or 1.
"""

import numpy as np

from fastact.baselines._arrays import (
    FEW,
    Array,
    Out,
    Param,
    into,
    is_fraction,
    negative_part,
    positive_part,
)


def linear(x: Array, *, out: Out = None) -> Array:
    if out is None:
        return x.copy()
    np.copyto(out, x)
    return out


def linear_derivative(x: Array) -> Array:
    return np.ones_like(x)


def linear_backward(x: Array, dy: Array, *, out: Out = None) -> Array:
    return linear(dy, out=out)


def sign(x: Array) -> Array:
    """`np.sign` is scalar code, and loses to two comparisons on all but short arrays."""
    if x.size < 32 * FEW:
        signs: Array = np.sign(x)
        return signs
    return ((x > 0).view(np.int8) - (x < 0).view(np.int8)).astype(x.dtype)


def relu_derivative(x: Array) -> Array:
    return x > 0


def relu_gate_and_slope(x: Array) -> tuple[Array, Array]:
    step = (x > 0).astype(x.dtype)
    return step, step


def hard_tanh(x: Array, lower: Param, upper: Param, *, out: Out = None) -> Array:
    return x.clip(lower, upper, out=out)


def hard_tanh_derivative(x: Array, lower: Param, upper: Param) -> Array:
    inside = x > lower
    inside &= x < upper
    return inside


def relu6(x: Array, *, out: Out = None) -> Array:
    return x.clip(0, 6, out=out)


def relu6_derivative(x: Array) -> Array:
    return hard_tanh_derivative(x, 0, 6)


def squared_relu(x: Array, *, out: Out = None) -> Array:
    t = positive_part(x, out)
    t *= t
    return t


def squared_relu_derivative(x: Array) -> Array:
    return prelu_plus(x, 2)


def leaky_relu(x: Array, alpha: Param, *, out: Out = None) -> Array:
    if is_fraction(alpha):
        t = x * alpha
        return np.maximum(x, t, out=into(out, t))
    t = negative_part(x)
    t *= alpha
    return np.add(t, positive_part(x), out=into(out, t))


def leaky_relu_derivative(x: Array, alpha: Param) -> Array:
    t = prelu_plus_derivative(x, 1 - alpha)
    t += alpha
    return t


def rrelu(x: Array, lower: Param, upper: Param, *, out: Out = None) -> Array:
    return leaky_relu(x, (lower + upper) / 2, out=out)


def rrelu_derivative(x: Array, lower: Param, upper: Param) -> Array:
    return leaky_relu_derivative(x, (lower + upper) / 2)


def prelu_plus(x: Array, alpha: Param, *, out: Out = None) -> Array:
    t = positive_part(x, out)
    t *= alpha
    return t


def prelu_plus_derivative(x: Array, alpha: Param) -> Array:
    t = (x > 0).astype(x.dtype)
    t *= alpha
    return t


def root_of_square_plus(x: Array, b: Param) -> Array:
    t: Array = x * x
    t += b
    return np.sqrt(t, out=t)


def reblu(x: Array, alpha: Param, *, out: Out = None) -> Array:
    p = positive_part(x)
    t = root_of_square_plus(p, 1)
    t -= 1
    t *= alpha
    return np.add(t, p, out=into(out, t))


def reblu_derivative(x: Array, alpha: Param) -> Array:
    t = root_of_square_plus(x, 1)
    np.divide(x, t, out=t)
    t *= alpha
    t += 1
    t *= x > 0
    return t


def threshold(x: Array, threshold: Param, value: Param, *, out: Out = None) -> Array:
    above = x > threshold
    t: Array = np.multiply(x, above, out=out)
    if isinstance(value, np.ndarray) or value != 0:
        t += np.multiply(~above, value, dtype=x.dtype)
    return t


def threshold_derivative(x: Array, threshold: Param, value: Param) -> Array:
    return x > threshold


def hard_sigmoid(x: Array, slope: Param, offset: Param, *, out: Out = None) -> Array:
    t: Array = np.multiply(x, slope, out=out)
    t += offset
    return t.clip(0, 1, out=t)


def hard_sigmoid_derivative(x: Array, slope: Param, offset: Param) -> Array:
    t: Array = x * slope
    return np.multiply(hard_tanh_derivative(t, -offset, 1 - offset), slope, out=t, dtype=x.dtype)


def sparse_sigmoid(x: Array, *, out: Out = None) -> Array:
    return hard_sigmoid(x, 0.5, 0.5, out=out)


def sparse_sigmoid_derivative(x: Array) -> Array:
    t = hard_tanh_derivative(x, -1, 1).astype(x.dtype)
    t *= 0.5
    return t


def hard_swish(x: Array, *, out: Out = None) -> Array:
    t = hard_sigmoid(x, 1 / 6, 0.5)
    return np.multiply(x, t, out=into(out, t))


def hard_swish_derivative(x: Array) -> Array:
    t = x * (1 / 3)
    t += 0.5
    t *= hard_tanh_derivative(x, -3, 3)
    t += x >= 3
    return t


def _one_plus_magnitude(x: Array) -> Array:
    t: Array = np.abs(x)
    t += 1
    return t


def softsign(x: Array, *, out: Out = None) -> Array:
    t = _one_plus_magnitude(x)
    return np.divide(x, t, out=into(out, t))


def softsign_derivative(x: Array) -> Array:
    t = _one_plus_magnitude(x)
    t *= t
    return np.divide(1, t, out=t)


def squareplus(x: Array, b: Param, *, out: Out = None) -> Array:
    t = root_of_square_plus(x, b)
    t += x
    return np.multiply(t, 0.5, out=into(out, t))


def squareplus_derivative(x: Array, b: Param) -> Array:
    t = root_of_square_plus(x, b)
    np.divide(x, t, out=t)
    t += 1
    t *= 0.5
    return t


def sparse_plus(x: Array, *, out: Out = None) -> Array:
    t = sparse_sigmoid(x)
    t *= t
    return np.maximum(x, t, out=into(out, t))


def hard_shrink(x: Array, threshold: Param, *, out: Out = None) -> Array:
    t: Array = np.abs(x)
    return np.multiply(x, t > threshold, out=into(out, t))


def soft_shrink(x: Array, threshold: Param, *, out: Out = None) -> Array:
    t: Array = x.clip(-threshold, threshold)
    return np.subtract(x, t, out=into(out, t))


def shrink_derivative(x: Array, threshold: Param) -> Array:
    outside: Array = np.abs(x) > threshold
    return outside
