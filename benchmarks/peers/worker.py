"""Times rows that share a setting, in a process started under it. Prints one JSON line a row."""

import json
import os
import sys

import numpy as np

import fastact
from benchmarks.peers.cases import Session
from benchmarks.peers.results import Result
from benchmarks.peers.rows import ROWS
from fastact.speed.timing import processor


def main(keys: list[str], functions: list[str], peers: list[str], seconds: float) -> None:
    setting = ROWS[keys[0]].setting
    setting.pin()
    info = fastact.info()
    machine = f"{processor()}, {os.cpu_count()} CPUs"
    for key in keys:
        row = ROWS[key]
        versions = {"fastact": info.version, "NumPy": np.__version__}
        session = Session(functions, list(filter(setting.allows, peers)), seconds, versions)
        with setting.enforced():
            cells = [cell for cell in row.cells(session) if len(cell.times) > 1]
        if cells:
            result = Result(key, row.is_cost, row.mean_target, machine, versions, info.isa, cells)
            print(result.to_json(), flush=True)


if __name__ == "__main__":
    main(**json.loads(sys.argv[1]))
