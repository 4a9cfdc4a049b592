"""What a section measured, and whether it met its target."""

import json
import re
import statistics
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

FOLDER = Path(__file__).with_name("results")


@dataclass(frozen=True)
class Cell:
    """One function on one input. `times` is in its section's unit, with the subject first."""

    function: str
    variant: str
    times: dict[str, float]
    limit: float | None
    #: Times that explain the cell, and are no contenders.
    beside: dict[str, float] = field(default_factory=dict)

    @property
    def own_time(self) -> float:
        return next(iter(self.times.values()))

    @property
    def rival(self) -> str:
        """The fastest of the other contenders."""
        return min(list(self.times)[1:], key=self.times.__getitem__)

    @property
    def label(self) -> str:
        return f"{self.function}, {self.variant}" if self.variant else self.function


@dataclass(frozen=True)
class Result:
    """A section's cells. Ratios are speed-ups, or with `is_cost` multiples of the rival's time."""

    key: str
    is_cost: bool
    mean_target: float | None
    machine: str
    versions: dict[str, str]
    isa: str
    cells: list[Cell]
    #: NAME -> Markdown, which goes between <!-- NAME --> and <!-- /NAME --> in the manual.
    passages: dict[str, str] = field(default_factory=dict)

    def ratio(self, cell: Cell) -> float:
        cost = cell.own_time / cell.times[cell.rival]
        return cost if self.is_cost else 1 / cost

    def misses(self, cell: Cell) -> bool:
        if cell.limit is None:
            return False
        return self.ratio(cell) > cell.limit if self.is_cost else self.ratio(cell) < cell.limit

    def ratio_text(self, cell: Cell) -> str:
        """Two decimals, or three where two would hide a narrow miss or a small share."""
        ratio = self.ratio(cell)
        is_narrow = self.misses(cell) and round(ratio, 2) == round(cell.limit or 0, 2)
        return f"{ratio:.3f}" if is_narrow or ratio < 0.1 else f"{ratio:.2f}"

    @property
    def judged(self) -> list[Cell]:
        return [cell for cell in self.cells if cell.limit is not None]

    @property
    def mean(self) -> float:
        return statistics.geometric_mean(map(self.ratio, self.judged))

    @property
    def worst(self) -> Cell:
        """The cell furthest on the wrong side of its limit, or nearest to it."""
        choose = max if self.is_cost else min
        return choose(self.judged, key=lambda cell: self.ratio(cell) / (cell.limit or 1))

    @property
    def verdict(self) -> str:
        faults = []
        if self.mean_target is not None and self.mean < self.mean_target:
            faults.append("the mean")
        if missed := sum(map(self.misses, self.cells)):
            faults.append(f"{missed} of {len(self.judged)} cells")
        return f"missed: {' and '.join(faults)}" if faults else "met"

    def to_json(self) -> str:
        return json.dumps(asdict(self), ensure_ascii=False)

    @classmethod
    def from_json(cls, text: str) -> Self:
        fields = json.loads(text)
        return cls(**fields | {"cells": [Cell(**cell) for cell in fields["cells"]]})

    def save(self) -> None:
        FOLDER.mkdir(exist_ok=True)
        lines = self.to_json().replace('{"function"', '\n{"function"')
        lines = re.sub(r', "\w+": {}', "", lines).replace(" \n", "\n")
        (FOLDER / f"{self.key}.json").write_text(lines + "\n", encoding="utf-8")


def load(key: str) -> Result | None:
    """The stored result of a section, or None."""
    path = FOLDER / f"{key}.json"
    return Result.from_json(path.read_text(encoding="utf-8")) if path.exists() else None
