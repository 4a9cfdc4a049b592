"""Layers without parameters for channels-last images."""

from __future__ import annotations

import math
from functools import partial

import numpy as np

from fastact.nn._images import max_pool, max_unpool
from fastact.nn.checks import positive_integer
from fastact.nn.layer import Buffers, Calls, Layer, Setup, Shape
from fastact.nn.memory import aligned_empty


def window_positions(
    layer: Layer, shape: Shape, size: int, stride: int, padding: int = 0
) -> tuple[int, int]:
    """How many rows and columns of windows fit in an image of `shape`."""
    if len(shape) != 3:
        raise ValueError(f"{layer!r} needs images of shape (height, width, channels), not {shape}")
    height, width = (length + 2 * padding for length in shape[:2])
    if size > min(height, width):
        raise ValueError(f"the window of {layer!r} is larger than its {shape[0]}×{shape[1]} input")
    return (height - size) // stride + 1, (width - size) // stride + 1


class MaxPool2D(Layer):
    """The maximum of each size × size tile. Rows and columns left over are dropped.

    In a tie the first pixel takes the whole gradient, as in PyTorch.
    """

    def __init__(self, size: int = 2):
        self.size = positive_integer("a pool's size", size)

    def __repr__(self) -> str:
        return f"MaxPool2D({self.size})"

    def build(self, setup: Setup) -> Shape:
        shape = setup.input_shape
        return (*window_positions(self, shape, self.size, self.size), shape[-1])

    def bind(self, buffers: Buffers) -> Calls:
        x, y, dy, dx, _ = buffers
        winners = aligned_empty(y.shape, np.int32)
        return Calls(
            [partial(max_pool, x, self.size, y, winners)],
            [partial(max_unpool, dy, winners, self.size, dx)],
        )


class Flatten(Layer):
    """Each sample as one row, in C order."""

    def __repr__(self) -> str:
        return "Flatten()"

    def build(self, setup: Setup) -> Shape:
        return (math.prod(setup.input_shape),)

    def bind(self, buffers: Buffers) -> Calls:
        x, y, dy, dx, _ = buffers
        return Calls(
            [partial(np.copyto, y, x.reshape(y.shape))],
            [partial(np.copyto, dx, dy.reshape(dx.shape))],
        )
