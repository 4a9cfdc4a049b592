"""PyTorch, eager. A timed backward pass calls autograd's operator directly."""

from functools import partial
from typing import Any

import ml_dtypes
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from benchmarks.peers.libraries import ATTENTION_SCALE, Array, Operation
from fastact.baselines.smooth import SELU_ALPHA, SELU_SCALE
from fastact.speed.timing import Call

VERSION = torch.__version__
aten = torch.ops.aten
_PRELU_SLOPE = torch.tensor([0.25])

_ELEMENTWISE: dict[str, Operation] = {
    "linear": torch.clone,
    "exponential": torch.exp,
    "sin": torch.sin,
    "absolute": torch.abs,
    "relu": torch.relu,
    "relu6": functional.relu6,
    "leaky_relu": functional.leaky_relu,
    "prelu": lambda x: torch.prelu(x, _PRELU_SLOPE.to(x.dtype)),
    "rrelu": torch.rrelu,
    "threshold": lambda x: torch.threshold(x, 1, 0),
    "elu": functional.elu,
    "celu": torch.celu,
    "selu": torch.selu,
    "gelu": functional.gelu,
    "gelu_tanh": partial(functional.gelu, approximate="tanh"),
    "swish": functional.silu,
    "hard_swish": functional.hardswish,
    "mish": functional.mish,
    "sigmoid": torch.sigmoid,
    "log_sigmoid": functional.logsigmoid,
    "hard_sigmoid": functional.hardsigmoid,
    "tanh": torch.tanh,
    "hard_tanh": functional.hardtanh,
    "softsign": functional.softsign,
    "softplus": functional.softplus,
    "hard_shrink": functional.hardshrink,
    "soft_shrink": functional.softshrink,
    "tanh_shrink": functional.tanhshrink,
}


def _through_autograd(function: Operation, x: Tensor, dy: Tensor) -> Any:
    x = x.detach().requires_grad_()
    return torch.autograd.grad(function(x), x, dy)[0]


def _masked(function: Operation, x: Tensor, mask: Tensor) -> Any:
    return function(torch.add(mask, x, alpha=ATTENTION_SCALE), -1)


def _on_halves(function: Operation, x: Tensor) -> Any:
    gate, value = x.chunk(2, -1)
    return function(gate).mul_(value)


def _cross_entropy(logits: Tensor, labels: Tensor, axis: int) -> Any:
    if axis == 0:
        return functional.cross_entropy(logits[None], labels[None], reduction="none")[0]
    return functional.cross_entropy(logits, labels, reduction="none")


def _prelu_with_gradients(x: Tensor, dy: Tensor, alpha: Tensor) -> Any:
    dx, terms = aten._prelu_kernel_backward.default(dy, x, alpha)
    return torch.prelu(x, alpha.ravel()), dx, terms.sum_to_size(alpha.shape)


def _layer_norm_with_gradients(x: Tensor, dy: Tensor, weight: Tensor, bias: Tensor) -> Any:
    y, *saved = torch.native_layer_norm(x, weight.shape, weight, bias, 1e-5)
    backward = aten.native_layer_norm_backward.default
    return y, *backward(dy, x, weight.shape, *saved, weight, bias, [True] * 3)


def _rms_norm(x: Tensor, weight: Tensor) -> Any:
    return functional.rms_norm(x, weight.shape, weight, 1e-6)


def _rms_norm_with_gradients(x: Tensor, dy: Tensor, weight: Tensor) -> Any:
    leaves = x.detach().requires_grad_(), weight.detach().requires_grad_()
    y = _rms_norm(*leaves)
    return y.detach(), *torch.autograd.grad(y, leaves, dy)


OPERATIONS: dict[str, Operation] = {
    **_ELEMENTWISE,
    **{f"{name}.backward": partial(_through_autograd, f) for name, f in _ELEMENTWISE.items()},
    "exponential.backward_from_output": torch.mul,
    "sigmoid.backward_from_output": lambda y, dy: aten.sigmoid_backward.default(dy, y),
    "tanh.backward_from_output": lambda y, dy: aten.tanh_backward.default(dy, y),
    "elu.backward": lambda x, dy: aten.elu_backward.default(dy, 1, 1, 1, False, x),
    "selu.backward": lambda x, dy: aten.elu_backward.default(
        dy, SELU_ALPHA, SELU_SCALE, 1, False, x
    ),
    "gelu.backward": lambda x, dy: aten.gelu_backward.default(dy, x),
    "gelu_tanh.backward": lambda x, dy: aten.gelu_backward.default(dy, x, approximate="tanh"),
    "swish.backward": lambda x, dy: aten.silu_backward.default(dy, x),
    "softplus.backward": lambda x, dy: aten.softplus_backward.default(dy, x, 1, 20),
    "log_sigmoid.backward": lambda x, dy, saved: aten.log_sigmoid_backward.default(dy, x, saved),
    "mish.backward": lambda x, dy: aten.mish_backward.default(dy, x),
    "softmax": lambda x, axis=-1: torch.softmax(x, axis),
    "softmax.backward_from_output": lambda y, dy, axis: torch._softmax_backward_data(
        dy, y, axis, y.dtype
    ),
    "log_softmax": lambda x, axis=-1: torch.log_softmax(x, axis),
    "logsumexp": lambda x, axis=-1: torch.logsumexp(x, axis),
    "softmax_cross_entropy": _cross_entropy,
    "masked_softmax": partial(_masked, torch.softmax),
    "masked_log_softmax": partial(_masked, torch.log_softmax),
    "swiglu_halves": partial(_on_halves, functional.silu),
    "geglu_halves": partial(_on_halves, functional.gelu),
    "layer_norm_affine": lambda x, weight, bias: torch.layer_norm(x, weight.shape, weight, bias),
    "layer_norm_with_gradients": _layer_norm_with_gradients,
    "rms_norm_affine": _rms_norm,
    "rms_norm_with_gradients": _rms_norm_with_gradients,
    "prelu_with_gradients": _prelu_with_gradients,
}


def _tensor(array: Array) -> Tensor:
    if array.dtype == ml_dtypes.bfloat16:
        return torch.tensor(array.view(np.int16)).view(torch.bfloat16)
    return torch.tensor(array)


def bind(operation: str, *arrays: Array, **keywords: Any) -> Call:
    tensors = [_tensor(array) for array in arrays]
    if operation == "log_sigmoid.backward":
        # The forward pass leaves exp(−|x|) for it.
        tensors.append(aten.log_sigmoid_forward(tensors[0])[1])
    return partial(OPERATIONS[operation], *tensors, **keywords)


def to_numpy(result: Any) -> Any:
    if isinstance(result, tuple):
        return tuple(map(to_numpy, result))
    if result.dtype == torch.bfloat16:
        return result.view(torch.int16).numpy().view(ml_dtypes.bfloat16)
    return result.numpy()
