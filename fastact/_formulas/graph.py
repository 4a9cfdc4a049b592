"""A formula as a graph of operations, and its stated limits."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

MAX_CHARACTERS = 2000
MAX_DEPTH = 100
MAX_OPERATIONS = 128
MAX_PARAMETERS = 8

T = TypeVar("T")

# A formula without its shared parts written twice, which compares, hashes and pickles as it is.
# An entry is a name, a number, or an operation with the positions of earlier entries.
Listing = tuple[str | float | tuple[Any, ...], ...]


class Node:
    """An operation on other nodes. The leaves are "number" and "name", and have a `value`.

    An activation of the catalogue is the operation of its name, on x and then its parameters.
    Its derivatives add one prime to the name, or two.
    """

    __slots__ = ("args", "depth", "names", "op", "value")

    def __init__(self, op: str, *args: Node, value: Any = None) -> None:
        self.op, self.args, self.value = op, args, value
        self.depth: int = 1 + max([arg.depth for arg in args], default=-1)
        own = frozenset([value] if op == "name" else [])
        self.names: frozenset[str] = own.union(*[arg.names for arg in args])

    def equals(self, constant: float) -> bool:
        return self.op == "number" and self.value == constant


def number(value: float) -> Node:
    return Node("number", value=float(value))


def named(name: str) -> Node:
    return Node("name", value=name)


ZERO, ONE = number(0), number(1)


def ordered(roots: Iterable[Node]) -> list[Node]:
    """Each node once, after its arguments. Deep ones come first, which keeps few results alive."""
    done: dict[Node, None] = {}
    waiting = list(roots)[::-1]
    while waiting:
        missing = [arg for arg in waiting[-1].args if arg not in done]
        if missing:
            waiting.append(max(missing, key=lambda arg: arg.depth))
        else:
            done[waiting.pop()] = None
    return list(done)


def fold(root: Node, combine: Callable[[Node, list[T]], T]) -> T:
    """Call `combine` on each node once, with what it gave for the node's arguments."""
    results: dict[Node, T] = {}
    for node in ordered([root]):
        results[node] = combine(node, [results[arg] for arg in node.args])
    return results[root]


def substitute(root: Node, values: Mapping[str, Node], build: Callable[..., Node] = Node) -> Node:
    def rebuild(node: Node, args: list[Node]) -> Node:
        if node.op == "name":
            return values[node.value]
        return build(node.op, *args) if args else node

    return fold(root, rebuild)


def to_listing(root: Node) -> Listing:
    entries: dict[str, tuple[int, Any]] = {}

    def enter(node: Node, args: list[int]) -> int:
        entry = (node.op, *args) if args else node.value
        # By their text, since 0.0 == -0.0.
        return entries.setdefault(repr(entry), (len(entries), entry))[0]

    fold(root, enter)
    return tuple(entry for _, entry in entries.values())


def from_listing(listing: Listing) -> Node:
    nodes: list[Node] = []
    for entry in listing:
        if isinstance(entry, tuple):
            nodes.append(Node(entry[0], *[nodes[position] for position in entry[1:]]))
        else:
            nodes.append(named(entry) if isinstance(entry, str) else number(entry))
    return nodes[-1]


def shared(root: Node) -> Node:
    """A copy in which equal parts are one node."""
    return from_listing(to_listing(root))
