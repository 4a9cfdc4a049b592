"""The forms of a defined activation, each compiled when it is first asked for."""

import math
from collections.abc import Iterator, Mapping
from functools import reduce
from itertools import product
from typing import Any

import numpy as np

from fastact._core import DESCRIPTIONS, Description
from fastact._formulas.calculus import derivative
from fastact._formulas.description import ProgramDescription
from fastact._formulas.graph import Listing, Node, from_listing, ordered
from fastact._formulas.operations import ACTIVATIONS
from fastact._formulas.program import compile_program


class Forms(Mapping[str, Description]):
    """`_d_p_q`, for x or a parameter p and a parameter q, is the second derivative in the two."""

    def __init__(self, name: str, listing: Listing, defaults: Mapping[str, Any]) -> None:
        self.name, self.listing, self.graph = name, listing, from_listing(listing)
        self._rules = _rules(self.graph, defaults)
        self._compiled: dict[str, Description] = {}
        # For each output of a method, the names by which the formula is differentiated.
        self._outputs: dict[str, list[tuple[str, ...]]] = {
            "": [()],
            "derivative": [("x",)],
            "second_derivative": [("x", "x")],
            "backward": [("x",)],
        }
        if defaults:
            self._outputs["param_grads"] = [(name,) for name in defaults]
        for p, q in product(("x", *defaults), defaults):
            if (first := self._outputs.setdefault(f"_d_{p}_{q}", [(p, q)])[0]) != (p, q):
                raise ValueError(f"the names {', '.join((*first, p, q))} run together; change one")

    def __getitem__(self, method: str) -> Description:
        if method not in self._compiled:
            formulas = [reduce(derivative, by, self.graph) for by in self._outputs[method]]
            data = ("x", "dy") if method in ("backward", "param_grads") else ("x",)
            program = compile_program(formulas, data, tuple(self._rules))
            description = ProgramDescription(self.name, method, data, self._rules, program)
            self._compiled.setdefault(method, description)
        return self._compiled[method]

    def __contains__(self, method: object) -> bool:
        return method in self._outputs

    def __iter__(self) -> Iterator[str]:
        return iter(self._outputs)

    def __len__(self) -> int:
        return len(self._outputs)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Forms):
            return False
        return self.listing == other.listing and list(self._rules) == list(other._rules)


def _rules(graph: Node, defaults: Mapping[str, Any]) -> dict[str, tuple[Description, int] | None]:
    """A parameter that goes straight to a built-in activation is judged as it would be there, by
    the strictest if there are several. One whose default is infinite may be anything."""
    anything = DESCRIPTIONS["hard_tanh"], 1
    rules = {
        name: anything if np.isin(value, (math.inf, -math.inf)).any() else None
        for name, value in defaults.items()
    }
    uses = [
        (arg.value, DESCRIPTIONS[node.op], position)
        for node in ordered([graph])
        for position, arg in enumerate(node.args[1:] if node.op in ACTIVATIONS else (), 1)
        if arg.value in rules
    ]
    uses.sort(key=lambda use: use[1].operands[use[2]].rule)
    return rules | {name: (description, position) for name, description, position in uses}
