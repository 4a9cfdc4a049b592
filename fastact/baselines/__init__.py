"""Each activation as a careful NumPy user would write it: what fastact is timed against.

Each is the fastest ordinary formula that is right to its dtype's absolute precision, in place and
in the input's dtype. They take float32 and float64 arrays of ordinary values, and promise nothing
about the digits of tiny results, infinities or bad input. An activation that `fastact.define` made
gets its own formula, computed one NumPy operation at a time.

>>> import numpy as np
>>> from fastact import baselines
>>> baselines.get("relu")(np.array([-1.0, 2.0]))
array([0., 2.])
"""

from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any

import numpy as np

import fastact
from fastact._formulas import Defined
from fastact._formulas.plain import with_numpy
from fastact.baselines import curvature, learning, losses, norms, piecewise, rows, smooth
from fastact.baselines._arrays import Array, Out, into, positive_part

__all__ = ["Baseline", "NoBaselineError", "find", "get"]

Formula = Callable[..., Any]
Forms = dict[str, Formula]


def _elementwise(
    value: Formula,
    slope: Formula,
    curve: Formula = curvature.flat,
    parameter_slope: Formula | None = None,
    **others: Formula,
) -> Forms:
    """`slope` and `curve`, the two derivatives, return a new array or a boolean mask."""

    def backward(x: Array, dy: Array, *, out: Out = None, **parameters: Any) -> Any:
        t = slope(x, **parameters).astype(x.dtype, copy=False)
        return np.multiply(t, dy, out=into(out, t))

    if parameter_slope:
        others["param_grads"] = learning.param_grads(parameter_slope)
    derivatives = {"derivative": _with_out(slope), "second_derivative": _with_out(curve)}
    return {"value": value, **derivatives, "backward": backward, **others}


def _with_out(formula: Formula) -> Formula:
    def form(x: Array, *, out: Out = None, **parameters: Any) -> Array:
        t: Array = formula(x, **parameters)
        return t.astype(x.dtype, copy=False) if out is None else piecewise.linear(t, out=out)

    return form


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
        np.exp, np.exp, np.exp, backward_from_output=smooth.exponential_from_output
    ),
    "sin": _elementwise(np.sin, np.cos, curvature.sin),
    "absolute": _elementwise(np.abs, piecewise.sign),
    "relu": _elementwise(positive_part, piecewise.relu_derivative),
    "relu6": _elementwise(piecewise.relu6, piecewise.relu6_derivative),
    "squared_relu": _elementwise(
        piecewise.squared_relu, piecewise.squared_relu_derivative, curvature.squared_relu
    ),
    "leaky_relu": _elementwise(
        piecewise.leaky_relu, piecewise.leaky_relu_derivative, parameter_slope=learning.leaky_relu
    ),
    "prelu": _elementwise(
        piecewise.leaky_relu, piecewise.leaky_relu_derivative, parameter_slope=learning.leaky_relu
    ),
    "rrelu": _elementwise(piecewise.rrelu, piecewise.rrelu_derivative),
    "prelu_plus": _elementwise(
        piecewise.prelu_plus, piecewise.prelu_plus_derivative, parameter_slope=learning.prelu_plus
    ),
    "reblu": _elementwise(
        piecewise.reblu, piecewise.reblu_derivative, curvature.reblu, learning.reblu
    ),
    "threshold": _elementwise(piecewise.threshold, piecewise.threshold_derivative),
    "elu": _elementwise(smooth.elu, smooth.elu_derivative, curvature.elu, learning.elu),
    "celu": _elementwise(smooth.celu, smooth.celu_derivative, curvature.celu, learning.celu),
    "selu": _elementwise(smooth.selu, smooth.selu_derivative, curvature.selu),
    "gelu": _elementwise(smooth.gelu, smooth.gelu_derivative, curvature.gelu),
    "gelu_tanh": _elementwise(smooth.gelu_tanh, smooth.gelu_tanh_derivative, curvature.gelu_tanh),
    "swish": _elementwise(smooth.swish, smooth.swish_derivative, curvature.swish, learning.swish),
    "hard_swish": _elementwise(
        piecewise.hard_swish, piecewise.hard_swish_derivative, curvature.hard_swish
    ),
    "mish": _elementwise(smooth.mish, smooth.mish_derivative, curvature.mish),
    "hytana": _elementwise(smooth.hytana, smooth.hytana_derivative, curvature.hytana),
    "sigmoid": _elementwise(
        smooth.sigmoid,
        smooth.sigmoid_derivative,
        curvature.sigmoid,
        backward_from_output=smooth.sigmoid_from_output,
    ),
    "bipolar_sigmoid": _elementwise(
        smooth.bipolar_sigmoid, smooth.bipolar_sigmoid_derivative, curvature.bipolar_sigmoid
    ),
    "log_sigmoid": _elementwise(
        smooth.log_sigmoid, smooth.log_sigmoid_derivative, curvature.log_sigmoid
    ),
    "hard_sigmoid": _elementwise(piecewise.hard_sigmoid, piecewise.hard_sigmoid_derivative),
    "sparse_sigmoid": _elementwise(piecewise.sparse_sigmoid, piecewise.sparse_sigmoid_derivative),
    "tanh": _elementwise(
        np.tanh,
        smooth.tanh_derivative,
        curvature.tanh,
        backward_from_output=smooth.tanh_from_output,
    ),
    "hard_tanh": _elementwise(piecewise.hard_tanh, piecewise.hard_tanh_derivative),
    "softsign": _elementwise(piecewise.softsign, piecewise.softsign_derivative, curvature.softsign),
    "softplus": _elementwise(
        smooth.softplus, smooth.softplus_derivative, curvature.softplus, learning.softplus
    ),
    "squareplus": _elementwise(
        piecewise.squareplus, piecewise.squareplus_derivative, curvature.squareplus
    ),
    "sparse_plus": _elementwise(
        piecewise.sparse_plus, piecewise.sparse_sigmoid, piecewise.sparse_sigmoid_derivative
    ),
    "hard_shrink": _elementwise(piecewise.hard_shrink, piecewise.shrink_derivative),
    "soft_shrink": _elementwise(piecewise.soft_shrink, piecewise.shrink_derivative),
    "tanh_shrink": _elementwise(
        smooth.tanh_shrink, smooth.tanh_shrink_derivative, curvature.tanh_shrink
    ),
    "erf": {"value": smooth.erf},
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
        "value": losses.cross_entropy,
        "backward": losses.cross_entropy_backward,
        "with_grad": losses.cross_entropy_with_grad,
    },
    "sigmoid_cross_entropy": {
        "value": losses.binary,
        "backward": losses.binary_backward,
        "with_grad": losses.binary_with_grad,
    },
    "layer_norm": norms.Norm(centred=True).forms(),
    "rms_norm": norms.Norm(centred=False).forms(),
    "glu": {"value": rows.glu, "backward": rows.glu_backward},
    "reglu": _gated(positive_part, piecewise.relu_gate_and_slope),
    "geglu": _gated(smooth.gelu, smooth.gelu_gate_and_slope),
    "geglu_tanh": _gated(smooth.gelu_tanh, smooth.gelu_tanh_gate_and_slope),
    "swiglu": _gated(partial(smooth.swish, beta=1), smooth.swish_gate_and_slope),
}


def _defined(activation: Defined) -> Forms:
    """The same formula, and its derivatives, one NumPy operation at a time."""
    by = cache(partial(with_numpy, activation, forms=_FORMS))

    def lazily(*names: str) -> Formula:
        return lambda x, **keywords: by(*names)(x, **keywords)

    def param_grads(x: Array, dy: Array, **parameters: Any) -> dict[str, Any]:
        return {
            name: learning.sum_to_shape(np.shape(value), by(name)(x, **parameters), dy)
            for name, value in parameters.items()
        }

    forms = _elementwise(by(), lazily("x"), lazily("x", "x"))
    return forms | {"param_grads": param_grads} if activation.defaults else forms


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


class NoBaselineError(ValueError):
    """There is no NumPy formula for this activation or layer."""


class Baseline:
    """An activation in NumPy. It has the activation's forms, with parameters by keyword only."""

    value: Formula
    derivative: Formula
    second_derivative: Formula
    backward: Formula
    backward_from_output: Formula
    with_grad: Formula
    param_grads: Formula

    def __init__(self, activation: fastact.Activation, forms: Forms) -> None:
        self.activation = activation
        for form, formula in forms.items():
            setattr(self, form, _bind(formula, activation.defaults))

    def __call__(self, *operands: Array, **keywords: Any) -> Any:
        return self.value(*operands, **keywords)

    def __getattr__(self, name: str) -> Any:
        if name in ("name", "kind", "family", "defaults", "learnable", "sample"):
            return getattr(self.activation, name)
        raise AttributeError(f"{self!r} has no {name}")

    def __reduce__(self) -> tuple[Formula, tuple[fastact.Activation]]:
        return get, (self.activation,)

    def __repr__(self) -> str:
        return f"<NumPy baseline of {self.activation!r}>"


def find(activation: "str | fastact.Activation") -> Baseline | None:
    """The activation's baseline, with its bound parameters, or None if it has none."""
    activation = fastact.get(activation)
    forms = _defined(activation) if isinstance(activation, Defined) else _FORMS.get(activation.name)
    return None if forms is None else Baseline(activation, forms)


def get(activation: "str | fastact.Activation") -> Baseline:
    """Like `find`, but an activation without a baseline is a `NoBaselineError`."""
    baseline = find(activation)
    if baseline is None:
        raise NoBaselineError(f"{fastact.get(activation).name} has no NumPy baseline")
    return baseline
