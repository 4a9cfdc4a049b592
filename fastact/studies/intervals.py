"""Confidence intervals for scores and their differences."""

import math
import re
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats


class Interval(NamedTuple):
    """An estimate and its bounds, which are NaN where the samples cannot give them."""

    mean: float
    low: float
    high: float

    @property
    def excludes_zero(self) -> bool:
        return self.low > 0 or self.high < 0

    def columns(self, name: str) -> dict[str, float]:
        """The three numbers as fields of a CSV row."""
        return {name: self.mean, f"{name}_low": self.low, f"{name}_high": self.high}

    def __format__(self, number_format: str) -> str:
        # A network that nearly diverged can have an R² of dozens of digits.
        brief = re.sub(r"\.\d+f$", ".3e", number_format)
        mean, low, high = (format(it, number_format if abs(it) < 1e9 else brief) for it in self)
        return mean if math.isnan(self.low) else f"{mean} [{low}, {high}]"


def mean_interval(
    samples: ArrayLike, *, test_to_train: float = 0.0, confidence: float = 0.95
) -> Interval:
    """Student's interval for a mean.

    Scores from splits of one data set are correlated, so the plain interval is too narrow for
    them. `test_to_train`, the ratio of the two parts' sizes, widens it as in Nadeau and Bengio,
    "Inference for the Generalization Error".
    """
    values = np.asarray(samples, dtype=float)
    mean, count = float(values.mean()), values.size
    if count < 2:
        return Interval(mean, math.nan, math.nan)
    error = math.sqrt(values.var(ddof=1) * (1 / count + test_to_train))
    margin = float(stats.t.ppf((1 + confidence) / 2, count - 1)) * error
    return Interval(mean, mean - margin, mean + margin)


def share_interval(successes: int, trials: int) -> Interval:
    """Wilson's 95% interval for a proportion."""
    low, high = stats.binomtest(successes, trials).proportion_ci(method="wilson")
    return Interval(successes / trials, float(low), float(high))
