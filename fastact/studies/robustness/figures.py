"""The figures of the robustness study."""

from itertools import product

import numpy as np
from matplotlib.figure import Figure

from fastact.studies.drawing import dots, heat_map, label_width, literal, panels, wrapped_panels
from fastact.studies.folder import Files
from fastact.studies.robustness.measuring import SHAPE_POINTS
from fastact.studies.robustness.results import Robustness

_TRAININGS = {False: "standard training", True: "adversarial training"}


def draw(study: Robustness) -> Files:
    """The gains, the heat maps, the learned shapes, the layers' activations and the collapse."""
    attacked = f"accuracy under attack, ε = {study.epsilon:g}"
    yield "robustness_gain", _gains(study, attacked)
    yield "robustness_clean", _heat_maps(study, "clean_accuracy", "accuracy on clean images")
    yield "robustness_attacked", _heat_maps(study, "attacked_accuracy", attacked)
    yield "robustness_shapes", _shapes(study)
    yield "robustness_layers", _layers(study)
    yield "robustness_collapse", _collapse(study)


def _gains(study: Robustness, measure: str) -> Figure:
    names, effects = study.levels("activation"), study.effects
    figure, [[axes]] = panels(1, 1, (5.8 + label_width(names), 1.4 + 0.4 * len(names)))
    gains = {
        training: [effect.gain for effect in effects if effect.adversarial == adversarial]
        for adversarial, training in _TRAININGS.items()
    }
    dots(axes, names, gains)
    axes.axvline(0, color="grey", linewidth=0.8, zorder=1)
    axes.set_xlabel(f"learnable minus fixed: {measure}")
    figure.legend(loc="outside lower center", ncols=2, frameon=False)
    bars = ", with 95% intervals" if len(study.levels("seed")) > 1 else ""
    figure.suptitle(f"The gain from learning the shape{bars}", fontsize=11)
    return figure


def _heat_maps(study: Robustness, measure: str, title: str) -> Figure:
    rows = list(product(study.levels("activation"), (False, True)))
    columns = list(product(study.levels("depth"), study.levels("width")))
    width = 2.2 + label_width(study.levels("activation")) / 2 + 0.45 * len(columns)
    size = (width, max(3.6, 1.6 + 0.27 * len(rows)))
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
        image = heat_map(
            axes,
            matrix,
            [f"{name}, {'learnable' if learnable else 'fixed'}" for name, learnable in rows],
            [f"{depth} × {width}" for depth, width in columns],
            limits=limits,
            number_format=".3f",
        )
        axes.set_title(training)
    figure.supxlabel("hidden layers × units in each", fontsize=10)
    figure.colorbar(image, ax=both, label=f"mean test {title}")
    return figure


def _shapes(study: Robustness) -> Figure:
    names = study.levels("activation")
    depth, width = max(study.levels("depth")), max(study.levels("width"))
    figure, every = wrapped_panels(
        len(names), 4, (max(2.5, 7 / len(names), label_width(names)), 2.6)
    )
    for axes, name in zip(every, names, strict=True):
        settings = {"activation": name, "depth": depth, "width": width}
        for adversarial, training in _TRAININGS.items():
            shapes = study.mean("shapes", learnable=True, adversarial=adversarial, **settings)
            lines = axes.plot(SHAPE_POINTS, shapes.T, color=f"C{adversarial:d}", linewidth=1)
            lines[0].set_label(training)
        fixed = study.mean("shapes", learnable=False, **settings)[0]
        axes.plot(SHAPE_POINTS, fixed, "k--", linewidth=1, label="fixed")
        axes.set_title(literal(name), fontsize=10)
        axes.set(xlabel="input", ylabel="output")
    figure.legend(
        *every[0].get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False
    )
    figure.suptitle(
        f"Shapes learned in {depth} × {width} networks: a line per layer, mean over seeds",
        fontsize=11,
    )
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
            figure.colorbar(image, label="output", extend="both")
        row[0].set_ylabel("test images, by digit")
    return figure


def _collapse(study: Robustness) -> Figure:
    figure, [[left, right]] = panels(1, 2, (4, 3.6))
    linear, relu = study.collapses["linear"], study.collapses["relu"]
    left.plot(linear.collapsed_logits.ravel(), linear.logits.ravel(), ".", markersize=2)
    left.set(
        title=f"linear: largest error {linear.error:.0e}",
        xlabel="logit from the product of the layers' matrices",
    )
    right.plot(relu.fitted_logits.ravel(), relu.logits.ravel(), ".", markersize=2)
    right.set(
        title=f"relu: largest error {relu.fitted_error:.2f}",
        xlabel="logit from the best-fitting single matrix",
    )
    for axes in (left, right):
        axes.axline((0, 0), slope=1, color="0.6", linewidth=0.8, zorder=1)
        axes.set_ylabel("the network's logit")
    figure.supxlabel("Errors are shares of the largest logit.", fontsize=9)
    figure.suptitle("A network without activations is one matrix")
    return figure
