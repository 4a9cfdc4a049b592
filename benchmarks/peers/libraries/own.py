"""fastact, through its public calls."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import fastact
from benchmarks.peers.libraries import ATTENTION_SCALE, Array, Operation
from fastact.speed.inputs import method
from fastact.speed.timing import Call

VERSION = fastact.info().version


def _masked(function: Operation, x: Array, mask: Array) -> Any:
    return function(x, scale=ATTENTION_SCALE, mask=mask)


def _on_halves(function: Operation, x: Array) -> Any:
    half = x.shape[-1] // 2
    return function(x[..., :half], x[..., half:])


def _affine(norm: Any, x: Array, *params: Array) -> Any:
    return norm(x, **dict(zip(("weight", "bias"), params, strict=False)))


def _with_gradients(norm: Any, x: Array, dy: Array, *params: Array) -> Any:
    named = dict(zip(("weight", "bias"), params, strict=False))
    sums = norm.param_grads(x, dy, **named).values()
    return norm(x, **named), norm.backward(x, dy, **named), *sums


def operations_of(functions: Mapping[str, Any]) -> dict[str, Operation]:
    """The operations of anything called like fastact's activations, given by name."""
    operations = {}
    for name, function in functions.items():
        operations[name] = method(function, "value")
        for form in ("second_derivative", "backward", "backward_from_output"):
            if hasattr(function, form):
                operations[f"{name}.{form}"] = method(function, form)
        if name in ("softmax", "log_softmax"):
            operations[f"masked_{name}"] = partial(_masked, function)
        if fastact.catalog[name].family == "norm":
            operations[f"{name}_affine"] = partial(_affine, function)
            operations[f"{name}_with_gradients"] = partial(_with_gradients, function)
        if fastact.catalog[name].kind == "gated":
            operations[f"{name}_halves"] = partial(_on_halves, function)
    return operations


def _prelu_with_gradients(x: Array, dy: Array, alpha: Array) -> Any:
    prelu = fastact.prelu
    return prelu(x, alpha), prelu.backward(x, dy, alpha), prelu.param_grads(x, dy, alpha)["alpha"]


OPERATIONS = operations_of(fastact.catalog) | {"prelu_with_gradients": _prelu_with_gradients}


def bind(operation: str, *arrays: Array, **keywords: Any) -> Call:
    return partial(OPERATIONS[operation], *arrays, **keywords)


def to_numpy(result: Any) -> Any:
    return result
