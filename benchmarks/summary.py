"""The table at the end of `pytest benchmarks`, from pytest-benchmark's records."""

import statistics
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from fastact.speed.inputs import SMOOTH_SET

# Two forms share a line, which keeps the table short.
FORM_PAIRS = (("value", "backward"), ("derivative", "second_derivative"))
SHORT_NAMES = {"backward": "back", "derivative": "f'", "second_derivative": "f''"}

Run = dict[str, Any]
#: (activation, form, size) -> library -> nanoseconds per element
Times = dict[tuple[str, str, int], dict[str, float]]


def lines(runs: Sequence[Run]) -> Iterator[str]:
    by_dtype: dict[str, Times] = defaultdict(lambda: defaultdict(dict))
    others: dict[str, list[Run]] = defaultdict(list)
    for run in runs:
        if about := run["extra_info"]:
            times = by_dtype[about["dtype"]][about["name"], about["form"], about["size"]]
            times[about["library"]] = run["min"] * 1e9 / about["size"]
        else:
            others[run["group"] or run["name"]].append(run)
    if others:
        yield "\nTraining, in milliseconds"
        yield from _training(others)
    for dtype, times in by_dtype.items():
        yield f"\n{dtype}, one thread: ns per element, and NumPy's time over fastact's"
        yield from _activations(times)


def _training(groups: dict[str, list[Run]]) -> Iterator[str]:
    width = max(map(len, groups))
    for group, runs in groups.items():
        # A contender is named by the parts of its test's id that the others lack.
        ids = [run["name"].replace("[", "-").rstrip("]").split("-") for run in runs]
        shared = set(ids[0]).intersection(*ids) if len(ids) > 1 else set()
        names = ["-".join(part for part in parts if part not in shared) for parts in ids]
        entries = [f"{name} {run['min'] * 1e3:.4g}" for name, run in zip(names, runs, strict=True)]
        yield f"{group:{width}}  {', '.join(entries)}"


def _number(value: float | None) -> str:
    if value is None:
        return " " * 6
    return f"{value:6.{3 if value < 1 else 2 if value < 10 else 1 if value < 100 else 0}f}"


def _columns(own: float | None, numpy: float | None, ratio: float | None) -> str:
    times = f" {ratio:4.{1 if ratio < 99 else 0}f}x" if ratio else " " * 6
    return f" {_number(own)}{_number(numpy)}{times}"


def _activations(times: Times) -> Iterator[str]:
    names = list(dict.fromkeys(name for name, _, _ in times))
    sizes = sorted({size for _, _, size in times})
    ratios = {key: both["numpy"] / both["fastact"] for key, both in times.items() if len(both) > 1}

    def timing(name: str, form: str, size: int) -> str:
        both = times.get((name, form, size), {})
        return _columns(both.get("fastact"), both.get("numpy"), ratios.get((name, form, size)))

    def mean(members: Sequence[str], form: str, size: int) -> str:
        keys = [key for name in members if (key := (name, form, size)) in ratios]
        if not keys:
            return _columns(None, None, None)
        own, numpy = (
            statistics.geometric_mean(times[key][library] for key in keys)
            for library in ("fastact", "numpy")
        )
        return _columns(own, numpy, numpy / own)

    rows = {name: (timing, name) for name in names}
    means = {"geometric mean": (mean, names), "  of the smooth set": (mean, SMOOTH_SET)}
    width = max(map(len, rows | means))
    yield " " * width + (" |      " + "".join(f"{f'{n:,} elements':>19}" for n in sizes)) * 2
    yield " " * width + (" | form " + "   ours NumPy ratio" * len(sizes)) * 2
    for part in (rows, means):
        yield "-" * (width + 2 * (8 + 19 * len(sizes)))
        for label, (cell, subject) in part.items():
            for pair in FORM_PAIRS:
                halves = {form: "".join(cell(subject, form, n) for n in sizes) for form in pair}
                if "".join(halves.values()).strip():
                    text = "".join(
                        f" | {SHORT_NAMES.get(form, form) if half.strip() else '':5}{half}"
                        for form, half in halves.items()
                    )
                    yield f"{label:{width}}{text}".rstrip()
