"""Run the grid: train every network once, then time them all in shuffled rounds."""

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Unpack

import joblib
import numpy as np

from fastact import nn
from fastact.baselines.layers import on_numpy
from fastact.nn.layer import Array
from fastact.studies import splits
from fastact.studies.datasets import Description, Task, as_samples
from fastact.studies.grid import cell, paper
from fastact.studies.grid.cell import BACKENDS, LOSSES, Named, Protocol
from fastact.studies.grid.figures import figure_files
from fastact.studies.grid.paper import ACTIVATIONS
from fastact.studies.grid.report import table_files
from fastact.studies.grid.results import GridResult
from fastact.studies.running import Options, Run
from fastact.studies.settings import (
    MOST_EPOCHS,
    MOST_SEEDS,
    MOST_UNITS,
    Candidates,
    count,
    labelled,
    require_among,
    seed_range,
)

_MOST_ROWS_A_BATCH = 10**9
_KERAS_HARD_SIGMOID = "hard_sigmoid(slope=0.2)"


def grid(
    hidden: Candidates = ACTIVATIONS,
    outputs: Candidates = ACTIVATIONS,
    *,
    X: Any = None,
    y: Any = None,
    task: Task | None = None,
    widths: Iterable[int] = (64, 64),
    batch_size: int = 32,
    loss: str = "clipped",
    backend: str = "fastact",
    epochs: int = 100,
    seed: int = 0,
    seeds: int = 1,
    repeats: int = 5,
    timed_epochs: int | None = None,
    **options: Unpack[Options],
) -> GridResult:
    """Train and time a classifier for each pair of a hidden and an output activation.

    An activation is anything that `fastact.nn` takes. The bare name "hard_sigmoid" has the slope
    0.2 here, as in the paper's Keras 2.

    The data are the paper's four blobs, or `X` and `y` as `compare` takes them, with a third of
    the rows held out. `widths` are those of the hidden layers. `loss` is Keras 2's "clipped"
    cross-entropy, as in the paper, or "logits", which feeds the outputs to softmax cross-entropy.

    Each network is trained for each of `seeds` seeds from `seed` on, on fastact's kernels or with
    ``backend="numpy"`` on tuned NumPy formulas. Then every network is timed on both, in `repeats`
    shuffled rounds. A timing covers `timed_epochs`, by default a tenth of `epochs`, and is scaled
    to all of them. With `out`, the tables and figures are written there.
    """
    require_among("loss", loss, LOSSES)
    require_among("backend", backend, BACKENDS)
    across, down = _named(hidden, backend), _named(outputs, backend)
    epochs, all_seeds = count("epochs", epochs, MOST_EPOCHS), seed_range(seed, seeds)
    repeats = count("repeats", repeats, MOST_SEEDS)
    tenth = math.ceil(epochs / 10)
    timed_epochs = tenth if timed_epochs is None else count("timed_epochs", timed_epochs, epochs)
    given = widths if isinstance(widths, Iterable) else [widths]
    widths = tuple(count("a layer's width", width, MOST_UNITS) for width in given)
    if not widths:
        raise ValueError("widths must not be empty, since the grid needs a hidden layer")
    split, description = _split(X, y, task, seed)
    protocol = Protocol(split, loss, widths, count("batch_size", batch_size, _MOST_ROWS_A_BATCH))

    labels = tuple(it.label for it in across), tuple(it.label for it in down)
    settings = {
        **{"hidden": labels[0], "outputs": labels[1], "widths": widths, "batch_size": batch_size},
        **{"loss": loss, "backend": backend, "epochs": epochs, "seed": seed, "seeds": seeds},
        **{"repeats": repeats, "timed_epochs": timed_epochs},
    }
    pairs = [{"hidden": it, "output": output} for output in down for it in across]
    with Run("grid", settings, **options) as run:
        shared = {"protocol": protocol, "backend": backend, "epochs": epochs}
        trained = _in_rounds(run, cell.train_cell, pairs, "seed", all_seeds, shared)
        shared = {"protocol": protocol, "seed": seed, "epochs": timed_epochs}
        # Networks that are timed side by side would slow each other.
        with joblib.parallel_config(backend="sequential"):
            timed = _in_rounds(run, cell.time_cell, pairs, "repeat", range(repeats), shared)
        keys = itertools.product(all_seeds, labels[1], labels[0])
        rows = [
            {"hidden": hidden_label, "output": output_label, "seed": number, **figures}
            for (number, output_label, hidden_label), figures in zip(keys, trained, strict=True)
        ]
        timings: dict[str, Array] = {
            name: epochs * np.reshape([it[name] for it in timed], (repeats, len(down), -1))
            for name in BACKENDS
        }
        constant = float(np.bincount(split.y).max() / len(split.y))
        departure = "" if description else paper.departure(settings)
        result = GridResult(*labels, rows, loss, backend, timings, constant, description, departure)
        return run.finish(result, itertools.chain(table_files(result), figure_files(result)))


def _in_rounds(
    run: Run,
    measure: Any,
    pairs: Sequence[Mapping[str, Named]],
    key: str,
    rounds: range,
    shared: Mapping[str, Any],
) -> list[dict[str, Any]]:
    """Each round's results in the order of `pairs`, measured in an order of the round's own.

    A machine that drifts then adds noise, and cannot favour a row or a column.
    """
    cells = [{**pair, key: number} for number in rounds for pair in pairs]
    in_order = np.arange(len(cells)).reshape(len(rounds), -1)
    order = np.random.default_rng(0).permuted(in_order, axis=1).ravel()
    results = run.cells(measure, [cells[index] for index in order], shared)
    return [results[index] for index in order.argsort()]


def _named(activations: Candidates, backend: str) -> list[Named]:
    named = [_beside_the_paper(*item) for item in labelled(activations).items()]
    if backend == "numpy":
        for _, activation in named:
            on_numpy(activation)
    return named


def _beside_the_paper(label: str, activation: nn.ActivationLike) -> Named:
    """A label of the paper's is kept for the paper's activation, which it is compared with."""
    if label not in ACTIVATIONS:
        return Named(label, activation)
    full = nn.activation_label(activation)
    if full == "hard_sigmoid":
        is_bare = isinstance(activation, str) and "(" not in activation
        activation = _KERAS_HARD_SIGMOID if is_bare else activation
        full = _KERAS_HARD_SIGMOID if is_bare else f"hard_sigmoid(slope={1 / 6})"
    is_papers = full == (_KERAS_HARD_SIGMOID if label == "hard_sigmoid" else label)
    return Named(label if is_papers else full, activation)


def _split(X: Any, y: Any, task: Task | None, seed: int) -> tuple[cell.Split, Description | None]:
    if X is None and y is None:
        return cell.paper_split(), None
    if X is None or y is None:
        raise ValueError("give both X and y, or neither for the paper's data")
    samples = as_samples(X, y, task)
    if samples.task != "classification":
        raise ValueError(
            "the grid trains classifiers, and the target is taken for a quantity. Use compare for "
            "that, or give --task classification if its numbers name classes"
        )
    kept, held_out = splits.hold_out(splits.shuffled_order(samples, np.random.default_rng(seed)), 3)
    inputs, held_out_inputs = samples.prepared(kept, held_out)
    targets, classes = samples.targets, len(samples.classes)
    split = cell.Split(inputs, targets[kept], held_out_inputs, targets[held_out], classes)
    return split, samples.description
