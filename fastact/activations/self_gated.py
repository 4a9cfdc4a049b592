"""Activations of the form x·gate(x), with a gate that rises from 0 to 1."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

from fastact._api.activation import INF, Curve
from fastact._api.elementwise import Options, elementwise, number, widened

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

__all__ = [
    "gelu",
    "gelu_tanh",
    "hard_silu",
    "hard_swish",
    "hytana",
    "mish",
    "silu",
    "swish",
]

FAMILY = "self-gated"


@elementwise("xΦ(x)", FAMILY, derivative_formula="Φ(x) + xφ(x)")
def gelu(**_: Unpack[Options]) -> Curve:
    """The exact Gaussian error linear unit: xΦ(x), where Φ is the normal CDF.

    JAX's `gelu` is by default the approximation that is `gelu_tanh` here.

    >>> gelu([-1.0, 2.0]).round(4)
    array([-0.1587,  1.9545])
    """
    return Curve(-0.16997120747990366, INF, monotonic=False)


@elementwise(
    "x·σ(2√(2/π)(x + 0.044715x³))",
    FAMILY,
    derivative_formula="σ(z)(1 + 2√(2/π)(x + 0.134145x³)σ(−z)), with z = 2√(2/π)(x + 0.044715x³)",
)
def gelu_tanh(**_: Unpack[Options]) -> Curve:
    """The tanh approximation of gelu: x·σ(2√(2/π)(x + 0.044715x³)).

    This is JAX's default `gelu`, and PyTorch's with approximate="tanh".

    >>> gelu_tanh([-1.0, 2.0]).round(4)
    array([-0.1588,  1.9546])
    """
    return Curve(-0.17004075057125403, INF, monotonic=False)


@elementwise("x·σ(βx)", FAMILY, aliases=("silu",), derivative_formula="σ(βx)(1 + βxσ(−βx))")
def swish(beta: ArrayLike = 1.0, **_: Unpack[Options]) -> Curve:
    """The sigmoid-weighted linear unit, also called SiLU: x·σ(βx).

    beta: the steepness of the gate, from x/2 at 0 towards relu; has `param_grads`.

    >>> swish([-1.0, 2.0]).round(4)
    array([-0.2689,  1.7616])
    """
    if beta == 0:
        return Curve(-INF, INF, zero_centered=True)
    lowest = -0.27846454276107374
    turn = lowest if beta == 1 else widened(lowest / number(beta))
    return Curve(turn, INF, monotonic=False) if turn < 0 else Curve(-INF, turn, monotonic=False)


silu = swish


@elementwise(
    "x·clip(x/6 + 1/2, 0, 1)",
    FAMILY,
    aliases=("hard_silu",),
    derivative_formula="0 if x ≤ −3, x/3 + 1/2 if x < 3, else 1",
)
def hard_swish(**_: Unpack[Options]) -> Curve:
    """swish with a gate of straight pieces: x·hard_sigmoid(x).

    The derivative is 0 at −3 and 1 at 3.

    >>> hard_swish([-1.5, 4.0])
    array([-0.375,  4.   ])
    """
    return Curve(-0.375, INF, monotonic=False)


hard_silu = hard_swish


@elementwise(
    "x·tanh(softplus(x))",
    FAMILY,
    derivative_formula="t + xσ(x)(1 − t²), with t = tanh(softplus(x))",
)
def mish(**_: Unpack[Options]) -> Curve:
    """A smooth relative of swish: x·tanh(softplus(x)).

    >>> mish([-1.0, 2.0]).round(4)
    array([-0.3034,  1.944 ])
    """
    return Curve(-0.3088434130172504, INF, monotonic=False)


@elementwise(
    "x·σ(2(0.303 + 0.632x))",
    FAMILY,
    derivative_formula="σ(z)(1 + 1.264xσ(−z)), with z = 2(0.303 + 0.632x)",
)
def hytana(**_: Unpack[Options]) -> Curve:
    """A swish with a shifted, steeper gate: x·σ(2(0.303 + 0.632x)).

    The constants are those of github.com/andrijdavid/hytana.

    >>> hytana([-1.0, 2.0]).round(4)
    array([-0.3412,  1.9165])
    """
    return Curve(-0.3449638615125064, INF, monotonic=False)
