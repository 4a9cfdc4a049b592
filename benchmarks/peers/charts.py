"""The README's chart: how much longer each library takes than fastact."""

import statistics
from collections import defaultdict
from collections.abc import Sequence

from matplotlib.figure import Figure

from benchmarks.peers.results import Result
from fastact.speed.chart import use_ratio_scale

# Okabe and Ito's colours, which colour-blind readers can tell apart.
STYLES = {
    "NumPy": ("o", "#0072b2"),
    "PyTorch": ("s", "#d55e00"),
    "JAX": ("^", "#009e73"),
    "ORT": ("D", "#cc79a7"),
    "LiteRT": ("P", "#e69f00"),
}
FULL_NAMES = {"ORT": "ONNX Runtime", "LiteRT": "LiteRT (XNNPACK)", "NumPy": "tuned NumPy"}


def relative_times(results: Sequence[Result]) -> dict[str, dict[str, float]]:
    """Library -> function -> its time over fastact's, averaged over the first result's sizes."""
    variants = {cell.variant for cell in results[0].cells}
    ratios: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for cell in (cell for result in results for cell in result.cells if cell.variant in variants):
        for library in STYLES.keys() & cell.times.keys():
            ratios[library][cell.function].append(cell.times[library] / cell.own_time)
    return {
        library: {name: statistics.geometric_mean(both) for name, both in ratios[library].items()}
        for library in STYLES
        if library in ratios
    }


def draw(results: Sequence[Result]) -> Figure:
    functions = list(dict.fromkeys(cell.function for cell in results[0].cells))
    figure = Figure(figsize=(8, 1.5 + 0.27 * len(functions)), layout="constrained")
    axes = figure.subplots()
    axes.axvline(1, color="black", linewidth=2, label="fastact")
    libraries = relative_times(results)
    for index, (library, ratios) in enumerate(libraries.items()):
        marker, colour = STYLES[library]
        # A little apart, so that equal times do not hide each other.
        shift = 0.09 * (index - (len(libraries) - 1) / 2)
        lines = [functions.index(name) + shift for name in ratios]
        label = FULL_NAMES.get(library, library)
        axes.plot(list(ratios.values()), lines, marker, color=colour, label=label)
    for line in range(0, len(functions), 2):
        axes.axhspan(line - 0.5, line + 0.5, color="0.96", zorder=0)
    axes.set_yticks(range(len(functions)), functions)
    axes.set_ylim(len(functions) - 0.5, -0.5)
    use_ratio_scale(axes, "x")
    axes.set_xlabel("time as a multiple of fastact's (right of the black line is slower)")
    axes.set_title(f"float32 in cache, one thread, {results[0].machine}", fontsize=9)
    figure.legend(loc="outside upper center", ncols=6, frameon=False, columnspacing=0.9,
                  handletextpad=0.4, handlelength=1.2)  # fmt: skip
    return figure
