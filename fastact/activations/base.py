"""What every activation has: a name, a text, properties, and parameters that can be bound."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

import numpy as np

INF = float("inf")

# A test of the parameters that also works on arrays, and what to say when it fails.
Rule = tuple[Callable[..., Any], str]


class Curve(NamedTuple):
    """The properties of an activation at given values of its parameters."""

    low: float
    high: float
    monotonic: bool = True
    zero_centered: bool = False


class Definition(NamedTuple):
    """All that does not change when parameters are bound."""

    name: str
    formula: str
    family: str
    doc: str
    defaults: Mapping[str, Any]
    # A function of the parameters, in the order of `defaults`, where the curve depends on them.
    curve: Curve | Callable[..., Curve]
    aliases: tuple[str, ...] = ()
    rule: Rule | None = None


class Frozen:
    """Attributes are set once, through `vars(self)`."""

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"{self!r} is immutable; with_params() makes a changed copy")

    def __delattr__(self, name: str) -> None:
        raise AttributeError(f"{self!r} is immutable")

    if not TYPE_CHECKING:
        # Being a descriptor makes help() show the signature, as it does for a function.
        def __get__(self, instance, owner=None):
            return self


class Member(Frozen):
    """A callable attribute of an activation, which is named and pickled as a bound method is."""

    __self__: Activation
    __name__: str
    __qualname__: str

    def _attach(self, owner: Activation, name: str, doc: str) -> None:
        vars(self).update(
            __self__=owner,
            __name__=name,
            __qualname__=f"{owner.name}.{name}",
            __module__="fastact",
            __doc__=doc,
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return getattr, (self.__self__, self.__name__)

    def __repr__(self) -> str:
        return f"{self.__self__!r}.{self.__name__}"


class Activation(Frozen):
    """An activation function, with its derivative forms as attributes.

    `kind` is "elementwise", "rowwise" or "gated". `defaults` holds the values that parameters
    take when a call leaves them out, and `learnable` names those that have `param_grads`.
    """

    kind: ClassVar[str]
    name: str
    formula: str
    family: str
    aliases: tuple[str, ...]
    defaults: Mapping[str, Any]
    learnable: tuple[str, ...] = ()
    _definition: Definition
    _bound: dict[str, Any]

    def __init__(self, definition: Definition, bound: Mapping[str, Any] | None = None) -> None:
        bound = dict(bound or {})
        vars(self).update(
            _definition=definition,
            _bound=bound,
            name=definition.name,
            formula=definition.formula,
            family=definition.family,
            aliases=definition.aliases,
            defaults=MappingProxyType({**definition.defaults, **bound}),
            __name__=definition.name,
            __qualname__=definition.name,
            __module__="fastact",
            __doc__=definition.doc,
        )

    if TYPE_CHECKING:

        def __call__(self, *args: Any, **keywords: Any) -> Any: ...

        @property
        def backward(self) -> Callable[..., Any]: ...

    def with_params(self, *args: Any, **params: Any) -> Self:
        """Return a copy with other defaults, which is accepted wherever a name is."""
        names = list(self.defaults)
        for name in params:
            if name not in names[len(args) :]:
                raise TypeError(
                    f"{self.name}.with_params() got an unexpected keyword argument {name!r}; "
                    f"the parameters are: {', '.join(names) or 'none'}"
                )
        if len(args) > len(names):
            raise TypeError(f"{self.name} has {len(names)} parameters, not {len(args)}")
        given = dict(zip(names, args, strict=False)) | params
        bound = self._bound | {name: self._freeze(name, value) for name, value in given.items()}
        return type(self)(self._definition, bound)

    def _freeze(self, name: str, value: Any) -> Any:
        """Return the parameter in a form that nobody can change later."""
        if name == "axis" and isinstance(value, list):
            return tuple(value)
        if not isinstance(value, np.ndarray | list):
            return value
        array = np.array(value)
        array.flags.writeable = False
        return array

    @property
    def range(self) -> tuple[float, float]:
        """The lowest and highest value or limit."""
        curves = self._curves()
        return float(min(c.low for c in curves)), float(max(c.high for c in curves))

    @property
    def monotonic(self) -> bool:
        """Whether the function never falls, or never rises."""
        return all(curve.monotonic for curve in self._curves())

    @property
    def zero_centered(self) -> bool:
        """Whether f(-x) = -f(x), so that inputs symmetric about zero give outputs of mean zero."""
        return all(curve.zero_centered for curve in self._curves())

    def _curves(self) -> list[Curve]:
        """One for each entry of the parameters."""
        curve = self._definition.curve
        if isinstance(curve, Curve):
            return [curve]
        if not self.defaults:
            return [curve()]
        return [curve(*map(float, entry)) for entry in set(np.broadcast(*self.defaults.values()))]

    def __reduce__(self) -> tuple[Any, ...]:
        from fastact.activations.lookup import restore

        return restore, (self.name, self._bound)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Activation):
            return NotImplemented
        return self.name == other.name and all(
            np.array_equal(value, other.defaults[name]) for name, value in self.defaults.items()
        )

    def __hash__(self) -> int:
        return hash(self.name)

    def __repr__(self) -> str:
        bound = ", ".join(f"{name}={value!r}" for name, value in self._bound.items())
        return f"fastact.{self.name}" + (f".with_params({bound})" if bound else "")
