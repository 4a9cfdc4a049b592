"""What `robustness` returns."""

from dataclasses import dataclass, field
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from fastact.nn.layer import Array
from fastact.studies.cells import Result
from fastact.studies.intervals import Interval, mean_interval
from fastact.studies.robustness.collapse import Collapse
from fastact.studies.robustness.measuring import TEST_PARTS
from fastact.studies.settings import require_among


class Effect(NamedTuple):
    """An activation's accuracies under one kind of training, averaged over sizes and seeds."""

    activation: str
    adversarial: bool
    clean_fixed: float
    clean_learnable: float
    attacked_fixed: float
    attacked_learnable: float
    #: Attacked accuracy, learnable minus fixed, with its 95% interval over the seeds.
    gain: Interval


@dataclass(frozen=True)
class Robustness:
    """What `robustness` found."""

    epsilon: float
    #: A dict per network: its settings, its accuracies, and its layers' `shapes` at `SHAPE_POINTS`.
    runs: list[Result] = field(repr=False)
    #: A linear and a relu network of three hidden layers, on test images with `test_labels`.
    collapses: dict[str, Collapse] = field(repr=False)
    test_labels: Array = field(repr=False)

    def levels(self, setting: str) -> list[Any]:
        """The values that "activation", "width", "depth" or "seed" took."""
        require_among("setting", setting, self.runs[0])
        return list(dict.fromkeys(run[setting] for run in self.runs))

    def mean(self, measure: str, **settings: object) -> Any:
        """The mean of a measure over the runs with these settings; NaN if one of them diverged."""
        require_among("measure", measure, self.runs[0])
        chosen = [run[measure] for run in self.runs if settings.items() <= run.items()]
        if not chosen:
            raise ValueError(f"no run has the settings {settings}")
        return np.mean(chosen, axis=0)

    @property
    def effects(self) -> list[Effect]:
        """Standard training first, then adversarial."""
        pairs = product((False, True), self.levels("activation"))
        return [self._effect(activation, adversarial) for adversarial, activation in pairs]

    def _effect(self, activation: str, adversarial: bool) -> Effect:
        settings = {"activation": activation, "adversarial": adversarial}
        by_seed = np.array(
            [
                [
                    self.mean(measure, learnable=learnable, seed=seed, **settings)
                    for seed in self.levels("seed")
                ]
                for measure in ("clean_accuracy", "attacked_accuracy")
                for learnable in (False, True)
            ]
        )
        gain = mean_interval(by_seed[3] - by_seed[2], test_to_train=1 / (TEST_PARTS - 1))
        return Effect._make([activation, adversarial, *by_seed.mean(axis=1).tolist(), gain])
