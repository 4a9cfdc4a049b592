"""Graphs of activations with their derivatives. Needs matplotlib."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

import fastact

Curve = NDArray[np.float64]

# An even count keeps the samples off the origin, where a derivative may sit between two pieces.
SAMPLES = 2000
MOST_COLUMNS = 6


def curves(activation: Any, x: Curve) -> tuple[str, Curve, Curve]:
    """A title, the values and their slopes. A function of several inputs is cut along one."""
    if activation.kind == "elementwise":
        return activation.name, activation(x), activation.derivative(x)
    ones = np.ones_like(x)
    if activation.kind == "gated":
        title = f"{activation.name}(x, 1)"
        return title, activation(x, ones), activation.backward(x, ones, ones)[0]
    if activation.name == "glu":
        rows = np.column_stack([ones, x])
        slopes = activation.backward(rows, ones[:, None], axis=-1)
        return "glu([1, x])", activation(rows, axis=-1)[:, 0], slopes[:, 1]

    operands: list[NDArray[Any]] = [np.column_stack([x, np.zeros_like(x)])]
    title = f"{activation.name}([x, 0])"
    if activation.name == "softmax_cross_entropy":
        operands.append(np.zeros(len(x), np.intp))
        title = "cross-entropy([x, 0], 0)"
    y = activation(*operands, axis=-1)
    if y.ndim == 1:
        return title, y, activation.backward(*operands, ones, axis=-1)[:, 0]
    first_only = np.column_stack([ones, np.zeros_like(x)])
    return f"{title}[0]", y[:, 0], activation.backward(*operands, first_only, axis=-1)[:, 0]


def _broken_at_jumps(y: Curve) -> Curve:
    """Put NaN where the curve jumps, so that no line is drawn across the gap."""
    steps = np.abs(np.diff(y))
    neighbours = np.maximum(np.r_[steps[1:], steps[-2]], np.r_[steps[1], steps[:-1]])
    jumps = steps > 10 * neighbours + 1e-9
    return np.where(np.r_[jumps, False], np.nan, y)


def _usual_interval(activation: fastact.Activation) -> tuple[float, float]:
    """−4 to 4, or further where the function has a ceiling beyond that, as relu6 does."""
    ceiling = activation.range[1]
    return -4, max(4, ceiling + 2) if math.isfinite(ceiling) else 4


def plot(
    activations: Iterable["str | fastact.Activation"], interval: tuple[float, float] | None = None
) -> Figure:
    """A panel for each activation, with its value and derivative over an interval of inputs."""
    chosen = [fastact.get(activation) for activation in activations]
    if not chosen:
        raise ValueError("plot: give at least one activation")
    if interval and not 0 < interval[1] - interval[0] < math.inf:
        raise ValueError(f"plot: the range must be finite and rise, unlike {tuple(interval)}")
    columns = min(len(chosen), max(3, math.ceil(math.sqrt(len(chosen)))), MOST_COLUMNS)
    rows = math.ceil(len(chosen) / columns)
    width = max(2.4, 5 / columns)
    figure = Figure(figsize=(width * columns, 0.75 * width * rows + 0.4), layout="constrained")
    for index, activation in enumerate(chosen, 1):
        low, high = interval or _usual_interval(activation)
        x = np.linspace(low, high, SAMPLES)
        title, values, slopes = curves(activation, x)
        axes = figure.add_subplot(rows, columns, index)
        axes.axhline(0, color="0.8", linewidth=0.8)
        axes.axvline(0, color="0.8", linewidth=0.8)
        axes.plot(x, _broken_at_jumps(values), label="value")
        axes.plot(x, _broken_at_jumps(slopes), "--", label="derivative")
        axes.set_xlim(low, high)
        axes.set_title(title, fontsize=10)
        axes.tick_params(labelsize=8)
    handles, labels = figure.axes[0].get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside upper center", ncols=2, frameon=False)
    return figure
