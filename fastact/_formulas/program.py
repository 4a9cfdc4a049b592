"""Turning formulas into a program: common terms are shared, and registers are reused."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from fastact._core import PRIMITIVES
from fastact._formulas.graph import Node, named, ordered, shared
from fastact._formulas.lowering import keeping_nan, lower

_COMMUTATIVE = ("add", "multiply", "chain")
_SLOW = re.compile("divide|over|sqrt|exp|log|power|erf|gelu")


class Program(NamedTuple):
    """src_c/formulas/program.h describes the places that the steps name."""

    constants: list[float]
    # The name of a primitive or an activation, the output, the inputs, and the data to fetch.
    steps: list[tuple[str, int, list[int], int]]
    param_step_count: int
    register_count: int


def _fuse(root: Node) -> None:
    """A step takes in one that nothing else needs, where a primitive does both in one pass."""
    nodes = ordered([root])
    uses = Counter(arg for node in nodes for arg in node.args)
    for node in (node for node in nodes[:-1] if node.args):
        for inner, *rest in (node.args, node.args[::-1])[: 1 + (node.op in _COMMUTATIVE)]:
            if f"{inner.op}_{node.op}" in PRIMITIVES and uses[inner] == 1 and "x" in inner.names:
                node.op, node.args = f"{inner.op}_{node.op}", (*inner.args, *rest)
                break


def _fetchers(steps: list[Node], data_count: int) -> dict[Node, int]:
    """Steps that compute most have time to bring the data into the cache, one operand each."""
    slowest_first = sorted(
        steps, key=lambda step: step.op in PRIMITIVES and not _SLOW.search(step.op)
    )
    return dict(zip(slowest_first, range(data_count), strict=False))


def compile_program(
    formulas: Sequence[Node], data: tuple[str, ...], parameters: tuple[str, ...]
) -> Program:
    """Each formula gives an output. If "dy" is among the data, each is multiplied by it."""
    lowered = lower(shared(Node("outputs", *formulas))).args
    results = [keeping_nan(formula, parameters) for formula in lowered]
    if "dy" in data:
        results = [Node("weigh", result, named("dy")) for result in results]
    root = shared(Node("outputs", *results))
    _fuse(root)
    results = list(root.args)
    if len(results) > 1 or not results[0].args:
        results = [Node("copy", result) for result in results]
    nodes = ordered(arg for result in results for arg in result.args)

    inputs = data + parameters
    places = {node: inputs.index(node.value) for node in nodes if node.op == "name"}
    constants = [node for node in nodes if node.op == "number"]
    on_params = [node for node in nodes if node.args and "x" not in node.names]
    on_data = [node for node in nodes if node.args and "x" in node.names]
    places |= {node: k for k, node in enumerate(results + constants + on_params, len(inputs))}
    first_register = len(inputs) + len(results + constants + on_params)

    last_use = {arg: node for node in on_data + results for arg in node.args}
    free: list[int] = []
    register_count = 0
    for node in on_data:
        dying = [places[arg] for arg in dict.fromkeys(node.args) if last_use[arg] is node]
        free += [place for place in dying if place >= first_register]
        if not free:
            free.append(first_register + register_count)
            register_count += 1
        places[node] = free.pop()

    fetchers = _fetchers(on_data + results, len(data))
    steps = [
        (node.op, places[node], [places[arg] for arg in node.args], fetchers.get(node, len(data)))
        for node in on_params + on_data + results
    ]
    return Program([node.value for node in constants], steps, len(on_params), register_count)
