"""Every float32 input of one case, on every native back end.

The inputs come in runs of consecutive bit patterns. The float64 formula is evaluated at a few
nodes of each run and interpolated between them, which is many times cheaper than evaluating it
everywhere. A run with a kink or a zero, or whose polynomial misses the formula at further nodes,
is evaluated directly. C finds each run's worst error, and the worst run is then judged again by
the formula itself and the measure of the ordinary tests.
"""

import ctypes
import functools
import os
import platform
import shlex
import subprocess
import tempfile
from pathlib import Path

import numpy as np

import fastact as fa
from fastact import _core
from tests import ulp
from tests.accuracy.sampled import Worst
from tests.backends import Native, form_of, using_isa
from tests.oracle import FORMS, Expected, Float64

FLOAT32 = np.dtype(np.float32)
RUN_LENGTH = 2**15
RUNS = 2**32 // RUN_LENGTH
BATCH = 2  # runs per kernel call
DEGREE = 7
FIT_TOLERANCE = 2.0**-34  # relative: a thousandth of an ULP
GIVEN, POLYNOMIAL, CONSTANT, INPUT = range(4)  # as in screen.c
# Beyond these, only the sign of an exact result matters to float32.
SMALLEST, LARGEST = 2.0**-160, 2.0**130

# Chebyshev's nodes, and between them (ends included) the places where their error peaks.
_POSITIONS = -np.cos(np.linspace(0, np.pi, 2 * DEGREE + 3))
FIT_POSITIONS, CHECK_POSITIONS = _POSITIONS[1::2], _POSITIONS[::2]
SINE_SLOPES = dict(zip(FORMS, [np.cos, lambda x: -np.sin(x), lambda x: -np.cos(x)], strict=True))


@functools.cache
def compiled_loops():
    compiler = shlex.split(os.environ.get("CC", "cc"))
    flags = ["-O3", "-march=native", "-fno-trapping-math", "-shared", "-fPIC"]
    flags += ["-mprefer-vector-width=512"] * (platform.machine() == "x86_64")
    sizes = [f"-DRUN_LENGTH={RUN_LENGTH}", f"-DDEGREE={DEGREE}"]
    with tempfile.TemporaryDirectory() as folder:
        source, library = Path(__file__).with_name("screen.c"), Path(folder, "screen.so")
        subprocess.run([*compiler, *flags, *sizes, source, "-o", library], check=True)
        return ctypes.CDLL(str(library))


def inputs_at(runs, offsets):
    patterns = np.add.outer(np.multiply(runs, RUN_LENGTH, dtype=np.int64), offsets)
    return patterns.astype(np.uint32).view(np.float32)


def inputs_of(run):
    return inputs_at(run, np.arange(RUN_LENGTH))


class RunOracle:
    """The exact results of a case, one run at a time."""

    def __init__(self, case):
        self.case = case
        self.first, self.last = ulp.cast(inputs_at(np.arange(RUNS), [0, RUN_LENGTH - 1]), float).T
        self.all_nan = np.isnan(self.first)
        with np.errstate(all="ignore"):
            self.polynomials, kinds = self._fit()
        self.kinds = np.where(self.all_nan, POLYNOMIAL, kinds * ~self.containing(case.landmarks))

    def formula(self, x):
        return self.case.evaluate(x, Float64(FLOAT32))

    def containing(self, points):
        """Which runs hold one of the points."""
        ends = np.sort([self.first, self.last], axis=0)[..., None]
        return ((ends[0] <= points) & (points <= ends[1])).any(axis=-1)

    def _fit(self):
        def inputs(positions):
            return self.first[:, None] + np.outer(self.last - self.first, (positions + 1) / 2)

        def at(positions):
            exact = self.formula(inputs(positions))
            return np.sign(exact) * np.clip(np.abs(exact), SMALLEST, LARGEST)

        def powers(positions):
            return np.vander(positions, DEGREE + 1, increasing=True).T

        nodes, checks = at(FIT_POSITIONS), at(CHECK_POSITIONS)
        # Fitting the differences from one node keeps a constant run exact.
        polynomials = (nodes - nodes[:, :1]) @ np.linalg.inv(powers(FIT_POSITIONS))
        polynomials[:, 0] += nodes[:, 0]
        tolerance = FIT_TOLERANCE * np.abs(checks).min(axis=1)

        def fits(guess):
            return np.abs(guess - checks).max(axis=1) <= tolerance

        smooth = fits(polynomials @ powers(CHECK_POSITIONS)) & (
            np.ptp(np.sign(checks), axis=1) == 0
        )
        patterns = [~smooth, fits(checks[:, :1]), fits(inputs(CHECK_POSITIONS))]
        return polynomials, np.select(patterns, [GIVEN, CONSTANT, INPUT], POLYNOMIAL)

    def directly(self, run):
        if not self.case.formula.sinusoid or np.isinf(self.first[run]):
            return self.formula(inputs_of(run))
        # Half of all floats are too far apart to interpolate a sine: add angles instead.
        start = self.first[run : run + 1]
        step = (self.last[run] - self.first[run]) / (RUN_LENGTH - 1)
        slope = SINE_SLOPES[self.case.form](start)
        return np.concatenate([self.formula(start), slope]) @ rotations(step)

    def slack(self):
        """The least share of the result that a parameter's rounding may add, at each run's ends."""
        if not self.case.params:
            return 0.0
        x = np.array([self.first, self.last])
        with np.errstate(all="ignore"):
            exact = self.formula(x)
            shares = self.case.effect_of_one_rounding(x, exact, Float64(FLOAT32)) / np.abs(exact)
        # The share passes through 0 or infinity only at an extreme or a zero of the result.
        steady = np.isclose(*shares, rtol=0.05, atol=0) & ~self.containing(self.case.landmarks)
        return np.nan_to_num(shares.min(axis=0) * steady, posinf=0) * (1 - 2**-10)

    def rules(self):
        """Each run's `Rules` (screen.c). A run that is only partly near a zero gets no leeway."""
        case = self.case
        both_near = case.near_zero(self.first, 0) & case.near_zero(self.last, 0)
        size = np.sin(ulp.NEAR_ZERO_DISTANCE) if case.formula.sinusoid else np.inf
        columns = [
            *case.range(FLOAT32),
            size,
            both_near * case.near_zero_unit(FLOAT32),
            self.slack(),
        ]
        return np.column_stack(np.broadcast_arrays(*columns))


@functools.lru_cache(maxsize=1)
def rotations(step):
    angles = step * np.arange(RUN_LENGTH)
    return np.array([np.cos(angles), np.sin(angles)])


def addresses(*arrays):
    return [ctypes.c_void_p(array.ctypes.data) for array in arrays]


def screen_runs(case, kernels, runs):
    """The worst error of each run (rows) under each of `kernels(x, out)` (columns)."""
    loops, oracle = compiled_loops(), RunOracle(case)
    x, exact = np.empty((BATCH, RUN_LENGTH), np.float32), np.empty(RUN_LENGTH)
    results = np.empty((BATCH, len(kernels), RUN_LENGTH), np.float32)
    worst, rules = np.zeros((RUNS, len(kernels))), oracle.rules()
    exact_at, worst_at, rules_at, polynomials_at = addresses(
        exact, worst, rules, oracle.polynomials
    )
    inputs_by_slot, results_by_slot = addresses(*x), addresses(*results)
    kinds = oracle.kinds.tolist()
    for start in range(0, len(runs), BATCH):
        batch = runs[start : start + BATCH]
        for run, x_at in zip(batch, inputs_by_slot, strict=False):
            loops.fill_inputs(x_at, run)
        for column, kernel in enumerate(kernels):
            kernel(x[: len(batch)], results[: len(batch), column])
        for run, x_at, results_at in zip(batch, inputs_by_slot, results_by_slot, strict=False):
            if kinds[run] == GIVEN:
                exact[:] = oracle.directly(run)
            loops.screen(
                worst_at,
                x_at,
                results_at,
                len(kernels),
                exact_at,
                polynomials_at,
                rules_at,
                run,
                kinds[run],
            )
    return worst


def confirm(case, backend, screened):
    """The worst input, from judging the worst runs again without interpolation or C."""
    worst = Worst(-1.0, np.nan)
    for run in np.argsort(-screened, kind="stable"):
        if screened[run] <= worst.error + 0.01:
            break
        x = inputs_of(run)
        errors = Expected(case, x).errors(backend.apply(case.name, case.form, x, **case.params))
        if errors.max() > screened[run] * 1.001 + 0.01:
            raise AssertionError(f"{case}: the screen missed an error in the run from {x[0]!r}")
        worst = max(worst, Worst.of(errors, x))
    return worst


def sweep(case, runs=range(RUNS)):
    """The worst error on each back end, by name."""
    isas, function = (
        fa.info().available_isas,
        form_of(fa.get(case.name).with_params(**case.params), case.form),
    )

    def kernel(isa, x, out):
        _core.set_isa(isa)
        function(x, out=out)

    with using_isa(fa.info().isa):
        screened = screen_runs(case, [functools.partial(kernel, isa) for isa in isas], runs)
    return {
        isa: confirm(case, Native(isa), column)
        for isa, column in zip(isas, screened.T, strict=True)
    }
