"""What a layer is: parameters, and calls bound to fixed buffers.

A network binds each layer once per batch size. A training step then only runs the bound calls, so
it allocates nothing and spends almost no time in Python.
"""

from __future__ import annotations

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastact.nn.checks import load_into

Array: TypeAlias = NDArray[Any]
Shape: TypeAlias = tuple[int, ...]
Call: TypeAlias = Callable[[], object]


class Parameter:
    """A learned array. In a network, `value` and `gradient` are views of its two flat vectors.

    Assigning to either then copies the numbers in. `decays` puts the array under the L2 penalty.
    Training keeps it at or above `minimum`.
    """

    value: Array
    gradient: Array
    decays: bool
    minimum: float | None
    #: The flat vector that `value` is a view of, once a network has taken the parameter.
    home: Array | None = None

    def __init__(self, initial: ArrayLike, *, decays: bool = False, minimum: float | None = None):
        value = np.asarray(initial)
        vars(self).update(
            value=value, gradient=np.empty(value.shape), decays=decays, minimum=minimum
        )

    def __setattr__(self, name: str, value: Any) -> None:
        if self.home is not None and name in ("value", "gradient"):
            load_into(getattr(self, name), value, f"a parameter's {name}", finite=name == "value")
        else:
            super().__setattr__(name, value)

    def move_into(self, values: Array, gradients: Array, start: int) -> None:
        """Become views of these flat vectors, from `start` on."""
        shape, part = np.shape(self.value), slice(start, start + np.size(self.value))
        value, gradient = values[part].reshape(shape), gradients[part].reshape(shape)
        value[...] = self.value
        vars(self).update(value=value, gradient=gradient, home=values)

    def __copy__(self) -> Parameter:
        return copy.deepcopy(self)

    def __reduce__(self) -> tuple[Callable[[Array], Parameter], tuple[Array]]:
        return partial(Parameter, decays=self.decays, minimum=self.minimum), (self.value,)


class Setup(NamedTuple):
    """What a layer needs to create its parameters."""

    input_shape: Shape  #: of one sample, channels last
    rng: np.random.Generator
    gain: float  #: the weight scale that suits the next activation


class Buffers(NamedTuple):
    """A layer's C-contiguous arrays for one batch size. The batch is the first axis."""

    x: Array
    y: Array
    dy: Array  #: gradient of the loss with respect to y
    dx: Array
    training: bool


class Calls(NamedTuple):
    """A layer's work on its buffers.

    `forward` writes y. After it, `input_gradient` writes dx and `parameter_gradients` overwrites
    each parameter's gradient. Either may be skipped, and neither changes x, y or dy.
    """

    forward: Sequence[Call]
    input_gradient: Sequence[Call]
    parameter_gradients: Sequence[Call] = ()


class Layer(ABC):
    """One stage of a network. Scratch arrays belong in `bind`, so that a layer stays picklable."""

    #: By name; set in `build`.
    parameters: dict[str, Parameter]
    #: Whether `forward` still works when y is x, which saves a buffer in inference.
    in_place = False

    def build(self, setup: Setup) -> Shape:
        """Create `parameters`, if any, and return the shape of one output sample."""
        return setup.input_shape

    @abstractmethod
    def bind(self, buffers: Buffers) -> Calls:
        """Return the calls that do this layer's work on `buffers`."""

    def gain(self) -> float | None:
        """The scale that this layer asks of the weights before it; None leaves it to the next."""
        return None
