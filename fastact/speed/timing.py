"""The timing method: alternate the contenders in one process and keep each one's best round."""

import math
import platform
import re
import timeit
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

Call = Callable[[], Any]

ROUNDS = 15
FEWEST_ROUNDS = 3
# Loose enough for the peers' formulas, and tight enough to tell gelu from gelu_tanh.
TOLERANCES = {"float64": 1e-6, "float32": 1e-4, "float16": 1e-2, "bfloat16": 8e-2}


def settle_allocator() -> None:
    """Put malloc in the state of a long-running program.

    Until glibc has freed one large block, it returns temporaries to the system after each call,
    and the page faults that follow would be charged to whichever formula has the most of them.
    """
    np.empty(30 << 20, np.uint8)


def best_times(
    calls: Mapping[str, Call], seconds: float, setups: Mapping[str, Call] | None = None
) -> dict[str, float]:
    """Seconds per call of each contender, after about `seconds` spent on each.

    A contender's entry in `setups` runs, untimed, before each of its rounds.
    """
    settle_allocator()
    timers = {
        name: timeit.Timer(call, (setups or {}).get(name, "pass")) for name, call in calls.items()
    }
    best = {name: timer.timeit(1) for name, timer in timers.items()}
    spent = dict.fromkeys(timers, 0.0)
    for finished in range(ROUNDS):
        for name, timer in timers.items():
            if finished >= FEWEST_ROUNDS and spent[name] > 2 * seconds:
                continue
            repeats = math.ceil(seconds / ROUNDS / max(best[name], 1e-7))
            elapsed = timer.timeit(repeats)
            spent[name] += elapsed
            best[name] = min(best[name], elapsed / repeats) if finished else elapsed / repeats
    return best


def check_agreement(label: str, result: Any, expected: Any) -> None:
    """Raise unless two contenders computed the same thing: arrays, or tuples of arrays."""
    if isinstance(expected, tuple):
        for part, expected_part in zip(result, expected, strict=True):
            check_agreement(label, part, expected_part)
        return
    if (result.shape, result.dtype) != (expected.shape, expected.dtype):
        raise ValueError(
            f"{label} gives {result.dtype} {result.shape}, not {expected.dtype} {expected.shape}"
        )
    tolerance = TOLERANCES[expected.dtype.name]
    wide = np.float64 if expected.dtype == np.float64 else np.float32
    result, expected = np.asarray(result, wide), np.asarray(expected, wide)
    finite = np.isfinite(expected)
    typical = np.abs(expected).sum(where=finite, dtype=np.float64) / max(1, finite.sum())
    close = np.isclose(result, expected, tolerance, tolerance * typical, equal_nan=True)
    if not close.all():
        at = np.argmin(close)
        raise ValueError(
            f"{label} disagrees: {result.flat[at]:.7g} against {expected.flat[at]:.7g}"
        )


def processor() -> str:
    """The CPU's name, for the record beside a timing."""
    cpuinfo = Path("/proc/cpuinfo")
    text = cpuinfo.read_text() if cpuinfo.exists() else ""
    fields = dict(re.findall(r"^(model name|cpu family|model)\s*: (.+)$", text, re.MULTILINE))
    if len(fields) < 3:
        return platform.processor() or platform.machine()
    # A virtual machine often hides the part number, but not the family.
    return "{model name} (family {cpu family}, model {model})".format_map(fields)
