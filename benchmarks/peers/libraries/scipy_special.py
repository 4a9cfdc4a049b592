"""scipy.special."""

from functools import partial
from typing import Any

import scipy
from scipy import special

from benchmarks.peers.libraries import Array
from benchmarks.peers.libraries.own import to_numpy
from fastact.speed.timing import Call

__all__ = ["OPERATIONS", "VERSION", "bind", "to_numpy"]

VERSION = scipy.__version__
OPERATIONS = {
    "sigmoid": special.expit,
    "log_sigmoid": special.log_expit,
    "softplus": special.softplus,
    "softmax": special.softmax,
    "log_softmax": special.log_softmax,
    "logsumexp": special.logsumexp,
}


def bind(operation: str, *arrays: Array, **keywords: Any) -> Call | None:
    if arrays[0].itemsize == 2:
        return None
    return partial(OPERATIONS[operation], *arrays, **keywords)
