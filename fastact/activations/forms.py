"""The callable attributes of an activation, such as `gelu.backward`."""

from __future__ import annotations

import inspect
from collections.abc import Mapping
from typing import Any

from fastact._core import Form, SummedForm
from fastact.activations.base import Activation, Member


def signature_of(
    data_names: tuple[str, ...], defaults: Mapping[str, Any], options: bool = True
) -> inspect.Signature:
    make = inspect.Parameter
    return inspect.Signature(
        [make(name, make.POSITIONAL_OR_KEYWORD) for name in data_names]
        + [make(name, make.POSITIONAL_OR_KEYWORD, default=v) for name, v in defaults.items()]
        + [make("out", make.KEYWORD_ONLY, default=None)]
        + [make("where", make.KEYWORD_ONLY, default=True)] * options
    )


def bind_kernel(
    form: Form, owner: Activation, kernel: str, label: str, data_names: tuple[str, ...]
) -> None:
    rule = owner._definition.rule
    Form.__init__(form, kernel, label, data_names, owner.defaults, rule, not owner._bound)


class Method(Member, Form):
    """A kernel that takes its owner's parameters."""

    _data_names: tuple[str, ...]

    def __init__(
        self, owner: Activation, name: str, data_names: tuple[str, ...], doc: str, kernel: str = ""
    ) -> None:
        self._attach(owner, name, f"{doc}\n\nf is {owner.name}: {owner.formula}")
        bind_kernel(self, owner, kernel or f"{owner.name}_{name}", self.__qualname__, data_names)
        vars(self)["_data_names"] = data_names

    @property
    def __signature__(self) -> inspect.Signature:
        return signature_of(
            self._data_names, self.__self__.defaults, not isinstance(self, SummedForm)
        )


class SummedMethod(Method, SummedForm):
    """A method whose result is summed to the shape of the parameter."""
