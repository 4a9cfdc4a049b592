"""What a table of times says about each activation, and how ours compare with the paper's."""

import math
import warnings
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy import stats

from fastact.nn.layer import Array
from fastact.studies.intervals import Interval, mean_interval

#: Who measured a time, and their name for a reader.
SOURCES = {"paper": "paper", "numpy": "NumPy", "fastact": "fastact"}
_UNKNOWN = Interval(math.nan, math.nan, math.nan)
_FEWEST_PAIRS = 4


def median(values: Array, axis: int = 0) -> Array:
    """Of the values that are not NaN, and NaN if all are."""
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        return np.asarray(np.nanmedian(values, axis))


def _interval(samples: Array) -> Interval:
    known = samples[~np.isnan(samples)]
    return mean_interval(known) if known.size else _UNKNOWN


class Effects(NamedTuple):
    """Each activation's cost in one role, "hidden" or "output", by each of `SOURCES`."""

    role: str
    names: Sequence[str]
    #: linear, or the first activation of a grid without it.
    reference: str
    #: A network's mean time with each activation.
    seconds: Mapping[str, list[float]]
    #: The same less the reference's, with its 95% interval.
    extra: Mapping[str, list[Interval]]

    def rank_correlation(self, source: str) -> tuple[float, float]:
        """Spearman's correlation of a source's times with the paper's, and its p-value."""
        both = np.array([self.seconds["paper"], self.seconds[source]])
        both = both[:, ~np.isnan(both).any(axis=0)]
        if both.shape[1] < _FEWEST_PAIRS:
            return math.nan, math.nan
        correlation, p_value = stats.spearmanr(*both)
        return float(correlation), float(p_value)

    def cause(self, name: str) -> str:
        """What made the paper's time differ from linear's. Empty if either was not timed.

        "noise" if the paper's interval holds 0. "framework" if the paper beats linear, which
        computes nothing, or slows by a clearly larger share of its time than fastact. Otherwise
        "function" if fastact slows too, and "unclear" if its interval is too wide to tell.
        """
        index = self.names.index(name)
        paper, ours = self.extra["paper"][index], self.extra["fastact"][index]
        if self.reference != "linear" or name == self.reference or math.isnan(paper.low + ours.low):
            return ""
        if not paper.excludes_zero:
            return "noise"
        linear = self.names.index("linear")
        gap = self.seconds["paper"][linear] / self.seconds["fastact"][linear]
        if not 0 < paper.low <= gap * ours.high:
            return "framework"
        return "function" if ours.low > 0 else "unclear"


def effects(role: str, names: Sequence[str], times: Mapping[str, Array]) -> Effects:
    """`times` has each source's (repeats, partners, names): a partner is in the other role.

    The extra time is paired: a network is compared with the reference's of the same partner. The
    interval is over the partners, or over the repeats where there are too few partners.
    """
    reference = names.index("linear") if "linear" in names else 0
    seconds, extra = {}, {}
    for source, repeats in times.items():
        few = repeats.shape[1] < min(_FEWEST_PAIRS, len(repeats))
        samples = median(repeats, axis=1 if few else 0)
        base = samples[:, reference]
        extra[source] = [_interval(column - base) for column in samples.T]
        seconds[source] = [_interval(base).mean + interval.mean for interval in extra[source]]
    return Effects(role, names, names[reference], seconds, extra)
