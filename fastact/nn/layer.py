"""What a layer is: parameters, and calls bound to fixed buffers.

A network binds each layer once per batch size. A training step then only runs the bound calls, so
it allocates nothing and spends almost no time in Python.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

Array: TypeAlias = NDArray[Any]
Shape: TypeAlias = tuple[int, ...]
Call: TypeAlias = Callable[[], object]

CACHE_LINE = 64


def aligned_empty(shape: Shape, dtype: DTypeLike) -> Array:
    """`np.empty` on a cache line, which makes vector loads and stores cheaper."""
    storage = np.empty(math.prod(shape) * np.dtype(dtype).itemsize + CACHE_LINE, np.uint8)
    return np.ndarray(shape, dtype, storage, -storage.ctypes.data % CACHE_LINE)


def aligned_copy(array: Array) -> Array:
    result = aligned_empty(array.shape, array.dtype)
    result[...] = array
    return result


def all_finite(array: Array) -> bool:
    """`np.isfinite(array).all()` with no temporary of the array's size."""
    if array.dtype.kind != "f" or not array.size:
        return True
    if array.dtype == np.float16:
        # NumPy compares halves one by one. As integers, NaN lies beyond the infinity of its sign.
        return bool(array.view(np.int16).max() < 0x7C00 and array.view(np.uint16).max() < 0xFC00)
    if array.dtype.char in "fd" and array.dtype.isnative and array.flags.forc:
        # BLAS reads fastest. Only overflow makes it raise a false alarm.
        flat = array.ravel("K")
        with np.errstate(all="ignore"):
            if math.isfinite(flat.dot(flat)):
                return True
    return math.isfinite(array.min()) and math.isfinite(array.max())


def positive_integer(name: str, value: object) -> int:
    if isinstance(value, bool) or not isinstance(value, int | np.integer) or value < 1:
        raise ValueError(f"{name} must be a positive integer, not {value!r}")
    return int(value)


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
