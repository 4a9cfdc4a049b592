"""``fastact compare``: which activation suits a data set."""

from __future__ import annotations

import argparse
from functools import partial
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
        help="a CSV or TSV file, with --target; an .npz file with X and y; or digits "
        "(the default), iris, wine, breast_cancer or diabetes",
    )
    source.add_argument("--data", metavar="DATA", help="the same, as an option")
    options.add_activations_option(parser, "elu leaky_relu relu tanh sigmoid gelu swish")
    parser.add_argument(
        "--task", choices=("classification", "regression"), help="(default: judged from the target)"
    )
    parser.add_argument(
        "--metric",
        metavar="NAME",
        help="accuracy, balanced_accuracy, roc_auc, average_precision, f1, log_loss, r2, rmse or "
        "mae (default: accuracy, or roc_auc for imbalanced classes, or r2 for a quantity)",
    )
    related = parser.add_mutually_exclusive_group()
    related.add_argument(
        "--groups", metavar="COLUMN", help="keep rows with one value here on one side of each split"
    )
    related.add_argument(
        "--time-order",
        nargs="?",
        const=True,
        metavar="COLUMN",
        help="predict later rows from earlier ones, by this column or else by their order",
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
    from fastact.studies.columns import folded

    keywords = vars(arguments)
    positional = keywords.pop("dataset")
    source = keywords.pop("data", positional)
    if source is None and arguments.target:
        raise ValueError("name the file first, as in: fastact compare data.csv --target COLUMN")
    if arguments.drop:
        # These are needed to split the rows, and are no inputs anyway.
        needed = {folded(keywords[role]) for role in ("groups", "time_order") if role in keywords}
        arguments.drop = [name for name in arguments.drop if folded(name) not in needed]
    if "groups" in keywords and arguments.target:
        # A group's name, such as 12b, is no number gone wrong.
        arguments.categorical = [*(arguments.categorical or ()), arguments.groups]
    X, y = options.load_data("digits" if source is None else source, arguments)
    options.run_study(compare, arguments, _report, X=X, y=y, describe=partial(print, flush=True))


def _report(comparison: Comparison) -> None:
    ranking = comparison.ranking
    direction = "" if comparison.higher_is_better else ", lower is better"
    runs = len(comparison.trials)
    print(f"{comparison.task}, {runs} runs of each activation, 95% intervals{direction}\n")
    options.print_table(*comparison.table())
    if not comparison.beats_baseline:
        print("No activation is clearly better than a constant, so their order says little.")
    if "always behind" in map(comparison.verdict, (*ranking, comparison.baseline)):
        print("always behind: it lost on every split, by margins too uneven to prove a gap.")
    if any(standing.unconverged for standing in ranking):
        print("* Some runs met the limit before they had converged: raise --epochs.")
    _print_layers(ranking)
    _print_rule_of_thumb(comparison)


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
        digits = comparison.number_format
        print()
        options.print_table(
            ["rule of thumb", "lead", "verdict"],
            [
                [f"{it.better} > {it.worse}", f"{it.difference:+z{digits}}", it.verdict]
                for it in claims
            ],
        )
