"""The figures of the robustness study."""

from __future__ import annotations

from itertools import product
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.figure import Figure

from fastact.studies.drawing import heat_map, panels, wrapped_panels
from fastact.studies.robustness_cell import SHAPE_POINTS

if TYPE_CHECKING:
    from fastact.studies.robustness import Robustness

_TRAININGS = {False: "standard training", True: "adversarial training"}


def draw(study: Robustness) -> dict[str, Figure]:
    """Write the heat maps, the learned shapes, the layers' activations and the collapse."""
    attacked = f"Accuracy under attack, ε = {study.epsilon:g}"
    figures = {
        "robustness_clean": _heat_maps(study, "clean_accuracy", "Accuracy on clean images"),
        "robustness_attacked": _heat_maps(study, "attacked_accuracy", attacked),
        "robustness_shapes": _shapes(study),
        "robustness_layers": _layers(study),
        "robustness_collapse": _collapse(study),
    }
    return figures


def _heat_maps(study: Robustness, measure: str, title: str) -> Figure:
    rows = list(product(study.levels("activation"), (False, True)))
    columns = list(product(study.levels("depth"), study.levels("width")))
    size = (2.2 + 0.45 * len(columns), 1.6 + 0.27 * len(rows))
    figure, [both] = panels(1, 2, size, sharey=True)
    values = np.reshape(
        [
            study.mean(
                measure,
                adversarial=adversarial,
                activation=name,
                learnable=learnable,
                depth=depth,
                width=width,
            )
            for adversarial, (name, learnable), (depth, width) in product(_TRAININGS, rows, columns)
        ],
        (2, len(rows), len(columns)),
    )
    scored = values[~np.isnan(values)]
    limits = (scored.min(initial=1), scored.max(initial=0)) if scored.size else (0, 1)
    for axes, matrix, training in zip(both, values, _TRAININGS.values(), strict=True):
        heat_map(
            axes,
            matrix,
            [f"{name}, {'learnable' if learnable else 'fixed'}" for name, learnable in rows],
            [f"{depth} × {width}" for depth, width in columns],
            limits=limits,
            number_format=".3f",
        )
        axes.set(title=training, xlabel="depth × width")
    figure.suptitle(title)
    return figure


def _shapes(study: Robustness) -> Figure:
    names = study.levels("activation")
    depth, width = max(study.levels("depth")), max(study.levels("width"))
    figure, every = wrapped_panels(len(names), 4, (max(2.5, 7 / len(names)), 2.6))
    for axes, name in zip(every, names, strict=True):
        settings = {"activation": name, "depth": depth, "width": width}
        for adversarial, training in _TRAININGS.items():
            shapes = study.mean("shapes", learnable=True, adversarial=adversarial, **settings)
            lines = axes.plot(SHAPE_POINTS, shapes.T, color=f"C{adversarial:d}", linewidth=1)
            lines[0].set_label(training)
        fixed = study.mean("shapes", learnable=False, **settings)[0]
        axes.plot(SHAPE_POINTS, fixed, "k--", linewidth=1, label="fixed")
        axes.set_title(name, fontsize=10)
    figure.legend(
        *every[0].get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False
    )
    figure.suptitle(f"Learned shapes at {depth} × {width}: a line per layer, averaged over seeds")
    return figure


def _layers(study: Robustness) -> Figure:
    depth = len(study.collapses["linear"].layers)
    figure, grid = panels(len(study.collapses), depth, (3.2, 2.8))
    digits, starts, counts = np.unique(study.test_labels, return_index=True, return_counts=True)
    for row, (name, network) in zip(grid, study.collapses.items(), strict=True):
        for number, (axes, outputs) in enumerate(zip(row, network.layers, strict=True), start=1):
            reach = np.quantile(np.abs(outputs), 0.995)
            image = axes.imshow(
                outputs, cmap="RdBu_r", vmin=-reach, vmax=reach, aspect="auto", interpolation="none"
            )
            axes.set_yticks(starts + counts / 2, digits)
            axes.set(title=f"{name}, layer {number}", xlabel="unit")
            figure.colorbar(image)
        row[0].set_ylabel("test images, by digit")
    return figure


def _collapse(study: Robustness) -> Figure:
    figure, [[left, right]] = panels(1, 2, (4, 3.6))
    linear, relu = study.collapses["linear"], study.collapses["relu"]
    left.plot(linear.collapsed_logits.ravel(), linear.logits.ravel(), ".", markersize=2)
    left.set(title=f"linear: off by {linear.error:.0e}", xlabel="product of the layers' matrices")
    right.plot(relu.fitted_logits.ravel(), relu.logits.ravel(), ".", markersize=2)
    right.set(title=f"relu: off by {relu.fitted_error:.0%}", xlabel="best-fitting single matrix")
    left.set_ylabel("the network's logits")
    figure.suptitle("A network without activations is one matrix")
    return figure
