"""What the studies' figures share. Nothing here touches pyplot or needs a display."""

import math
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from numpy.typing import ArrayLike, NDArray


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


def save_figures(figures: Mapping[str, Figure], out: str | os.PathLike[str]) -> None:
    """Write each figure as NAME.png."""
    Path(out).mkdir(parents=True, exist_ok=True)
    for name, figure in figures.items():
        figure.savefig(Path(out, f"{name}.png"), dpi=110)


def literal(text: str) -> str:
    """Keep matplotlib from reading a user's text as mathematics."""
    return text.replace("$", r"\$")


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
