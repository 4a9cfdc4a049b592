"""The convolutional layer: patches and a matrix product."""

from __future__ import annotations

import math
from functools import partial

import numpy as np

from fastact.nn._images import gather_patches, scatter_patches
from fastact.nn.checks import positive_integer
from fastact.nn.images import window_positions
from fastact.nn.initialization import Init, initial_weights
from fastact.nn.layer import Array, Buffers, Calls, Layer, Parameter, Setup, Shape
from fastact.nn.memory import aligned_empty

# Patches are size² times as large as their images. Unfolding a few images at a time, and again for
# the gradient, keeps them in cache. More rows than this make the products no more efficient.
_PATCH_VALUES = 200_000
_PATCH_ROWS = 1024


class Conv2D(Layer):
    """Cross-correlation of (height, width, channels) images with size × size filters, plus a bias.

    `padding` adds that many zeros on each side. The weights have the shape
    (size, size, channels, filters), as in Keras.
    """

    def __init__(
        self, filters: int, size: int = 3, *, stride: int = 1, padding: int = 0, init: Init = "auto"
    ):
        if not isinstance(padding, int | np.integer) or padding < 0:
            raise ValueError(f"padding must be a number of pixels, not {padding!r}")
        self.filters = positive_integer("the number of filters", filters)
        self.size = positive_integer("a filter's size", size)
        self.stride = positive_integer("stride", stride)
        self.padding = int(padding)
        self.init = init

    def __repr__(self) -> str:
        return f"Conv2D({self.filters}, {self.size}, stride={self.stride}, padding={self.padding})"

    def build(self, setup: Setup) -> Shape:
        positions = window_positions(self, setup.input_shape, self.size, self.stride, self.padding)
        channels, area = setup.input_shape[-1], self.size**2
        shape = (self.size, self.size, channels, self.filters)
        weights = initial_weights(self.init, shape, area * channels, area * self.filters, setup)
        self.parameters = {
            "weights": Parameter(weights, decays=True),
            "bias": Parameter(np.zeros(self.filters)),
        }
        return (*positions, self.filters)

    def bind(self, buffers: Buffers) -> Calls:
        x, y, dy, dx, _ = buffers
        pad, crop = [], []
        if margin := self.padding:
            x = np.pad(np.zeros_like(x), [(0, 0), (margin, margin), (margin, margin), (0, 0)])
            dx = np.empty_like(x)
            inside = np.s_[:, margin:-margin, margin:-margin]
            pad = [partial(np.copyto, x[inside], buffers.x)]
            crop = [partial(np.copyto, buffers.dx, dx[inside])]
        product = _PatchProduct(self, x, y, dy, dx)
        return Calls(
            [*pad, product.forward], [product.input_gradient, *crop], [product.parameter_gradients]
        )


class _PatchProduct:
    """A convolution without padding on one batch's buffers.

    Each patch ends in a 1 and the matrix in the bias, so the products also add and sum that.
    """

    def __init__(self, layer: Conv2D, x: Array, y: Array, dy: Array, dx: Array):
        self.window = (layer.size, layer.stride)
        weights, self.bias = layer.parameters["weights"], layer.parameters["bias"]
        self.weights = weights.value.reshape(-1, layer.filters)
        self.weights_gradient = weights.gradient.reshape(self.weights.shape)
        self.matrix = aligned_empty((len(self.weights) + 1, layer.filters), x.dtype)
        rows, width = math.prod(y.shape[1:3]), len(self.matrix)
        count = max(1, min(len(x), min(_PATCH_ROWS, _PATCH_VALUES // width) // rows))
        scratch = aligned_empty((count * rows * width,), x.dtype)

        def parts(images: Array, outputs: Array, width: int) -> list[tuple[Array, Array, Array]]:
            """Some images, their outputs with a row per patch, and room for their patches."""
            starts = range(count, len(images), count)
            return [
                (
                    some,
                    their.reshape(-1, layer.filters),
                    scratch[: len(some) * rows * width].reshape(-1, width),
                )
                for some, their in zip(
                    np.split(images, starts), np.split(outputs, starts), strict=True
                )
            ]

        self.forward_parts = parts(x, y, width)
        self.parameter_parts = parts(x, dy, width)
        self.input_parts = parts(dx, dy, width - 1)

    def forward(self) -> None:
        self.matrix[:-1], self.matrix[-1] = self.weights, self.bias.value
        for x, y, patches in self.forward_parts:
            gather_patches(x, *self.window, patches)
            np.matmul(patches, self.matrix, out=y)

    def parameter_gradients(self) -> None:
        total = np.zeros_like(self.matrix)
        for x, dy, patches in self.parameter_parts:
            gather_patches(x, *self.window, patches)
            total += np.matmul(patches.T, dy, out=self.matrix)
        self.weights_gradient[...], self.bias.gradient[...] = total[:-1], total[-1]

    def input_gradient(self) -> None:
        for dx, dy, patches in self.input_parts:
            np.matmul(dy, self.weights.T, out=patches)
            scatter_patches(patches, *self.window, dx)
