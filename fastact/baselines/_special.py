"""The transcendental functions, each by the route that is fastest in this NumPy.

NumPy vectorises expm1 and log1p only with AVX-512. Without it they take ten times as long as exp
and log, and the logistic function too is faster through exp than through tanh.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.lib.introspect import opt_func_info

from fastact.baselines._arrays import FEW, Array, Out, Param, into

VECTORISED = any(
    not loop["current"].startswith("baseline")
    for loop in opt_func_info("expm1", "float32").get("expm1", {}).values()
)
NORMAL_PEAK = 1 / math.sqrt(2 * math.pi)

# Abramowitz and Stegun, "Handbook of Mathematical Functions", 26.2.17: within 7.5e-8.
_SINGLE_SCALE = 0.2316419
_SINGLE_TERMS = [
    NORMAL_PEAK * b for b in (1.330274429, -1.821255978, 1.781477937, -0.356563782, 0.319381530)
]
# Hart and others, "Computer Approximations", 5666: to double precision.
_DOUBLE_NUMERATOR = (
    *(0.0352624965998911, 0.700383064443688, 6.37396220353165, 33.912866078383),
    *(112.079291497871, 221.213596169931, 220.206867912376),
)
_DOUBLE_DENOMINATOR = (
    *(0.0883883476483184, 1.75566716318264, 16.064177579207, 86.7807322029461),
    *(296.564248779674, 637.333633378831, 793.826512519948, 440.413735824752),
)


def _prefers_exp(x: Array) -> bool:
    return not VECTORISED and x.size > FEW


def expm1_in_place(t: Array) -> None:
    if _prefers_exp(t) or (t.itemsize == 8 and t.size > 16 * FEW):
        np.exp(t, out=t)
        t -= 1
    else:
        np.expm1(t, out=t)


def log1p_in_place(t: Array) -> None:
    if _prefers_exp(t):
        t += 1
        np.log(t, out=t)
    else:
        np.log1p(t, out=t)


def logistic_scale(x: Array) -> float:
    """The k for `logistic`. A formula folds it into its own constants, which saves a pass."""
    return -1 if _prefers_exp(x) else 0.5


def logistic(t: Array, k: float, factor: Param = 1, out: Out = None) -> Array:
    """factor·σ(z), from t = k·z, which is overwritten."""
    if k < 0:
        with np.errstate(over="ignore"):
            np.exp(t, out=t)
        t += 1
        return np.divide(factor, t, out=into(out, t))
    np.tanh(t, out=t)
    t += 1
    if not isinstance(factor, np.ndarray):
        return np.multiply(t, factor / 2, out=into(out, t))
    t *= factor
    return np.multiply(t, 0.5, out=into(out, t))


def scaled_tanh(x: Array, scale: Param, out: Out = None) -> Array:
    t: Array = np.multiply(x, scale, out=out)
    return np.tanh(t, out=t)


def gaussian(x: Array) -> Array:
    """exp(−x²/2)."""
    t: Array = x * x
    t *= -0.5
    return np.exp(t, out=t)


def _polynomial(x: Array, coefficients: Sequence[float]) -> Array:
    t: Array = x * coefficients[0]
    for coefficient in coefficients[1:-1]:
        t += coefficient
        t *= x
    t += coefficients[-1]
    return t


def tail_over_gaussian(magnitude: Array) -> Array:
    """Φ(−|x|)/exp(−x²/2), right to the dtype's absolute precision once multiplied back."""
    if magnitude.itemsize == 8:
        t = _polynomial(magnitude, _DOUBLE_NUMERATOR)
        t /= _polynomial(magnitude, _DOUBLE_DENOMINATOR)
        return t
    u = magnitude + 1 / _SINGLE_SCALE
    np.divide(1 / _SINGLE_SCALE, u, out=u)
    t = _polynomial(u, _SINGLE_TERMS)
    t *= u
    return t
