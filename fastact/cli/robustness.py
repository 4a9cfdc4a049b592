"""``fastact robustness``: fixed against learnable activations under attack."""

from __future__ import annotations

import argparse
from typing import Any

from fastact.cli import options


def register(subparsers: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    summary = "attack networks with fixed and with learnable activations, on digits"
    parser = subparsers.add_parser(
        "robustness", help=summary, description=summary, argument_default=argparse.SUPPRESS
    )
    options.add_activations_option(parser, "prelu elu prelu_plus reblu swish softplus relu+tanh")
    options.add_count_option(parser, "--widths", "units a layer (default: 16 48 128)", many=True)
    options.add_count_option(parser, "--depths", "hidden layers (default: 1 3)", many=True)
    options.add_count_option(parser, "--seeds", "splits of the data (default: 5)")
    options.add_count_option(parser, "--epochs", "passes over the training images (default: 40)")
    parser.add_argument(
        "--epsilon", type=float, metavar="X", help="the attack's limit per pixel (default: 0.1)"
    )
    parser.add_argument(
        "--per-channel", action="store_true", help="learn a shape per unit and not per layer"
    )
    options.add_study_options(parser, "robustness")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from fastact.studies import robustness

    options.run_study(robustness, arguments, _report)


def _report(study: Any) -> None:
    print(f"Test accuracy, clean and attacked within {study.epsilon:g}, fixed -> learnable\n")
    options.print_table(
        ["training", "activation", "clean", "attacked", "gain under attack (95%)"],
        [
            [
                "adversarial" if effect.adversarial else "standard",
                effect.activation,
                f"{effect.clean_fixed:.3f} -> {effect.clean_learnable:.3f}",
                f"{effect.attacked_fixed:.3f} -> {effect.attacked_learnable:.3f}",
                f"{effect.gain:+z.3f}",
            ]
            for effect in study.effects
        ],
        labels=2,
    )
    if diverged := sum(result["diverged"] for result in study.runs):
        print(f"{diverged} of {len(study.runs)} networks diverged, and make their means nan.")
    linear, relu = study.collapses["linear"], study.collapses["relu"]
    print(
        f"\nA linear network is the product of its matrices to {linear.error:.0e} of its largest "
        f"logit.\nThe matrix that best fits a relu network is off by {relu.fitted_error:.0%}."
    )
