"""Calls from inside Numba's compiled loops."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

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


def _hmm_passes(log_sum: Any) -> Callable[[Array, Array], Array]:
    """The forward and backward messages of a hidden Markov model, in logarithms."""

    def passes(transitions: Array, emissions: Array) -> Array:
        steps, states = emissions.shape
        messages = np.zeros((2, steps, states), emissions.dtype)
        forward, backward = messages
        terms = np.empty_like(transitions)
        forward[0] = emissions[0]
        for t in range(1, steps):
            for i in range(states):
                for j in range(states):
                    terms[i, j] = forward[t - 1, j] + transitions[j, i] + emissions[t, i]
            log_sum(terms, forward[t])
        for t in range(steps - 2, -1, -1):
            for i in range(states):
                for j in range(states):
                    terms[i, j] = backward[t + 1, j] + transitions[i, j] + emissions[t + 1, j]
            log_sum(terms, backward[t])
        return messages

    return passes


def _log_sum_by_fastact(terms: Array, out: Array) -> None:
    fa.logsumexp(terms, axis=1, out=out)


def _log_sum_by_hand(terms: Array, out: Array) -> None:
    for i in range(len(terms)):
        largest = terms[i, 0]
        for j in range(1, terms.shape[1]):
            largest = max(largest, terms[i, j])
        total = largest - largest
        for j in range(terms.shape[1]):
            total += math.exp(terms[i, j] - largest)
        out[i] = largest + math.log(total)


@section(
    "hmm",
    "An 8-state hidden Markov model on `logsumexp` in Numba",
    "no slower",
    rival="a hand-written loop",
    topic="calls",
    unit="ns per step",
    note="The forward and the backward pass over 1,000 steps, with one call on an 8 × 8 matrix "
    "for each step.",
)
def hidden_markov_model(session: Session) -> Iterator[Cell]:
    for name in session.chosen(("logsumexp",)):
        import numba

        session.versions["Numba"] = numba.__version__
        sums = {"fastact": _log_sum_by_fastact, "Numba": _log_sum_by_hand}
        models = {key: numba.njit(_hmm_passes(numba.njit(f))) for key, f in sums.items()}
        for dtype in ("float32", "float64"):
            logs = [fa.log_softmax(normal((rows, 8), dtype, seed=rows)) for rows in (8, 1000)]
            calls = {library: partial(model, *logs) for library, model in models.items()}
            yield session.duel(name, dtype, calls, 2 * 1000, 1)
