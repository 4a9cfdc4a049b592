"""Activations that users define: against compilers, against kernels, and what each one costs."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import fastact
from benchmarks.peers import libraries, published
from benchmarks.peers.libraries import Array, compiled_formulas
from benchmarks.peers.results import Cell
from benchmarks.peers.section import section
from benchmarks.peers.session import Session
from fastact import baselines
from fastact.speed.inputs import method, normal
from fastact.speed.timing import Call, check_agreement

_IN_CACHE = 60_000
_LARGE_BYTES = 36_000_000
_COMPILERS = {"JAX": compiled_formulas.with_jax, "PyTorch": compiled_formulas.with_torch}


def _sizes(dtype: str) -> dict[str, Array]:
    """x and dy, in cache and out of it."""
    large = _LARGE_BYTES // (4 if dtype == "float32" else 8)
    return {f"{dtype}, {size:,}": normal((2, size), dtype) for size in (_IN_CACHE, large)}


def _contenders(session: Session, name: str, form: str, arrays: Array) -> dict[str, Call]:
    f = published.defined(name)
    calls: dict[str, Call] = {"fastact": partial(method(f, form), *arrays)}
    if "NumPy" in session.peers:
        calls["NumPy"] = partial(getattr(baselines.get(f), form), *arrays)
    for peer in (peer for peer in _COMPILERS if peer in session.peers):
        session.versions[peer] = libraries.load(peer).VERSION
        calls[peer] = _COMPILERS[peer](name, *arrays)
    return calls


@section(
    "defined",
    "Twelve published activations from `define`",
    "mean ≥ 2, none below 1.2",
    mean_target=2,
    note="The value and `backward` of each formula in `benchmarks/peers/published.py`, in float32 "
    "and float64, on 60,000 elements and on 36 MB. The peers are NumPy working in place, "
    "`jax.jit` and `torch.compile`, the last two with their own gradients.",
)
def defined(session: Session) -> Iterator[Cell]:
    for dtype in ("float32", "float64"):
        for variant, both in _sizes(dtype).items():
            for name in session.chosen(published.PUBLISHED):
                for form, arrays in (("value", both[:1]), ("backward", both)):
                    calls, size = _contenders(session, name, form, arrays), both.shape[1]
                    for peer in list(calls)[1:] if size == _IN_CACHE else ():
                        result = libraries.load(peer).to_numpy(calls[peer]())
                        check_agreement(f"{peer}'s {name}", result, calls["fastact"]())
                    yield session.time(name, f"{form}, {variant}", calls, size, 1.2)


@section(
    "fused_formulas",
    "`x * sigmoid(x)` and `gelu(x + bias)` from `define`",
    "≤ 1.5 × swish, ≤ 1.25 × gelu",
    rival="the built-in kernel",
    is_cost=True,
    note="The bias is one number, or one for each of 1,500 columns.",
)
def fused_formulas(session: Session) -> Iterator[Cell]:
    swish, bias_gelu = fastact.define("x * sigmoid(x)"), fastact.define("gelu(x + bias)", bias=0.5)
    for dtype in ("float32", "float64"):
        for variant, (x, out) in _sizes(dtype).items():
            x, out = x.reshape(-1, 1500), out.reshape(-1, 1500)
            for name, kind, f, limit in [
                ("swish", "", swish, 1.5),
                ("gelu", "one bias, ", bias_gelu, 1.25),
                ("gelu", "a bias a column, ", bias_gelu.with_params(normal((1500,), dtype)), 1.25),
            ]:
                if session.chosen([name]):
                    pair = {"defined": f, "built in": fastact.catalog[name]}
                    calls = {key: partial(g, x, out=out) for key, g in pair.items()}
                    yield session.time(name, kind + variant, calls, x.size, limit)


@section(
    "defining",
    "Defining an activation; calling it on 16 elements",
    "under 5 ms; under 1 µs",
    rival="the target",
    is_cost=True,
    unit="ns per call",
    topic="defining",
    note="Defining includes compiling `backward`.",
)
def defining(session: Session) -> Iterator[Cell]:
    x = normal((16,))
    for name in session.chosen(published.PUBLISHED):
        for variant, call, target in [
            ("defining", lambda name=name: published.defined(name).backward, 5e6),
            ("16 elements", partial(published.defined(name), x), 1e3),
        ]:
            cell = session.time(name, variant, {"fastact": call}, 1, 1.0)
            yield replace(cell, times=cell.times | {"target": target})
