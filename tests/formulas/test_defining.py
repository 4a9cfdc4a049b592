"""Reading formulas from functions and text, and what is said of a wrong one."""

import math
from functools import partial, reduce

import numpy as np
import pytest
from scipy import special

import fastact as fa
from fastact._formulas import is_definition, read_definition
from tests.formulas import oracle
from tests.ulp import assert_same_bits

X = np.linspace(-3, 3, 41)


def in_place(x):
    y = x
    y += 1
    y *= y
    return y - x


@pytest.mark.parametrize(
    ("function", "text"),
    [
        (lambda z: -z + 1 / (2 - z) ** 2, "-x + 1/(2 - x)**2"),
        (lambda x: abs(+x) * special.erf(x / np.sqrt(2)), "abs(+x) * erf(x / sqrt(2))"),
        (lambda x: np.clip(x, -1, None) + x.clip(max=np.pi), "maximum(x, -1) + minimum(x, pi)"),
        (lambda x: np.where((x > 0) & ~(x >= 2), x, np.zeros_like(x)), "x * ((0 < x) & (x < 2))"),
        (lambda x: fa.elu(x, alpha=2) + fa.elu.with_params(3)(x), "elu(x, 2) + elu(x, alpha=3)"),
        (lambda x: np.float32(2) * special.expit(x) * fa.silu(x), "2 * sigmoid(x) * silu(x)"),
        (lambda x: np.clip(a=x, a_min=0, a_max=1), "clip(x, 0, 1)"),
        (partial(fa.elu, alpha=0.3), "elu(x, 0.3)"),
        (in_place, "(x + 1) ** 2 - x"),
        (lambda x: 2, "2"),
        (lambda x: x + 1, " x  # a line\n + 1"),
    ],
)
def test_a_function_and_its_text_agree(function, text):
    np.testing.assert_array_equal(fa.define(function)(X), fa.define(text)(X))
    np.testing.assert_allclose(fa.define(text)(X), [function(x) for x in X], atol=1e-14)


def test_a_function_is_called_once():
    calls = []
    f = fa.define(lambda x: calls.append(x) or x)
    f(X), f.backward(X, X), f.with_params()(X)
    assert len(calls) == 1


def test_the_formula_attribute_reads_back(rng):
    for _ in range(100):
        f = fa.define(f"{oracle.random_formula(rng, 3)} - (a - b) / -x", a=0.5, b=2)
        assert fa.define(f.formula, **f.defaults) == f


def test_a_defined_activation_is_part_of_another():
    inner = fa.define("a * tanh(x)", a=2)
    expected = inner(X, 3) + inner(X * X)
    assert_same_bits(fa.define(lambda x: inner(x, a=3) + inner(x * x))(X), expected)
    assert_same_bits(fa.define("inner(x, a=3) + inner(x * x)")(X), expected)
    assert_same_bits(fa.define("g(x, 3) + g(x * x)", g=inner)(X), expected)


def test_a_part_that_is_used_many_times_costs_nothing():
    f = fa.define(lambda x: reduce(lambda y, _: y + y, range(90), x))
    assert (f(1.0), f.derivative(1.0), len(f.formula) < 3000) == (2.0**90, 2.0**90, True)


@pytest.mark.parametrize(
    ("function", "advice"),
    [
        (lambda x: x if x > 0 else 0, "np.where"),
        (lambda x: max(x, 0), "np.maximum"),
        (lambda x: math.exp(x), "np.exp"),
        (lambda x: np.arctan(x), "arctan cannot be part"),
        (lambda x: x - np.mean(x), "mean cannot be part"),
        (lambda x: np.logaddexp(0, x), "write softplus"),
        (lambda x: np.select([x < 0], [0], x), "write where"),
        (lambda x: (x > 0).astype(float), "leave out .astype"),
        (fa.gelu.derivative, "gelu.derivative cannot be part"),
        (lambda x: x.exp(), "no attribute exp"),
        (lambda x: x[x > 0], "np.where"),
        (lambda x: np.asarray(x), "cannot be made into arrays"),
        (lambda x: fa.softmax(x), "softmax cannot be part"),
        (lambda x: fa.gelu.derivative(x), "gelu.derivative cannot be part"),
        (lambda x: np.exp(x, out=x), "plain arguments"),
        (lambda x: x * np.ones(3), "Make the array a parameter"),
        (lambda x: x * 1j, "real numbers"),
        (lambda x: None, "not None"),
        (lambda x: x & 1, "brackets"),
        (lambda x, a: a * x, "a=1.0"),
        (lambda x, out=1: x, "another name"),
        (lambda x: fa.celu(x, 0), "not 0"),
        (lambda x: reduce(lambda y, _: y + 1, range(10**12), x), "100 deep"),
        (lambda x: sum(np.sin(k * x) for k in range(50)), "128 operations"),
        (3, "function or a formula"),
        (fa.softmax, "element-wise function"),
    ],
)
def test_a_wrong_function_is_told_what_to_write(function, advice):
    with pytest.raises((TypeError, ValueError, AttributeError), match=advice):
        fa.define(function)


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("x^2", r"write \*\*"),
        ("2x", r"a \* for every product"),
        ("", "one expression"),
        ("a * x", "a=1.0"),
        ("np.exp(x)", "write exp with nothing"),
        ("max(x, 0)", "write maximum"),
        ("softmax(x)", "no element-wise function softmax"),
        ("ReLU(x)", "write relu"),
        ("x(1 + x)", r"write x \* "),
        ("f(x) = 2 * x", "follows the = sign"),
        ("tanh", r"tanh\(x\)"),
        ("x if x > 0 else 0", r"where\(condition"),
        ("0 < x < 1", "own brackets"),
        ("x > 0 & x < 1", "own brackets"),
        ("maximum(x)", "2 argument"),
        ("elu(x, beta=1)", r"elu\(x, alpha\)"),
        ("x + log(-1)", "NaN"),
        ("x + 'a'", "cannot be part"),
        ("print('evaluated')", "no element-wise function print"),
        ("x + 1" + "0" * 400, "too large"),
        ("x+" * 1000 + "x", "2000 characters"),
        ("-" * 1900 + "x", "100 deep"),
        ("+".join("x" * 200), "100 deep"),
    ],
    ids=lambda value: value[:20],
)
def test_a_wrong_text_is_told_what_to_write(text, advice, capsys):
    with pytest.raises(ValueError, match=advice):
        fa.define(text)
    assert not capsys.readouterr().out


def test_wrong_keywords():
    with pytest.raises(ValueError, match="8 parameters"):
        fa.define("x", **dict.fromkeys("abcdefghi", 1))
    with pytest.raises(ValueError, match="no parameter alpah"):
        fa.define("elu(x)", alpah=1)
    with pytest.raises(ValueError, match="lowest, highest"):
        fa.define("x", range=(1, 0))


def test_definitions_in_commands():
    assert read_definition("telu=x*tanh(exp(x))") == fa.define("x*tanh(exp(x))", name="telu")
    assert read_definition(" f(x, a=-1/2) = (x >= a)") == fa.define("x >= a", name="f", a=-0.5)
    assert not any(map(is_definition, ["relu", "elu(alpha=0.3)", "x==1"]))
    for wrong in ("f=", "f(a)=a*x", "f(a=1,a=2)=a*x", "f(a=x)=a", "f=a*x", "relu"):
        with pytest.raises(ValueError, match="cannot define"):
            read_definition(wrong)
