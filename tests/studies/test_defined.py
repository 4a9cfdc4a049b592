"""The studies take activations that users define, as text or as objects."""

import numpy as np
import pandas as pd

import fastact as fa
from fastact.cli import main
from fastact.studies import cnn, compare, robustness
from fastact.studies.robustness.measuring import SHAPE_POINTS
from tests.studies.cifar_files import write_cifar10

TELU = "telu=x*tanh(exp(x))"
SNAKE = fa.define(lambda x, a=1.0: x + np.sin(a * x) ** 2 / a, name="snake")
X = np.random.default_rng(0).normal(size=(60, 2))


def test_compare_finds_the_same_in_workers_as_with_the_catalogues_function():
    rivals = ["mine=x*sigmoid(x)", "swish", SNAKE, fa.define("x / (1 + abs(x))"), "softsign"]
    found = compare(X, X[:, 0] * X[:, 1], rivals, hidden=8, folds=2, seeds=1, epochs=3, jobs=2)
    assert list(found.runs)[:3] == ["mine", "swish", "snake(a=1)"]
    losses = [runs[0]["losses"] for runs in found.runs.values()]
    np.testing.assert_allclose(losses[0], losses[1], rtol=1e-4)
    np.testing.assert_allclose(losses[3], losses[4], rtol=1e-4)


def test_robustness_learns_a_formulas_parameters_in_workers():
    study = robustness([TELU, SNAKE], widths=[8], depths=[1], seeds=1, epochs=1, jobs=2)
    x = SHAPE_POINTS
    shapes = (x * np.tanh(np.exp(x)), x + np.sin(x) ** 2)
    for name, shape in zip(study.levels("activation"), shapes, strict=True):
        fixed, learned = (study.mean("shapes", activation=name, learnable=it) for it in (0, 1))
        np.testing.assert_allclose(fixed[0], shape, atol=1e-5)
        assert np.abs(learned - shape).max() > 0.01


def test_cnn_does_not_take_a_formula_for_the_papers_function_of_that_name(tmp_path):
    rivals = [TELU, SNAKE, "leaky_relu=x*0.5"]
    runs = cnn(write_cifar10(tmp_path), rivals, epochs=1, jobs=2).runs
    assert [(run.diverged, run.paper_accuracy) for run in runs] == [(False, None)] * 3


def test_a_command_takes_formulas_with_commas_and_plus_signs(tmp_path):
    names = ["--activations", f"{TELU},relu", "bent=x+maximum(x, 0)"]
    settings = ["--seeds", "1", "--epochs", "1", "--out", str(tmp_path), "--format", "svg"]
    assert main(["compare", "iris", "--folds", "2", *names, *settings]) == 0
    table = pd.read_csv(tmp_path / "compare.csv")
    assert set(table.activation) == {"telu", "relu", "bent"}
