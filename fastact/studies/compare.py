"""Which activation suits a data set: repeated cross-validation of one network with each."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import pairwise, product
from typing import Any, NamedTuple, Unpack

import numpy as np

from fastact import nn
from fastact.nn.checks import positive_integer
from fastact.nn.layer import Array
from fastact.studies.cells import Result
from fastact.studies.compare_cell import Protocol, measure
from fastact.studies.compare_figures import draw
from fastact.studies.datasets import Task, as_samples
from fastact.studies.folder import Files
from fastact.studies.intervals import Interval, mean_interval
from fastact.studies.running import Options, Run
from fastact.studies.settings import Candidates, labelled, seed_range
from fastact.studies.tables import csv_text

#: A common ranking, best first.
RULE_OF_THUMB = ("elu", "leaky_relu", "relu", "tanh", "sigmoid")

_RUN_COLUMNS = ("activation", "seed", "fold", "score", "epochs", "seconds", "converged", "diverged")


@dataclass(frozen=True)
class LayerHealth:
    """Means over the runs for one hidden layer. `fastact.studies.probes` defines the shares."""

    dead: float
    saturated: float
    initial_gradient_norm: float
    gradient_norm: float


@dataclass(frozen=True)
class Standing:
    """One activation over all its runs. If any of them diverged, its score is NaN."""

    activation: str
    #: Held-out accuracy or R², with its 95% interval.
    score: Interval
    #: The score minus the best activation's. Together, these intervals hold at 95%.
    gap: Interval
    #: Whether the runs cannot tell it from the best activation.
    within_noise: bool
    #: The splits on which it trails the best. An erratic one can lose all and stay within noise.
    behind: int
    #: Medians: the epoch of the lowest validation loss, and the CPU time of a run.
    epochs: float
    seconds: float
    #: Counts of runs that met the limit on epochs, and that overflowed.
    unconverged: int
    diverged: int
    layers: list[LayerHealth]


class Claim(NamedTuple):
    """One step of the rule of thumb, and what the scores say of it."""

    better: str
    worse: str
    difference: Interval

    @property
    def verdict(self) -> str:
        if math.isnan(self.difference.mean):
            return "diverged"
        if not self.difference.excludes_zero:
            return "within noise"
        return "holds" if self.difference.mean > 0 else "reversed"


@dataclass(frozen=True)
class Comparison:
    """What `compare` found. `runs` has each activation's cells, by seed and then by fold."""

    task: Task
    folds: int
    runs: dict[str, list[Result]]

    @property
    def metric(self) -> str:
        return "accuracy" if self.task == "classification" else "R²"

    @property
    def ranking(self) -> list[Standing]:
        """Best first."""
        means = {name: self._values(name, "score").mean() for name in self.runs}
        order = sorted(means, key=lambda name: math.inf if np.isnan(means[name]) else -means[name])
        return [self._standing(name, order[0]) for name in order]

    def difference(self, first: str, second: str, confidence: float = 0.95) -> Interval:
        """One activation's score minus another's, paired by split."""
        gaps = self._values(first, "score") - self._values(second, "score")
        return mean_interval(gaps, test_to_train=1 / (self.folds - 1), confidence=confidence)

    def rule_of_thumb(self) -> list[Claim]:
        """Test each step of `RULE_OF_THUMB` among the activations that were run."""
        present = [name for name in RULE_OF_THUMB if name in self.runs]
        return [Claim(*pair, self.difference(*pair)) for pair in pairwise(present)]

    def _values(self, activation: str, key: str) -> Array:
        return np.array([run[key] for run in self.runs[activation]])

    def _standing(self, name: str, best: str) -> Standing:
        mean, low, high = mean_interval(
            self._values(name, "score"), test_to_train=1 / (self.folds - 1)
        )
        floor = 0 if self.task == "classification" else -math.inf
        # Bonferroni's correction: among many rivals, one would trail the best by chance.
        gap = self.difference(name, best, 1 - 0.05 / max(1, len(self.runs) - 1))
        diverged = self._values(name, "diverged")
        health = [self._values(name, key).mean(axis=0) for key in LayerHealth.__annotations__]
        return Standing(
            name,
            Interval(mean, *np.clip([low, high], floor, 1).tolist()),
            gap,
            within_noise=gap.high >= 0,
            behind=int(np.sum(self._values(name, "score") < self._values(best, "score"))),
            epochs=float(np.median(self._values(name, "epochs"))),
            seconds=float(np.median(self._values(name, "seconds"))),
            unconverged=int(np.sum(~self._values(name, "converged") & ~diverged)),
            diverged=int(diverged.sum()),
            layers=[LayerHealth(*layer) for layer in np.transpose(health).tolist()],
        )


def compare(
    X: Any,
    y: Any,
    activations: Candidates = (*RULE_OF_THUMB, "gelu", "swish"),
    *,
    task: Task | None = None,
    hidden: int | Sequence[int] = (64, 64),
    folds: int = 5,
    seeds: int = 3,
    epochs: int = 300,
    batch_size: int = 32,
    learning_rate: float = 1e-3,
    seed: int = 0,
    **options: Unpack[Options],
) -> Comparison:
    """Rank activations by their held-out accuracy or R² on the samples `X` with targets `y`.

    `X` and `y` are arrays or pandas objects, matched by position. Unless `task` says otherwise,
    text, categories, one-hot rows and whole numbers that look like labels mean classification.
    `activations` lists anything that `nn.activation_layer` takes, or maps labels to such.

    Each of `seeds` shuffles is cut into `folds`. A run standardises the data, trains with Adam for
    at most `epochs`, stops early on an eighth of its training rows, and is scored on the fold
    left out. `out` receives the CSV files and figures.
    """
    named = labelled(activations)
    widths = np.atleast_1d(hidden).tolist()
    protocol = Protocol(
        tuple(positive_integer("a layer's width", width) for width in widths),
        positive_integer("folds", folds),
        positive_integer("epochs", epochs),
        positive_integer("batch_size", batch_size),
        nn.Adam(learning_rate).learning_rate,
    )
    if not widths:
        raise ValueError("hidden must have at least one layer, or no activation is used")
    samples = as_samples(X, y, task)
    if not 2 <= folds <= len(samples.targets) / 2:
        raise ValueError(
            f"there must be 2 folds or more, each of 2 samples or more: "
            f"got {folds} for {len(samples.targets)} samples"
        )
    splits = list(product(seed_range(seed, seeds), range(folds)))
    cells = list(product(named, splits))
    with Run("compare", {"seed": seed}, **options) as run:
        results = run.cells(
            measure,
            [
                {"activation": named[name], "seed": seed, "fold": fold}
                for name, (seed, fold) in cells
            ],
            {"samples": samples, "protocol": protocol},
        )
        runs: dict[str, list[Result]] = {name: [] for name in named}
        for (name, split), result in zip(cells, results, strict=True):
            runs[name].append({"activation": name, "seed": split[0], "fold": split[1], **result})
        comparison = Comparison(samples.task, folds, runs)
        return run.finish(comparison, _files(comparison))


def _files(comparison: Comparison) -> Files:
    ranking = comparison.ranking
    summary = [
        {
            "rank": rank,
            "activation": standing.activation,
            **standing.score.columns("score"),
            **standing.gap.columns("gap"),
            "within_noise": standing.within_noise,
            "behind": standing.behind,
            "epochs": standing.epochs,
            "seconds": standing.seconds,
            "unconverged": standing.unconverged,
            "diverged": standing.diverged,
        }
        for rank, standing in enumerate(ranking, start=1)
    ]
    layers = [
        {"activation": standing.activation, "layer": number, **asdict(health)}
        for standing in ranking
        for number, health in enumerate(standing.layers, start=1)
    ]
    runs = [run for activation in comparison.runs.values() for run in activation]
    yield "compare.csv", csv_text(summary)
    yield "compare_layers.csv", csv_text(layers)
    yield "compare_runs.csv", csv_text(runs, _RUN_COLUMNS)
    yield from draw(comparison).items()
