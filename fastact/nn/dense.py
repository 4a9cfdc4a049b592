"""The fully connected layer."""

from __future__ import annotations

from functools import lru_cache, partial
from typing import Any

import numpy as np

from fastact.nn._steps import add_to_rows, sum_rows
from fastact.nn.checks import positive_integer
from fastact.nn.initialization import Init, initial_weights
from fastact.nn.layer import Array, Buffers, Calls, Layer, Parameter, Setup, Shape

# Up to here, calling BLAS takes longer than adding up the rows.
_FEW_BYTES = 8192


@lru_cache(maxsize=8)
def _ones(count: int, dtype: np.dtype[Any]) -> Array:
    return np.ones(count, dtype)


class BorrowedRows:
    """Points at the current batch, dense or sparse, when it is not copied into a buffer."""

    matrix: Any


class Dense(Layer):
    """y = x·weights + bias, over the last axis."""

    def __init__(self, units: int, *, init: Init = "auto"):
        self.units = positive_integer("a layer's width", units)
        self.init = init

    def __repr__(self) -> str:
        return f"Dense({self.units})"

    def build(self, setup: Setup) -> Shape:
        inputs = setup.input_shape[-1]
        weights = initial_weights(self.init, (inputs, self.units), inputs, self.units, setup)
        self.parameters = {
            "weights": Parameter(weights, decays=True),
            "bias": Parameter(np.zeros(self.units)),
        }
        return (*setup.input_shape[:-1], self.units)

    def bind(self, buffers: Buffers) -> Calls:
        weights, bias = self.parameters["weights"], self.parameters["bias"]
        x, y, dy, dx, _ = buffers
        if x.ndim != 2:
            x, y, dy, dx = (array.reshape(-1, array.shape[-1]) for array in (x, y, dy, dx))
        return Calls(
            [partial(x.dot, weights.value, y), partial(add_to_rows, y, bias.value)],
            [partial(dy.dot, weights.value.T, dx)],
            [
                partial(x.T.dot, dy, weights.gradient),
                partial(sum_rows, dy, bias.gradient)
                if dy.nbytes <= _FEW_BYTES
                else partial(_ones(len(dy), dy.dtype).dot, dy, bias.gradient),
            ],
        )

    def bind_borrowed(self, rows: BorrowedRows, y: Array, dy: Array) -> Calls:
        """As `bind`, for a first layer that reads its input where it lies."""
        weights, bias = self.parameters["weights"], self.parameters["bias"]

        def forward() -> None:
            if isinstance(rows.matrix, np.ndarray):
                np.matmul(rows.matrix, weights.value, y)
            else:
                y[...] = rows.matrix @ weights.value
            add_to_rows(y, bias.value)

        def parameter_gradients() -> None:
            weights.gradient[...] = rows.matrix.T @ dy
            dy.sum(axis=0, out=bias.gradient)

        return Calls([forward], [], [parameter_gradients])
