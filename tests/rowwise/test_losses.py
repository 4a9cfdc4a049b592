"""The cross-entropies' targets and weights, against mpmath."""

import itertools

import mpmath
import numpy as np
import pytest
from numpy import inf, nan
from numpy.testing import assert_array_equal

import fastact as fa
from tests import reference_rows, ulp
from tests.backends import using_isa
from tests.rowwise.test_accuracy import ISAS, hard_rows, numbers

loss, binary = fa.softmax_cross_entropy, fa.sigmoid_cross_entropy


@pytest.fixture(autouse=True)
def _precision():
    with mpmath.workdps(40):
        yield


def assert_near(got, exact, sizes, lost=2):
    """Within 16·eps of the terms' sizes, and one rounding to a half type."""
    arithmetic = ulp.arithmetic_dtype(got.dtype)
    slack = ulp.SUM_BOUND * ulp.eps(arithmetic) * np.nan_to_num(sizes.nearest, posinf=0)
    slack = slack + lost * float(ulp.finfo(arithmetic).smallest_subnormal)
    errors = np.where(got == exact.nearest, 0, ulp.ulp_error(got, exact, slack=slack))
    ulp.assert_within(errors, 0.5, got=got, exact=exact.nearest)


def exact_of(values, picks=slice(None)):
    exact = ulp.Exact.of(np.array(values, object))
    return ulp.Exact(exact.nearest[..., picks], exact.rest[..., picks])


@pytest.mark.parametrize("length", [1, 5, 100, 4500])
@pytest.mark.parametrize(
    ("soft", "smoothing"), [(False, 0), (False, 0.125), (True, 0), (True, 0.5)]
)
def test_weighted_smoothed_and_soft_targets(length, soft, smoothing, dtype, rng):
    rows = hard_rows(length, dtype)
    picks, counts = rows.picks, rows.counts
    weight = rng.uniform(0.5, 2, len(counts)).astype(np.float32)
    targets = np.eye(len(counts))[picks[rows.places]]
    if soft:
        targets = ulp.cast(rng.random(rows.z.shape) * np.isfinite(rows.z) / length, dtype)
    losses, sizes, gradients, terms = [], [], [], []
    for z, target in zip(map(numbers, rows.z), map(numbers, targets), strict=True):
        floor = mpmath.mpf(smoothing) / length
        q = [
            w * (t * (1 - smoothing) + floor) for w, t in zip(numbers(weight), target, strict=True)
        ]
        logs, mass = reference_rows.log_softmax(z, counts), mpmath.fdot(q, counts)
        losses.append(
            -mpmath.fdot([a * b if a else 0 for a, b in zip(q, logs, strict=True)], counts)
        )
        # A small loss has log_softmax's bound, which grows with the gap to the runner-up.
        gap = min((max(z) - entry for entry in z if -inf < entry < max(z)), default=0)
        sizes.append(losses[-1] * (1 + gap / 16 * (losses[-1] < 1)))
        gradients.append([mass * mpmath.exp(b) - a for a, b in zip(q, logs, strict=True)])
        terms.append([mass * mpmath.exp(b) + a for a, b in zip(q, logs, strict=True)])
    f = loss.with_params(weight=weight[picks], label_smoothing=smoothing)
    expected = (
        [exact_of(v) for v in (losses, sizes)],
        [exact_of(v, picks) for v in (gradients, terms)],
    )
    for order, name in itertools.product("CF", ISAS):
        logits = np.asarray(rows.z[:, picks], order=order)
        labels = targets[:, picks] if soft else rows.places
        with using_isa(name):
            both = f.with_grad(logits, labels)
            apart = f(logits, labels), f.backward(logits, labels, 1.0)
        for value, gradient in (both, apart):
            assert_near(value, *expected[0], lost=300)
            assert_near(gradient, *expected[1], lost=4)


def test_infinite_and_huge_logits_beside_probabilities(isa, dtype):
    top = float(ulp.finfo(dtype).max)
    logits = np.array([[0, -inf], [0, -inf], [top, -top]], dtype)
    got = loss(logits, np.array([[1, 0], [0.5, 0.5], [0.5, 0.5]], dtype))
    assert_array_equal(ulp.cast(got, float), [0, inf, top])
    assert loss(np.r_[np.zeros(999), -inf].astype(dtype), 0, label_smoothing=0.1) == inf


def test_an_ignored_row_stays_zero_with_smoothing_and_weights(isa):
    f = loss.with_params(ignore_index=-1, label_smoothing=0.1, weight=[1, 2])
    value, gradient = f.with_grad([[nan, 1], [0, 0]], [-1, 1])
    assert value.tolist() == [0, pytest.approx(1.95 * np.log(2))]
    assert gradient.tolist() == [[0, 0], pytest.approx([0.925, -0.925])]


@pytest.mark.parametrize("pos_weight", [1, 3.5])
def test_the_binary_loss_over_the_whole_range(pos_weight, dtype, rng):
    depth = 750 if dtype == np.float64 else 110
    x = np.r_[rng.normal(0, 3, 150), rng.uniform(-depth, depth, 150), 0, 1e-30, 6e4, -6e4]
    x = ulp.cast(x, dtype)
    t = ulp.cast(
        np.where(rng.random(x.size) < 0.7, rng.integers(2, size=x.size), rng.random(x.size)), dtype
    )
    losses, slopes, terms = [], [], []
    for logit, target in zip(numbers(x), numbers(t), strict=True):
        no, yes, e = 1 - target, pos_weight * target, mpmath.exp(logit)
        losses.append(no * mpmath.log1p(e) + yes * mpmath.log1p(1 / e))
        slopes.append((no * e - yes) / (1 + e))
        terms.append((no * e + yes) / (1 + e))
    losses, slopes, terms = map(exact_of, (losses, slopes, terms))
    f = binary.with_params(pos_weight=pos_weight)
    for name in ISAS:
        with using_isa(name):
            value, gradient = f.with_grad(x, t)
            ulp.assert_same_bits(f(x, t), value)
            ulp.assert_same_bits(f.backward(x, t, 1.0), gradient)
        limit = 1 if dtype in ulp.HALF_DTYPES else 8
        ulp.assert_within(ulp.ulp_error(value, losses), limit, x=x, t=t)
        assert_near(gradient, slopes, terms, lost=4)


def test_the_binary_loss_at_the_ends(isa, dtype):
    x = np.array([inf, inf, -inf, -inf, nan, 0], dtype)
    value, gradient = binary.with_grad(x, np.array([1, 0, 1, 0, 1, nan], dtype))
    assert_array_equal(ulp.cast(value, float), [0, inf, inf, 0, nan, nan])
    assert_array_equal(ulp.cast(gradient, float), [0, 1, -1, 0, nan, nan])


def test_the_binary_loss_broadcasts_and_writes_in_place(rng):
    x, t = rng.normal(size=(50, 7)).astype(np.float32), rng.random((50, 1)) < 0.5
    t, weights = t.astype(np.float32), np.arange(7.0)
    expected = binary.with_grad(x, t, pos_weight=weights)
    assert expected[0].dtype == np.float32
    np.testing.assert_allclose(
        expected[0], np.logaddexp(0, np.where(t, -x, x)) * np.where(t, weights, 1), 1e-6
    )
    got = binary.with_grad(x, t, pos_weight=weights, out=(None, x))
    assert got[1] is x
    np.testing.assert_equal(got, expected)


@pytest.mark.parametrize("labels", [[0.0, 1.0, 2.0], [[0.0], [1.0], [2.0]], 1.0], ids=str)
def test_class_indices_as_floats_are_not_taken_for_probabilities(labels):
    for form in (fa.softmax_cross_entropy, fa.softmax_cross_entropy.with_grad):
        with pytest.raises(ValueError, match=r"must have the shape \(3, 3\).*as integers"):
            form(np.eye(3), labels)


@pytest.mark.parametrize("wrap", [np.asarray, np.ma.array])
@pytest.mark.parametrize("shapes", [((3, 1), (3,)), ((3,), (3, 1))], ids=str)
def test_a_column_beside_a_vector_is_not_a_table_of_losses(shapes, wrap):
    logits, targets = (wrap(np.ones(shape)) for shape in shapes)
    with pytest.raises(ValueError, match="targets must broadcast to the shape"):
        fa.sigmoid_cross_entropy(logits, targets)


@pytest.mark.parametrize("size", [5, 70_000])
@pytest.mark.parametrize("kind", [bool, np.uint8, np.int64])
def test_whole_targets_keep_the_dtype_of_the_logits(size, kind, dtype, rng):
    logits, targets = rng.normal(size=size).astype(dtype), rng.integers(2, size=size).astype(kind)
    expected = fa.sigmoid_cross_entropy.with_grad(logits, targets.astype(dtype))
    got = fa.sigmoid_cross_entropy.with_grad(logits, targets)
    assert got[0].dtype == dtype
    assert np.array_equal(got, expected)
