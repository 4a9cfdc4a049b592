"""``fastact cnn``: a convolutional network on CIFAR-10 with each activation."""

from __future__ import annotations

import argparse
from typing import Any

from fastact.cli import options


def register(subparsers: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    summary = "train a convolutional network on CIFAR-10 with each activation"
    parser = subparsers.add_parser("cnn", help=summary, description=summary)
    parser.add_argument(
        "--data", metavar="PATH", help="cifar-10-binary.tar.gz, or the folder it unpacks to"
    )
    options.add_activations_option(parser, "relu leaky_relu prelu; leaky_relu's slope is 0.1")
    options.add_count_option(parser, "--epochs", "passes over the training images (default: 10)")
    options.add_study_options(parser, "cnn")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from fastact.studies import cnn
    from fastact.studies.cnn.cifar10 import DOWNLOAD

    if arguments.data is None:
        raise ValueError(f"cnn needs CIFAR-10, as --data PATH. {DOWNLOAD}")
    options.run_study(cnn, arguments, _report)


def _report(study: Any) -> None:
    first = study.runs[0]
    options.print_table(
        ["activation", "test accuracy", "paper", f"gain over {first.activation}", "CPU seconds"],
        [
            [
                result.activation,
                "diverged" if result.diverged else f"{result.accuracy:.4f}",
                "" if result.paper_accuracy is None else f"{result.paper_accuracy:.4f}",
                ""
                if result is first or result.diverged or first.diverged
                else f"{result.gain:+z.4f}",
                f"{result.seconds:.0f}",
            ]
            for result in study.runs
        ],
    )
    print(
        "\nThe 95% intervals cover the choice of test images; another --seed adds its own spread."
    )
    print("The paper trained for 10 epochs.")
