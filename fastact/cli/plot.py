"""`fastact plot`: activations with their derivatives."""

import argparse
from pathlib import Path
from typing import Any

import fastact
from fastact.cli.options import add_names_argument


def register(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "plot",
        help="draw activations with their derivatives",
        description="Draw activations with their derivatives, a panel each.",
    )
    add_names_argument(parser)
    parser.add_argument(
        "--range",
        type=float,
        nargs=2,
        metavar=("LOW", "HIGH"),
        help="the inputs to cover (default: -4 4, and wider for relu6)",
    )
    parser.add_argument(
        "--out",
        type=Path,
        default=Path("results", "plot"),
        metavar="PATH",
        help="an image (.png, .svg, .pdf), or a folder for activations.png (default: %(default)s)",
    )
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from fastact.plotting import plot

    figure = plot(arguments.names or fastact.catalog, arguments.range)
    path = arguments.out
    if path.is_dir() or not path.suffix:
        path /= "activations.png"
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=120)
    print(f"Wrote {path}")
