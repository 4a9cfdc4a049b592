"""Times sections that share a setting, in a process started under it. Prints a JSON line each."""

import faulthandler
import json
import os
import sys

import numpy as np

import fastact
from benchmarks.peers.results import Result
from benchmarks.peers.section import all_sections
from benchmarks.peers.session import Session
from fastact.speed.timing import processor

# A section that takes longer hangs, and must not hold up the others.
MOST_SECONDS = 300


def main(keys: list[str], functions: list[str], peers: list[str], seconds: float) -> None:
    """Whatever ends this process early is the fault of the first section without a line."""
    faulthandler.enable()
    # Libraries print too, so the results get the real stdout to themselves.
    results = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(2, 1)
    sections = all_sections()
    setting = sections[keys[0]].setting
    setting.pin()
    info = fastact.info()
    machine = f"{processor()}, {os.cpu_count()} CPUs"
    for key in keys:
        section = sections[key]
        versions = {"fastact": info.version, "NumPy": np.__version__}
        session = Session(functions, list(filter(setting.allows, peers)), seconds, versions)
        faulthandler.dump_traceback_later(MOST_SECONDS * max(1, seconds / 0.04), exit=True)
        with setting.enforced():
            cells = [cell for cell in section.cells(session) if len(cell.times) > 1]
        targets = (section.is_cost, section.mean_target)
        result = Result(key, *targets, machine, versions, info.isa, cells, session.passages)
        print(result.to_json(), file=results, flush=True)


if __name__ == "__main__":
    main(**json.loads(sys.argv[1]))
