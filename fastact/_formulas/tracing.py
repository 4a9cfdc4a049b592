"""Finding the formula of a Python function, by calling it once on stand-ins."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np

from fastact._formulas.graph import Node
from fastact._formulas.operations import (
    ARITHMETIC,
    ARRAY_ADVICE,
    COMPARISONS,
    FUNCTIONS,
    LOGIC,
    VOCABULARY,
    advice_on,
    apply,
    call,
    constant,
)

_OPERATIONS = {op: op for op in (*ARITHMETIC, *COMPARISONS, *LOGIC, *FUNCTIONS, "negative")}
_OPERATIONS |= {"bitwise_and": "logical_and", "bitwise_or": "logical_or", "invert": "logical_not"}
_OPERATIONS |= {"exp": "exponential", "absolute": "absolute", "fabs": "absolute"}
_OPERATIONS |= {"sin": "sin", "tanh": "tanh", "expit": "sigmoid", "positive": "linear"}


def node_of(value: Any) -> Node:
    if isinstance(value, Tracer):
        return value.node
    array = np.asarray(value)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"a formula is made of x, parameters and real numbers, not {value!r}")
    if array.ndim:
        raise TypeError(f"the formula holds an array. {ARRAY_ADVICE}")
    return constant(float(array))


def _refuse(message: str, error: type[Exception] = TypeError) -> Callable[..., NoReturn]:
    def refuse(*_: Any, **__: Any) -> NoReturn:
        raise error(message)

    return refuse


def _operator(ufunc: np.ufunc) -> Callable[..., Any]:
    return lambda self, other: ufunc(self, other)


def _clip(
    a: Any, a_min: Any = None, a_max: Any = None, *, min: Any = None, max: Any = None
) -> Tracer:
    low = next(bound for bound in (a_min, min, -math.inf) if bound is not None)
    high = next(bound for bound in (a_max, max, math.inf) if bound is not None)
    return Tracer(apply("clip", *map(node_of, (a, low, high))))


class Tracer(np.lib.mixins.NDArrayOperatorsMixin):
    """Stands for x or a parameter, and records what is done to it."""

    def __init__(self, node: Node) -> None:
        self.node = node

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *args: Any, **options: Any) -> Tracer:
        name = ufunc.__name__
        if method != "__call__" or options:
            raise TypeError(f"in a formula, call {name} with its plain arguments and nothing else")
        nodes = [node_of(arg) for arg in args]
        if name in _OPERATIONS:
            return Tracer(apply(_OPERATIONS[name], *nodes))
        raise TypeError(f"{name} cannot be part of a formula. {advice_on(name)}")

    def __array_function__(self, function: Any, types: Any, args: Any, keywords: Any) -> Tracer:
        if function is np.clip:
            return _clip(*args, **keywords)
        if function is np.where:
            return Tracer(apply("where", *map(node_of, args)))
        if function in (np.zeros_like, np.ones_like):
            return Tracer(constant(function is np.ones_like))
        name = function.__name__
        raise TypeError(f"{name} cannot be part of a formula. {advice_on(name)}")

    @classmethod
    def __torch_function__(cls, *_: Any, **__: Any) -> NoReturn:
        raise TypeError(
            "a formula cannot call PyTorch. Write NumPy's functions and fastact's, such as np.tanh "
            "and fastact.softplus; fastact.torch.Activation then makes a layer of the result"
        )

    def _record_call(self, form: Any, arguments: dict[str, Any], options: dict[str, Any]) -> Tracer:
        """What a form does when one of its arguments is a tracer."""
        if getattr(form, "kind", None) != "elementwise":
            raise TypeError(f"{form.label} cannot be part of a formula. {VOCABULARY}")
        if options:
            raise TypeError(f"in a formula, call {form.label} without {', '.join(options)}")
        return Tracer(call(form, [node_of(value) for value in arguments.values()], {}))

    def __getattr__(self, name: str) -> NoReturn:
        if name in ("astype", "dtype", "copy"):
            raise AttributeError(
                f"in a formula, leave out .{name}: the result has the dtype of the data, x is "
                "never changed, and a condition counts as 1 or 0"
            )
        raise AttributeError(f"in a formula, x has no attribute {name}. {VOCABULARY}")

    clip = _clip

    # y += 1 gives y a new value, as it does for a number.
    __iadd__, __isub__, __imul__ = map(_operator, (np.add, np.subtract, np.multiply))
    __itruediv__, __ipow__ = map(_operator, (np.divide, np.power))
    __iand__, __ior__ = map(_operator, (np.bitwise_and, np.bitwise_or))

    __bool__ = _refuse(
        "a formula cannot use if, and, or, max or min on x or a parameter. Write "
        "np.where(condition, a, b), & and |, np.maximum or np.minimum"
    )
    __float__ = __index__ = _refuse(
        "x and the parameters are not plain numbers. Write NumPy's functions, such as np.exp "
        "for math.exp, and scipy.special.erf for math.erf"
    )
    __array__ = _refuse(f"x and the parameters cannot be made into arrays. {VOCABULARY}")
    __getitem__ = __setitem__ = __len__ = _refuse(
        "a formula sees one element at a time. Write np.where(condition, a, b) in place of an index"
    )
