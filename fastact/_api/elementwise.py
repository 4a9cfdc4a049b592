"""Element-wise and gated activations, as type checkers see them, and their decorator."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Generic, ParamSpec, Protocol, Self, TypedDict, Unpack

from fastact._api.activation import Activation, Curve, declare

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, DTypeLike

P = ParamSpec("P")


class Options(TypedDict, total=False):
    """The keywords of a ufunc, which every element-wise form takes."""

    out: Any
    where: ArrayLike
    dtype: DTypeLike
    casting: str
    order: str
    subok: bool


if TYPE_CHECKING:

    class Derivative(Protocol[P]):
        @property
        def ufunc(self) -> np.ufunc: ...
        def __call__(self, x: ArrayLike, *args: P.args, **kwargs: P.kwargs) -> Any: ...

    class Backward(Protocol[P]):
        @property
        def ufunc(self) -> np.ufunc: ...
        def __call__(
            self, x: ArrayLike, dy: ArrayLike, *args: P.args, **kwargs: P.kwargs
        ) -> Any: ...

    class BackwardFromOutput(Protocol[P]):
        @property
        def ufunc(self) -> np.ufunc: ...
        def __call__(
            self, y: ArrayLike, dy: ArrayLike, *args: P.args, **kwargs: P.kwargs
        ) -> Any: ...

    class ParamGrads(Protocol[P]):
        def __call__(
            self, x: ArrayLike, dy: ArrayLike, *args: P.args, **kwargs: P.kwargs
        ) -> dict[str, Any]: ...


class Elementwise(Activation, Generic[P]):
    """f(x), with `derivative`, `backward` and whichever other forms its C header describes."""

    kind = "elementwise"

    if TYPE_CHECKING:

        def __call__(self, x: ArrayLike, *args: P.args, **kwargs: P.kwargs) -> Any: ...
        def with_params(self, *args: P.args, **kwargs: P.kwargs) -> Self: ...
        @property
        def derivative(self) -> Derivative[P]: ...
        @property
        def second_derivative(self) -> Derivative[P]: ...
        @property
        def backward(self) -> Backward[P]: ...
        @property
        def backward_from_output(self) -> BackwardFromOutput[P]: ...
        @property
        def param_grads(self) -> ParamGrads[P]: ...


class Gated(Activation):
    """f(gate)·value."""

    kind = "gated"

    if TYPE_CHECKING:

        def __call__(
            self, gate: ArrayLike, value: ArrayLike, **options: Unpack[Options]
        ) -> Any: ...

        def backward(
            self, gate: ArrayLike, value: ArrayLike, dy: ArrayLike, **options: Unpack[Options]
        ) -> tuple[Any, Any]: ...


class ElementwiseLoss(Activation, Generic[P]):
    """A function of each logit and its target."""

    kind = "loss"

    if TYPE_CHECKING:

        def __call__(
            self, logits: ArrayLike, targets: ArrayLike, *args: P.args, **kwargs: P.kwargs
        ) -> Any: ...
        def with_params(self, *args: P.args, **kwargs: P.kwargs) -> Self: ...
        def backward(
            self,
            logits: ArrayLike,
            targets: ArrayLike,
            dy: ArrayLike,
            *args: P.args,
            **kwargs: P.kwargs,
        ) -> Any: ...
        def with_grad(
            self, logits: ArrayLike, targets: ArrayLike, *args: P.args, **kwargs: P.kwargs
        ) -> tuple[Any, Any]: ...


def elementwise(
    formula: str, family: str, **more: Any
) -> Callable[[Callable[P, Curve]], Elementwise[P]]:
    """Turn a function from parameters to a `Curve` into the activation of the same name.

    Type checkers read the activation's parameters from that function, which is why it also
    declares `**_: Unpack[Options]`. `more` are further fields of its `Definition`.
    """
    return lambda curve: Elementwise(declare(curve, formula, family, **more))


def elementwise_loss(
    formula: str, family: str, **more: Any
) -> Callable[[Callable[P, Curve]], ElementwiseLoss[P]]:
    """As `elementwise`, for a function that also takes targets."""

    def make(curve: Callable[..., Curve]) -> ElementwiseLoss[P]:
        return ElementwiseLoss(declare(curve, formula, family, **more)._replace(curve=curve()))

    return make


def number(parameter: Any) -> float:
    """A curve is declared with array parameters, but is asked for one entry at a time."""
    return float(parameter)


def widened(limit: float) -> float:
    """A limit that follows from a parameter moves when that is rounded to float32."""
    return limit * (1 + 2**-21)
