"""Check the settings of `compare`, train its networks and list its files."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from itertools import product
from typing import Any, Unpack

from fastact import nn
from fastact.studies.cells import Result
from fastact.studies.compare.figures import draw
from fastact.studies.compare.measuring import Protocol, measure, plan_trials
from fastact.studies.compare.metrics import METRICS, metric_named, usual_metric
from fastact.studies.compare.results import RULE_OF_THUMB, Comparison
from fastact.studies.datasets import Samples, Task, as_samples
from fastact.studies.folder import Files
from fastact.studies.running import Options, Run
from fastact.studies.settings import (
    MOST_EPOCHS,
    MOST_LAYERS,
    MOST_UNITS,
    Candidates,
    count,
    labelled,
    one_or_more,
    seed_range,
)
from fastact.studies.tables import csv_text, latex_text, markdown_text

_MOST_FOLDS = 1000
_RUN_COLUMNS = ("activation", "seed", "fold", "score", "epochs", "seconds", "converged", "diverged")


def compare(
    X: Any,
    y: Any,
    activations: Candidates = (*RULE_OF_THUMB, "gelu", "swish"),
    *,
    task: Task | None = None,
    metric: str | None = None,
    groups: Any = None,
    time_order: Any = False,
    hidden: int | Sequence[int] = (64, 64),
    folds: int = 5,
    seeds: int = 3,
    epochs: int = 300,
    batch_size: int = 32,
    learning_rate: float = 1e-3,
    seed: int = 0,
    describe: Callable[[str], object] | None = None,
    **options: Unpack[Options],
) -> Comparison:
    """Rank activations by how well a network with each predicts `y` from `X` on held-out rows.

    `X` and `y` are arrays or pandas objects, matched by position, and may have text and gaps.
    `activations` lists anything that `nn.activation_layer` takes, or maps labels to such.

    Unless `task` or `metric` says otherwise, text, categories, one-hot rows and whole numbers that
    look like labels mean classes. `metric` is accuracy, balanced_accuracy, roc_auc,
    average_precision, f1, log_loss, r2, rmse or mae. By default it is accuracy for balanced
    classes, roc_auc for imbalanced ones, and r2 for quantities.

    Rows with the same value of `groups` stay on one side of every split. With `time_order`,
    earlier rows predict later ones; True says that the rows are in that order already. `y`,
    `groups` and `time_order` may each be the name of a column of `X`.

    Each of `seeds` shuffles is cut into `folds`. A run prepares the columns, trains with Adam for
    at most `epochs`, stops early on an eighth of its training rows, and is scored on the fold
    left out. Before that, `describe` (such as `print`) gets a text on how the data was read.
    `out` receives the tables and figures.
    """
    named = labelled(activations)
    widths = one_or_more(hidden)
    if not widths:
        raise ValueError("hidden must have at least one layer, or no activation is used")
    count("the number of layers", len(widths), MOST_LAYERS)
    shuffles = seed_range(seed, seeds)
    if metric is not None:
        metric = metric_named(metric, task)
        task = task or METRICS[metric].task
    samples = as_samples(X, y, task, groups=groups, time_order=time_order)
    metric, reason = usual_metric(samples) if metric is None else (metric, "")
    protocol = Protocol(
        metric,
        tuple(count("a layer's width", width, MOST_UNITS) for width in widths),
        count("folds", folds, _MOST_FOLDS),
        count("epochs", epochs, MOST_EPOCHS),
        count("batch_size", batch_size, 2**31),
        nn.Adam(learning_rate).learning_rate,
    )
    trials = plan_trials(samples, protocol, shuffles)
    splitting = _splitting(samples, protocol, len(shuffles), len(trials))
    account = "".join(f"{it}\n" for it in (*samples.description.lines(), reason, splitting) if it)
    settings = {
        "activations": list(named),
        "task": samples.task,
        **protocol._asdict(),
        "splits": splitting,
        "seed": seed,
        "seeds": seeds,
    }
    cells = list(product(named, trials))
    with Run("compare", settings, **options) as run:
        if describe is not None:
            describe(account)
        results = run.cells(
            measure,
            [{"activation": named[name], "seed": it.seed, "fold": it.fold} for name, it in cells],
            {"samples": samples, "protocol": protocol},
        )
        runs: dict[str, list[Result]] = {name: [] for name in named}
        for (name, trial), result in zip(cells, results, strict=True):
            runs[name].append({"activation": name, **trial._asdict(), **result})
        comparison = Comparison(samples.task, folds, runs, trials, metric, samples.description)
        return run.finish(comparison, _files(comparison, account))


def _splitting(samples: Samples, protocol: Protocol, seeds: int, scored: int) -> str:
    """How the rows are split, in words."""
    if samples.times is not None:
        text = f"Each of {protocol.folds} periods is predicted from the rows before it"
    else:
        text = f"The rows are cut at random into {protocol.folds} folds"
        if samples.groups is not None:
            text += f" that keep each of {samples.groups.max() + 1:,} groups whole"
    text += f", {seeds} times." if seeds > 1 else "."
    if skipped := seeds * protocol.folds - scored:
        text += (
            f" {skipped} of these are skipped: their held-out rows all have one target, so they "
            f"have no {METRICS[protocol.metric].title}."
        )
    return text


def _files(comparison: Comparison, account: str) -> Files:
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
            "metric": comparison.metric_name,
            **comparison.baseline.score.columns("baseline"),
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
    yield "compare.md", markdown_text(*comparison.table())
    yield "compare.tex", latex_text(*comparison.table())
    yield "compare_data.txt", account
    yield "compare_layers.csv", csv_text(layers)
    yield "compare_runs.csv", csv_text(runs, (*_RUN_COLUMNS, "baseline"))
    yield from draw(comparison)
