"""logsumexp's weights, sign and mask, against SciPy and mpmath."""

import itertools

import mpmath
import numpy as np
import pytest
from numpy import inf, nan
from scipy import special

import fastact as fa
from tests import ulp
from tests.rowwise.forms import assert_close


@pytest.mark.parametrize("axis", [None, 0, -1, (0, 2)], ids=str)
@pytest.mark.parametrize("keepdims", [False, True])
def test_b_broadcasts_against_x_as_in_scipy(axis, keepdims, isa, rng):
    x, b = rng.normal(0, 3, (4, 70)), rng.normal(size=(3, 1, 70)).round(1)
    ours = fa.logsumexp(x, axis, b=b, keepdims=keepdims, return_sign=True)
    assert_close(ours, special.logsumexp(x, axis, b, keepdims, return_sign=True))
    np.testing.assert_allclose(fa.logsumexp(x, axis, b=b), special.logsumexp(x, axis, b), 1e-12)


@pytest.mark.parametrize("padding", [0, 40, 5000])
def test_special_entries_and_weights(padding, isa, full_dtype):
    """The direct formula is right for these, once entries with no weight are left out."""
    entries, weights = [0, 1, inf, -inf, nan], [1, -1, 0, 2]
    cases = np.array(list(itertools.product(entries, entries, weights, [*weights, inf, nan])))
    cases = cases[~((cases[:, 1] == -inf) & ~np.isfinite(cases[:, 3]))].astype(full_dtype)
    x, b = (np.pad(part, [(0, 0), (0, padding)]) for part in (cases[:, :2], cases[:, 2:]))
    with np.errstate(all="ignore"):
        total = np.where(b == 0, 0, b * np.exp(x)).sum(1)
        expected = np.log(abs(total)), np.sign(total)
        assert_close([fa.logsumexp(x, 1, b=b)], [np.log(total)])
    assert_close(fa.logsumexp(x, 1, b=b, return_sign=True), expected)


def test_the_sign_without_b():
    value, sign = fa.logsumexp([[0, -inf], [-inf, -inf], [inf, 0], [nan, 0]], 1, return_sign=True)
    np.testing.assert_equal([value, sign], [[0, -inf, inf, nan], [1, 0, 1, nan]])


def test_weights_of_any_size_keep_the_digits(isa, full_dtype, rng):
    top = float(ulp.finfo(full_dtype).max)
    x = rng.normal(0, 5, (40, 30)).astype(full_dtype)
    b = (rng.random(x.shape) * np.resize([1, 1e-30, 1e20, top, 1e-42], (40, 1))).astype(full_dtype)
    x[0], x[0, 0], b[0, 0] = -40, 0, 1
    x[5], b[5] = x[0], -b[0]
    b[5, 0] = 1
    with mpmath.workdps(60):
        terms = np.frompyfunc(lambda v, w: w * mpmath.exp(v), 2, 1)(
            x.astype(float), b.astype(float)
        )
        exact = np.array([float(mpmath.log(total)) for total in terms.sum(1)])
        shares = (terms / terms.sum(1, keepdims=True)).astype(float)
    eps, largest = ulp.eps(full_dtype), x.max(1)
    sizes = abs(exact - largest) + abs(exact) + (largest != 0)
    assert (abs(fa.logsumexp(x, 1, b=b) - exact) <= 4 * eps * sizes).all()
    np.testing.assert_allclose(fa.logsumexp.backward(x, 2.0, 1, b=b), 2 * shares, 16 * eps, 1e-44)


@pytest.mark.parametrize("length", [5, 100, 5000])
@pytest.mark.parametrize("b", [None, 2.0])
def test_a_mask_is_added_or_drops_entries(length, b, isa, dtype, rng):
    x, keep = ulp.cast(rng.normal(size=(9, length)), dtype), rng.random((9, length)) < 0.7
    keep[0], keep[1:, 0] = False, True
    f = fa.logsumexp.with_params(1, b=b)
    z = np.where(keep, x, -inf).astype(dtype)
    spoilt = np.where(keep, x, nan).astype(dtype)
    ulp.assert_same_bits(f(spoilt, mask=keep), f(z))
    ulp.assert_same_bits(f(x, mask=np.where(keep, 0, -inf)), f(z))
    gradient = f.backward(spoilt, 1.0, mask=keep)
    ulp.assert_same_bits(gradient[1:], f.backward(z[1:], 1.0))
    assert not gradient[0].any()
