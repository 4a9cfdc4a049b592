"""softmax and its relatives by the shape of their rows, and the gated units."""

from collections.abc import Iterator
from functools import partial

import numpy as np

import fastact
from benchmarks.peers.results import Cell
from benchmarks.peers.section import section
from benchmarks.peers.session import Session
from fastact.speed.inputs import labels_for, normal

SOFTMAXES = ("softmax", "log_softmax")
ROW_FUNCTIONS = (*SOFTMAXES, "logsumexp", "softmax_cross_entropy")


def _along(
    session: Session, name: str, variant: str, limit: float, shape: tuple[int, ...], axis: int
) -> Cell:
    x = normal(shape)
    arrays = (x, labels_for(x, axis)) if name == "softmax_cross_entropy" else (x,)
    return session.race(name, variant, limit, name, arrays, {"axis": axis})


@section(
    "short_rows",
    "softmax and its relatives, rows of 2 to 16",
    "mean ≥ 3, none below 2.4",
    mean_target=3,
    note="softmax, log_softmax, logsumexp and softmax_cross_entropy on about 90,000 elements.",
)
def short_rows(session: Session) -> Iterator[Cell]:
    for name in session.chosen(ROW_FUNCTIONS):
        for length in (2, 3, 4, 7, 10, 13, 16):
            yield _along(session, name, f"rows of {length}", 2.4, (90_000 // length, length), -1)


@section(
    "long_rows",
    "The same on long rows, down columns and masked",
    "mean ≥ 1.5, none below 1.2",
    mean_target=1.5,
    note="The arrays are (900, 100), (90, 1000) and (30, 50257). Masked attention is "
    "(32, 12, 128, 128), scaled by 0.125, with an additive (32, 1, 1, 128) mask.",
)
def long_rows(session: Session) -> Iterator[Cell]:
    for name in session.chosen(ROW_FUNCTIONS):
        for shape in ((900, 100), (90, 1000), (30, 50_257)):
            yield _along(session, name, f"rows of {shape[1]:,}", 1.2, shape, -1)
        yield _along(session, name, "axis 0 of (300, 300)", 1.2, (300, 300), 0)
        if name in SOFTMAXES:
            lengths = np.random.default_rng(0).integers(32, 129, (32, 1, 1, 1))
            mask = np.where(np.arange(128) < lengths, 0, -np.inf).astype(np.float32)
            arrays = (normal((32, 12, 128, 128)), mask)
            yield session.race(name, "masked attention", 1.2, f"masked_{name}", arrays, {})


@section(
    "vocabulary",
    "softmax and log_softmax, rows of 30,000 to 150,000",
    "each ≥ 1.3",
    note="One row, as in decoding a token, and 16 rows.",
)
def vocabulary(session: Session) -> Iterator[Cell]:
    for name in session.chosen(SOFTMAXES):
        for length in (30_522, 50_257, 128_256, 150_000):
            for rows in (1, 16):
                yield _along(session, name, f"{rows} × {length:,}", 1.3, (rows, length), -1)


@section(
    "causal",
    "softmax with a causal boolean mask",
    "≤ 1.1 × no mask",
    rival="no mask",
    is_cost=True,
    note="Twelve square matrices share one lower-triangular mask.",
)
def causal(session: Session) -> Iterator[Cell]:
    for name in session.chosen(("softmax",)):
        for length in (60, 128, 500, 1024):
            x = normal((12, length, length))
            plain = partial(fastact.softmax, x, out=np.empty_like(x))
            calls = {"masked": partial(plain, mask=np.tri(length, dtype=bool)), "no mask": plain}
            yield session.time(name, f"{length:,} tokens", calls, x.size, 1.1)


@section(
    "fused",
    "swiglu, geglu, and prelu with its gradients",
    "each ≥ 1.5",
    note="Gate and value are the halves of a (60, 1536) or a (500, 6144) array. prelu has 64 "
    "slopes, on (6, 64, 225) or (1350, 64), and its time covers the value and both gradients.",
)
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
