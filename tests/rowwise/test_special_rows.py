"""Masks, scales, ignored labels, and rows that have no answer or an exact one."""

import numpy as np
import pytest
from numpy import inf, nan
from numpy.testing import assert_array_equal

import fastact as fa
from tests import ulp
from tests.rowwise.forms import FORMS, MASKABLE_FORMS, NORMS, REDUCTIONS, assert_close

SHAPES = [(37, 3), (37, 13), (37, 100), (3, 5000)]
shapes = pytest.mark.parametrize("shape", SHAPES, ids=str)
orders = pytest.mark.parametrize("order", "CF")


def wide(values):
    return ulp.cast(values, float)


@pytest.mark.parametrize("form", [f for f in FORMS if "from_output" not in f.path], ids=str)
@orders
def test_a_row_without_an_answer_is_nan_and_leaves_the_others(form, order, isa, dtype, rng):
    for _, length in SHAPES:
        x, *others = form.sample((6, length), dtype, -1, rng)
        x = np.asarray(x, order=order)
        before = form([x, *others])
        x[0, -1], x[1, 0], x[2], x[3, :2], x[4] = nan, inf, -inf, [inf, nan], -inf
        x[4, 1] = nan
        with np.errstate(all="raise"):
            results = form([x, *others])
        for got, clean in zip(results, before, strict=True):
            if form.path == "logsumexp":
                assert_array_equal(wide(got[:5]), [nan, inf, -inf, nan, nan])
            else:
                assert np.isnan(wide(got[:5])).all()
            ulp.assert_same_bits(got[5], clean[5])


@shapes
def test_exact_answers_are_exact(shape, isa, dtype, rng):
    x = np.full(shape, -inf, dtype)
    x[:, 1] = ulp.cast(rng.normal(0, 200, len(x)), dtype)
    winner = np.broadcast_to(np.arange(shape[1]) == 1, shape)
    assert_array_equal(wide(fa.softmax(x)), winner)
    assert_array_equal(wide(fa.sparsemax(x)), winner)
    assert_array_equal(wide(fa.log_softmax(x)), np.where(winner, 0, -inf))
    ulp.assert_same_bits(fa.logsumexp(x, 1), x[:, 1])
    x[:, 2] = x[:, 1]
    assert_array_equal(wide(fa.softmax(x)[:, 1:3]), 0.5)


def test_nothing_overflows_inside(isa, dtype):
    top = float(ulp.finfo(dtype).max)
    x = np.array([[top, top, -top], [-top, -top, -inf]], dtype)
    assert_array_equal(wide(fa.softmax(x)), [[0.5, 0.5, 0]] * 2)
    assert_array_equal(wide(fa.sparsemax(x)), [[0.5, 0.5, 0]] * 2)
    assert_array_equal(wide(fa.logsumexp(x, 1)), [top, -top])
    assert np.isfinite(wide(fa.softmax.backward(np.array([0, 5], dtype), x[0, 1:]))).all()
    assert_close([fa.softmax_cross_entropy(x, [0, 1])], [ulp.cast([np.log(2)] * 2, dtype)])


@pytest.mark.parametrize("form", MASKABLE_FORMS, ids=str)
@orders
def test_a_boolean_mask_takes_its_entries_out_of_the_row(form, order, isa, dtype, rng):
    for shape in SHAPES:
        keep = rng.random(shape[1]) < 0.6
        keep[:2] = True, False
        operands = [np.asarray(a, order=order) for a in form.sample(shape, dtype, -1, rng)]
        expected = form([a[:, keep] for a in operands], scale=0.3)
        for operand in operands:
            operand[:, ~keep] = rng.choice([nan, inf, 5], (shape[0], 1))
        whole = np.array(np.broadcast_to(keep, shape))
        whole[0] = False
        nothing = -inf if form.path == "log_softmax" else 0
        for mask in (keep, whole):
            (got,) = form(operands, scale=0.3, mask=mask)
            assert_close([got[1:, keep]], [expected[0][1:]])
            assert_array_equal(wide(got)[~np.broadcast_to(mask, shape)], nothing)


def test_dropped_entries_stay_zero_in_a_row_of_nan(isa):
    x, keep = [[nan, 1, 2], [-inf, -inf, 2]], [True, True, False]
    assert_array_equal(fa.softmax(x, mask=keep), [[nan, nan, 0]] * 2)
    assert_array_equal(fa.log_softmax(x, mask=keep), [[nan, nan, -inf]] * 2)
    assert_array_equal(fa.softmax.backward(x, 1.0, mask=keep), [[nan, nan, 0]] * 2)


@pytest.mark.parametrize("f", [fa.softmax, fa.log_softmax], ids=str)
@pytest.mark.parametrize("mask_dtype", ulp.DTYPES, ids=str)
def test_scale_and_a_float_mask_give_the_function_of_z(f, mask_dtype, isa, dtype, rng):
    arithmetic = ulp.arithmetic_dtype(dtype)
    for shape, mask_shape, scale_shape in [
        ((3, 2, 20, 40), (3, 1, 1, 40), ()),
        ((50, 7), (50, 7), (50, 1)),
        ((2, 3, 5000), (3, 1), (5000,)),
    ]:
        x, dy = ulp.cast(rng.normal(0, 4, (2, *shape)), dtype)
        mask, scale = ulp.cast(rng.normal(size=mask_shape), mask_dtype), rng.random(scale_shape)
        z = x.astype(arithmetic) * scale.astype(arithmetic) + mask.astype(arithmetic)
        params = {"scale": scale if scale_shape else float(scale), "mask": mask}
        ulp.assert_same_bits(f(x, **params), ulp.cast(f(z), dtype))
        gradient = f.backward(z, dy.astype(arithmetic)) * scale.astype(arithmetic)
        assert_close([f.backward(x, dy, **params)], [ulp.cast(gradient, dtype)])
        if dtype == arithmetic:
            assert_close([f.backward_from_output(f(z), dy, **params)], [gradient])


def test_half_types_are_scaled_in_float32():
    x = np.array([60000, 59968], np.float16)
    assert fa.softmax(x, scale=4).tolist() == [1, 0]


@shapes
@orders
def test_ignored_rows_have_no_loss_and_no_gradient(shape, order, isa, dtype, rng):
    f = fa.softmax_cross_entropy
    logits = np.asarray(ulp.cast(rng.normal(size=shape), dtype), order=order)
    labels, dy = rng.integers(1, shape[1], size=shape[0]), np.full(shape[0], 0.5, dtype)
    expected = [f(logits, labels), *f.with_grad(logits, labels), f.backward(logits, labels, dy)]
    logits[1], dy[1] = nan, inf
    for index in (-100, 0):
        labels[1] = index
        g = f.with_params(ignore_index=index)
        results = [g(logits, labels), *g.with_grad(logits, labels), g.backward(logits, labels, dy)]
        for got, clean in zip(results, expected, strict=True):
            clean[1] = 0
            ulp.assert_same_bits(got, clean)


@pytest.mark.parametrize("label_type", [*"bBhHiIqQ", ">i4"])
def test_labels_of_any_integer_type(label_type, rng):
    logits, labels = rng.normal(size=(700, 5)), rng.integers(5, size=1400)
    expected = -fa.log_softmax(logits)[np.arange(700), labels[::2]]
    got = fa.softmax_cross_entropy(logits, labels.astype(label_type)[::2])
    np.testing.assert_allclose(got, expected, 1e-14)


def test_a_sure_prediction_keeps_the_digits_of_its_gradient(isa):
    loss, gradient = fa.softmax_cross_entropy.with_grad(np.float32([30, 0]), 0)
    np.testing.assert_allclose([loss, *gradient], np.exp(-30) * np.array([1, -1, 1]), 1e-6)


def test_sparsemax_when_each_round_drops_few_entries(isa, full_dtype):
    x = -(0.7 ** np.arange(200)).astype(full_dtype)
    p = fa.sparsemax(x).astype(float)
    assert p.sum() == pytest.approx(1, abs=1e-5)
    assert np.ptp((x - p)[p > 0]) < 4 * ulp.eps(full_dtype)


def test_sparsemax_shares_a_remainder_below_the_rounding_of_its_threshold(isa):
    x = np.zeros(10**6 + 1, np.float32)
    x[0] = 0.999
    p = fa.sparsemax(x).astype(float)
    assert p.sum() == pytest.approx(1, abs=1e-6)
    np.testing.assert_allclose(p[1:], (1 - float(x[0])) / x.size, 1e-3)


@pytest.mark.parametrize("form", FORMS, ids=str)
def test_no_rows(form, dtype, rng):
    for got in form(form.sample((0, 5), dtype, -1, rng)):
        assert got.dtype == dtype
        assert got.shape in ((0,), (0, 5))


def test_empty_rows_and_scalars():
    empty = np.zeros((2, 0), np.float32)
    assert fa.softmax(empty).shape == fa.sparsemax(empty).shape == (2, 0)
    assert fa.logsumexp(empty, 1).tolist() == [-inf, -inf]
    assert fa.softmax_cross_entropy(empty, [-1, -1], ignore_index=-1).tolist() == [0, 0]
    assert (fa.softmax(3.0), fa.log_softmax(np.array(3)), fa.logsumexp(3)) == (1, 0, 3)
    assert type(fa.logsumexp(np.ones(3, np.float32))) is np.float32


@pytest.mark.parametrize("form", [f for f in FORMS if "backward" in f.path], ids=str)
@orders
def test_a_row_whose_dy_is_zero_has_no_gradient(form, order, isa, dtype, rng):
    for _, length in SHAPES:
        x, *others, dy = (
            np.asarray(a, order=order) for a in form.sample((6, length), dtype, -1, rng)
        )
        (before,) = form([x, *others, dy])
        x[0], x[1], x[2, 0], x[4], dy[:4] = -inf, nan, inf, nan, 0
        (got,) = form([x, *others, dy])
        assert_array_equal(wide(got[:4]), 0)
        assert np.isnan(wide(got[4])).all()
        ulp.assert_same_bits(got[5], before[5])


@pytest.mark.parametrize(
    "form", [f for f in FORMS if "backward" in f.path and f.name not in REDUCTIONS], ids=str
)
@orders
def test_the_sum_of_dy_does_not_overflow(form, order, isa, full_dtype, rng):
    scale = 2.0 ** (ulp.finfo(full_dtype).maxexp - 2)
    for _, length in SHAPES:
        x = np.asarray(ulp.cast(rng.normal(0, 0.1 / length, (5, length)), full_dtype), order=order)
        x = fa.get(form.name)(x) if "from_output" in form.path else x
        x = x * 100 * length if form.name in NORMS else x
        dy = ulp.cast(rng.uniform(1.5, 2, x.shape), full_dtype)
        (expected,) = form([x, dy])
        dy[1:4] *= scale
        (got,) = form([x, dy])
        ulp.assert_same_bits(got[[0, 4]], expected[[0, 4]])
        np.testing.assert_allclose(got[1:4] / scale, expected[1:4], 0, 32 * ulp.eps(full_dtype))


@shapes
def test_a_finite_mask_stays_finite(shape, isa, dtype):
    x, mask = np.ones(shape, dtype), np.full((shape[1], 2), np.finfo(float).min)
    level = fa.softmax(np.zeros_like(x))
    for lowest in (mask[:, 0], mask[:, 0].copy(), mask[0, 0]):
        ulp.assert_same_bits(fa.softmax(x, mask=lowest), level)
    mask[0] = -inf
    assert_array_equal(wide(fa.softmax(x, mask=mask[:, 0].copy())[:, 0]), 0)


@pytest.mark.parametrize("shape", [(20_000, 3), (2000, 1100)], ids=str)
def test_a_sure_winner_gets_exactly_one_whatever_its_logit(shape, isa, full_dtype, rng):
    x = np.full(shape, -1e4, full_dtype)
    x[:, 1] = rng.uniform(-300, 300, shape[0])
    assert_array_equal(fa.softmax(x), x > -1e4)
    assert_array_equal(fa.softmax.backward(x, rng.normal(size=shape).astype(full_dtype)), 0)
    assert_array_equal(fa.logsumexp(x, axis=-1), x[:, 1])


@pytest.mark.parametrize("f", [fa.softmax, fa.log_softmax], ids=str)
@pytest.mark.parametrize("length", [1100, 9000])
def test_rows_far_from_zero_may_lie_between_others(f, length, isa, full_dtype, rng):
    offsets = rng.choice([0, 0, 0, 0, -3000, 1e6], (40, 1))
    x = (rng.normal(0, 4, (40, length)) + offsets).astype(full_dtype)
    ulp.assert_same_bits(f(x), np.array([f(row) for row in x]))
    assert_close([f(x)], [f(x - offsets.astype(full_dtype))])


def test_small_results_keep_their_digits(isa):
    assert fa.softmax([0, -720.0])[1] == pytest.approx(2.0322308024e-313, rel=1e-10, abs=0)
    assert fa.softmax(np.float32([0, -100]))[1] == np.float32(3.72e-44)
    assert fa.logsumexp([0, -38.0]) == pytest.approx(3.139132792e-17, rel=1e-9, abs=0)
    assert fa.logsumexp(np.float32([0, -12])) == pytest.approx(6.144193e-6, rel=1e-6, abs=0)


@pytest.mark.parametrize("f", [fa.softmax, fa.log_softmax], ids=str)
@pytest.mark.parametrize("length", [30, 60, 128, 389])
def test_a_causal_mask_shared_by_several_matrices(f, length, isa, full_dtype, rng):
    x = ulp.cast(rng.normal(0, 4, (7, length, length)), full_dtype)
    keep = np.tri(length, k=-1, dtype=bool)
    expected = f(np.where(keep, x * 0.5, -inf).astype(full_dtype))
    expected[:, 0] = 0 if f is fa.softmax else -inf
    assert_close([f(np.where(keep, x, nan).astype(full_dtype), scale=0.5, mask=keep)], [expected])


@pytest.mark.parametrize("length", [384, 500, 1024, 1999])
def test_skipping_the_dropped_ends_of_rows_changes_no_bit(length, isa, full_dtype, rng):
    x = ulp.cast(rng.normal(0, 4, (5, length)), full_dtype)
    for end in [1, *rng.integers(1, length, 20), length]:
        keep = np.arange(length) < np.c_[rng.integers(max(end - 9, 1), end + 1, 5)]
        ulp.assert_same_bits(fa.softmax(x, mask=keep), fa.softmax(np.where(keep, x, -inf)))


@pytest.mark.parametrize("length", [128, 1006])
def test_a_crowd_of_like_entries_does_not_bias_the_sum(length, isa, rng):
    """Subtracting the maximum would round the crowd down and the second entry up, each by nearly
    half a ULP of 4."""
    rows = 2_000_000 // length
    x = np.full((rows, length), 2.379e-7, np.float32)
    x[:, 0] = rng.uniform(4, 4.2, rows)
    x[:, 1] = np.float32(rng.integers(0, 2**16, rows) * 2**-21 - 2.3e-7)
    x[0, :2] = 4.121662616729736, 0.03173570707440376
    e = np.exp(wide(x))
    exact = e[:, 1] / e.sum(axis=1)
    errors = np.abs(fa.softmax(x)[:, 1] - exact) / np.spacing(np.float32(exact))
    assert (errors <= 8 + x[:, 0] - x[:, 1]).all()
