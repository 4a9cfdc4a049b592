"""From the operations of a formula to the steps that the interpreter has."""

import math
from collections.abc import Callable
from functools import reduce

from fastact._formulas.graph import ONE, ZERO, Node, fold, named, number
from fastact._formulas.operations import COMPARISONS, LOGIC


def _is_ordinary(node: Node) -> bool:
    """Whether it is a number that is neither zero nor infinite, even in float32."""
    return node.op == "number" and 1e-37 < abs(node.value) < 1e38


def _product(op: str, a: Node, b: Node) -> Node:
    """The plain product "scale" serves wherever 0 cannot meet an infinity."""
    if a is b:
        return Node("square", a)
    return Node("scale" if _is_ordinary(a) or _is_ordinary(b) else op, a, b)


def _quotient(op: str, a: Node, b: Node) -> Node:
    if _is_ordinary(b) and abs(math.frexp(b.value)[0]) == 0.5:
        return Node("scale", a, number(1 / b.value))
    return Node("divide" if _is_ordinary(a) or _is_ordinary(b) else op, a, b)


def _power(base: Node, exponent: Node) -> Node:
    """Small exponents are products and roots, as far as those stay within 4 ULP."""
    square, root = Node("square", base), Node("sqrt", base)
    inverse, inverse_root = Node("divide", ONE, base), Node("divide", ONE, root)
    short = {
        0: ONE,
        1: base,
        2: square,
        3: Node("scale", square, base),
        4: Node("square", square),
        0.5: root,
        1.5: Node("scale", root, base),
        -0.5: inverse_root,
        -1: inverse,
        -1.5: Node("divide", inverse_root, base),
        -2: Node("square", inverse),
    }
    return short.get(exponent.value, Node("power", base, exponent))


def _where(condition: Node, yes: Node, no: Node) -> Node:
    if condition.op.startswith("where_"):
        a, b, holds, fails = condition.args
        if holds.equals(1) and fails.equals(0):
            return Node(condition.op, a, b, yes, no)
        if holds.equals(0) and fails.equals(1):
            return Node(condition.op, a, b, no, yes)
    return Node("where_equal", condition, ZERO, no, yes)


def _clip(a: Node, low: Node, high: Node) -> Node:
    a = a if low.equals(-math.inf) else Node("maximum", a, low)
    return a if high.equals(math.inf) else Node("minimum", a, high)


def _guarded(step: Node) -> Node:
    """NaN where its parameter is negative, since a call cannot check one that is computed."""
    return Node("where_less_equal", ZERO, step.args[1], step, number(math.nan))


# A comparison is a choice between 1 and 0.
_REWRITES: dict[str, Callable[..., Node]] = {
    "linear": lambda a: a,
    "negative": lambda a: Node("scale", a, number(-1)),
    "multiply": lambda a, b: _product("multiply", a, b),
    "chain": lambda a, b: _product("chain", a, b),
    "divide": lambda a, b: _quotient("divide", a, b),
    "over": lambda a, b: _quotient("over", a, b),
    "power": _power,
    "cos": lambda a: Node("sin'", a),
    "clip": _clip,
    "where": _where,
    "less": lambda a, b: Node("where_less", a, b, ONE, ZERO),
    "greater": lambda a, b: Node("where_less", b, a, ONE, ZERO),
    "less_equal": lambda a, b: Node("where_less_equal", a, b, ONE, ZERO),
    "greater_equal": lambda a, b: Node("where_less_equal", b, a, ONE, ZERO),
    "equal": lambda a, b: Node("where_equal", a, b, ONE, ZERO),
    "not_equal": lambda a, b: Node("where_equal", a, b, ZERO, ONE),
    "logical_and": lambda a, b: _where(a, b, ZERO),
    "logical_or": lambda a, b: _where(a, ONE, b),
    "logical_not": lambda a: _where(a, ZERO, ONE),
}


# These grow and vanish no faster than a power of what they are given.
_ALGEBRAIC = (
    "add",
    "subtract",
    "negative",
    "multiply",
    "square",
    "absolute",
    "relu",
    "maximum",
    "minimum",
)


def _is_algebraic(node: Node, known: set[Node]) -> bool:
    if not node.args or node.op in COMPARISONS or node.op in LOGIC:
        return True
    if node.op in ("power", "divide") and node.args[1].op == "number":
        return node.args[0] in known and (node.op == "divide" or node.args[1].value > 0)
    return node.op in _ALGEBRAIC and known.issuperset(node.args)


def _zero_wins(product: Node, algebraic: set[Node]) -> bool:
    """Whether 0 × ∞ is 0, as for x·eˣ at −∞. For eˣ·σ(−x) or x·(1/x), it could be anything."""
    if any(arg.op in COMPARISONS or arg.op in LOGIC for arg in product.args):
        return True
    has_pole = any(arg.op in ("divide", "power") and arg not in algebraic for arg in product.args)
    return not has_pole and not algebraic.isdisjoint(product.args)


def lower(root: Node) -> Node:
    algebraic: set[Node] = set()

    def rewrite(node: Node, args: list[Node]) -> Node:
        if _is_algebraic(node, algebraic):
            algebraic.add(node)
        if node.op == "multiply" and not _zero_wins(node, algebraic):
            return _product("scale", *args)
        if node.op in _REWRITES:
            return _REWRITES[node.op](*args)
        if node.op.rstrip("'") in ("squareplus", "hard_shrink", "soft_shrink") and args[1].args:
            return _guarded(Node(node.op, *args))
        return Node(node.op, *args) if args else node

    return fold(root, rewrite)


def _spreading(node: Node, args: list[frozenset[str]]) -> frozenset[str]:
    """The names whose NaN is sure to reach the node."""
    if not args:
        return node.names
    if node.op == "chain" or node.op.startswith("where_"):
        return args[-2] & args[-1]
    if node.op in ("add", "subtract", "scale", "multiply", "divide", "maximum", "minimum"):
        return args[0] | args[1]
    return args[0]


def keeping_nan(root: Node, parameters: tuple[str, ...]) -> Node:
    """The lowered formula, but NaN wherever x or a parameter is."""
    kept = fold(root, _spreading)
    lost = [named(name) for name in parameters if name not in kept]
    if lost:
        any_lost = reduce(lambda a, b: Node("maximum", a, b), lost)
        return Node("keep_nan", root, any_lost if "x" in kept else named("x"), any_lost)
    return root if "x" in kept else Node("keep_nan", root, named("x"), named("x"))
