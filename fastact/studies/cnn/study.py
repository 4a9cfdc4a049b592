"""Check the settings of `cnn`, train its networks and list its files."""

import math
import os
from functools import partial
from typing import Unpack

import numpy as np

import fastact as fa
from fastact import nn
from fastact.nn.layer import Array
from fastact.studies.cells import Result
from fastact.studies.cnn.cifar10 import CLASSES, Images, read_cifar10
from fastact.studies.cnn.figures import draw
from fastact.studies.cnn.measuring import measure, paper_name
from fastact.studies.cnn.results import CURVES, PAPER_ACCURACY, CnnRun, CnnStudy
from fastact.studies.folder import Files
from fastact.studies.intervals import Interval, mean_interval, share_interval
from fastact.studies.running import Options, Run
from fastact.studies.settings import MOST_EPOCHS, Candidates, count, labelled, seed_range
from fastact.studies.tables import csv_text

_SAMPLES_PER_CLASS = 6


def cnn(
    data: str | os.PathLike[str],
    activations: Candidates = tuple(PAPER_ACCURACY),
    *,
    epochs: int = 10,
    seed: int = 0,
    **options: Unpack[Options],
) -> CnnStudy:
    """Train on the binary distribution of CIFAR-10 at `data`, and score on its test images.

    `activations` lists anything that `nn.activation_layer` takes, or maps labels to such.
    The name "leaky_relu" has the paper's slope of 0.1, and "prelu" learns one per channel. Every
    activation starts from the same weights and sees the same batches. The intervals cover the
    choice of test images, not that of the seed. `out` receives the CSV files and figures.
    """
    epochs = count("epochs", epochs, MOST_EPOCHS)
    (seed,) = seed_range(seed, 1)
    named = labelled(activations, _label)
    training, test = read_cifar10(data)
    settings = {"activations": list(named), "epochs": epochs, "seed": seed}
    with Run("cnn", settings, **options) as run:
        results = run.cells(
            partial(measure, progress=options.get("progress", False)),
            [{"label": label, "activation": activation} for label, activation in named.items()],
            {"training": training, "test": test, "epochs": epochs, "seed": seed},
        )
        runs = [
            _summarise(label, activation, result, results[0], test.labels)
            for (label, activation), result in zip(named.items(), results, strict=True)
        ]
        firsts = np.concatenate(
            [np.flatnonzero(training.labels == label)[:_SAMPLES_PER_CLASS] for label in range(10)]
        )
        study = CnnStudy(runs, Images(training.pixels[firsts], training.labels[firsts]))
        return run.finish(study, _files(study))


def _label(activation: nn.ActivationLike) -> str:
    """Here the bare name has the paper's slope, so the usual slope is spelled out."""
    label = nn.activation_label(activation)
    if label == "leaky_relu" and not paper_name(activation):
        return f"{label}(alpha={fa.leaky_relu.defaults['alpha']})"
    return label


def _summarise(
    label: str, activation: nn.ActivationLike, result: Result, first: Result, labels: Array
) -> CnnRun:
    accuracy = gain = Interval(math.nan, math.nan, math.nan)
    confusion = np.zeros((len(CLASSES), len(CLASSES)), int)
    if not result["diverged"]:
        np.add.at(confusion, (labels, result["predictions"]), 1)
        accuracy = share_interval(int(confusion.trace()), len(labels))
        if not first["diverged"]:
            right, first_right = (run["predictions"] == labels for run in (result, first))
            gain = mean_interval(right.astype(int) - first_right)
    return CnnRun(
        label,
        accuracy,
        gain,
        PAPER_ACCURACY.get(paper_name(activation) or ""),
        dict(zip(CURVES, result["curves"].T, strict=True)),
        confusion,
        result["seconds"],
        result["diverged"],
    )


def _files(study: CnnStudy) -> Files:
    runs = study.runs
    summary = [
        {
            "activation": run.activation,
            **run.accuracy.columns("test_accuracy"),
            "paper_accuracy": run.paper_accuracy,
            **run.gain.columns("gain"),
            "epochs": len(run.curves["test_loss"]),
            "seconds": run.seconds,
            "diverged": run.diverged,
        }
        for run in runs
    ]
    curves = [
        {"activation": run.activation, "epoch": epoch, **dict(zip(CURVES, values, strict=True))}
        for run in runs
        for epoch, values in enumerate(zip(*run.curves.values(), strict=True), start=1)
    ]
    confusion = [
        {"activation": run.activation, "true_class": name, **dict(zip(CLASSES, row, strict=True))}
        for run in runs
        for name, row in zip(CLASSES, run.confusion, strict=True)
    ]
    yield "cnn.csv", csv_text(summary)
    yield "cnn_curves.csv", csv_text(curves)
    yield "cnn_confusion.csv", csv_text(confusion)
    yield from draw(study)
