"""The tuned NumPy formulas of `fastact.baselines`."""

from functools import partial
from typing import Any

import numpy as np

import fastact
from benchmarks.peers.libraries import Array
from benchmarks.peers.libraries.own import operations_of, to_numpy
from fastact import baselines
from fastact.speed.timing import Call

__all__ = ["OPERATIONS", "VERSION", "bind", "to_numpy"]

VERSION = np.__version__
_PRELU = baselines.get("prelu")


def _prelu_with_gradients(x: Array, dy: Array, alpha: Array) -> Any:
    dalpha = np.einsum("nc...,nc...->c...", x.clip(-np.inf, 0), dy)
    dalpha = dalpha.reshape(len(alpha), -1).sum(1).reshape(alpha.shape)
    return _PRELU(x, alpha=alpha), _PRELU.backward(x, dy, alpha=alpha), dalpha


OPERATIONS = operations_of(
    {name: baseline for name in fastact.catalog if (baseline := baselines.find(name))}
) | {"prelu_with_gradients": _prelu_with_gradients}


def bind(operation: str, *arrays: Array, **keywords: Any) -> Call:
    function, dtype = OPERATIONS[operation], arrays[0].dtype
    if dtype.itemsize > 2 or (dtype == np.float16 and isinstance(function, np.ufunc)):
        return partial(function, *arrays, **keywords)
    # Arithmetic on the half types is scalar code, so a careful user converts once each way.
    return lambda: function(*(a.astype(np.float32) for a in arrays), **keywords).astype(dtype)
