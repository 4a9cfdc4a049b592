"""layer_norm and rms_norm, as between a transformer's matrix products."""

from collections.abc import Iterator

from benchmarks.peers.results import Cell
from benchmarks.peers.section import section
from benchmarks.peers.session import Session
from fastact.speed.inputs import normal

NORMS = {"layer_norm": 2, "rms_norm": 1}  # how many parameters each learns
LENGTHS = (384, 768, 1600, 4096)
ELEMENTS = 100_000
NOTE = "About 100,000 elements, with a weight and, in layer_norm, a bias."


def _cells(session: Session, suffix: str, data_count: int, limit: float) -> Iterator[Cell]:
    for name in session.chosen(NORMS):
        for length in LENGTHS:
            data = [normal((ELEMENTS // length, length), seed=k) for k in range(data_count)]
            params = [normal((length,), seed=2 + k) for k in range(NORMS[name])]
            variant = f"rows of {length:,}"
            yield session.race(name, variant, limit, name + suffix, (*data, *params), {})


@section("norms", "layer_norm and rms_norm, rows of 384 to 4,096", "each ≥ 2", note=NOTE)
def norms(session: Session) -> Iterator[Cell]:
    return _cells(session, "_affine", 1, 2)


@section(
    "norm_gradients",
    "The same with their gradients",
    "each ≥ 1.5",
    note=f"{NOTE} The time covers the value and the gradients for x and the parameters.",
)
def norm_gradients(session: Session) -> Iterator[Cell]:
    return _cells(session, "_with_gradients", 2, 1.5)
