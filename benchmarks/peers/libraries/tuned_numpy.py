"""The tuned NumPy formulas of `fastact.baselines`."""

from typing import Any

import numpy as np

import fastact
from benchmarks.peers.libraries import Array
from benchmarks.peers.libraries.own import operations_of, to_numpy
from fastact import baselines
from fastact.speed.comparison import numpy_call
from fastact.speed.timing import Call

__all__ = ["OPERATIONS", "VERSION", "bind", "to_numpy"]

VERSION = np.__version__
_PRELU = baselines.get("prelu")


def _prelu_with_gradients(x: Array, dy: Array, alpha: Array) -> Any:
    dalpha = _PRELU.param_grads(x, dy, alpha=alpha)["alpha"]
    return _PRELU(x, alpha=alpha), _PRELU.backward(x, dy, alpha=alpha), dalpha


OPERATIONS = operations_of(
    {name: baseline for name in fastact.catalog if (baseline := baselines.find(name))}
) | {"prelu_with_gradients": _prelu_with_gradients}


def bind(operation: str, *arrays: Array, **keywords: Any) -> Call:
    return numpy_call(OPERATIONS[operation], arrays, keywords)
