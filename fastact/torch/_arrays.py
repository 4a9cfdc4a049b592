"""Tensors as NumPy arrays, without a copy."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np
import torch

if TYPE_CHECKING:
    from numpy.typing import NDArray

FLOATS = frozenset({torch.float32, torch.float64, torch.float16, torch.bfloat16})


class _Exporter:
    """DLPack, without the checks that make `Tensor.__dlpack__` take three times as long.

    `Tensor.numpy` is as quick, but forbids ever resizing the tensor again.
    """

    __slots__ = ("tensor",)

    def __init__(self, tensor: torch.Tensor) -> None:
        self.tensor = tensor

    def __dlpack__(self, **_: Any) -> Any:
        return torch._C._to_dlpack_versioned(self.tensor)


def as_array(tensor: torch.Tensor) -> NDArray[Any]:
    """A view of a CPU tensor."""
    # These two kinds do not hold their values in memory.
    if tensor.is_neg() or tensor._is_zerotensor():
        tensor = tensor.clone()
    if tensor.dtype is torch.bfloat16:
        return np.from_dlpack(_Exporter(tensor.view(torch.int16))).view(_bfloat16())
    return np.from_dlpack(_Exporter(tensor))


@cache
def _bfloat16() -> Any:
    try:
        import ml_dtypes
    except ImportError:
        raise ImportError("bfloat16 tensors need ml_dtypes: pip install ml_dtypes") from None
    return ml_dtypes.bfloat16
