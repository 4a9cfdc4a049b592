"""Large arrays, where memory sets the pace: outputs, layouts and threads."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

import fastact
from benchmarks.peers.libraries import Array, Operation
from benchmarks.peers.results import Cell
from benchmarks.peers.section import section
from benchmarks.peers.session import ELEMENTWISE, Session
from benchmarks.peers.settings import Setting
from fastact import baselines
from fastact.speed.inputs import in_rows, normal

PIECEWISE_LINEAR = (
    *("linear", "absolute", "relu", "relu6", "leaky_relu", "prelu", "rrelu", "prelu_plus"),
    *("threshold", "hard_sigmoid", "sparse_sigmoid", "hard_tanh", "hard_shrink", "soft_shrink"),
)
# Below the size at which threads start, both sides run the same code and differ by noise.
NO_SLOWER = 0.95
THREAD_COUNTS = {
    "two threads": partial(fastact.set_num_threads, 2),
    "one thread": partial(fastact.set_num_threads, 1),
}


@section("piecewise", "relu and 13 others of straight pieces, 1M elements", "at most 5% slower")
def piecewise_linear(session: Session) -> Iterator[Cell]:
    x = normal((1_000_000,))
    for name in session.chosen(PIECEWISE_LINEAR):
        yield session.race(name, "", 1 / 1.05, name, (x,), {})


@section(
    "memory",
    "32M elements with `out=`",
    "≤ 1.3 × np.copyto",
    rival="`np.copyto`",
    is_cost=True,
)
def out_of_cache(session: Session) -> Iterator[Cell]:
    x = normal((32_000_000,))
    out = x.copy()
    for name in session.chosen(ELEMENTWISE):
        calls = {
            "fastact": partial(fastact.catalog[name], x, out=out),
            "np.copyto": partial(np.copyto, out, x),
        }
        yield session.time(name, "", calls, x.size, 1.3)


@section(
    "new_output",
    "A new output of 32 MB or more",
    "≤ 1.15 × out=",
    rival="`out=`",
    is_cost=True,
    note="Each result is dropped before the next call.",
)
def new_output(session: Session) -> Iterator[Cell]:
    for size in (8_500_000, 20_000_000, 50_000_000):
        x = normal(in_rows(size))
        out = x.copy()
        for name in session.chosen(("relu", "gelu", "softmax")):
            new = partial(fastact.catalog[name], x)
            calls = {"new": new, "out=": partial(new, out=out)}
            yield session.time(name, f"{x.nbytes / 1e6:.0f} MB", calls, x.size, 1.15)


@section(
    "transposed",
    "A large transposed input into a C-ordered `out`",
    "each ≥ 2",
    rival="NumPy",
)
def transposed(session: Session) -> Iterator[Cell]:
    for shape in ((1500, 2000), (4000, 3000)):
        x = normal(shape[::-1]).T
        out = np.empty(shape, x.dtype)
        for name in session.chosen(("relu", "exponential", "tanh", "gelu")):
            functions = {"fastact": fastact.catalog[name], "NumPy": baselines.get(name)}
            calls = {library: partial(f, x, out=out) for library, f in functions.items()}
            yield session.duel(name, str(shape), calls, x.size, 2)


def _everything_then_copy(function: Operation, x: Array, out: Array, where: Array) -> Array:
    np.copyto(out, function(x), where=where)
    return out


@section(
    "where",
    "`where=` with a random mask",
    "≤ 0.5 × computing everything and np.copyto(where=)",
    rival="computing everything, then `np.copyto(where=)`",
    is_cost=True,
    note="Half of the mask is true.",
)
def where(session: Session) -> Iterator[Cell]:
    for size in (60_000, 2_000_000):
        x = normal((size,))
        keywords = {"out": np.zeros_like(x), "where": normal(x.shape, seed=1) > 0}
        for name in session.chosen(("relu", "sigmoid", "gelu")):
            function = fastact.catalog[name]
            calls = {
                "where=": partial(function, x, **keywords),
                "everything": partial(_everything_then_copy, function, x, **keywords),
            }
            yield session.duel(name, f"{size:,} elements", calls, size, 0.5)


def _copy_in_halves(helper: ThreadPoolExecutor, out: Array, x: Array) -> None:
    half = len(x) // 2
    other = helper.submit(np.copyto, out[half:], x[half:])
    np.copyto(out[:half], x[:half])
    other.result()


def _two_thread_copy(session: Session, x: Array, out: Array) -> float:
    """The time of the faster of NumPy's copy on two Python threads and fastact's own."""
    fastact.set_num_threads(2)
    with ThreadPoolExecutor(1) as helper:
        calls = {
            "NumPy": partial(_copy_in_halves, helper, out, x),
            "fastact": partial(fastact.linear, x, out=out),
        }
        return min(session.time("copy", "", calls, x.size, 0).times.values())


@section(
    "threads",
    "Two threads, 1M to 50M elements",
    "≥ 1.7, or as fast as a two-thread copy",
    rival="one thread",
    setting=Setting(threads=2),
    note="Into a new output, and into `out=`. Two threads cannot outrun the memory, so the results "
    "also hold the time of a copy on two threads.",
)
def two_threads(session: Session) -> Iterator[Cell]:
    for size in (1_000_000, 4_000_000, 16_000_000, 50_000_000):
        x = normal(in_rows(size))
        out = x.copy()
        copy = _two_thread_copy(session, x, out)
        for name in session.chosen(("gelu", "softmax", "relu")):
            for output, keywords in (("new", {}), ("out=", {"out": out})):
                calls = dict.fromkeys(THREAD_COUNTS, partial(fastact.catalog[name], x, **keywords))
                variant = f"{size // 10**6}M, {output}"
                cell = session.time(name, variant, calls, x.size, 1.7, THREAD_COUNTS)
                limit = min(1.7, max(NO_SLOWER, cell.times["one thread"] / copy))
                yield replace(cell, limit=round(limit, 3), beside={"two-thread copy": copy})


def _layer(activation: Operation, inputs: Array, weights: Array) -> Any:
    return activation(inputs @ weights)


@section(
    "small_threads",
    "Two threads on smaller arrays, and beside BLAS",
    f"never slower (≥ {NO_SLOWER}, to allow for noise)",
    rival="one thread",
    setting=Setting(threads=2),
    note='2,000 to 400,000 elements. "With BLAS" times a two-thread matrix product and the '
    "activation together.",
)
def two_threads_on_less(session: Session) -> Iterator[Cell]:
    names = session.chosen(("gelu", "softmax", "relu"))
    for name in names:
        for size in (2_000, 20_000, 70_000, 150_000, 400_000):
            x = normal(in_rows(size))
            calls = dict.fromkeys(THREAD_COUNTS, partial(fastact.catalog[name], x))
            yield session.time(name, f"{size:,}", calls, x.size, NO_SLOWER, THREAD_COUNTS)
    # These come last because BLAS's threads go on spinning after a product.
    for name in names:
        for size in (70_000, 400_000, 4_000_000):
            rows, length = in_rows(size)
            layer = partial(_layer, fastact.catalog[name], normal((rows, 32)), normal((32, length)))
            calls = dict.fromkeys(THREAD_COUNTS, layer)
            yield session.time(name, f"{size:,} with BLAS", calls, size, NO_SLOWER, THREAD_COUNTS)
