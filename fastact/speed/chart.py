"""The chart of `fastact bench`."""

from collections.abc import Sequence
from typing import Literal

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import AutoLocator, LogLocator, NullLocator

from fastact.speed.comparison import Timing

MARKERS = {"value": "o", "derivative": "s", "backward": "^"}


def use_ratio_scale(axes: Axes, which: Literal["x", "y"]) -> None:
    """A logarithmic axis with plain labels, such as 0.5×, 1× and 2×. Call it after plotting."""
    axes.set(**{f"{which}scale": "log"})
    axis = axes.xaxis if which == "x" else axes.yaxis
    low, high = axis.get_view_interval()
    axis.set_major_locator(LogLocator(subs=(1, 2, 3, 5)) if high / low > 5 else AutoLocator())
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter("{x:g}×")
    axes.grid(axis=which, color="0.9")
    axes.set_axisbelow(True)


def speedup_chart(timings: Sequence[Timing], caption: str) -> Figure:
    """Each activation's speed-ups on a line, the largest of the values at the top."""
    speedups = {(t.name, t.form): t.speedup for t in timings if t.speedup is not None}
    names = [name for name, form in sorted(speedups, key=speedups.__getitem__) if form == "value"]
    figure = Figure(figsize=(7.5, 1.6 + 0.19 * len(names)), layout="constrained")
    axes = figure.subplots()
    for form, marker in MARKERS.items():
        lines = [line for line, name in enumerate(names) if (name, form) in speedups]
        ratios = [speedups[names[line], form] for line in lines]
        is_value = form == "value"
        axes.plot(ratios, lines, marker, label=form, ms=6 if is_value else 4, zorder=2 + is_value)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set_yticks(range(len(names)), names, fontsize=8)
    axes.set_ylim(-0.7, len(names) - 0.3)
    axes.grid(axis="y", color="0.95")
    use_ratio_scale(axes, "x")
    axes.set_xlabel("times faster than tuned NumPy")
    axes.set_title(caption, fontsize=8)
    figure.legend(loc="outside upper center", ncols=len(MARKERS), frameon=False)
    return figure
