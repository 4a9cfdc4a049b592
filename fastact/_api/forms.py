"""The callable side of an activation: its value, and methods such as `gelu.backward`."""

from __future__ import annotations

import inspect
from typing import TYPE_CHECKING, Any

from fastact._api.containers import call_on_containers
from fastact._bridge.form import Form
from fastact._core import DESCRIPTIONS, Description

METHOD_DOCS = {
    "derivative": "Return f'(x).",
    "second_derivative": "Return f''(x).",
    "backward": "Return the gradient for the input, given dy, the gradient for the result.",
    "backward_from_output": "Return what `backward` does, given y = f(x) in place of x.",
    "param_grads": "Return a dict of each learnable parameter's gradient, summed to its shape.",
    "with_grad": "Return the loss and the gradient of its sum, from one sweep.",
}


def _built_in_forms() -> dict[str, dict[str, Description]]:
    forms: dict[str, dict[str, Description]] = {}
    for description in DESCRIPTIONS.values():
        # A later one of the same method is reached through `for_float_labels`.
        forms.setdefault(description.activation, {}).setdefault(description.method, description)
    return forms


# By the name of the activation, then of the method. The method of a value is "".
BUILT_IN_FORMS = _built_in_forms()


class PublicForm(Form):
    """Looks like a function. Its attributes are set once, through `vars(self)`."""

    __name__: str
    __qualname__: str
    _owner: Any

    def _attach(self, owner: Any, description: Description, label: str, doc: str) -> None:
        Form.__init__(self, description, owner.defaults, label, owner._definition.positional)
        vars(self).update(
            __name__=label.rpartition(".")[2], __qualname__=label, __module__="fastact", __doc__=doc
        )

    @property
    def __signature__(self) -> inspect.Signature:
        make = inspect.Parameter
        defaults = {**self._owner.defaults, "out": None}
        parameters = [
            make(
                name,
                make.POSITIONAL_OR_KEYWORD if k < self.positional_count else make.KEYWORD_ONLY,
                default=defaults.get(name, make.empty),
            )
            for k, name in enumerate(self.argument_names)
        ]
        if self.description.engine == "elementwise" and self.operands[-1].role == "output":
            parameters.append(make("where", make.KEYWORD_ONLY, default=True))
        return inspect.Signature(parameters)

    def _call_foreign(self, arguments: dict[str, Any], options: dict[str, Any]) -> Any:
        for value in arguments.values():
            # `define` finds a function's formula by calling it on such stand-ins.
            if hasattr(type(value), "_record_call"):
                return value._record_call(self, arguments, options)
        return call_on_containers(self, arguments, options)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"{self!r} is immutable; with_params() makes a changed copy")

    def __delattr__(self, name: str) -> None:
        raise AttributeError(f"{self!r} is immutable")

    if not TYPE_CHECKING:
        # Being a descriptor makes help() show the signature, as it does for a function.
        def __get__(self, instance, owner=None):
            return self


class Method(PublicForm):
    """A form that takes its owner's parameters, and is named and pickled as a bound method is."""

    __self__: Any

    def __init__(self, owner: Any, name: str, description: Description) -> None:
        summary = owner._definition.method_docs.get(name) or METHOD_DOCS.get(name, "")
        doc = f"{summary}\n\nf is {owner.name}: {owner.formula}"
        self._attach(owner, description, f"{owner.name}.{name}", doc)
        vars(self).update(__self__=owner, _owner=owner)

    def __reduce__(self) -> tuple[Any, ...]:
        return getattr, (self.__self__, self.__name__)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Method):
            return NotImplemented
        return (self.__self__, self.__name__) == (other.__self__, other.__name__)

    def __hash__(self) -> int:
        return hash((self.__self__, self.__name__))

    def __repr__(self) -> str:
        return f"{self.__self__!r}.{self.__name__}"
