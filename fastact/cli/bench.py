"""`fastact bench`: the catalogue against tuned NumPy on this machine."""

import argparse
import csv
import io
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import fastact
from fastact.cli.options import add_format_option, add_names_argument, positive_int
from fastact.speed.inputs import DTYPES, FORMS, dtype_named, in_rows

if TYPE_CHECKING:
    from fastact._named import Subject
    from fastact.speed.comparison import Timing

SECONDS_PER_CONTENDER = 0.025
SWEEP = (16, 256, 4000, 60_000, 1_000_000, 8_000_000)
COLUMNS = ("name", "form", "dtype", "size", "fastact_ns", "numpy_ns")


def register(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "bench",
        help="time the activations against tuned NumPy",
        description="Time each activation's value, two derivatives and backward against tuned "
        "NumPy. Times are in nanoseconds per element, in bench.csv too.",
    )
    add_names_argument(parser)
    parser.add_argument(
        "--dtype",
        choices=(*DTYPES, "all"),
        action="append",
        help="may be repeated; bfloat16 needs ml_dtypes (default: float32)",
    )
    sizes = parser.add_mutually_exclusive_group()
    sizes.add_argument(
        "--size",
        type=_size,
        default=60_000,
        metavar="N",
        help="elements, rounded down to whole rows of 128 (default: %(default)s, in cache)",
    )
    sizes.add_argument(
        "--sizes",
        type=_size,
        nargs="*",
        metavar="N",
        help="draw time against size, for these sizes or for six from 16 to 8 million",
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
        help="folder for bench.csv and the charts (default: %(default)s)",
    )
    add_format_option(parser)
    parser.set_defaults(run=run)


def _size(text: str) -> int:
    # glu needs rows of an even length.
    return max(2, positive_int(text) // 2 * 2)


def run(arguments: argparse.Namespace) -> None:
    from fastact._named import named
    from fastact.speed.timing import processor

    subjects = named(arguments.names or fastact.catalog)
    asked = arguments.dtype or ["float32"]
    dtypes = [dtype_named(name).name for name in DTYPES if {name, "all"} & set(asked)]
    given = [arguments.size] if arguments.sizes is None else arguments.sizes or SWEEP
    sizes = sorted({rows * length for rows, length in map(in_rows, given)})
    threads = "one thread" if arguments.threads == 1 else f"{arguments.threads} threads"
    caption = f"{processor()}, {fastact.info().isa}, {threads}"

    def measure() -> list["Timing"]:
        print(f"{caption}\nns per element, and how many times as fast as tuned NumPy fastact is")
        threads_before = fastact.get_num_threads()
        fastact.set_num_threads(arguments.threads)
        try:
            return [t for dtype in dtypes for size in sizes for t in _table(subjects, size, dtype)]
        finally:
            fastact.set_num_threads(threads_before)

    try:
        from threadpoolctl import threadpool_limits

        from fastact.studies.running import Run
    except ModuleNotFoundError:
        arguments.out.mkdir(parents=True, exist_ok=True)
        (arguments.out / "bench.csv").write_text(_csv_text(measure()), encoding="utf-8")
        print(f"\nWrote {arguments.out / 'bench.csv'}")
        print("The chart needs matplotlib and the rest of: pip install 'fastact[study]'")
        return
    settings = {"names": [*subjects], "dtype": dtypes, "size": sizes, "threads": arguments.threads}
    saving = {name: getattr(arguments, name) for name in ("out", "format", "command")}
    with Run("bench", settings, **saving) as study:
        # NumPy's formulas sum rows with BLAS, whose own threads would count in their times.
        with threadpool_limits(arguments.threads):
            timings = measure()
        study.finish(timings, _files(timings, caption))
    print(f"\nbench.csv and the charts are in {arguments.out}")


def _table(subjects: Mapping[str, "Subject"], size: int, dtype: str) -> list["Timing"]:
    """Print each line as soon as it is measured, so that the table shows the progress."""
    from fastact.speed.comparison import forms_of, measure

    width = max(map(len, subjects))
    print(f"\n{size:,} elements of {dtype}")
    print(" " * width + "".join(f"  {f' {form} ':-^22}" for form in FORMS))
    print(" " * width + f"{'fastact':>9}{'NumPy':>8}{'ratio':>7}" * len(FORMS))
    timings: list[Timing] = []
    for name, subject in subjects.items():
        measured = {
            form: measure(name, subject, form, size, dtype, SECONDS_PER_CONTENDER)
            for form in forms_of(subject, dtype)
        }
        columns = "".join(_columns(measured.get(form)) for form in FORMS)
        print(f"{name:{width}}{columns.rstrip() or '  (layers take float32 and float64 only)'}")
        timings += measured.values()
    _print_means(timings)
    return timings


def _columns(timing: "Timing | None") -> str:
    if timing is None:
        return " " * 24
    if timing.numpy is None:
        return f" {timing.fastact:8.3f}{'-':>8}{'-':>7}"
    return f" {timing.fastact:8.3f} {timing.numpy:7.3f} {timing.speedup:5.1f}x"


def _print_means(timings: list["Timing"]) -> None:
    from fastact.speed.comparison import mean_speedup, smooth_values

    print()
    if alone := dict.fromkeys(timing.name for timing in timings if timing.numpy is None):
        print(f"There is no NumPy formula for {', '.join(alone)}.")
    for timing in timings:
        if timing.disagreement:
            print(f"{timing.disagreement} from fastact. Its formula may cancel or overflow.")
    groups = {form: [t for t in timings if t.form == form and t.numpy] for form in FORMS}
    groups["values of the smooth activations and softmax"] = smooth_values(timings)
    for label, group in groups.items():
        if len(group) > 1:
            print(f"Geometric mean, {label} ({len(group)}): {mean_speedup(group):.1f}x", flush=True)


def _csv_text(timings: list["Timing"]) -> str:
    """Names begin as identifiers do, so no spreadsheet takes one for a formula."""
    text = io.StringIO()
    lines = (
        [t.name, t.form, t.dtype, t.size, f"{t.fastact:.4g}", t.numpy and f"{t.numpy:.4g}"]
        for t in timings
    )
    csv.writer(text, lineterminator="\n").writerows([COLUMNS, *lines])
    return text.getvalue()


def _files(timings: list["Timing"], caption: str) -> Iterator[tuple[str, Any]]:
    from fastact.speed.chart import size_chart, speedup_chart

    yield "bench.csv", _csv_text(timings)
    if len({timing.size for timing in timings}) > 1:
        for dtype in dict.fromkeys(timing.dtype for timing in timings):
            same = [timing for timing in timings if timing.dtype == dtype]
            yield f"bench_sizes_{dtype}", size_chart(same, caption)
    elif any(timing.numpy for timing in timings):
        yield "bench", speedup_chart(timings, caption)
