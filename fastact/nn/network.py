"""A sequence of layers over one flat parameter vector."""

from __future__ import annotations

import copy
import math
import sys
from collections.abc import Sequence
from functools import partial
from itertools import accumulate
from typing import Any, Self

import numpy as np
from numpy.typing import DTypeLike

from fastact.nn.builders import ActivationLike, activation_layer
from fastact.nn.checks import load_into, positive_integer
from fastact.nn.dense import BorrowedRows, Dense
from fastact.nn.layer import Array, Buffers, Call, Calls, Layer, Parameter, Setup, Shape
from fastact.nn.memory import aligned_empty

# Inference works on batches of about this many values a layer, which stay in cache.
_INFERENCE_VALUES = 2**15
_MIN_INFERENCE_ROWS = 32


def is_sparse(data: object) -> bool:
    """A sparse matrix can exist only if its owner has imported SciPy."""
    sparse = sys.modules.get("scipy.sparse")
    return sparse is not None and bool(sparse.issparse(data))


class Chain:
    """Built layers applied in order, wherever their parameters lie. It can only predict."""

    def __init__(self, layers: list[Layer], shapes: list[Shape], dtype: DTypeLike):
        self.layers = layers
        #: Of one sample: the input, then each layer's output.
        self.shapes = shapes
        self.dtype = np.dtype(dtype)
        self._size = sum(it.value.size for layer in layers for it in layer.parameters.values())

    def check_inputs(self, inputs: Any) -> Any:
        """`inputs` as an array or CSR matrix of real samples, in its own dtype."""
        data = inputs.tocsr() if is_sparse(inputs) else np.asarray(inputs)
        if data.dtype.kind not in "biuf":
            raise TypeError(f"inputs must be real numbers, not {data.dtype}")
        if data.shape[1:] != self.shapes[0]:
            expected = ", ".join(map(str, self.shapes[0]))
            raise ValueError(f"inputs must have shape (samples, {expected}), not {data.shape}")
        return data

    def inference_batches(self, inputs: Any, samples: int) -> list[slice]:
        """Slices over `samples` rows like those of `inputs`, short enough to bound the memory."""
        widest = max(map(math.prod, self.shapes[1:] if is_sparse(inputs) else self.shapes))
        # BLAS repacks the weights for each product, so large ones need longer batches.
        rows = max(_MIN_INFERENCE_ROWS, max(_INFERENCE_VALUES, 4 * self._size) // widest)
        return [slice(start, min(start + rows, samples)) for start in range(0, samples, rows)]

    def predict(self, inputs: Any) -> Array:
        """The last layer's outputs. Safe to call from several threads at once."""
        data = self.check_inputs(inputs)
        samples = data.shape[0]
        result = np.empty((samples, *self.shapes[-1]), self.dtype)
        if not samples:
            return result
        # Batches of one length share one workspace; the last may overlap the one before.
        rows = math.ceil(samples / len(self.inference_batches(data, samples)))
        borrow = is_sparse(data) or (data.ndim == 2 and type(self.layers[0]) is Dense)
        work = Workspace(self, rows, borrow=borrow, forward_only=True)
        for start in (*range(0, samples - rows, rows), samples - rows):
            work.load(data if rows == samples else data[start : start + rows])
            for call in work.forward:
                call()
            result[start : start + rows] = work.outputs[-1]
        return result


def _own_state(chain: Chain) -> dict[str, Any]:
    """All but what linking the parameters works out again."""
    derived = ("values", "gradients", "decaying", "constraints", "_size")
    return {name: value for name, value in vars(chain).items() if name not in derived}


class Network(Chain):
    """Layers applied in order. Anything in `layers` that is not a layer names an activation.

    `input_shape` is that of one sample, channels last. `values` holds every parameter and
    `gradients` every gradient; the first `decaying` entries are those under the L2 penalty.
    Assigning to either copies the numbers in. A copy of a network shares nothing with it.
    """

    values: Array
    gradients: Array

    def __init__(
        self,
        layers: Sequence[Layer | ActivationLike],
        input_shape: int | Shape,
        *,
        dtype: DTypeLike = np.float32,
        seed: int | np.random.Generator | None = None,
    ):
        self.dtype = np.dtype(dtype)
        if self.dtype not in (np.float32, np.float64):
            raise ValueError(f"a network computes in float32 or float64, not {self.dtype}")
        self.layers = [it if isinstance(it, Layer) else activation_layer(it) for it in layers]
        if not self.layers:
            raise ValueError("a network needs at least one layer")
        sizes = input_shape if isinstance(input_shape, Sequence) else (input_shape,)
        self.shapes = [tuple(positive_integer("an input size", size) for size in sizes)]
        self._build(np.random.default_rng(seed))
        self._link()

    def _build(self, rng: np.random.Generator) -> None:
        gains = [layer.gain() for layer in self.layers]
        for index, layer in enumerate(self.layers):
            if hasattr(layer, "parameters"):
                raise ValueError(f"{layer!r} is already part of a network; make a new one")
            layer.parameters = {}
            gain = next((gain for gain in gains[index + 1 :] if gain is not None), 1.0)
            self.shapes.append(layer.build(Setup(self.shapes[-1], rng, gain)))

    def _link(self) -> None:
        """Make every parameter a view of the flat vectors."""
        parameters = self.parameters
        *starts, self._size = accumulate((it.value.size for it in parameters), initial=0)
        self.values, self.gradients = (aligned_empty((self._size,), self.dtype) for _ in range(2))
        self.gradients.fill(0)
        self.decaying = sum(parameter.value.size for parameter in parameters if parameter.decays)
        for parameter, start in zip(parameters, starts, strict=True):
            parameter.move_into(self.values, self.gradients, start)
        #: Calls that bring each parameter back within its bound after a step.
        self.constraints: list[Call] = [
            partial(np.maximum, parameter.value, parameter.minimum, out=parameter.value)
            for parameter in parameters
            if parameter.minimum is not None
        ]

    @classmethod
    def copy_of(cls, chain: Chain) -> Self:
        """A network with copies of these layers and their parameters."""
        network = cls.__new__(cls)
        network.__setstate__(copy.deepcopy(_own_state(chain)))
        return network

    def __copy__(self) -> Self:
        # Layers can be views of one network's vectors only, so they cannot be shared.
        return self.copy_of(self)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in ("values", "gradients") and name in vars(self):
            load_into(getattr(self, name), value, f"a network's {name}", finite=name == "values")
        else:
            super().__setattr__(name, value)

    def __getstate__(self) -> dict[str, Any]:
        return _own_state(self)

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self._link()

    def __repr__(self) -> str:
        return f"Network({self.layers}, input_shape={self.shapes[0]})"

    @property
    def parameters(self) -> list[Parameter]:
        """In their order in `values`."""
        every = [parameter for layer in self.layers for parameter in layer.parameters.values()]
        return sorted(every, key=lambda parameter: not parameter.decays)

    def check_linked(self) -> None:
        """Refuse a layer or parameter that was swapped in, since training would never move it."""
        for layer in self.layers:
            parameters = getattr(layer, "parameters", None)
            if parameters is None or any(it.home is not self.values for it in parameters.values()):
                raise ValueError(
                    f"{layer!r} or a parameter of it was put in after the network was made. "
                    "Assign to the parameter's value instead, or make a new network"
                )


class Workspace:
    """A network's buffers for one batch size, and its layers' calls on them.

    Layer i reads `outputs[i]` and writes `outputs[i + 1]`, so `outputs[0]` is the input and an
    activation's `outputs[i]` are its pre-activations. `gradients[i]` goes with `outputs[i]`.

    With `borrow`, which sparse inputs need, the first layer reads each batch where it lies.
    With `forward_only`, buffers are shared wherever the last layer's outputs allow it.
    """

    def __init__(
        self,
        network: Chain,
        rows: int,
        *,
        training: bool = False,
        borrow: bool = False,
        forward_only: bool = False,
    ):
        self.rows = rows
        input_shape = (0,) if borrow else network.shapes[0]
        self.outputs = outputs = [aligned_empty((rows, *input_shape), network.dtype)]
        for layer, shape in zip(network.layers, network.shapes[1:], strict=True):
            shared = forward_only and layer.in_place
            outputs.append(outputs[-1] if shared else aligned_empty((rows, *shape), network.dtype))
        self.gradients = [
            array if forward_only else aligned_empty(array.shape, array.dtype) for array in outputs
        ]
        self._borrowed = BorrowedRows() if borrow else None
        self._calls = [self._bind(i, layer, training) for i, layer in enumerate(network.layers)]
        self.forward = [call for calls in self._calls for call in calls.forward]

    def _bind(self, index: int, layer: Layer, training: bool) -> Calls:
        x, y = self.outputs[index : index + 2]
        dx, dy = self.gradients[index : index + 2]
        if index > 0 or self._borrowed is None:
            return layer.bind(Buffers(x, y, dy, dx, training))
        if not isinstance(layer, Dense) or y.ndim != 2:
            raise TypeError(f"sparse inputs need a Dense first layer, not {layer!r}")
        return layer.bind_borrowed(self._borrowed, y, dy)

    def load(self, inputs: Any) -> None:
        if self._borrowed is None:
            self.outputs[0][...] = inputs
        else:
            scattered = isinstance(inputs, np.ndarray) and not inputs.flags.forc
            self._borrowed.matrix = inputs.astype(self.outputs[0].dtype, copy=scattered)

    def backward(self, *, to_parameters: bool, to_input: bool) -> list[Call]:
        """The calls that carry `gradients[-1]` back."""
        if to_input and self._borrowed is not None:
            raise TypeError("gradients with respect to the input need dense inputs")
        result: list[Call] = []
        for index, calls in reversed(list(enumerate(self._calls))):
            if to_parameters:
                result += calls.parameter_gradients
            if to_input or index > 0:
                result += calls.input_gradient
        return result
