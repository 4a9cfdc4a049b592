"""Time fastact beside its peers. With --save, store the results and write docs/performance.md."""

import argparse
import json
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.peers.libraries import PEERS
from benchmarks.peers.results import Result
from benchmarks.peers.section import all_sections
from fastact.cli.options import print_table

ROOT = Path(__file__).parents[2]
SECTIONS = all_sections()


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.peers", description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)} (default: all)")
    parser.add_argument("-f", "--functions", nargs="+", default=[], help="only these activations")
    parser.add_argument("-p", "--peers", nargs="+", default=PEERS, choices=PEERS)
    parser.add_argument(
        "-s",
        "--seconds",
        type=float,
        help="time spent on each contender in each cell (default: 0.015, or 0.04 with --save)",
    )
    parser.add_argument("--save", action="store_true", help="store whole sections, write the page")
    parser.add_argument("--page", action="store_true", help="only write the page, from the store")
    arguments = parser.parse_args()
    if unknown := [key for key in arguments.sections if key not in SECTIONS]:
        parser.error(f"no section {unknown[0]!r}: there are {', '.join(SECTIONS)}")
    if arguments.save and (arguments.functions or set(arguments.peers) != set(PEERS)):
        parser.error("--save stores whole sections, so it takes no --functions or --peers")
    arguments.seconds = arguments.seconds or (0.04 if arguments.save else 0.015)
    return arguments


def measure(keys: list[str], failed: list[str], **choices: Any) -> Iterator[Result]:
    """Yield each section's result, from one process for each setting, and note the `failed`."""
    for setting in dict.fromkeys(SECTIONS[key].setting for key in keys):
        group = [key for key in keys if SECTIONS[key].setting == setting]
        if obstacle := setting.obstacle():
            print(f"Skipping {', '.join(group)}: {obstacle}.")
            continue
        while group:
            request = json.dumps({"keys": group, **choices})
            with subprocess.Popen(
                [sys.executable, "-m", "benchmarks.peers.worker", request],
                cwd=ROOT,
                env=setting.environment(),
                stdout=subprocess.PIPE,
                encoding="utf-8",
            ) as worker:
                for result in map(Result.from_json, worker.stdout or ()):
                    group.remove(result.key)
                    if result.cells:
                        yield result
            if group:
                failed.append(group.pop(0))
                print(f"\nTiming {failed[-1]} failed. The other sections go on.", flush=True)


def show(result: Result, seconds: float) -> None:
    section = SECTIONS[result.key]
    times = [cell.times | cell.beside for cell in result.cells]
    names = list(dict.fromkeys(name for contenders in times for name in contenders))
    print(f"\n{result.key}: {section.title} ({result.isa}, {section.unit}; took {seconds:.0f} s)")
    lines = [
        [
            cell.label,
            *(f"{contenders[name]:.3f}" if name in contenders else "" for name in names),
            result.ratio_text(cell),
            f"{cell.limit:.2f}" if cell.limit else "",
            "missed" if result.misses(cell) else "",
        ]
        for cell, contenders in zip(result.cells, times, strict=True)
    ]
    print_table(["", *names, "cost" if result.is_cost else "speed-up", "target", ""], lines)
    worst = f"{result.ratio_text(result.worst)} ({result.worst.label})"
    print(f"mean {result.mean:.2f}, worst {worst}; target {section.target}: {result.verdict}")
    sys.stdout.flush()


def summarise(measured: list[Result]) -> None:
    print()
    lines = [
        [r.key, SECTIONS[r.key].target, r.verdict, f"{r.mean:.2f}", r.ratio_text(r.worst)]
        for r in measured
    ]
    print_table(["section", "target", "result", "mean", "worst"], lines, labels=3)


def main() -> None:
    arguments = parse_arguments()
    failed: list[str] = []
    if not arguments.page:
        choices = {name: getattr(arguments, name) for name in ("functions", "peers", "seconds")}
        measured, started = [], time.perf_counter()
        for result in measure(arguments.sections or list(SECTIONS), failed, **choices):
            show(result, time.perf_counter() - started)
            started = time.perf_counter()
            measured.append(result)
            if arguments.save:
                result.save()
        if len(measured) > 1:
            summarise(measured)
        elif not measured and not failed:
            sys.exit("Nothing was timed: these sections have none of those functions or peers.")
    if arguments.save or arguments.page:
        from benchmarks.peers.page import write_pages

        print("\nWrote", ", ".join(str(path.relative_to(ROOT)) for path in write_pages(ROOT)))
    if failed:
        sys.exit(f"Timing failed, and any stored results are old, for: {', '.join(failed)}")


if __name__ == "__main__":
    main()
