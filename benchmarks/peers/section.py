"""A section of the benchmark: what it times, under which setting, against which target.

To add one, decorate a generator of cells with `@section(...)` in any module of `sections/`.
`make peers` then runs it, stores its times and gives it a line in docs/performance.md.
"""

import importlib
import pkgutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from benchmarks.peers import sections
from benchmarks.peers.results import Cell
from benchmarks.peers.session import Session
from benchmarks.peers.settings import Setting

Cells = Callable[[Session], Iterator[Cell]]
# The page's order. Modules that are not named here follow.
_FIRST_MODULES = ("smooth", "rows", "memory", "calls")


@dataclass(frozen=True)
class Section:
    cells: Cells
    #: The work, as a user would say it.
    title: str
    #: In words, for the output. The numbers that decide are `mean_target` and each cell's limit.
    target: str
    mean_target: float | None = None
    rival: str = "the fastest peer"
    #: Whether ratios are multiples of the rival's time, and not speed-ups.
    is_cost: bool = False
    setting: Setting = field(default_factory=Setting)
    #: What a reader needs to repeat the timing.
    note: str = ""
    unit: str = "ns per element"
    #: Its table on the page: "training", "calls", or by default that of speed-ups or of costs.
    #: Any other topic is left out of the tables, for the page to put in words.
    topic: str = ""


_SECTIONS: dict[str, Section] = {}


def section(key: str, title: str, target: str, **details: Any) -> Callable[[Cells], Cells]:
    def register(cells: Cells) -> Cells:
        _SECTIONS[key] = Section(cells, title, target, **details)
        return cells

    return register


def all_sections() -> dict[str, Section]:
    found = (module.name for module in pkgutil.iter_modules(sections.__path__))
    for name in (*_FIRST_MODULES, *found):
        importlib.import_module(f"{sections.__name__}.{name}")
    return _SECTIONS
