"""Enters a call in PyTorch's graph.

A plain call is an autograd function. While PyTorch traces, as under `torch.compile`, it is the
operator `fastact::call` instead, which a graph can hold but which takes longer to call.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.overrides import has_torch_function
from torch.types import Number

from fastact.torch._gradients import Differentiation, tensors_to_save
from fastact.torch._kernels import Call, allocate, run

_PLAIN = frozenset({Tensor, torch.nn.Parameter})


def is_traced(tensors: Sequence[Tensor]) -> bool:
    """Whether something watches the operations on these tensors, and would miss one in NumPy."""
    return (
        torch.compiler.is_compiling()
        or has_torch_function(tensors)
        or not _PLAIN.issuperset(map(type, tensors))
    )


def evaluate(call: Call, tensors: Sequence[Tensor]) -> Sequence[Tensor]:
    if is_traced(tensors):
        return _through_operator(call, tensors)
    if torch._C._are_functorch_transforms_active() or not all(map(torch._C._has_storage, tensors)):
        raise NotImplementedError(
            "fastact.torch does not work under torch.func, vmap or vectorize=True; "
            "use torch.autograd.grad, or backward"
        )
    results: Sequence[Tensor] = _Evaluate.apply(call, *tensors)
    return results


class _Evaluate(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, call: Call, *tensors: Tensor) -> tuple[Tensor, ...]:
        results = run(call, tensors)
        ctx.call = call
        ctx.save_for_backward(*tensors_to_save(call, tensors, results))
        return tuple(results)

    @staticmethod
    def backward(ctx: Any, *incoming: Tensor) -> tuple[Tensor | None, ...]:
        rules = Differentiation(evaluate, ctx.call, ctx.saved_tensors, ctx.needs_input_grad[1:])
        return None, *rules.gradients(incoming)


def operator_arguments(call: Call, tensors: Sequence[Tensor]) -> tuple[Any, ...]:
    numbers = {k: v for k, v in call.settings.items() if k != "axis" and v is not None}
    names = [*call.names, *numbers, *(["axis"] if "axis" in call.settings else [])]
    axis = call.settings.get("axis")
    axes = axis if axis is None or isinstance(axis, (tuple, list)) else [axis]
    return list(tensors), call.key, call.method, ",".join(names), list(numbers.values()), axes


def _read_call(
    tensors: Sequence[Tensor],
    key: str,
    method: str,
    names: str,
    numbers: Sequence[Number],
    axes: Sequence[int] | None,
) -> Call:
    every_name = names.split(",")
    axis = axes if axes is None else int(axes[0]) if len(axes) == 1 else tuple(map(int, axes))
    settings = dict(zip(every_name[len(tensors) :], [*numbers, axis], strict=False))
    return Call(key, method, tuple(every_name[: len(tensors)]), settings)


def _through_operator(call: Call, tensors: Sequence[Tensor]) -> Sequence[Tensor]:
    results: Sequence[Tensor] = torch.ops.fastact.call(*operator_arguments(call, tensors))
    return results


@torch.library.custom_op(
    "fastact::call",
    mutates_args=(),
    schema="(Tensor[] tensors, str key, str method, str names, Scalar[] numbers, int[]? axes)"
    " -> Tensor[]",
)
def _operator(tensors: Sequence[Tensor], *rest: Any) -> list[Tensor]:
    with torch.no_grad():
        return run(_read_call(tensors, *rest), tensors)


@_operator.register_fake
def _(tensors: Sequence[Tensor], *rest: Any) -> list[Tensor]:
    return allocate(_read_call(tensors, *rest), tensors)


def _save(ctx: Any, inputs: tuple[Any, ...], output: list[Tensor]) -> None:
    ctx.call = _read_call(*inputs)
    ctx.save_for_backward(*tensors_to_save(ctx.call, inputs[0], output))


def _backward(ctx: Any, incoming: list[Tensor]) -> tuple[Any, ...]:
    needed, *rest = ctx.needs_input_grad
    rules = Differentiation(_through_operator, ctx.call, ctx.saved_tensors, needed)
    # An empty list counts as a list of tensors, and so wants a list of gradients.
    return rules.gradients(incoming), *([] if need == [] else None for need in rest)


_operator.register_autograd(_backward, setup_context=_save)
