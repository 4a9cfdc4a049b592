"""The names of other libraries mean in `get` what they mean there."""

import re

import mpmath
import numpy as np
import pytest

import fastact as fa
from tests.manual import ROOT

PAGE = (ROOT / "docs/migrating.md").read_text(encoding="utf-8")


def table_rows(heading):
    text = PAGE.split(f"## {heading}\n")[1].split("\n## ")[0]
    return [line.split("|")[1:-1] for line in text.splitlines() if line.startswith("|")][2:]


def plain_names(cell):
    return re.findall(r"`(\w+)`", cell)


HUGGING_FACE = [
    name for row in table_rows("Hugging Face configurations") for name in plain_names(row[0])
]


@pytest.fixture(scope="module")
def act2fn():
    pytest.importorskip("torch")
    return pytest.importorskip("transformers.activations").ACT2FN


def test_the_manual_lists_24_names_of_hugging_face():
    assert len({name for name in HUGGING_FACE if fa.get(name)}) == 24


@pytest.mark.parametrize("name", HUGGING_FACE)
def test_values_and_gradients_are_those_of_transformers(act2fn, name):
    import torch

    x = np.concatenate([np.linspace(-15, 15, 600), [-1e-3, -1e-7, 0, 1e-7, 1e-3]])
    theirs = act2fn[name]
    leaf = torch.tensor(x, requires_grad=True)
    y = (theirs.double() if name == "prelu" else theirs)(leaf)
    y.sum().backward()
    # Its formulas cancel in the tails, and gelu_fast has a constant of ten digits.
    np.testing.assert_allclose(fa.get(name)(x), y.detach(), rtol=1e-9, atol=1e-12)
    np.testing.assert_allclose(fa.get(name).derivative(x), leaf.grad, rtol=1e-9, atol=1e-11)


def test_a_trained_xielu_takes_its_weights_as_the_manual_says(act2fn):
    import torch

    theirs, x = act2fn["xielu"].double(), np.linspace(-5, 5, 21)
    theirs.alpha_p.data.fill_(2.5)
    theirs.alpha_n.data.fill_(-1)
    ours = fa.get("xielu").with_params(alpha_p=fa.softplus(2.5), alpha_n=0.5 + fa.softplus(-1))
    np.testing.assert_allclose(ours(x), theirs(torch.tensor(x)).detach(), rtol=1e-12)


@pytest.mark.parametrize(
    ("name", "x", "exact"),
    [
        ("laplace", -2, lambda x: mpmath.ncdf(x, 0.707107, 0.282095)),
        ("sqrtsoftplus", -150, lambda x: mpmath.sqrt(mpmath.log1p(mpmath.exp(x)))),
    ],
)
def test_the_formulas_keep_their_tails(name, x, exact):
    assert fa.get(name)(np.float32(x)) == pytest.approx(float(exact(x)), rel=1e-4, abs=0)


@pytest.mark.parametrize(
    ("name", "limits"),
    [
        ("gelu_10", [0, 10]),
        ("laplace", [0, 1]),
        ("sqrtsoftplus", [0, np.inf]),
        ("xielu", [np.inf, np.inf]),
    ],
)
def test_the_formulas_reach_their_limits(name, limits):
    np.testing.assert_array_equal(fa.get(name)([-np.inf, np.inf, np.nan]), [*limits, np.nan])


def test_each_name_in_the_manuals_table_gives_the_activation_of_its_row():
    checked = 0
    for ours, *others in table_rows("Names"):
        meant = [fa.get(name) for name in plain_names(ours)]
        for name in {name for cell in others for name in plain_names(cell)} - {"Clip", "Shrink"}:
            assert fa.get(name) in meant, name
            checked += 1
    assert checked > 40
