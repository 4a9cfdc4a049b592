import numpy as np
import pandas as pd
import pytest

import fastact as fa
from fastact import nn
from fastact.studies import compare
from fastact.studies.compare import Comparison

RNG = np.random.default_rng(0)
X = RNG.normal(size=(240, 2))
XOR = X[:, 0] * X[:, 1] > 0
QUICK = {"hidden": 16, "folds": 3, "seeds": 1, "epochs": 40, "learning_rate": 0.03}


def scores(comparison):
    return {name: [run["score"] for run in runs] for name, runs in comparison.runs.items()}


def test_a_real_difference_is_told_from_none():
    rivals = {"linear": "linear", "relu": "relu", "twin": fa.leaky_relu.with_params(alpha=0.0)}
    best, twin, linear = compare(X, XOR, rivals, **QUICK | {"seeds": 2}).ranking
    assert best.score.low < best.score.mean < best.score.high <= 1
    assert best.score.mean > 0.9
    assert twin.within_noise
    assert (linear.activation, linear.within_noise, linear.behind) == ("linear", False, 6)


def test_scores_are_held_out():
    noise = np.random.default_rng(1).normal(size=(240, 60))
    (standing,) = compare(noise, XOR, ["relu"], **QUICK).ranking
    assert standing.score.mean < 0.6
    assert standing.epochs < 5
    assert not standing.unconverged


def test_regression_does_not_depend_on_units():
    y = X[:, 0] ** 2 + X[:, 1]
    plain = compare(X, y, ["gelu"], **QUICK)
    shifted = compare(X * 1e3 + 1e12, y * 1e-9 + 1, ["gelu"], **QUICK)
    assert plain.metric == "R²"
    assert plain.ranking[0].score.mean > 0.95
    assert scores(shifted)["gelu"] == pytest.approx(scores(plain)["gelu"], abs=0.01)


def test_frames_give_the_same_result_and_the_seed_decides_it():
    before = X.copy()
    first = scores(compare(X, XOR, ["rrelu"], **QUICK))
    labels = pd.Series(np.where(XOR, "yes", "no"))
    assert scores(compare(pd.DataFrame(X), labels, ["rrelu"], **QUICK)) == first
    assert scores(compare(X, XOR, ["rrelu"], **QUICK, seed=1)) != first
    np.testing.assert_array_equal(X, before)


def test_every_kind_of_activation_is_labelled_and_run(tmp_path):
    kinds = [
        "Leaky ReLU",
        fa.leaky_relu.with_params(alpha=0.2),
        "learnable_swish",
        "swiglu",
        nn.Parametric("tanh"),
        (lambda x: x * x, lambda x: 2 * x),
    ]
    comparison = compare(X, XOR, kinds, **QUICK | {"epochs": 2}, out=tmp_path)
    assert list(comparison.runs)[:4] == ["leaky_relu", "leaky_relu(alpha=0.2)", *kinds[2:4]]
    table = pd.read_csv(tmp_path / "compare.csv")
    assert table.score.is_monotonic_decreasing
    assert table.unconverged.tolist() == [3] * 6


def test_divergence_ranks_last_and_stops_nothing():
    settings = QUICK | {"hidden": (16,) * 6, "learning_rate": 1.0, "epochs": 3}
    tanh, exponential = compare(X, XOR, ["exponential", "tanh"], **settings).ranking
    assert (tanh.activation, tanh.diverged, exponential.diverged) == ("tanh", 0, 3)
    assert np.isnan(exponential.score.mean)
    assert not exponential.within_noise


def test_the_rule_of_thumb_is_judged_on_paired_differences():
    by_split = np.array([0.5, 0.9, 0.6, 0.8])
    offsets = {"elu": 0.02, "relu": 0.01, "tanh": 0.03, "sigmoid": [0.04, 0.0, 0.03, 0.02]}
    runs = {name: [{"score": it} for it in by_split + gap] for name, gap in offsets.items()}
    claims = Comparison("classification", 4, runs).rule_of_thumb()
    assert [claim.verdict for claim in claims] == ["holds", "reversed", "within noise"]


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"activations": ["rleu"]}, "relu"),
        ({"activations": ["swish", "SiLU"]}, "'swish' comes twice"),
        ({"activations": []}, "must not be empty"),
        ({"activations": ["logsumexp"]}, "cannot be a layer"),
        ({"folds": 1}, "2 folds or more"),
        ({"folds": 200}, "240 samples"),
        ({"hidden": ()}, "at least one layer"),
        ({"task": "ranking"}, "task must be"),
        ({"learning_rate": 0}, "learning_rate"),
        ({"seed": -1}, "seed"),
    ],
)
def test_bad_settings_are_refused_before_any_work(tmp_path, keywords, cause):
    with pytest.raises(ValueError, match=cause):
        compare(X, XOR, **keywords, out=tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("activation", ["sin", fa.sin, nn.Parametric("sin"), (np.sin, np.cos)])
def test_one_activation_needs_no_list(activation):
    (standing,) = compare(X, XOR, activation, **QUICK | {"epochs": 1}).ranking
    assert "sin" in standing.activation
