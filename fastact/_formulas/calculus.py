"""Derivatives of a formula, as formulas.

The chain rule runs from the inside out, so a `where` chooses between finished derivatives, and
nothing of the other branch gets through. Its products and quotients are the operations "chain"
and "over", in which a zero wins over an infinity or a NaN.
"""

import math
from collections.abc import Callable
from functools import cache, reduce

from fastact._formulas import text
from fastact._formulas.graph import ONE, ZERO, Node, fold, number, substitute
from fastact._formulas.operations import ACTIVATIONS, COMPARISONS, LOGIC

# The kernels give an activation's derivatives in x. Those in its parameters come from here.
_SPELLED_OUT = {
    "leaky_relu": "where(x > 0, x, alpha * x)",
    "prelu": "where(x > 0, x, alpha * x)",
    "rrelu": "where(x > 0, x, (lower + upper) / 2 * x)",
    "prelu_plus": "alpha * relu(x)",
    "reblu": "relu(x) + alpha * relu(x) * (relu(x) / (sqrt(relu(x) ** 2 + 1) + 1))",
    "threshold": "where(x > threshold, x, value)",
    "elu": "where(x > 0, x, alpha * elu(x, 1))",
    "celu": "where(x > 0, x, alpha * expm1(x / alpha))",
    "swish": "x * sigmoid(beta * x)",
    "softplus": "where(beta * x > 0, x + softplus(-beta * x) / beta, softplus(beta * x) / beta)",
    "squareplus": "(x + sqrt(x ** 2 + b)) / 2",
    "hard_sigmoid": "hard_tanh(slope * x + offset, 0, 1)",
    "hard_tanh": "clip(x, lower, upper)",
    "hard_shrink": "where(abs(x) > threshold, x, 0)",
    "soft_shrink": "where(abs(x) > threshold, x - sign(x) * threshold, 0)",
}


def _plus(a: Node, b: Node) -> Node:
    return b if a.equals(0) else a if b.equals(0) else Node("add", a, b)


def _negated(a: Node) -> Node:
    return number(0 - a.value) if a.op == "number" else Node("negative", a)


def _minus(a: Node, b: Node) -> Node:
    return a if b.equals(0) else _negated(b) if a.equals(0) else Node("subtract", a, b)


def _times(a: Node, b: Node) -> Node:
    if a.equals(0) or b.equals(0):
        return ZERO
    if a.op == b.op == "number":
        return number(a.value * b.value)
    if a.equals(1) or b.equals(1):
        return b if a.equals(1) else a
    # Factors that do not follow x gather in front, where they are multiplied once for a call.
    a, b = (b, a) if "x" not in b.names else (a, b)
    for scaled, other in (a, b), (b, a):
        if scaled.op == "chain" and "x" in scaled.names and "x" not in scaled.args[0].names:
            factor, rest = scaled.args
            if "x" in other.names:
                return _times(factor, _times(rest, other))
            return _times(_times(factor, other), rest)
    return Node("chain", a, b)


def _over(a: Node, b: Node) -> Node:
    return a if a.equals(0) or b.equals(1) else Node("over", a, b)


def _where(condition: Node, a: Node, b: Node) -> Node:
    return a if a.equals(0) and b.equals(0) else Node("where", condition, a, b)


def _power(y: Node, base: Node, exponent: Node, dbase: Node, dexponent: Node) -> Node:
    lowered = number(exponent.value - 1) if exponent.op == "number" else _minus(exponent, ONE)
    by_base = _times(_times(exponent, Node("power", base, lowered)), dbase)
    return _plus(by_base, _times(_times(y, Node("log", base)), dexponent))


def _extreme(wins: str) -> Callable[..., Node]:
    """A tie gives each side half, so that two corners which cancel leave the right slope."""

    def rule(y: Node, a: Node, b: Node, da: Node, db: Node) -> Node:
        mean = _times(number(0.5), _plus(da, db))
        return _where(Node(wins, a, b), da, _where(Node("equal", a, b), mean, db))

    return rule


def _clip(y: Node, a: Node, low: Node, high: Node, da: Node, dlow: Node, dhigh: Node) -> Node:
    """A corner takes the flat side. An infinite bound is no corner."""
    slope = da if low.equals(-math.inf) else _where(Node("greater", a, low), da, dlow)
    return slope if high.equals(math.inf) else _where(Node("less", y, high), slope, dhigh)


def _product(y: Node, a: Node, b: Node, da: Node, db: Node) -> Node:
    return _plus(_times(da, b), _times(a, db))


def _quotient(y: Node, a: Node, b: Node, da: Node, db: Node) -> Node:
    return _over(_minus(da, _times(y, db)), b)


# From the node y, its arguments, and their derivatives.
_RULES: dict[str, Callable[..., Node]] = {
    **dict.fromkeys([*COMPARISONS, *LOGIC, "sign"], lambda *_: ZERO),
    "add": lambda y, a, b, da, db: _plus(da, db),
    "subtract": lambda y, a, b, da, db: _minus(da, db),
    "negative": lambda y, a, da: _negated(da),
    "multiply": _product,
    "chain": _product,
    "divide": _quotient,
    "over": _quotient,
    "power": _power,
    "maximum": _extreme("greater"),
    "minimum": _extreme("less"),
    "clip": _clip,
    "where": lambda y, condition, a, b, _, da, db: _where(condition, da, db),
    "square": lambda y, a, da: _times(_times(number(2), da), a),
    "sqrt": lambda y, a, da: _over(_times(number(0.5), da), y),
    "exponential": lambda y, a, da: _times(y, da),
    "expm1": lambda y, a, da: _times(Node("exponential", a), da),
    "log": lambda y, a, da: _over(da, a),
    "log1p": lambda y, a, da: _over(da, Node("add", a, ONE)),
    "sin": lambda y, a, da: _times(Node("cos", a), da),
    "cos": lambda y, a, da: _times(Node("sin", a), _negated(da)),
    "erf": lambda y, a, da: _times(Node("erf_slope", a), da),
    "erf_slope": lambda y, a, da: _times(_times(y, a), _times(number(-2), da)),
}


@cache
def _slope_in_parameter(op: str, parameter: str) -> Node:
    name = op.rstrip("'")
    names = ("x", *ACTIVATIONS[name].defaults)
    formula = text.parse(text.syntax_of(_SPELLED_OUT[name]), names, {})
    return reduce(derivative, ["x"] * op.count("'") + [parameter], formula)


def _activation(y: Node, slopes: list[Node]) -> Node:
    names = ("x", *ACTIVATIONS[y.op.rstrip("'")].defaults)
    total = _times(Node(f"{y.op}'", *y.args), slopes[0])
    for name, slope in zip(names[1:], slopes[1:], strict=True):
        if not slope.equals(0):
            values = dict(zip(names, y.args, strict=True))
            total = _plus(total, _times(substitute(_slope_in_parameter(y.op, name), values), slope))
    return total


def _recognised(node: Node, args: list[Node]) -> Node:
    """The square of a rectifier has a kernel, whose slope takes one step and not three."""
    if node.op == "square" or (node.op == "power" and args[1].equals(2)):
        base = args[0]
        if base.op == "relu" or (base.op == "maximum" and base.args[1].equals(0)):
            return Node("squared_relu", base.args[0])
    return Node(node.op, *args) if args else node


def derivative(root: Node, name: str) -> Node:
    """With respect to x or a parameter."""

    def differentiate(node: Node, slopes: list[Node]) -> Node:
        if node.op == "name" and node.value == name:
            return ONE
        if all(slope.equals(0) for slope in slopes):
            return ZERO
        if node.op in _RULES:
            return _RULES[node.op](node, *node.args, *slopes)
        return _activation(node, slopes)

    return fold(fold(root, _recognised), differentiate)
