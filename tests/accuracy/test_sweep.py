"""The sweep's short cuts give the same verdict as the formula and the measure themselves."""

import os
import shutil

import numpy as np
import pytest

from tests import ulp
from tests.accuracy import sweep
from tests.oracle import Case, Expected

pytestmark = pytest.mark.skipif(
    "CC" not in os.environ and not shutil.which("cc"), reason="needs a C compiler"
)

POINTS = [0, 1e-40, 1e-13, 0.3, 0.7517915, 1, 3, 3.1415927, 13.1, 87.4, 88.7228, 104, 1e9, np.inf]
CASES = [
    Case("exponential", "value"),
    Case("gelu", "value"),
    Case("gelu", "derivative"),
    Case("hard_sigmoid", "derivative"),
    Case("sin", "second_derivative"),
]


def run_of(x):
    return int(np.float32(x).view(np.uint32)) // sweep.RUN_LENGTH


def rounded_formula(case, damage):
    def kernel(x, out):
        out[:] = ulp.cast(Expected(case, x).exact.nearest, np.float32)
        with np.errstate(all="ignore"):
            out[..., 12345] = damage(out[..., 12345])

    return kernel


@pytest.mark.parametrize("case", CASES, ids=str)
def test_screen_agrees_with_the_measure(case):
    damages = [lambda y: y, lambda y: y * (1 + 2**-20), lambda y: -y, lambda y: 0, lambda y: np.nan]
    kernels = [rounded_formula(case, damage) for damage in damages]
    runs = [run_of(sign * x) for x in POINTS for sign in (1.0, -1.0)] + [sweep.RUNS - 1]
    screened = sweep.screen_runs(case, kernels, runs)
    for run in runs:
        x = sweep.inputs_of(run)
        expected, got = Expected(case, x), np.empty_like(x)
        for kernel, found in zip(kernels, screened[run], strict=True):
            kernel(x, got)
            worst = expected.errors(got).max()
            assert min(found, 1e6) == pytest.approx(min(worst, 1e6), abs=0.002), x[0]


def test_screen_allows_no_more_for_a_parameter_than_the_measure():
    case = Case("swish", "value", {"beta": 1.702})
    kernel = rounded_formula(case, lambda y: y * (1 + 2**-17))
    runs = [run_of(x) for x in (-50, -7, -0.7, 0.3, 20)]
    screened = sweep.screen_runs(case, [kernel], runs)
    for run in runs:
        x = sweep.inputs_of(run)
        kernel(x, got := np.empty_like(x))
        assert -0.002 <= screened[run, 0] - Expected(case, x).errors(got).max() < 1, x[0]
