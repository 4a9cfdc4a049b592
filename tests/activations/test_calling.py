"""Parameters, `out=`, `where=`, scalars and the raw ufuncs."""

import numpy as np
import pytest

import fastact as fa
from tests import samples, ulp
from tests.forms import ELEMENTWISE, PARAMETRIC, POINTWISE, forms_of
from tests.reference import FORMULAS


@pytest.mark.parametrize("name", PARAMETRIC)
def test_parameters_by_position_by_keyword_or_bound(name, rng):
    params = FORMULAS[name].defaults | FORMULAS[name].variants[0]
    operands = list(rng.normal(0, 3, (2, 50)))
    assert not np.array_equal(fa.get(name)(operands[0], **params), fa.get(name)(operands[0]))
    for form, bound in zip(forms_of(name), forms_of(name, **params), strict=True):
        (by_keyword,) = form(operands, **params)
        ulp.assert_same_bits(form.function(*operands[: form.inputs], *params.values()), by_keyword)
        ulp.assert_same_bits(bound(operands)[0], by_keyword)
        ulp.assert_same_bits(bound(operands, **FORMULAS[name].defaults)[0], form(operands)[0])


@pytest.mark.parametrize("shape", [(35,), (4, 1), (3, 1, 1), (3, 4, 35), (2, 1, 1, 35)])
@pytest.mark.parametrize("name", PARAMETRIC)
def test_an_array_parameter_gives_each_element_its_own_scalar_result(name, shape, isa, rng):
    formula = FORMULAS[name]
    choices = [formula.defaults | changed for changed in ({}, *formula.variants)]
    chosen = rng.integers(len(choices), size=shape)
    for dtype in ulp.DTYPES:
        operands = list(samples.mixed((2, 3, 4, 35), dtype, rng))
        arrays = {key: np.array([c[key] for c in choices])[chosen] for key in formula.defaults}
        for form in forms_of(name):
            each = [ulp.bits(form(operands, **params)[0]) for params in choices]
            got = ulp.bits(form(operands, **arrays)[0])
            assert np.array_equal(got, np.choose(chosen, each)), (str(form), dtype)


@pytest.mark.parametrize("name", POINTWISE)
def test_out_is_filled_and_returned(name, rng):
    operands = list(rng.normal(size=(3, 20)))
    for form in forms_of(name):
        outs, expected = list(np.empty((form.outputs, 20))), form(operands)
        assert all(a is b for a, b in zip(form(operands, outs), outs, strict=True))
        ulp.assert_same_bits(outs, expected)
        ulp.assert_same_bits(form(operands, out=None), expected)
        ulp.assert_same_bits(form(operands, out=tuple(outs)), expected)


@pytest.mark.parametrize("name", POINTWISE)
def test_where_leaves_the_rest_of_out_alone(name, rng):
    operands, chosen = list(rng.normal(size=(3, 90))), rng.random(90) < 0.7
    for form in forms_of(name):
        got = form(operands, list(np.full((form.outputs, 90), 7.0)), where=chosen)
        ulp.assert_same_bits(got, np.where(chosen, form(operands), 7.0))


@pytest.mark.parametrize("share", [0, 0.0005, 0.5, 1])
def test_where_with_any_layout_and_overlap(share, dtype, isa, rng):
    x = samples.ordinary((9, 2100), dtype, rng)
    masks = rng.random((2, *x.shape)) < share
    for chosen in (masks[0], np.asfortranarray(masks[1]), masks[0, 0], masks[0, :, :1]):
        for out in (np.ones_like(x), np.ones_like(x, order="F"), np.ones((9, 4200), dtype)[:, ::2]):
            fa.elu(x, 0.3, out=out, where=chosen)
            ulp.assert_same_bits(out, np.where(chosen, fa.elu(x, 0.3), np.ones_like(x)))
    expected = np.where(masks[0, 1:], fa.gelu(x[:-1]), x[1:])
    ulp.assert_same_bits(fa.gelu(x[:-1], out=x[1:], where=masks[0, 1:]), expected)


@pytest.mark.parametrize("shape", [(70, 300), (9, 128, 5), (515, 8)], ids=str)
def test_operands_in_crossing_orders(shape, dtype, isa, rng):
    x, dy = samples.ordinary((2, *shape), dtype, rng)
    slopes = rng.random(shape[-1])
    expected = fa.elu.backward(x, dy, slopes)
    for orders in ("FCC", "CFC", "CCF", "FFC"):
        a, b, out = (np.array(v, order=order) for v, order in zip((x, dy, x), orders, strict=True))
        ulp.assert_same_bits(fa.elu.backward(a, b, slopes, out=out), expected)


@pytest.mark.parametrize("name", POINTWISE)
def test_scalars_lists_and_empty_arrays_behave_as_with_tanh(name):
    inputs = [0.5, 2, True, np.array(0.5), [0.5, 2], ((1, 2), (3, 4)), [], np.empty((0, 3))]
    for form in forms_of(name):
        for x in inputs:
            like = np.tanh(np.asarray(x, float))
            flat = form([np.ravel(x).astype(float)] * 3)
            for got, expected in zip(form([x] * 3), flat, strict=True):
                assert (type(got), got.shape) == (type(like), like.shape)
                ulp.assert_same_bits(got.ravel(), expected)


def test_the_result_keeps_the_order_and_the_subclass_of_the_input():
    class Tagged(np.ndarray):
        pass

    x = np.ones((3, 4, 5), np.float32)
    for arranged in (x, x.T, x.transpose(1, 0, 2), x[::-1, :, ::2], x.view(Tagged)):
        got, like = fa.gelu(arranged), np.tanh(arranged)
        assert (type(got), got.strides) == (type(like), like.strides)


def test_inputs_broadcast_to_a_larger_out():
    assert fa.relu(np.array([-1.0, 2.0]), out=np.empty((2, 2))).tolist() == [[0, 2], [0, 2]]


def test_the_result_is_never_the_input():
    x = np.ones(3)
    assert not np.shares_memory(fa.linear(x), x)
    assert not np.shares_memory(fa.linear.backward(x, x), x)


@pytest.mark.parametrize("name", ELEMENTWISE)
def test_the_raw_ufunc(name, dtype, rng):
    f, x = fa.get(name), samples.ordinary(20, dtype, rng)
    assert isinstance(f.ufunc, np.ufunc)
    ulp.assert_same_bits(f.ufunc(x, *f.defaults.values()), f(x))


@pytest.mark.parametrize("size", [50, 300_000])
def test_accumulate_and_reduce_see_their_own_earlier_results(size, rng, set_threads):
    set_threads(2)
    x = np.ones(size)
    x[:50] = rng.uniform(0.9, 1.1, 50)
    # For a positive gate, reglu is a product.
    ulp.assert_same_bits(fa.reglu.ufunc.accumulate(x), np.multiply.accumulate(x))
    ulp.assert_same_bits(fa.reglu.ufunc.reduce(x), np.multiply.accumulate(x)[-1])


def test_at_applies_once_per_index():
    x = np.array([2.0, 3.0])
    fa.squared_relu.ufunc.at(x, [0, 0, 1])
    assert x.tolist() == [16, 9]


def test_rrelu_samples_slopes_for_prelu():
    slopes = fa.rrelu.sample((100, 100), np.random.default_rng(1))
    assert slopes.shape == (100, 100)
    assert 1 / 8 <= slopes.min() < 0.126
    assert 0.332 < slopes.max() <= 1 / 3
    assert slopes.mean() == pytest.approx(-fa.rrelu(-1.0), abs=0.003)
    np.testing.assert_array_equal(slopes, fa.rrelu.sample((100, 100), np.random.default_rng(1)))
    bound = fa.rrelu.with_params(lower=0.5, upper=0.6).sample(100, np.random.default_rng(1))
    assert ((bound >= 0.5) & (bound <= 0.6)).all()
