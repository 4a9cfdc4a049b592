"""Times sections that share a setting, in a process started under it. Prints a JSON line each."""

import json
import os
import sys
import traceback

import numpy as np

import fastact
from benchmarks.peers.results import Result
from benchmarks.peers.section import all_sections
from benchmarks.peers.session import Session
from fastact.speed.timing import processor


def main(keys: list[str], functions: list[str], peers: list[str], seconds: float) -> int:
    """A section that fails does not stop the others, and makes the status 1."""
    sections = all_sections()
    setting = sections[keys[0]].setting
    setting.pin()
    info = fastact.info()
    machine = f"{processor()}, {os.cpu_count()} CPUs"
    status = 0
    for key in keys:
        section = sections[key]
        versions = {"fastact": info.version, "NumPy": np.__version__}
        session = Session(functions, list(filter(setting.allows, peers)), seconds, versions)
        try:
            with setting.enforced():
                cells = [cell for cell in section.cells(session) if len(cell.times) > 1]
        except Exception:
            print(f"Timing {key} failed:\n{traceback.format_exc()}", file=sys.stderr)
            status = 1
            continue
        if cells:
            targets = (section.is_cost, section.mean_target)
            print(Result(key, *targets, machine, versions, info.isa, cells).to_json(), flush=True)
    return status


if __name__ == "__main__":
    sys.exit(main(**json.loads(sys.argv[1])))
