"""What a layer is: parameters, and calls bound to fixed buffers.

A network binds each layer once per batch size. A training step then only runs the bound calls, so
it allocates nothing and spends almost no time in Python.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = NDArray[Any]
Shape: TypeAlias = tuple[int, ...]
Call: TypeAlias = Callable[[], object]


class Parameter:
    """A learned array. In a network, `value` and `gradient` are views of its two flat vectors.

    `decays` puts it under the L2 penalty. Training keeps it at or above `minimum`.
    """

    def __init__(self, initial: ArrayLike, *, decays: bool = False, minimum: float | None = None):
        self.value: Array = np.asarray(initial)
        self.gradient: Array = np.zeros(self.value.shape)
        self.decays = decays
        self.minimum = minimum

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
