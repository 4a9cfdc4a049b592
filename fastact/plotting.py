"""Graphs of activations with their derivatives. Needs matplotlib."""

import math
import os
from collections.abc import Iterable
from typing import IO, Any

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure
from numpy.typing import NDArray

from fastact import nn
from fastact._named import Subject, bind_layer, named

__all__ = ["plot"]

Curve = NDArray[np.float64]

# An even count keeps the samples off the origin, where a derivative may sit between two pieces.
SAMPLES = 2000
MOST_COLUMNS = 6
_STYLES = {"value": "C0-", "derivative": "C1--", "second derivative": "C2:"}


def curves(activation: Any, x: Curve) -> tuple[str, Curve, Curve]:
    """A title, the values and their slopes. A function of several inputs is cut along one."""
    if activation.kind == "elementwise":
        return activation.name, activation(x), activation.derivative(x)
    ones = np.ones_like(x)
    if activation.kind == "loss":
        losses, slopes = activation.with_grad(x, ones)
        return f"{activation.name}(x, 1)", losses, slopes
    if activation.kind == "gated":
        title = f"{activation.name}(x, 1)"
        return title, activation(x, ones), activation.backward(x, ones, ones)[0]
    if activation.description.engine == "halves":
        rows = np.column_stack([ones, x])
        slopes = activation.backward(rows, ones[:, None], axis=-1)
        return f"{activation.name}([1, x])", activation(rows, axis=-1)[:, 0], slopes[:, 1]

    # A norm of two entries is only a step.
    others = (-1, 1) if activation.family == "norm" else (0,)
    operands: list[NDArray[Any]] = [np.column_stack([x, np.outer(ones, others)])]
    title = f"{activation.name}([x, {', '.join(map(str, others))}])"
    if activation.name == "softmax_cross_entropy":
        operands.append(np.zeros(len(x), np.intp))
        title = "cross-entropy([x, 0], 0)"
    y = activation(*operands, axis=-1)
    if y.ndim == 1:
        return title, y, activation.backward(*operands, ones, axis=-1)[:, 0]
    first_only = np.outer(ones, np.eye(1 + len(others))[0])
    return f"{title}[0]", y[:, 0], activation.backward(*operands, first_only, axis=-1)[:, 0]


def _lines(label: str, subject: Subject, x: Curve) -> tuple[str, dict[str, Curve]]:
    """A title, and each form's values. A layer has a column for each channel that it learned."""
    if isinstance(subject, nn.ActivationLayer):
        parameters = [it.value for it in getattr(subject, "parameters", {}).values()]
        channels = max((value.size for value in parameters), default=1)
        points = np.repeat(x[:, np.newaxis], channels, axis=1).astype(
            np.result_type(1.0, *parameters)
        )
        buffers, calls = bind_layer(subject, points, np.ones_like(points))
        for call in (*calls.forward, *calls.input_gradient):
            call()
        return label, {"value": buffers.y, "derivative": buffers.dx}
    title, values, slopes = curves(subject, x)
    lines = {"value": values, "derivative": slopes}
    if second_derivative := getattr(subject, "second_derivative", None):
        lines["second derivative"] = second_derivative(x)
    return title.replace(subject.name, label, 1), lines


@np.errstate(all="ignore")
def _broken_at_jumps(y: Curve) -> Curve:
    """Put NaN where the curve jumps, so that no line is drawn across the gap."""
    steps = np.abs(np.diff(y))
    neighbours = np.maximum(np.r_[steps[1:], steps[-2]], np.r_[steps[1], steps[:-1]])
    jumps = steps > 10 * neighbours + 1e-5
    return np.where(np.r_[jumps, False], np.nan, y)


def _usual_interval(subject: Subject) -> tuple[float, float]:
    """−4 to 4, or further where the function has a ceiling beyond that, as relu6 does."""
    _, ceiling = getattr(subject, "range", None) or (0, math.inf)
    return -4, max(4, ceiling + 2) if math.isfinite(ceiling) else 4


def _vertical_limits(values: Curve, drawn: tuple[float, float]) -> tuple[float, float]:
    """Cut off poles and sharp peaks, which would flatten the function itself."""
    low, high = np.percentile(np.r_[values[np.isfinite(values)], 0], (2, 98))
    margin = 2 * max(high - low, 1)
    return max(drawn[0], low - margin), min(drawn[1], high + margin)


def plot(
    activations: Iterable[nn.ActivationLike], interval: tuple[float, float] | None = None
) -> Figure:
    """A panel for each activation, with its value and two derivatives over an interval of inputs.

    It takes whatever `fastact.nn` does, such as "elu(alpha=0.3)" and "relu+tanh". A layer is drawn
    with the parameters that it has learned, or else with those that it starts from.
    """
    chosen = named(activations)
    if not chosen:
        raise ValueError("plot: give at least one activation")
    if interval and not 0 < interval[1] - interval[0] < math.inf:
        raise ValueError(f"plot: the range must be finite and rise, unlike {tuple(interval)}")
    columns = min(len(chosen), max(3, math.ceil(math.sqrt(len(chosen)))), MOST_COLUMNS)
    rows = math.ceil(len(chosen) / columns)
    width = max(2.4, 5 / columns)
    figure = Figure(figsize=(width * columns, 0.75 * width * rows + 0.6), layout="constrained")
    handles = {}
    for index, (label, subject) in enumerate(chosen.items()):
        low, high = interval or _usual_interval(subject)
        x = np.linspace(low, high, SAMPLES)
        title, lines = _lines(label, subject, x)
        axes = figure.add_subplot(rows, columns, index + 1)
        axes.axhline(0, color="0.8", linewidth=0.8)
        axes.axvline(0, color="0.8", linewidth=0.8)
        for form, values in lines.items():
            for y in values.reshape(SAMPLES, -1).T:
                (handles[form],) = axes.plot(x, _broken_at_jumps(y), _STYLES[form], label=form)
        axes.set(xlim=(low, high), ylim=_vertical_limits(lines["value"], axes.get_ylim()))
        axes.set_title(title, fontsize=10 if len(title) < 26 else 8, parse_math=False)
        axes.tick_params(labelsize=8)
        if index + columns >= len(chosen):
            axes.set_xlabel("input x", fontsize=9)
        if index % columns == 0:
            axes.set_ylabel("output", fontsize=9)
    figure.legend(handles=handles.values(), loc="outside upper center", ncols=3, frameon=False)
    return figure


def save_figure(figure: Figure, file: str | os.PathLike[str] | IO[bytes], format: str) -> None:
    """Text stays text in SVG, and PDF has the fonts that journals ask for."""
    with rc_context({"svg.fonttype": "none", "pdf.fonttype": 42}):
        figure.savefig(file, format=format, dpi=130)
