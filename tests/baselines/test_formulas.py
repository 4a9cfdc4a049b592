"""The baselines compute what fastact does, on ordinary inputs."""

import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fastact as fa
from fastact import baselines
from fastact.baselines import _special, smooth
from fastact.speed.inputs import SMOOTH_SET, arguments, labels_for, method, normal
from tests.reference import FORMULAS

NAMES = list(fa.catalog)
ALL_FORMS = ("derivative", "backward", "backward_from_output", "with_grad")
FORMS = [
    (name, form)
    for name in NAMES
    for form in ("value", *(form for form in ALL_FORMS if hasattr(fa.catalog[name], form)))
]
VARIANTS = [
    (name, variant) for name in NAMES if name in FORMULAS for variant in FORMULAS[name].variants
]


@pytest.fixture(params=[True, False], ids=["with_avx512", "without"])
def _either_numpy(request, monkeypatch):
    monkeypatch.setattr(_special, "VECTORISED", request.param)


def parts(result):
    return result if isinstance(result, tuple) else (result,)


def assert_close(result, expected):
    for part, expected_part in zip(parts(result), parts(expected), strict=True):
        tolerance = 200 * np.finfo(expected_part.dtype).eps
        np.testing.assert_allclose(part, expected_part, tolerance, tolerance, strict=True)


def assert_same_form(activation, form, *operands, **keywords):
    result = method(baselines.get(activation), form)(*operands, **keywords)
    assert_close(result, method(activation, form)(*operands, **keywords))


@pytest.mark.usefixtures("_either_numpy")
@pytest.mark.parametrize("name", NAMES)
def test_agrees_and_leaves_its_operands_alone(name, full_dtype):
    # Short and long arrays, and short and long rows, take different routes.
    for shape in ((3, 6), (20, 26), (200, 42)):
        for form in (form for entry, form in FORMS if entry == name):
            operands, keywords = arguments(fa.catalog[name], form, normal(shape, full_dtype))
            for operand in operands:
                operand.flags.writeable = False
            assert_same_form(fa.catalog[name], form, *operands, **keywords)


@pytest.mark.usefixtures("_either_numpy")
@pytest.mark.parametrize("name", SMOOTH_SET[1:-1])
def test_right_to_the_dtypes_absolute_precision(name, full_dtype):
    x = np.linspace(-12, 12, 9001, dtype=full_dtype)
    error = np.abs(baselines.get(name)(x) - fa.catalog[name](x.astype(np.float64)))
    assert (error <= 4 * np.finfo(full_dtype).eps * np.maximum(1, np.abs(x))).all()


@pytest.mark.parametrize(
    ("name", "variant"), [(name, {}) for name in NAMES if name in FORMULAS] + VARIANTS
)
def test_second_derivative_is_the_slope_of_the_first(name, variant):
    activation = fa.catalog[name].with_params(**variant)
    x, step = normal((300,), np.float64), 1e-6
    expected = (activation.derivative(x + step) - activation.derivative(x - step)) / (2 * step)
    result = baselines.get(activation).second_derivative(x)
    np.testing.assert_allclose(result, expected, 1e-6, 1e-8, strict=True)


@pytest.mark.parametrize("shape", [(), (6,), (5, 1)])
@pytest.mark.parametrize("name", [name for name in FORMULAS if fa.catalog[name].learnable])
def test_param_grads(name, shape):
    x, dy = normal((4, 5, 6), np.float64), normal((4, 5, 6), np.float64, seed=1)
    (parameter,) = fa.catalog[name].learnable
    given = {parameter: np.random.default_rng(0).uniform(0.3, 2, shape)}
    result = baselines.get(name).param_grads(x, dy, **given)
    assert_close(result[parameter], fa.catalog[name].param_grads(x, dy, **given)[parameter])


@pytest.mark.parametrize(("name", "form"), FORMS)
def test_out_may_be_new_or_any_operand(name, form):
    formula = method(baselines.get(name), form)
    operands, keywords = arguments(fa.catalog[name], form, normal((20, 26)))
    expected = formula(*operands, **keywords)
    for reused in (None, *range(len(operands))):
        copies = [operand.copy() for operand in operands]
        outs = [np.empty_like(part) for part in parts(expected)]
        if reused is not None:
            if (copies[reused].shape, copies[reused].dtype) != (outs[-1].shape, outs[-1].dtype):
                continue
            outs[-1] = copies[reused]
        out = tuple(outs) if isinstance(expected, tuple) else outs[0]
        result = formula(*copies, **keywords, out=out)
        assert all(part is given for part, given in zip(parts(result), outs, strict=True))
        assert_close(result, expected)


@pytest.mark.parametrize("form", ["value", "derivative", "backward"])
@pytest.mark.parametrize("spell", [float, np.float64, lambda value: np.full(26, value)])
@pytest.mark.parametrize(("name", "variant"), VARIANTS)
def test_follows_bound_parameters(name, variant, spell, form):
    activation = fa.catalog[name].with_params(**{k: spell(v) for k, v in variant.items()})
    assert_same_form(activation, form, *arguments(activation, form, normal((20, 26)))[0])


@given(st.sampled_from([name for name in NAMES if name in FORMULAS]), st.integers(0, 2**32))
def test_wide_inputs_neither_overflow_nor_warn(name, seed):
    x = normal((64 if seed % 2 else 5000,), seed=seed) * (5 if name == "exponential" else 100)
    assert_same_form(fa.catalog[name], "value", x)
    assert_same_form(fa.catalog[name], "derivative", x)


@pytest.mark.parametrize("name", ["softmax", "log_softmax"])
@pytest.mark.parametrize("mask", [np.arange(6) % 3 > 0, np.linspace(-3, 0, 6, dtype=np.float32)])
def test_scale_and_mask(name, mask):
    activation = fa.catalog[name].with_params(scale=0.5, mask=mask)
    x, dy = normal((5, 6)), normal((5, 6), seed=1)
    assert_same_form(activation, "value", x)
    assert_same_form(activation, "backward", x, dy)
    assert_same_form(activation, "backward_from_output", activation(x), dy)


@pytest.mark.parametrize("name", [name for name in NAMES if fa.catalog[name].kind == "rowwise"])
def test_leading_axis(name):
    x = normal((6, 5, 4))
    operands = (x, labels_for(x, 0)) if name == "softmax_cross_entropy" else (x,)
    activation = fa.catalog[name].with_params(axis=0)
    assert_same_form(activation, "value", *operands)
    assert_same_form(activation, "backward", *operands, normal(activation(*operands).shape))


def test_ignored_labels():
    x, labels = normal((4, 3)), np.array([2, -100, 0, 1])
    for form in ("value", "with_grad"):
        assert_same_form(fa.softmax_cross_entropy, form, x, labels, ignore_index=-100)


@pytest.mark.parametrize("name", NAMES)
def test_has_no_form_that_the_activation_lacks(name):
    for form in ALL_FORMS:
        assert hasattr(baselines.get(name), form) == hasattr(fa.catalog[name], form)


def test_pickles_with_its_parameters():
    baseline = pickle.loads(pickle.dumps(baselines.get(fa.leaky_relu.with_params(alpha=0.5))))
    assert baseline(np.array([-2.0, 3.0])).tolist() == [-1, 3]


def test_gelu_needs_no_scipy(monkeypatch, full_dtype):
    monkeypatch.setattr(smooth, "_scipy_cdf", lambda: None)
    for form in ("value", "derivative"):
        assert_same_form(fa.gelu, form, normal((16,), full_dtype))


def test_a_defined_activation_gets_its_own_formula(full_dtype):
    x, dy = normal((20, 6), full_dtype), normal((20, 6), full_dtype, seed=1)
    activation = fa.define("b * x + sin(a * x) ** 2 / a", name="relu", a=np.arange(1, 7) / 4, b=2)
    for form in ("value", "derivative"):
        assert_same_form(activation, form, x)
    assert_same_form(activation, "backward", x, dy)
    expected = activation.param_grads(x, dy)
    for name, gradient in baselines.get(activation).param_grads(x, dy).items():
        assert_close(gradient, expected.pop(name))
    assert not expected


@pytest.mark.parametrize("size", [16, 5000])
def test_erf_in_a_defined_activation(size, full_dtype):
    assert_same_form(fa.define("erf(x)"), "value", normal((size,), full_dtype))


@pytest.mark.parametrize("soft", [False, True])
@pytest.mark.parametrize("smoothing", [0, 0.1])
@pytest.mark.parametrize("weight", [None, np.arange(1.0, 6.0)])
def test_targets_smoothing_and_class_weights(soft, smoothing, weight):
    x = normal((4, 5, 3))
    targets = fa.softmax(normal(x.shape, seed=1), axis=1) if soft else labels_for(x, 1)
    loss = fa.softmax_cross_entropy.with_params(
        axis=1, label_smoothing=smoothing, weight=weight, ignore_index=None if soft else 2
    )
    for form in ("value", "with_grad"):
        assert_same_form(loss, form, x, targets)


def test_a_weight_for_the_positive_targets():
    loss, x = fa.sigmoid_cross_entropy.with_params(pos_weight=2.5), normal((50,))
    assert_same_form(loss, "with_grad", x, fa.sigmoid(x[::-1]))


def test_logsumexp_with_weights_signs_and_a_mask():
    x, b = normal((4, 6), np.float64), normal((6,), np.float64, seed=1)
    activation = fa.logsumexp.with_params(axis=-1, b=b, return_sign=True, mask=np.arange(6) > 0)
    assert_same_form(activation, "value", x)
    assert_same_form(activation, "backward", x, x[:, 0])


@pytest.mark.parametrize("name", ["layer_norm", "rms_norm"])
def test_norms_with_their_parameters(name):
    x, dy = normal((2, 4, 70), np.float64)
    rows = dict(zip(fa.catalog[name].learnable, normal((2, 70), np.float64, seed=1), strict=False))
    norm = fa.catalog[name].with_params(eps=0.1, **rows)
    assert_same_form(norm, "value", x)
    assert_same_form(norm, "backward", x, dy)
    for parameter, expected in norm.param_grads(x, dy).items():
        assert_close(baselines.get(norm).param_grads(x, dy)[parameter], expected)
