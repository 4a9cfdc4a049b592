"""The NumPy version of a formula, which it is timed against."""

import numpy as np
import pytest

import fastact as fa
from fastact import baselines
from fastact._formulas.plain import with_numpy
from tests.formulas import oracle


@pytest.mark.parametrize("seed", range(30))
def test_it_agrees_and_leaves_its_input_alone(seed, full_dtype):
    rng = np.random.default_rng(seed)
    f = fa.define(f"{oracle.random_formula(rng, seed % 4)} + a / b", a=0.5, b=1.5)
    x = rng.normal(0, 1, 20).astype(full_dtype)
    x.flags.writeable = False
    by_a = f.param_grads(x, np.ones_like(x), np.full_like(x, 0.5))["a"]
    for by, expected in [((), f(x)), (("x",), f.derivative(x)), (("a",), by_a)]:
        plain, out = with_numpy(f, *by, forms=baselines._FORMS), np.empty_like(x)
        with np.errstate(all="ignore"):
            assert plain(x, out=out) is out
            np.testing.assert_allclose(plain(x), expected, 1e-4, 1e-4, strict=True)
        np.testing.assert_allclose(out, expected, 1e-4, 1e-4)
