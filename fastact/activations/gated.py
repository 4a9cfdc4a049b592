"""Gated linear units: an activation of one array times another."""

from __future__ import annotations

from fastact._api.activation import INF, Curve, Definition
from fastact._api.elementwise import Gated
from fastact._api.forms import BUILT_IN_FORMS
from fastact._api.rowwise import Axis, rowwise

__all__ = ["geglu", "geglu_tanh", "glu", "reglu", "swiglu"]

FAMILY = "gated"
UNBOUNDED = Curve(-INF, INF, monotonic=False)
BACKWARD = """Return (dgate, dvalue) from one pass, in the shape that the three broadcast to.

out: a tuple of two arrays."""


def _gated(name: str, gate: str, summary: str, example: str) -> Gated:
    formula = f"{gate}(gate)·value"
    doc = f"""{summary}: {formula}.

    gate and value broadcast, and may be the two halves of one array, which are not copied.

    >>> {name}([-1.0, 2.0], [3.0, 3.0]).round(4).tolist()
    {example}
    """
    forms, docs = BUILT_IN_FORMS[name], {"backward": BACKWARD}
    gradients = f"(dy·{gate}′(gate)·value, dy·{gate}(gate))"
    definition = Definition(name, formula, FAMILY, doc, {}, UNBOUNDED, forms, method_docs=docs)
    return Gated(definition._replace(derivative_formula=gradients))


reglu = _gated("reglu", "relu", "The unit gated by relu", "[0.0, 6.0]")
geglu = _gated("geglu", "gelu", "The unit gated by the exact gelu", "[-0.476, 5.8635]")
geglu_tanh = _gated("geglu_tanh", "gelu_tanh", "The unit gated by gelu_tanh", "[-0.4764, 5.8638]")
swiglu = _gated("swiglu", "swish", "The unit gated by swish", "[-0.8068, 5.2848]")


@rowwise(
    "first half·σ(second half)",
    FAMILY,
    derivative_formula="dy·σ(b), then dy·a·σ(b)σ(−b), for the halves a and b",
    backward="Return the gradient for the whole of x, given dy in the shape of the result.",
)
def glu(axis: Axis = -1, *, out: object = None) -> Curve:
    """The gated linear unit: the first half of x along an axis, times σ(the second half).

    This is the convention of PyTorch, JAX and Keras. The other gated units take two arrays.

    axis: the axis to halve, which must have an even length.

    >>> glu([3.0, 0.0])
    array([1.5])
    """
    return UNBOUNDED
