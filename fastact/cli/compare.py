"""``fastact compare``: which activation suits a data set."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

from fastact.cli import options

if TYPE_CHECKING:
    from fastact.studies.compare import Comparison, Standing


def register(subparsers: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    summary = "rank activations on a data set by cross-validation"
    parser = subparsers.add_parser(
        "compare", help=summary, description=summary, argument_default=argparse.SUPPRESS
    )
    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        "dataset",
        nargs="?",
        default=None,
        metavar="DATA",
        help="digits (the default), iris, wine, breast_cancer, diabetes, or an .npz with X and y",
    )
    source.add_argument("--data", metavar="DATA", help="the same, as an option")
    options.add_activations_option(parser, "elu leaky_relu relu tanh sigmoid gelu swish")
    parser.add_argument(
        "--task", choices=("classification", "regression"), help="(default: judged from y)"
    )
    options.add_count_option(parser, "--hidden", "layer widths (default: 64 64)", many=True)
    options.add_count_option(parser, "--folds", "folds of each shuffle (default: 5)")
    options.add_count_option(parser, "--seeds", "shuffles (default: 3)")
    options.add_count_option(parser, "--epochs", "the most epochs of a run (default: 300)")
    options.add_count_option(parser, "--batch-size", "samples a step (default: 32)")
    parser.add_argument("--learning-rate", type=float, metavar="X", help="Adam's (default: 0.001)")
    options.add_data_options(parser)
    options.add_study_options(parser, "compare")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from fastact.studies import compare

    keywords = vars(arguments)
    positional = keywords.pop("dataset")
    source = keywords.pop("data", "digits" if positional is None else positional)
    X, y = options.load_data(source, arguments)
    options.run_study(compare, arguments, _report, X=X, y=y)


def _report(comparison: Comparison) -> None:
    ranking = comparison.ranking
    runs = len(comparison.runs[ranking[0].activation])
    print(f"{comparison.task}, {runs} runs of each activation, 95% intervals\n")
    _print_ranking(ranking, comparison.metric, runs)
    _print_layers(ranking)
    _print_rule_of_thumb(comparison)


def _print_ranking(ranking: list[Standing], metric: str, runs: int) -> None:
    def verdict(standing: Standing) -> str:
        if standing.diverged:
            return f"{standing.diverged} runs diverged"
        if standing is ranking[0]:
            return "best"
        if not standing.within_noise:
            return "worse"
        return "always behind" if standing.behind == runs else "within noise"

    options.print_table(
        ["activation", f"held-out {metric}", "gap to the best", "verdict", "epochs", "CPU s"],
        [
            [
                standing.activation,
                "" if standing.diverged else f"{standing.score:.4f}",
                "" if standing.diverged or standing is ranking[0] else f"{standing.gap:+z.4f}",
                verdict(standing),
                f"{standing.epochs:.0f}{'*' if standing.unconverged else ' '}",
                f"{standing.seconds:.2f}",
            ]
            for standing in ranking
        ],
    )
    if "always behind" in map(verdict, ranking):
        print("always behind: it lost on every split, by margins too uneven to prove a gap.")
    if any(standing.unconverged for standing in ranking):
        print("* Some runs met the limit before they had converged: raise --epochs.")


def _print_layers(ranking: list[Standing]) -> None:
    print()
    options.print_table(
        ["activation", "layer", "dead", "saturated", "first gradient", "last gradient"],
        [
            [
                standing.activation,
                str(number),
                *(f"{share:.1%}".replace("nan%", "") for share in (layer.dead, layer.saturated)),
                *(f"{norm:.1e}" for norm in (layer.initial_gradient_norm, layer.gradient_norm)),
            ]
            for standing in ranking
            if not standing.diverged
            for number, layer in enumerate(standing.layers, start=1)
        ],
    )


def _print_rule_of_thumb(comparison: Comparison) -> None:
    if claims := comparison.rule_of_thumb():
        print()
        options.print_table(
            ["rule of thumb", "difference", "verdict"],
            [[f"{it.better} > {it.worse}", f"{it.difference:+z.4f}", it.verdict] for it in claims],
        )
