"""The figures of the CIFAR-10 study."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from fastact.studies.cnn.cifar10 import CLASSES, Images
from fastact.studies.cnn.results import CnnRun, CnnStudy
from fastact.studies.drawing import dots, heat_map, label_width, literal, panels, wrapped_panels
from fastact.studies.folder import Files


def draw(study: CnnStudy) -> Files:
    """The accuracies, the curves, the confusion matrices and the sample images."""
    yield "cnn_accuracy", _accuracy(study.runs)
    yield "cnn_curves", _curves(study.runs)
    yield "cnn_confusion", _confusion(study.runs)
    yield "cnn_samples", _samples(study.samples)


def _title(run: CnnRun) -> str:
    return run.activation + (" (diverged)" if run.diverged else "")


def _accuracy(runs: list[CnnRun]) -> Figure:
    figure, [[axes]] = panels(1, 1, (6 + label_width(map(_title, runs)), 1.4 + 0.4 * len(runs)))
    epochs = len(runs[0].curves["test_loss"])
    ours = f"epoch {epochs} of this run, with its 95% interval"
    series = {ours: np.array([run.accuracy for run in runs])}
    paper = np.array([run.paper_accuracy for run in runs], dtype=float)
    if not np.isnan(paper).all():
        series["epoch 10 in the paper"] = paper
    dots(axes, [_title(run) for run in runs], series, ["C0", "black"])
    axes.set_xlabel("test accuracy")
    figure.legend(loc="outside upper center", ncols=2, frameon=False)
    return figure


def _curves(runs: list[CnnRun]) -> Figure:
    figure, [row] = panels(1, 2, (4.8, 3.6))
    for axes, measure in zip(row, ("accuracy", "loss"), strict=True):
        for run in runs:
            test, training = run.curves[f"test_{measure}"], run.curves[f"train_{measure}"]
            epochs = np.arange(1, len(test) + 1)
            [line] = axes.plot(epochs, test, ".-", label=literal(_title(run)))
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
        image = heat_map(
            axes,
            run.confusion,
            CLASSES,
            CLASSES,
            limits=limits,
            number_format=".0f",
            colours="Blues",
        )
        axes.set(title=literal(_title(run)), xlabel="predicted class", ylabel="true class")
    figure.colorbar(image, ax=every, label="test images")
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
