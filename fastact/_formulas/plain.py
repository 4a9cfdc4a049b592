"""A formula in plain NumPy, one whole-array operation at a time: what `bench` times it against."""

from collections.abc import Callable, Mapping
from functools import partial, reduce
from typing import Any

import numpy as np

from fastact._formulas.calculus import derivative
from fastact._formulas.graph import ONE, Node, fold, number, ordered, shared
from fastact._formulas.lowering import lower
from fastact._formulas.operations import ACTIVATIONS

# For erf or a name of the catalogue, its "value", "derivative" and "second_derivative" in NumPy.
Forms = Mapping[str, Mapping[str, Callable[..., Any]]]

_UFUNCS = dict.fromkeys(("scale", "chain"), "multiply") | {"over": "divide"}
_UFUNCS |= {"exponential": "exp", "sin'": "cos"}


def _from_output(node: Node, args: list[Node]) -> Node:
    """Slopes as people write them by hand, which is faster than keeping their tails."""
    if node.op == "tanh'":
        return Node("subtract", ONE, Node("square", Node("tanh", *args)))
    if node.op == "sigmoid'":
        y = Node("sigmoid", *args)
        return Node("multiply", y, Node("subtract", ONE, y))
    if node.op == "erf_slope":
        decay = Node("exponential", Node("negative", Node("square", *args)))
        return Node("multiply", decay, number(2 / np.sqrt(np.pi)))
    return Node(node.op, *args) if args else node


def _function(op: str, forms: Forms) -> Callable[..., Any]:
    if op.startswith("where_"):
        compare = getattr(np, op.removeprefix("where_"))
        return lambda a, b, yes, no: np.where(compare(a, b), yes, no)
    if op == "erf":
        return partial(_with_keywords, forms["erf"]["value"], ())
    if isinstance(ufunc := getattr(np, _UFUNCS.get(op, op), None), np.ufunc):
        return ufunc
    name = op.rstrip("'")
    form = forms[name][("value", "derivative", "second_derivative")[op.count("'")]]
    return partial(_with_keywords, form, tuple(ACTIVATIONS[name].defaults))


def _with_keywords(form: Callable[..., Any], names: tuple[str, ...], x: Any, *values: Any) -> Any:
    x = np.broadcast_to(x, np.broadcast(x, *values).shape) if values else x
    result = form(np.atleast_1d(x), **dict(zip(names, values, strict=True)))
    return result.reshape(np.shape(x))


def with_numpy(activation: Any, *by: str, forms: Forms) -> Callable[..., Any]:
    """Return `f(x, *, out=None, **parameters)` for a defined activation, or its derivative `by`
    each of the given names in turn. It overwrites its temporary arrays, as a careful user does."""
    root = shared(lower(shared(fold(reduce(derivative, by, activation._graph), _from_output))))
    nodes = ordered([root])
    functions = {node: _function(node.op, forms) for node in nodes if node.args}
    last_use = {arg: node for node in nodes for arg in node.args if arg.args}
    dying = {node: [arg for arg in last_use if last_use[arg] is node] for node in functions}

    def evaluate(x: Any, *, out: Any = None, **parameters: Any) -> Any:
        given, real = {**activation.defaults, **parameters, "x": x}, x.dtype.type
        values = {
            node: np.asarray(given[node.value] if node.names else node.value, real)
            for node in nodes
            if not node.args
        }
        for node, function in functions.items():
            args = [values[arg] for arg in node.args]
            spare = [a for arg in dying[node] if (a := values.pop(arg)).shape == x.shape and a.ndim]
            target = out if node is root and out is not None else spare[0] if spare else None
            in_place = target is not None and isinstance(function, np.ufunc)
            values[node] = function(*args, out=target) if in_place else function(*args)
        result = values[root]
        if result is out or (out is None and root.args and result.shape == x.shape):
            return result
        return np.positive(np.broadcast_to(result, x.shape), out=out)

    return evaluate
