"""`fastact bench`: the catalogue against tuned NumPy on this machine."""

import argparse
import importlib.util
from pathlib import Path
from typing import TYPE_CHECKING, Any

import fastact
from fastact.cli.options import add_names_argument, positive_int

if TYPE_CHECKING:
    from fastact.speed.comparison import Timing

FORMS = ("value", "derivative", "backward")
SECONDS_PER_CONTENDER = 0.04


def register(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "bench",
        help="time the activations against tuned NumPy",
        description="Time each activation's value, derivative and backward against tuned NumPy.",
    )
    add_names_argument(parser)
    parser.add_argument("--dtype", choices=("float32", "float64"), default="float32")
    parser.add_argument(
        "--size",
        type=_size,
        default=60_000,
        metavar="N",
        help="elements, rounded down to whole rows of 128 (default: %(default)s, in cache)",
    )
    parser.add_argument(
        "--threads",
        type=positive_int,
        default=1,
        metavar="N",
        help="fastact's threads (default: 1, which is what NumPy uses)",
    )
    parser.add_argument(
        "--out",
        type=Path,
        default=Path("results", "bench"),
        metavar="DIR",
        help="folder for the chart (default: %(default)s)",
    )
    parser.set_defaults(run=run)


def _size(text: str) -> int:
    # glu needs rows of an even length.
    return max(2, positive_int(text) // 2 * 2)


def run(arguments: argparse.Namespace) -> None:
    from fastact.speed.inputs import in_rows
    from fastact.speed.timing import processor

    activations = list(dict.fromkeys(map(fastact.get, arguments.names or fastact.catalog)))
    rows, length = in_rows(arguments.size)
    threads = "one thread" if arguments.threads == 1 else f"{arguments.threads} threads"
    caption = (
        f"{processor()}, {fastact.info().isa}, {threads}, "
        f"{rows * length:,} elements of {arguments.dtype}"
    )
    print(f"{caption}\nns per element, and how many times faster fastact is than tuned NumPy\n")
    threads_before = fastact.get_num_threads()
    fastact.set_num_threads(arguments.threads)
    try:
        timings = _measure_and_print(activations, arguments.size, arguments.dtype)
    finally:
        fastact.set_num_threads(threads_before)
    _print_summary(timings)
    _save_chart(timings, caption, arguments.out)


def _measure_and_print(
    activations: list[fastact.Activation], size: int, dtype: str
) -> list["Timing"]:
    """Print each line as soon as it is measured, so that the table shows the progress."""
    from fastact.speed.comparison import measure
    from fastact.speed.inputs import forms

    width = max(len(activation.name) for activation in activations)
    print(" " * width + "".join(f"   {f' {form} ':-^23}" for form in FORMS))
    print(" " * width + f"   {'fastact':>7}{'NumPy':>8}{'faster':>8}" * len(FORMS))
    timings: list[Timing] = []
    for activation in activations:
        measured = {
            form: measure(activation, form, size, dtype, SECONDS_PER_CONTENDER)
            for form in forms(activation)
        }
        columns = "".join(_columns(measured.get(form)) for form in FORMS)
        print(f"{activation.name:{width}}{columns}".rstrip(), flush=True)
        timings += measured.values()
    return timings


def _columns(timing: "Timing | None") -> str:
    if timing is None:
        return " " * 26
    if timing.numpy is None:
        return f"{timing.fastact:10.3f}{'-':>8}{'-':>8}"
    return f"{timing.fastact:10.3f}{timing.numpy:8.3f}{timing.speedup:7.1f}x"


def _print_summary(timings: list["Timing"]) -> None:
    from fastact.speed.comparison import mean_speedup, smooth_values

    print()
    if alone := dict.fromkeys(timing.name for timing in timings if timing.numpy is None):
        print(f"No NumPy formula for {', '.join(alone)}. Those that use erf need SciPy.")
    groups = {f"{form}s": [t for t in timings if t.form == form and t.numpy] for form in FORMS}
    groups["values of the smooth activations and softmax"] = smooth_values(timings)
    for label, group in groups.items():
        if group:
            print(f"Geometric mean, {label} ({len(group)}): {mean_speedup(group):.1f}x")


def _save_chart(timings: list["Timing"], caption: str, folder: Path) -> None:
    if importlib.util.find_spec("matplotlib") is None:
        print("The chart needs matplotlib: install it with pip install 'fastact[study]'")
    elif any(timing.numpy for timing in timings):
        from fastact.speed.chart import speedup_chart

        folder.mkdir(parents=True, exist_ok=True)
        speedup_chart(timings, caption).savefig(folder / "bench.png", dpi=120)
        print(f"Wrote {folder / 'bench.png'}")
