"""Does learning an activation's shape make a network more robust to attack?

Our reading of Awasthi and Sharma, "Performance Analysis of Fully Connected Parametric Activation
Functions", who give no equations and no results.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple, Unpack

import numpy as np

from fastact.nn.checks import positive_integer
from fastact.nn.layer import Array
from fastact.studies import robustness_cell as cell
from fastact.studies.cells import Result
from fastact.studies.collapse import Collapse, collapse
from fastact.studies.folder import Files
from fastact.studies.intervals import Interval, mean_interval
from fastact.studies.robustness_figures import draw
from fastact.studies.running import Options, Run
from fastact.studies.settings import require_distinct, seed_range
from fastact.studies.tables import csv_text

ACTIVATIONS = ("prelu", "elu", "prelu_plus", "reblu", "swish", "softplus", "relu+tanh")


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
    runs: list[Result]
    #: A linear and a relu network of three hidden layers, on test images with `test_labels`.
    collapses: dict[str, Collapse]
    test_labels: Array

    def levels(self, setting: str) -> list[Any]:
        """The values that "activation", "width", "depth" or "seed" took."""
        return list(dict.fromkeys(run[setting] for run in self.runs))

    def mean(self, measure: str, **settings: object) -> Any:
        """The mean of a measure over the runs with these settings; NaN if one of them diverged."""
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
        gain = mean_interval(by_seed[3] - by_seed[2], test_to_train=1 / (cell.TEST_PARTS - 1))
        return Effect._make([activation, adversarial, *by_seed.mean(axis=1).tolist(), gain])


def robustness(
    activations: Sequence[str] = ACTIVATIONS,
    *,
    widths: Sequence[int] = (16, 48, 128),
    depths: Sequence[int] = (1, 3),
    seeds: int = 5,
    epochs: int = 40,
    epsilon: float = 0.1,
    per_channel: bool = False,
    seed: int = 0,
    **options: Unpack[Options],
) -> Robustness:
    """Train on digits with and without attacks, each activation fixed and learnable, and attack.

    An activation learns its own parameter if it has one, and otherwise becomes `nn.Parametric`;
    names joined by "+" become `nn.Combined`. Each pair starts from the same shape and weights.
    The attack moves each pixel, of range 1, by at most `epsilon`.
    `out` receives the CSV files and figures.
    """
    if not 0 < epsilon <= 1:
        raise ValueError(f"epsilon must be above 0 and at most 1, a pixel's range, not {epsilon!r}")
    names = [activations] if isinstance(activations, str) else activations
    levels: dict[str, Sequence[Any]] = {
        "activation": ["+".join(term.name for term in cell.terms_of(name)) for name in names],
        "learnable": (False, True),
        "adversarial": (False, True),
        "width": [positive_integer("a width", width) for width in widths],
        "depth": [positive_integer("a depth", depth) for depth in depths],
        "seed": seed_range(seed, seeds),
    }
    for setting, values in levels.items():
        require_distinct(f"{setting}s", values)
    protocol = cell.Protocol(positive_integer("epochs", epochs), float(epsilon), per_channel)
    digits = cell.load_digits()

    training, test = cell.split(digits, seed)
    collapses = {
        name: collapse(
            cell.train(training, [32] * 3, name, epochs=epochs, epsilon=0, seed=seed), *test
        )
        for name in ("linear", "relu")
    }
    cells = [dict(zip(levels, values, strict=True)) for values in product(*levels.values())]
    with Run("robustness", {"seed": seed}, **options) as run:
        results = run.cells(cell.measure, cells, {"digits": digits, "protocol": protocol})
        runs = [settings | result for settings, result in zip(cells, results, strict=True)]
        study = Robustness(protocol.epsilon, runs, collapses, test[1])
        return run.finish(study, _files(study))


def _files(study: Robustness) -> Files:
    yield "robustness.csv", csv_text(study.runs, [key for key in study.runs[0] if key != "shapes"])
    effects = [effect._asdict() | effect.gain.columns("gain") for effect in study.effects]
    yield "robustness_summary.csv", csv_text(effects)
    yield from draw(study).items()
