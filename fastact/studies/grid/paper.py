"""The paper's data, activations and two tables, and how our accuracies agree with its own."""

import csv
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from sklearn.datasets import make_blobs

from fastact.nn.layer import Array
from fastact.studies.settings import require_among

ACTIVATIONS = (
    "linear", "relu", "elu", "gelu", "selu", "sigmoid", "hard_sigmoid",
    "tanh", "softplus", "softmax", "softsign", "swish", "exponential",
)  # fmt: skip
#: Keras 2 skips these outputs, and takes softmax cross-entropy of their logits.
ON_LOGITS = ("sigmoid", "softmax")
#: What Keras's ``validation_split=0.33`` leaves of 1,000 rows.
TRAINING_ROWS = 669
#: The paper's networks either learn the data, at about 0.93, or stay well below this.
LEARNED = 0.85
#: What fits its tables, since it states none of these.
PROTOCOL = {"loss": "clipped", "widths": (64, 64), "batch_size": 32, "epochs": 100}


def departure(settings: Mapping[str, object]) -> str:
    changed = [f"{name}={settings[name]}" for name in PROTOCOL if settings[name] != PROTOCOL[name]]
    return f"With {', '.join(changed)}, these are not the paper's networks." if changed else ""


@cache
def blobs() -> tuple[Array, Array]:
    X, y = make_blobs(1000, n_features=2, centers=4, random_state=0)
    return X.astype(np.float32), y


def table(column: str, outputs: Sequence[str], hidden: Sequence[str]) -> Array:
    """Its "accuracy" or "seconds", with NaN for the pairs that it lacks."""
    require_among("table of the paper's called", column, ("accuracy", "seconds"))
    text = (files("fastact.studies") / "data" / f"grid_{column}.csv").read_text("utf-8")
    known = {
        (row["output"], row["hidden"]): float(row[column] or "nan")
        for row in csv.DictReader(text.splitlines())
    }
    return np.array([[known.get((o, h), np.nan) for h in hidden] for o in outputs])


class Agreement(NamedTuple):
    """How training accuracy compares with the paper's Table 1. NaN where no network applies."""

    same_side: int  #: networks on the same side of 0.85
    cells: int  #: networks that the paper has too
    mean_difference: float  #: absolute, on the rows of the sigmoid and softmax outputs
    row_correlation: float  #: of each output's mean over the hidden activations

    def __str__(self) -> str:
        parts = [f"{self.same_side} of {self.cells} networks on the same side of {LEARNED}"]
        if not np.isnan(self.mean_difference):
            parts.append(f"mean difference {self.mean_difference:.3f} on sigmoid and softmax rows")
        if not np.isnan(self.row_correlation):
            parts.append(f"correlation of row means {self.row_correlation:.3f}")
        return "; ".join(parts)


def agreement(ours: Array, paper: Array, outputs: Sequence[str]) -> Agreement:
    """A network that diverged counts as one that did not learn, and is left out of the means."""
    published = ~np.isnan(paper)
    same_side = ((ours > LEARNED) == (paper > LEARNED))[published]
    both = published & ~np.isnan(ours)
    differences = np.abs(ours - paper)[both & np.isin(outputs, ON_LOGITS)[:, np.newaxis]]
    rows = both.any(axis=1)
    correlation = np.nan
    if rows.sum() > 2:
        means = [values[rows].mean(axis=1, where=both[rows]) for values in (ours, paper)]
        with np.errstate(invalid="ignore"):
            correlation = float(np.corrcoef(means)[0, 1])
    return Agreement(
        int(same_side.sum()),
        same_side.size,
        float(differences.mean()) if differences.size else np.nan,
        correlation,
    )
