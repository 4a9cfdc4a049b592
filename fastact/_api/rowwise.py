"""Row-wise activations and losses, as type checkers see them, and their decorators."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Generic, Self, SupportsIndex, TypeAlias

from fastact._api.activation import Activation, Curve, declare
from fastact._api.elementwise import P

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

# An xarray or pandas input also takes the names of its axes.
Axis: TypeAlias = SupportsIndex | str
Axes: TypeAlias = Axis | tuple[Axis, ...] | None


class RowWise(Activation, Generic[P]):
    """A function of each row, with `backward` and whichever other forms its C header describes."""

    kind = "rowwise"

    if TYPE_CHECKING:

        def __call__(self, x: ArrayLike, *args: P.args, **kwargs: P.kwargs) -> Any: ...
        def with_params(self, *args: P.args, **kwargs: P.kwargs) -> Self: ...
        def backward(
            self, x: ArrayLike, dy: ArrayLike, *args: P.args, **kwargs: P.kwargs
        ) -> Any: ...
        def backward_from_output(
            self, y: ArrayLike, dy: ArrayLike, *args: P.args, **kwargs: P.kwargs
        ) -> Any: ...
        def param_grads(
            self, x: ArrayLike, dy: ArrayLike, *args: P.args, **kwargs: P.kwargs
        ) -> dict[str, Any]: ...


class Loss(Activation, Generic[P]):
    """A function of logits and their labels."""

    kind = "rowwise"

    if TYPE_CHECKING:

        def __call__(
            self, logits: ArrayLike, labels: ArrayLike, *args: P.args, **kwargs: P.kwargs
        ) -> Any: ...
        def with_params(self, *args: P.args, **kwargs: P.kwargs) -> Self: ...
        def backward(
            self,
            logits: ArrayLike,
            labels: ArrayLike,
            dy: ArrayLike,
            *args: P.args,
            **kwargs: P.kwargs,
        ) -> Any: ...
        def with_grad(
            self, logits: ArrayLike, labels: ArrayLike, *args: P.args, **kwargs: P.kwargs
        ) -> tuple[Any, Any]: ...


def rowwise(
    formula: str, family: str, *, derivative_formula: str | None = None, **method_docs: str
) -> Callable[[Callable[P, Curve]], RowWise[P]]:
    """Turn a function of the parameters and `out`, which gives a `Curve`, into the activation."""
    more = {"derivative_formula": derivative_formula, "method_docs": method_docs}
    return lambda curve: RowWise(declare(curve, formula, family, **more))


def loss(
    formula: str, family: str, *, derivative_formula: str | None = None, **method_docs: str
) -> Callable[[Callable[P, Curve]], Loss[P]]:
    """As `rowwise`, for a function that also takes labels."""
    more = {"derivative_formula": derivative_formula, "method_docs": method_docs}
    return lambda curve: Loss(declare(curve, formula, family, **more))
