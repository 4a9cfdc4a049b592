"""Check the settings of `robustness`, train its networks and list its files."""

from collections.abc import Sequence
from itertools import product
from typing import Any, Unpack

from fastact.studies.folder import Files
from fastact.studies.robustness import measuring
from fastact.studies.robustness.collapse import collapse
from fastact.studies.robustness.figures import draw
from fastact.studies.robustness.results import Robustness
from fastact.studies.running import Options, Run
from fastact.studies.settings import (
    MOST_EPOCHS,
    MOST_LAYERS,
    MOST_UNITS,
    Candidates,
    count,
    labelled,
    one_or_more,
    require_distinct,
    seed_range,
)
from fastact.studies.tables import csv_text

ACTIVATIONS = ("prelu", "elu", "prelu_plus", "reblu", "swish", "softplus", "relu+tanh")


def robustness(
    activations: Candidates = ACTIVATIONS,
    *,
    widths: int | Sequence[int] = (16, 48, 128),
    depths: int | Sequence[int] = (1, 3),
    seeds: int = 5,
    epochs: int = 40,
    epsilon: float = 0.1,
    per_channel: bool = False,
    seed: int = 0,
    **options: Unpack[Options],
) -> Robustness:
    """Train on digits with and without attacks, each activation fixed and learnable, and attack.

    `activations` lists anything element-wise that `nn.activation_layer` takes, or maps labels to
    such. One that learns there, such as "pelu" or "relu+tanh", learns the same here. Any other
    learns its own parameters if it has some, and otherwise becomes `nn.Parametric`. The fixed
    network keeps the shape that the learnable one starts from, and starts from the same weights.

    The attack moves each pixel, of range 1, by at most `epsilon`.
    `out` receives the CSV files and figures.
    """
    if not 0 < epsilon <= 1:
        raise ValueError(f"epsilon must be above 0 and at most 1, a pixel's range, not {epsilon!r}")
    named = labelled(activations)
    for activation in named.values():
        measuring.make_layer(activation, learnable=True)
    levels: dict[str, Sequence[Any]] = {
        "activation": list(named),
        "learnable": (False, True),
        "adversarial": (False, True),
        "width": [count("a width", width, MOST_UNITS) for width in one_or_more(widths)],
        "depth": [count("a depth", depth, MOST_LAYERS) for depth in one_or_more(depths)],
        "seed": seed_range(seed, seeds),
    }
    for setting, values in levels.items():
        require_distinct(f"{setting}s", values)
    protocol = measuring.Protocol(count("epochs", epochs, MOST_EPOCHS), float(epsilon), per_channel)
    settings = {
        **{f"{it}s": levels[it] for it in ("activation", "width", "depth")},
        **protocol._asdict(),
        "seed": seed,
        "seeds": seeds,
    }
    cells = [dict(zip(levels, values, strict=True)) for values in product(*levels.values())]
    digits = measuring.load_digits()
    with Run("robustness", settings, **options) as run:
        results = run.cells(
            measuring.measure,
            [cell | {"activation": named[cell["activation"]]} for cell in cells],
            {"digits": digits, "protocol": protocol},
        )
        runs = [cell | result for cell, result in zip(cells, results, strict=True)]
        training, test = measuring.split(digits, seed)
        collapses = {
            name: collapse(
                measuring.train(training, [32] * 3, name, epochs=epochs, epsilon=0, seed=seed),
                *test,
            )
            for name in ("linear", "relu")
        }
        study = Robustness(protocol.epsilon, runs, collapses, test[1])
        return run.finish(study, _files(study))


def _files(study: Robustness) -> Files:
    yield "robustness.csv", csv_text(study.runs, [key for key in study.runs[0] if key != "shapes"])
    effects = [effect._asdict() | effect.gain.columns("gain") for effect in study.effects]
    yield "robustness_summary.csv", csv_text(effects)
    yield from draw(study)
