"""The oracle and the measure are themselves tested, so that they cannot pass a wrong kernel."""

import mpmath
import numpy as np
import pytest

from tests import samples, ulp
from tests.oracle import Case, Float64, Multiprecision, cases
from tests.reference import FORMULAS

FLOAT32 = np.dtype(np.float32)
SMOOTH_POINTS = (-7.3, -2.2, -0.9, -0.26, -0.01, 0.07, 0.24, 0.8, 2.4, 6.5)


@pytest.mark.parametrize("name", FORMULAS)
def test_float64_formulas_agree_with_mpmath(name, rng):
    for case in cases(variants=False) + cases(variants=True):
        if case.name == name:
            x = samples.delicate(case, FLOAT32, 48 if case.params else 240, rng)
            exact = case.evaluate(x, Multiprecision(FLOAT32)).astype(float)
            fast = case.evaluate(x, Float64(FLOAT32))
            near_zero = case.near_zero(x, exact) * case.near_zero_unit(FLOAT32)
            unit = np.maximum(ulp.ulp(exact, FLOAT32), near_zero)
            exact, fast = np.clip([exact, fast], -(2.0**129), 2.0**129)
            np.testing.assert_allclose(fast / unit, exact / unit, 0, 1e-4, err_msg=str(case))
            assert not (np.sign(fast) * np.sign(exact) < 0).any()


@pytest.mark.parametrize("name", FORMULAS)
def test_derivatives_are_those_of_the_value(name):
    formula, m = FORMULAS[name], Multiprecision(np.float64)

    def assert_slope(function, point, slope):
        step = mpmath.mpf(2) ** -80
        numerical = (function(point + step) - function(point - step)) / (2 * step)
        assert abs(numerical - slope) <= 1e-25 * (1 + abs(slope))

    with mpmath.workprec(256):
        for changed in ({}, *formula.variants):
            params = {key: m.number(value) for key, value in (formula.defaults | changed).items()}
            for x in map(m.number, SMOOTH_POINTS):
                slope = formula.derivative(m, x, **params)
                assert_slope(m.bind(formula.value, params), x, slope)
                bend = formula.second_derivative(m, x, **params)
                assert_slope(m.bind(formula.derivative, params), x, bend)
                if formula.from_output:
                    assert abs(formula.from_output(m, formula.value(m, x)) - slope) < 1e-60
                for key, gradient in formula.param_grads.items():
                    assert_slope(
                        lambda p, x=x, key=key, params=params: formula.value(
                            m, x, **params | {key: p}
                        ),
                        params[key],
                        gradient(m, x, **params),
                    )


@pytest.mark.parametrize("case", [c for c in cases(variants=False) if c.zeros], ids=str)
def test_listed_zeros_are_zeros(case):
    at_zeros = case.evaluate(np.array(case.zeros), Multiprecision(np.float64))
    assert np.abs(at_zeros).max() < 1e-16


@pytest.mark.parametrize(
    ("got", "exact", "error"),
    [
        (np.float32(1 + 2**-22), 1.0, 2),
        (np.float32(1), 1 - 2**-25, 0.5),
        (np.float64(1), mpmath.fadd(1, 2**-54, exact=True), 0.25),
        (np.float32(0), 2.0**-140, 2**9),
        (np.float32(0), 2.0**-125, 2**23),
        (np.float16(0), 2.0**-22, 4),
        (np.float32(-1e-45), 1e-45, np.inf),
        (np.float32(1e-45), 0.0, np.inf),
        (np.float32(np.inf), 1e39, 0),
        (np.float32(np.inf), 2.0**127, 2**23),
        (np.float32(-np.inf), np.inf, np.inf),
        (np.float64(1e308), np.inf, np.inf),
        (np.float32(np.nan), np.nan, 0),
        (np.float32(np.nan), 1.0, np.inf),
        (np.float32(0), np.nan, np.inf),
    ],
)
def test_ulp_error(got, exact, error):
    assert ulp.ulp_error(got, exact) == error


def test_the_absolute_bound_holds_only_near_a_zero_away_from_the_origin():
    x = np.array([-1.3, -1.2, -0.3, -0.2, 0])
    assert Case("gelu", "derivative").near_zero(x, x).tolist() == [0, 1, 1, 0, 0]
    assert not Case("gelu", "value").near_zero(x, x).any()
    x = np.array([0.1, 2.6, 2.7, 3.6, 3.7])
    assert Case("sin", "value").near_zero(x, np.sin(x)).tolist() == [0, 0, 1, 1, 0]
