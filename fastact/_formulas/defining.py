"""`define`, and its spelling in commands."""

from __future__ import annotations

import ast
import inspect
import keyword
import re
import sys
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, overload

import numpy as np

from fastact._api.activation import Activation
from fastact._api.forms import PublicForm
from fastact._formulas import text
from fastact._formulas.defined import Defined, restore
from fastact._formulas.graph import MAX_OPERATIONS, MAX_PARAMETERS, Node, named, to_listing
from fastact._formulas.operations import ACTIVATIONS
from fastact._formulas.tracing import Tracer, node_of

_LONGEST_NAME = 60
# What the forms call their other arguments.
_RESERVED = {"x", "dy", "self", "out", "where", "dtype", "casting", "order", "subok", "signature"}
_RESERVED |= {"axis", "keepdims"}
_DEFINITION = re.compile(r"\s*(\w+)\s*(\([^()]*\))?\s*=(?!=)(.*)", re.DOTALL)

Formula = str | Callable[..., Any]


@overload
def define(
    formula: Formula,
    /,
    *,
    name: str | None = None,
    range: tuple[float, float] | None = None,
    monotonic: bool | None = None,
    zero_centered: bool | None = None,
    **defaults: Any,
) -> Defined: ...
@overload
def define(**keywords: Any) -> Callable[[Formula], Defined]: ...
def define(
    formula: Formula | None = None,
    /,
    *,
    name: str | None = None,
    range: tuple[float, float] | None = None,
    monotonic: bool | None = None,
    zero_centered: bool | None = None,
    **defaults: Any,
) -> Defined | Callable[[Formula], Defined]:
    """Return an element-wise activation, with its derivatives, from a formula.

    The formula is a function of x and of parameters that have defaults, or the same as text with
    the defaults as further keywords. A function is called once, here. Text is never evaluated.

    It may use numbers, `+ - * / **`, comparisons joined by `& | ~`, NumPy's `abs sign sqrt square
    exp expm1 log log1p sin cos tanh maximum minimum clip where`, SciPy's `erf`, and any
    element-wise activation. The limits are 8 parameters, 128 operations, a depth of 100 and 2,000
    characters.

    `name` defaults to the function's name, or else to the formula. `range`, `monotonic` and
    `zero_centered` are kept as attributes for the reader, and change no result.

    >>> import numpy as np
    >>> telu = define(lambda x: x * np.tanh(np.exp(x)))
    >>> telu.derivative([0.0, 100.0]).round(4)
    array([0.7616, 1.    ])
    >>> shifted = define("relu(x + bias)", bias=0.0)
    >>> shifted([-1.0, 1.0], bias=2)
    array([1., 3.])
    """
    if formula is None:
        told = {"range": range, "monotonic": monotonic, "zero_centered": zero_centered}
        return partial(define, name=name, **told, **defaults)
    if name is not None and not (isinstance(name, str) and name.isprintable() and name):
        raise TypeError(f"define: name must be one line of text, not {name!r}")
    if range is not None and not (np.shape(range) == (2,) and range[0] <= range[1]):
        raise ValueError(f"define: range must be (lowest, highest), not {range!r}")
    doc = None
    if isinstance(formula, str):
        if is_definition(formula):
            raise ValueError(
                "define: give only what follows the = sign, or pass NAME=FORMULA to fastact.get"
            )
        # As in numexpr, text can name the caller's variables, but only those that are defined.
        caller = sys._getframe(1)
        variables = {**caller.f_globals, **caller.f_locals, **defaults}
        others = {key: f for key, f in variables.items() if type(f) is Defined}
        others = {key: f for key, f in others.items() if key in defaults or key not in ACTIVATIONS}
        defaults = {key: value for key, value in defaults.items() if key not in others}
        graph = _parsed(formula, defaults, others)
    elif callable(formula) and getattr(formula, "kind", "elementwise") == "elementwise":
        graph, defaults = _traced(formula, defaults)
        own_name = getattr(formula, "__name__", "")
        name = name or (own_name if own_name.isidentifier() else None)
        doc = inspect.getdoc(formula) if inspect.isfunction(formula) else None
    else:
        raise TypeError(
            f"define: expected an element-wise function or a formula as text, not {formula!r}"
        )
    low, high = (None, None) if range is None else map(float, range)
    return _made(graph, defaults, name, doc, (low, high, monotonic, zero_centered))


def _made(
    graph: Node, defaults: Mapping[str, Any], name: str | None, doc: str | None, properties: Any
) -> Defined:
    listing = to_listing(graph)
    if (count := sum(isinstance(entry, tuple) for entry in listing)) > MAX_OPERATIONS:
        raise ValueError(f"a formula may have {MAX_OPERATIONS} operations, not {count}")
    formula = text.write(graph)
    name = name or (formula if len(formula) <= _LONGEST_NAME else f"{formula[:_LONGEST_NAME]}…")
    return restore(name, listing, defaults, formula, doc or f"Return {formula}.", properties, {})


def _check_names(defaults: Mapping[str, Any]) -> None:
    if len(defaults) > MAX_PARAMETERS:
        raise ValueError(f"a formula may have {MAX_PARAMETERS} parameters, not {len(defaults)}")
    for name in defaults:
        if name in _RESERVED or keyword.iskeyword(name) or not name.isidentifier():
            raise ValueError(f"a parameter cannot be called {name!r}; give it another name")


def _parsed(formula: str, defaults: Mapping[str, Any], others: Mapping[str, Any]) -> Node:
    _check_names(defaults)
    try:
        graph = text.parse(text.syntax_of(formula), ("x", *defaults), others)
    except (TypeError, OverflowError) as error:
        raise ValueError(str(error)) from None
    if unused := defaults.keys() - graph.names:
        raise ValueError(f"the formula {formula!r} has no parameter {min(unused)}")
    return graph


def _traced(function: Callable[..., Any], given: Mapping[str, Any]) -> tuple[Node, dict[str, Any]]:
    if isinstance(function, Activation | np.ufunc):
        defaults, by_position = dict(getattr(function, "defaults", {})), []
    else:
        _, *rest = inspect.signature(function).parameters.values() or [None]
        plain = [p for p in rest if p and p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
        # A form of fastact's, bare or in a partial, has these options in its signature.
        if isinstance(getattr(function, "func", function), PublicForm):
            plain = [p for p in plain if p.name not in _RESERVED]
        defaults = {p.name: p.default for p in plain}
        by_position = [p.name for p in plain if p.kind is p.POSITIONAL_ONLY]
    defaults |= given
    _check_names(defaults)
    for name, value in defaults.items():
        if value is inspect.Parameter.empty:
            raise TypeError(f"the parameter {name} needs a default: write {name}=1.0")
    keywords = {name: Tracer(named(name)) for name in defaults}
    args = [keywords.pop(name) for name in by_position]
    return node_of(function(Tracer(named("x")), *args, **keywords)), defaults


def is_definition(argument: str) -> bool:
    """Whether the text has the shape that `read_definition` reads, and so is not a name."""
    return _DEFINITION.fullmatch(argument) is not None


def read_definition(argument: str) -> Defined:
    """Read "telu=x*tanh(exp(x))" or "snake(a=1)=x+sin(a*x)**2/a". Any error is a ValueError."""
    try:
        if not (match := _DEFINITION.fullmatch(argument)):
            raise ValueError("write NAME=FORMULA, such as telu=x*tanh(exp(x))")
        name, brackets, formula = match.groups()
        defaults = _defaults_in(brackets or "()")
        return _made(_parsed(formula, defaults, {}), defaults, name, None, (None,) * 4)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"cannot define {argument[:80]!r}: {error}") from None


def _defaults_in(brackets: str) -> dict[str, float]:
    match text.syntax_of(f"f{brackets}"):
        case ast.Call(args=[] | [ast.Name("x")], keywords=keywords):
            defaults = {str(k.arg): text.parse(k.value, (), {}).value for k in keywords}
            if len(defaults) == len(keywords):
                return defaults
    raise ValueError("give each parameter one default, as in snake(a=1)=x+sin(a*x)**2/a")
