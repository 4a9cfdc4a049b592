"""Calls inside `numba.njit` have the bits of the Python call."""

import importlib.metadata
import subprocess
import sys
import textwrap

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp
from numba import njit
from numba.core.errors import TypingError
from numba.core.runtime import _nrt_python, rtsys

import fastact as fa
from fastact._interop import numba as adapter
from tests.ulp import assert_same_bits

ELEMENTWISE = [f for f in fa.catalog.values() if f.kind == "elementwise"]
SPECIAL = [0.0, -0.0, np.inf, -np.inf, np.nan, 1e-40, -1e-40, -95.0, 1e30]

# A checkout that is merely on the path has no entry point.
adapter.init()


def assert_like_python(function, *args):
    expected, got = function(*args), njit(function)(*args)
    for one, other in zip(got, expected, strict=True):
        assert np.shape(one) == np.shape(other)
        if np.ndim(other):
            assert one.dtype == other.dtype
        # Numba returns a float32 scalar as a Python float, exactly.
        assert_same_bits(np.asarray(one, np.float64), np.asarray(other, np.float64))


@pytest.mark.parametrize("f", ELEMENTWISE, ids=lambda f: f.name)
def test_every_activation_on_arrays_and_scalars(f, rng):
    x = np.concatenate([SPECIAL, rng.normal(0, 3, 70)])
    dy = rng.normal(size=x.size)
    singles = x.astype(np.float32), dy.astype(np.float32)

    @njit
    def forms(x, dy):
        return f(x), f.derivative(x), f.backward(x, dy)

    # Compiling dominates, so the two precisions take turns.
    arrays, scalars = ((x, dy), singles) if ELEMENTWISE.index(f) % 2 else (singles, (x, dy))
    assert_same_bits(np.array(forms(*arrays)), np.array(forms.py_func(*arrays)))
    got = [forms(*pair) for pair in zip(*scalars, strict=True)]
    assert_same_bits(np.array(got, scalars[0].dtype).T, np.array(forms.py_func(*scalars)))


@njit
def swish_backward(x, dy, beta):
    return fa.swish.backward(x, dy, beta), fa.swish.backward(x[0, 0], dy[0, 0], beta[0, 0])


def test_follows_the_back_end_in_use(isa, rng):
    x, dy, beta = rng.normal(size=(3, 4, 50))[..., ::2]
    for got, expected in zip(
        swish_backward(x, dy, beta), swish_backward.py_func(x, dy, beta), strict=True
    ):
        assert_same_bits(np.asarray(got), np.asarray(expected))


@njit("f8[:, :](f8[:, :], f8[:, :], f8[:, :], f8[:, :])")
def into(x, dy, beta, out):
    return fa.swish.backward(x, dy, beta=beta, out=out)


@given(st.data())
def test_any_strides_broadcasting_and_overlap(data):
    memory = np.random.default_rng(0).normal(size=(40, 40))
    shape = data.draw(hnp.array_shapes(min_dims=2, max_dims=2, min_side=0, max_side=9))

    def view(may_broadcast):
        index = []
        for length in shape:
            step, start = data.draw(st.sampled_from([1, 2, -1])), data.draw(st.integers(12, 15))
            length = 1 if may_broadcast and data.draw(st.booleans()) else length
            index.append(slice(start, start + step * length, step))
        return (memory.T if data.draw(st.booleans()) else memory)[tuple(index)]

    x, dy, beta, out = view(True), view(True), view(True), view(False)
    expected = fa.swish.backward(x.copy(), dy.copy(), beta.copy(), out=np.empty(shape))
    into(x, dy, beta, out)
    assert_same_bits(out, expected)


def test_parameters_by_position_keyword_and_binding(rng):
    slopes = fa.prelu.with_params(alpha=[0.1, 0.2, 0.3])
    steep, steeper = fa.hard_sigmoid.with_params(slope=0.2), fa.hard_sigmoid.with_params(slope=0.3)

    def calls(x, alpha):
        return (
            fa.leaky_relu(x, 0.2),
            fa.hard_tanh.derivative(x, upper=2),
            fa.celu(x, alpha=alpha),
            fa.celu.backward(x[0, 0], x[1, 1], alpha[0]),
            slopes.backward(x, dy=x),
            steep(x),
            steeper(x),
            steep.derivative(x, offset=0.25),
        )

    assert_like_python(calls, rng.normal(size=(5, 3)).astype(np.float32), np.array([0.3, 1, 7]))


def test_dtypes_promote_as_in_python(rng):
    def calls(single, double, integers, point):
        return (
            fa.gelu.backward(single, double),
            fa.gelu.backward(single, 2.0),
            fa.gelu.backward(single[0], single),
            fa.tanh(integers),
            fa.relu(single > 0),
            fa.sigmoid(3),
            fa.mish(point),
        )

    x = rng.normal(size=5)
    assert_like_python(calls, x.astype(np.float32), x, np.arange(5, dtype=np.uint8), np.array(0.3))


def test_aliases_gated_units_and_backward_from_output(rng):
    silu, slope = fa.silu, fa.tanh.derivative

    def calls(x, y):
        return silu(x), slope(x), fa.swiglu(x, y), fa.sigmoid.backward_from_output(x, y)

    assert_like_python(calls, rng.normal(size=(2, 3, 4)), rng.normal(size=4))


def test_row_wise_forms_and_two_results(rng):
    def calls(x, labels, keep):
        return (
            fa.softmax(x, scale=0.5, mask=keep),
            fa.log_softmax.backward(x, x, 0),
            fa.logsumexp(x[0].astype(np.float64)),
            fa.logsumexp(x, axis=(0, 1), keepdims=True),
            fa.logsumexp(x.T, axis=-1),
            fa.glu(x),
            *fa.softmax_cross_entropy.with_grad(x, labels, ignore_index=9),
            *fa.swiglu.backward(x, x[0], 2.0),
        )

    x = rng.standard_normal((3, 4), np.float32)
    assert_like_python(calls, x, np.uint8([1, 9, 3]), x[0] > 0)


def test_an_activation_may_be_an_argument():
    slope = njit(lambda f, x: f.derivative(x))
    assert slope(fa.leaky_relu, -1.0) == 0.01
    assert slope(fa.leaky_relu.with_params(0.5), -1.0) == 0.5


def test_fortran_order_is_kept(rng):
    x = rng.normal(size=(3, 4)).T
    y = njit(lambda x: fa.gelu(x))(x)
    assert y.flags.f_contiguous
    assert_same_bits(y, fa.gelu(x))


def test_inside_a_numba_ufunc(rng):
    x = rng.normal(size=(8, 50))
    assert_same_bits(numba.vectorize(lambda value: fa.gelu(value))(x), fa.gelu(x))


def test_temporaries_are_freed():
    @njit
    def calls(x, alpha):
        return fa.celu(fa.celu(x, alpha), alpha, out=np.empty(x.shape)).sum()

    args = np.arange(6).reshape(2, 3), np.ones(3, np.float32)
    calls(*args)
    _nrt_python.memsys_enable_stats()
    try:
        before = rtsys.get_allocation_stats()
        calls(*args)
        after = rtsys.get_allocation_stats()
    finally:
        _nrt_python.memsys_disable_stats()
    assert after.alloc - before.alloc == after.free - before.free > 0


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda x: fa.elu(x, alhpa=0.3), "elu.*alhpa"),
        (lambda x: fa.gelu(x, x), "gelu.*write out="),
        (lambda x: fa.gelu.backward(x), "gelu.backward.*dy"),
        (lambda x: fa.gelu(x * 1j), "gelu: x must be"),
        (lambda x: fa.gelu(x, out=np.empty(3, np.float32)), "gelu: out must be"),
        (lambda x: fa.gelu(x, out=np.broadcast_to(x, (3,))), "gelu: out must be a writable"),
        (lambda x: fa.logsumexp(x, keepdims=x[0] > 0), "logsumexp: keepdims must be written"),
        (lambda x: fa.prelu.param_grads(x, x), "param_grads cannot be called in Numba"),
    ],
)
def test_bad_calls_do_not_compile(call, message):
    with pytest.raises(TypingError, match=message):
        njit(call)(np.ones(3))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda x: fa.gelu.backward(x, x[:2]), "gelu.backward: .* broadcast"),
        (lambda x: fa.gelu(x, out=x[:1]), "gelu: out must have the shape"),
        (lambda x: fa.celu(x, 0, out=x), "celu: alpha must be finite and not 0"),
        (lambda x: fa.softmax(x, 1, out=x), "softmax: axis is out of bounds"),
        (lambda x: fa.softmax_cross_entropy(x, 3), "entropy: a label is out of range"),
        (lambda x: fa.elu(x, np.nan, out=x), "elu: alpha must not be NaN"),
        (lambda x: fa.hard_tanh(x, x, 0.0, out=x), "hard_tanh: lower must not exceed upper"),
    ],
)
def test_bad_values_raise_before_anything_is_written(call, message):
    x = np.array([-1.0, 0.0, 1.0])
    with pytest.raises(ValueError, match=message):
        njit(call)(x)
    assert x.tolist() == [-1, 0, 1]


def test_the_entry_point_serves_a_cached_parallel_function(tmp_path):
    """In new processes, which only import fastact. Numba's threads would not survive our forks."""
    if not importlib.metadata.entry_points(value="fastact._interop.numba:init"):
        pytest.skip("fastact is on the path, but not installed")
    script = tmp_path / "user.py"
    script.write_text(
        textwrap.dedent("""
        import numba, numpy as np, fastact as fa

        @numba.njit(cache=True, parallel=True)
        def by_rows(x):
            for i in numba.prange(len(x)):
                fa.celu(x[i], fa.sigmoid(0.0), out=x[i])

        x = np.linspace(-3, 3, 400).reshape(8, 50)
        expected = fa.celu(x, 0.5)
        by_rows(x)
        print(np.array_equal(x, expected), len(by_rows.stats.cache_hits))
        """)
    )
    command = [sys.executable, "-W", "error", script]
    outputs = [subprocess.check_output(command, text=True).split() for _ in range(2)]
    assert outputs == [["True", "0"], ["True", "1"]]
