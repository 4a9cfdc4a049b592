"""Values and gradients against mpmath, under the promised bounds."""

import functools
import os
from dataclasses import dataclass

import mpmath
import numpy as np
import pytest

import fastact as fa
from tests import ulp
from tests.backends import Driver, using_isa
from tests.reference_rows import FROM_OUTPUT, ROW_FORMULAS
from tests.rowwise.forms import NAMES, REDUCTIONS

# Each side of every change of method: riffled, transposed, along the row, several tiles.
LENGTHS = (1, 2, 3, 5, 8, 13, 16, 21, 25, 100, 128, 1024, 1025, 9000)
DISTINCT = 12
ISAS = fa.info().available_isas
# A back end and the command of tests/native/driver.c, to check in place of this machine's.
DRIVER = os.environ.get("ROW_DRIVER", "").split()


@pytest.fixture(autouse=True)
def _precision():
    with mpmath.workdps(40):
        yield


def numbers(values):
    return [mpmath.mpf(float(value)) for value in values]


def of_rows(rows):
    return ulp.Exact.of(np.array(rows, object))


def spread(exact, picks):
    """From one number for each distinct entry to one for each entry."""
    if exact.nearest.shape[1] == 1:
        return exact
    return ulp.Exact(exact.nearest[:, picks], exact.rest[:, picks])


@dataclass
class Rows:
    """Rows that take their entries from a few distinct ones, as `picks` says."""

    z: np.ndarray
    dy: np.ndarray
    picks: np.ndarray
    places: np.ndarray

    def __post_init__(self):
        self.counts = np.bincount(self.picks).tolist()

    def labels(self, name):
        return [self.places] if name == "softmax_cross_entropy" else []

    def formula(self, function, name, first, *others):
        """The function's list for each row."""
        labels = [self.picks[places].tolist() for places in self.labels(name)]
        columns = zip(*(map(numbers, other) for other in others), *labels, strict=True)
        return [function(numbers(row), self.counts, *next(columns, ())) for row in first]


def hard_entries(count, dtype, rng):
    """Rows of ordinary and wide spreads, large offsets, ties, sure winners and -inf."""
    depth = 740 if dtype == np.float64 else 104
    noise = functools.partial(rng.normal, size=count)
    rows = [noise(0, spread) for spread in (1e-4, 0.2, 0.5, 1, 2, 2, 8, 30, depth / 2)]
    rows += [noise(offset, 3) for offset in (-50, 90, 250, -262, 1530, -4e4)]
    rows += [noise(0, 1).round(), np.zeros(count), np.where(noise() > 0, -np.inf, noise())]
    for gap in (2.1, 4.1, 8.1, 16.2, 32.3, 64.4, depth * 0.83, depth * 0.93, depth * 1.04):
        rows += [noise(-gap, spread) for spread in (1e-3, 2)]
        rows[-1][0], rows[-2][0] = rng.uniform(0, 0.5, 2)
    rows[17][0] = 0
    return ulp.cast(rows, dtype)


@functools.cache
def hard_rows(length, dtype):
    rng = np.random.default_rng(length)
    count = min(length, DISTINCT)
    # The first distinct entry, which is often the winner, occurs once.
    picks = rng.permutation(np.r_[:count, rng.integers(1, max(count, 2), length - count)])
    z = hard_entries(count, dtype, rng)
    once = np.flatnonzero(np.bincount(picks)[picks] == 1)
    return Rows(z, ulp.cast(rng.normal(size=z.shape), dtype), picks, rng.choice(once, len(z)))


def value_check(name, rows):
    """Return a test of the value on the rows."""
    dtype = rows.z.dtype
    exact = of_rows(rows.formula(ROW_FORMULAS[name].value, name, rows.z))
    z = ulp.cast(rows.z, float)
    top = z.max(1, keepdims=True)
    runner_up = np.where(z < top, z, -np.inf).max(1, keepdims=True)
    gap = np.where((z == top) & np.isfinite(runner_up), top - runner_up, 0)
    arithmetic = ulp.arithmetic_dtype(dtype)
    slack, limit = 0.0, 1
    if ROW_FORMULAS[name].sizes:
        sizes = of_rows(rows.formula(ROW_FORMULAS[name].sizes, name, rows.z)).nearest
        slack = 4 * ulp.eps(arithmetic) * np.nan_to_num(sizes[:, rows.picks])
        limit = 0.5 * (dtype in ulp.HALF_DTYPES)
    elif name == "logsumexp":
        # The maximum plus a logarithm, which has log_softmax's bound.
        with np.errstate(invalid="ignore"):
            logarithm = np.nan_to_num(exact.nearest - top)
        slack = (8 + gap.max(1, keepdims=True)) * ulp.ulp(logarithm, arithmetic)
        limit = 0.5
    elif name == "sparsemax":
        slack = 2 * ulp.eps(arithmetic)
    elif dtype not in ulp.HALF_DTYPES:
        limit = 8 + (top - z if name == "softmax" else gap)[:, rows.picks]
        if name == "softmax_cross_entropy":
            limit = np.take_along_axis(limit, rows.places[:, None], 1)
    exact = spread(exact, rows.picks)
    limit = np.where(np.isinf(limit), 0, limit)

    def check(got):
        got = got.reshape(exact.nearest.shape)
        assert got.dtype == dtype
        errors = np.where(got == exact.nearest, 0, ulp.ulp_error(got, exact, slack=slack))
        ulp.assert_within(errors, limit, got=got, exact=exact.nearest, row=np.c_[: len(got)])

    return check


def gradient_check(function, name, rows, first, dy):
    """Return a test that a gradient is within 16·eps·Σ|terms|, and one rounding for half types."""
    terms = rows.formula(function, name, first, dy)
    exact = spread(of_rows([[mpmath.fsum(t) for t in row] for row in terms]), rows.picks)
    sizes = np.array([[float(mpmath.fsum(t, absolute=True)) for t in row] for row in terms])
    arithmetic = ulp.arithmetic_dtype(dy.dtype)
    # A subnormal probability is rounded before its products with dy and the sum of dy.
    factors = 1 + np.abs(ulp.cast(dy, float)) @ (rows.counts if dy.shape[1] > 1 else [1])
    lost = 2 * float(ulp.finfo(arithmetic).smallest_subnormal) * factors[:, None]
    slack = ulp.SUM_BOUND * ulp.eps(arithmetic) * sizes[:, rows.picks] + lost

    def check(got):
        assert got.dtype == dy.dtype
        limit = 0.5 if dy.dtype in ulp.HALF_DTYPES else 0
        errors = ulp.ulp_error(got, exact, slack=slack)
        ulp.assert_within(errors, limit, got=got, exact=exact.nearest, row=np.c_[: len(got)])

    return check


def on_every_route(function, arrays, check, orders="CF"):
    for order in orders:
        operands = [np.asarray(array, order=order) for array in arrays]
        if DRIVER:
            check(Driver(DRIVER[0], tuple(DRIVER[1:])).apply_to_rows(function, order, *operands))
            continue
        for name in ISAS:
            with using_isa(name):
                check(function(*operands, -1))


def check_value(name, rows, orders="CF"):
    arrays = [rows.z[:, rows.picks], *rows.labels(name)]
    on_every_route(fa.get(name), arrays, value_check(name, rows), orders)


def check_backward(name, rows, orders="CF"):
    dy = rows.dy[:, :1] if name in REDUCTIONS else rows.dy
    given = dy[:, 0] if name in REDUCTIONS else dy[:, rows.picks]
    check = gradient_check(ROW_FORMULAS[name].gradient, name, rows, rows.z, dy)
    arrays = [rows.z[:, rows.picks], *rows.labels(name), given]
    on_every_route(fa.get(name).backward, arrays, check, orders)


def test_every_row_wise_entry_has_a_formula():
    assert set(ROW_FORMULAS) == {name for name, f in fa.catalog.items() if f.kind == "rowwise"}
    assert set(FROM_OUTPUT) == {n for n in NAMES if hasattr(fa.get(n), "backward_from_output")}


@pytest.mark.parametrize("name", ROW_FORMULAS)
def test_the_gradient_formula_is_the_derivative_of_the_value(name, rng):
    formula, z, counts = ROW_FORMULAS[name], numbers(rng.normal(0, 0.6, 6)), [1] * 6
    label = [2] if name == "softmax_cross_entropy" else []
    dy = numbers(rng.normal(size=len(formula.value(z, counts, *label))))
    for k, terms in enumerate(formula.gradient(z, counts, dy, *label)):

        def along(entry, k=k):
            return mpmath.fdot(formula.value([*z[:k], entry, *z[k + 1 :]], counts, *label), dy)

        assert abs(mpmath.diff(along, z[k]) - mpmath.fsum(terms)) < 1e-30


@pytest.mark.parametrize("name", NAMES)
def test_values(name, dtype):
    for length in LENGTHS:
        check_value(name, hard_rows(length, dtype))


@pytest.mark.parametrize("name", NAMES)
def test_gradients(name, dtype):
    for length in (1, 3, 16, 100, 9000):
        check_backward(name, hard_rows(length, dtype))


@pytest.mark.parametrize("name", FROM_OUTPUT)
def test_gradients_from_the_output(name, dtype):
    for length in (1, 3, 16, 100, 9000):
        rows = hard_rows(length, dtype)
        firsts = np.unique(rows.picks, return_index=True)[1]
        y = fa.get(name)(rows.z[:, rows.picks])[:, firsts]
        check = gradient_check(FROM_OUTPUT[name], name, rows, y, rows.dy)
        arrays = [y[:, rows.picks], rows.dy[:, rows.picks]]
        on_every_route(fa.get(name).backward_from_output, arrays, check)


def test_with_grad(dtype):
    name = "softmax_cross_entropy"
    for length in (1, 3, 16, 100, 9000):
        rows = hard_rows(length, dtype)
        ones = np.ones_like(rows.dy[:, :1])
        checks = [
            value_check(name, rows),
            gradient_check(ROW_FORMULAS[name].gradient, name, rows, rows.z, ones),
        ]
        on_every_route(
            fa.softmax_cross_entropy.with_grad,
            [rows.z[:, rows.picks], rows.places],
            lambda both, checks=checks: [check(r) for check, r in zip(checks, both, strict=True)],
        )


def test_glu(isa, dtype, rng):
    z, dy = ulp.cast(rng.normal(0, 4, 70), dtype), ulp.cast(rng.normal(size=35), dtype)
    formula, limit = ROW_FORMULAS["glu"], 1 if dtype in ulp.HALF_DTYPES else 12
    gradient = [terms[0] for terms in formula.gradient(numbers(z), None, numbers(dy))]
    ulp.assert_within(ulp.ulp_error(fa.glu(z), formula.value(numbers(z), None)), min(limit, 6))
    ulp.assert_within(ulp.ulp_error(fa.glu.backward(z, dy), gradient), limit)


@pytest.mark.parametrize("shape", [(10**7,), (10**7 // 8, 8)], ids=["last axis", "leading axis"])
def test_ten_million_entries(shape, full_dtype):
    """All but one entry are equal, so every rounding errs the same way, and they weigh the most."""
    length, distinct = shape[0], np.array([0.3, -12.8], full_dtype)
    x, dy = np.full(shape, distinct[1]), np.full(shape, 0.1, full_dtype)
    x[0] = distinct[0]
    z, counts, step = numbers(distinct), [1, length - 1], numbers(dy.ravel()[:2])
    ends = [0, -1]
    for name in ISAS:
        with using_isa(name):
            for function, limit in [("softmax", [8, 21]), ("log_softmax", [21, 8])]:
                got = fa.get(function)(x, 0)[ends].reshape(2, -1)[:, -1]
                exact = ROW_FORMULAS[function].value(z, counts)
                ulp.assert_within(ulp.ulp_error(got, exact), limit, got=got)
            (exact,) = ROW_FORMULAS["logsumexp"].value(z, counts)
            assert abs(float(fa.logsumexp(x, 0).flat[0]) - exact) <= 4 * ulp.eps(x.dtype) * exact
            got = fa.log_softmax.backward(x, dy, 0)[ends].reshape(2, -1)[:, -1]
        gradient = ROW_FORMULAS["log_softmax"].gradient(z, counts, step)
        for ours, terms in zip(numbers(got), gradient, strict=True):
            bound = ulp.SUM_BOUND * ulp.eps(x.dtype) * mpmath.fsum(terms, absolute=True)
            assert abs(ours - mpmath.fsum(terms)) <= bound


@pytest.mark.parametrize("length", [4, 11, 77, 1024, 5000])
@pytest.mark.parametrize("spread", [0.5, 3, 30])
def test_many_random_rows_in_float32(length, spread, isa, rng):
    """Against float64, which the tests above hold to mpmath."""
    x = rng.normal(0, spread, (100_000 // length, length)).astype(np.float32)
    wide = x.astype(float)
    depth = wide.max(1, keepdims=True) - wide
    gap = np.where(depth == 0, np.partition(depth, 1)[:, 1:2], 0)
    ulp.assert_within(ulp.ulp_error(fa.softmax(x), fa.softmax(wide)), 8 + depth, depth=depth)
    ulp.assert_within(ulp.ulp_error(fa.log_softmax(x), fa.log_softmax(wide)), 8 + gap, gap=gap)
