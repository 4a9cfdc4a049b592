"""What `compare` returns, and the verdicts that follow from its scores."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from fastact.nn.layer import Array
from fastact.studies.cells import Result
from fastact.studies.compare.metrics import METRICS, Metric
from fastact.studies.datasets import Description, Task
from fastact.studies.intervals import Interval, mean_interval
from fastact.studies.settings import require_among

#: A common ranking, best first.
RULE_OF_THUMB = ("elu", "leaky_relu", "relu", "tanh", "sigmoid")
BASELINE = "baseline (constant)"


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
    #: On the held-out rows, with its 95% interval.
    score: Interval
    #: The score minus the best activation's. Together, these intervals hold at 95%.
    gap: Interval
    #: Whether the runs cannot tell it from the best activation.
    within_noise: bool
    #: The runs in which it trails the best. An erratic one can lose all and stay within noise.
    behind: int
    #: Medians: the epoch of the lowest validation loss, and the CPU time of a run.
    epochs: float = 0
    seconds: float = 0
    #: Counts of runs that met the limit on epochs, and that overflowed.
    unconverged: int = 0
    diverged: int = 0
    layers: list[LayerHealth] = field(default_factory=list)


class Claim(NamedTuple):
    """One step of the rule of thumb, and what the scores say of it."""

    better: str
    worse: str
    #: Positive if `better` did better, whichever way the metric points.
    difference: Interval

    @property
    def verdict(self) -> str:
        """One of "holds", "reversed", "within noise" and "diverged"."""
        if math.isnan(self.difference.mean):
            return "diverged"
        if not self.difference.excludes_zero:
            return "within noise"
        return "holds" if self.difference.mean > 0 else "reversed"


class Trial(NamedTuple):
    """A split on which every activation is trained and scored."""

    seed: int
    fold: int
    #: Trials that hold out the same rows, as in time order, share this number.
    test_set: int
    #: The score of a constant prediction.
    baseline: float


@dataclass(frozen=True)
class Comparison:
    """What `compare` found."""

    task: Task
    folds: int
    #: For each activation, what was measured in each of `trials`.
    runs: dict[str, list[Result]] = field(repr=False)
    trials: list[Trial] = field(repr=False)
    #: A name that `compare` takes as `metric`.
    metric_name: str
    #: How the target and each column were read.
    description: Description = field(repr=False)

    @property
    def metric(self) -> str:
        """The score's name for a reader, such as "accuracy" or "R²"."""
        return self._metric.title

    @property
    def higher_is_better(self) -> bool:
        """False if the score is an error or a loss."""
        return self._metric.sign > 0

    @property
    def number_format(self) -> str:
        """For printing a score. An error is in the target's units, so its size decides."""
        size = 0 if self.higher_is_better else self.baseline.score.mean
        power = math.floor(math.log10(size)) if size else -1
        return f".{max(0, 3 - power)}f" if -4 < power < 8 else ".3e"

    @cached_property
    def ranking(self) -> list[Standing]:
        """The activations, best first."""
        return [self._standing(name) for name in self._order]

    @cached_property
    def baseline(self) -> Standing:
        """A constant prediction: the training rows' class shares, or their mean."""
        return Standing(BASELINE, *self._against_best(np.array([t.baseline for t in self.trials])))

    @property
    def beats_baseline(self) -> bool:
        """Whether the best activation is ahead of a constant by more than the noise."""
        gap = self.baseline.gap
        return gap.excludes_zero and gap.mean * self._metric.sign < 0

    def difference(self, first: str, second: str, confidence: float = 0.95) -> Interval:
        """One activation's score minus another's, paired by split."""
        gaps = self._values(first, "score") - self._values(second, "score")
        return self._interval(gaps, confidence)

    def rule_of_thumb(self) -> list[Claim]:
        """Test each step of `RULE_OF_THUMB` among the activations that were run."""
        present = [name for name in RULE_OF_THUMB if name in self.runs]
        return [
            Claim(a, b, self.difference(a, b) if self.higher_is_better else self.difference(b, a))
            for a, b in pairwise(present)
        ]

    def verdict(self, standing: Standing) -> str:
        """A few words on one of `ranking`, or on `baseline`."""
        if standing.diverged:
            return f"{standing.diverged} runs diverged"
        if standing is self.ranking[0]:
            return "best" if self.beats_baseline else "no clear gain"
        if math.isnan(standing.gap.mean):
            return ""
        if not standing.within_noise:
            return "worse" if standing.gap.mean * self._metric.sign < 0 else "better"
        return "always behind" if standing.behind == len(self.trials) else "within noise"

    def table(self) -> tuple[list[str], list[list[str]]]:
        """The header and the rows of the ranking, as text, with the baseline last."""
        best, digits = self.ranking[0], self.number_format
        rows = [
            [
                it.activation,
                "" if it.diverged else f"{it.score:z{digits}}",
                "" if it is best or math.isnan(it.gap.mean) else f"{it.gap:+z{digits}}",
                self.verdict(it),
                f"{it.epochs:.0f}{'*' if it.unconverged else ' '}" if it.layers else "",
                f"{it.seconds:.2f}" if it.layers else "",
            ]
            for it in (*self.ranking, self.baseline)
        ]
        score = f"held-out {self.metric}"
        return ["activation", score, "gap to the best", "verdict", "epochs", "CPU s"], rows

    @property
    def _metric(self) -> Metric:
        return METRICS[self.metric_name]

    @cached_property
    def _order(self) -> list[str]:
        costs = {
            name: -self._metric.sign * self._values(name, "score").mean() for name in self.runs
        }
        return sorted(costs, key=lambda name: math.inf if np.isnan(costs[name]) else costs[name])

    def _values(self, activation: str, key: str) -> Array:
        require_among("activation", activation, self.runs)
        return np.array([run[key] for run in self.runs[activation]])

    def _interval(self, values: Array, confidence: float = 0.95) -> Interval:
        """Runs that are scored on the same rows count as one piece of evidence."""
        sets = [trial.test_set for trial in self.trials]
        means = np.bincount(sets, values) / np.bincount(sets)
        interval = mean_interval(means, test_to_train=1 / (self.folds - 1), confidence=confidence)
        return Interval(*(np.array(interval) + (values.mean() - interval.mean)).tolist())

    def _against_best(self, scores: Array) -> tuple[Interval, Interval, bool, int]:
        mean, *bounds = self._interval(scores)
        gaps = scores - self._values(self._order[0], "score")
        # Bonferroni's correction: among many rivals, one would trail the best by chance.
        gap = self._interval(gaps, 1 - 0.05 / max(1, len(self.runs) - 1))
        return (
            Interval(mean, *np.clip(bounds, *self._metric.limits).tolist()),
            gap,
            gap.low <= 0 <= gap.high,
            int(np.sum(gaps * self._metric.sign < 0)),
        )

    def _standing(self, name: str) -> Standing:
        diverged = self._values(name, "diverged")
        health = [self._values(name, key).mean(axis=0) for key in LayerHealth.__annotations__]
        return Standing(
            name,
            *self._against_best(self._values(name, "score")),
            epochs=float(np.median(self._values(name, "epochs"))),
            seconds=float(np.median(self._values(name, "seconds"))),
            unconverged=int(np.sum(~self._values(name, "converged") & ~diverged)),
            diverged=int(diverged.sum()),
            layers=[LayerHealth(*layer) for layer in np.transpose(health).tolist()],
        )
