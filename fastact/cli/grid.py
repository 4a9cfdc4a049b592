"""``fastact grid``: accuracy and time for every pair of hidden and output activation."""

import argparse
import math
from typing import Any

from fastact.cli.options import Names, add_study_options, positive_int, print_table, run_study


def register(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "grid",
        help="train every pair of hidden and output activation",
        description="Reproduce the accuracy and time tables of Titiya, Bala and Degadwala (2024).",
    )
    add_study_options(parser, "grid")
    parser.add_argument(
        "--seeds",
        type=positive_int,
        default=1,
        metavar="N",
        help="train each cell N times and show the median (default: %(default)s)",
    )
    parser.add_argument(
        "--loss",
        choices=("clipped", "logits"),
        default="clipped",
        help="the paper's clipped cross-entropy, or softmax cross-entropy of the outputs "
        "(default: %(default)s)",
    )
    parser.add_argument(
        "--backend",
        choices=("fastact", "numpy"),
        default="fastact",
        help="what computes the activations and the loss (default: %(default)s)",
    )
    parser.add_argument(
        "--epochs", type=positive_int, default=100, metavar="N", help="(default: %(default)s)"
    )
    for option, layer in (("--hidden", "hidden"), ("--outputs", "output")):
        parser.add_argument(
            option,
            nargs="+",
            action=Names,
            metavar="NAME",
            help=f"{layer} activations (default: the paper's 13)",
        )
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from fastact.studies import grid

    run_study(grid, arguments, _report)


def _report(result: Any) -> None:
    import numpy as np

    import fastact

    for title, table, digits in (
        ("Training accuracy", result.table("train_accuracy"), 3),
        ("Milliseconds a cell", 1000 * result.table("seconds"), 1),
    ):
        print(f"\n{title} (output activation down, hidden activation across)")
        cells = [["diverged" if math.isnan(v) else f"{v:.{digits}f}" for v in row] for row in table]
        print_table(
            ["", *result.hidden],
            ([name, *row] for name, row in zip(result.outputs, cells, strict=True)),
        )
    print()
    if result.agreement().cells:
        print(f"Against the paper's Table 1: {result.agreement()}")
    for row in result.diverged:
        print(f"Diverged: hidden {row['hidden']}, output {row['output']}, seed {row['seed']}")
    kernels = "NumPy formulas" if result.backend == "numpy" else f"{fastact.info().isa} kernels"
    seconds = np.nansum([row["seconds"] for row in result.rows])
    print(f"Trained {len(result.rows)} networks in {seconds:.1f} CPU seconds on the {kernels}")
