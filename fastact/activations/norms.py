"""Functions that bring each row to a standard size."""

from __future__ import annotations

from typing import TYPE_CHECKING

from fastact._api.activation import INF, Curve
from fastact._api.rowwise import Axes, rowwise

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

__all__ = ["layer_norm", "rms_norm"]

FAMILY = "norm"


@rowwise(
    "(x − mean)/√(variance + eps)·weight + bias",
    FAMILY,
    derivative_formula="(g − mean(g) − u·mean(g·u))/s, with g = dy·weight, "
    "s = √(variance + eps), u = (x − mean)/s",
)
def layer_norm(
    axis: Axes = -1,
    *,
    weight: ArrayLike | None = None,
    bias: ArrayLike | None = None,
    eps: float = 1e-5,
    out: object = None,
) -> Curve:
    """Give each row a mean of 0 and a variance of 1: (x − mean)/√(variance + eps)·weight + bias.

    A large offset costs no digits, and large entries do not overflow. A row with NaN or an infinity
    gives NaN. From Ba, Kiros and Hinton, "Layer Normalization".

    PyTorch's layer_norm takes the shape of the last axes, where this takes the axes.

    axis: the axis of a row, a tuple of axes, or None for the whole array.
    weight, bias: in the shape of one row, or broadcasting to it. None stands for 1 and for 0.
    eps: keeps a constant row from dividing by 0.

    >>> layer_norm([1e8 + 1, 1e8 + 3], eps=0)
    array([-1.,  1.])
    """
    return Curve(-INF, INF, monotonic=False)


@rowwise(
    "x/√(mean(x²) + eps)·weight",
    FAMILY,
    derivative_formula="(g − u·mean(g·u))/s, with g = dy·weight, s = √(mean(x²) + eps), u = x/s",
)
def rms_norm(
    axis: Axes = -1, *, weight: ArrayLike | None = None, eps: float = 1e-6, out: object = None
) -> Curve:
    """Give each row a mean square of 1: x/√(mean(x²) + eps)·weight.

    Large entries do not overflow. A row with NaN or an infinity gives NaN. From Zhang and Sennrich,
    "Root Mean Square Layer Normalization".

    PyTorch's default eps is the dtype's machine epsilon.

    axis, weight, eps: as in `layer_norm`.

    >>> rms_norm([1e300, -1e300])
    array([ 1., -1.])
    """
    return Curve(-INF, INF, monotonic=False)
