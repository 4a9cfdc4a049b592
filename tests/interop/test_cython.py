"""Calls from a user's extension have the bits of the Python calls."""

import numpy as np
import pytest

import fastact as fa
from tests.ulp import assert_same_bits


@pytest.fixture
def arrays(rng):
    return rng.normal(0, 3, (3, 6, 50))


@pytest.mark.parametrize("name", [f.name for f in fa.catalog.values() if f.kind == "elementwise"])
def test_every_elementwise_activation(user, name, arrays):
    f, (x, dy, out) = fa.get(name), arrays
    user.apply(f.derivative, x, out)
    assert_same_bits(out, f.derivative(x))
    user.apply2(f.backward, x, dy, out)
    assert_same_bits(out, f.backward(x, dy))
    single = x.astype(np.float32)
    user.apply(f, single, single)
    assert_same_bits(single, f(x.astype(np.float32)))


def test_gated_units_and_bound_parameters(user, isa, arrays):
    x, dy, out = arrays
    for form in (fa.swiglu, fa.hard_sigmoid.with_params(slope=0.2, offset=0.4).backward):
        user.apply2(form, x, dy, out)
        assert_same_bits(out, form(x, dy))


@pytest.mark.parametrize("f", [fa.softmax.with_params(scale=0.3), fa.log_softmax, fa.sparsemax])
def test_row_wise_forms(user, f, arrays):
    x, dy, out = arrays
    user.apply(f, x, out)
    assert_same_bits(out, f(x))
    user.apply2(f.backward, x, dy, out)
    assert_same_bits(out, f.backward(x, dy))
    user.run(f, user.DTYPES["float64"], x.T, out.T)
    assert_same_bits(out, f(x, axis=0))


@pytest.mark.parametrize("form", [fa.celu.with_params(0.3).backward, fa.softmax.backward], ids=repr)
def test_strides_and_overlap_in_every_dtype(user, form, dtype, rng):
    memory = rng.normal(size=(40, 90)).astype(dtype)
    x, dy, out = memory[:-1, ::-2], np.broadcast_to(memory[5, :45], (39, 45)), memory[1:, 10:55]
    expected = form(x.copy(), dy.copy())
    user.run(form, user.DTYPES[str(dtype)], x, dy, out)
    assert_same_bits(out, expected)


def test_the_examples_of_the_manual(user, arrays):
    x = arrays[0].astype(np.float32)
    expected = fa.tanh(fa.softmax(fa.gelu(x), scale=0.125))
    user.gelu_then_softmax(x)
    user.apply_from_c(fa.tanh, x.ravel())
    assert_same_bits(x, expected)


def test_large_and_empty_arrays(user, set_threads, rng):
    set_threads(2)
    x = rng.normal(size=(500, 1000))
    expected = fa.mish(x)
    user.apply(fa.mish, x, x)
    user.run(fa.mish, user.DTYPES["float64"], x[:0], x[:0, ::-1])
    assert_same_bits(x, expected)


@pytest.mark.parametrize(
    ("form", "error", "message"),
    [
        (np.tanh, TypeError, "cannot call"),
        ("gelu", TypeError, "cannot call"),
        (fa.prelu.param_grads, TypeError, "cannot call"),
        (fa.logsumexp.backward, TypeError, "cannot call"),
        (fa.softmax_cross_entropy, TypeError, "cannot call"),
        (fa.softmax.with_params(axis=0), TypeError, "softmax: .* axis=-1"),
        (fa.softmax.with_params(mask=[True, False]), TypeError, "softmax: mask must be None"),
        (fa.prelu.with_params([0.1, 0.2]), TypeError, "prelu: alpha must be a scalar"),
        (fa.celu.with_params(1e-60), ValueError, "celu: alpha must be finite and not 0"),
        (fa.gelu.backward, ValueError, "another number of arrays"),
        (None, ValueError, "has not been bound"),
    ],
    ids=str,
)
def test_bad_calls_write_nothing(user, form, error, message):
    x = np.full((2, 2), -1.0)
    with pytest.raises(error, match=message):
        user.run(form, user.DTYPES["float64"], x, x)
    assert (x == -1).all()


def test_an_unknown_dtype(user):
    with pytest.raises(ValueError, match="no such dtype"):
        user.run(fa.gelu, 9, np.ones((1, 1)), np.ones((1, 1)))
