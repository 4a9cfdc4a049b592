"""The norms' parameters and their gradients, and rows that are far from the usual size."""

import math

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fastact as fa
from tests import ulp
from tests.activations.test_layouts import arranged, dtypes, isas, seeds
from tests.backends import using_isa
from tests.rowwise.forms import NORMS, assert_close
from tests.rowwise.test_layouts import shapes

pytestmark = pytest.mark.parametrize("f", [*map(fa.get, NORMS)], ids=NORMS)
LENGTHS = (2, 7, 100, 5000)


def wide(values):
    return ulp.cast(values, float)


@settings(max_examples=150)
@given(isa_name=isas, element=dtypes, shape=shapes, random=seeds, shared=st.booleans())
def test_parameters_on_any_layout(f, isa_name, element, shape, random, shared):
    """Against the form without parameters in float64, which is held to mpmath elsewhere."""
    axes = tuple(sorted(random.permutation(len(shape))[: random.integers(2) + 1].tolist()))
    x, dy = (
        arranged(random, ulp.cast(random.normal(size=shape), element), writeable=False)[0]
        for _ in range(2)
    )
    varies = [axis in axes and not (shared and random.random() < 0.5) for axis in range(len(shape))]
    padded = np.where(varies, shape, 1)
    params = {name: random.uniform(1, 2, padded).astype(np.float32) for name in f.learnable}
    given = {name: a.reshape(padded[list(axes)]) for name, a in params.items()}
    with using_isa(isa_name):
        value = f(x, axes, eps=0.25, **given)
        dx = f.backward(x, dy, axes, eps=0.25, **given)
        gradients = f.param_grads(x, dy, axes, eps=0.25, **given)
    x, dy, weight = wide(x), wide(dy), params["weight"]
    plain = f(x, axes, eps=0.25)
    assert_close([value], [ulp.cast(plain * weight + params.get("bias", 0), element)])
    assert_close([dx], [ulp.cast(f.backward(x, dy * weight, axes, eps=0.25), element)])
    arithmetic, summed = ulp.arithmetic_dtype(element), tuple(np.flatnonzero(padded == 1))
    for name, terms in zip(f.learnable, (dy * plain, dy), strict=False):
        got = gradients[name]
        assert (got.shape, got.dtype) == (given[name].shape, arithmetic)
        bound = ulp.SUM_BOUND * ulp.eps(arithmetic) * (abs(terms) + abs(dy)).sum(summed)
        assert (abs(got.ravel() - terms.sum(summed).ravel()) <= bound.ravel()).all()


@pytest.mark.parametrize("length", LENGTHS)
def test_the_size_of_the_entries_changes_nothing(f, length, isa, full_dtype, rng):
    info = ulp.finfo(full_dtype)
    x, dy = rng.integers(-200, 200, (2, 9, length)).astype(full_dtype)
    x[:, :2] = -201, 201
    powers = [0, 40, -40, info.maxexp // 2, info.minexp // 2, info.maxexp - 8, info.minexp - 20]
    powers = np.c_[[*powers, 0, 1]]
    assert_close([f(np.ldexp(x, powers), eps=0)], [f(x, eps=0)])
    powers = np.maximum(powers, info.minexp // 2)
    gradient = f.backward(np.ldexp(x, powers), dy * 2**20, eps=0)
    expected = f.backward(x, dy, eps=0)
    np.testing.assert_allclose(np.ldexp(gradient, powers - 20), expected, 0, 99 * ulp.eps(x.dtype))


@pytest.mark.parametrize("length", LENGTHS)
def test_constant_rows_and_tiny_ones(f, length, isa, full_dtype):
    info, root = ulp.finfo(full_dtype), math.sqrt(f.defaults["eps"])
    sizes = np.c_[[0, info.smallest_normal, 0.1, 1e10, info.max / 3, info.max]].astype(full_dtype)
    x = np.broadcast_to(sizes, (len(sizes), length))
    if "bias" in f.learnable:
        dy = np.resize(np.array([1, -1, 0], full_dtype), x.shape)
        assert not f(x).any()
        assert_close([f.backward(x, dy)], [(dy - dy.mean(1, keepdims=True)) / root])
    else:
        expected = [float(v / mpmath.hypot(v, root)) for v in sizes.ravel().tolist()]
        np.testing.assert_allclose(f(x)[:, -1], expected, 4 * ulp.eps(full_dtype))


@pytest.mark.parametrize("length", LENGTHS)
def test_a_large_offset_costs_no_digits(f, length, isa, full_dtype, rng):
    if "bias" not in f.learnable:
        pytest.skip("the mean stays in")
    steps = rng.integers(0, 4, (3, length)).astype(full_dtype)
    steps[0], steps[0, 0] = 0, 1
    offset = full_dtype.type(1.7 / ulp.eps(full_dtype))
    for size in (1, 2.0**-60, 2.0**90):
        eps = 0 if size != 1 else 1e-9
        with np.errstate(all="ignore"):
            got, expected = f((steps + offset) * size, eps=eps), f(steps, eps=eps)
        assert_close([got], [expected])


@pytest.mark.parametrize(
    ("shape", "axis"),
    [((300_001, 3), 1), ((20_001, 40), 1), ((700, 768), 1), ((3, 150_001), 1), ((900, 600), 0)],
    ids=str,
)
def test_sums_over_many_rows_are_accurate_on_any_threads(f, shape, axis, rng, set_threads):
    """The rows are equal, so every rounding errs the same way."""
    row = np.expand_dims(rng.normal(size=shape[axis]).astype(np.float32), 1 - axis)
    x, dy = np.broadcast_to(row, shape).copy(), np.full(shape, 0.1, np.float32)
    params = dict.fromkeys(f.learnable, np.ones(shape[axis], np.float32))
    set_threads(1)
    alone = f.param_grads(x, dy, axis, **params)
    for name, terms in zip(f.learnable, (wide(f(x, axis)), 1), strict=False):
        expected = (wide(dy) * terms).sum(1 - axis)
        np.testing.assert_allclose(alone[name], expected, ulp.SUM_BOUND * ulp.eps(np.float32))
    for threads in (2, 5):
        set_threads(threads)
        np.testing.assert_equal(f.param_grads(x, dy, axis, **params), alone)


def test_rows_that_are_missing_or_idle_add_nothing(f, rng):
    x, dy = rng.normal(size=(2, 5, 30))
    params = dict.fromkeys(f.learnable, np.ones(30))
    expected = f.param_grads(x[:3], dy[:3], **params)
    x[3:], dy[3:] = np.nan, 0
    np.testing.assert_equal(f.param_grads(x, dy, **params), expected)
    np.testing.assert_equal(f.param_grads(x[:0], dy[:0], **params), dict.fromkeys(params, 0))
    assert f.param_grads(x[:, :0], dy[:, :0], weight=2.0)["weight"] == 0
