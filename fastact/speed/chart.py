"""The charts of `fastact bench`."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, Literal

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import AutoLocator, LogLocator, NullLocator

from fastact.speed.comparison import Timing, mean_speedup

_STYLES = {
    "value": ("o", "C0"),
    "derivative": ("s", "C1"),
    "second_derivative": ("D", "C4"),
    "backward": ("^", "C2"),
}


def use_ratio_scale(axes: Axes, which: Literal["x", "y"]) -> None:
    """A logarithmic axis with plain labels, such as 0.5×, 1× and 2×. Call it after plotting."""
    axes.set(**{f"{which}scale": "log"})
    axis = axes.xaxis if which == "x" else axes.yaxis
    axes.autoscale_view()
    low, high = axis.get_view_interval()
    steps = (1, 2, 3, 5) if high / low < 200 else (1, 3)
    axis.set_major_locator(LogLocator(subs=steps) if high / low > 5 else AutoLocator())
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter("{x:g}×")
    axes.grid(axis=which, color="0.9")
    axes.set_axisbelow(True)


def _by(timings: Iterable[Timing], field: str) -> dict[Any, list[Timing]]:
    groups: dict[Any, list[Timing]] = {}
    for timing in timings:
        groups.setdefault(getattr(timing, field), []).append(timing)
    return groups


def speedup_chart(timings: Sequence[Timing], caption: str) -> Figure:
    """A panel for each dtype, with each activation's speed-ups on a line. One size only."""
    compared = [timing for timing in timings if timing.numpy is not None]
    values = _by((timing for timing in compared if timing.form == "value"), "name")
    names = sorted(values, key=lambda name: mean_speedup(values[name]) or 0)
    dtypes = _by(compared, "dtype")
    size = (4.5 + 3 * len(dtypes), 1.8 + 0.2 * len(names))
    figure = Figure(figsize=size, layout="constrained")
    (row,) = figure.subplots(1, len(dtypes), sharex=True, sharey=True, squeeze=False)
    for axes, (dtype, group) in zip(row, dtypes.items(), strict=True):
        for form, marks in _by(group, "form").items():
            marker, colour = _STYLES[form]
            is_value = form == "value"
            axes.plot(
                [timing.speedup or 0 for timing in marks],
                [names.index(timing.name) for timing in marks],
                marker,
                color=colour,
                label=form,
                markersize=6 if is_value else 4,
                zorder=2 + is_value,
            )
        axes.axvline(1, color="black", linewidth=0.8)
        axes.grid(axis="y", color="0.95")
        axes.set_title(f"{dtype}, {group[0].size:,} elements", fontsize=10)
        axes.set_xlabel("times as fast as tuned NumPy")
    for axes in row:
        use_ratio_scale(axes, "x")
    row[0].set_yticks(range(len(names)), names, fontsize=8, parse_math=False)
    row[0].set_ylim(-0.7, len(names) - 0.3)
    return _finished(figure, caption)


def size_chart(timings: Sequence[Timing], caption: str) -> Figure:
    """A panel for each activation, with the time per element against the size. One dtype only."""
    groups = _by(timings, "name")
    columns = min(len(groups), 3 if len(groups) < 10 else 6)
    rows = math.ceil(len(groups) / columns)
    figure = Figure(figsize=(max(8, 2.6 * columns), 1.4 + 2.3 * rows), layout="constrained")
    for index, (name, group) in enumerate(groups.items()):
        first = figure.axes[0] if index else None
        axes = figure.add_subplot(rows, columns, index + 1, sharex=first, sharey=first)
        for form, points in _by(group, "form").items():
            marker, colour = _STYLES[form]
            points.sort(key=lambda timing: timing.size)
            sizes = [timing.size for timing in points]
            style: dict[str, Any] = {"marker": marker, "color": colour, "markersize": 3}
            axes.loglog(sizes, [t.fastact for t in points], label=f"{form}, fastact", **style)
            if points[0].numpy is not None:
                times = [timing.numpy or 0 for timing in points]
                axes.loglog(sizes, times, ls=":", mfc="white", label=f"{form}, NumPy", **style)
        axes.set_title(name, fontsize=10, parse_math=False)
        axes.grid(color="0.92")
        if index + columns >= len(groups):
            axes.set_xlabel(f"elements of {group[0].dtype}")
        if index % columns == 0:
            axes.set_ylabel("ns per element")
    return _finished(figure, caption)


def _finished(figure: Figure, caption: str) -> Figure:
    entries = {line.get_label(): line for axes in figure.axes for line in axes.lines}
    lines = [line for label, line in entries.items() if not str(label).startswith("_")]
    figure.legend(handles=lines, loc="outside upper center", ncols=4, frameon=False, fontsize=9)
    figure.supxlabel(caption, fontsize=8)
    return figure
