"""Write docs/catalog.md and its graphs from the catalogue: `make docs`."""

import inspect
import itertools
from collections.abc import Iterator
from pathlib import Path

import fastact as fa
from fastact.cli.catalog import SYMBOLS, number
from fastact.plotting import plot

DOCS = Path(__file__).parent
FORMS = ("backward_from_output", "param_grads", "with_grad", "sample")
INTRODUCTION = f"""\
# Catalogue

Written by `make docs`. [Calling](usage.md) describes the forms, and `help(fa.elu)` gives an entry's
parameters and an example. {SYMBOLS}

Every entry has `backward`, and every element-wise one has `derivative` and `second_derivative`. For
a function of several inputs, the column *Derivative* shows what `backward` returns, given the
gradient dy of the result. Sums run along a row.

The properties are those at the default parameters. *Monotonic* means that the function never falls
or never rises, and *zero-centred* that f(−x) = −f(x). The first four families are those of Awasthi
and Sharma (2023).
"""
COLUMNS = (
    *("Name", "Formula", "Derivative", "Defaults"),
    *("Range", "Monotonic", "Zero-centred", "Also has"),
)
FIRST_FAMILIES = ("bounded", "rectifier", "non-linear below", "unbounded above")


def heading(entry: fa.Activation) -> str:
    """Element-wise families of one member share a section."""
    alone = sum(other.family == entry.family for other in fa.catalog.values()) == 1
    return "others" if alone and entry.kind == "elementwise" else entry.family


def order(entry: fa.Activation) -> tuple[bool, int, bool, str]:
    name = heading(entry)
    rank = FIRST_FAMILIES.index(name) if name in FIRST_FAMILIES else len(FIRST_FAMILIES)
    return entry.kind != "elementwise", rank, name == "others", name


def row(entry: fa.Activation) -> str:
    cells = [
        ", ".join(f"`{name}`" for name in (entry.name, *entry.aliases)),
        entry.formula,
        entry.derivative_formula or "",
        ", ".join(f"{name}={number(value)}" for name, value in entry.defaults.items()),
        " to ".join(map(number, entry.range)),
        "yes" if entry.monotonic else "no",
        "yes" if entry.zero_centered else "no",
        ", ".join(f"`{form}`" for form in FORMS if hasattr(entry, form)),
    ]
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def notes(entry: fa.Activation) -> str:
    """The docstring's paragraphs between its summary and its parameters or example."""
    paragraphs = inspect.cleandoc(entry.__doc__ or "").split("\n\n")[1:]
    prose = itertools.takewhile(
        lambda p: not p.startswith((">>>", "labels", "targets", *entry.defaults)), paragraphs
    )
    return " ".join(" ".join(prose).split())


def page() -> Iterator[str]:
    yield INTRODUCTION
    for name, group in itertools.groupby(sorted(fa.catalog.values(), key=order), heading):
        entries = list(group)
        graph = f"figures/catalog-{name.replace(' ', '-')}.png"
        plot(entries).savefig(DOCS / graph, dpi=80)
        yield f"## {name.capitalize()}\n"
        yield "| " + " | ".join(COLUMNS) + " |"
        yield "|---" * len(COLUMNS) + "|"
        yield from map(row, entries)
        yield ""
        for text, alike in itertools.groupby(entries, notes):
            if text:
                yield f"- {', '.join(f'`{entry.name}`' for entry in alike)}: {text}"
        yield f"\n![Values and derivatives: {name}]({graph})\n"


if __name__ == "__main__":
    (DOCS / "catalog.md").write_text("\n".join(page()), encoding="utf-8")
