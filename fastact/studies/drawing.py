"""What the studies' figures share. Nothing here touches pyplot or needs a display."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from numpy.typing import ArrayLike, NDArray

FORMATS = ("png", "pdf", "svg")

_MARKERS = "osD^vPX"


def panels(
    rows: int, columns: int, size: tuple[float, float], **sharing: Any
) -> tuple[Figure, NDArray[Any]]:
    """Return a figure and its 2-D array of axes, each of `size` inches."""
    figure = Figure(figsize=(size[0] * columns, size[1] * rows), layout="constrained")
    return figure, figure.subplots(rows, columns, squeeze=False, **sharing)


def wrapped_panels(
    count: int, columns: int, size: tuple[float, float], **sharing: Any
) -> tuple[Figure, list[Axes]]:
    """Return a figure and `count` axes in rows of at most `columns`."""
    figure, axes = panels(math.ceil(count / columns), min(count, columns), size, **sharing)
    for unused in axes.flat[count:]:
        unused.remove()
    return figure, list(axes.flat[:count])


def label_width(labels: Iterable[str]) -> float:
    """Roughly the inches that the longest takes. A label may be a whole formula."""
    return 0.075 * max(map(len, labels))


def literal(text: str) -> str:
    """Keep matplotlib from reading a user's text as mathematics, or dropping it from a legend."""
    return ("\N{ZERO WIDTH SPACE}" if text.startswith("_") else "") + text.replace("$", r"\$")


def dots(
    axes: Axes,
    categories: Sequence[str],
    series: Mapping[str, ArrayLike],
    colours: Sequence[str] | None = None,
) -> None:
    """Draw a row for each category, from the top down, with a dot for each labelled series.

    A series has a value per category, or an `Interval` (value, low, high), which adds a bar.
    NaN leaves a gap. No line joins the categories, since they have no order.
    """
    rows = np.arange(len(categories))
    step = min(0.22, 0.7 / len(series))
    for index, (label, values) in enumerate(series.items()):
        middle, *bounds = np.asarray(values, dtype=float).reshape(len(rows), -1).T
        heights = rows + step * (index - (len(series) - 1) / 2)
        colour = f"C{index % 10}" if colours is None else colours[index]
        if bounds:
            axes.hlines(heights, bounds[0], bounds[1], color=colour)
        marker = _MARKERS[index % len(_MARKERS)]
        axes.plot(middle, heights, marker, color=colour, markersize=5, label=literal(label))
    axes.set_yticks(rows, map(literal, categories))
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.grid(axis="y", color="0.92")
    axes.set_axisbelow(True)


def heat_map(
    axes: Axes,
    values: ArrayLike,
    rows: Sequence[str],
    columns: Sequence[str],
    *,
    limits: tuple[float, float] | None = None,
    number_format: str = ".2f",
    colours: str = "viridis",
) -> AxesImage:
    """Draw a labelled matrix with each value written in its cell. NaN is a blank with a dash."""
    matrix = np.asarray(values, dtype=float)
    low, high = limits or (None, None)
    image = axes.imshow(matrix, cmap=colours, vmin=low, vmax=high, aspect="auto")
    axes.set_yticks(range(len(rows)), map(literal, rows))
    axes.set_xticks(
        range(len(columns)), map(literal, columns), rotation=45, ha="right", rotation_mode="anchor"
    )
    brightness = image.to_rgba(matrix)[..., :3] @ (0.299, 0.587, 0.114)
    for (row, column), value in np.ndenumerate(matrix):
        missing = np.isnan(value)
        axes.text(
            column,
            row,
            "–" if missing else format(value, number_format),
            color="black" if missing or brightness[row, column] > 0.5 else "white",
            fontsize=7,
            ha="center",
            va="center",
        )
    return image
