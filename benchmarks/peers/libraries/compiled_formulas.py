"""The published formulas under `jax.jit` and `torch.compile`, with gradients by autodiff."""

from collections.abc import Callable
from functools import cache, partial
from types import FunctionType
from typing import Any

from benchmarks.peers.libraries import Array
from benchmarks.peers.published import PUBLISHED, functions
from fastact.speed.timing import Call


def with_jax(name: str, *arrays: Array) -> Call:
    """The value of x, or the backward pass of x and dy."""
    import jax

    m = functions(
        jax.numpy,
        erf=jax.lax.erf,
        sigmoid=jax.nn.sigmoid,
        gelu=partial(jax.nn.gelu, approximate=False),
        relu=jax.nn.relu,
    )
    f = partial(PUBLISHED[name], m)
    jitted = jax.jit(f if len(arrays) == 1 else lambda x, dy: jax.vjp(f, x)[1](dy)[0])
    own = [jax.numpy.array(array) for array in arrays]
    return lambda: jitted(*own).block_until_ready()


@cache
def _compiled(name: str, operands: int, dtype: object) -> Callable[..., Any]:
    import torch

    gelu = torch.nn.functional.gelu
    m = functions(torch, erf=torch.erf, sigmoid=torch.sigmoid, gelu=gelu, relu=torch.relu)
    formula = PUBLISHED[name]

    def value(x: Any) -> Any:
        return formula(m, x)

    def backward(x: Any, dy: Any) -> Any:
        return torch.func.vjp(value, x)[1](dy)[0]

    # PyTorch keeps its guards by code object, and after eight misses it stops compiling.
    f: Any = value if operands == 1 else backward
    own = FunctionType(f.__code__.replace(), f.__globals__, closure=f.__closure__)
    return torch.compile(own, fullgraph=True)


def with_torch(name: str, *arrays: Array) -> Call:
    import torch

    tensors = [torch.tensor(array) for array in arrays]
    for tensor in tensors:
        torch._dynamo.mark_dynamic(tensor, 0)
    return partial(_compiled(name, len(arrays), arrays[0].dtype), *tensors)
