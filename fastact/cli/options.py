"""The options and the table printing that the study commands share."""

import argparse
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

# The options of `read_table`, each with its metavar, nargs and help.
_READING = {
    "target": ("COLUMN", None, "the column to predict"),
    "drop": ("COLUMN", "+", "columns to leave out"),
    "categorical": ("COLUMN", "+", "columns to take as categories, even if they hold numbers"),
    "missing": ("TEXT", "+", "marks for a missing value, besides an empty field, NA, ? and such"),
    "separator": ("CHAR", None, "between fields (default: a comma, tab, semicolon or bar)"),
    "decimal": ("CHAR", None, "the decimal mark (default: a point)"),
    "thousands": ("CHAR", None, "the mark between thousands (default: none)"),
    "encoding": ("NAME", None, "such as cp1252 or utf-16 (default: utf-8)"),
}


def add_study_options(parser: argparse.ArgumentParser, study: str) -> None:
    """Add --out, --format, --seed and --jobs."""
    parser.add_argument(
        "--out",
        type=Path,
        default=Path("results", study),
        metavar="DIR",
        help="folder for the CSV files and figures (default: %(default)s)",
    )
    add_format_option(parser)
    parser.add_argument(
        "--seed", type=_seed, default=0, metavar="N", help="random seed (default: %(default)s)"
    )
    parser.add_argument(
        "--jobs",
        type=_jobs,
        metavar="N",
        help="networks to train at once, or -1 for one per CPU (default: 1)",
    )


def add_format_option(parser: argparse.ArgumentParser) -> None:
    """Add --format."""
    parser.add_argument(
        "--format",
        type=str.lower,
        choices=("png", "pdf", "svg"),
        default="png",
        help="of the figures (default: png)",
    )


def add_data_options(parser: argparse.ArgumentParser) -> None:
    """Add the options that say how to read a table, which `load_data` takes away again."""
    group = parser.add_argument_group("reading a CSV or TSV file")
    for name, (metavar, nargs, text) in _READING.items():
        action = "extend" if nargs else "store"
        group.add_argument(
            f"--{name}", action=action, metavar=metavar, nargs=nargs, default=None, help=text
        )


def load_data(source: str | None, arguments: argparse.Namespace) -> tuple[Any, Any]:
    """X and y for a study, or two Nones if there is no `source`."""
    from fastact.studies import datasets

    parsed = {name: vars(arguments).pop(name) for name in _READING}
    reading = {name: value for name, value in parsed.items() if value is not None}
    if source is not None:
        return datasets.load(source, **reading)
    if reading:
        raise ValueError(f"--{next(iter(reading))} needs a CSV or TSV file to read")
    return None, None


def positive_int(text: str) -> int:
    """Parse a count, as an argparse ``type``."""
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"expected a whole number from 1 up, not {text!r}")
    return int(text)


def _seed(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"expected a whole number from 0 up, not {text!r}")
    return int(text)


def _jobs(text: str) -> int:
    return -1 if text == "-1" else positive_int(text)


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]], *, labels: int = 1) -> None:
    """Print formatted values in columns: the first `labels` to the left, the rest to the right."""
    lines = [header, *rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    for line in lines:
        fields = [
            text.ljust(width) if index < labels else text.rjust(width)
            for index, (text, width) in enumerate(zip(line, widths, strict=True))
        ]
        print("  ".join(fields).rstrip())


def add_names_argument(parser: argparse.ArgumentParser) -> None:
    """Add any number of activations, by position."""
    parser.add_argument(
        "names", nargs="*", action=Names, metavar="NAME", help="activations (default: all)"
    )


def add_activations_option(parser: argparse.ArgumentParser, default: str) -> None:
    """Add --activations, whose names may be separated by spaces or by commas."""
    parser.add_argument(
        "--activations",
        nargs="+",
        action=Names,
        default=argparse.SUPPRESS,
        metavar="NAME",
        help="names from `fastact list`, or forms such as pelu, relu+tanh, 'elu(alpha=0.3)' and "
        f"'telu=x*tanh(exp(x))' (default: {default})",
    )


class Names(argparse.Action):
    """Store names that are separated by spaces or by commas. A repeated option adds to them."""

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: str | Sequence[str] | None,
        option_string: str | None = None,
    ) -> None:
        names = [name.strip() for text in values or () for name in _split_at_commas(text)]
        earlier = getattr(namespace, self.dest, self.default)
        earlier = [] if earlier is self.default else earlier
        setattr(namespace, self.dest, [*earlier, *filter(None, names)])


def _split_at_commas(text: str) -> list[str]:
    """A comma inside brackets, as in "hard_tanh(lower=0, upper=2)", belongs to its name."""
    names: list[str] = []
    for piece in text.split(","):
        if names and names[-1].count("(") > names[-1].count(")"):
            names[-1] += f",{piece}"
        else:
            names.append(piece)
    return names


def add_count_option(
    parser: argparse.ArgumentParser, flag: str, text: str, *, many: bool = False
) -> None:
    """Add an option for one count or several, which the study's own default backs."""
    several: dict[str, Any] = {"nargs": "+", "action": "extend"} if many else {}
    parser.add_argument(
        flag, type=positive_int, default=argparse.SUPPRESS, metavar="N", help=text, **several
    )


def run_study(
    study: Callable[..., object],
    arguments: argparse.Namespace,
    report: Callable[[Any], None],
    **keywords: Any,
) -> None:
    """Call a study with the parsed options and `keywords`. `report` prints what it found.

    An option that is None is left to the study's own default.
    """

    def show(result: object) -> None:
        report(result)
        sys.stdout.flush()

    given = {name: value for name, value in vars(arguments).items() if value is not None}
    del given["run"]
    study(**given | keywords, progress=True, report=show)
    print(f"\nTables and figures are in {arguments.out}")
