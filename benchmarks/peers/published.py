"""A dozen published activations that the catalogue lacks. `m` is a library's functions."""

from collections.abc import Callable
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np
from scipy.special import erf

import fastact


def telu(m: Any, x: Any) -> Any:
    """Fernandez and Mali, "TeLU Activation Function for Fast and Stable Deep Learning"."""
    return x * m.tanh(m.exp(x))


def snake(m: Any, x: Any, a: Any = 1.5) -> Any:
    """Ziyin, Hartwig and Ueda, "Neural Networks Fail to Learn Periodic Functions and How to Fix
    It"."""
    return x + m.sin(a * x) ** 2 / a


def lisht(m: Any, x: Any) -> Any:
    """Roy and others, "LiSHT: Non-Parametric Linearly Scaled Hyperbolic Tangent Activation
    Function for Neural Networks"."""
    return x * m.tanh(x)


def serf(m: Any, x: Any) -> Any:
    """Nag and Bhattacharyya, "SERF: Towards better training of deep neural networks using
    log-Softplus ERror activation Function"."""
    return x * m.erf(m.log1p(m.exp(x)))


def logish(m: Any, x: Any) -> Any:
    """Zhu and others, "Logish: A new nonlinear nonmonotonic activation function for convolutional
    neural network"."""
    return x * m.log1p(m.sigmoid(x))


def smish(m: Any, x: Any) -> Any:
    """Wang, Ren and Wang, "Smish: A Novel Activation Function for Deep Learning Methods"."""
    return x * m.tanh(m.log1p(m.sigmoid(x)))


def isru(m: Any, x: Any, a: Any = 3.0) -> Any:
    """Carlile and others, "Improving Deep Learning by Inverse Square Root Linear Units"."""
    return x / m.sqrt(1 + a * x**2)


def xielu(m: Any, x: Any, above: Any = 0.8, below: Any = 0.8, beta: Any = 0.5) -> Any:
    """Huang and Schlag, "Deriving Activation Functions Using Integration"."""
    return m.where(x > 0, above * x**2, below * (m.expm1(x) - x)) + beta * x


def gcu(m: Any, x: Any) -> Any:
    """Noel and others, "Growing Cosine Unit"."""
    return x * m.cos(x)


def phish(m: Any, x: Any) -> Any:
    """Naveen, "Phish: A Novel Hyper-Optimizable Activation Function"."""
    return x * m.tanh(m.gelu(x))


def golu(m: Any, x: Any) -> Any:
    """Das and others, "Gompertz Linear Units"."""
    return x * m.exp(-m.exp(-x))


def star_relu(m: Any, x: Any, scale: Any = 0.8944, bias: Any = -0.4472) -> Any:
    """Yu and others, "MetaFormer Baselines for Vision"."""
    return scale * m.relu(x) ** 2 + bias


PUBLISHED: dict[str, Callable[..., Any]] = {
    f.__name__: f
    for f in (telu, snake, lisht, serf, logish, smish, isru, xielu, gcu, phish, golu, star_relu)
}


def functions(arrays: Any, **others: Any) -> SimpleNamespace:
    """An `m`, from a module like NumPy and the functions that it lacks."""
    names = ("tanh", "exp", "expm1", "log1p", "sin", "cos", "sqrt", "where")
    return SimpleNamespace(**{name: getattr(arrays, name) for name in names}, **others)


def defined(name: str) -> Any:
    m = functions(np, erf=erf, sigmoid=fastact.sigmoid, gelu=fastact.gelu, relu=fastact.relu)
    return fastact.define(partial(PUBLISHED[name], m), name=name)
