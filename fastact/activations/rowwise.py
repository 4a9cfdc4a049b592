"""Functions of a whole row: softmax and its relatives."""

from __future__ import annotations

from typing import TYPE_CHECKING

from fastact._api.activation import INF, Curve
from fastact._api.rowwise import Axes, rowwise

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

__all__ = ["log_softmax", "logsumexp", "softmax", "sparsemax"]

FAMILY = "row-wise"
FROM_OUTPUT = """Return the gradient with respect to x, from the result y and its gradient dy.

Pass the scale and any boolean mask that gave y."""


@rowwise(
    "e^z/Σe^z",
    FAMILY,
    derivative_formula="scale·y·(dy − Σ(dy·y)), with y the result",
    backward_from_output=FROM_OUTPUT,
)
def softmax(
    axis: Axes = -1, *, scale: ArrayLike = 1, mask: ArrayLike | None = None, out: object = None
) -> Curve:
    """Turn each row into probabilities: e^z/Σe^z, with z = scale·x + mask.

    A row with NaN or +inf, or of all −inf, gives NaN. An entry that a boolean mask drops gives 0,
    even where that empties its row.

    SciPy's softmax defaults to the whole array, which is axis=None here.

    axis: the axis of a row, a tuple of axes, or None for the whole array.
    scale: multiplies x, as 1/√d does in attention. A number, or an array that broadcasts to x.
    mask: broadcasts to x. A float mask is added. A boolean mask keeps its True entries; the others
        are ignored, even NaN, and get no gradient.

    >>> softmax([1.0, 1.0, 5.0], mask=[True, True, False])
    array([0.5, 0.5, 0. ])
    """
    return Curve(0, 1)


@rowwise(
    "z − log Σe^z",
    FAMILY,
    derivative_formula="scale·(dy − softmax(z)·Σdy)",
    backward_from_output=FROM_OUTPUT,
)
def log_softmax(
    axis: Axes = -1, *, scale: ArrayLike = 1, mask: ArrayLike | None = None, out: object = None
) -> Curve:
    """Turn each row into log-probabilities: z − log Σe^z, with z = scale·x + mask.

    The largest entry keeps its digits when it is close to 0. A row with NaN or +inf, or of all
    −inf, gives NaN. An entry that a boolean mask drops gives −inf, even where that empties its row.

    SciPy's log_softmax defaults to the whole array, which is axis=None here.

    axis, scale, mask: as in `softmax`.

    >>> print(f"{log_softmax([20.0, 0.0])[0]:.3g}")
    -2.06e-09
    """
    return Curve(-INF, 0)


@rowwise(
    "log Σe^x",
    FAMILY,
    derivative_formula="dy·softmax(x)",
    backward="Return the gradient dy·b·e^x/Σ(b·e^x), with dy in the shape of the result.\n\n"
    "Where b has more axes than x, the gradient has them too.",
)
def logsumexp(
    axis: Axes = None,
    *,
    keepdims: bool = False,
    b: ArrayLike | None = None,
    return_sign: bool = False,
    mask: ArrayLike | None = None,
    out: object = None,
) -> Curve:
    """A smooth maximum of each row: log Σe^x, or log Σ(b·e^x).

    A row that is empty or all −inf gives −inf, one with +inf gives +inf, and one with NaN, NaN.

    The default is the whole array, as in SciPy and JAX. PyTorch asks for the axis.

    axis: the axis of a row, a tuple of axes, or None for the whole array.
    keepdims: whether the row's axes stay in the result, with length 1.
    b: a weight for each term, which broadcasts against x. An entry whose b is 0 is ignored, even
        NaN. Negative weights subtract, and a negative sum gives NaN. Like any parameter, b is
        rounded to the precision of x, so weights beyond float32's range need a float64 x.
    return_sign: return log|Σ(b·e^x)| and the sum's sign (1, 0 or −1), as a pair.
    mask: as in `softmax`.

    >>> logsumexp([[1000.0, 1000.0], [0.0, 0.0]], axis=1).round(4).tolist()
    [1000.6931, 0.6931]
    >>> [float(part) for part in logsumexp([0.0, 0.0], b=[1, -2], return_sign=True)]
    [0.0, -1.0]
    """
    return Curve(-INF, INF)


@rowwise(
    "max(x − τ, 0), summing to 1",
    FAMILY,
    derivative_formula="dy less its mean over the entries above τ, and 0 elsewhere",
)
def sparsemax(axis: Axes = -1, *, out: object = None) -> Curve:
    """The probabilities nearest to each row: max(x − τ, 0), with τ such that they sum to 1.

    Unlike softmax it gives exact zeros, which get no gradient. A row with NaN or +inf, or of all
    −inf, gives NaN. From Martins and Astudillo, "From Softmax to Sparsemax".

    axis: the axis of a row, a tuple of axes, or None for the whole array.

    >>> sparsemax([1.0, 0.5, -1.0])
    array([0.75, 0.25, 0.  ])
    """
    return Curve(0, 1)
