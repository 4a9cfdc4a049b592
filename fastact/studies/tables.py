"""Tables as CSV, Markdown and LaTeX. In each, a user's text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence

_FORMULA_STARTS = ("=", "+", "-", "@")
_MARKDOWN_SIGNS = re.compile(r"[\\`*_\[\]<>|&$~]")
_LATEX_SIGNS = str.maketrans(
    {sign: "\\" + sign for sign in "&%$#_{}"}
    # After the \\ that ends a row, these two would be read as its options.
    | {"[": "{[}", "*": "{*}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "−": "$-$",
    }
)


def csv_text(rows: Sequence[Mapping[str, object]], columns: Sequence[str] | None = None) -> str:
    """The `columns` of `rows`, by default those of the first row. None is left blank."""
    columns = list(rows[0]) if columns is None else columns
    lines = [columns, *([row[column] for column in columns] for row in rows)]
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_csv_field, line) for line in lines)
    return text.getvalue()


def markdown_text(header: Sequence[str], rows: Iterable[Sequence[str]], *, labels: int = 1) -> str:
    """Formatted values: the first `labels` columns to the left, and the rest to the right."""
    lines = [
        [_MARKDOWN_SIGNS.sub(r"\\\g<0>", _one_line(text)) for text in line]
        for line in (header, *rows)
    ]
    lines.insert(1, ["---"] * labels + ["---:"] * (len(header) - labels))
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def latex_text(header: Sequence[str], rows: Iterable[Sequence[str]], *, labels: int = 1) -> str:
    """The same as a tabular environment, which needs no package."""
    head, *body = (
        " & ".join(_one_line(text).translate(_LATEX_SIGNS) for text in line) + r" \\"
        for line in (header, *rows)
    )
    begin = rf"\begin{{tabular}}{{{'l' * labels}{'r' * (len(header) - labels)}}}"
    return "\n".join([begin, r"\hline", head, r"\hline", *body, r"\hline", r"\end{tabular}", ""])


def _csv_field(value: object) -> object:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    if not isinstance(value, str):
        return value
    # The csv module leaves a lone carriage return unquoted, where it would start a new row.
    text = re.sub(r"\r\n?", "\n", value)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text


def _one_line(text: str) -> str:
    return " ".join(text.split())
