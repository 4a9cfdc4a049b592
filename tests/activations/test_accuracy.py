"""Error, range, sign, limits, NaN and kinks of every value and derivative, on every back end."""

import numpy as np
import pytest

import fastact as fa
from tests import samples, ulp
from tests.backends import native_backends
from tests.oracle import Expected, Multiprecision, cases, extreme_cases

DEFAULTS, VARIANTS = cases(variants=False), cases(variants=True) + extreme_cases()


def check_every_backend(case, x, namespace=None):
    expected = Expected(case, x, namespace)
    for backend in native_backends():
        expected.check(backend.apply(case.name, case.form, x, **case.params), backend.isa)


@pytest.mark.parametrize("case", DEFAULTS + VARIANTS, ids=str)
def test_float64_against_mpmath(case, rng):
    x = samples.delicate(case, np.dtype(np.float64), 300 if case.params else 3000, rng)
    check_every_backend(case, x)


@pytest.mark.parametrize("case", DEFAULTS, ids=str)
def test_float32_against_mpmath(case, rng):
    x = samples.delicate(case, np.dtype(np.float32), 300, rng)
    check_every_backend(case, x, Multiprecision(x.dtype))


@pytest.mark.parametrize("case", DEFAULTS + VARIANTS, ids=str)
def test_float32_densely(case, rng):
    x = samples.delicate(case, np.dtype(np.float32), 20_000 if case.params else 100_000, rng)
    check_every_backend(case, x)


@pytest.mark.parametrize("half", ulp.HALF_DTYPES, ids=str)
@pytest.mark.parametrize("case", DEFAULTS, ids=str)
def test_every_half_input(case, half):
    check_every_backend(case, samples.every_value(half))


@pytest.mark.parametrize("half", ulp.HALF_DTYPES, ids=str)
@pytest.mark.parametrize("case", VARIANTS, ids=str)
def test_half_inputs_with_other_parameters(case, half):
    check_every_backend(case, samples.every_value(half)[::13])


@pytest.mark.parametrize("half", ulp.HALF_DTYPES, ids=str)
def test_half_results_round_to_nearest_even(half, isa):
    x = samples.every_value(half)
    wide = fa.leaky_relu(ulp.cast(x, np.float32), 0.75)
    ulp.assert_same_bits(fa.leaky_relu(x, 0.75), ulp.cast(wide, half))


@pytest.mark.parametrize("case", DEFAULTS, ids=str)
def test_whole_number_limits_are_reached_exactly(case, dtype):
    x = np.array([-np.inf, np.inf], dtype)
    limits = case.evaluate(x, Multiprecision(dtype)).astype(float)
    whole = limits == np.round(limits)
    for backend in native_backends():
        got = ulp.cast(backend.apply(case.name, case.form, x), np.float64)
        np.testing.assert_array_equal(got[whole], limits[whole], backend.isa)
        np.testing.assert_array_equal(np.isnan(got), np.isnan(limits), backend.isa)
