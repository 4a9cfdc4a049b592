"""Runs one method of an activation on tensors, outside autograd."""

from __future__ import annotations

import hashlib
import pickle
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.lib.array_utils import normalize_axis_tuple
from torch import Tensor

import fastact as fa
from fastact.torch._arrays import as_array
from fastact.torch._threads import call_on_torch_threads

_ACTIVATIONS: dict[str, fa.Activation] = dict(fa.catalog)


class Call(NamedTuple):
    """All of a call but its tensors, in terms that a compiled graph can hold."""

    #: From `key_of`.
    key: str
    #: "" for the value.
    method: str
    #: The arguments that are tensors.
    names: tuple[str, ...]
    #: The other arguments. None of an activation's parameters may be left out if it is bound.
    settings: dict[str, Any]


def key_of(activation: fa.Activation) -> str:
    """A name that means the same formula in every process, since compiled graphs are cached."""
    entry = fa.catalog.get(activation.name)
    if entry is not None and entry.description is activation.description:
        return activation.name
    key = f"{activation.name}-{hashlib.sha256(pickle.dumps(activation)).hexdigest()[:16]}"
    _ACTIVATIONS.setdefault(key, activation)
    return key


def activation_of(key: str) -> fa.Activation:
    if key not in _ACTIVATIONS:
        name = key.rpartition("-")[0]
        raise LookupError(f"this graph calls {name}: first make a fastact.torch.Activation of it")
    return _ACTIVATIONS[key]


class Kernel:
    """A method of an activation, and what its description says of the results."""

    def __init__(self, activation: fa.Activation, method: str) -> None:
        self.form = getattr(activation, method) if method else activation
        description = self.form.description
        self.first = description.inputs[0].name
        self.outputs = description.outputs
        self.promoting = {one.name for one in description.inputs if one.role in ("data", "labels")}
        self.widening = {
            one.name
            for one in description.inputs
            if one.widens or description.engine == "elementwise"
        }
        self.is_summed = self.outputs[0].role == "sum"

    def allocate(self, tensors: dict[str, Tensor], settings: dict[str, Any]) -> list[Tensor]:
        """Empty results. This alone runs while PyTorch traces, when tensors have no data."""
        first = tensors[self.first]
        shape, dtype = first.shape, first.dtype
        for name, tensor in tensors.items():
            if tensor.dtype is not dtype and name in self.promoting and tensor.is_floating_point():
                dtype = torch.promote_types(dtype, tensor.dtype)
            if name in self.widening and tensor.shape != shape:
                shape = self._broadcast(shape, tensor.shape)
        if shape is not first.shape and shape != first.shape:
            first = first.new_empty(shape)

        results = []
        for output in self.outputs:
            if output.role == "sum":
                if output.name in tensors:
                    wide = torch.promote_types(dtype, torch.float32)
                    results.append(first.new_empty(tensors[output.name].shape, dtype=wide))
            elif output.extent == "each":
                results.append(torch.empty_like(first, dtype=dtype))
            # A flag, such as return_sign, switches the output of its name on and off.
            elif settings.get(output.name, True):
                results.append(
                    first.new_empty(self._shorten(shape, output.extent, settings), dtype=dtype)
                )
        return results

    def _broadcast(self, shape: torch.Size, other: torch.Size) -> torch.Size:
        extra = len(shape) - len(other)
        # A parameter nearly always fits, and the general rule takes ten times as long.
        if extra >= 0 and all(n == 1 or n == m for n, m in zip(other, shape[extra:], strict=True)):
            return shape
        try:
            return torch.Size(torch.broadcast_shapes(shape, other))
        except RuntimeError:
            raise ValueError(
                f"{self.form.label}: the shapes {tuple(shape)} and {tuple(other)} do not broadcast"
            ) from None

    def _shorten(self, shape: torch.Size, extent: str, settings: dict[str, Any]) -> list[int]:
        """The shape of a result that has half a row, or one number, for each row."""
        axis, ndim = settings["axis"], len(shape)
        if type(axis) is not int and not isinstance(axis, tuple):
            self.form.judge(np.dtype(float), {"axis": axis})
        axes = range(ndim) if axis is None else normalize_axis_tuple(axis, ndim, self.form.label)
        if extent == "half_row":
            return [n // 2 if k in axes else n for k, n in enumerate(shape)]
        if settings.get("keepdims"):
            return [1 if k in axes else n for k, n in enumerate(shape)]
        return [n for k, n in enumerate(shape) if k not in axes]


@cache
def kernel_of(key: str, method: str) -> Kernel:
    return Kernel(activation_of(key), method)


def allocate(call: Call, tensors: Sequence[Tensor]) -> list[Tensor]:
    named = dict(zip(call.names, tensors, strict=True))
    return kernel_of(call.key, call.method).allocate(named, call.settings)


def run(call: Call, tensors: Sequence[Tensor], out: list[Tensor] | None = None) -> list[Tensor]:
    """The results. Of `param_grads`, those for the parameters that are tensors."""
    kernel = kernel_of(call.key, call.method)
    named = dict(zip(call.names, tensors, strict=True))
    results = out or kernel.allocate(named, call.settings)
    arguments = call.settings | {name: as_array(tensor) for name, tensor in named.items()}
    if kernel.is_summed:
        sums = call_on_torch_threads(kernel.form, arguments)
        names = [output.name for output in kernel.outputs if output.name in named]
        for name, result in zip(names, results, strict=True):
            as_array(result)[...] = sums[name]
    else:
        arguments["out"] = tuple(map(as_array, results))
        call_on_torch_threads(kernel.form, arguments)
    return results
