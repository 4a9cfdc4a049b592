"""scipy.special."""

from functools import partial

import scipy
from scipy import special

from benchmarks.peers.libraries.own import to_numpy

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


def bind(operation, *arrays, **keywords):
    if arrays[0].itemsize == 2:
        return None
    return partial(OPERATIONS[operation], *arrays, **keywords)
