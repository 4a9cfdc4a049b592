"""Subclasses of the torch.nn activations that fastact speeds up, and swapping them in."""

from __future__ import annotations

from typing import Any, ClassVar, TypeVar

import torch
from torch import Tensor, nn
from torch.autograd import forward_ad

from fastact.torch._arrays import FLOATS
from fastact.torch._autograd import evaluate, is_traced
from fastact.torch._kernels import Call, run

Model = TypeVar("Model", bound=nn.Module)
# An activation's name and parameters in fastact, or None where PyTorch should do the work.
Found = tuple[str, dict[str, float]] | None
aten = torch.ops.aten


def replace(model: Model) -> Model:
    """Make the torch.nn activations in `model` use fastact where that is faster, and return it.

    Each such layer becomes an instance of a subclass, so it keeps its settings, parameters and
    hooks, and the state dict keeps its keys. It still calls PyTorch for small tensors, on other
    devices, and while the model is compiled or exported.

    >>> replace(nn.Sequential(nn.Mish(), nn.ReLU()))
    Sequential(
      (0): FastMish()
      (1): ReLU()
    )
    """
    if not isinstance(model, nn.Module):
        raise TypeError(f"replace: expected a torch.nn.Module, not {type(model).__name__}")
    for layer in model.modules():
        # A user's subclass may compute something else.
        if type(layer) in _SUBCLASSES:
            layer.__class__ = _SUBCLASSES[type(layer)]
    return model


def _pays(x: Tensor, least_per_thread: int) -> bool:
    """Whether fastact can take this tensor, and saves more time than its call costs."""
    return (
        not is_traced((x,))
        and not torch.jit.is_tracing()
        and x.numel() >= least_per_thread * torch.get_num_threads()
        and x.is_cpu
        and x.dtype in FLOATS
        and torch._C._has_storage(x)
        and not x.is_nested
        and not torch._C._are_functorch_transforms_active()
        and forward_ad._current_level < 0
    )


class _Fast(nn.Module):
    #: Smaller tensors gain too little to be sure of. benchmarks/peers times a step at this size.
    least_per_thread: ClassVar[int] = 128_000
    #: Whether PyTorch's layer keeps its result for the backward pass, and not its input.
    keeps_result: ClassVar[bool] = False

    def forward(self, input: Tensor) -> Tensor:
        if not _pays(input, self.least_per_thread) or not (found := self._activation(input)):
            return super().forward(input)
        original = None
        if getattr(self, "inplace", False) and input.requires_grad and torch.is_grad_enabled():
            if input.is_leaf:
                return super().forward(input)
            original = input.clone()
        return _Step.apply(input, original, self, *found)

    def _activation(self, x: Tensor) -> Found:
        raise NotImplementedError

    def _pytorch_backward(self, kept: Tensor, dy: Tensor) -> Any:
        """In operations that autograd can differentiate as often as the original layer."""
        raise NotImplementedError


class _Step(torch.autograd.Function):
    """`original` is a copy of an x that is about to be overwritten, if the gradient needs one."""

    @staticmethod
    def forward(
        ctx: Any, x: Tensor, original: Tensor | None, layer: _Fast, name: str, params: Any
    ) -> Tensor:
        out = [x] if getattr(layer, "inplace", False) else None
        (y,) = run(Call(name, "", ("x",), params), (x,), out)
        if out:
            ctx.mark_dirty(x)
        ctx.layer, ctx.name, ctx.params = layer, name, params
        ctx.save_for_backward(y if layer.keeps_result else original if out else x)
        return y

    @staticmethod
    def backward(ctx: Any, dy: Tensor) -> tuple[Tensor | None, ...]:
        (kept,) = ctx.saved_tensors
        if torch.is_grad_enabled() or not _pays(dy, 0):
            dx = ctx.layer._pytorch_backward(kept, dy)
        else:
            method, first = (
                ("backward_from_output", "y") if ctx.layer.keeps_result else ("backward", "x")
            )
            (dx,) = run(Call(ctx.name, method, (first, "dy"), ctx.params), (kept, dy))
        return dx, None, None, None, None


class FastMish(_Fast, nn.Mish):
    least_per_thread = 16_000

    def _activation(self, x: Tensor) -> Found:
        return "mish", {}

    def _pytorch_backward(self, kept: Tensor, dy: Tensor) -> Any:
        gate = nn.functional.softplus(kept).tanh()
        return dy * (gate + aten.tanh_backward(kept * kept.sigmoid(), gate))


class FastGELU(_Fast, nn.GELU):
    least_per_thread = 64_000

    def _activation(self, x: Tensor) -> Found:
        if self.approximate == "tanh":
            return "gelu_tanh", {}
        # Below float64 PyTorch calls oneDNN, which is nearly as fast.
        gains = x.dtype == torch.float64 or (x.dtype != torch.bfloat16 and _pays(x, 2_000_000))
        return ("gelu", {}) if gains and self.approximate == "none" else None

    def _pytorch_backward(self, kept: Tensor, dy: Tensor) -> Any:
        return aten.gelu_backward(dy, kept, approximate=self.approximate)


class FastTanh(_Fast, nn.Tanh):
    keeps_result = True

    def _activation(self, x: Tensor) -> Found:
        return "tanh", {}

    def _pytorch_backward(self, kept: Tensor, dy: Tensor) -> Any:
        return aten.tanh_backward(dy, kept)


class FastELU(_Fast, nn.ELU):
    def _activation(self, x: Tensor) -> Found:
        # In place, PyTorch's layer needs no copy of x for its gradient, and ours would.
        return None if self.inplace else ("elu", {"alpha": self.alpha})

    def _pytorch_backward(self, kept: Tensor, dy: Tensor) -> Any:
        return aten.elu_backward(dy, self.alpha, 1, 1, False, kept)


class FastCELU(_Fast, nn.CELU):
    def _activation(self, x: Tensor) -> Found:
        return None if self.inplace else ("celu", {"alpha": self.alpha})

    def _pytorch_backward(self, kept: Tensor, dy: Tensor) -> Any:
        return aten.elu_backward(dy, self.alpha, 1, 1 / self.alpha, False, kept)


class FastSELU(_Fast, nn.SELU):
    def _activation(self, x: Tensor) -> Found:
        return None if self.inplace else ("selu", {})

    def _pytorch_backward(self, kept: Tensor, dy: Tensor) -> Any:
        return aten.elu_backward(dy, 1.6732632423543772, 1.0507009873554805, 1, False, kept)


class FastSoftplus(_Fast, nn.Softplus):
    def _activation(self, x: Tensor) -> Found:
        # PyTorch returns x above the threshold. From 20 on, that is softplus to ten digits.
        return ("softplus", {"beta": self.beta}) if self.threshold >= 20 else None

    def _pytorch_backward(self, kept: Tensor, dy: Tensor) -> Any:
        return aten.softplus_backward(dy, kept, self.beta, self.threshold)


class FastLogSigmoid(_Fast, nn.LogSigmoid):
    def _activation(self, x: Tensor) -> Found:
        return "log_sigmoid", {}

    def _pytorch_backward(self, kept: Tensor, dy: Tensor) -> Any:
        return dy * (-kept).sigmoid()


class FastSoftsign(_Fast, nn.Softsign):
    def _activation(self, x: Tensor) -> Found:
        return "softsign", {}

    def _pytorch_backward(self, kept: Tensor, dy: Tensor) -> Any:
        return dy / (kept.abs() + 1).square()


class FastTanhshrink(_Fast, nn.Tanhshrink):
    def _activation(self, x: Tensor) -> Found:
        return "tanh_shrink", {}

    def _pytorch_backward(self, kept: Tensor, dy: Tensor) -> Any:
        return dy * FastTanh()(kept).square()


class FastPReLU(nn.PReLU):
    least_per_thread = 64_000

    def forward(self, input: Tensor) -> Tensor:
        # Only the gradients gain.
        if (
            torch.is_grad_enabled()
            and _pays(input, self.least_per_thread)
            and (weight := self.weight).requires_grad
            and weight.is_cpu
            and weight.dtype == input.dtype
            and weight.shape in ((1,), input.shape[1:2])
            and not torch.is_autocast_enabled("cpu")
        ):
            alpha = weight.view(-1, *[1] * (input.ndim - 2))
            return evaluate(Call("prelu", "", ("x", "alpha"), {}), (input, alpha))[0]
        return super().forward(input)


_SUBCLASSES: dict[type, type[nn.Module]] = {
    fast.__bases__[-1]: fast for fast in (*_Fast.__subclasses__(), FastPReLU)
}
