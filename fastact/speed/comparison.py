"""The catalogue against tuned NumPy."""

import statistics
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

import fastact
from fastact import baselines
from fastact.baselines import piecewise
from fastact.speed.inputs import SMOOTH_SET, arguments, in_rows, method, normal
from fastact.speed.timing import Call, best_times, check_agreement


@dataclass(frozen=True)
class Timing:
    """Nanoseconds per element. `numpy` is None for an activation without a baseline."""

    name: str
    form: str
    fastact: float
    numpy: float | None

    @property
    def speedup(self) -> float | None:
        return None if self.numpy is None else self.numpy / self.fastact


def numpy_call(
    formula: Callable[..., Any], operands: Sequence[NDArray[Any]], keywords: Mapping[str, Any]
) -> Call:
    """A baseline's call as a careful user would make it in the operands' dtype."""
    dtype = operands[0].dtype
    only_moves_bits = formula in (piecewise.linear, piecewise.linear_backward)
    if dtype.itemsize > 2 or only_moves_bits or (dtype == np.float16 and type(formula) is np.ufunc):
        return partial(formula, *operands, **keywords)

    # NumPy's arithmetic on the half types is scalar code, so convert once each way.
    def through_float32() -> Any:
        widened = (a.astype(np.float32) if a.dtype == dtype else a for a in operands)
        result = formula(*widened, **keywords)
        if isinstance(result, tuple):
            return tuple(part.astype(dtype) for part in result)
        return result.astype(dtype)

    return through_float32


def contenders(
    activation: fastact.Activation, form: str, size: int, dtype: DTypeLike
) -> dict[str, Call]:
    """fastact's call and NumPy's, if it has one, on the same data and each into a new output."""
    operands, keywords = arguments(activation, form, normal(in_rows(size), dtype))
    functions = {"fastact": activation, "numpy": baselines.find(activation)}
    return {
        name: partial(method(function, form), *operands, **keywords)
        for name, function in functions.items()
        if function is not None
    }


def measure(
    activation: fastact.Activation, form: str, size: int, dtype: DTypeLike, seconds: float
) -> Timing:
    """Time one form for about `seconds` in each library, once they are seen to agree."""
    calls = contenders(activation, form, size, dtype)
    if "numpy" in calls:
        check_agreement(f"NumPy's {activation.name} {form}", calls["numpy"](), calls["fastact"]())
    rows, length = in_rows(size)
    times = {
        name: time * 1e9 / (rows * length) for name, time in best_times(calls, seconds).items()
    }
    return Timing(activation.name, form, times["fastact"], times.get("numpy"))


def mean_speedup(timings: Iterable[Timing]) -> float | None:
    """The geometric mean over those that have a baseline."""
    speedups = [timing.speedup for timing in timings if timing.speedup is not None]
    return statistics.geometric_mean(speedups) if speedups else None


def smooth_values(timings: Iterable[Timing]) -> list[Timing]:
    """The compared values of the smooth set, whose mean is the headline."""
    return [t for t in timings if t.name in SMOOTH_SET and t.form == "value" and t.numpy]
