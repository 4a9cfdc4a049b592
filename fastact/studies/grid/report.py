"""A grid's tables and findings as text, for the terminal and for files."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fastact.nn.layer import Array
from fastact.studies.grid.results import COLUMNS, GridResult
from fastact.studies.grid.times import SOURCES, Effects, median
from fastact.studies.intervals import Interval
from fastact.studies.tables import csv_text, latex_text, markdown_text


class Table(NamedTuple):
    header: list[str]
    rows: list[list[str]]


def _square(result: GridResult, text: Array, unit: str = "") -> Table:
    rows = [[name, *row] for name, row in zip(result.outputs, text.tolist(), strict=True)]
    return Table([f"output \\ hidden{unit}", *result.hidden], rows)


def _formatted(values: Array, pattern: str, missing: str) -> Array:
    return np.where(np.isnan(values), missing, np.char.mod(pattern, values))


def accuracy_table(result: GridResult, column: str = "train_accuracy") -> Table:
    return _square(result, _formatted(result.table(column), "%.3f", "diverged"))


def time_table(result: GridResult, backend: str, *, spread: bool = True) -> Table:
    """In milliseconds."""
    text = _formatted(1000 * result.time_table(backend), "%.1f", "-")
    if spread and len(result.timings[backend]) > 1:
        text = np.char.add(text, _formatted(1000 * result.time_spread(backend), " ± %.1f", ""))
    return _square(result, text, " (ms)")


def effects_table(effects: Effects, *, causes: bool = True) -> Table:
    """In milliseconds. A column with nothing in it, as the paper's on other data, is left out."""
    columns = {effects.role: list(effects.names)}
    for source, title in SOURCES.items():
        digits = ".0f" if source == "paper" else ".1f"
        columns[f"{title}, ms"] = [
            "" if math.isnan(seconds) else format(1000 * seconds, digits)
            for seconds in effects.seconds[source]
        ]
        columns[f"{title}, extra"] = [
            ""
            if name == effects.reference or math.isnan(extra.mean)
            else format(Interval(*(1000 * value for value in extra)), f"+z{digits}")
            for name, extra in zip(effects.names, effects.extra[source], strict=True)
        ]
    if causes:
        columns["paper's cause"] = list(map(effects.cause, effects.names))
    columns = {title: values for title, values in columns.items() if any(values)}
    return Table(list(columns), [list(row) for row in zip(*columns.values(), strict=True)])


def _typical(values: Array) -> float:
    return float(median(values.ravel()))


def time_findings(result: GridResult) -> Iterator[str]:
    """Sentences on the spread, on the gap to the paper, and on its ranking."""
    ours, repeats = result.time_table(), len(result.timings["fastact"])
    if np.isnan(ours).all():
        return
    others = {"NumPy": result.time_table("numpy"), "The paper": result.paper_table("seconds")}
    if result.departure:
        del others["The paper"]
    ratios = {name: _typical(table / ours) for name, table in others.items()}
    yield f"The median network takes {1000 * _typical(ours):.1f} ms on fastact." + "".join(
        f" {name} takes {ratio:,.{1 if ratio < 20 else 0}f} times as long."
        for name, ratio in ratios.items()
        if ratio > 0
    )
    if repeats > 1:
        spread = _typical(result.time_spread() / ours)
        yield f"The {repeats} repeats typically lie {spread:.1%} from their median."
    if (whole := _typical(result.table("seconds") / result.time_table(result.backend))) > 0:
        yield f"A whole training typically took {whole:.0%} of the time that its repeats predict."
    if result.departure:
        yield result.departure
        return
    for effects in result.effects():
        yield from _against_the_paper(effects)


def _against_the_paper(effects: Effects) -> Iterator[str]:
    ranks = {SOURCES[source]: effects.rank_correlation(source) for source in ("fastact", "numpy")}
    if not math.isnan(ranks["fastact"][0]):
        figures = " and ".join(
            f"{r:.2f} for {name} (p = {p:.2g})" for name, (r, p) in ranks.items()
        )
        yield f"The {effects.role} activations' rank correlation with Table 2 is {figures}."
    by_cause = {
        cause: [name for name in effects.names if effects.cause(name) == cause]
        for cause in ("framework", "function")
    }
    if names := ", ".join(by_cause["framework"]):
        yield (
            f"The paper's differences for {effects.role} {names} belong to its framework: "
            "there they are faster than linear, or slower by a larger share than here."
        )
    if names := ", ".join(by_cause["function"]):
        ours, theirs = (
            sum(effects.extra[source][effects.names.index(it)].mean for it in by_cause["function"])
            for source in ("fastact", "paper")
        )
        yield (
            f"As {effects.role} activations, {names} slow fastact by a like share, but "
            f"{ours / theirs:.1%} of the paper's extra time is enough to compute them."
        )


def _three_ways(name: str, table: Table, numbers: str) -> Iterator[tuple[str, str]]:
    yield f"{name}.csv", numbers
    yield f"{name}.md", markdown_text(*table)
    yield f"{name}.tex", latex_text(*table)


def _square_csv(result: GridResult, values: Array) -> str:
    header = ("output \\ hidden", *result.hidden)
    rows = [(name, *row) for name, row in zip(result.outputs, values.tolist(), strict=True)]
    return csv_text([dict(zip(header, row, strict=True)) for row in rows])


def table_files(result: GridResult) -> Iterator[tuple[str, str]]:
    """Times are in seconds in CSV files, and in milliseconds in Markdown and LaTeX."""
    yield "grid.csv", csv_text(result.rows, COLUMNS)
    for name, column in (("accuracy", "train_accuracy"), ("held_out", "validation_accuracy")):
        numbers = _square_csv(result, result.table(column))
        yield from _three_ways(name, accuracy_table(result, column), numbers)
    for backend in result.timings:
        seconds = _square_csv(result, result.time_table(backend).round(7))
        yield from _three_ways(f"time_{backend}", time_table(result, backend), seconds)
    timings = [
        {"hidden": result.hidden[column], "output": result.outputs[row], "backend": backend}
        | {"repeat": repeat, "seconds": round(float(seconds), 7)}
        for backend, repeats in result.timings.items()
        for (repeat, row, column), seconds in np.ndenumerate(repeats)
    ]
    yield "timings.csv", csv_text(timings)
    for effects in result.effects():
        rows = [
            {"activation": name, "source": source, "seconds": effects.seconds[source][index]}
            | effects.extra[source][index].columns("extra")
            for index, name in enumerate(effects.names)
            for source in SOURCES
            if not math.isnan(effects.seconds[source][index])
        ]
        columns = ("activation", "source", "seconds", "extra", "extra_low", "extra_high")
        table = effects_table(effects, causes=not result.departure)
        yield from _three_ways(f"extra_time_{effects.role}", table, csv_text(rows, columns))
