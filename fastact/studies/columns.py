"""Decide what each column of a table holds, and turn the columns into a network's inputs."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from fastact.nn.layer import Array

#: Missing in any column. "None" and "-" are not here, since they can be the name of a class.
MISSING = ("", "?", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NaT", "NULL", "null", r"\N")
#: A text column makes at most this many inputs. Its rarest values share the last.
MOST_CATEGORIES = 32

_MISSING_NUMBERS = ("-", "--", "–", "—", ".", "none", "na", "n/a", "n.a.", "nan", "null")
# The scaler squares its values.
_LARGEST = 1e150
_FEW_VALUES = 20
_DRESSED_NUMBER = r"\W{0,3}\d[\d\s.,'’_]*(?:[eE][+-]?\d+)?\W{0,3}"
_WITH_UNIT = rf"(?:[A-Z]{{3}} |[A-Z]{{1,2}}\$)?{_DRESSED_NUMBER}(?:[^\W\d][^\d]{{0,7}}\d?)?"
_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = (
    rf"(?:\d{{1,4}}[-/. ](?:\d\d?|{_MONTH})[-/. ]\d{{1,4}}|{_MONTH} \d\d?,? \d{{4}})(?:[ T,].*)?"
)
# "index" must be the whole name, since a price index is a quantity.
_ID_NAME = re.compile(r"(?i:(^|[\W_])(id|rowid)($|[\W_])|^index$|^unnamed\W+\d+$)|[a-z](Id|ID)$")


class Notation(NamedTuple):
    """How a file writes its numbers, and its own marks for a missing value."""

    decimal: str = "."
    thousands: str = ""
    missing: Sequence[str] = ()


class Column(NamedTuple):
    """How one column was read."""

    name: str
    #: "numbers", "categories" or "left out".
    read_as: str
    missing: int
    note: str = ""


def position(names: Sequence[Any], wanted: str) -> int:
    """The index of the one column with this name. Case and spacing count only to break a tie."""
    found = [index for index, name in enumerate(names) if name == wanted] or [
        index for index, name in enumerate(names) if folded(name) == folded(wanted)
    ]
    if len(found) > 1:
        raise ValueError(f"{len(found)} columns are called {wanted!r}: rename all but one")
    if not found:
        raise ValueError(f"no column is called {wanted!r}. The columns are {listing(names)}")
    return found[0]


def folded(name: object) -> str:
    return _text(str(name).replace("_", " ")).casefold()


def listing(values: Sequence[Any], most: int = 20) -> str:
    """The first few values, for a message."""
    texts = map(str, values[:most])
    shown = ", ".join(repr(text if len(text) <= 40 else f"{text[:37]}...") for text in texts)
    return shown if len(values) <= most else f"{shown} and {len(values) - most:,} more"


def lookalikes(words: Sequence[str]) -> str:
    """A remark on two categories that may be one. They are not merged: "Aa" is not always "aa"."""
    seen: dict[str, str] = {}
    for word in words:
        other = seen.setdefault(unicodedata.normalize("NFKC", word).casefold().rstrip("."), word)
        if other != word:
            return f"{other!r} and {word!r} count as different: spell them alike if they are not"
    return ""


def as_text(values: pd.Series, missing: Sequence[str] = ()) -> pd.Series:
    """Each value as text with single spaces and none around it, or as NaN if it is missing."""
    text = values.astype(object).map(_text, na_action="ignore").astype(object)
    return text.mask(text.isin([*MISSING, *missing]))


def _text(value: object) -> str:
    text = value.decode("latin-1") if isinstance(value, bytes) else str(value)
    # An accent can be part of its letter, or follow it.
    return " ".join(unicodedata.normalize("NFC", text).split())


def parsed(values: pd.Series, notation: Notation) -> pd.Series:
    """A column as numbers if it holds numbers, and otherwise as text.

    A column that is mostly numbers is an error, since either reading of it could be wrong.
    """
    if values.dtype.kind == "c":
        raise ValueError(f"column {values.name!r} must hold real numbers, not {values.dtype}")
    if values.dtype.kind in "biufM" or values.dtype == "category":
        return values
    if values.dtype.kind == "m":
        return values.dt.total_seconds()
    if pd.api.types.infer_dtype(values) == "boolean":
        return values.astype("boolean")
    text = as_text(values, notation.missing)
    counts = text.value_counts(sort=False)
    counts = counts[[word.lower() not in _MISSING_NUMBERS for word in counts.index]]
    words = pd.Series(counts.index, counts.index, dtype=object)
    if words.empty or _are_dates(words):
        return text
    plain = words.str.replace("−", "-").str.replace(notation.thousands, "")
    if notation.decimal != ".":
        # A point that is not the decimal mark must not pass for one.
        plain = plain.str.replace(".", "point").str.replace(notation.decimal, ".")
    numbers = pd.to_numeric(plain, errors="coerce")
    if numbers.notna().all():
        return text.map(numbers)
    alike = numbers.notna() | words.str.fullmatch(
        _WITH_UNIT if len(words) > _FEW_VALUES else _DRESSED_NUMBER
    )
    if max(alike.mean(), np.average(alike, weights=counts)) > 0.5:
        word = words[numbers.isna()].iloc[0]
        raise ValueError(
            f"column {values.name!r} looks like numbers, but row {(text == word).idxmax()} has "
            f"{word!r}. {_advice(word, notation)}. To use the column as categories give "
            "--categorical (in Python, the dtype 'category'), and to leave it out, --drop"
        )
    return text


def _advice(word: str, notation: Notation) -> str:
    if word.startswith("#") or not re.search(r"\d", word):
        return f"If that marks a missing value, give --missing {word!r}"
    if marks := re.fullmatch(r"[+-]?\d*([.,'’\s])[\d.,'’\s]+(?:[eE][+-]?\d+)?", word):
        return (
            f"The decimal mark is taken to be {notation.decimal!r}: for decimal commas give "
            f"--decimal ',', and if {marks[1]!r} separates thousands, --thousands {marks[1]!r}"
        )
    return "Remove any units and signs, so that only plain digits are left"


def _are_dates(words: pd.Series) -> bool:
    return bool(words.str.fullmatch(_DATE).mean() > 0.5)


def as_numbers(values: pd.Series) -> Array:
    """Floats, with NaN for the missing ones."""
    numbers: Array = values.to_numpy(float, na_value=np.nan)
    if (beyond := np.abs(numbers) > _LARGEST).any():
        raise ValueError(
            f"row {values.index[beyond][0]} of column {values.name!r} is {numbers[beyond][0]}, "
            f"and numbers must be within ±{_LARGEST:g}: correct it, or leave it empty"
        )
    return numbers


def encoded(values: pd.Series) -> tuple[Column, Array | None]:
    """How a feature is read, and its numbers or its categories' codes unless it is left out."""
    values = parsed(values, Notation())
    name, present = str(values.name), values.dropna()
    missing = len(values) - len(present)

    def left_out(reason: str) -> tuple[Column, None]:
        return Column(name, "left out", missing, reason), None

    if present.empty:
        return left_out("empty")
    if values.dtype.kind == "M":
        return left_out("dates")
    if values.dtype.kind in "biuf":
        numbers = as_numbers(values)
        if _ID_NAME.search(name) and _identifies(present) and (present % 1 == 0).all():
            return left_out("an ID, by its name and its values")
        counting = len(numbers) > _FEW_VALUES and (np.diff(numbers) == 1).all()
        note = "counts the rows: --drop it if it is an ID" if counting else ""
        return Column(name, "numbers", missing, note), numbers
    codes, words = pd.factorize(as_text(values), sort=True)
    if values.dtype != "category":
        if _are_dates(pd.Series(words, dtype=object)):
            return left_out("dates")
        if _identifies(present):
            return left_out(f"an ID or free text, with {len(words):,} different values")
    if len(words) == 1 and not missing:
        return left_out("the same in every row")
    note = listing(words, 4)
    if len(words) + bool(missing) > MOST_CATEGORIES:
        note += f"; all but the {MOST_CATEGORIES - 1} most common count as one"
    if remark := lookalikes(words):
        note += f"; {remark}"
    return Column(name, "categories", missing, note), codes.astype(float)


def _identifies(present: pd.Series) -> bool:
    return bool(present.nunique() > max(_FEW_VALUES, len(present) / 2))


def preparation(categorical: Array, gaps: bool) -> ColumnTransformer:
    """What turns `encoded` columns into inputs, to be fitted on training rows alone.

    Numbers are standardised. If there are `gaps`, a missing number becomes the median and sets an
    input of its own. Each category gets an input, and "missing" is a category.
    """
    fill = SimpleImputer(strategy="median", add_indicator=True, keep_empty_features=True)
    numbers = make_pipeline(fill, StandardScaler()) if gaps else StandardScaler()
    categories = OneHotEncoder(
        max_categories=MOST_CATEGORIES,
        handle_unknown="infrequent_if_exist",
        sparse_output=False,
        dtype=np.float32,
    )
    return ColumnTransformer(
        [("numbers", numbers, ~categorical), ("categories", categories, categorical)], n_jobs=1
    )
