"""What a grid found."""

from dataclasses import dataclass

import numpy as np

from fastact.nn.layer import Array
from fastact.studies.cells import Result
from fastact.studies.datasets import Description
from fastact.studies.grid import paper
from fastact.studies.grid.times import Effects, effects, median
from fastact.studies.settings import require_among

COLUMNS = ("hidden", "output", "seed", "train_accuracy", "validation_accuracy", "seconds")


@dataclass(frozen=True)
class GridResult:
    """Every table has the output activations down and the hidden ones across."""

    hidden: tuple[str, ...]
    outputs: tuple[str, ...]
    #: The `COLUMNS` of each network and seed. One that diverged has NaN figures.
    rows: list[Result]
    loss: str
    backend: str
    #: "fastact" and "numpy" -> a table for each repeat, in seconds for all the epochs.
    timings: dict[str, Array]
    #: The training accuracy of always naming the largest class.
    constant_accuracy: float
    #: How the user's data was read. None stands for the paper's data.
    description: Description | None = None
    #: A sentence on the settings that differ from the paper's, where its tables are shown.
    departure: str = ""

    @property
    def diverged(self) -> list[Result]:
        """The rows of the networks whose loss or weights overflowed."""
        return [row for row in self.rows if np.isnan(row["train_accuracy"])]

    def table(self, column: str) -> Array:
        """A column of `rows`, as the median of the seeds that finished."""
        require_among("table", column, COLUMNS[3:])
        shape = (-1, len(self.outputs), len(self.hidden))
        return median(np.reshape([row[column] for row in self.rows], shape))

    def time_table(self, backend: str = "fastact") -> Array:
        """The median of the repeats, in seconds."""
        return median(self._repeats(backend))

    def time_spread(self, backend: str = "fastact") -> Array:
        """The median distance of a repeat from `time_table`."""
        return median(np.abs(self._repeats(backend) - self.time_table(backend)))

    def _repeats(self, backend: str) -> Array:
        require_among("backend", backend, self.timings)
        return self.timings[backend]

    def paper_table(self, column: str) -> Array:
        """The paper's "accuracy" or "seconds". NaN where it has none, as for other data."""
        values = paper.table(column, self.outputs, self.hidden)
        return values if self.description is None else values * np.nan

    def agreement(self) -> paper.Agreement:
        """How the training accuracies compare with the paper's Table 1."""
        ours, theirs = self.table("train_accuracy"), self.paper_table("accuracy")
        return paper.agreement(ours, theirs, self.outputs)

    def effects(self) -> tuple[Effects, Effects]:
        """The time of each hidden activation and of each output one, beside the paper's Table 2."""
        times = {"paper": self.paper_table("seconds")[np.newaxis], **self.timings}
        turned = {source: values.swapaxes(1, 2) for source, values in times.items()}
        return effects("hidden", self.hidden, times), effects("output", self.outputs, turned)
