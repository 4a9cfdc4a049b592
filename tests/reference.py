"""Each element-wise activation's formula: the only test file that a new activation touches.

A formula takes a namespace `m` (see `tests/oracle.py`), so the same text runs in mpmath and, over
arrays, in float64. It is arranged so that nothing cancels, except at the zeros that it lists.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from math import inf


def nowhere(**params):
    return ()


def straight(m, x, **params):
    return 0 * x


def at(*points):
    return lambda **params: points


@dataclass(frozen=True)
class Formula:
    value: Callable
    derivative: Callable
    second_derivative: Callable = straight
    defaults: dict = field(default_factory=dict)
    aliases: tuple = ()
    # Other parameters to test with, and parameters that have no meaning.
    variants: tuple = ()
    # Parameters at their stated limits, or subnormal.
    extremes: tuple = ()
    # Parameters for the exhaustive sweep, where the defaults take a short cut.
    general: dict = field(default_factory=dict)
    invalid: tuple = ()
    param_grads: dict = field(default_factory=dict)
    # The derivative in terms of the value.
    from_output: Callable | None = None
    # Functions of the parameters. Zeros at the origin are left out.
    kinks: Callable = nowhere
    value_zeros: Callable = nowhere
    derivative_zeros: Callable = nowhere
    second_derivative_zeros: Callable = nowhere
    # With the default parameters.
    derivative_range: tuple = (-inf, inf)
    # f'' = -f: zeros without end, and no limit at infinity.
    sinusoid: bool = False


def either_side(point):
    return at(-point, point)


def each(name, *values):
    return tuple({name: value} for value in values)


def positive_part(m, x):
    return m.where(x > 0, x, 0)


def clip(m, x, lower, upper):
    return m.where(x < lower, lower, m.where(x > upper, upper, x))


def between(m, x, lower, upper):
    return m.where((x > lower) & (x < upper), 1, 0)


def sigmoid(m, x):
    return 1 / (1 + m.exp(-x))


def sigmoid_slope(m, x):
    small = m.exp(-abs(x))
    return small / (1 + small) ** 2


def sigmoid_bend(m, x):
    return -m.tanh(x / 2) * sigmoid_slope(m, x)


def softplus(m, x):
    return positive_part(m, x) + m.log1p(m.exp(-abs(x)))


def softplus_beta_grad(m, x, beta):
    z = abs(beta * x)
    return -(z * sigmoid(m, -z) + softplus(m, -z)) / beta**2


def normal_cdf(m, x):
    return m.erfc(-x / m.sqrt(2)) / 2


def sigmoid_gated(argument, argument_slope, argument_bend=straight, **details):
    """x * sigmoid(argument(x))."""

    def value(m, x, **params):
        return x * sigmoid(m, argument(m, x, **params))

    def derivative(m, x, **params):
        z = argument(m, x, **params)
        return sigmoid(m, z) + x * argument_slope(m, x, **params) * sigmoid_slope(m, z)

    def second_derivative(m, x, **params):
        z, slope, bend = (f(m, x, **params) for f in (argument, argument_slope, argument_bend))
        return (2 * slope + x * bend) * sigmoid_slope(m, z) + x * slope * sigmoid_bend(m, z) * slope

    return Formula(value, derivative, second_derivative, **details)


def leaky(default):
    return Formula(
        lambda m, x, alpha: m.where(x > 0, x, alpha * x),
        lambda m, x, alpha: m.where(x > 0, 1, alpha),
        defaults={"alpha": default},
        variants=each("alpha", 0.2, 0, 2, -0.5),
        extremes=each("alpha", 1e-40),
        param_grads={"alpha": lambda m, x, alpha: m.where(x > 0, 0, x)},
        kinks=at(0),
    )


def elu(m, x, alpha):
    return m.where(x > 0, x, alpha * m.expm1(x))


def elu_slope(m, x, alpha):
    return m.where(x > 0, 1, alpha * m.exp(x))


def elu_bend(m, x, alpha):
    return m.where(x > 0, 0, alpha * m.exp(x))


def selu_from(elu_form):
    return lambda m, x: (
        m.number("1.0507009873554805") * elu_form(m, x, m.number("1.6732632423543772"))
    )


def celu_alpha_grad(m, x, alpha):
    return m.where(x > 0, 0, m.expm1(x / alpha) - x / alpha * m.exp(x / alpha))


def reblu(m, x, alpha):
    root = m.sqrt(x * x + 1)
    return m.where(x > 0, (1 + alpha) * x - 2 * alpha * x / (root + 1 + abs(x)), 0)


def reblu_slope(m, x, alpha):
    root = m.sqrt(x * x + 1)
    return m.where(x > 0, 1 + alpha - alpha / (root * (root + abs(x))), 0)


def mish_slope(m, x):
    soft = softplus(m, x)
    return m.tanh(soft) + x * sigmoid(m, x) * 4 * sigmoid_slope(m, 2 * soft)


def mish_bend(m, x):
    soft, rate = softplus(m, x), sigmoid(m, x)
    inner = 2 + x * (sigmoid(m, -x) - 2 * rate * m.tanh(soft))
    return 4 * sigmoid_slope(m, 2 * soft) * rate * inner


def hard_sigmoid_corners(slope, offset):
    return (-offset / slope, (1 - offset) / slope) if slope else ()


def hard_sigmoid_slope(m, x, slope, offset):
    if not slope:
        return 0 * x
    # A corner is a number of the arithmetic's type: with slope 1/6 it is 3, not 3 + 2e-16.
    lower, upper = sorted(m.rounded(corner) for corner in hard_sigmoid_corners(slope, offset))
    return slope * between(m, x, lower, upper)


def squareplus(m, x, b):
    far_side = m.sqrt(x * x + b) + abs(x)
    return m.where(x > 0, far_side, b / far_side) / 2


def tanh_shrink(m, x):
    # Lambert's continued fraction: tanh x = x / (1 + tail).
    tail = 0
    for odd in range(21, 1, -2):
        tail = x * x / (odd + tail)
    return m.where(abs(x) < 0.25, x * tail / (1 + tail), x - m.tanh(x))


def shrink(value, **details):
    return Formula(
        value,
        lambda m, x, threshold: m.where(abs(x) > threshold, 1, 0),
        defaults={"threshold": 0.5},
        variants=each("threshold", 0.3, 0, 7),
        kinks=lambda threshold: (-threshold, threshold),
        **details,
    )


FORMULAS = {
    "linear": Formula(lambda m, x: x, lambda m, x: 1, aliases=("identity",)),
    "exponential": Formula(
        *[lambda m, x: m.exp(x)] * 3, aliases=("exp",), from_output=lambda m, y: y
    ),
    "sin": Formula(
        lambda m, x: m.sin(x),
        lambda m, x: m.cos(x),
        lambda m, x: -m.sin(x),
        derivative_range=(-1, 1),
        sinusoid=True,
    ),
    "absolute": Formula(
        lambda m, x: abs(x), lambda m, x: m.where(x > 0, 1, m.where(x < 0, -1, 0)), kinks=at(0)
    ),
    "relu": Formula(positive_part, lambda m, x: m.where(x > 0, 1, 0), kinks=at(0)),
    "relu6": Formula(
        lambda m, x: clip(m, x, 0, 6), lambda m, x: between(m, x, 0, 6), kinks=at(0, 6)
    ),
    "squared_relu": Formula(
        lambda m, x: positive_part(m, x) ** 2,
        lambda m, x: 2 * positive_part(m, x),
        lambda m, x: m.where(x > 0, 2, 0),
        kinks=at(0),
    ),
    "leaky_relu": leaky(0.01),
    "prelu": leaky(0.25),
    "rrelu": Formula(
        lambda m, x, lower, upper: m.where(x > 0, x, (lower + upper) / 2 * x),
        lambda m, x, lower, upper: m.where(x > 0, 1, (lower + upper) / 2),
        defaults={"lower": 1 / 8, "upper": 1 / 3},
        variants=({"lower": 0.1, "upper": 0.7}, {"lower": 0, "upper": 0}),
        invalid=({"lower": 0.5, "upper": 0.25},),
        kinks=at(0),
    ),
    "prelu_plus": Formula(
        lambda m, x, alpha: alpha * positive_part(m, x),
        lambda m, x, alpha: m.where(x > 0, alpha, 0),
        defaults={"alpha": 1},
        variants=each("alpha", 1.7, 0, -0.5),
        param_grads={"alpha": lambda m, x, alpha: positive_part(m, x)},
        kinks=at(0),
    ),
    "reblu": Formula(
        reblu,
        reblu_slope,
        lambda m, x, alpha: m.where(x > 0, alpha / m.sqrt(x * x + 1) ** 3, 0),
        general={"alpha": 0.3},
        defaults={"alpha": 0},
        variants=each("alpha", 0.3, 3, -0.5, -0.9, -1),
        param_grads={
            "alpha": lambda m, x, alpha: positive_part(m, x) ** 2 / (m.sqrt(x * x + 1) + 1)
        },
        kinks=at(0),
    ),
    "threshold": Formula(
        lambda m, x, threshold, value: m.where(x > threshold, x, value),
        lambda m, x, threshold, value: m.where(x > threshold, 1, 0),
        defaults={"threshold": 1, "value": 0},
        variants=({"threshold": 0.1, "value": 20}, {"threshold": -2, "value": -3}),
        kinks=lambda threshold, value: (threshold,),
    ),
    "elu": Formula(
        elu,
        elu_slope,
        elu_bend,
        general={"alpha": 0.3},
        defaults={"alpha": 1},
        variants=each("alpha", 0.3, 0, 2, -2, 1000),
        extremes=each("alpha", 1e15, 1e-40),
        param_grads={"alpha": lambda m, x, alpha: m.where(x > 0, 0, m.expm1(x))},
        kinks=at(0),
        derivative_range=(0, 1),
    ),
    "celu": Formula(
        lambda m, x, alpha: m.where(x > 0, x, alpha * m.expm1(x / alpha)),
        lambda m, x, alpha: m.where(x > 0, 1, m.exp(x / alpha)),
        lambda m, x, alpha: m.where(x > 0, 0, m.exp(x / alpha) / alpha),
        general={"alpha": 0.3},
        defaults={"alpha": 1},
        variants=each("alpha", 0.3, 2, 1000, -1.5),
        extremes=each("alpha", 1e15, -1e-15),
        invalid=each("alpha", 0),
        param_grads={"alpha": celu_alpha_grad},
        kinks=at(0),
        derivative_range=(0, 1),
    ),
    "selu": Formula(selu_from(elu), selu_from(elu_slope), selu_from(elu_bend), kinks=at(0)),
    "gelu": Formula(
        lambda m, x: x * normal_cdf(m, x),
        lambda m, x: normal_cdf(m, x) + x * m.exp(-x * x / 2) / m.sqrt(2 * m.pi),
        lambda m, x: (2 - x * x) * m.exp(-x * x / 2) / m.sqrt(2 * m.pi),
        second_derivative_zeros=either_side(2**0.5),
        derivative_zeros=at(-0.7517915246935645),
    ),
    "gelu_tanh": sigmoid_gated(
        lambda m, x: m.sqrt(8 / m.pi) * (x + m.number("0.044715") * x * x * x),
        lambda m, x: m.sqrt(8 / m.pi) * (1 + 3 * m.number("0.044715") * x * x),
        lambda m, x: m.sqrt(8 / m.pi) * 6 * m.number("0.044715") * x,
        second_derivative_zeros=either_side(1.4185040087908283),
        derivative_zeros=at(-0.7524614220710163),
    ),
    "swish": sigmoid_gated(
        lambda m, x, beta: beta * x,
        lambda m, x, beta: beta,
        defaults={"beta": 1},
        aliases=("silu",),
        general={"beta": 1.702},
        second_derivative_zeros=lambda beta: (
            either_side(2.3993572805154675 / beta)() if beta else ()
        ),
        variants=each("beta", 1.702, 0, 0.01, 50, -1),
        extremes=each("beta", 1e15, 1e-38),
        param_grads={"beta": lambda m, x, beta: x * x * sigmoid_slope(m, beta * x)},
        derivative_zeros=lambda beta: (-1.2784645427610737 / beta,) if beta else (),
    ),
    "hard_swish": Formula(
        lambda m, x: x * clip(m, x + 3, 0, 6) / 6,
        lambda m, x: m.where(x >= 3, 1, m.where(x > -3, (2 * x + 3) / 6, 0)),
        lambda m, x: between(m, x, -3, 3) / 3,
        aliases=("hard_silu",),
        kinks=at(-3, 3),
        value_zeros=at(-3),
        derivative_zeros=at(-1.5),
    ),
    "mish": Formula(
        lambda m, x: x * m.tanh(softplus(m, x)),
        mish_slope,
        mish_bend,
        second_derivative_zeros=at(-2.256376396360793, 1.4905711794854284),
        derivative_zeros=at(-1.1924312145154952),
    ),
    "hytana": sigmoid_gated(
        lambda m, x: 2 * (m.number("0.303") + m.number("0.632") * x),
        lambda m, x: 2 * m.number("0.632"),
        second_derivative_zeros=at(-2.0709484349546643, 1.7763099370728828),
        derivative_zeros=at(-1.1361031020188355),
    ),
    "sigmoid": Formula(
        sigmoid,
        sigmoid_slope,
        sigmoid_bend,
        aliases=("logistic", "expit"),
        from_output=lambda m, y: y * (1 - y),
        derivative_range=(0, 0.25),
    ),
    "bipolar_sigmoid": Formula(
        lambda m, x: m.tanh(x / 2),
        lambda m, x: 2 * sigmoid_slope(m, x),
        lambda m, x: 2 * sigmoid_bend(m, x),
        derivative_range=(0, 0.5),
    ),
    "log_sigmoid": Formula(
        lambda m, x: -softplus(m, -x),
        lambda m, x: sigmoid(m, -x),
        lambda m, x: -sigmoid_slope(m, x),
        derivative_range=(0, 1),
    ),
    "hard_sigmoid": Formula(
        lambda m, x, slope, offset: clip(m, slope * x + offset, 0, 1),
        hard_sigmoid_slope,
        defaults={"slope": 1 / 6, "offset": 0.5},
        variants=(*each("slope", 0.2, 0.25, 0, -0.5), {"slope": 3, "offset": 0.25}),
        kinks=hard_sigmoid_corners,
        value_zeros=lambda slope, offset: hard_sigmoid_corners(slope, offset)[:1],
    ),
    "sparse_sigmoid": Formula(
        lambda m, x: clip(m, (x + 1) / 2, 0, 1),
        lambda m, x: between(m, x, -1, 1) / 2,
        kinks=at(-1, 1),
        value_zeros=at(-1),
    ),
    "tanh": Formula(
        lambda m, x: m.tanh(x),
        lambda m, x: 4 * sigmoid_slope(m, 2 * x),
        lambda m, x: 8 * sigmoid_bend(m, 2 * x),
        from_output=lambda m, y: (1 - y) * (1 + y),
        derivative_range=(0, 1),
    ),
    "hard_tanh": Formula(
        clip,
        between,
        defaults={"lower": -1, "upper": 1},
        variants=(
            {"lower": -0.3, "upper": 2.1},
            {"lower": 1, "upper": 1},
            {"lower": 0, "upper": inf},
        ),
        invalid=({"lower": 1, "upper": -1},),
        kinks=lambda lower, upper: (lower, upper),
    ),
    "softsign": Formula(
        lambda m, x: x / (1 + abs(x)),
        lambda m, x: 1 / (1 + abs(x)) ** 2,
        lambda m, x: m.where(x > 0, -2, m.where(x < 0, 2, 0)) / (1 + abs(x)) ** 3,
        derivative_range=(0, 1),
    ),
    "softplus": Formula(
        lambda m, x, beta: softplus(m, beta * x) / beta,
        lambda m, x, beta: sigmoid(m, beta * x),
        lambda m, x, beta: beta * sigmoid_slope(m, beta * x),
        general={"beta": 1.7},
        defaults={"beta": 1},
        variants=each("beta", 1.7, 0.01, 50, -1),
        extremes=each("beta", 1e15, 1e-15),
        invalid=each("beta", 0),
        param_grads={"beta": softplus_beta_grad},
        derivative_range=(0, 1),
    ),
    "squareplus": Formula(
        squareplus,
        lambda m, x, b: squareplus(m, x, b) / m.sqrt(x * x + b),
        lambda m, x, b: b / 2 / m.sqrt(x * x + b) ** 3,
        defaults={"b": 4},
        variants=each("b", 1.52, 1e-6, 1000),
        extremes=each("b", 1e15, 1e-42),
        invalid=each("b", -1),
        derivative_range=(0, 1),
    ),
    "sparse_plus": Formula(
        lambda m, x: m.where(x >= 1, x, positive_part(m, x + 1) ** 2 / 4),
        lambda m, x: clip(m, (x + 1) / 2, 0, 1),
        lambda m, x: between(m, x, -1, 1) / 2,
        kinks=at(-1, 1),
        value_zeros=at(-1),
        derivative_zeros=at(-1),
        derivative_range=(0, 1),
    ),
    "hard_shrink": shrink(lambda m, x, threshold: m.where(abs(x) > threshold, x, 0)),
    "soft_shrink": shrink(
        lambda m, x, threshold: x - clip(m, x, -threshold, threshold),
        invalid=each("threshold", -1),
        value_zeros=lambda threshold: (-threshold, threshold) if threshold else (),
    ),
    "tanh_shrink": Formula(
        tanh_shrink,
        lambda m, x: m.tanh(x) ** 2,
        lambda m, x: -8 * sigmoid_bend(m, 2 * x),
        derivative_range=(0, 1),
    ),
}

# A gated form is f(gate) * value.
GATES = {"reglu": "relu", "geglu": "gelu", "geglu_tanh": "gelu_tanh", "swiglu": "swish"}
