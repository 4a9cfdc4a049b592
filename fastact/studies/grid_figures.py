"""The grid's figures, each with the paper's values beside ours."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure

from fastact.nn.layer import Array
from fastact.studies.drawing import heat_map, panels

_NUMBER_FORMATS = {"accuracy": ".2f", "seconds": ".2f", "milliseconds": ".0f"}
_MARKERS = "os^vD"


class Panel(NamedTuple):
    title: str
    values: Array  #: outputs down, hidden activations across
    unit: str


def draw_data(X: Array, y: Array) -> Figure:
    figure, ((axes,),) = panels(1, 1, (6, 5))
    for label in np.unique(y):
        axes.scatter(*X[y == label].T, s=10, label=f"class {label}")
    axes.set(title=f"The data: {len(y):,} points", xlabel="feature 1", ylabel="feature 2")
    axes.legend()
    return figure


def draw_heat_maps(
    sides: Sequence[Panel], hidden: Sequence[str], outputs: Sequence[str], title: str
) -> Figure:
    figure, (row,) = panels(1, len(sides), (7, 6.2))
    for axes, (name, values, unit) in zip(row, sides, strict=True):
        limits = (0, 1) if unit == "accuracy" or np.isnan(values).all() else None
        image = heat_map(
            axes, values, outputs, hidden, limits=limits, number_format=_NUMBER_FORMATS[unit]
        )
        axes.set(title=name, xlabel="hidden activation", ylabel="output activation")
        figure.colorbar(image, label=unit)
    figure.suptitle(title)
    figure.supxlabel("– marks a cell that diverged, or that the paper lacks", fontsize=9)
    return figure


def draw_lines(
    sides: Sequence[Panel], hidden: Sequence[str], outputs: Sequence[str], title: str
) -> Figure:
    figure, (row,) = panels(1, len(sides), (7, 5.5))
    colours = colormaps["tab10"]
    for axes, (name, values, unit) in zip(row, sides, strict=True):
        for index, (output, line) in enumerate(zip(outputs, values, strict=True)):
            axes.plot(
                line,
                label=output,
                color=colours(index % colours.N),
                linestyle="-" if index < colours.N else "--",
                marker=_MARKERS[index % len(_MARKERS)],
                markersize=4,
            )
        axes.set_xticks(range(len(hidden)), hidden, rotation=45, ha="right", rotation_mode="anchor")
        axes.set(
            title=name, xlabel="hidden activation", ylabel=unit, xlim=(-0.5, len(hidden) - 0.5)
        )
        if unit == "accuracy":
            axes.set_ylim(0, 1)
        axes.grid(alpha=0.3)
    figure.legend(handles=row[0].lines, title="output activation", loc="outside right center")
    figure.suptitle(title)
    return figure
