"""What every activation has: a name, a text, properties, forms, and bound parameters."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

import numpy as np

from fastact._api.forms import BUILT_IN_FORMS, Method, PublicForm
from fastact._core import Description

INF = float("inf")
_FLOAT64 = np.dtype(np.float64)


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
    # By the name of the method, with "" for the value. Each is looked up when it is first used.
    forms: Mapping[str, Description]
    aliases: tuple[str, ...] = ()
    # How many parameters may go by position, if not all.
    positional: int | None = None
    method_docs: Mapping[str, str] = MappingProxyType({})
    derivative_formula: str | None = None


def declare(curve: Callable[..., Curve], formula: str, family: str, **more: Any) -> Definition:
    """Take the name, the text and the parameters from a function that gives the curve."""
    positional = dict(zip(curve.__code__.co_varnames, curve.__defaults__ or (), strict=False))
    defaults = positional | (curve.__kwdefaults__ or {})
    defaults.pop("out", None)
    name, doc = curve.__name__, curve.__doc__ or ""
    forms = BUILT_IN_FORMS[name]
    fixed_curve = curve if forms[""].engine == "elementwise" else curve()
    return Definition(
        name, formula, family, doc, defaults, fixed_curve, forms, positional=len(positional), **more
    )


class Activation(PublicForm):
    """An activation function, with its derivative forms as attributes.

    `kind` is "elementwise", "rowwise", "gated" or "loss". `defaults` holds the values that
    parameters take when a call leaves them out, and `learnable` names those that have
    `param_grads`.
    """

    kind: ClassVar[str]
    name: str
    formula: str
    family: str
    aliases: tuple[str, ...]
    defaults: Mapping[str, Any]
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
        )
        self._attach(self, definition.forms[""], definition.name, definition.doc)
        if bound:
            self.judge(_FLOAT64, _judged_in_advance(self.defaults))

    @property
    def _owner(self) -> Self:
        return self

    if TYPE_CHECKING:

        @property
        def backward(self) -> Callable[..., Any]: ...

    else:

        def __getattr__(self, name):
            definition = vars(self).get("_definition")
            if not (name and definition and name in definition.forms):
                raise AttributeError(f"{vars(self).get('name')} has no attribute {name!r}")
            return vars(self).setdefault(name, Method(self, name, definition.forms[name]))

    def __dir__(self) -> Iterable[str]:
        return {*super().__dir__(), *filter(None, self._definition.forms)}

    @property
    def learnable(self) -> tuple[str, ...]:
        """The parameters that `param_grads` gives a gradient for."""
        description = self._definition.forms.get("param_grads")
        return tuple(output.name for output in description.outputs) if description else ()

    @property
    def derivative_formula(self) -> str | None:
        """f′(x) as text, or for a function of several inputs what `backward` gives.

        It is None for an activation that `define` made.
        """
        return self._definition.derivative_formula

    def with_params(self, *args: Any, **params: Any) -> Self:
        """Return a copy with other defaults, which is accepted wherever a name is."""
        names = list(self.defaults)
        for name in params:
            if name in names[: len(args)]:
                raise TypeError(f"{self.name}.with_params() got multiple values for {name!r}")
            if name not in names:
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
        role = next((operand.role for operand in self.operands if operand.name == name), None)
        if role not in ("param", "mask") or value is None:
            return tuple(value) if isinstance(value, list) else value
        is_labelled = np.ndim(value) and any(hasattr(value, extra) for extra in ("dims", "mask"))
        if is_labelled or np.ma.is_masked(value):
            if self.description.engine != "elementwise":
                return value.copy()
            raise TypeError(
                f"{self.name}: with_params would drop the labels or the mask of {name}; "
                "bind a plain array, or pass it in each call"
            )
        array = np.array(value)
        if not array.size:
            raise ValueError(f"{self.name}: {name} is empty")
        self.judge(_FLOAT64, {name: array})
        array.flags.writeable = False
        return float(array) if role == "param" and not array.ndim else array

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

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Activation):
            return NotImplemented
        same = self.name == other.name and self._definition.forms == other._definition.forms
        return same and all(
            _mean_the_same(value, other.defaults[name]) for name, value in self.defaults.items()
        )

    def __hash__(self) -> int:
        return hash(self.name)

    def __repr__(self) -> str:
        bound = ", ".join(f"{name}={value!r}" for name, value in self._bound.items())
        return f"fastact.{self.name}" + (f".with_params({bound})" if bound else "")


def _judged_in_advance(defaults: Mapping[str, Any]) -> dict[str, Any]:
    """An axis that goes by name means something only beside the data."""
    axis = defaults.get("axis")
    is_named = any(isinstance(one, str) for one in (axis if isinstance(axis, tuple) else [axis]))
    return {name: value for name, value in defaults.items() if not (is_named and name == "axis")}


def _mean_the_same(a: Any, b: Any) -> bool:
    """A mask of booleans keeps entries, and one of equal floats is added."""
    a, b = np.asarray(a), np.asarray(b)
    if (a.dtype == bool) != (b.dtype == bool) or a.shape != b.shape:
        return False
    return bool(np.all((a == b) | ((a != a) & (b != b))))
