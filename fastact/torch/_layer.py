"""An activation as a layer."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
import torch

import fastact as fa
from fastact.torch._functions import Function


class Activation(torch.nn.Module):
    """A layer that applies a fastact activation.

    activation: anything that `fastact.get` takes: a name, or an activation, bound or defined.
    learnable: True to train every parameter that has a gradient, or the names of some. Each becomes
        a `torch.nn.Parameter` of that name, which starts from the activation's value.
    params: are bound as by `with_params`. Give an array for one value per channel.

    >>> layer = Activation("prelu", learnable=True, alpha=torch.full((8, 1, 1), 0.1))
    >>> {name: tuple(value.shape) for name, value in layer.named_parameters()}
    {'alpha': (8, 1, 1)}
    """

    def __init__(
        self,
        activation: str | fa.Activation | Function,
        learnable: bool | str | Iterable[str] = False,
        **params: Any,
    ) -> None:
        super().__init__()
        found = activation.activation if isinstance(activation, Function) else fa.get(activation)
        if params:
            found = found.with_params(**{name: _plain(value) for name, value in params.items()})
        self.function = Function(found)
        self.learned = _learned_names(found, learnable)
        for name, value in params.items():
            if name not in self.learned and getattr(value, "requires_grad", False):
                raise ValueError(
                    f"{found.name}: {name} requires a gradient, but the layer would keep it fixed. "
                    f"Pass learnable=True to train it, or {name}.detach()"
                )
        for name in self.learned:
            if hasattr(self, name):
                raise ValueError(f"PyTorch's layers use the name {name}; rename that parameter")
            start = torch.tensor(np.array(found.defaults[name]), dtype=torch.get_default_dtype())
            self.register_parameter(name, torch.nn.Parameter(start))

    @property
    def activation(self) -> fa.Activation:
        """The activation for NumPy, with the values that the parameters have now."""
        values = {name: _plain(getattr(self, name)) for name in self.learned}
        return self.function.activation.with_params(**values)

    def forward(self, x: torch.Tensor, *args: Any, **keywords: Any) -> Any:
        """Further arguments, such as labels or a mask, go to the activation."""
        learned = {name: getattr(self, name) for name in self.learned}
        return self.function(x, *args, **learned, **keywords)

    def extra_repr(self) -> str:
        activation = self.function.activation
        fixed = [
            f"{name}={value}" if np.size(value) < 4 else f"{name}=<array {np.shape(value)}>"
            for name, value in activation.defaults.items()
            if name not in self.learned and value is not None
        ]
        learned = [f"learnable={self.learned}"] if self.learned else []
        return ", ".join([activation.name, *fixed, *learned])


def _plain(value: Any) -> Any:
    if not isinstance(value, torch.Tensor):
        return value
    return (value.double() if value.is_floating_point() else value).numpy(force=True)


def _learned_names(
    activation: fa.Activation, learnable: bool | str | Iterable[str]
) -> tuple[str, ...]:
    possible = tuple(name for name in activation.learnable if activation.defaults[name] is not None)
    if isinstance(learnable, bool):
        names = possible if learnable else ()
    elif isinstance(learnable, Iterable):
        names = (learnable,) if isinstance(learnable, str) else tuple(learnable)
    else:
        raise TypeError(
            f"learnable must be True, False or names of parameters, not {learnable!r}; "
            "give a parameter's value by keyword"
        )
    if set(names) <= set(possible) and (names or learnable is not True):
        return names
    if not activation.learnable:
        raise ValueError(f"{activation.name} has no parameter that can be learned")
    raise ValueError(
        f"{activation.name} can learn only {', '.join(activation.learnable)}, "
        "and needs a starting value for each that it learns"
    )
