"""Check every element-wise value, derivative and second derivative for error, range and sign.

By default, sweep all 2³² float32 inputs on each back end of this machine and write
docs/accuracy.md. With --stride, check a part of them, and also float64, the half types, backward
and other parameters.
"""

import argparse
import json
import shlex
import sys
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed
from tqdm import tqdm

import fastact as fa
from tests import ulp
from tests.accuracy import sampled
from tests.backends import Driver, native_backends
from tests.oracle import cases, extreme_cases, swept_cases
from tests.reference import FORMULAS

ROOT = Path(__file__).parents[2]
KEPT = ROOT / "results" / "accuracy"
PAGE = ROOT / "docs" / "accuracy.md"
FLOAT32, FLOAT64 = ulp.FULL_DTYPES
PAGE_SAMPLES = 20_000


def parse_arguments():
    parser = argparse.ArgumentParser(prog="python -m tests.accuracy", description=__doc__)
    add = parser.add_argument
    add("functions", nargs="*", metavar="FUNCTION", help="only these; other results are kept")
    add("--resume", action="store_true", help="skip functions whose results are kept")
    add("--jobs", type=int, default=-1, help="processes (default: one per CPU)")
    add("--stride", type=int, help="check one float32 in STRIDE (best a prime); keep nothing")
    add("--samples", type=int, default=1000, help="with --stride: float64 inputs per function")
    add("--driver", type=shlex.split, help="with --stride: the command of tests/native/driver.c")
    add("--isa", help="the driver's back end")
    arguments = parser.parse_args()
    if bool(arguments.driver) != bool(arguments.isa) or (arguments.isa and not arguments.stride):
        parser.error("--driver and --isa go together, and need --stride")
    if arguments.stride is not None and arguments.stride < 16:
        parser.error("--stride must be at least 16; leave it out to check every input")
    try:
        arguments.functions = [fa.get(name).name for name in arguments.functions] or [*FORMULAS]
    except ValueError as error:
        parser.error(str(error))
    if others := set(arguments.functions) - set(FORMULAS):
        parser.error(f"not element-wise: {', '.join(sorted(others))}")
    return arguments


def failures(label, worst_by_isa, bound):
    return [
        f"{label} on {isa}: {error:.4g} ULP > {bound} at x = {x!r}"
        for isa, (error, x) in worst_by_isa.items()
        if not error <= bound
    ]


def check_strided(case, backends, stride, count):
    found = []
    for dtype in ulp.DTYPES:
        x = sampled.inputs(case, dtype, stride=stride, count=count // 4 if case.params else count)
        worst = sampled.measure(case, x, backends)
        found += failures(f"{case} {dtype}", worst, ulp.bound(case.form, dtype))
        if case.form == "derivative" and not case.params:
            worst = sampled.measure_backward(case, x, backends)
            found += failures(f"{case.name}-backward {dtype}", worst, ulp.PRODUCT_BOUND)
    return found


def kept_path(case):
    return KEPT / f"{case}.json"


def check_exhaustively(case, resume):
    from tests.accuracy.sweep import sweep

    path = kept_path(case)
    if not (resume and path.exists()):
        path.unlink(missing_ok=True)
        fa.set_num_threads(1)
        record = {"float32": sweep(case)}
        for dtype in (FLOAT64, *ulp.HALF_DTYPES):
            x = sampled.inputs(case, dtype, stride=1, count=PAGE_SAMPLES)
            record[dtype.name] = sampled.measure(case, x, native_backends())
        path.with_suffix(".part").write_text(json.dumps(record))
        path.with_suffix(".part").replace(path)
    return [
        line
        for name, worst in json.loads(path.read_text()).items()
        for line in failures(f"{case} {name}", worst, ulp.bound(case.form, np.dtype(name)))
    ]


def write_page():
    every_case = swept_cases()
    if missing := {case.name for case in every_case if not kept_path(case).exists()}:
        print(f"{PAGE.name} is unchanged: {len(missing)} functions have no results (see --resume)")
        return
    from tests.accuracy.page import render

    records = [(case, json.loads(kept_path(case).read_text())) for case in every_case]
    PAGE.write_text(render(records, PAGE_SAMPLES), encoding="utf-8")
    print(f"Wrote {PAGE}")


def main():
    arguments = parse_arguments()
    if arguments.stride:
        driver = arguments.driver and [Driver(arguments.isa, tuple(arguments.driver))]
        check, chosen = (
            check_strided,
            cases(variants=False) + cases(variants=True) + extreme_cases(),
        )
        options = (driver or native_backends(), arguments.stride, arguments.samples)
    else:
        KEPT.mkdir(parents=True, exist_ok=True)
        check, chosen, options = check_exhaustively, swept_cases(), (arguments.resume,)
    jobs = [delayed(check)(case, *options) for case in chosen if case.name in arguments.functions]
    failed = 0
    finished = Parallel(arguments.jobs, return_as="generator_unordered")(jobs)
    for lines in tqdm(finished, total=len(jobs), unit="case", mininterval=1):
        failed += len(lines)
        for line in lines:
            tqdm.write(line)
    print(f"{len(jobs)} cases, {failed} failures (inf is a wrong sign, range or NaN)")
    if not arguments.stride:
        write_page()
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
