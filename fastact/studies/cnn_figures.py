"""The figures of the CIFAR-10 study."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from fastact.studies.cifar10 import CLASSES, Images
from fastact.studies.drawing import heat_map, literal, panels, wrapped_panels

if TYPE_CHECKING:
    from fastact.studies.cnn import CnnRun, CnnStudy


def draw(study: CnnStudy) -> dict[str, Figure]:
    """Write the accuracies, the curves, the confusion matrices and the sample images."""
    figures = {
        "cnn_accuracy": _accuracy(study.runs),
        "cnn_curves": _curves(study.runs),
        "cnn_confusion": _confusion(study.runs),
        "cnn_samples": _samples(study.samples),
    }
    return figures


def _title(run: CnnRun) -> str:
    return literal(run.activation) + (" (diverged)" if run.diverged else "")


def _accuracy(runs: list[CnnRun]) -> Figure:
    figure, [[axes]] = panels(1, 1, (6.5, 1.4 + 0.4 * len(runs)))
    rows = np.arange(len(runs))
    mean, low, high = np.array([run.accuracy for run in runs]).T
    axes.hlines(rows, low, high)
    axes.plot(mean, rows, "o", label="this run, with its 95% interval")
    paper = np.array([run.paper_accuracy for run in runs], dtype=float)
    if not np.isnan(paper).all():
        axes.plot(paper, rows, "kx", label="the paper, after 10 epochs")
    axes.set_yticks(rows, map(_title, runs))
    axes.set(xlabel="test accuracy", ylim=(len(runs) - 0.5, -0.5))
    figure.legend(loc="outside upper center", ncols=2, frameon=False)
    return figure


def _curves(runs: list[CnnRun]) -> Figure:
    figure, [row] = panels(1, 2, (4.8, 3.6))
    for axes, measure in zip(row, ("accuracy", "loss"), strict=True):
        for run in runs:
            test, training = run.curves[f"test_{measure}"], run.curves[f"train_{measure}"]
            epochs = np.arange(1, len(test) + 1)
            [line] = axes.plot(epochs, test, ".-", label=_title(run))
            axes.plot(epochs, training, "--", marker="+", markersize=3, color=line.get_color())
        axes.set(xlabel="epoch", ylabel=measure)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    row[0].legend()
    figure.suptitle("Test (solid) and training (dashed)")
    return figure


def _confusion(runs: list[CnnRun]) -> Figure:
    figure, every = wrapped_panels(len(runs), 3, (4.8, 4.5))
    limits = (0, max(1, *(run.confusion.max() for run in runs)))
    for axes, run in zip(every, runs, strict=True):
        heat_map(
            axes,
            run.confusion,
            CLASSES,
            CLASSES,
            limits=limits,
            number_format=".0f",
            colours="Blues",
        )
        axes.set(title=_title(run), xlabel="predicted class", ylabel="true class")
    return figure


def _samples(samples: Images) -> Figure:
    most = np.bincount(samples.labels).max()
    figure, [row] = panels(1, len(CLASSES), (0.95, 0.3 + 0.85 * most))
    for label, (axes, name) in enumerate(zip(row, CLASSES, strict=True)):
        column = np.full((most, 34, 32, 3), 255, np.uint8)
        images = samples.pixels[samples.labels == label]
        column[: len(images), :32] = images
        axes.imshow(column.reshape(-1, 32, 3), interpolation="nearest")
        axes.set_title(name, fontsize=9)
        axes.set_axis_off()
    return figure
