"""Formulas as Python evaluates them in mpmath, and seeded random ones."""

from types import SimpleNamespace

import mpmath as mp
import numpy as np

FUNCTIONS = {
    **{name: getattr(mp, name) for name in ("sqrt", "exp", "expm1", "log", "log1p")},
    **{name: getattr(mp, name) for name in ("sin", "cos", "tanh", "erf", "sign")},
    "abs": abs,
    "square": lambda x: x * x,
    "maximum": max,
    "minimum": min,
    "clip": lambda x, lower, upper: min(max(x, lower), upper),
    "where": lambda condition, yes, no: yes if condition else no,
    "relu": lambda x: max(x, 0),
    "sigmoid": mp.sigmoid,
    "gelu": lambda x: x * mp.ncdf(x),
    "softplus": lambda x: mp.log1p(mp.exp(x)),
    "elu": lambda x, alpha: x if x > 0 else alpha * mp.expm1(x),
    "swish": lambda x, beta: x * mp.sigmoid(beta * x),
}
MPMATH = SimpleNamespace(**FUNCTIONS)

# Each keeps moderate arguments moderate, so that one tolerance fits all.
_SHAPES = (
    *("({} + {})", "({} - {})", "({} * {})", "({} * {} + {})", "({} / (1.5 + sin({})))", "(-{})"),
    *("({} / sqrt(1 + {} ** 2))", "(a * {} ** 2 + b)", "square({})", "tanh({}) ** 3", "abs({})"),
    *("exp(-square({}))", "expm1(tanh({}))", "log(2 + cos({}))", "log1p(sigmoid({}))", "erf({})"),
    *("(2 + sin({})) ** tanh({})", "(1 + square({})) ** -0.5", "2 ** cos({})", "(sign(x) * {})"),
    *("maximum({}, {})", "minimum({}, 0.7)", "clip({}, -a, b)", "where(x > b, {}, {})"),
    *("where((x >= -1) & (x != a) | (x < -2), {}, {})", "((x <= a) * {})", "relu({})", "gelu({})"),
    *("softplus({})", "elu({}, {})", "swish({}, tanh({}))"),
)


def random_formula(rng, depth):
    if depth == 0:
        return rng.choice(["x", "x", "x", "a", "b", "0.5", "1.25"])
    shape = rng.choice(_SHAPES)
    depths = [depth - 1, *rng.integers(depth, size=shape.count("{}") - 1)]
    return shape.format(*[random_formula(rng, inner) for inner in rng.permutation(depths)])


def function_of(text):
    return eval(f"lambda x, a, b: {text}", dict(FUNCTIONS))


def exact(function, points, orders):
    """The derivative of these orders in the arguments, by differences, at each row of `points`."""
    with mp.workdps(30):
        rows = [[mp.mpf(float(value)) for value in row] for row in points]
        return np.array([float(mp.diff(function, row, orders)) for row in rows])
