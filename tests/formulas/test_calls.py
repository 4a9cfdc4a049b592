"""A defined activation is called, bound and stored as any other is."""

import copy
import gc
import inspect
import pickle
import subprocess
import sys
import threading
import tracemalloc

import numpy as np
import pytest

import fastact as fa
from fastact import nn
from tests.backends import SMALL_STACK
from tests.ulp import arithmetic_dtype, assert_same_bits, eps


@fa.define
def snake(x, a=1.0, b=0.5):
    """A wave on a line."""
    return b * x + np.sin(a * x) ** 2 / a


def test_attributes():
    assert (snake.name, snake.kind, snake.family) == ("snake", "elementwise", "defined")
    assert (snake.formula, snake.__doc__) == ("b * x + sin(a * x) ** 2 / a", "A wave on a line.")
    assert (snake.defaults, snake.learnable) == ({"a": 1, "b": 0.5}, ("a", "b"))
    assert (snake.range, snake.monotonic, snake.zero_centered) == (None, None, None)
    assert list(inspect.signature(snake.backward).parameters)[:4] == ["x", "dy", "a", "b"]
    assert "snake" not in fa.catalog
    assert fa.get(snake) is snake
    told = fa.define(range=(-1, 1), monotonic=True, zero_centered=True)(np.tanh)
    assert (told.range, told.monotonic, told.zero_centered) == ((-1, 1), True, True)
    assert not hasattr(told, "param_grads")


def test_results_do_not_depend_on_layout_size_or_threads(dtype, isa, rng, set_threads):
    x, dy = rng.normal(0, 2, (2, 300, 701)).astype(dtype)
    a = rng.uniform(0.5, 2, (300, 1))
    wide = arithmetic_dtype(dtype)
    set_threads(1)
    full = np.broadcast_to(a, x.shape).astype(wide)
    expected = snake.backward(x.astype(wide), dy.astype(wide), full).astype(dtype)
    set_threads(2)
    assert_same_bits(snake.backward(x, dy, a), expected)
    assert_same_bits(snake.backward(x.T[::-3], dy.T[::-3], a.T), expected.T[::-3])
    assert_same_bits(snake.backward(x[7, :5], dy[7, :5], a[7, 0]), expected[7, :5])
    assert_same_bits(snake.backward(x, dy, a[7, 0])[7], expected[7])
    assert_same_bits(snake.backward(x, dy, a, out=dy), expected)


@pytest.mark.parametrize("formula", ["x", "gelu(x + 1)", "x * tanh(exp(x))"])
def test_an_output_past_the_cache_needs_no_more_memory(formula, rng):
    f, piece = fa.define(formula), rng.normal(0, 2, 1001)
    x = np.tile(piece, 2200)
    out = np.empty_like(x)
    tracemalloc.start()
    f(x, out=out)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100_000
    assert (out.reshape(-1, 1001) == f(piece)).all()
    assert (f(x, out=x) == out).all()


def test_gradients_are_summed_to_each_parameters_shape(full_dtype, rng):
    x, dy = rng.normal(0, 2, (2, 50, 6, 40)).astype(full_dtype)
    a = rng.uniform(0.5, 2, (6, 1)).astype(full_dtype)
    got = snake.param_grads(x, dy, a=a)
    x, dy, a = (array.astype(np.float64) for array in (x, dy, a))
    terms = dy * (x * np.sin(2 * a * x) / a - np.sin(a * x) ** 2 / a**2)
    tolerance = 16 * eps(full_dtype) * np.abs(terms).sum() / 6
    np.testing.assert_allclose(got["a"], terms.sum((0, 2))[:, None], 0, tolerance)
    np.testing.assert_allclose(got["b"], (dy * x).sum(), 0, 6 * tolerance)


def test_eight_parameters(rng):
    names = [f"c{k}" for k in range(8)]
    f = fa.define("+".join(f"c{k} * x ** {k}" for k in range(8)), **dict.fromkeys(names, 1))
    x = rng.normal(0, 1, 3000)
    got = f.param_grads(x, np.ones_like(x))
    np.testing.assert_allclose([got[name] for name in names], [(x**k).sum() for k in range(8)])


def test_the_longest_formulas_have_every_derivative(rng):
    def long(x, a=1.0):
        branches = []
        for start in (x, -x):
            for k in range(63):
                start = fa.softplus(start, a) if k % 2 else fa.reblu(start, a)
            branches.append(start)
        return branches[0] * branches[1]

    f, x = fa.define(long).with_params(0.05), rng.normal(0, 1, 2000)
    np.testing.assert_allclose(f(x), long(x, 0.05))
    for exact, lower, step in [
        (f.second_derivative, f.derivative, np.array([1e-5, 0])),
        (f._d_x_a, f.derivative, np.array([0, 1e-7])),
        (
            f._d_a_a,
            lambda x, a: f.param_grads(x, 1.0, np.full_like(x, a))["a"],
            np.array([0, 1e-7]),
        ),
    ]:
        rise = lower(x + step[0], 0.05 + step[1]) - lower(x - step[0], 0.05 - step[1])
        np.testing.assert_allclose(exact(x), rise / (2 * step.sum()), 1e-3, 1e-3)


def test_parameters_are_judged():
    for bad in (np.nan, np.inf):
        with pytest.raises(ValueError, match="snake: a must"):
            snake(1.0, bad)
    with pytest.raises(TypeError, match="bool"):
        fa.define("a * x", a=True)
    with pytest.raises(ValueError, match="not 0"):
        fa.define("celu(x, a)", a=1)(1.0, a=0)
    assert fa.define("minimum(x, top)", top=np.inf)(3.0) == 3


def test_an_array_default_is_copied():
    bias = np.array([1.0, 2.0])
    f = fa.define("relu(x + bias)", bias=bias)
    bias[:] = 0
    assert f(0.0).tolist() == [1, 2]


def test_containers():
    pd, xr = pytest.importorskip("pandas"), pytest.importorskip("xarray")
    da = pytest.importorskip("dask.array")
    x = np.linspace(-2, 2, 6)
    for wrapped in (pd.Series(x), xr.DataArray(x), da.from_array(x, 2), np.ma.array(x)):
        got = snake(wrapped, a=2)
        assert type(got) is type(wrapped)
        assert_same_bits(np.asarray(got), snake(x, 2))
    assert snake(x, where=x > 0, out=np.zeros(6))[:3].tolist() == [0, 0, 0]
    assert fa.define("x + 1", name="negative")(pd.Series([1.0]))[0] == 2


def test_a_ufunc_outlives_its_activation():
    ufunc = fa.define("3 * x + 1").ufunc
    gc.collect()
    assert ufunc(2.0) == 7


def test_copies_are_equal_and_other_formulas_are_not():
    bound = snake.with_params(a=[1, 2])
    assert pickle.loads(pickle.dumps(bound)) == copy.deepcopy(bound) == bound != snake
    assert fa.define("x + 1", name="relu") not in (fa.define("x + 2", name="relu"), fa.relu)
    assert eval(repr(snake), {"fastact": fa}) == snake


def test_a_lambda_works_in_another_process():
    f = fa.define(lambda x, a=2: a * np.tanh(np.exp(x))).with_params(3)
    code = "import pickle, sys; print(pickle.load(sys.stdin.buffer)(0.5))"
    done = subprocess.run(
        [sys.executable, "-c", code], input=pickle.dumps(f.derivative), capture_output=True
    )
    assert float(done.stdout) == f.derivative(0.5)


def test_a_thread_with_a_small_stack():
    x, results = np.linspace(-3, 3, 5000)[::2], []
    before = threading.stack_size(SMALL_STACK)
    try:
        thread = threading.Thread(target=lambda: results.append(snake.with_params(2)._d_x_a(x)))
        thread.start()
    finally:
        threading.stack_size(before)
    thread.join()
    assert_same_bits(results[0], snake._d_x_a(x, 2))


def test_numba_refuses_it_by_name():
    numba = pytest.importorskip("numba")
    pytest.importorskip("fastact._interop.numba").init()
    with pytest.raises(numba.TypingError, match=r"snake.*defined"):
        numba.njit(lambda x: snake(x))(np.ones(3))


def test_the_stored_format_does_not_change():
    listing = ("x", "a", ("elu", 0, 1), 2.0, ("multiply", 2, 3))
    stored = "f", listing, {"a": 1.0}, "elu(x, a) * 2", "Text.", (None,) * 4, {"a": 3.0}
    restore = pickle.loads(b"cfastact._formulas\nrestore\n.")
    assert restore(*stored) == fa.define("elu(x, a) * 2", name="f", a=3)


def test_a_network_names_the_activation_that_it_cannot_start_from():
    with pytest.raises(ValueError, match="root must be finite"):
        nn.Network([nn.Dense(2), "root=sqrt(x)", nn.Dense(2)], 2)
