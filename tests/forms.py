"""Every way to call an element-wise or gated entry on arrays, in one shape."""

from collections.abc import Callable
from typing import NamedTuple

import fastact as fa


class Form(NamedTuple):
    label: str
    function: Callable
    inputs: int
    outputs: int = 1

    def __str__(self):
        return self.label

    def __call__(self, operands, outs=None, **keywords):
        """The results as a tuple."""
        if outs is not None:
            keywords["out"] = outs[0] if self.outputs == 1 else tuple(outs)
        results = self.function(*operands[: self.inputs], **keywords)
        return (results,) if self.outputs == 1 else results


def names_of(*kinds):
    return [name for name, entry in fa.catalog.items() if entry.kind in kinds]


def forms_of(name, **params):
    f = fa.get(name).with_params(**params) if params else fa.get(name)
    if f.kind == "gated":
        return [Form(name, f, 2), Form(f"{name}.backward", f.backward, 3, 2)]
    methods = {"derivative": 1, "second_derivative": 1, "backward": 2, "backward_from_output": 2}
    return [Form(name, f, 1)] + [
        Form(f"{name}.{method}", getattr(f, method), inputs)
        for method, inputs in methods.items()
        if hasattr(f, method)
    ]


ELEMENTWISE = names_of("elementwise")
POINTWISE = names_of("elementwise", "gated")
PARAMETRIC = [name for name in ELEMENTWISE if fa.catalog[name].defaults]
