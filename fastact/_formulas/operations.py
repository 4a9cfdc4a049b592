"""What a formula may be made of. Tracing and parsing both build their nodes here."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from fastact import activations
from fastact._api.activation import Activation
from fastact._formulas.graph import MAX_DEPTH, Node, number, substitute

# Operations have the names of NumPy's ufuncs, where there is one.
ARITHMETIC = {"add": "+", "subtract": "-", "multiply": "*", "divide": "/", "power": "**"}
COMPARISONS = {
    "less": "<",
    "less_equal": "<=",
    "greater": ">",
    "greater_equal": ">=",
    "equal": "==",
    "not_equal": "!=",
}
LOGIC = {"logical_and": "&", "logical_or": "|", "logical_not": "~"}
# The number of arguments of each function that is not in the catalogue.
FUNCTIONS = dict.fromkeys(("sign", "sqrt", "square", "expm1", "log", "log1p", "cos", "erf"), 1)
FUNCTIONS |= {"maximum": 2, "minimum": 2, "clip": 3, "where": 3}

ACTIVATIONS: dict[str, Any] = {
    name: entry
    for name, entry in vars(activations).items()
    if isinstance(entry, Activation) and entry.kind == "elementwise"
}
ACTIVATIONS["abs"] = ACTIVATIONS["absolute"]

ARRAY_ADVICE = "Make the array a parameter of the formula, as in lambda x, a=array: a * x"
VOCABULARY = (
    "A formula can use + - * / **, comparisons joined by & | ~, the functions abs, exp, sin, tanh, "
    f"{', '.join(FUNCTIONS)}, and any element-wise activation."
)
_INSTEAD = {
    "max": "maximum for max",
    "min": "minimum for min",
    "ln": "log for ln",
    "logaddexp": "softplus(x) for logaddexp(0, x)",
    "heaviside": "(x > 0) for a step",
    "ndtr": "gelu(x) for x * ndtr(x)",
    **dict.fromkeys(("pow", "power", "float_power"), "** for a power"),
    **dict.fromkeys(("piecewise", "select"), "where(condition, a, b) for each piece"),
}


def advice_on(function: str) -> str:
    """What to write in place of a function that a formula cannot use."""
    name = function.lower()
    if name != function and (name in FUNCTIONS or name in ACTIVATIONS):
        return f"In its place, write {name}."
    return f"In its place, write {_INSTEAD[name]}." if name in _INSTEAD else VOCABULARY


def apply(op: str, *args: Node) -> Node:
    """The node for a user's operation, once it is checked. On numbers alone it is a number."""
    if op in FUNCTIONS and len(args) != FUNCTIONS[op]:
        raise TypeError(f"{op} takes {FUNCTIONS[op]} argument(s), not {len(args)}")
    if op in LOGIC and not all(map(_is_condition, args)):
        raise TypeError(
            f"{LOGIC[op]} works on comparisons, each in its own brackets: write (x > 0) & (x < 1)"
        )
    if op in ACTIVATIONS and args[1:] and not any(arg.names for arg in args[1:]):
        ACTIVATIONS[op].with_params(*[arg.value for arg in args[1:]])
    if not any(arg.names for arg in args):
        return _computed(op, [arg.value for arg in args])
    node = Node(op, *args)
    if node.depth > MAX_DEPTH:
        raise ValueError(f"a formula may nest its operations {MAX_DEPTH} deep, and no deeper")
    return node


def call(activation: Any, args: list[Node], keywords: Mapping[str, Node]) -> Node:
    """The node for an activation. A defined one is written out, with its arguments put in."""
    names = ("x", *activation.defaults)
    given = dict(zip(names, args, strict=False))
    if not 0 < len(args) <= len(names) or keywords.keys() - names[len(args) :]:
        raise TypeError(f"write {activation.name}({', '.join(names)})")
    given |= keywords
    for name in names:
        if name not in given and np.ndim(activation.defaults[name]):
            raise TypeError(f"{activation.name} has an array for {name}. {ARRAY_ADVICE}")
    values = {name: given.get(name) or constant(activation.defaults[name]) for name in names}
    if hasattr(activation, "_graph"):
        return substitute(activation._graph, values, apply)
    return apply(activation.name, *values.values())


def constant(value: float) -> Node:
    if math.isnan(value):
        raise ValueError("a number in the formula is NaN")
    return number(value)


def _is_condition(node: Node) -> bool:
    return node.op in COMPARISONS or node.op in LOGIC or node.equals(0) or node.equals(1)


def _computed(op: str, values: list[float]) -> Node:
    function: Callable[..., Any] = math.erf if op == "erf" else ACTIVATIONS.get(op) or vars(np)[op]
    with np.errstate(all="ignore"):
        return constant(float(function(*values)))
