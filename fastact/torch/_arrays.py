"""Tensors as NumPy arrays, without a copy."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Any

import torch

if TYPE_CHECKING:
    from numpy.typing import NDArray

FLOATS = frozenset({torch.float32, torch.float64, torch.float16, torch.bfloat16})


def as_array(tensor: torch.Tensor) -> NDArray[Any]:
    """A view of a CPU tensor. Call it with gradients off."""
    if tensor.is_neg():
        tensor = tensor.resolve_neg()
    if tensor.dtype is torch.bfloat16:
        return tensor.view(torch.int16).numpy().view(_bfloat16())
    return tensor.numpy()


@cache
def _bfloat16() -> Any:
    try:
        import ml_dtypes
    except ImportError:
        raise ImportError("bfloat16 tensors need ml_dtypes: pip install ml_dtypes") from None
    return ml_dtypes.bfloat16
