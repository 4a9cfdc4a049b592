"""A whole network's forward pass."""

from collections.abc import Iterator

from benchmarks.peers.results import Cell
from benchmarks.peers.section import section
from benchmarks.peers.session import Session
from examples import minilm
from fastact.speed.timing import check_agreement


@section(
    "minilm",
    "MiniLM",
    "the same embeddings, and under 0.05 of the time in GELU and softmax",
    rival="the whole pass",
    is_cost=True,
    unit="ms",
    topic="model",
)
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
