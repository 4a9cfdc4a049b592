"""A small chart for each row of the report."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from benchmarks.peers.results import Result
from fastact.speed.chart import use_ratio_scale

MARKERS = "osD^v<>PXph"


def draw(result: Result, title: str, label: str, path: Path) -> None:
    """A mark for each cell, red where it misses, over a dash at its limit."""
    functions = list(dict.fromkeys(cell.function for cell in result.cells))
    variants = list(dict.fromkeys(cell.variant for cell in result.cells))
    offsets = np.linspace(-0.4, 0.4, len(variants) + 2)[1:-1]
    figure = Figure(figsize=(8, 3), layout="constrained")
    axes = figure.subplots()
    for cell in result.cells:
        index = variants.index(cell.variant)
        at = functions.index(cell.function) + offsets[index]
        colour = "tab:red" if result.misses(cell) else "tab:blue"
        axes.plot(at, result.ratio(cell), MARKERS[index % len(MARKERS)], color=colour, markersize=5)
        if cell.limit is not None:
            reach = 0.5 / len(variants)
            axes.hlines(cell.limit, at - reach, at + reach, color="tab:orange", zorder=1)
    for index, variant in enumerate(variants):
        axes.plot([], [], MARKERS[index % len(MARKERS)], color="tab:blue", label=variant)
    if any(map(result.misses, result.cells)):
        axes.plot([], [], "o", color="tab:red", label="missed")
    axes.plot([], [], color="tab:orange", label="limit")
    if result.mean_target is not None:
        axes.axhline(result.mean, color="tab:blue", linestyle=":", label=f"mean {result.mean:.2f}")
    axes.axhline(1, color="black", linewidth=0.8)
    axes.set_xticks(range(len(functions)), functions)
    if len(functions) > 4:
        for name in axes.get_xticklabels():
            name.set(rotation=45, ha="right", rotation_mode="anchor")
    axes.set_xlim(-0.6, len(functions) - 0.4)
    use_ratio_scale(axes, "y")
    axes.set_ylabel(label)
    axes.set_title(title.replace("`", ""), loc="left")
    axes.tick_params(labelsize=8)
    figure.legend(loc="outside right center", fontsize=8, frameon=False)
    figure.savefig(path, dpi=100)
