"""The module in which pickle looks the ufuncs up by name."""

import numpy as np

from fastact._bridge.ufuncs import find_ufunc


def __getattr__(name: str) -> np.ufunc:
    ufunc = find_ufunc(name)
    if ufunc is None:
        raise AttributeError(f"fastact has no ufunc {name!r}")
    return ufunc
