"""fastact, through its public calls."""

from functools import partial

import fastact
from benchmarks.peers.libraries import ATTENTION_SCALE
from fastact.speed.inputs import method

VERSION = fastact.info().version


def _masked(function, x, mask):
    return function(x, scale=ATTENTION_SCALE, mask=mask)


def _on_halves(function, x):
    half = x.shape[-1] // 2
    return function(x[..., :half], x[..., half:])


def operations_of(functions):
    """The operations of anything called like fastact's activations, given by name."""
    operations = {}
    for name, function in functions.items():
        operations[name] = method(function, "value")
        for form in ("backward", "backward_from_output"):
            if hasattr(function, form):
                operations[f"{name}.{form}"] = method(function, form)
        if name in ("softmax", "log_softmax"):
            operations[f"masked_{name}"] = partial(_masked, function)
        if fastact.catalog[name].kind == "gated":
            operations[f"{name}_halves"] = partial(_on_halves, function)
    return operations


def _prelu_with_gradients(x, dy, alpha):
    prelu = fastact.prelu
    return prelu(x, alpha), prelu.backward(x, dy, alpha), prelu.param_grads(x, dy, alpha)["alpha"]


OPERATIONS = operations_of(fastact.catalog) | {"prelu_with_gradients": _prelu_with_gradients}


def bind(operation, *arrays, **keywords):
    return partial(OPERATIONS[operation], *arrays, **keywords)


def to_numpy(result):
    return result
