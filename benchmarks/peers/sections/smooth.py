"""The smooth set in cache: by dtype, form and back end."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import ml_dtypes  # noqa: F401 (teaches NumPy the name "bfloat16")
import numpy as np

import fastact
from benchmarks.peers import libm, libraries
from benchmarks.peers.libraries import Array
from benchmarks.peers.results import Cell
from benchmarks.peers.section import section
from benchmarks.peers.session import ELEMENTWISE, IN_CACHE, Session
from benchmarks.peers.settings import Setting
from fastact.speed.inputs import SMOOTH_SET, arguments, in_rows, normal


def smooth(
    session: Session,
    limit: float,
    dtype: str = "float32",
    form: str = "value",
    peers: tuple[str, ...] = libraries.PEERS,
) -> Iterator[Cell]:
    for name in session.chosen(SMOOTH_SET):
        if form == "second_derivative" and name not in ELEMENTWISE:
            continue
        activation, used = fastact.catalog[name], form
        if form == "backward" and hasattr(activation, "backward_from_output"):
            used = "backward_from_output"
        operation = name if used == "value" else f"{name}.{used}"
        for size in IN_CACHE:
            x = normal(in_rows(size), dtype)
            arrays, keywords = arguments(activation, used, x)
            variant = f"{x.size:,} elements"
            yield session.race(name, variant, limit, operation, arrays, keywords, peers)


def _smooth_section(
    key: str, title: str, mean: float, limit: float, options: dict[str, Any], **details: Any
) -> None:
    target = f"mean ≥ {mean}, none below {limit}"
    register = section(key, f"Smooth set, {title}", target, mean_target=mean, **details)
    register(partial(smooth, limit=limit, **options))


_smooth_section("float32", "float32", 3.2, 1.4, {})


@section(
    "litert",
    "Seven of them against XNNPACK",
    "mean ≥ 1.25; none below 1.0, but 0.85 for the gelus",
    mean_target=1.25,
    rival="LiteRT",
    note="LiteRT runs a model of one operator on XNNPACK's kernels. Its input is loaded "
    "beforehand, and both sides write to an output that they keep. Its two gelus lose the "
    "negative tail.",
)
def litert(session: Session) -> Iterator[Cell]:
    from benchmarks.peers.libraries import litert

    session.versions["LiteRT"] = litert.VERSION
    for name in session.chosen(litert.OPERATORS):
        shapes = {f"{np.prod(in_rows(size)):,} elements": in_rows(size) for size in IN_CACHE}
        if name == "softmax":
            shapes |= {"a row of 50,257": (1, 50_257), "two rows of 50,257": (2, 50_257)}
        for variant, shape in shapes.items():
            x = normal(shape)
            own = partial(fastact.catalog[name], x, out=np.empty_like(x))
            calls = {"fastact": own, "LiteRT": litert.bind(name, x, expected=own())}
            yield session.time(name, variant, calls, x.size, 0.85 if "gelu" in name else 1.0)


_smooth_section("float64", "float64", 3.0, 1.4, {"dtype": "float64"})
_smooth_section("float16", "float16", 5.5, 1.8, {"dtype": "float16"})
_smooth_section("bfloat16", "bfloat16", 5.5, 1.8, {"dtype": "bfloat16"})
_smooth_section(
    "backward",
    "`backward`",
    2.0,
    0.95,
    {"form": "backward"},
    note="exponential, sigmoid, tanh and softmax start from the output, as the peers do. "
    "PyTorch's backward operators are called directly, without autograd's overhead.",
)
section(
    "second_derivative",
    "Smooth set, `second_derivative`",
    "mean ≥ 2",
    mean_target=2,
    rival="JAX",
    note="JAX compiles the derivative of the derivative as one function. softmax has none.",
)(partial(smooth, limit=0, form="second_derivative", peers=("JAX",)))
_smooth_section(
    "avx2",
    "all held to AVX2",
    2.5,
    1.25,
    {},
    setting=Setting(isa="avx2"),
    note="Most laptops have AVX2 and no AVX-512. Environment variables hold each peer to it. "
    "ONNX Runtime has no such switch and is left out, and JAX's YNNPACK softmax, which ignores "
    "the switch, is turned off.",
)


@section(
    "portable",
    "Smooth set, plain C back end",
    "no slower than a libm loop",
    rival="a C loop over libm",
    setting=Setting(isa="portable"),
    note="The loops are the textbook formulas of `benchmarks/peers/libm_loops.c`, compiled with "
    "`-O3`. They overflow and lose the tails.",
)
def portable(session: Session) -> Iterator[Cell]:
    for name in session.chosen(SMOOTH_SET):
        for dtype in ("float32", "float64"):
            x = normal(in_rows(60_000), dtype)
            calls = {"fastact": partial(fastact.catalog[name], x), "libm": libm.bind(name, x)}
            yield session.duel(name, dtype, calls, x.size, 1.0)


def _hard_inputs(dtype: str) -> dict[str, Array]:
    masks = {"−inf": -np.inf, "−1e4": -1e4, "−1e9": -1e9, "lowest": np.finfo(dtype).min}
    fills = {f"half {name}": value for name, value in (masks | {"NaN": np.nan}).items()}
    names = ("usual", *fills, "N(0, 30²)", "underflow")
    # Slices of one array, a whole number of pages apart, so that only the values differ.
    inputs = dict(zip(names, normal((len(names), 472, 128), dtype), strict=True))
    rng, shape = np.random.default_rng(1), inputs["usual"].shape
    for name, value in fills.items():
        inputs[name][rng.random(shape) < 0.5] = value
    inputs["N(0, 30²)"] *= 15
    # Where eˣ underflows, where gelu does, and inputs that are subnormal themselves.
    tiny = float(np.finfo(dtype).smallest_normal)
    ranges = ((-105, -85), (-15, -9)) if dtype == "float32" else ((-750, -705), (-39, -37))
    choices = [rng.uniform(low, high, shape) for low, high in (*ranges, (-tiny, tiny))]
    inputs["underflow"][...] = np.choose(rng.integers(3, size=shape), choices)
    return inputs


@section(
    "hard",
    "Masks, NaN, huge and tiny inputs",
    "≤ 1.3 × usual inputs",
    rival="usual inputs",
    is_cost=True,
    note="60,416 elements: half of them −inf, −1e4, −1e9, the dtype's lowest or NaN; N(0, 30²); "
    "and a mix whose results underflow. Every activation in float32, the smooth set in float64.",
)
def hard_inputs(session: Session) -> Iterator[Cell]:
    groups = {"float32": (*ELEMENTWISE, "softmax", "log_softmax"), "float64": SMOOTH_SET}
    for dtype, names in groups.items():
        inputs = _hard_inputs(dtype)
        for name in session.chosen(names):
            calls = {variant: partial(fastact.catalog[name], x) for variant, x in inputs.items()}
            times = session.time(name, "", calls, inputs["usual"].size, 0).times
            usual = times.pop("usual")
            for variant, time in times.items():
                yield Cell(name, f"{dtype}, {variant}", {"hard": time, "usual": usual}, 1.3)
