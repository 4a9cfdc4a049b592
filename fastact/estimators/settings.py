"""The parameters that both estimators take, with scikit-learn's names and defaults."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence, Sized
from dataclasses import KW_ONLY, dataclass, fields
from numbers import Integral, Real
from typing import Any, Literal

import numpy as np

from fastact import nn


@dataclass(eq=False, repr=False)
class Settings:
    hidden_layer_sizes: int | Sequence[int] = (100,)
    activation: nn.ActivationLike | Sequence[nn.ActivationLike] = "relu"
    _: KW_ONLY
    solver: Literal["adam", "sgd", "lbfgs"] = "adam"
    alpha: float = 0.0001
    batch_size: int | Literal["auto"] = "auto"
    learning_rate: Literal["constant", "invscaling", "adaptive"] = "constant"
    learning_rate_init: float = 0.001
    power_t: float = 0.5
    max_iter: int = 200
    shuffle: bool = True
    random_state: int | np.random.RandomState | None = None
    tol: float = 1e-4
    verbose: bool | int = False
    warm_start: bool = False
    momentum: float = 0.9
    nesterovs_momentum: bool = True
    early_stopping: bool = False
    validation_fraction: float = 0.1
    beta_1: float = 0.9
    beta_2: float = 0.999
    epsilon: float = 1e-8
    n_iter_no_change: int | float = 10
    max_fun: int = 15000


_Rule = tuple[str, Callable[[Any], bool]]


def _one_of(*choices: str) -> _Rule:
    return " or ".join(
        map(repr, choices)
    ), lambda value: isinstance(value, str) and value in choices


def _number(description: str, holds: Callable[[Any], bool]) -> _Rule:
    return description, lambda value: isinstance(value, Real) and holds(value)


def _is_count(value: Any) -> bool:
    return isinstance(value, Integral) and int(value) >= 1


def _is_listed(value: Any) -> bool:
    return isinstance(value, Sized) and np.iterable(value)


_COUNT: _Rule = ("a positive integer", _is_count)
_FLAG: _Rule = ("True or False", lambda value: isinstance(value, bool | np.bool))
_POSITIVE = _number("a positive number", lambda value: 0 < value < math.inf)
_NOT_NEGATIVE = _number("a number from 0 up", lambda value: 0 <= value < math.inf)
_BELOW_ONE = _number("a number in [0, 1)", lambda value: 0 <= value < 1)

_RULES: dict[str, _Rule] = {
    "loss": _one_of("squared_error", "poisson"),
    "hidden_layer_sizes": (
        "a positive integer, or a tuple or list of them",
        # An iterator has no length, and would be empty the next time that it is read.
        lambda value: all(map(_is_count, value)) if _is_listed(value) else _is_count(value),
    ),
    "solver": _one_of("adam", "sgd", "lbfgs"),
    "alpha": _NOT_NEGATIVE,
    "batch_size": ("'auto' or a positive integer", lambda size: _is_count(size) or size == "auto"),
    "learning_rate": _one_of("constant", "invscaling", "adaptive"),
    "learning_rate_init": _POSITIVE,
    "power_t": _NOT_NEGATIVE,
    "max_iter": _COUNT,
    "shuffle": _FLAG,
    "tol": _NOT_NEGATIVE,
    "warm_start": _FLAG,
    "momentum": _number("a number in [0, 1]", lambda value: 0 <= value <= 1),
    "nesterovs_momentum": _FLAG,
    "early_stopping": _FLAG,
    "validation_fraction": _BELOW_ONE,
    "beta_1": _BELOW_ONE,
    "beta_2": _BELOW_ONE,
    "epsilon": _POSITIVE,
    "n_iter_no_change": _number(
        "a positive integer or inf", lambda value: _is_count(value) or value == math.inf
    ),
    "max_fun": _COUNT,
}


def check_settings(settings: Settings) -> None:
    for field in fields(settings):
        name, value = field.name, getattr(settings, field.name)
        if name in _RULES and not _RULES[name][1](value):
            raise ValueError(
                f"The {name!r} parameter of {type(settings).__name__} must be {_RULES[name][0]}, "
                f"not {value!r}"
            )
