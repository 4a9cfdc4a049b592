"""Element-wise activations, and the decorator that defines one."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, Generic, ParamSpec, Protocol, Self, TypedDict

import numpy as np

from fastact._core import Form, kernel_names, result_dtype
from fastact.activations.base import INF, Activation, Curve, Definition, Rule
from fastact.activations.forms import Method, SummedMethod, bind_kernel, signature_of

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, DTypeLike

P = ParamSpec("P")
KERNELS = frozenset(kernel_names())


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


class Elementwise(Activation, Form, Generic[P]):
    """f(x), with `derivative`, `backward` and whichever other forms the C registry has for it."""

    kind = "elementwise"

    def __init__(self, definition: Definition, bound: Mapping[str, Any] | None = None) -> None:
        Activation.__init__(self, definition, bound)
        bind_kernel(self, self, self.name, self.name, ("x",))
        forms = [
            Method(self, "derivative", ("x",), "Return f'(x)."),
            Method(self, "backward", ("x", "dy"), "Return dy * f'(x), in one pass."),
        ]
        if f"{self.name}_backward_from_output" in KERNELS:
            doc = "Return dy * f'(x), given y = f(x)."
            forms.append(Method(self, "backward_from_output", ("y", "dy"), doc))
        for name in self.defaults:
            if (kernel := f"{self.name}_{name}_grad") in KERNELS:
                doc = f'Return {{"{name}": dy * df/d{name}, summed to the shape of {name}}}.'
                forms.append(SummedMethod(self, "param_grads", ("x", "dy"), doc, kernel))
                vars(self)["learnable"] = (name,)
        vars(self).update({form.__name__: form for form in forms})

    if TYPE_CHECKING:

        def __call__(self, x: ArrayLike, *args: P.args, **kwargs: P.kwargs) -> Any: ...
        def with_params(self, *args: P.args, **kwargs: P.kwargs) -> Self: ...
        @property
        def derivative(self) -> Derivative[P]: ...
        @property
        def backward(self) -> Backward[P]: ...
        @property
        def backward_from_output(self) -> BackwardFromOutput[P]: ...
        @property
        def param_grads(self) -> ParamGrads[P]: ...

    else:

        def __getattr__(self, name):
            raise AttributeError(f"{vars(self).get('name')} has no attribute {name!r}")

    @property
    def __signature__(self) -> inspect.Signature:
        return signature_of(("x",), self.defaults)

    def _freeze(self, name: str, value: Any) -> Any:
        result_dtype(f"{self.name}: {name}", value)
        array = np.asarray(value)
        if not array.size:
            raise ValueError(f"{self.name}: {name} is empty")
        if array.ndim and any(hasattr(value, extra) for extra in ("dims", "mask")):
            raise TypeError(
                f"{self.name}: with_params would drop the labels or the mask of {name}; "
                "bind a plain array, or pass it in each call"
            )
        return super()._freeze(name, array) if array.ndim else float(array)


def define(
    curve: Callable[..., Curve],
    formula: str,
    family: str,
    aliases: tuple[str, ...] = (),
    rule: Rule | None = None,
) -> Definition:
    """Take the name, the text and the parameters from the function that gives the curve."""
    values = curve.__defaults__ or ()
    defaults = dict(zip(curve.__code__.co_varnames, values, strict=False))
    return Definition(
        curve.__name__, formula, family, curve.__doc__ or "", defaults, curve, aliases, rule
    )


def elementwise(
    formula: str,
    family: str,
    aliases: tuple[str, ...] = (),
    rule: Rule | None = None,
) -> Callable[[Callable[P, Curve]], Elementwise[P]]:
    """Turn a function from parameters to a `Curve` into the activation of the same name.

    Type checkers read the activation's parameters from that function, which is why it also
    declares `**_: Unpack[Options]`.
    """
    return lambda curve: Elementwise(define(curve, formula, family, aliases, rule))


def number(parameter: Any) -> float:
    """A curve is declared with array parameters, but is asked for one entry at a time."""
    return float(parameter)


def widened(limit: float) -> float:
    """A limit that follows from a parameter moves when that is rounded to float32."""
    return limit * (1 + 2**-21)


def usable_divisor(name: str) -> Rule:
    return lambda value: (value != 0) & (abs(value) != INF), f"{name} must be finite and not 0"


ORDERED_BOUNDS: Rule = (lambda lower, upper: lower <= upper, "lower must not exceed upper")
