"""The cells of each row: their inputs, contenders and limits."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import ml_dtypes  # noqa: F401 (teaches NumPy the name "bfloat16")
import numpy as np

import fastact
from benchmarks.peers import libm, libraries
from benchmarks.peers.libraries import Array, Operation
from benchmarks.peers.results import Cell
from examples import minilm
from fastact.speed.inputs import SMOOTH_SET, arguments, in_rows, labels_for, normal
from fastact.speed.timing import Call, best_times, check_agreement

IN_CACHE = (25_000, 100_000)
ROW_FUNCTIONS = ("softmax", "log_softmax", "logsumexp", "softmax_cross_entropy")
PIECEWISE_LINEAR = (
    *("linear", "absolute", "relu", "relu6", "leaky_relu", "prelu", "rrelu", "prelu_plus"),
    *("threshold", "hard_sigmoid", "sparse_sigmoid", "hard_tanh", "hard_shrink", "soft_shrink"),
)
ELEMENTWISE = tuple(name for name, f in fastact.catalog.items() if f.kind == "elementwise")


@dataclass
class Session:
    """The choices of one run of a row, and the versions of what took part."""

    functions: list[str]
    peers: list[str]
    seconds: float
    versions: dict[str, str] = field(default_factory=dict)

    def chosen(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if name in (self.functions or fastact.catalog)]

    def time(
        self,
        function: str,
        variant: str,
        calls: Mapping[str, Call],
        size: int,
        limit: float,
        setups: Mapping[str, Call] | None = None,
    ) -> Cell:
        times = best_times(calls, self.seconds, setups)
        per_element = {name: float(f"{time * 1e9 / size:.4g}") for name, time in times.items()}
        return Cell(function, variant, per_element, limit)

    def race(
        self,
        function: str,
        variant: str,
        limit: float,
        operation: str,
        arrays: tuple[Array, ...],
        keywords: dict[str, Any],
    ) -> Cell:
        """fastact against every peer that has the operation, once they are seen to agree."""
        calls = {"fastact": libraries.load("fastact").bind(operation, *arrays, **keywords)}
        expected = calls["fastact"]()
        for name in self.peers:
            peer = libraries.load(name)
            call = operation in peer.OPERATIONS and peer.bind(operation, *arrays, **keywords)
            if call:
                check_agreement(f"{name}'s {operation}", peer.to_numpy(call()), expected)
                calls[name], self.versions[name] = call, peer.VERSION
        del expected
        return self.time(function, variant, calls, arrays[0].size, limit)


def smooth(
    session: Session, limit: float, dtype: str = "float32", backward: bool = False
) -> Iterator[Cell]:
    for name in session.chosen(SMOOTH_SET):
        activation, form = fastact.catalog[name], "value"
        if backward:
            from_output = hasattr(activation, "backward_from_output")
            form = "backward_from_output" if from_output else "backward"
        operation = name if form == "value" else f"{name}.{form}"
        for size in IN_CACHE:
            x = normal(in_rows(size), dtype)
            yield session.race(
                name, f"{x.size:,} elements", limit, operation, *arguments(activation, form, x)
            )


def piecewise_linear(session: Session) -> Iterator[Cell]:
    x = normal((1_000_000,))
    for name in session.chosen(PIECEWISE_LINEAR):
        yield session.race(name, "", 1 / 1.05, name, (x,), {})


def out_of_cache(session: Session) -> Iterator[Cell]:
    x = normal((32_000_000,))
    out = x.copy()
    for name in session.chosen(ELEMENTWISE):
        calls = {
            "fastact": partial(fastact.catalog[name], x, out=out),
            "np.copyto": partial(np.copyto, out, x),
        }
        yield session.time(name, "", calls, x.size, 1.3)


def _along(
    session: Session, name: str, variant: str, limit: float, shape: tuple[int, ...], axis: int
) -> Cell:
    x = normal(shape)
    arrays = (x, labels_for(x, axis)) if name == "softmax_cross_entropy" else (x,)
    return session.race(name, variant, limit, name, arrays, {"axis": axis})


def short_rows(session: Session) -> Iterator[Cell]:
    for name in session.chosen(ROW_FUNCTIONS):
        for length in (2, 3, 4, 7, 10, 13, 16):
            yield _along(session, name, f"rows of {length}", 2.4, (90_000 // length, length), -1)


def long_rows(session: Session) -> Iterator[Cell]:
    for name in session.chosen(ROW_FUNCTIONS):
        for shape in ((900, 100), (90, 1000), (30, 50_257)):
            yield _along(session, name, f"rows of {shape[1]:,}", 1.2, shape, -1)
        yield _along(session, name, "axis 0 of (300, 300)", 1.2, (300, 300), 0)
        if name in ("softmax", "log_softmax"):
            lengths = np.random.default_rng(0).integers(32, 129, (32, 1, 1, 1))
            mask = np.where(np.arange(128) < lengths, 0, -np.inf).astype(np.float32)
            arrays = (normal((32, 12, 128, 128)), mask)
            yield session.race(name, "masked attention", 1.2, f"masked_{name}", arrays, {})


def fused(session: Session) -> Iterator[Cell]:
    for name in session.chosen(("swiglu", "geglu")):
        for variant, shape in (("in cache", (60, 1536)), ("3M elements", (500, 6144))):
            yield session.race(name, variant, 1.5, f"{name}_halves", (normal(shape),), {})
    for name in session.chosen(("prelu",)):
        layouts = {"channels first": (6, 64, 225), "channels last": (1350, 64)}
        for variant, layout in layouts.items():
            alpha = np.linspace(0.1, 0.3, 64, dtype=np.float32).reshape(64, *[1] * len(layout[2:]))
            arrays = (normal(layout), normal(layout, seed=1), alpha)
            yield session.race(name, variant, 1.5, "prelu_with_gradients", arrays, {})


def small_calls(session: Session) -> Iterator[Cell]:
    x = normal((16,))
    for name in session.chosen((*ELEMENTWISE, "softmax")):
        calls = {"fastact": partial(fastact.catalog[name], x), "np.exp": partial(np.exp, x)}
        yield session.time(name, "", calls, 1, 3 if name == "softmax" else 1.25)


def hard_inputs(session: Session) -> Iterator[Cell]:
    # Slices of one array, a whole number of pages apart, so that only the values differ.
    usual, *hard = normal((5, 472, 128))
    rng = np.random.default_rng(1)
    hard[0][rng.random(usual.shape) < 0.5] = -np.inf
    hard[1] *= 15
    # Where eˣ underflows, where gelu does, and inputs that are subnormal themselves.
    ranges = ((-105, -85), (-15, -9), (-1e-38, 1e-38))
    choices = [rng.uniform(low, high, usual.shape) for low, high in ranges]
    hard[2][...] = np.choose(rng.integers(3, size=usual.shape), choices)
    hard[3][rng.random(usual.shape) < 0.5] = np.nan
    for name in session.chosen((*ELEMENTWISE, "softmax", "log_softmax")):
        function = fastact.catalog[name]
        for variant, x in zip(("half −inf", "N(0, 30²)", "underflow", "NaN"), hard, strict=True):
            calls = {"hard": partial(function, x), "usual": partial(function, usual)}
            yield session.time(name, variant, calls, x.size, 1.3)


def two_threads(session: Session) -> Iterator[Cell]:
    # Below the size at which threads start, both sides run the same code and differ by noise.
    no_slower = 0.95
    setups = {
        "two threads": partial(fastact.set_num_threads, 2),
        "one thread": partial(fastact.set_num_threads, 1),
    }
    names = session.chosen(("gelu", "softmax", "relu"))
    for name in names:
        for size in (2_000, 20_000, 70_000, 150_000, 400_000, 1_000_000, 4_000_000, 16_000_000):
            x = normal(in_rows(size))
            limit = 1.7 if size >= 1_000_000 and name != "relu" else no_slower
            calls = dict.fromkeys(setups, partial(fastact.catalog[name], x))
            yield session.time(name, f"{size:,}", calls, x.size, limit, setups)
    # These come last because BLAS's threads go on spinning after a product.
    for name in names:
        for size in (70_000, 400_000, 4_000_000):
            rows, length = in_rows(size)
            layer = partial(_layer, fastact.catalog[name], normal((rows, 32)), normal((32, length)))
            calls = dict.fromkeys(setups, layer)
            yield session.time(name, f"{size:,} with BLAS", calls, size, no_slower, setups)


def _layer(activation: Operation, inputs: Array, weights: Array) -> Any:
    return activation(inputs @ weights)


def portable(session: Session) -> Iterator[Cell]:
    for name in session.chosen(SMOOTH_SET):
        for dtype in ("float32", "float64"):
            x = normal(in_rows(60_000), dtype)
            own: Call = partial(fastact.catalog[name], x)
            calls = {"fastact": own, "libm": libm.bind(name, x)}
            check_agreement(f"libm's {name}", calls["libm"](), calls["fastact"]())
            yield session.time(name, dtype, calls, x.size, 1.0)


def whole_model(session: Session) -> Iterator[Cell]:
    if not session.chosen(("gelu", "softmax")):
        return
    runs = minilm.compare((minilm.load_weights(), *minilm.tokenize(minilm.passages())))
    check_agreement("MiniLM on NumPy", runs["NumPy"].embeddings, runs["fastact"].embeddings)
    for name, run in runs.items():
        milliseconds = {
            "GELU and softmax": round(run.activation_seconds * 1e3, 1),
            "the whole pass": round(run.seconds * 1e3, 1),
        }
        yield Cell(f"with {name}", "", milliseconds, 0.05 if name == "fastact" else None)
