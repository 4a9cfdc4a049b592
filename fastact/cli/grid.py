"""``fastact grid``: accuracy and time for every pair of hidden and output activation."""

import argparse
import textwrap
from typing import TYPE_CHECKING, Any

from fastact.cli import options

if TYPE_CHECKING:
    from fastact.studies.grid import GridResult


def register(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "grid",
        help="train and time every pair of hidden and output activation",
        description="Reproduce the accuracy and time tables of Titiya, Bala and Degadwala (2024), "
        "or make them for your own data and activations.",
    )
    for option, role in (("--hidden", "hidden"), ("--outputs", "output")):
        parser.add_argument(
            option,
            nargs="+",
            action=options.Names,
            metavar="NAME",
            help=f"{role} activations (default: the paper's 13)",
        )
    parser.add_argument(
        "--data",
        metavar="DATA",
        help="a CSV or TSV file, an .npz with X and y, or digits, iris, wine or breast_cancer "
        "(default: the paper's four blobs)",
    )
    parser.add_argument(
        "--task",
        choices=("classification", "regression"),
        help="the grid only classifies (default: judged from the target)",
    )
    parser.add_argument(
        "--loss",
        choices=("clipped", "logits"),
        help="the paper's clipped cross-entropy, or softmax cross-entropy of the outputs "
        "(default: clipped)",
    )
    parser.add_argument(
        "--backend",
        choices=("fastact", "numpy"),
        help="what trains the networks for the accuracy table; both are timed (default: fastact)",
    )
    options.add_count_option(parser, "--widths", "of the hidden layers (default: 64 64)", many=True)
    for flag, text in {
        "--batch-size": "samples a step (default: 32)",
        "--epochs": "(default: 100)",
        "--seeds": "train each network N times and show the median (default: 1)",
        "--repeats": "time each network N times and show the median (default: 5)",
        "--timed-epochs": "epochs in each timing, which is scaled to all (default: a tenth)",
    }.items():
        options.add_count_option(parser, flag, text)
    options.add_data_options(parser)
    options.add_study_options(parser, "grid")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from fastact.studies import grid

    X, y = options.load_data(vars(arguments).pop("data"), arguments)
    options.run_study(grid, arguments, _report, X=X, y=y)


def _report(result: "GridResult") -> None:
    from fastact.studies.grid import report

    def show(title: str, table: report.Table) -> None:
        print(f"\n{title}")
        options.print_table(*table)

    if result.description:
        print(*result.description.lines(), sep="\n")
    show("Training accuracy", report.accuracy_table(result))
    if result.description:
        show("Accuracy on the held-out third", report.accuracy_table(result, "validation_accuracy"))
    print(f"\nAlways naming the largest class scores {result.constant_accuracy:.3f}.")
    if result.loss == "clipped":
        print("The paper's clipped loss keeps most outputs from learning: try --loss logits.")
    if "hard_sigmoid" in (*result.hidden, *result.outputs):
        print("hard_sigmoid has the slope 0.2, as in the paper's Keras 2.")
    if result.agreement().cells:
        print(f"Against the paper's Table 1: {result.agreement()}")
        print(result.departure, end="\n" * bool(result.departure))
    for row in result.diverged:
        print(f"Diverged: hidden {row['hidden']}, output {row['output']}, seed {row['seed']}")
    times = report.time_table(result, result.backend, spread=False)
    show(f"Milliseconds to train a network, on {result.backend}", times)
    for effects in result.effects():
        title = f"Milliseconds by {effects.role} activation, and the extra over {effects.reference}"
        table = report.effects_table(effects, causes=not result.departure)
        show(f"{title} with its 95% interval", table)
    print()
    for sentence in report.time_findings(result):
        print(textwrap.fill(sentence, 100, subsequent_indent="  "))
