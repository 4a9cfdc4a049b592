"""`param_grads`: right sums, in the parameter's shape, whatever the layout or the threads."""

import mpmath
import numpy as np
import pytest

import fastact as fa
from tests import samples, ulp
from tests.backends import native_backends
from tests.oracle import Float64, Multiprecision
from tests.reference import FORMULAS

LEARNABLE = [(name, key) for name, formula in FORMULAS.items() for key in formula.param_grads]
every_gradient = pytest.mark.parametrize(("name", "key"), LEARNABLE)


def terms_of(name, key, x, dy, value, namespace):
    """dy times the formula, for each element."""
    formula, params = FORMULAS[name].param_grads[key], FORMULAS[name].defaults
    x, value = np.broadcast_arrays(ulp.cast(x, np.float64), value)
    slopes = np.empty(x.shape, object if isinstance(namespace, Multiprecision) else float)
    for one in np.unique(value):
        slopes[value == one] = namespace.evaluate(formula, x[value == one], params | {key: one})
    with mpmath.workprec(128):
        return slopes * ulp.cast(dy, np.float64)


def summed_to(terms, shape):
    padded = (1,) * (terms.ndim - len(shape)) + shape
    axes = tuple(axis for axis, length in enumerate(padded) if length == 1)
    with mpmath.workprec(128):
        return np.reshape(terms.sum(axes, keepdims=True), shape).astype(np.float64)


def check_sum(got, terms, shape, dtype, **shown):
    assert np.shape(got) == shape
    exact, scale = summed_to(terms, shape), summed_to(np.abs(terms), shape)
    # A half-type result is rounded once more.
    limit = ulp.SUM_BOUND * ulp.eps(ulp.arithmetic_dtype(dtype)) * scale + ulp.ulp(exact, got.dtype)
    ulp.assert_within(np.abs(ulp.cast(got, float) - exact), limit, got=got, exact=exact, **shown)


@every_gradient
def test_each_term(name, key, full_dtype, rng):
    """A parameter for each element leaves nothing to sum, so no large term hides a small one."""
    x = np.concatenate([rng.normal(0, 3, 120), rng.normal(0, 1, 60) * np.logspace(-12, 1, 60), [0]])
    x = x.astype(full_dtype)
    dy = samples.ordinary(x.shape, full_dtype, rng)
    # With a power of two, the parameter's product with x is exact.
    for value in (FORMULAS[name].defaults[key], 0.5, 2, -1):
        terms = terms_of(name, key, x, dy, value, Multiprecision(full_dtype))
        for backend in native_backends():
            got = backend.apply(name, "param_grads", x, dy, **{key: np.full_like(x, value)})
            check_sum(got[key], terms, x.shape, full_dtype, on=backend.isa, x=x, value=value)


@every_gradient
@pytest.mark.parametrize("shape", [(), (1,), (37,), (5, 1), (3, 1, 1), (3, 1, 37), (1, 5, 37)])
def test_sums_to_the_shape_of_the_parameter(name, key, shape, rng):
    value = rng.choice([0.25, 0.3, 0.7, 1.5], shape)
    for dtype in ulp.DTYPES:
        x, dy = samples.ordinary((2, 3, 5, 37), dtype, rng)
        terms = terms_of(name, key, x, dy, value, Float64(dtype))
        layouts = [(x, dy), (np.asfortranarray(x), dy), (x, np.repeat(dy, 2, -1)[..., ::2])]
        for backend in native_backends():
            for operands in layouts:
                got = backend.apply(name, "param_grads", *operands, **{key: value})
                assert list(got) == [key]
                check_sum(got[key], terms, shape, dtype, on=f"{backend.isa} {dtype}")


@every_gradient
def test_limits_and_nan(name, key, full_dtype, isa):
    largest = ulp.finfo(full_dtype).max
    x = np.array([-np.inf, -largest, -1e30, 1e30, largest, np.inf, np.nan], full_dtype)
    exact = terms_of(name, key, x, 1, 1, Multiprecision(full_dtype))
    got = fa.get(name).param_grads(x, np.ones_like(x), **{key: np.ones_like(x)})[key]
    ulp.assert_within(ulp.ulp_error(got, exact), ulp.SUM_BOUND, x=x, got=got)


@pytest.mark.parametrize("shape", [(), (4,), (2**20 + 3, 1)])
def test_long_sums_do_not_drift(shape, dtype, isa):
    x, dy = np.full((2**20 + 3, 4), -0.1, dtype), np.full((2**20 + 3, 4), 0.01, dtype)
    got = fa.prelu.param_grads(x, dy, alpha=np.full(shape, 0.25))["alpha"]
    exact = float(x[0, 0]) * float(dy[0, 0]) * x.size / np.prod(shape)
    assert np.abs(ulp.cast(got, np.float64) / exact - 1).max() <= ulp.SUM_BOUND * ulp.eps(dtype)


@every_gradient
@pytest.mark.parametrize("shape", [(), (67,), (33, 1)])
def test_threads_do_not_change_the_bits(name, key, shape, rng, set_threads):
    x, dy = rng.standard_normal((2, 301, 33, 67), np.float32)
    results = []
    for threads in (1, 2, 5):
        set_threads(threads)
        results.append(fa.get(name).param_grads(x, dy, **{key: np.full(shape, 0.7)})[key])
    for result in results[1:]:
        ulp.assert_same_bits(result, results[0])


@every_gradient
def test_default_and_bound_parameters(name, key, rng):
    f, (x, dy) = fa.get(name), rng.normal(size=(2, 50))
    assert f.param_grads(x, dy) == f.param_grads(x, dy, **{key: f.defaults[key]})
    assert f.with_params(**{key: 0.7}).param_grads(x, dy) == f.param_grads(x, dy, 0.7)


@every_gradient
def test_an_empty_batch_has_zero_gradient(name, key):
    empty = np.empty((0, 3), np.float32)
    assert fa.get(name).param_grads(empty, empty, np.ones(3))[key].tolist() == [0, 0, 0]


def test_operands_broadcast_against_the_parameter():
    got = fa.prelu.param_grads([-1.0, -2.0, 3.0], 2.0, alpha=[[0.1], [0.2]])["alpha"]
    assert got.tolist() == [[-6], [-6]]


def test_out_may_be_the_parameter_itself():
    x, slopes = np.array([[-1.0, -2.0], [-3.0, 4.0]]), np.array([0.5, 2.0])
    expected = fa.celu.param_grads(x, x, slopes)["alpha"]
    assert fa.celu.param_grads(x, x, slopes, out=slopes)["alpha"] is slopes
    ulp.assert_same_bits(slopes, expected)


def test_masked_entries_are_never_summed_silently():
    x = np.ma.masked_less([-1.0, -9.0], -5)
    with pytest.raises(TypeError, match=r"prelu.*mask"):
        fa.prelu.param_grads(x, np.ones(2))


@pytest.mark.parametrize("size", [1, 100_001])
def test_a_float32_out_holds_a_sum_that_float16_cannot(size):
    x, out = np.full(size, -300, np.float16), np.empty(1, np.float32)
    fa.prelu.param_grads(x, -x, np.float32([1]), out=out)
    assert out[0] == pytest.approx(-90_000 * size, rel=1e-6)
