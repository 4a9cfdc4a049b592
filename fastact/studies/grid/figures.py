"""The grid's figures, with the paper's values beside ours wherever it has them."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

from fastact.nn.layer import Array
from fastact.studies.drawing import dots, heat_map, panels
from fastact.studies.grid.paper import blobs
from fastact.studies.grid.results import GridResult
from fastact.studies.grid.times import SOURCES, median

_TITLES = SOURCES | {"paper": "Titiya et al.", "training": "training rows", "held out": "held out"}
_COLOURS = {"paper": "0.35", "numpy": "C1", "fastact": "C0", "training": "C0", "held out": "C2"}
_MARKERS = "os^D"

Tables = Mapping[str, Array]


def figure_files(result: GridResult) -> Iterator[tuple[str, Figure]]:
    if result.description is None:
        yield "data", _data(*blobs())
    for name, figure in _comparisons(result):
        if result.departure:
            figure.supxlabel(f"{figure.get_supxlabel()}\n{result.departure}".strip(), fontsize=9)
        yield name, figure


def _comparisons(result: GridResult) -> Iterator[tuple[str, Figure]]:
    training = result.table("train_accuracy")
    if result.description is None:
        label = "training accuracy"
        accuracies = _known({result.backend: training, "paper": result.paper_table("accuracy")})
    else:
        label = "accuracy"
        accuracies = _known({"training": training, "held out": result.table("validation_accuracy")})
    if accuracies:
        yield "accuracy_heat_map", _accuracy_maps(result, accuracies, label)
        figure = _ranges(result, accuracies, label)
        figure.axes[0].set_xlim(0, 1.02)
        yield "accuracy_dots", figure
    ours = {backend: result.time_table(backend) for backend in result.timings}
    if times := _known(ours | {"paper": result.paper_table("seconds")}):
        yield "time_heat_map", _time_maps(result, times)
        figure = _ranges(result, times, "seconds to train a network (logarithmic)")
        _use_log_scale(figure.axes[0], times)
        yield "time_dots", figure
        yield "extra_time", _extra_times(result, list(times))


def _known(tables: Tables) -> Tables:
    return {source: table for source, table in tables.items() if not np.isnan(table).all()}


def _data(X: Array, y: Array) -> Figure:
    figure, ((axes,),) = panels(1, 1, (6, 5))
    for label, marker in enumerate(_MARKERS):
        axes.scatter(*X[y == label].T, s=10, marker=marker, label=f"class {label}")
    axes.set(title=f"The data: {len(y):,} points", xlabel="feature 1", ylabel="feature 2")
    axes.legend()
    return figure


def _map_panels(result: GridResult, tables: Tables) -> tuple[Figure, Sequence[Axes]]:
    size = (2.3 + 0.32 * max(len(result.hidden), 6), 2 + 0.28 * max(len(result.outputs), 5))
    figure, (row,) = panels(1, len(tables), size)
    for axes, source in zip(row, tables, strict=True):
        axes.set(title=_TITLES[source], xlabel="hidden activation", ylabel="output activation")
    if any(np.isnan(table).any() for table in tables.values()):
        figure.supxlabel("– marks a network that diverged, or that was not run", fontsize=9)
    return figure, row


def _accuracy_maps(result: GridResult, tables: Tables, label: str) -> Figure:
    figure, row = _map_panels(result, tables)
    for axes, table in zip(row, tables.values(), strict=True):
        image = heat_map(axes, table, result.outputs, result.hidden, limits=(0, 1))
    figure.colorbar(image, ax=row, label=f"{label}, {result.loss} loss")
    return figure


def _time_maps(result: GridResult, tables: Tables) -> Figure:
    """Each has its own colours, to show its pattern. `_ranges` shows the gaps between them."""
    figure, row = _map_panels(result, tables)
    for axes, table in zip(row, tables.values(), strict=True):
        unit, scale = ("seconds", 1) if np.nanmax(table) >= 1 else ("milliseconds", 1000)
        digits = ".2f" if np.nanmax(scale * table) < 10 else ".0f"
        image = heat_map(axes, scale * table, result.outputs, result.hidden, number_format=digits)
        figure.colorbar(image, label=f"{unit} to train a network")
    return figure


def _height(names: Sequence[Sequence[str]]) -> float:
    return 1.6 + 0.27 * max(3, *map(len, names))


def _ranges(result: GridResult, tables: Tables, label: str) -> Figure:
    """A panel for each role, in which an activation has its median and its range."""
    roles = {"hidden": result.hidden, "output": result.outputs}
    figure, (row,) = panels(1, 2, (5.2, _height(list(roles.values()))), sharex=True)
    for axis, (axes, (role, names)) in enumerate(zip(row, roles.items(), strict=True)):
        series = {
            _TITLES[source]: np.transpose(
                [median(table, axis), np.fmin.reduce(table, axis), np.fmax.reduce(table, axis)]
            )
            for source, table in tables.items()
        }
        dots(axes, names, series, [_COLOURS[source] for source in tables])
        axes.set(xlabel=label, ylabel=f"{role} activation")
    figure.legend(handles=row[0].lines, loc="outside upper center", ncols=3, frameon=False)
    note = "Dots are medians, and bars are ranges, over the activations in the other role."
    if "paper" in tables:
        note += " The paper used its own framework and machine."
    figure.supxlabel(note, fontsize=9)
    return figure


def _use_log_scale(axes: Axes, times: Tables) -> None:
    values = list(times.values())
    axes.set(xscale="log", xlim=(np.nanmin(values) / 2, np.nanmax(values) * 2))
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 3)))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_formatter(NullFormatter())


def _extra_times(result: GridResult, sources: Sequence[str]) -> Figure:
    size = (3.9, _height([result.hidden, result.outputs]) - 0.6)
    figure, rows = panels(2, len(sources), size, sharey="row")
    for row, effects in zip(rows, result.effects(), strict=True):
        for axes, source in zip(row, sources, strict=True):
            milliseconds = 1000 * np.array(effects.extra[source])
            axes.axvline(0, color="0.7", linewidth=0.8)
            dots(axes, effects.names, {_TITLES[source]: milliseconds}, [_COLOURS[source]])
            axes.set_title(_TITLES[source])
            axes.set_xlabel(f"milliseconds more than {effects.reference}", parse_math=False)
        row[0].set_ylabel(f"{effects.role} activation")
    figure.supxlabel("Bars are 95% intervals. Each panel has its own scale.", fontsize=9)
    return figure
