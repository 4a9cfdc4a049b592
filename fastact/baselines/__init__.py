"""Each activation as a careful NumPy user would write it: what fastact is timed against.

The formulas are the fastest ordinary ones, in place and in the input's dtype. They take float32
and float64 arrays of ordinary values, and promise nothing about tails, infinities or bad input.

>>> import numpy as np
>>> from fastact import baselines
>>> baselines.get("relu")(np.array([-1.0, 2.0]))
array([0., 2.])
"""

import importlib.util
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

import fastact
from fastact.baselines import piecewise, rows, smooth
from fastact.baselines._arrays import Array, Out, into, positive_part

__all__ = ["Baseline", "find", "get"]

Formula = Callable[..., Any]
Forms = dict[str, Formula]


def _elementwise(value: Formula, slope: Formula, **others: Formula) -> Forms:
    """`slope` returns a new array, or a boolean mask."""

    def derivative(x: Array, *, out: Out = None, **parameters: Any) -> Array:
        t: Array = slope(x, **parameters)
        return t.astype(x.dtype, copy=False) if out is None else piecewise.linear(t, out=out)

    def backward(x: Array, dy: Array, *, out: Out = None, **parameters: Any) -> Any:
        t = slope(x, **parameters).astype(x.dtype, copy=False)
        return np.multiply(t, dy, out=into(out, t))

    return {"value": value, "derivative": derivative, "backward": backward, **others}


def _gated(activation: Formula, gate_and_slope: Formula) -> Forms:
    def forward(gate: Array, value: Array, *, out: Out = None) -> Array:
        t = activation(gate)
        return np.multiply(t, value, out=into(out, t))

    def backward(
        gate: Array, value: Array, dy: Array, *, out: tuple[Out, Out] = (None, None)
    ) -> tuple[Array, Array]:
        dgate = value * dy
        factor, slope = gate_and_slope(gate)
        dgate *= slope
        factor *= gate
        dvalue = np.multiply(factor, dy, out=into(out[1], factor))
        return dgate if out[0] is None else piecewise.linear(dgate, out=out[0]), dvalue

    return {"value": forward, "backward": backward}


_FORMS: dict[str, Forms] = {
    "linear": _elementwise(
        piecewise.linear, piecewise.linear_derivative, backward=piecewise.linear_backward
    ),
    "exponential": _elementwise(
        np.exp, np.exp, backward_from_output=smooth.exponential_from_output
    ),
    "sin": _elementwise(np.sin, np.cos),
    "absolute": _elementwise(np.abs, np.sign),
    "relu": _elementwise(positive_part, piecewise.relu_derivative),
    "relu6": _elementwise(piecewise.relu6, piecewise.relu6_derivative),
    "squared_relu": _elementwise(piecewise.squared_relu, piecewise.squared_relu_derivative),
    "leaky_relu": _elementwise(piecewise.leaky_relu, piecewise.leaky_relu_derivative),
    "prelu": _elementwise(piecewise.leaky_relu, piecewise.leaky_relu_derivative),
    "rrelu": _elementwise(piecewise.rrelu, piecewise.rrelu_derivative),
    "prelu_plus": _elementwise(piecewise.prelu_plus, piecewise.prelu_plus_derivative),
    "reblu": _elementwise(piecewise.reblu, piecewise.reblu_derivative),
    "threshold": _elementwise(piecewise.threshold, piecewise.threshold_derivative),
    "elu": _elementwise(smooth.elu, smooth.elu_derivative),
    "celu": _elementwise(smooth.celu, smooth.celu_derivative),
    "selu": _elementwise(smooth.selu, smooth.selu_derivative),
    "gelu_tanh": _elementwise(smooth.gelu_tanh, smooth.gelu_tanh_derivative),
    "swish": _elementwise(smooth.swish, smooth.swish_derivative),
    "hard_swish": _elementwise(piecewise.hard_swish, piecewise.hard_swish_derivative),
    "mish": _elementwise(smooth.mish, smooth.mish_derivative),
    "hytana": _elementwise(smooth.hytana, smooth.hytana_derivative),
    "sigmoid": _elementwise(
        smooth.sigmoid, smooth.sigmoid_derivative, backward_from_output=smooth.sigmoid_from_output
    ),
    "bipolar_sigmoid": _elementwise(smooth.bipolar_sigmoid, smooth.bipolar_sigmoid_derivative),
    "log_sigmoid": _elementwise(smooth.log_sigmoid, smooth.log_sigmoid_derivative),
    "hard_sigmoid": _elementwise(piecewise.hard_sigmoid, piecewise.hard_sigmoid_derivative),
    "sparse_sigmoid": _elementwise(piecewise.sparse_sigmoid, piecewise.sparse_sigmoid_derivative),
    "tanh": _elementwise(
        np.tanh, smooth.tanh_derivative, backward_from_output=smooth.tanh_from_output
    ),
    "hard_tanh": _elementwise(piecewise.hard_tanh, piecewise.hard_tanh_derivative),
    "softsign": _elementwise(piecewise.softsign, piecewise.softsign_derivative),
    "softplus": _elementwise(smooth.softplus, smooth.softplus_derivative),
    "squareplus": _elementwise(piecewise.squareplus, piecewise.squareplus_derivative),
    "sparse_plus": _elementwise(piecewise.sparse_plus, piecewise.sparse_sigmoid),
    "hard_shrink": _elementwise(piecewise.hard_shrink, piecewise.shrink_derivative),
    "soft_shrink": _elementwise(piecewise.soft_shrink, piecewise.shrink_derivative),
    "tanh_shrink": _elementwise(smooth.tanh_shrink, smooth.tanh_shrink_derivative),
    "softmax": {
        "value": rows.softmax,
        "backward": rows.softmax_backward,
        "backward_from_output": rows.softmax_from_output,
    },
    "log_softmax": {
        "value": rows.log_softmax,
        "backward": rows.log_softmax_backward,
        "backward_from_output": rows.log_softmax_from_output,
    },
    "logsumexp": {"value": rows.logsumexp, "backward": rows.logsumexp_backward},
    "sparsemax": {"value": rows.sparsemax, "backward": rows.sparsemax_backward},
    "softmax_cross_entropy": {
        "value": rows.cross_entropy,
        "backward": rows.cross_entropy_backward,
        "with_grad": rows.cross_entropy_with_grad,
    },
    "glu": {"value": rows.glu, "backward": rows.glu_backward},
    "reglu": _gated(positive_part, piecewise.relu_gate_and_slope),
    "geglu_tanh": _gated(smooth.gelu_tanh, smooth.gelu_tanh_gate_and_slope),
    "swiglu": _gated(partial(smooth.swish, beta=1), smooth.swish_gate_and_slope),
}

# NumPy has no erf, and a loop over math.erf would be a false baseline.
_FORMS_WITH_SCIPY: dict[str, Forms] = {
    "gelu": _elementwise(smooth.gelu, smooth.gelu_derivative),
    "geglu": _gated(smooth.gelu, smooth.gelu_gate_and_slope),
}


def _bind(formula: Formula, parameters: Mapping[str, Any]) -> Formula:
    """Fix the parameters, in forms that leave the data's dtype alone."""
    plain = {k: v.item() if isinstance(v, np.generic) else v for k, v in parameters.items()}
    arrays = {k: v for k, v in plain.items() if isinstance(v, np.ndarray) and v.dtype != bool}
    if not arrays:
        return partial(formula, **plain) if plain else formula

    def with_arrays(x: Array, *operands: Array, **keywords: Any) -> Any:
        rounded = {k: v.astype(x.dtype, copy=False) for k, v in arrays.items()}
        return formula(x, *operands, **(plain | rounded | keywords))

    return with_arrays


class Baseline:
    """An activation in NumPy. It has the activation's forms, with parameters by keyword only."""

    value: Formula
    derivative: Formula
    backward: Formula
    backward_from_output: Formula
    with_grad: Formula

    def __init__(self, activation: fastact.Activation, forms: Forms) -> None:
        self.activation = activation
        self.name = activation.name
        for form, formula in forms.items():
            setattr(self, form, _bind(formula, activation.defaults))

    def __call__(self, *operands: Array, **keywords: Any) -> Any:
        return self.value(*operands, **keywords)

    def __reduce__(self) -> tuple[Formula, tuple[fastact.Activation]]:
        return get, (self.activation,)

    def __repr__(self) -> str:
        return f"<NumPy baseline of {self.activation!r}>"


def find(activation: "str | fastact.Activation") -> Baseline | None:
    """The activation's baseline, with its bound parameters, or None if it has none."""
    activation = fastact.get(activation)
    forms = _FORMS.get(activation.name)
    if forms is None and importlib.util.find_spec("scipy"):
        forms = _FORMS_WITH_SCIPY.get(activation.name)
    return None if forms is None else Baseline(activation, forms)


def get(activation: "str | fastact.Activation") -> Baseline:
    """Like `find`, but an activation without a baseline is a ValueError."""
    baseline = find(activation)
    if baseline is None:
        name = fastact.get(activation).name
        cause = " without SciPy, which has erf" if name in _FORMS_WITH_SCIPY else ""
        raise ValueError(f"{name} has no NumPy baseline{cause}")
    return baseline
