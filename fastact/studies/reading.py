"""Read a CSV or TSV file into a DataFrame."""

import csv
import io
import os
import re
import warnings
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import IO, NamedTuple

import pandas as pd

from fastact.studies.columns import MISSING, Notation, as_text, folded, listing, parsed, position

MOST_BYTES = 200_000_000
MOST_COLUMNS = 20_000

_SEPARATORS = ",\t;|"
_HEAD_ROWS = 30
_HEAD_CHARACTERS = 2_000_000
_SUMMARIES = ("total", "totals", "grand total", "sum")
_NUMBER = re.compile(r"[+-]?[\d.,]*\d")


class _Row(NamedTuple):
    """One of the first rows, as it reads with one of the separators."""

    separator: str
    line: int
    fields: list[str]

    @property
    def width(self) -> int:
        """Empty fields at the end do not count."""
        return max(place for place, field in enumerate(self.fields, start=1) if field)

    @property
    def numbers(self) -> int:
        return sum(bool(_NUMBER.fullmatch(field)) for field in self.fields)


def read_table(
    path: str | os.PathLike[str],
    target: str | None,
    *,
    separator: str | None = None,
    decimal: str = ".",
    thousands: str = "",
    encoding: str = "utf-8",
    missing: Sequence[str] = (),
    categorical: Sequence[str] = (),
    drop: Sequence[str] = (),
) -> pd.DataFrame:
    """The table whose header has the column `target`, with rows numbered as in a spreadsheet.

    That name shows which row is the header, and what separates the fields. The columns named in
    `categorical` get the dtype "category", and those in `drop` are removed.
    """
    path, notation = Path(path), Notation(decimal, thousands, missing)
    if (size := path.stat().st_size) > MOST_BYTES:
        raise ValueError(
            f"{path} has {size / 1e6:,.0f} MB, and the limit for a table is "
            f"{MOST_BYTES / 1e6:.0f} MB: use a sample of its rows"
        )
    if len(decimal) != 1 or len(thousands) > 1 or decimal == thousands:
        raise ValueError("--decimal and --thousands must be two different single characters")
    separators = _SEPARATORS if separator is None else separator.replace(r"\t", "\t")
    if separator is not None and len(separators) != 1:
        raise ValueError(rf"--separator must be one character, or \t for a tab, not {separator!r}")
    try:
        with path.open(encoding=encoding) as file:
            separator, line, names = _header(file, separators, target)
            kept_as_text = [position(names, name) for name in categorical]
            dropped = [position(names, name) for name in drop]
            if target and position(names, target) in dropped:
                raise ValueError(f"--drop names the target, {target!r}, which is no input anyway")
            file.seek(0)
            frame = _body(file, separator, line, names, notation, kept_as_text)
        _refuse_footer(frame, target)
        columns = [
            as_text(values, missing).astype("category")
            if index in kept_as_text
            else parsed(values, notation)
            for index, (_, values) in enumerate(frame.items())
            if index not in dropped and (names[index] or values.notna().any())
        ]
    except UnicodeError:
        raise ValueError(
            f"{path} is not text in the encoding {encoding}. Save it as a UTF-8 CSV file, or name "
            "its encoding, as in --encoding cp1252 (Windows) or --encoding utf-16"
        ) from None
    except (ValueError, LookupError, csv.Error) as error:
        raise ValueError(f"{path}: {str(error).strip()}") from None
    if not columns:
        raise ValueError(f"--drop leaves no column of {path}")
    return pd.concat(columns, axis=1)


def _header(file: IO[str], separators: str, target: str | None) -> _Row:
    """The widest row that has `target`."""
    head = file.read(_HEAD_CHARACTERS).removeprefix("\ufeff")
    if "\0" in head:
        raise UnicodeError
    rows = []
    for separator in separators:
        reader = csv.reader(io.StringIO(head), delimiter=separator, skipinitialspace=True)
        try:
            for line, fields in enumerate(islice(reader, _HEAD_ROWS), start=1):
                rows.append(_Row(separator, line, [" ".join(it.split()) for it in fields]))
        except csv.Error:
            # With the wrong separator, a wide row is one field of more than the module takes.
            continue
    rows = [row for row in rows if sum(map(bool, row.fields)) > 1]
    if not rows:
        raise ValueError(
            "found no header with two columns or more. If something other than a comma, tab, "
            "semicolon or bar separates them, give --separator"
        )
    named = [row for row in rows if target and _is_named(row, folded(target), rows)]
    header = max(named or rows, key=lambda row: row.width)
    if len(header.fields) > MOST_COLUMNS:
        raise ValueError(f"it has more columns than the limit of {MOST_COLUMNS:,}")
    if not named:
        problem = f"no column is called {target!r}" if target else "say which column to predict"
        raise ValueError(
            f"{problem}. Give --target one of the header's names: {listing(header.fields)}"
        )
    return header


def _is_named(row: _Row, name: str, rows: list[_Row]) -> bool:
    """Whether the row has `name` as a column's name, and not as a value such as "yes" or 1."""
    fields = list(map(folded, row.fields))
    if name not in fields:
        return False
    place = fields.index(name)
    others = [it for it in rows if it.separator == row.separator and it.fields != row.fields]
    recurs = any(name in map(folded, it.fields[place : place + 1]) for it in others)
    above = [it for it in others if it.line < row.line and it.width >= row.width]
    return not any(recurs or it.numbers < row.numbers for it in above)


def _body(
    file: IO[str],
    separator: str,
    header_line: int,
    names: list[str],
    notation: Notation,
    kept_as_text: list[int],
) -> pd.DataFrame:
    """The rows below the header that are not empty."""
    advice = f"Put quotes around a value that holds {separator!r}, and close every quote"
    try:
        with warnings.catch_warnings(action="error", category=pd.errors.ParserWarning):
            frame = pd.read_csv(
                file,
                sep=separator,
                skiprows=header_line,
                # One more than the header has, so that no field is lost unseen.
                names=range(len(names) + 1),
                index_col=False,
                dtype=dict.fromkeys(kept_as_text, str),
                decimal=notation.decimal,
                thousands=notation.thousands or None,
                na_values=[*MISSING, *notation.missing],
                keep_default_na=False,
                skipinitialspace=True,
                skip_blank_lines=False,
                low_memory=False,
            )
    except (pd.errors.ParserError, pd.errors.ParserWarning) as error:
        raise ValueError(
            f"its rows do not fit the header's {len(names)} columns. {advice}. pandas says: {error}"
        ) from None
    frame.index += header_line + 1
    if (row := frame.pop(len(names)).first_valid_index()) is not None:
        raise ValueError(f"row {row} has more fields than the header's {len(names)}. {advice}")
    frame.columns = [name or f"unnamed {number}" for number, name in enumerate(names, start=1)]
    frame = frame.dropna(how="all")
    if frame.empty:
        raise ValueError("it has no rows below its header")
    first = frame.iloc[:, 0].astype(str).str.strip()
    for row in frame.index[first == names[0]]:
        if [" ".join(str(value).split()) for value in frame.loc[row]] == names:
            raise ValueError(f"row {row} repeats the header: delete it")
    return frame


def _refuse_footer(frame: pd.DataFrame, target: str | None) -> None:
    """A last row of totals would pass for a sample, and a note under the target for a class."""
    last, row = frame.iloc[-1], frame.index[-1]
    text = last.iloc[0]
    if not isinstance(text, str) or (frame.iloc[:, 0] == text).sum() > 1:
        return
    if folded(text).rstrip(":") in _SUMMARIES:
        raise ValueError(f"row {row} holds totals and is not a sample: delete it")
    if folded(frame.columns[0]) == folded(target) and last.count() == 1:
        raise ValueError(f"row {row} holds only {listing([text])} and is not a sample: delete it")
