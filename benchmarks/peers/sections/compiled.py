"""Calls from inside Numba's compiled loops."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

import fastact as fa
from benchmarks.peers.libraries import Array
from benchmarks.peers.results import Cell
from benchmarks.peers.section import section
from benchmarks.peers.session import Session
from fastact.speed.inputs import normal


def _scalars(x: Array, out: Array) -> Array:
    for i in range(len(x)):
        out[i, 0] = fa.gelu(x[i, 0])
    return out


def _rows(x: Array, out: Array) -> Array:
    for i in range(len(x)):
        fa.gelu(x[i], out=out[i])
    return out


def _formula(x: Array, out: Array) -> Array:
    for i in range(len(x)):
        for j in range(x.shape[1]):
            out[i, j] = np.float32(0.5) * x[i, j] * math.erfc(x[i, j] * np.float32(-(0.5**0.5)))
    return out


@section(
    "numba",
    "gelu in a Numba loop, on a scalar or on rows of 16 and 1,024",
    "no slower from 16 elements on",
    rival="the formula with `math.erfc`",
    topic="calls",
    note="A scalar goes through a whole block of vectors, so pass arrays where you can.",
)
def numba_calls(session: Session) -> Iterator[Cell]:
    for name in session.chosen(("gelu",)):
        import numba

        session.versions["Numba"] = numba.__version__
        scalars, rows, formula = map(numba.njit, (_scalars, _rows, _formula))
        for length, loop in ((1, scalars), (16, rows), (1024, rows)):
            x = normal((61_440 // length, length))
            loops = {"fastact": loop, "Numba": formula}
            calls = {library: partial(f, x, np.empty_like(x)) for library, f in loops.items()}
            variant = "a scalar" if length == 1 else f"rows of {length:,}"
            yield session.duel(name, variant, calls, x.size, 0 if length == 1 else 1)
