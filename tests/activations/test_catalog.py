"""Names, properties, documentation and pickling of every entry."""

import copy
import inspect
import pickle
import pydoc

import numpy as np
import pytest

import fastact as fa
from tests import samples, ulp
from tests.forms import ELEMENTWISE, PARAMETRIC, forms_of, names_of
from tests.oracle import Case, Float64, cases
from tests.reference import FORMULAS, GATES

VALUES = [c for c in cases(variants=False) + cases(variants=True) if c.form == "value"]
METHODS = ("derivative", "backward", "backward_from_output", "param_grads", "with_grad")


def test_every_entry_has_a_formula():
    assert set(ELEMENTWISE) == set(FORMULAS)
    assert set(names_of("gated")) == set(GATES)
    assert names_of("loss") == ["sigmoid_cross_entropy"], "tests/rowwise/test_losses.py has these"
    assert set(names_of("elementwise", "gated", "rowwise", "loss")) == set(fa.catalog)


@pytest.mark.parametrize("name", ELEMENTWISE)
def test_an_entry_has_what_its_formula_has(name):
    f, formula = fa.catalog[name], FORMULAS[name]
    assert list(f.defaults.items()) == list(formula.defaults.items())
    assert set(f.aliases) >= set(formula.aliases)
    assert f.learnable == tuple(formula.param_grads)
    assert hasattr(f, "backward_from_output") == bool(formula.from_output)
    assert bool(formula.variants) == bool(formula.defaults)


@pytest.mark.parametrize("name", fa.catalog)
def test_names_and_aliases(name):
    f = fa.catalog[name]
    assert isinstance(f, fa.Activation)
    assert f.name == name
    assert name in repr(f)
    assert fa.get(f) is f
    for spelling in (name, *f.aliases):
        if spelling.isidentifier():
            assert getattr(fa, spelling) is f
        for separator in ("_", " ", "-", ""):
            assert fa.get(spelling.replace("_", separator).title()) is f


def test_get():
    assert fa.get("Leaky ReLU") is fa.leaky_relu
    assert fa.get("PReLU+") is fa.prelu_plus
    with pytest.raises(ValueError, match=r"sigmiod.*sigmoid"):
        fa.get("sigmiod")
    with pytest.raises(TypeError):
        fa.get(np.tanh)


def test_nothing_can_be_changed():
    for mapping in (fa.catalog, fa.elu.defaults):
        with pytest.raises(TypeError):
            mapping["alpha"] = 2
    for f in (fa.elu, fa.elu.with_params(alpha=2), fa.softmax, fa.swiglu):
        for attribute in ("name", "defaults", "range", "backward"):
            with pytest.raises(AttributeError):
                setattr(f, attribute, None)


def test_a_bound_array_is_a_frozen_copy():
    slopes = np.array([0.5, 2.0])
    f = fa.prelu.with_params(alpha=slopes)
    slopes[:] = 0
    with pytest.raises(ValueError, match="read-only"):
        f.defaults["alpha"][0] = 0
    assert f([-1, -1]).tolist() == pickle.loads(pickle.dumps(f))([-1, -1]).tolist() == [-0.5, -2]


def test_binding_again_keeps_the_other_parameters():
    f = fa.hard_tanh.with_params(lower=-2).with_params(upper=3)
    assert dict(f.defaults) == {"lower": -2, "upper": 3}
    assert dict(fa.hard_tanh.defaults) == {"lower": -1, "upper": 1}
    assert fa.get(f) is f


def curve(case):
    """The formula from -inf to inf, densely around its extremes."""
    turns = Case(case.name, "derivative", case.params).landmarks
    magnitudes = np.concatenate([np.arange(0, 10, 1e-3), np.logspace(1, 30, 300), [np.inf]])
    x = np.concatenate([magnitudes, -magnitudes, samples.neighbours(turns, np.dtype(float), 1)])
    y = case.evaluate(np.sort(x), Float64(np.float64))
    return y[~np.isnan(y)]


@pytest.mark.parametrize("case", VALUES, ids=str)
def test_range_is_tight(case):
    y = curve(case)
    extremes = np.array([y.min(), y.max()])
    extremes = np.where(np.abs(extremes) > 1e50, np.copysign(np.inf, extremes), extremes)
    stated = fa.get(case.name).with_params(**case.params).range
    np.testing.assert_allclose(stated, extremes, rtol=1e-5, atol=1e-50)


@pytest.mark.parametrize("case", VALUES, ids=str)
def test_monotonic(case):
    y = curve(case).clip(-1e300, 1e300)
    steps, noise = np.diff(y), 8 * ulp.ulp(y[1:], np.float64)
    one_way = (steps >= -noise).all() or (steps <= noise).all()
    assert fa.get(case.name).with_params(**case.params).monotonic == one_way


@pytest.mark.parametrize("case", VALUES, ids=str)
def test_zero_centered_means_odd(case):
    x = np.geomspace(0.011, 50, 200)
    right, left = case.evaluate(np.array([x, -x]), Float64(np.float64))
    odd = np.allclose(right, -left, rtol=1e-12, atol=0)
    assert fa.get(case.name).with_params(**case.params).zero_centered == odd


@pytest.mark.parametrize("name", fa.catalog)
def test_help_shows_the_entry_itself(name):
    f = fa.catalog[name]
    assert f.formula
    assert f.family
    assert isinstance(f.zero_centered, bool)
    assert [other.__doc__ for other in fa.catalog.values()].count(f.__doc__) == 1
    assert inspect.getdoc(f).splitlines()[0] in pydoc.render_doc(f, renderer=pydoc.plaintext)
    assert inspect.signature(f).parameters["out"].kind is inspect.Parameter.KEYWORD_ONLY


@pytest.mark.parametrize("name", ELEMENTWISE)
def test_signatures_show_the_parameters(name):
    for changed in ({}, *FORMULAS[name].variants[:1]):
        for form in forms_of(name, **changed):
            parameters = inspect.signature(form.function).parameters.values()
            positional = [p for p in parameters if p.kind <= p.POSITIONAL_OR_KEYWORD]
            shown = [(p.name, p.default) for p in positional[form.inputs :]]
            assert shown == list((FORMULAS[name].defaults | changed).items()), form


@pytest.mark.parametrize(
    ("name", "difference"),
    [("hard_sigmoid", "ONNX"), ("gelu", "JAX"), ("leaky_relu", "Keras"), ("prelu", "PyTorch")],
)
def test_docstrings_say_where_other_libraries_differ(name, difference):
    assert difference in fa.get(name).__doc__


@pytest.mark.parametrize("name", fa.catalog)
def test_entries_and_methods_pickle_by_name(name):
    f = fa.catalog[name]
    assert pickle.loads(pickle.dumps(f)) is f
    assert copy.deepcopy(f) is f
    for method in (getattr(f, method) for method in (*METHODS, "ufunc") if hasattr(f, method)):
        assert pickle.loads(pickle.dumps(method)) == method
        assert len(pickle.dumps(method)) < 300


@pytest.mark.parametrize("name", PARAMETRIC)
def test_bound_entries_and_their_methods_pickle(name, rng):
    params, operands = FORMULAS[name].variants[0], list(rng.normal(0, 3, (2, 20)))
    f = fa.get(name).with_params(**params)
    restored = pickle.loads(pickle.dumps(f))
    assert (restored, hash(restored)) == (f, hash(f))
    assert restored != fa.get(name)
    for form in forms_of(name, **params):
        ulp.assert_same_bits(pickle.loads(pickle.dumps(form))(operands), form(operands))


def test_info():
    info = fa.info()
    assert info.version == fa.__version__
    assert {info.isa, "portable"} <= set(info.available_isas)
