"""Activations that learn their scale and position."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from fastact.nn.activations import ActivationLayer, Function, check_suits, resolve
from fastact.nn.initialization import variance_preserving_gain
from fastact.nn.layer import Array, Buffers, Calls, Parameter, Setup, Shape


class _Term:
    """a·f(b·(x − c)) on one layer's buffers."""

    def __init__(self, function: Any, parameters: Sequence[Parameter], x: Array, dy: Array):
        self.function = function
        self.a, self.b, self.c = parameters
        self.x, self.dy = x, dy
        self.shifted, self.argument, self.value, self.scratch = (np.empty_like(x) for _ in range(4))

    def forward(self, out: Array) -> None:
        np.subtract(self.x, self.c.value, out=self.shifted)
        np.multiply(self.shifted, self.b.value, out=self.argument)
        self.function(self.argument, out=self.value)
        np.multiply(self.value, self.a.value, out=out)

    def input_gradient(self, out: Array) -> None:
        self.function.backward(self.argument, self.dy, out=out)
        out *= self.a.value * self.b.value

    def parameter_gradients(self) -> None:
        a, b, c, slope = self.a, self.b, self.c, self.scratch
        self.function.backward(self.argument, self.dy, out=slope)
        a.gradient[...] = self._sum_of_products(self.dy, self.value)
        b.gradient[...] = a.value * self._sum_of_products(slope, self.shifted)
        c.gradient[...] = -a.value * b.value * slope.reshape(-1, *c.value.shape).sum(axis=0)

    def _sum_of_products(self, left: Array, right: Array) -> Any:
        shape = (-1, *self.a.value.shape)
        return np.einsum("i...,i...->...", left.reshape(shape), right.reshape(shape))


class Combined(ActivationLayer):
    """Σ aᵢ·fᵢ(bᵢ·(x − cᵢ)), which starts as the mean of the functions.

    The parameters are "a0", "b0", "c0", "a1" and so on: one value each, or one per channel.
    """

    def __init__(self, functions: Sequence[Function], *, per_channel: bool = False):
        if isinstance(functions, str) or not functions:
            raise ValueError(f"Combined takes a list of activations, not {functions!r}")
        self.functions = [resolve(function) for function in functions]
        for function in self.functions:
            if function.kind != "elementwise":
                raise ValueError(f"{function.name} is not element-wise, so it cannot be scaled")
        self.name = "+".join(function.name for function in self.functions)
        self.per_channel = per_channel

    def _names(self, term: int) -> list[str]:
        return [f"{letter}{term}" for letter in "abc"]

    def _arguments(self) -> str:
        return f"{self.functions}, per_channel={self.per_channel}"

    def gain(self) -> float:
        count = len(self.functions)
        return variance_preserving_gain(
            lambda z: sum(f(z) for f in self.functions) / count, self.name
        )

    def build(self, setup: Setup) -> Shape:
        for function in self.functions:
            check_suits(function, setup.input_shape)
        shape = setup.input_shape[-1:] if self.per_channel else ()
        count = len(self.functions)
        self.parameters = {
            name: Parameter(np.full(shape, start))
            for term in range(count)
            for name, start in zip(self._names(term), (1 / count, 1, 0), strict=True)
        }
        return setup.input_shape

    def bind(self, buffers: Buffers) -> Calls:
        x, y, dy, dx, _ = buffers
        first, *rest = terms = [
            _Term(function, [self.parameters[name] for name in self._names(term)], x, dy)
            for term, function in enumerate(self.functions)
        ]

        def forward() -> None:
            first.forward(y)
            for term in rest:
                term.forward(term.scratch)
                np.add(y, term.scratch, out=y)

        def input_gradient() -> None:
            first.input_gradient(dx)
            for term in rest:
                term.input_gradient(term.scratch)
                np.add(dx, term.scratch, out=dx)

        return Calls([forward], [input_gradient], [term.parameter_gradients for term in terms])


class Parametric(Combined):
    """a·f(b·(x − c)), which starts as f. The parameters are "a", "b" and "c"."""

    def __init__(self, function: Function, *, per_channel: bool = False):
        super().__init__([function], per_channel=per_channel)

    def _names(self, term: int) -> list[str]:
        return ["a", "b", "c"]

    def _arguments(self) -> str:
        return f"{self.functions[0]!r}, per_channel={self.per_channel}"
