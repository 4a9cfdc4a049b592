"""Timing the contenders of one cell."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import fastact
from benchmarks.peers import libraries
from benchmarks.peers.libraries import Array
from benchmarks.peers.results import Cell
from fastact.speed.timing import Call, best_times, check_agreement

IN_CACHE = (25_000, 100_000)
ELEMENTWISE = tuple(name for name, f in fastact.catalog.items() if f.kind == "elementwise")


@dataclass
class Session:
    """The choices of one run of a section, and the versions of what took part."""

    functions: list[str]
    peers: list[str]
    seconds: float
    versions: dict[str, str] = field(default_factory=dict)
    #: See `Result.passages`.
    passages: dict[str, str] = field(default_factory=dict)

    def chosen(self, names: Iterable[str]) -> list[str]:
        """Those of `names` that --functions asks for."""
        return [name for name in names if not self.functions or name in self.functions]

    def time(
        self,
        function: str,
        variant: str,
        calls: Mapping[str, Call],
        size: int,
        limit: float,
        setups: Mapping[str, Call] | None = None,
    ) -> Cell:
        """Nanoseconds for each of `size` elements. The first call is the one being judged."""
        times = best_times(calls, self.seconds, setups)
        per_element = {name: float(f"{time * 1e9 / size:.4g}") for name, time in times.items()}
        return Cell(function, variant, per_element, limit)

    def duel(
        self, function: str, variant: str, calls: Mapping[str, Call], size: int, limit: float
    ) -> Cell:
        """Like `time`, for calls that must first be seen to return the same array."""
        first, *others = calls
        expected = calls[first]().copy()
        for name in others:
            check_agreement(f"{name}'s {function}", calls[name](), expected)
        del expected
        return self.time(function, variant, calls, size, limit)

    def race(
        self,
        function: str,
        variant: str,
        limit: float,
        operation: str,
        arrays: tuple[Array, ...],
        keywords: dict[str, Any],
        peers: Iterable[str] = libraries.PEERS,
    ) -> Cell:
        """fastact against every peer that has the operation, once they are seen to agree."""
        calls = {"fastact": libraries.load("fastact").bind(operation, *arrays, **keywords)}
        expected = calls["fastact"]()
        for name in (name for name in peers if name in self.peers):
            peer = libraries.load(name)
            call = operation in peer.OPERATIONS and peer.bind(operation, *arrays, **keywords)
            if call:
                check_agreement(f"{name}'s {operation}", peer.to_numpy(call()), expected)
                calls[name], self.versions[name] = call, peer.VERSION
        del expected
        return self.time(function, variant, calls, arrays[0].size, limit)
