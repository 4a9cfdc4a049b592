"""The cross-entropies with their gradients, against PyTorch."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

import fastact
from benchmarks.peers import libraries
from benchmarks.peers.results import Cell
from benchmarks.peers.section import section
from benchmarks.peers.session import Session
from fastact.speed.inputs import labels_for, normal
from fastact.speed.timing import check_agreement

LIMIT = 3


def _cell(session: Session, name: str, variant: str, *data: Any, **params: Any) -> Cell:
    import torch
    from torch.nn import functional

    pytorch = libraries.load("PyTorch")
    session.versions["PyTorch"] = pytorch.VERSION
    is_binary = name == "sigmoid_cross_entropy"
    loss = functional.binary_cross_entropy_with_logits if is_binary else functional.cross_entropy
    logits, labels = torch.tensor(data[0], requires_grad=True), torch.tensor(data[1])
    own = {key: torch.tensor(a) if np.ndim(a) else a for key, a in params.items()}

    def theirs() -> Any:
        return torch.autograd.grad(loss(logits, labels, reduction="sum", **own), logits)[0]

    ours = partial(getattr(fastact, name).with_grad, *data, **params)
    check_agreement(f"PyTorch's {name}", theirs().numpy(), ours()[1])
    return session.time(name, variant, {"fastact": ours, "PyTorch": theirs}, data[0].size, LIMIT)


@section(
    "losses",
    "The cross-entropies with their gradients",
    f"each ≥ {LIMIT}",
    rival="PyTorch",
    note="About 200,000 logits. PyTorch sums the losses and calls autograd.",
)
def losses(session: Session) -> Iterator[Cell]:
    for name in session.chosen(["softmax_cross_entropy"]):
        for classes in (10, 1000, 50_257):
            x = normal((round(200_000 / classes), classes))
            labels, weight = labels_for(x, -1), np.linspace(0.5, 2, classes, dtype=x.dtype)
            cell = partial(_cell, session, name)
            yield cell(f"{classes:,} classes", x, labels)
            yield cell(f"{classes:,}, weighted", x, labels, weight=weight)
            yield cell(f"{classes:,}, smoothed", x, labels, label_smoothing=0.1)
            yield cell(f"{classes:,}, probabilities", x, fastact.softmax(normal(x.shape, seed=1)))
    for name in session.chosen(["sigmoid_cross_entropy"]):
        x = normal((2000, 100))
        targets = (normal(x.shape, seed=1) > 0).astype(x.dtype)
        yield _cell(session, name, "plain", x, targets)
        yield _cell(session, name, "pos_weight", x, targets, pos_weight=np.full(100, 3, x.dtype))
