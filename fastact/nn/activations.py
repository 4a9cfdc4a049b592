"""Activations as layers: fixed, with learned parameters, randomised and gated."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from types import MappingProxyType
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

import fastact as fa
from fastact.nn.derivatives import check_derivative
from fastact.nn.initialization import variance_preserving_gain
from fastact.nn.layer import Array, Buffers, Calls, Layer, Parameter, Setup, Shape

Pair: TypeAlias = tuple[Callable[[Array], ArrayLike], Callable[[Array], ArrayLike]]
#: A name, an activation, or a user's (value, derivative).
Function: TypeAlias = "str | fa.Activation | Pair"

# What a norm's None stands for.
_NEUTRAL = {"weight": 1.0, "bias": 0.0}
# These divide by their parameter, so training must keep it away from zero.
_MINIMA = {"softplus": {"beta": 1e-2}, "celu": {"alpha": 1e-2}}


class UserFunction:
    """A (value, derivative) pair, called like a catalogue entry."""

    kind, family = "elementwise", "custom"

    def __init__(self, pair: Pair):
        self.value, self.derivative = pair
        self.name = getattr(self.value, "__name__", "custom")
        check_derivative(self.name, self, self.derivative)

    def __repr__(self) -> str:
        return f"<{self.name} with its derivative>"

    def __call__(self, x: Array, out: Array | None = None) -> Array:
        if out is None:
            out = np.empty_like(x)
        out[...] = self.value(x)
        return out

    def backward(self, x: Array, dy: Array, out: Array) -> None:
        np.multiply(dy, self.derivative(x), out=out)


def is_pair(candidate: object) -> bool:
    """Two catalogue entries are two activations, not a value and its derivative."""
    return (
        isinstance(candidate, tuple)
        and len(candidate) == 2
        and all(map(callable, candidate))
        and not isinstance(candidate[1], fa.Activation)
    )


def built_in_name(function: Any) -> str:
    """Its name in the catalogue, or "" for a user's own, which may bear any name."""
    return "" if function.family in ("defined", "custom") else str(function.name)


def _check_samples_stay_apart(function: Any, batch_axis: int) -> None:
    axis = function.defaults.get("axis", 1)
    if axis is None or batch_axis in (axis if isinstance(axis, tuple) else [axis]):
        raise ValueError(f"{function!r} would mix the samples of a batch, which lie along axis 0")


def check_suits(function: Any, shape: Shape) -> None:
    """Refuse bound parameters that reach beyond one sample of this shape."""
    if not isinstance(function, fa.Activation):
        return
    _check_samples_stay_apart(function, -1 - len(shape))
    for name, value in function.defaults.items():
        if isinstance(value, np.ndarray):
            sizes = zip(value.shape[::-1], (1, *shape)[::-1], strict=False)
            if value.ndim > 1 + len(shape) or any(size not in (1, full) for size, full in sizes):
                raise ValueError(
                    f"{function.name}'s {name} has shape {value.shape}, "
                    f"which does not fit one sample of shape {shape}"
                )


def resolve(function: Any) -> Any:
    """The catalogue entry, or its likeness, that a `Function` stands for."""
    if isinstance(function, str | fa.Activation):
        entry = fa.get(function)
        if hasattr(entry, "with_grad"):
            raise ValueError(f"{entry.name} is a loss, so it cannot be a layer")
        if entry.operands[-1].extent == "per_row":
            raise ValueError(f"{entry.name} reduces a row to one number, so it cannot be a layer")
        _check_samples_stay_apart(entry, 0)
        return entry
    if isinstance(function, UserFunction):
        return function
    if is_pair(function):
        return UserFunction(function)
    raise TypeError(
        "an activation is a name, one of fastact's, a formula given to fastact.define, or a tuple "
        f"of two functions (value, derivative), not {function!r}"
    )


def _gain_of(function: Any) -> float:
    return (
        variance_preserving_gain(function, function.name) if function.kind == "elementwise" else 1.0
    )


class ActivationLayer(Layer):
    """A layer that applies an activation."""

    name: str
    #: How many input channels make one output channel.
    inputs_per_output = 1

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._arguments()})"

    def _arguments(self) -> str:
        return repr(self.name)

    def curve(self, x: ArrayLike) -> Array:
        """The present shape at the points `x`: one column, or one per channel if they differ."""
        values = [parameter.value for parameter in getattr(self, "parameters", {}).values()]
        functions = getattr(self, "functions", None) or [getattr(self, "function", None)]
        bound = [value for it in functions for value in getattr(it, "defaults", {}).values()]
        arrays = [it for it in (*values, *bound) if isinstance(it, np.ndarray) and it.ndim]
        channels = max((array.shape[-1] for array in arrays), default=1)
        points = np.asarray(x, values[0].dtype if values else np.float64)
        grid = np.repeat(points.reshape(-1, 1), channels, axis=1)
        y, dy, dx = (np.empty_like(grid) for _ in range(3))
        for call in self.bind(Buffers(grid, y, dy, dx, training=False)).forward:
            call()
        return y


class Fixed(ActivationLayer):
    """An element-wise activation, or a row-wise one over the last axis, with nothing to learn."""

    in_place = True

    def __init__(self, function: Function):
        self.function = resolve(function)
        self.name = self.function.name
        if is_gate(self.function):
            raise ValueError(f"{self.name} halves its input: write Gated({self.name!r})")

    def _arguments(self) -> str:
        return repr(self.function)

    def gain(self) -> float:
        return _gain_of(self.function)

    def build(self, setup: Setup) -> Shape:
        check_suits(self.function, setup.input_shape)
        return setup.input_shape

    def bind(self, buffers: Buffers) -> Calls:
        x, y, dy, dx, _ = buffers
        function = self.function
        if hasattr(function, "backward_from_output"):
            backward, point = function.backward_from_output, y
        else:
            backward, point = function.backward, x
        # A lambda passes a keyword faster than a partial does.
        return Calls([lambda: function(x, out=y)], [lambda: backward(point, dy, out=dx)])


class Learnable(ActivationLayer):
    """An activation whose parameters are learned: one value each, or one per channel.

    They start from the activation's defaults, or from the values given to `with_params`. `only`
    names those to learn, if not all. `minimum` maps a name to the least value that it may take.
    """

    in_place = True
    only: tuple[str, ...] = ()
    minimum: Mapping[str, float] = MappingProxyType({})

    def __init__(
        self,
        function: str | fa.Activation,
        *,
        per_channel: bool = False,
        only: str | Sequence[str] | None = None,
        minimum: Mapping[str, float] | None = None,
    ):
        self.function = resolve(function)
        self.name = self.function.name
        learnable = getattr(self.function, "learnable", ())
        if not learnable:
            choices = ", ".join(name for name, entry in fa.catalog.items() if entry.learnable)
            raise ValueError(
                f"{self.name} has no parameter to learn; give it a scale and a position with "
                f"Parametric, or use one of {choices}"
            )
        chosen = learnable if only is None else [only] if isinstance(only, str) else list(only)
        if not chosen or set(chosen) - set(learnable):
            raise ValueError(f"only must name some of {', '.join(learnable)}, not {only!r}")
        if set(chosen) != set(learnable):
            self.only = tuple(name for name in learnable if name in chosen)
        self.minimum = {name: float(least) for name, least in (minimum or {}).items()}
        starts = self._starts()
        for name, least in self.minimum.items():
            if name not in starts or not np.all(starts[name] >= least):
                raise ValueError(f"{self.name} learns no {name} that starts at or above {least}")
        for name, start in starts.items():
            if not np.isfinite(start).all():
                raise ValueError(f"{name} starts at {start}, so it cannot be learned; use only=")
        self.per_channel = per_channel or any(map(np.ndim, starts.values()))

    def _starts(self) -> dict[str, Any]:
        given = {name: it for name, it in self.function.defaults.items() if it is not None}
        starts = _NEUTRAL | given
        return {name: starts[name] for name in self.only or self.function.learnable}

    def options(self) -> str:
        """`only` and `minimum` as they are written in a call, where they were given."""
        given = {"only": self.only, "minimum": self.minimum}
        return "".join(f", {name}={value}" for name, value in given.items() if value)

    def _arguments(self) -> str:
        return f"{self.function!r}, per_channel={self.per_channel}{self.options()}"

    def gain(self) -> float:
        return _gain_of(self.function)

    def build(self, setup: Setup) -> Shape:
        check_suits(self.function, setup.input_shape)
        shape = setup.input_shape[-1:] if self.per_channel else ()
        minima = {**_MINIMA.get(built_in_name(self.function), {}), **self.minimum}
        self.parameters = {
            name: Parameter(np.broadcast_to(start, shape), minimum=minima.get(name))
            for name, start in self._starts().items()
        }
        return setup.input_shape

    def bind(self, buffers: Buffers) -> Calls:
        x, y, dy, dx, _ = buffers
        values = {name: parameter.value for name, parameter in self.parameters.items()}

        def parameter_gradients() -> None:
            gradients = self.function.param_grads(x, dy, **values)
            for name, parameter in self.parameters.items():
                parameter.gradient[...] = gradients[name]

        return Calls(
            [partial(self.function, x, out=y, **values)],
            [partial(self.function.backward, x, dy, out=dx, **values)],
            [parameter_gradients],
        )


class RReLU(ActivationLayer):
    """A leaky rectifier with slopes drawn from [lower, upper] in training, and their mean after."""

    name = "rrelu"
    in_place = True
    #: What applies the slopes in training.
    rectifier: Any = fa.prelu

    def __init__(self, lower: float = 1 / 8, upper: float = 1 / 3):
        self._inference = Fixed(fa.rrelu.with_params(lower=lower, upper=upper))

    def _arguments(self) -> str:
        return "{lower}, {upper}".format_map(self._inference.function.defaults)

    def gain(self) -> float:
        return self._inference.gain()

    def build(self, setup: Setup) -> Shape:
        self.rng = np.random.default_rng(setup.rng.integers(2**63))
        return setup.input_shape

    def bind(self, buffers: Buffers) -> Calls:
        if not buffers.training:
            return self._inference.bind(buffers)
        x, y, dy, dx, _ = buffers
        slopes = np.empty_like(x)
        sample = self._inference.function.sample
        return Calls(
            [
                lambda: np.copyto(slopes, sample(x.shape, self.rng)),
                partial(self.rectifier, x, alpha=slopes, out=y),
            ],
            [partial(self.rectifier.backward, x, dy, alpha=slopes, out=dx)],
        )


def is_gate(function: Any) -> bool:
    return bool(function.family == "gated")


class Gated(ActivationLayer):
    """glu, or reglu, geglu or swiglu with the first half of the channels as the gate."""

    inputs_per_output = 2

    def __init__(self, function: str | fa.Activation):
        self.function = resolve(function)
        self.name = self.function.name
        if not is_gate(self.function):
            raise ValueError(f"{self.name} is not a gated activation")

    def gain(self) -> float:
        return 1.0

    def build(self, setup: Setup) -> Shape:
        check_suits(self.function, setup.input_shape)
        *leading, channels = setup.input_shape
        if self.function.defaults.get("axis", -1) not in (-1, len(setup.input_shape)):
            raise ValueError(f"as a layer, {self.name} halves the channels, which are axis -1")
        if channels % 2:
            raise ValueError(f"{self.name} needs an even number of channels, not {channels}")
        return (*leading, channels // 2)

    def bind(self, buffers: Buffers) -> Calls:
        x, y, dy, dx, _ = buffers
        halved = self.function.kind == "gated"
        inputs = np.split(x, 2, axis=-1) if halved else [x]
        gradients = tuple(np.split(dx, 2, axis=-1)) if halved else dx
        return Calls(
            [partial(self.function, *inputs, out=y)],
            [partial(self.function.backward, *inputs, dy, out=gradients)],
        )
