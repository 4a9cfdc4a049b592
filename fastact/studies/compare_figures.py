"""The figures of `compare`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from matplotlib.figure import Figure

from fastact.studies.drawing import literal, panels

if TYPE_CHECKING:
    from fastact.studies.compare import Comparison, Standing


def draw(comparison: Comparison) -> dict[str, Figure]:
    """Write the ranking, the loss curves and the picture of each layer's activations."""
    ranking = comparison.ranking
    figures = {
        "compare_ranking": _ranking(ranking, comparison.metric),
        "compare_curves": _curves(comparison),
        "compare_layers": _layers(comparison, ranking),
    }
    return figures


def _title(standing: Standing) -> str:
    return literal(standing.activation) + (" (diverged)" if standing.diverged else "")


def _ranking(ranking: list[Standing], metric: str) -> Figure:
    figure, [[scores, gaps]] = panels(1, 2, (4.2, 1.2 + 0.3 * len(ranking)), sharey=True)
    for row, standing in enumerate(ranking):
        colour = "C0" if standing.within_noise else "C3"
        for axes, interval in ((scores, standing.score), (gaps, standing.gap)):
            axes.plot([interval.low, interval.high], [row, row], color=colour)
            axes.plot(interval.mean, row, "o", color=colour)
    gaps.axvline(0, color="grey", linewidth=0.8)
    scores.set_yticks(range(len(ranking)), map(_title, ranking))
    scores.set(xlabel=f"held-out {metric}", ylim=(len(ranking) - 0.5, -0.5))
    gaps.set(xlabel=f"difference from {literal(ranking[0].activation)}, on the same splits")
    gaps.locator_params(axis="x", nbins=5)
    figure.suptitle("95% intervals; red is behind the best by more than the noise", fontsize=10)
    return figure


def _curves(comparison: Comparison) -> Figure:
    figure, [row] = panels(1, 2, (5, 3.8))
    for index, (name, runs) in enumerate(comparison.runs.items()):
        # Past the first run to stop, the median would be over the slow runs alone.
        epochs = min(len(run["losses"]) for run in runs)
        median = np.median([run["losses"][:epochs] for run in runs], axis=0)
        style = {"color": f"C{index % 10}", "linestyle": ("-", "--", ":", "-.")[index // 10 % 4]}
        for axes, losses in zip(row, median.T, strict=True):
            axes.plot(range(1, epochs + 1), losses, label=literal(name), **style)
    for axes, part in zip(row, ("training", "validation"), strict=True):
        axes.set(xlabel="epoch", ylabel=f"median {part} loss")
        if any(np.any(np.asarray(line.get_ydata()) > 0) for line in axes.lines):
            axes.set_yscale("log")
    figure.legend(
        row[0].lines,
        map(literal, comparison.runs),
        loc="outside right upper",
        ncols=1 + len(comparison.runs) // 16,
        frameon=False,
    )
    return figure


def _layers(comparison: Comparison, ranking: list[Standing]) -> Figure:
    depth = len(ranking[0].layers)
    figure, grid = panels(len(ranking), depth, (max(3.4, 6 / depth), 1.2 + 0.6 / len(ranking)))
    for row, standing in zip(grid, ranking, strict=True):
        run = comparison.runs[standing.activation][0]
        for layer, axes in enumerate(row):
            axes.stairs(run["counts"][layer], run["edges"][layer], fill=True)
            dead, saturated = run["dead"][layer], run["saturated"][layer]
            shares = "" if np.isnan(dead) else f": {dead:.0%} dead, {saturated:.0%} saturated"
            axes.set_title(f"{_title(standing)}, layer {layer + 1}{shares}", fontsize=8)
            axes.set_yticks([])
            axes.locator_params(axis="x", nbins=6)
            axes.tick_params(labelsize=8)
    figure.suptitle("Outputs of each hidden layer after the first run", fontsize=10)
    return figure
