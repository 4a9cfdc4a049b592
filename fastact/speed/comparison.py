"""The catalogue against tuned NumPy."""

import statistics
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

import fastact
from fastact import baselines, nn
from fastact._named import Subject, bind_layer
from fastact.baselines import piecewise
from fastact.baselines.layers import on_numpy
from fastact.speed.inputs import SMOOTH_SET, arguments, forms, in_rows, method, normal
from fastact.speed.timing import Call, best_times, check_agreement


@dataclass(frozen=True)
class Timing:
    """Nanoseconds per element. `numpy` is None for an activation without a baseline."""

    name: str
    form: str
    dtype: str
    size: int
    fastact: float
    numpy: float | None
    #: Where the two differ, as they do when a user's formula cancels or overflows in NumPy.
    disagreement: str = ""

    @property
    def speedup(self) -> float | None:
        return None if self.numpy is None else self.numpy / self.fastact


def numpy_call(
    formula: Callable[..., Any], operands: Sequence[NDArray[Any]], keywords: Mapping[str, Any]
) -> Call:
    """A baseline's call as a careful user would make it in the operands' dtype."""
    dtype = operands[0].dtype
    only_moves_bits = formula in (piecewise.linear, piecewise.linear_backward, np.abs)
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


def forms_of(subject: Subject, dtype: str) -> list[str]:
    """Layers have two forms, and no half types."""
    if isinstance(subject, fastact.Activation):
        return forms(subject)
    return ["value", "backward"] if dtype in ("float32", "float64") else []


def _layer_call(layer: nn.ActivationLayer, form: str, x: NDArray[Any]) -> Call:
    """Its backward is a training step's: the gradients of the input and of the parameters."""
    buffers, calls = bind_layer(layer, x, normal(x.shape, x.dtype, seed=2))

    def run(steps: Sequence[Call], result: NDArray[Any]) -> NDArray[Any]:
        for step in steps:
            step()
        return result

    forward = partial(run, calls.forward, buffers.y)
    forward()
    steps = [*calls.input_gradient, *calls.parameter_gradients]
    return forward if form == "value" else partial(run, steps, buffers.dx)


def contenders(subject: Subject, form: str, size: int, dtype: DTypeLike) -> dict[str, Call]:
    """fastact's call and NumPy's, if it has one, on the same data.

    An activation writes to a new output, and a layer to the one that it keeps.
    """
    x = normal(in_rows(size), dtype)
    if isinstance(subject, nn.ActivationLayer):
        layers = {"fastact": subject}
        with suppress(baselines.NoBaselineError):
            layers["numpy"] = on_numpy(subject)
        return {name: _layer_call(layer, form, x) for name, layer in layers.items()}
    operands, keywords = arguments(subject, form, x)
    calls: dict[str, Call] = {"fastact": partial(method(subject, form), *operands, **keywords)}
    if baseline := baselines.find(subject):
        calls["numpy"] = numpy_call(method(baseline, form), operands, keywords)
    return calls


@np.errstate(all="ignore")
def measure(
    name: str, subject: Subject, form: str, size: int, dtype: str, seconds: float
) -> Timing:
    """Time one form for about `seconds` in each library, and check that they agree."""
    calls = contenders(subject, form, size, dtype)
    disagreement = ""
    if "numpy" in calls:
        results = calls["numpy"](), calls["fastact"]()
        try:
            check_agreement(f"NumPy's {name} {form}", *results)
        except ValueError as error:
            disagreement = str(error)
        del results
    rows, length = in_rows(size)
    size = rows * length
    times = {library: time * 1e9 / size for library, time in best_times(calls, seconds).items()}
    return Timing(name, form, dtype, size, times["fastact"], times.get("numpy"), disagreement)


def mean_speedup(timings: Iterable[Timing]) -> float | None:
    """The geometric mean over those that have a baseline."""
    speedups = [timing.speedup for timing in timings if timing.speedup is not None]
    return statistics.geometric_mean(speedups) if speedups else None


def smooth_values(timings: Iterable[Timing]) -> list[Timing]:
    """The compared values of the smooth set, whose mean is the headline."""
    return [t for t in timings if t.name in SMOOTH_SET and t.form == "value" and t.numpy]
