"""Time fastact beside its peers. With --save, store the results and write docs/performance.md."""

import argparse
import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import fastact
from benchmarks.peers.libraries import PEERS
from benchmarks.peers.results import Result
from benchmarks.peers.rows import ROWS
from fastact.cli.options import print_table

ROOT = Path(__file__).parents[2]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.peers", description=__doc__)
    parser.add_argument("rows", nargs="*", help=f"any of {', '.join(ROWS)} (default: all)")
    parser.add_argument("-f", "--functions", nargs="+", default=[], help="only these activations")
    parser.add_argument("-p", "--peers", nargs="+", default=PEERS, choices=PEERS)
    parser.add_argument(
        "-s",
        "--seconds",
        type=float,
        help="time spent on each contender in each cell (default: 0.015, or 0.06 with --save)",
    )
    parser.add_argument("--save", action="store_true", help="store whole rows and write the page")
    parser.add_argument("--page", action="store_true", help="only write the page, from the store")
    arguments = parser.parse_args()
    if unknown := [key for key in arguments.rows if key not in ROWS]:
        parser.error(f"no row {unknown[0]!r}: the rows are {', '.join(ROWS)}")
    if arguments.save and (arguments.functions or set(arguments.peers) != set(PEERS)):
        parser.error("--save stores whole rows, so it cannot go with --functions or --peers")
    try:
        arguments.functions = [fastact.get(name).name for name in arguments.functions]
    except ValueError as error:
        parser.error(str(error))
    arguments.seconds = arguments.seconds or (0.06 if arguments.save else 0.015)
    return arguments


def measure(keys: list[str], **choices: Any) -> Iterator[Result]:
    """Yield each row's result, from one process for each setting."""
    for setting in dict.fromkeys(ROWS[key].setting for key in keys):
        group = [key for key in keys if ROWS[key].setting == setting]
        if obstacle := setting.obstacle():
            print(f"Skipping {', '.join(group)}: {obstacle}.")
            continue
        request = json.dumps({"keys": group, **choices})
        with subprocess.Popen(
            [sys.executable, "-m", "benchmarks.peers.worker", request],
            cwd=ROOT,
            env=setting.environment() | {"PYTHONIOENCODING": "utf-8"},
            stdout=subprocess.PIPE,
            encoding="utf-8",
        ) as worker:
            yield from map(Result.from_json, worker.stdout or ())
        if worker.returncode:
            sys.exit(f"Timing {', '.join(group)} failed.")


def show(result: Result) -> None:
    row = ROWS[result.key]
    names = list(dict.fromkeys(name for cell in result.cells for name in cell.times))
    print(f"\n{result.key}: {row.title} ({result.isa}, {row.unit})")
    lines = [
        [
            cell.label,
            *(f"{cell.times[name]:.3f}" if name in cell.times else "" for name in names),
            result.ratio_text(cell),
            "missed" if result.misses(cell) else "",
        ]
        for cell in result.cells
    ]
    print_table(["", *names, row.ratio_name, ""], lines)
    worst = f"{result.ratio_text(result.worst)} ({result.worst.label})"
    print(f"mean {result.mean:.2f}, worst {worst}; target {row.target}: {result.verdict}")
    sys.stdout.flush()


def main() -> None:
    arguments = parse_arguments()
    if not arguments.page:
        choices = {name: getattr(arguments, name) for name in ("functions", "peers", "seconds")}
        for result in measure(arguments.rows or list(ROWS), **choices):
            show(result)
            if arguments.save:
                result.save()
    if arguments.save or arguments.page:
        from benchmarks.peers.page import write_page

        print(f"\nWrote {write_page(ROOT / 'docs')}")


if __name__ == "__main__":
    main()
