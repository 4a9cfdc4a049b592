"""The fully connected layer."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from fastact.nn._steps import add_to_rows
from fastact.nn.initialization import Init, initial_weights
from fastact.nn.layer import Array, Buffers, Calls, Layer, Parameter, Setup, Shape, positive_integer


class SparseRows:
    """Holds the current batch of a SciPy sparse matrix, which cannot live in a fixed buffer."""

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
        x, y, dy, dx = (array.reshape(-1, array.shape[-1]) for array in buffers[:4])
        return Calls(
            [partial(x.dot, weights.value, y), partial(add_to_rows, y, bias.value)],
            [partial(dy.dot, weights.value.T, dx)],
            [
                partial(x.T.dot, dy, weights.gradient),
                partial(np.ones(len(dy), dy.dtype).dot, dy, bias.gradient),
            ],
        )

    def bind_sparse(self, rows: SparseRows, y: Array, dy: Array) -> Calls:
        """As `bind`, for a first layer whose input is sparse."""
        weights, bias = self.parameters["weights"], self.parameters["bias"]
        return Calls(
            [lambda: np.add(rows.matrix @ weights.value, bias.value, out=y)],
            [],
            [
                lambda: np.copyto(weights.gradient, rows.matrix.T @ dy),
                partial(np.sum, dy, axis=0, out=bias.gradient),
            ],
        )
