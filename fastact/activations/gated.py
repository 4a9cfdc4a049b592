"""Gated linear units: an activation of one array times another."""

from __future__ import annotations

import inspect
import operator
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Self, Unpack

import numpy as np

from fastact._core import Form, result_dtype
from fastact.activations.base import INF, Activation, Curve, Definition
from fastact.activations.containers import RowCall, Span
from fastact.activations.elementwise import Options
from fastact.activations.forms import bind_kernel, signature_of

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

    from fastact.activations.rowwise_forms import Axis

__all__ = ["geglu", "geglu_tanh", "glu", "reglu", "swiglu"]

FAMILY = "gated"
UNBOUNDED = Curve(-INF, INF, monotonic=False)


class Gated(Activation, Form):
    kind = "gated"
    _backward: Form
    _gate_backward: Form
    _value_backward: Form

    def __init__(self, definition: Definition, bound: Mapping[str, Any] | None = None) -> None:
        Activation.__init__(self, definition, bound)
        bind_kernel(self, self, self.name, self.name, ("gate", "value"))
        for form in ("_backward", "_gate_backward", "_value_backward"):
            names = ("gate", "value", "dy")
            vars(self)[form] = Form(self.name + form, f"{self.name}.backward", names, {})

    if TYPE_CHECKING:

        def __call__(
            self, gate: ArrayLike, value: ArrayLike, **options: Unpack[Options]
        ) -> Any: ...

    @property
    def __signature__(self) -> inspect.Signature:
        return signature_of(("gate", "value"), {})

    def backward(
        self, gate: ArrayLike, value: ArrayLike, dy: ArrayLike, **options: Unpack[Options]
    ) -> tuple[Any, Any]:
        """Return (dgate, dvalue) from one pass, in the shape that the three broadcast to.

        out: a tuple of two arrays.
        """
        operands = (gate, value, dy)
        # Dask runs no foreign ufunc that has two outputs.
        if options.get("out") is None and any(
            hasattr(operand, "__dask_graph__") for operand in operands
        ):
            dgate = self._gate_backward(*operands, **options)
            return dgate, self._value_backward(*operands, **options)
        gradients: tuple[Any, Any] = self._backward(*operands, **options)
        return gradients


def _gated(name: str, gate: str, summary: str, example: str) -> Gated:
    formula = f"{gate}(gate)·value"
    doc = f"""{summary}: {formula}.

    gate and value broadcast, and may be the two halves of one array, which are not copied.

    >>> {name}([-1.0, 2.0], [3.0, 3.0]).round(4).tolist()
    {example}
    """
    return Gated(Definition(name, formula, FAMILY, doc, {}, UNBOUNDED))


reglu = _gated("reglu", "relu", "The unit gated by relu", "[0.0, 6.0]")
geglu = _gated("geglu", "gelu", "The unit gated by the exact gelu", "[-0.476, 5.8635]")
geglu_tanh = _gated("geglu_tanh", "gelu_tanh", "The unit gated by gelu_tanh", "[-0.4764, 5.8638]")
swiglu = _gated("swiglu", "swish", "The unit gated by swish", "[-0.8068, 5.2848]")

_GLU = Form("glu", "glu", ("gate", "value"), {})
_GLU_BACKWARD = Form("glu_backward", "glu.backward", ("gate", "value", "dy"), {})


class _Default(int):
    """Shows as a number in a signature, but can be told from one that was passed."""


_BOUND_AXIS = _Default(-1)


class Glu(Activation):
    kind = "rowwise"

    if TYPE_CHECKING:

        def with_params(self, axis: Axis = -1) -> Self: ...

    def __call__(self, x: ArrayLike, axis: Axis = _BOUND_AXIS, *, out: Any = None) -> Any:
        if type(x) is not np.ndarray:
            arguments = {"x": x, "axis": self._axis("glu", axis)}
            return RowCall("glu", self, arguments, {"x": Span.ENTRIES}, (Span.HALF,)).run(out)
        value, gate = self._halves("glu", x, axis)
        return _GLU(gate, value, out=out)

    @property
    def __signature__(self) -> inspect.Signature:
        return signature_of(("x",), self.defaults, options=False)

    def backward(
        self, x: ArrayLike, dy: ArrayLike, axis: Axis = _BOUND_AXIS, *, out: Any = None
    ) -> Any:
        """Return the gradient for the whole of x, given dy in the shape of the result."""
        label = "glu.backward"
        if type(x) is not np.ndarray or type(dy) not in (np.ndarray, float, int):
            arguments = {"x": x, "dy": dy, "axis": self._axis(label, axis)}
            spans = {"x": Span.ENTRIES, "dy": Span.HALF}
            return RowCall(label, self.backward, arguments, spans, (Span.ENTRIES,)).run(out)
        value, gate = self._halves(label, x, axis)
        if isinstance(out, tuple) and len(out) == 1:
            (out,) = out
        if out is None:
            out = np.empty_like(x, result_dtype(label, x, dy))
        elif not isinstance(out, np.ndarray) or out.shape != x.shape:
            raise ValueError(f"{label}: out must be an array of shape {x.shape}")
        dvalue, dgate = self._halves(label, out, axis)
        _GLU_BACKWARD(gate, value, dy, out=(dgate, dvalue))
        return out

    def _axis(self, label: str, axis: Any, named: bool = True) -> Any:
        """The axis in force. A labelled input may name it."""
        axis = self.defaults["axis"] if axis is _BOUND_AXIS else axis
        if type(axis) is int or (named and isinstance(axis, str)):
            return axis
        if np.ndim(axis) or not hasattr(axis, "__index__"):
            raise TypeError(
                f"{label}: axis must be an integer. glu splits one array in two; for separate "
                "arrays write a * sigmoid(b), or glu(np.concatenate([a, b], axis=-1))"
            )
        return operator.index(axis)

    def _halves(self, label: str, x: NDArray[Any], axis: Axis) -> tuple[NDArray[Any], NDArray[Any]]:
        axis = np.lib.array_utils.normalize_axis_index(
            self._axis(label, axis, False), x.ndim, label
        )
        half, odd = divmod(x.shape[axis], 2)
        if odd:
            raise ValueError(f"{label}: axis {axis} must have an even length, not {x.shape[axis]}")
        before = (slice(None),) * axis
        return x[(*before, slice(half))], x[(*before, slice(half, None))]


# Python puts these names in its errors about arguments.
Glu.__call__.__qualname__, Glu.backward.__qualname__ = "glu", "glu.backward"

glu = Glu(
    Definition(
        "glu",
        "first half·σ(second half)",
        FAMILY,
        """The gated linear unit: the first half of x along an axis, times σ(the second half).

    This is the convention of PyTorch, JAX and Keras. The other gated units take two arrays.

    axis: the axis to halve, which must have an even length.

    >>> glu([3.0, 0.0])
    array([1.5])
    """,
        {"axis": -1},
        UNBOUNDED,
    )
)
