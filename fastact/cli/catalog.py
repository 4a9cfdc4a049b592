"""`fastact list`: the catalogue with its properties."""

import argparse
from typing import Any

import fastact
from fastact.cli.options import add_names_argument, print_table

HEADER = ("name", "family", "range", "monotonic", "zero-centered", "defaults")
SYMBOLS = "σ is the logistic function, Φ the normal CDF and φ its density."
_ANSWERS = {True: "yes", False: "no", None: "?"}


def register(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "list",
        help="print the catalogue with its properties",
        description="Print the activations with their properties, formulas and derivatives.",
    )
    add_names_argument(parser)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from fastact._named import named

    names = arguments.names or fastact.catalog
    activations = [it for subject in named(names).values() for it in _functions_of(subject)]
    print_table(HEADER, map(_describe, activations), labels=len(HEADER))
    print("\n* has param_grads, and so can be learned\n")
    formulas = ([it.name, it.formula, it.derivative_formula or ""] for it in activations)
    print_table(("name", "formula", "derivative, or what backward gives"), formulas, labels=3)
    print(f"\n{SYMBOLS}")


def _functions_of(subject: Any) -> list[fastact.Activation]:
    """A layer, such as "pelu" or "relu+tanh", is listed as the functions that it is made of."""
    if isinstance(subject, fastact.Activation):
        return [subject]
    return list(getattr(subject, "functions", None) or [subject.function])


def _describe(activation: fastact.Activation) -> list[str]:
    aliases = f" ({', '.join(activation.aliases)})" if activation.aliases else ""
    defaults = (
        f"{name}{'*' if name in activation.learnable else ''}={number(value)}"
        for name, value in activation.defaults.items()
    )
    return [
        activation.name + aliases,
        activation.family,
        " to ".join(map(number, activation.range or "?")),
        _ANSWERS[activation.monotonic],
        _ANSWERS[activation.zero_centered],
        ", ".join(defaults),
    ]


def number(value: object) -> str:
    return f"{value:.3g}" if isinstance(value, float) else str(value)
