"""What the benchmarks feed each activation, derived from the catalogue."""

import importlib
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

import fastact

ROW_LENGTH = 128
DTYPES = ("float32", "float64", "float16", "bfloat16")
FORMS = ("value", "derivative", "second_derivative", "backward")
SMOOTH_SET = (
    "exponential",
    "sigmoid",
    "tanh",
    "elu",
    "selu",
    "gelu",
    "gelu_tanh",
    "swish",
    "softplus",
    "log_sigmoid",
    "mish",
    "softmax",
)


def dtype_named(name: str) -> np.dtype[Any]:
    if name == "bfloat16":
        try:
            importlib.import_module("ml_dtypes")
        except ModuleNotFoundError:
            raise ValueError("NumPy has bfloat16 only with: pip install ml_dtypes") from None
    return np.dtype(name)


def normal(shape: tuple[int, ...], dtype: DTypeLike = np.float32, seed: int = 0) -> NDArray[Any]:
    """Samples of N(0, 2²) in an ordinary allocation."""
    drawn_as = np.float64 if np.dtype(dtype) == np.float64 else np.float32
    samples: NDArray[Any] = np.random.default_rng(seed).standard_normal(shape, drawn_as)
    samples *= 2
    return samples.astype(dtype, copy=False)


def in_rows(size: int) -> tuple[int, int]:
    """A shape of about `size` elements, in rows of 128."""
    length = min(size, ROW_LENGTH)
    return size // length, length


def labels_for(logits: NDArray[Any], axis: int = -1) -> NDArray[np.int64]:
    """A random class for each row."""
    shape = np.delete(logits.shape, axis)
    return np.random.default_rng(0).integers(logits.shape[axis], size=shape)


def forms(activation: fastact.Activation) -> list[str]:
    """The forms to time: "value", and the methods that the activation has."""
    return [form for form in FORMS if form == "value" or hasattr(activation, form)]


def method(function: Any, form: str) -> Any:
    """One form of an activation or of its baseline."""
    if form == "value" and isinstance(function, fastact.Activation):
        return function
    return getattr(function, form)


def arguments(
    activation: Any, form: str, x: NDArray[Any]
) -> tuple[tuple[NDArray[Any], ...], dict[str, Any]]:
    """The operands and keywords of one call of this form on `x`."""
    operands: tuple[NDArray[Any], ...] = (x,)
    if activation.name == "softmax_cross_entropy":
        operands = (x, labels_for(x))
    elif activation.name == "sigmoid_cross_entropy":
        operands = (x, (normal(x.shape, seed=1) > 0).astype(x.dtype))
    elif activation.kind == "gated":
        operands = (x, normal(x.shape, x.dtype, seed=1))
    # The peers need the axis, and logsumexp's default is the whole array.
    axis = activation.defaults.get("axis")
    keywords = {"axis": -1 if axis is None else axis} if activation.kind == "rowwise" else {}
    if form.startswith("backward"):
        y = activation(*operands, **keywords)
        dy = normal(y.shape, x.dtype, seed=2)
        operands = (y, dy) if form == "backward_from_output" else (*operands, dy)
    return operands, keywords
