"""`fastact plot`: activations with their derivatives."""

import argparse
import io
from pathlib import Path
from typing import Any

import fastact
from fastact.cli.options import add_format_option, add_names_argument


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
        help="an image (.png, .svg, .pdf), or a folder to put one in (default: %(default)s)",
    )
    add_format_option(parser)
    # A file's own suffix decides, unless --format is given too.
    parser.set_defaults(run=run, format=None)


def run(arguments: argparse.Namespace) -> None:
    from fastact.plotting import plot, save_figure

    path = arguments.out
    if path.is_dir() or not path.suffix:
        path /= f"activations.{arguments.format or 'png'}"
    suffix = path.suffix[1:].lower()
    if arguments.format not in (None, suffix):
        raise ValueError(f"--format {arguments.format} does not suit the file's name, {path}")
    image = io.BytesIO()
    save_figure(plot(arguments.names or fastact.catalog, arguments.range), image, suffix)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(image.getvalue())
    print(f"Wrote {path}")
