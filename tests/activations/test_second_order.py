"""The second derivatives in a parameter, against differences of the reference formulas."""

import mpmath
import numpy as np
import pytest

import fastact as fa
from tests import ulp
from tests.backends import native_backends
from tests.oracle import Multiprecision
from tests.reference import FORMULAS

LEARNABLE = [(name, key) for name, formula in FORMULAS.items() for key in formula.param_grads]
# Away from the zeros of these derivatives. With a power of two, each product with x is exact.
POINTS = [-1e4, -700, -93, -45, -7.3, -0.9, -1e-5, 1e-5, 0.7, 6.5, 45, 93, 700, 1e4]


def slope_in(key, formula, x, value, dtype):
    m = Multiprecision(dtype)
    with mpmath.workprec(4000 if abs(x) > 50 else 400):
        step = mpmath.mpf(2) ** -100
        above, below = (formula(m, m.number(x), **{key: value + s}) for s in (step, -step))
        return (above - below) / (2 * step)


@pytest.mark.parametrize(("name", "key"), LEARNABLE)
@pytest.mark.parametrize("mixed", [True, False])
def test_against_differences(name, key, mixed, full_dtype):
    formula = FORMULAS[name].derivative if mixed else FORMULAS[name].param_grads[key]
    method = f"_d_x_{key}" if mixed else f"_d_{key}_{key}"
    x = np.array(POINTS, full_dtype)
    for value in (1, 0.5, -2):
        exact = np.array([slope_in(key, formula, float(one), value, full_dtype) for one in x])
        for backend in native_backends():
            got = backend.apply(name, method, x, **{key: value})
            errors = ulp.ulp_error(got, exact)
            ulp.assert_within(errors, 16, on=backend.isa, x=x, value=value, got=got, exact=exact)
            assert np.isnan(backend.apply(name, method, x[:1] * np.nan, **{key: value}))


@pytest.mark.parametrize(("x", "beta"), [(-93, 1), (2.0**100, 2.0**-93), (-np.inf, 1)])
def test_swish_gradient_outlives_its_exponential(x, beta, isa):
    got = fa.swish.param_grads(np.float32(x), np.float32(1), beta)["beta"]
    with mpmath.workprec(200):
        exact = 0 if np.isinf(x) else x**2 * mpmath.exp(-abs(mpmath.mpf(x) * beta))
    assert ulp.ulp_error(got, np.array(mpmath.mpf(exact))) <= 16


@pytest.mark.parametrize("name", ["elu", "celu", "softplus", "swish"])
@pytest.mark.parametrize("form", ["value", "derivative"])
def test_a_parameter_of_one_gives_the_same_bits_inside_an_array(name, form, dtype, rng):
    x, values = ulp.cast(rng.normal(0, 30, (64, 300)), dtype), rng.choice([1, 0.3], (64, 300))
    for backend in native_backends():
        alone = backend.apply(name, form, x)
        for param in (values, values[:, :1]):
            (key,) = FORMULAS[name].defaults
            ones = np.broadcast_to(param == 1, x.shape)
            ulp.assert_same_bits(backend.apply(name, form, x, **{key: param})[ones], alone[ones])
