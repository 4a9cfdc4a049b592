"""An activation as a function of tensors."""

from __future__ import annotations

import inspect
from typing import Any

import numpy as np
import torch
from torch import Tensor

import fastact as fa
from fastact.torch._arrays import FLOATS
from fastact.torch._autograd import evaluate, is_traced
from fastact.torch._kernels import Call, key_of, run

_HALVES = (torch.float16, torch.bfloat16)


class Function:
    """Takes an activation's arguments, with tensors for arrays.

    A call reads only plain Python attributes, so that `torch.compile` can follow it.
    """

    def __init__(self, activation: fa.Activation) -> None:
        required = activation.description.required
        self.activation = activation
        self.__name__ = self.__qualname__ = self._name = activation.name
        self.__doc__ = activation.__doc__
        self._key = key_of(activation)
        self._required = tuple(operand.name for operand in required)
        self._positional = activation.argument_names[: activation.positional_count]
        self._defaults = {k: self._converted(k, v) for k, v in activation.defaults.items()}
        self._data = self._required if activation.kind == "gated" else self._required[:1]
        self._differentiable = (*self._data, *activation.learnable)
        self._is_loss = hasattr(activation, "with_grad")

    def __call__(self, *args: Any, out: Any = None, **keywords: Any) -> Any:
        tensors, settings = {}, {}
        for name, value in self._bind(args, keywords).items():
            value = self._converted(name, value)
            if isinstance(value, Tensor) and name != "axis":
                tensors[name] = self._checked(name, value)
            elif name in self._required:
                raise TypeError(
                    f"{self._name}: {name} must be a tensor, not {type(value).__name__}"
                )
            else:
                settings[name] = value
        call = Call(self._key, "", tuple(tensors), settings)
        operands = tuple(tensors.values())
        if out is not None:
            self._write(call, operands, list(out) if isinstance(out, tuple) else [out])
            return out
        results = evaluate(call, operands)
        return results[0] if len(results) == 1 else tuple(results)

    def _bind(self, args: tuple[Any, ...], keywords: dict[str, Any]) -> dict[str, Any]:
        """Every argument by name, with the data first."""
        if len(args) > len(self._positional):
            raise TypeError(
                f"{self._name}() takes ({', '.join(self._positional)}) by position, "
                f"but {len(args)} arguments were given"
            )
        given = dict(zip(self._positional, args, strict=False))
        for name, value in keywords.items():
            if name in given:
                raise TypeError(f"{self._name}() got multiple values for {name!r}")
            if name not in self._defaults and name not in self._required:
                raise TypeError(
                    f"{self._name}() got an unexpected keyword argument {name!r}; "
                    f"it takes {', '.join([*self._required, *self._defaults])} and out"
                )
            given[name] = value
        return {name: given.get(name) for name in self._required} | self._defaults | given

    def _converted(self, name: str, value: Any) -> Any:
        """Lists and arrays will do for all but the first argument."""
        if isinstance(value, (list, tuple, np.ndarray)) and name not in ("axis", self._required[0]):
            return torch.from_numpy(np.array(value))
        return value.item() if isinstance(value, np.generic) else value

    def _checked(self, name: str, tensor: Tensor) -> Tensor:
        if not tensor.is_cpu:
            raise ValueError(
                f"{self._name}: {name} is on {tensor.device}, and fastact runs only on the CPU"
            )
        if tensor.layout != torch.strided or tensor.is_nested:
            raise TypeError(f"{self._name}: {name} is sparse or nested; pass a dense tensor")
        if name in self._data and tensor.dtype not in FLOATS:
            raise TypeError(
                f"{self._name}: {name} must be float32, float64, float16 or bfloat16, "
                f"not {tensor.dtype}"
            )
        if name not in self._differentiable and tensor.requires_grad and torch.is_grad_enabled():
            raise NotImplementedError(
                f"{self._name} has no gradient for {name}; pass {name}.detach() if it needs none"
            )
        # PyTorch's own losses are float32 under autocast.
        if self._is_loss and tensor.dtype in _HALVES and torch.is_autocast_enabled("cpu"):
            return tensor.float()
        return tensor

    def _write(self, call: Call, tensors: tuple[Tensor, ...], out: list[Tensor]) -> None:
        if not all(isinstance(target, Tensor) and target.is_cpu for target in out):
            raise TypeError(f"{self._name}: out must be a tensor on the CPU")
        if torch.is_grad_enabled() and any(t.requires_grad for t in (*tensors, *out)):
            raise RuntimeError(
                f"{self._name}: out= cannot be used with a tensor that requires a gradient"
            )
        if is_traced((*tensors, *out)):
            for target, result in zip(out, evaluate(call, tensors), strict=True):
                target.copy_(result)
        else:
            run(call, tensors, out)
            torch.autograd.graph.increment_version(out)

    @property
    def __signature__(self) -> inspect.Signature:
        parameters = inspect.signature(self.activation).parameters.values()
        return inspect.Signature([one for one in parameters if one.name != "where"])

    def __reduce__(self) -> tuple[Any, ...]:
        return Function, (self.activation,)

    def __repr__(self) -> str:
        return f"<{self.activation!r} for tensors>"
