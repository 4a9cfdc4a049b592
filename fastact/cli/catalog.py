"""`fastact list`: the catalogue with its properties."""

import argparse
from typing import Any

import fastact
from fastact.cli.options import add_names_argument, print_table

HEADER = ("name", "family", "range", "monotonic", "zero-centered", "defaults", "formula")


def register(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "list",
        help="print the catalogue with its properties",
        description="Print the activations with their aliases, properties and formulas.",
    )
    add_names_argument(parser)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    activations = map(fastact.get, arguments.names or fastact.catalog)
    print_table(HEADER, map(_describe, activations), labels=len(HEADER))
    print("\n* has param_grads, and so can be learned")


def _describe(activation: fastact.Activation) -> list[str]:
    aliases = f" ({', '.join(activation.aliases)})" if activation.aliases else ""
    defaults = (
        f"{name}{'*' if name in activation.learnable else ''}={number(value)}"
        for name, value in activation.defaults.items()
    )
    return [
        activation.name + aliases,
        activation.family,
        " to ".join(map(number, activation.range)),
        "yes" if activation.monotonic else "no",
        "yes" if activation.zero_centered else "no",
        ", ".join(defaults),
        activation.formula,
    ]


def number(value: object) -> str:
    return f"{value:.3g}" if isinstance(value, float) else str(value)
