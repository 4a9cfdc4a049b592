"""The figures of `compare`."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter

from fastact.nn.layer import Array
from fastact.studies.compare.results import Comparison, Standing
from fastact.studies.drawing import dots, label_width, literal, panels
from fastact.studies.folder import Files

# A picture of more layers than this could not be read.
_MOST_LAYERS = 5
_PLACINGS = {"best, or within its noise": "C0", "worse than the best": "C1"}


def draw(comparison: Comparison) -> Files:
    """The ranking, the loss curves and each layer's activations."""
    yield "compare_ranking", _ranking(comparison)
    yield "compare_curves", _curves(comparison)
    yield "compare_layers", _layers(comparison)


def _title(standing: Standing) -> str:
    return standing.activation + (" (diverged)" if standing.diverged else "")


def _ranking(comparison: Comparison) -> Figure:
    """The scores are seen against the baseline, and the gaps on a scale of their own."""
    ranking, baseline = comparison.ranking, comparison.baseline
    names = [_title(standing) for standing in ranking]
    size = (3.8 + label_width(names) / 2, 1.3 + 0.3 * len(ranking))
    figure, [[scores, gaps]] = panels(1, 2, size, sharey=True)
    close = np.array([[standing.within_noise] for standing in ranking])
    for axes, values in ((scores, [s.score for s in ranking]), (gaps, [s.gap for s in ranking])):
        for (label, colour), chosen in zip(_PLACINGS.items(), (close, ~close), strict=True):
            if (chosen & np.isfinite(values)).any():
                dots(axes, names, {label: np.where(chosen, values, np.nan)}, [colour])
        axes.locator_params(axis="x", nbins=5)
    scores.set_yticks(range(len(names)), map(literal, names))
    scores.axvline(baseline.score.mean, color="0.3", linestyle="--", label="a constant prediction")
    gaps.axvline(0, color="grey", linewidth=0.8, zorder=1)
    direction = "" if comparison.higher_is_better else " (lower is better)"
    scores.set(xlabel=f"held-out {comparison.metric}{direction}", ylim=(len(names) - 0.5, -0.5))
    gaps.set(xlabel="difference from the best, on the same splits")
    figure.legend(
        *scores.get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False
    )
    figure.suptitle(f"Means of {len(comparison.trials)} runs, with 95% intervals", fontsize=11)
    return figure


def median_curves(losses: list[Array]) -> Array:
    """The median by epoch, to the end of the longest run.

    A run that has stopped keeps its last losses, or the median would be of the slow runs alone.
    """
    begun = [run for run in losses if len(run)]
    if not begun:
        return np.empty((0, 2))
    epochs = max(map(len, begun))
    held = [np.pad(run, ((0, epochs - len(run)), (0, 0)), mode="edge") for run in begun]
    return np.asarray(np.median(held, axis=0))


def _curves(comparison: Comparison) -> Figure:
    figure, [row] = panels(1, 2, (4.6 + label_width(comparison.runs) / 2, 3.8))
    handles = []
    standings = {standing.activation: standing for standing in comparison.ranking}
    for index, (name, runs) in enumerate(comparison.runs.items()):
        losses = [run["losses"] for run in runs]
        median = median_curves(losses)
        running = int(np.median([len(run) for run in losses]))
        style: dict[str, Any] = {
            "color": f"C{index % 10}",
            "ls": ("-", "--", "-.")[index // 10 % 3],
        }
        epochs = np.arange(1, len(median) + 1)
        for axes, values in zip(row, median.T, strict=True):
            axes.plot(epochs, values, color=style["color"], linestyle=":", linewidth=1)
            axes.plot(epochs[:running], values[:running], marker="." * (running == 1), **style)
        handles.append(Line2D([], [], label=literal(_title(standings[name])), **style))
    loss = (
        "cross-entropy"
        if comparison.task == "classification"
        else "half the squared error, standardised"
    )
    for axes, part in zip(row, ("Training", "Validation"), strict=True):
        axes.set(xlabel="epoch", ylabel=loss, title=f"{part} rows")
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
        _spread_out(axes.xaxis, axes.set_xscale, *axes.dataLim.intervalx)
        _spread_out(axes.yaxis, axes.set_yscale, *axes.dataLim.intervaly)
    figure.legend(
        handles=handles, loc="outside right center", ncols=1 + len(handles) // 16, frameon=False
    )
    figure.supxlabel(
        f"Medians of {len(comparison.trials)} runs. A run that has stopped keeps its last loss, "
        "and a line is dotted once most have stopped.",
        fontsize=9,
    )
    return figure


def _spread_out(axis: Axis, set_scale: Callable[[str], None], low: float, high: float) -> None:
    """Use a logarithmic scale, with plain numbers, if the values span over a factor of 10."""
    if 0 < 10 * low < high:
        set_scale("log")
        axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 1000 * low else (1,)))
        axis.set_major_formatter("{x:g}")
        axis.set_minor_formatter(NullFormatter())


def _layers(comparison: Comparison) -> Figure:
    ranking = comparison.ranking
    depth = len(ranking[0].layers)
    shown = np.linspace(0, depth - 1, min(depth, _MOST_LAYERS)).round().astype(int)
    size = (max(2.9 + 0.8 * label_width(comparison.runs), 6 / len(shown)), 1.2 + 0.9 / len(ranking))
    figure, grid = panels(len(ranking), len(shown), size)
    for row, standing in zip(grid, ranking, strict=True):
        run = comparison.runs[standing.activation][0]
        for layer, axes in zip(shown, row, strict=True):
            counts = run["counts"][layer]
            axes.stairs(counts / max(1, counts.sum()), run["edges"][layer], fill=True)
            dead, saturated = run["dead"][layer], run["saturated"][layer]
            shares = "" if np.isnan(dead) else f": {dead:.0%} dead, {saturated:.0%} saturated"
            axes.set_title(f"{literal(_title(standing))}, layer {layer + 1}{shares}", fontsize=8)
            axes.locator_params(axis="x", nbins=6)
            axes.tick_params(labelsize=8)
    figure.supxlabel("a unit's output", fontsize=10)
    figure.supylabel("share of the outputs", fontsize=10)
    figure.suptitle("Hidden layers after training, in the first run", fontsize=11)
    return figure
