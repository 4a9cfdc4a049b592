"""`backward`, `backward_from_output` and the gated forms: products with a tested factor."""

import mpmath
import numpy as np
import pytest

import fastact as fa
from tests import samples, ulp
from tests.accuracy.sampled import measure_backward
from tests.backends import native_backends
from tests.forms import ELEMENTWISE
from tests.oracle import Case, Multiprecision, cases, namespace_for
from tests.reference import FORMULAS, GATES

SLOPES = [c for c in cases(variants=False) + cases(variants=True) if c.form == "derivative"]


def any_inputs(rng, dtype, size=3000):
    return np.concatenate([samples.mixed(size, dtype, rng), ulp.cast(rng.normal(0, 30, 99), dtype)])


def widened(x):
    return ulp.cast(x, ulp.arithmetic_dtype(x.dtype))


def exactly(x):
    return np.array([mpmath.mpf(number) for number in ulp.cast(x, np.float64).tolist()])


@pytest.mark.parametrize("case", SLOPES, ids=str)
def test_backward_is_dy_times_the_derivative(case, rng):
    for dtype in ulp.DTYPES:
        x = np.concatenate([any_inputs(rng, dtype), samples.neighbours(case.landmarks, dtype, 2)])
        for isa, worst in measure_backward(case, x, native_backends()).items():
            assert worst.error <= ulp.PRODUCT_BOUND, (isa, dtype, worst)


def flat_points(case):
    """Points of a grid where the derivative is exactly zero, and on one side of them too."""
    grid, m = np.arange(-8, 8.1, 0.5), Multiprecision(np.float64)
    left, here, right = (case.evaluate(grid + step, m) == 0 for step in (-0.01, 0, 0.01))
    return grid[here & (left | right)]


@pytest.mark.parametrize("name", ELEMENTWISE)
def test_backward_is_zero_on_a_flat_piece_whatever_dy_is(name):
    for case in (case for case in SLOPES if case.name == name):
        flat = flat_points(case)
        for dtype in ulp.DTYPES:
            x, dy = np.meshgrid(flat.astype(dtype), samples.specials(dtype))
            for backend in native_backends():
                got = backend.apply(name, "backward", x, dy, **case.params)
                assert not ulp.cast(got, np.float64).any(), (str(case), dtype, backend)


@pytest.mark.parametrize("name", ELEMENTWISE)
def test_backward_passes_on_nan_and_infinity(name, isa):
    f = fa.get(name)
    for dtype in ulp.DTYPES:
        x = np.array([np.nan, np.nan, 0.75, 0.75, 1.5, 1.5], dtype)
        dy = np.array([1, 0, np.nan, np.inf, np.nan, -np.inf], dtype)
        sloped = ulp.cast(f.derivative(x), np.float64) != 0
        with np.errstate(invalid="ignore"):
            ulp.assert_same_bits(f.backward(x, dy)[sloped], (dy * f.derivative(x))[sloped])


@pytest.mark.parametrize("name", [name for name in FORMULAS if FORMULAS[name].from_output])
def test_backward_from_output(name, dtype, rng):
    y = fa.get(name)(ulp.cast(rng.normal(0, 5, 2000).clip(-10, 10), dtype))
    y = np.concatenate([y, samples.neighbours([1, 0.5], dtype, 4), np.zeros(1, dtype)])
    dy = samples.ordinary(y.shape, dtype, rng)
    slope = namespace_for(dtype).evaluate(FORMULAS[name].from_output, ulp.cast(y, np.float64), {})
    with mpmath.workprec(128):
        exact = ulp.Exact.of(slope * ulp.cast(dy, np.float64))
    for backend in native_backends():
        got = backend.apply(name, "backward_from_output", y, dy)
        errors = ulp.ulp_error(got, exact)
        ulp.assert_within(errors, ulp.PRODUCT_BOUND, on=backend.isa, y=y, dy=dy, got=got)


@pytest.mark.parametrize("name", GATES)
def test_gated_value(name, dtype, isa, rng):
    gate = samples.delicate(Case(GATES[name], "value"), ulp.arithmetic_dtype(dtype), 4000, rng)
    gate, value = ulp.cast(gate, dtype), samples.ordinary(gate.shape, dtype, rng)
    got = fa.get(name)(gate, value)
    errors = ulp.product_error(got, fa.get(GATES[name])(widened(gate)), value)
    ulp.assert_within(errors, ulp.PRODUCT_BOUND, gate=gate, value=value, got=got)


@pytest.mark.parametrize("name", GATES)
def test_gated_backward(name, dtype, isa, rng):
    gate, value, dy = samples.ordinary((3, 400), dtype, rng)
    gate[:4] = [-np.inf, np.inf, np.nan, 0]
    f = fa.get(GATES[name])
    dgate, dvalue = fa.get(name).backward(gate, value, dy)
    errors = ulp.product_error(dvalue, f(widened(gate)), dy)
    ulp.assert_within(errors, ulp.PRODUCT_BOUND, gate=gate, dy=dy, dvalue=dvalue)
    with mpmath.workprec(160):
        exact = ulp.Exact.of(exactly(f.derivative(widened(gate))) * exactly(value) * exactly(dy))
    errors = ulp.ulp_error(dgate, exact)
    ulp.assert_within(errors, ulp.PRODUCT_BOUND, gate=gate, value=value, dy=dy, dgate=dgate)


@pytest.mark.parametrize("name", GATES)
def test_gated_forms_pass_on_a_nan_value(name, dtype, isa):
    got = fa.get(name)(np.array([-2, 0, 2], dtype), np.full(3, np.nan, dtype))
    assert np.isnan(ulp.cast(got, np.float64)).all()


@pytest.mark.parametrize("name", GATES)
def test_gated_backward_does_not_overflow_inside(name, full_dtype, isa):
    large = np.full(3, 4 * np.sqrt(ulp.finfo(full_dtype).max), full_dtype)
    gate = np.array([-np.inf, -8, -7], full_dtype)
    dgate, _ = fa.get(name).backward(gate, large, large)
    np.testing.assert_allclose(dgate, fa.get(GATES[name]).derivative(gate) * large * large, 1e-6)


def test_reglu_has_no_gate_gradient_on_the_flat_piece(dtype, isa):
    dy = samples.specials(dtype)
    dgate, _ = fa.reglu.backward(np.full_like(dy, -1), np.full_like(dy, 2), dy)
    assert not ulp.cast(dgate, np.float64).any()
