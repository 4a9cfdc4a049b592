"""Arguments, dtypes and errors."""

import inspect
import pickle

import numpy as np
import pytest

import fastact as fa
from tests import ulp
from tests.rowwise.forms import FORMS

forms = pytest.mark.parametrize("form", FORMS, ids=str)
X = np.arange(6, dtype=np.float32).reshape(2, 3)
loss = fa.softmax_cross_entropy


def test_signatures():
    assert str(inspect.signature(fa.softmax)) == "(x, axis=-1, *, scale=1, mask=None, out=None)"
    assert str(inspect.signature(fa.logsumexp.backward)) == (
        "(x, dy, axis=None, *, keepdims=False, b=None, return_sign=False, mask=None, out=None)"
    )
    assert str(inspect.signature(loss.with_params(ignore_index=0).with_grad)) == (
        "(logits, labels, axis=-1, *, ignore_index=0, label_smoothing=0, weight=None, out=None)"
    )


@forms
def test_every_argument_may_go_by_keyword_and_every_form_pickles(form, rng):
    operands = form.sample((4, 5), np.float32, 0, rng)
    arguments = dict(zip(inspect.signature(form.function).parameters, [*operands, 0], strict=False))
    restored = pickle.loads(pickle.dumps(form.function))
    np.testing.assert_equal(restored(**arguments), form.function(*operands, 0))


def test_bound_parameters_reach_the_methods():
    keep = [True, False, True]
    f = pickle.loads(pickle.dumps(fa.softmax.with_params(0, scale=2, mask=keep)))
    assert np.array_equal(f(X), fa.softmax(X, 0, scale=2, mask=keep))
    assert np.array_equal(f(X, -1, mask=None), fa.softmax(2 * X))
    assert np.array_equal(f.backward(X, X), fa.softmax.backward(X, X, 0, scale=2, mask=keep))


@pytest.mark.parametrize("integers", [np.uint8, np.int64, bool])
def test_integers_become_float64(integers):
    x = np.array([0, 200, 1]).astype(integers)
    ulp.assert_same_bits(fa.log_softmax(x), fa.log_softmax(x.astype(float)))


def test_data_promote_together_and_parameters_do_not():
    assert fa.softmax.backward(X, X.astype(float)).dtype == np.float64
    assert fa.softmax.backward(X.astype(np.float16), X).dtype == np.float32
    assert loss.backward(X, [0, 1], 0.5).dtype == np.float32
    assert fa.softmax(X, scale=np.float64(2), mask=np.zeros(3)).dtype == np.float32


@pytest.mark.parametrize("shape", [(70, 3), (70, 100), (2, 5000)], ids=str)
def test_float32_beside_float64_is_widened(shape, isa, rng):
    narrow, wide = rng.random(shape, np.float32), rng.random(shape)
    for f in (fa.softmax.backward, fa.log_softmax.backward_from_output, fa.sparsemax.backward):
        for axis in (0, 1):
            ulp.assert_same_bits(f(narrow, wide, axis), f(narrow.astype(float), wide, axis))
            ulp.assert_same_bits(f(wide, narrow, axis), f(wide, narrow.astype(float), axis))


def test_a_boolean_mask_is_not_equal_to_one_of_floats():
    keeps = fa.softmax.with_params(mask=[True, False])
    assert keeps == fa.softmax.with_params(mask=np.array([True, False]))
    assert keeps != fa.softmax.with_params(mask=[1.0, 0.0])


def test_a_bound_axis_may_be_a_list():
    assert np.array_equal(fa.softmax.with_params(axis=[0, 1])(X), fa.softmax(X, None))


def test_glu_is_called_like_the_others():
    out = np.empty_like(X)
    assert fa.glu.backward(X, 1.0, 0, out=(out,)) is out
    assert repr(inspect.signature(fa.glu.backward).parameters["axis"].default) == "-1"
    with pytest.raises(TypeError, match=r"^glu\(\) got an unexpected"):
        fa.glu(X, dim=1)
    for call in (lambda: fa.glu(3.0), lambda: fa.glu.backward(3.0, 1.0)):
        with pytest.raises(np.exceptions.AxisError, match="glu"):
            call()


def test_the_result_keeps_the_memory_order():
    assert fa.softmax(np.asfortranarray(X)).flags.f_contiguous


BAD_CALLS = [
    (TypeError, "not complex", lambda out: fa.softmax(X + 0j, out=out)),
    (TypeError, "not longdouble", lambda out: fa.softmax(X.astype(np.longdouble), out=out)),
    (TypeError, "not object", lambda out: fa.sparsemax(X.astype(object), out=out)),
    (TypeError, "not str", lambda out: fa.softmax.backward(X, "1", out=out)),
    (TypeError, r"masked arrays.*filled", lambda out: fa.softmax(np.ma.array(X), out=out)),
    (TypeError, r"pass dy\.filled", lambda out: fa.softmax.backward(X, np.ma.array(X), out=out)),
    (TypeError, r"astype\(bool\)", lambda out: fa.softmax(X, mask=[1, 1, 0], out=out)),
    (TypeError, "mask must be", lambda out: fa.softmax(X, mask=1, out=out)),
    (TypeError, "unexpected keyword argument 'dim'", lambda out: fa.softmax(X, dim=1, out=out)),
    (TypeError, "unexpected keyword", lambda out: fa.sparsemax(X, scale=2, out=out)),
    (TypeError, "by keyword only", lambda out: fa.softmax(X, -1, 0.5, out=out)),
    (TypeError, "multiple values", lambda out: fa.softmax(X, 0, axis=1, out=out)),
    (TypeError, "missing the argument 'dy'", lambda out: fa.softmax.backward(X, out=out)),
    (TypeError, "axis must be", lambda out: fa.softmax(X, 0.5, out=out)),
    (TypeError, "axis must be", lambda out: fa.softmax(X, X, out=out)),
    (TypeError, "axis must be an integer,", lambda out: loss.backward(X, 0, 1.0, None, out=out)),
    (TypeError, "axis must be", lambda out: fa.softmax.with_params(axis=1.5)),
    (TypeError, "scale must be", lambda out: fa.softmax(X, scale=1j, out=out)),
    (ValueError, "indices as integers", lambda out: loss.backward(X, [0.0, 1.0], 1.0, out=out)),
    (
        ValueError,
        "indices as integers",
        lambda out: loss.backward(X, [0.0, 1.0, 2.0], 1.0, out=out),
    ),
    (
        ValueError,
        "indices as integers",
        lambda out: loss.with_grad(X, [[0.0], [2.0]], out=(None, out)),
    ),
    (ValueError, "indices as integers", lambda out: loss(X[0], 1.0)),
    (ValueError, "from 0 to 1", lambda out: loss.backward(X, X, 1.0, label_smoothing=2, out=out)),
    (ValueError, "weight must", lambda out: loss.backward(X, X, 1.0, weight=[1, 2], out=out)),
    (ValueError, "weight must", lambda out: fa.layer_norm(X, weight=X, out=out)),
    (ValueError, "eps must", lambda out: fa.layer_norm(X, eps=-1, out=out)),
    (ValueError, "b must", lambda out: fa.logsumexp.backward(X, 1.0, b=[1, 2], out=out)),
    (TypeError, "ignore_index", lambda out: loss(X, [0, 1], ignore_index=0.5, out=out[:, 0])),
    (TypeError, "cannot hold", lambda out: fa.softmax(X, out=out.view(np.int32))),
    (TypeError, "plain NumPy array", lambda out: fa.softmax(X, out=out.tolist())),
    (np.exceptions.AxisError, "axis 2", lambda out: fa.softmax(X, 2, out=out)),
    (np.exceptions.AxisError, "axis -3", lambda out: fa.softmax(X, (0, -3), out=out)),
    (ValueError, "repeated", lambda out: fa.softmax(X, (1, -1), out=out)),
    (ValueError, "scale must not be NaN", lambda out: fa.softmax(X, scale=np.nan, out=out)),
    (ValueError, "scale must be finite", lambda out: fa.softmax(X, scale=1e39, out=out)),
    (ValueError, "scale must be finite", lambda out: fa.softmax(X, scale=[np.inf], out=out)),
    (ValueError, "scale must be finite", lambda out: fa.softmax.with_params(scale=np.inf)),
    (ValueError, "mask must broadcast", lambda out: fa.softmax(X, mask=X[None] > 0, out=out)),
    (ValueError, "dy must broadcast", lambda out: fa.softmax.backward(X, X.T, out=out)),
    (ValueError, "dy must broadcast", lambda out: fa.logsumexp.backward(X, X, 1, out=out)),
    (ValueError, "x is not an array", lambda out: fa.softmax([[1], [1, 2]], out=out)),
    (ValueError, "labels must have", lambda out: loss.backward(X, [0], 1.0, out=out)),
    (ValueError, "label 3 is out", lambda out: loss.with_grad(X, [0, 3], out=(None, out))),
    (ValueError, "label -1 is out", lambda out: loss(X, [-100, -1], ignore_index=-100)),
    (ValueError, "out of range", lambda out: loss(X, np.uint64([0, 2**64 - 1]), ignore_index=-1)),
    (ValueError, "out must have", lambda out: fa.softmax(X, out=out[:1])),
    (ValueError, "out must have", lambda out: fa.logsumexp(X, 1, out=out)),
    (ValueError, "read-only", lambda out: fa.softmax(X, out=np.broadcast_to(out, X.shape))),
    (ValueError, "tuple of two", lambda out: loss.with_grad(X, [0, 1], out=out)),
    (ValueError, "overlap", lambda out: loss.with_grad(X, [0, 1], out=(out[:, 0], out))),
]


@pytest.mark.parametrize(("error", "cause", "call"), BAD_CALLS, ids=[c for _, c, _ in BAD_CALLS])
def test_bad_input_names_the_function_and_the_cause_and_writes_nothing(error, cause, call):
    out = np.full_like(X, 7)
    with pytest.raises(error, match=f"^\\w*(max|exp|entropy|norm)\\b.*{cause}"):
        call(out)
    assert (out == 7).all()


def test_the_last_label_is_checked_before_the_first_row_is_written(isa):
    logits, labels = np.ones((50_000, 4), np.float32), np.zeros(50_000, int)
    labels[-1] = 4
    with pytest.raises(ValueError, match="label 4"):
        loss.with_grad(logits, labels, out=(None, logits))
    assert (logits == 1).all()


@pytest.mark.parametrize("form", FORMS, ids=str)
def test_long_doubles_still_work_after_a_call(form, isa, full_dtype, rng):
    """They share their registers with MMX, which a compiler may use for spills."""
    for length in range(5, 140, 8):
        form(form.sample((3, length), full_dtype, -1, rng))
        with np.errstate(all="raise"):
            assert (X.astype(np.longdouble) == X).all()
