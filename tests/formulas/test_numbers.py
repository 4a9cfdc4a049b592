"""What defined activations compute, against mpmath."""

from functools import cache, partial

import mpmath as mp
import numpy as np
import pytest

import fastact as fa
from benchmarks.peers import published
from tests.formulas import oracle
from tests.ulp import assert_same_bits, assert_within, cast, eps, ulp_error

INF, NAN = np.inf, np.nan
WITH_PARAMETERS = [f for f in fa.catalog.values() if f.kind == "elementwise" and f.defaults]
METHODS = {
    "__call__": (0, 0, 0),
    "derivative": (1, 0, 0),
    "second_derivative": (2, 0, 0),
    "_d_x_a": (1, 1, 0),
    "_d_a_b": (0, 1, 1),
    "_d_b_b": (0, 0, 2),
}


@cache
def whole_range(dtype):
    rng, info = np.random.default_rng(0), np.finfo(dtype)
    patterns = rng.integers(256, size=200 * dtype.itemsize, dtype=np.uint8).view(dtype)
    parts = [rng.normal(0, 2, 150), rng.normal(1, 0.2, 100), rng.uniform(-1, 1, 50) * info.maxexp]
    tiny = [info.smallest_subnormal, info.smallest_normal / 3, info.max]
    return cast(np.concatenate([patterns[np.isfinite(patterns)], *parts, tiny]), dtype)


def real(value):
    return mp.nan if isinstance(value, mp.mpc) else value


STEPS = {
    "log(x)": mp.log,
    "log1p(x)": mp.log1p,
    "expm1(x)": lambda x: mp.expm1(max(min(x, 1000), -1000)),
    "cos(x)": mp.cos,
    "erf(x)": lambda x: mp.erf(max(min(x, 30), -30)),
    "1.375 ** x": lambda x: mp.mpf(1.375) ** max(min(x, 5000), -5000),
    **{f"x ** {y}": lambda x, y=y: x**y for y in (3, 4, 5, 101, -1, -2, -3, -2000)},
    **{f"x ** {y}": lambda x, y=y: x**y for y in (0.5, 1.5, -0.5, -1.5, 0.25, 250.5)},
}


@cache
def exact_step(formula, dtype):
    with mp.workdps(40):
        return [real(STEPS[formula](mp.mpf(float(x)))) for x in whole_range(dtype)]


@pytest.mark.parametrize("formula", STEPS)
def test_each_step_is_within_4_ulp_over_the_whole_range(formula, full_dtype, isa):
    x = whole_range(full_dtype)
    assert_within(ulp_error(fa.define(formula)(x), exact_step(formula, full_dtype)), 4, x=x)


def test_the_slope_of_erf_keeps_its_tail(full_dtype, isa):
    x = np.linspace(0, 28, 300, dtype=full_dtype)
    with mp.workdps(40):
        expected = [2 / mp.sqrt(mp.pi) * mp.exp(-(mp.mpf(float(value)) ** 2)) for value in x]
    assert_within(ulp_error(fa.define("erf(x)").derivative(x), expected), 4, x=x)


def test_special_values_are_numpys(full_dtype, isa):
    x = np.array([0, -0.0, 1, -1, -2, 0.5, INF, -INF, NAN], full_dtype)
    with np.errstate(all="ignore"):
        for function in (np.log, np.log1p, np.expm1, np.sqrt, np.sign, np.cos):
            np.testing.assert_allclose(fa.define(function)(x), function(x), rtol=1e-6)
        y = np.array([0, 1, 2, 3, -3, 0.25, -0.25, 1e30, INF, -INF], full_dtype)[:, None]
        got = fa.define(lambda x, y=INF: x**y)(x[:-1], y)
        np.testing.assert_allclose(got, np.power(*np.broadcast_arrays(x[:-1], y)), rtol=1e-6)
    assert fa.define("erf(x)")(x[-3:-1]).tolist() == [1, -1]


def test_arithmetic_has_numpys_bits(full_dtype, isa, rng):
    def formula(x, a=0.3):
        return (a * x**2 + 0.1) * x / np.sqrt(x**2 + 3) - (x * 0.7 + a) / 3 + np.maximum(x, a) / 4

    x = rng.normal(0, 3, 5000).astype(full_dtype)
    assert_same_bits(fa.define(formula)(x), formula(x))


@cache
def random_case(seed):
    rng = np.random.default_rng(seed)
    text = f"{oracle.random_formula(rng, 2 + seed % 3)} + (a - b) * x"
    points = np.column_stack([rng.normal(0, 1.5, 5), *rng.uniform(0.3, 1.5, (2, 5))])
    points = points.astype(np.float32)
    orders = [*METHODS.values(), (0, 1, 0), (0, 0, 1)]
    expected = {order: oracle.exact(oracle.function_of(text), points, order) for order in orders}
    return fa.define(text, a=1, b=1), points, expected


def test_random_formulas_and_all_their_derivatives(full_dtype, isa):
    for seed in range(60):
        f, points, expected = random_case(seed)
        x, a, b = points.T.astype(full_dtype)
        tolerance = 1000 * eps(full_dtype)
        close = partial(np.testing.assert_allclose, rtol=tolerance, atol=tolerance, err_msg=repr(f))
        for method, order in METHODS.items():
            got = getattr(f, method)(x, a, b)
            close(got, expected[order])
            assert_same_bits(getattr(f, method)(x, a[0], b[0])[0], got[0], repr(f))
        dy = np.full_like(x, 3)
        close(f.backward(x, dy, a, b), 3 * expected[1, 0, 0])
        close(f.param_grads(x, dy, a, b)["a"], 3 * expected[0, 1, 0])
        close(f.param_grads(x, dy, a, b)["b"], 3 * expected[0, 0, 1])


@cache
def published_case(name):
    x = np.random.default_rng(1).normal(0, 3, 24).astype(np.float32)
    formula = partial(published.PUBLISHED[name], oracle.MPMATH)
    return published.defined(name), x, [oracle.exact(formula, x[:, None], (n,)) for n in range(3)]


@pytest.mark.parametrize("name", published.PUBLISHED)
def test_published_activations(name, full_dtype, isa):
    f, x, expected = published_case(name)
    tolerance = 50 * eps(full_dtype)
    for form, values in zip((f, f.derivative, f.second_derivative), expected, strict=True):
        np.testing.assert_allclose(form(x.astype(full_dtype)), values, tolerance, tolerance)
        assert np.isnan(form(full_dtype.type(NAN)))
        assert np.isfinite(form(np.array([-1e4, -750, -100, 100, 750, 1e4], full_dtype))).all()


@pytest.mark.parametrize("built_in", WITH_PARAMETERS, ids=lambda f: f.name)
def test_a_built_in_keeps_its_bits_and_gains_every_gradient(built_in, rng):
    f, x = fa.define(built_in), rng.normal(0, 2, 300)
    values = {name: 0.4 + k / 2 for k, name in enumerate(built_in.defaults)}
    for name, value in values.items():
        for given in (values, values | {name: np.full_like(x, value)}):
            assert_same_bits(f(x, **given), built_in(x, **given))
            assert_same_bits(f.derivative(x, **given), built_in.derivative(x, **given))

        def difference(form, name=name, value=value):
            above, below = (form(x, **values | {name: value + step}) for step in (1e-7, -1e-7))
            return (above - below) / 2e-7

        gradient = f.param_grads(x, np.ones_like(x), **given)[name]
        np.testing.assert_allclose(gradient, difference(built_in), atol=1e-6)
        mixed = getattr(f, f"_d_x_{name}")(x, **values)
        np.testing.assert_allclose(mixed, difference(built_in.derivative), atol=1e-6)


def test_a_built_in_may_take_x_as_its_parameter(rng):
    x = rng.uniform(1, 2, 3000)
    assert_same_bits(fa.define("swish(a, x)", a=0.5)(x), fa.swish(0.5, x))
    assert_same_bits(fa.define("hard_tanh(x * x, 1.5, x + 1)")(x), np.clip(x * x, 1.5, x + 1))


@pytest.mark.parametrize(
    ("formula", "x", "value", "slope"),
    [
        ("x * tanh(exp(x))", 100, 100, 1),
        ("x * tanh(exp(x))", 1000, 1000, 1),
        ("x * tanh(exp(x))", INF, INF, 1),
        ("x * tanh(exp(x))", -INF, 0, 0),
        ("x / (1 + exp(-x))", -1000, 0, 0),
        ("tanh(exp(x) / x)", 1000, 1, 0),
        ("where(x > 0, sqrt(x), x)", -4, -4, 1),
        ("where(x < 1, exp(x), x)", 1000, 1000, 1),
        ("sqrt(relu(x))", -1, 0, 0),
        ("x * log(x)", 0, 0, -INF),
        ("x * log(x - 1)", 0, NAN, NAN),
        ("maximum(x, 0)", 0, 0, 0.5),
        ("maximum(0, x)", 0, 0, 0.5),
        ("maximum(x, x / 4)", 0, 0, 0.625),
        ("maximum(0, x) + minimum(0, expm1(x))", 0, 0, 1),
        ("maximum(x, 0) + log1p(exp(-abs(x))) - log1p(exp(0 * x))", 0, 0, 0.5),
        ("clip(x, 0, inf)", 0, 0, 0),
        ("clip(x, 0, inf)", INF, INF, 1),
        ("clip(x, -inf, 0)", -INF, -INF, 1),
        ("clip(x, 2, 1)", 1.5, 1, 0),
        ("clip(x, -1, 1)", NAN, NAN, NAN),
        ("clip(x, -1, 1)", 1, 1, 0),
        ("abs(x)", 0, 0, 0),
        ("where(~(x > 0), 1, 2)", 0, 1, 0),
        ("where(x > 0, 1, 2)", NAN, NAN, NAN),
        ("x ** 0", NAN, NAN, NAN),
        ("2 * x", NAN, NAN, NAN),
    ],
)
def test_limits_kinks_and_branches_not_taken(formula, x, value, slope, full_dtype, isa):
    f, x = fa.define(formula), np.array([1.5, x], full_dtype)
    with np.errstate(all="raise"):
        got = f(x)[1], f.derivative(x)[1], f.backward(x, np.ones_like(x))[1]
    np.testing.assert_array_equal(got, [value, slope, slope])


@pytest.mark.parametrize("name", ["swish", "softplus", "celu", "hard_sigmoid"])
def test_a_computed_parameter_of_nan_reaches_the_value(name):
    assert np.isnan(fa.define(f"{name}(x, sqrt(a))", a=-1)([-2, 0, 3])).all()


@pytest.mark.parametrize("name", ["squareplus", "hard_shrink", "soft_shrink"])
def test_a_computed_parameter_with_no_meaning_gives_nan(name, isa):
    f, x = fa.define(f"{name}(x, a - 1)", a=3), np.array([-2, -0.5, 0, 3])
    assert_same_bits(f(x), fa.get(name)(x, 2))
    for form in (f, f.derivative, f.second_derivative):
        assert np.isnan(form(x, 0)).all()
        assert np.isnan(form(x, [0, 3, 0, 3])).tolist() == [True, False, True, False]


@pytest.mark.parametrize(
    ("formula", "x", "value"),
    [
        ("exp(x) * sigmoid(-x)", 1000, NAN),
        ("sin(x) * (1 / x)", 0, NAN),
        ("x * x**-1", 0, NAN),
        ("x**2 / 2 * exp(-x)", INF, 0),
        ("(x < 0) * expm1(x) + (x >= 0) * x", 1000, 1000),
    ],
)
def test_zero_times_infinity_is_zero_only_where_that_is_the_limit(formula, x, value, full_dtype):
    np.testing.assert_equal(fa.define(formula)(np.array([x], full_dtype)), [value])


def test_a_shared_parameter_follows_the_stricter_rule():
    for formula in ("celu(x, a) + elu(x, a)", "elu(x, a) + celu(x, a)"):
        with pytest.raises(ValueError, match="a must be finite and not 0"):
            fa.define(formula, a=1.0)(1.0, a=0)


def test_a_flat_piece_stops_any_dy():
    assert fa.define("maximum(x, 0)").backward([-1.0, -1.0], [INF, NAN]).tolist() == [0, 0]


def test_nan_in_an_array_parameter_gives_nan():
    f = fa.define("where(x > a, x, b)", a=0, b=0)
    for form in (f, f.derivative, f.second_derivative):
        assert np.isnan(form(1.0, [NAN, 0, 0], [0, NAN, 0])).tolist() == [True, True, False]


@pytest.mark.parametrize("size", [1, 1000, 2500])
def test_a_bias_gives_the_bits_of_adding_it_first(size, full_dtype, isa, rng):
    x = rng.normal(0, 2, (3, 2500)).astype(full_dtype)[:, : max(size, 999)]
    bias = rng.normal(0, 1, size).astype(full_dtype)
    for built_in in (f for f in fa.catalog.values() if f.kind == "elementwise"):
        f = fa.define(f"{built_in.name}(bias + x)", bias=bias)
        for method in ("__call__", "derivative", "second_derivative"):
            got, expected = getattr(f, method)(x), getattr(built_in, method)(x + bias)
            np.testing.assert_array_equal(got, expected, built_in.name)
