"""The strided float32 sweep and the samples of the other types, on any back ends."""

from typing import NamedTuple

import numpy as np

from tests import samples, ulp
from tests.oracle import Expected

CHUNK = 2**16


class Worst(NamedTuple):
    error: float
    x: float

    @classmethod
    def of(cls, errors, x):
        index = np.argmax(errors)
        return cls(float(errors[index]), float(ulp.cast(x[index], np.float64)))


def strided_float32(stride):
    return np.arange(0, 2**32, stride, dtype=np.uint64).astype(np.uint32).view(np.float32)


def inputs(case, dtype, *, stride, count):
    if dtype in ulp.HALF_DTYPES:
        return samples.every_value(dtype)
    delicate = samples.delicate(case, dtype, count, np.random.default_rng(stride))
    return np.concatenate([delicate, strided_float32(stride)]) if dtype == np.float32 else delicate


def measure(case, x, backends):
    """The worst error over `x` on each back end, by name."""
    results = {
        backend.isa: backend.apply(case.name, case.form, x, **case.params) for backend in backends
    }
    worst = dict.fromkeys(results, Worst(-1.0, np.nan))
    for start in range(0, x.size, CHUNK):
        part = slice(start, start + CHUNK)
        expected = Expected(case, x[part])
        for isa, got in results.items():
            worst[isa] = max(worst[isa], Worst.of(expected.errors(got[part]), x[part]))
    return worst


def measure_backward(case, x, backends):
    """The same for `backward`, against dy times the back end's own derivative."""
    dy = samples.ordinary(x.shape, x.dtype, np.random.default_rng(0))
    worst = {}
    for backend in backends:
        wide = ulp.cast(x, ulp.arithmetic_dtype(x.dtype))
        slope = backend.apply(case.name, "derivative", wide, **case.params)
        got = backend.apply(case.name, "backward", x, dy, **case.params)
        worst[backend.isa] = Worst.of(ulp.product_error(got, slope, dy), x)
    return worst
