"""Accuracy and time for every pair of hidden and output activation.

After Titiya, Bala and Degadwala, "Analyzing the Effect of Different Activation Functions in Deep
Learning on Accuracy and Execution time" (2024), whose two tables are in ``data/``.
"""

import csv
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Any, NamedTuple, Unpack

import numpy as np

import fastact
from fastact import nn
from fastact.nn.activations import is_gate
from fastact.nn.checks import positive_integer
from fastact.nn.layer import Array
from fastact.studies.cells import Result
from fastact.studies.folder import Files
from fastact.studies.grid_cell import BACKENDS, LOSSES, blobs, train_cell
from fastact.studies.grid_figures import Panel, draw_data, draw_heat_maps, draw_lines
from fastact.studies.running import Options, Run
from fastact.studies.tables import csv_text

ACTIVATIONS = (
    "linear", "relu", "elu", "gelu", "selu", "sigmoid", "hard_sigmoid",
    "tanh", "softplus", "softmax", "softsign", "swish", "exponential",
)  # fmt: skip
COLUMNS = ("hidden", "output", "seed", "train_accuracy", "validation_accuracy", "seconds")
#: The paper's networks either learn the data, at about 0.93, or stay well below this.
LEARNED = 0.85


class Agreement(NamedTuple):
    """How training accuracy compares with the paper's Table 1. NaN where no cell applies."""

    same_side: int  #: cells on the same side of 0.85
    cells: int
    mean_difference: float  #: absolute, on the rows of the sigmoid and softmax outputs
    row_correlation: float  #: of each output's mean over the hidden activations

    def __str__(self) -> str:
        parts = [f"{self.same_side} of {self.cells} cells on the same side of {LEARNED}"]
        if not np.isnan(self.mean_difference):
            parts.append(f"mean difference {self.mean_difference:.3f} on sigmoid and softmax rows")
        if not np.isnan(self.row_correlation):
            parts.append(f"correlation of row means {self.row_correlation:.3f}")
        return "; ".join(parts)


@dataclass(frozen=True)
class GridResult:
    """`rows` has the `COLUMNS` of each cell and seed. A cell that diverged has NaN figures."""

    hidden: tuple[str, ...]
    outputs: tuple[str, ...]
    rows: list[Result]
    loss: str
    backend: str

    @property
    def diverged(self) -> list[Result]:
        return [row for row in self.rows if np.isnan(row["train_accuracy"])]

    def table(self, column: str) -> Array:
        """Outputs down and hidden activations across: the median of the seeds that finished."""
        values = np.reshape([row[column] for row in self.rows], (-1, *self._shape))
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
            return np.asarray(np.nanmedian(values, axis=0))

    def paper_table(self, column: str) -> Array:
        """The paper's "accuracy" or "seconds" in the same layout, NaN where it has none."""
        text = (files("fastact.studies") / "data" / f"grid_{column}.csv").read_text("utf-8")
        known = {
            (row["output"], row["hidden"]): float(row[column] or "nan")
            for row in csv.DictReader(text.splitlines())
        }
        return np.array([[known.get((o, h), np.nan) for h in self.hidden] for o in self.outputs])

    @property
    def _shape(self) -> tuple[int, int]:
        return len(self.outputs), len(self.hidden)

    def agreement(self) -> Agreement:
        """A cell that diverged counts as one that did not learn, and is left out of the means."""
        ours, paper = self.table("train_accuracy"), self.paper_table("accuracy")
        published = ~np.isnan(paper)
        same_side = ((ours > LEARNED) == (paper > LEARNED))[published]
        both = published & ~np.isnan(ours)
        on_logits = np.isin(self.outputs, ("sigmoid", "softmax"))[:, np.newaxis]
        differences = np.abs(ours - paper)[both & on_logits]
        rows = both.any(axis=1)
        correlation = np.nan
        if rows.sum() > 2:
            means = [table[rows].mean(axis=1, where=both[rows]) for table in (ours, paper)]
            with np.errstate(invalid="ignore"):
                correlation = float(np.corrcoef(means)[0, 1])
        return Agreement(
            int(same_side.sum()),
            same_side.size,
            float(differences.mean()) if differences.size else np.nan,
            correlation,
        )

    def files(self) -> Files:
        """``grid.csv`` and the five figures."""
        yield "grid.csv", csv_text(self.rows, COLUMNS)
        yield "data", draw_data(*blobs())
        charts = {
            "accuracy": (
                Panel(f"fastact, {self.loss} loss", self.table("train_accuracy"), "accuracy"),
                Panel("Titiya et al., Table 1", self.paper_table("accuracy"), "accuracy"),
                f"Training accuracy\n{self.agreement()}",
            ),
            "time": (
                Panel(f"{self.backend} activations", 1000 * self.table("seconds"), "milliseconds"),
                Panel("Titiya et al., Table 2", self.paper_table("seconds"), "seconds"),
                "Time to train a cell (the paper's is on another machine)",
            ),
        }
        for name, (ours, paper, title) in charts.items():
            for kind, draw in (("heat_map", draw_heat_maps), ("lines", draw_lines)):
                yield f"{name}_{kind}", draw((ours, paper), self.hidden, self.outputs, title)


def grid(
    hidden: Sequence[str] = ACTIVATIONS,
    outputs: Sequence[str] = ACTIVATIONS,
    *,
    loss: str = "clipped",
    backend: str = "fastact",
    epochs: int = 100,
    seed: int = 0,
    seeds: int = 1,
    **options: Unpack[Options],
) -> GridResult:
    """Train a 2-64-64-4 network on four blobs for each pair of activations and each seed.

    `loss` is Keras 2's "clipped" cross-entropy, as in the paper, or "logits", which feeds the
    outputs to softmax cross-entropy. `backend="numpy"` swaps the activation and loss kernels for
    tuned NumPy formulas. The seeds run from `seed` upwards. With `out`, an interrupted run keeps
    its finished cells there, and a complete one writes its CSV file and figures.
    """
    for name, value, choices in (("loss", loss, LOSSES), ("backend", backend, BACKENDS)):
        if value not in choices:
            raise ValueError(f"{name} must be {' or '.join(map(repr, choices))}, not {value!r}")
    hidden, outputs = _canonical(hidden), _canonical(outputs)
    cells: list[dict[str, Any]] = [
        {"hidden": hidden_name, "output": output_name, "seed": seed + offset}
        for offset in range(positive_integer("seeds", seeds))
        for output_name in outputs
        for hidden_name in hidden
    ]
    shared = {"loss": loss, "backend": backend, "epochs": positive_integer("epochs", epochs)}
    settings = {"hidden": hidden, "outputs": outputs, "seed": seed, "seeds": seeds, **shared}
    with Run("grid", settings, **options) as run:
        measured = run.cells(train_cell, cells, shared)
        rows = [cell | figures for cell, figures in zip(cells, measured, strict=True)]
        result = GridResult(hidden, outputs, rows, loss, backend)
        return run.finish(result, result.files())


def _canonical(names: Iterable[str]) -> tuple[str, ...]:
    listed = [names] if isinstance(names, str) else list(names)
    if not listed:
        raise ValueError("the grid needs at least one hidden and one output activation")
    if not all(isinstance(name, str) for name in listed):
        raise TypeError(f"the grid takes activations by name, not {listed!r}")
    for entry in filter(is_gate, map(fastact.get, listed)):
        raise ValueError(f"{entry.name} halves its input, and the grid's widths are fixed")
    return tuple(dict.fromkeys(nn.Fixed(name).name for name in listed))
