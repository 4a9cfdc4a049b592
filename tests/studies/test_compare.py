import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax
from sklearn import metrics

import fastact as fa
from fastact import nn
from fastact.studies import compare
from fastact.studies.compare import Comparison
from fastact.studies.compare.figures import median_curves
from fastact.studies.compare.metrics import METRICS
from fastact.studies.compare.results import Trial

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


@pytest.mark.parametrize(("metric", "sign"), [("accuracy", 1), ("log_loss", -1)])
def test_the_rule_of_thumb_is_judged_on_paired_differences(metric, sign):
    by_split = np.array([0.5, 0.9, 0.6, 0.8])
    offsets = {"elu": 0.02, "relu": 0.01, "tanh": 0.03, "sigmoid": [0.04, 0.0, 0.03, 0.02]}
    runs = {
        name: [{"score": it} for it in by_split + sign * np.array(gap)]
        for name, gap in offsets.items()
    }
    trials = [Trial(0, fold, fold, 0.5) for fold in range(4)]
    comparison = Comparison("classification", 4, runs, trials, metric, None)
    assert [it.verdict for it in comparison.rule_of_thumb()] == [
        "holds",
        "reversed",
        "within noise",
    ]
    with pytest.raises(ValueError, match="no activation 'gelu', only 'elu'"):
        comparison.difference("elu", "gelu")


def test_a_constant_cannot_win_on_rare_positives():
    features = np.random.default_rng(2).normal(size=(600, 2))
    rare, said = features[:, 0] > np.quantile(features[:, 0], 0.98), []
    found = compare(features, rare, "relu", **QUICK, describe=said.append)
    assert (found.metric, found.baseline.score.mean) == ("ROC AUC", 0.5)
    assert "98.0%" in said[0]
    assert found.verdict(found.ranking[0]) == "best"
    noise = compare(features[:, 1], rare, "relu", **QUICK, metric="Accuracy")
    assert noise.baseline.score.mean == pytest.approx(0.98)
    assert [row[3] for row in noise.table()[1]] == ["no clear gain", "within noise"]


def test_folds_without_the_rare_class_are_skipped_or_refused():
    said, settings = [], QUICK | {"epochs": 1}
    found = compare(X, np.arange(240) < 2, "relu", **settings, describe=said.append)
    assert len(found.runs["relu"]) == 2
    assert "1 of these are skipped" in said[0]
    with pytest.raises(ValueError, match="targets differ"):
        compare(X, np.arange(240) < 1, "relu", **settings)


@pytest.mark.parametrize("classes", [2, 4])
def test_metrics_agree_with_scikit_learn(classes):
    rng = np.random.default_rng(classes)
    shares = np.arange(classes, 0, -1) / sum(range(classes + 1))
    y = rng.choice(classes, 200, p=shares)
    logits = rng.normal(size=(200, classes)) + np.eye(classes)[y]
    chances, average = softmax(logits, axis=1), "binary" if classes == 2 else "macro"
    ranked = chances[:, 1] if classes == 2 else chances
    expected = {
        "accuracy": metrics.accuracy_score(y, logits.argmax(axis=1)),
        "balanced_accuracy": metrics.balanced_accuracy_score(y, (chances / shares).argmax(axis=1)),
        "roc_auc": metrics.roc_auc_score(y, ranked, multi_class="ovr"),
        "average_precision": metrics.average_precision_score(y, ranked),
        "f1": metrics.f1_score(y, logits.argmax(axis=1), average=average),
        "log_loss": metrics.log_loss(y, chances),
    }
    ours = {name: METRICS[name].score(y, logits, np.log(shares)) for name in expected}
    assert ours == pytest.approx(expected)


def test_an_error_is_in_the_targets_units_and_the_lowest_is_best():
    counts = 1000 * np.round(np.abs(X[:, 0]) * 3)
    found = compare(X, counts, ["linear", "relu"], **QUICK, metric="rmse")
    assert (found.task, found.ranking[0].activation) == ("regression", "relu")
    assert found.baseline.score.mean == pytest.approx(counts.std(), rel=0.05)
    assert found.verdict(found.baseline) == found.verdict(found.ranking[1]) == "worse"


def test_groups_stop_a_network_from_scoring_by_memory():
    rng = np.random.default_rng(3)
    patient = np.arange(240) // 6
    frame = pd.DataFrame(rng.normal(size=(40, 12))[patient]).assign(ill=patient % 2)
    leaky = compare(frame, "ill", "relu", **QUICK)
    honest = compare(frame.assign(who=patient), "ill", "relu", groups="who", **QUICK)
    assert leaky.ranking[0].score.mean > 0.95
    assert not honest.beats_baseline


def test_more_seeds_on_the_same_periods_are_no_more_evidence():
    walk = np.random.default_rng(4).normal(size=240).cumsum()
    settings = QUICK | {"epochs": 1, "time_order": True, "metric": "mae"}
    one, three = (compare(X, walk, "relu", **settings | {"seeds": it}) for it in (1, 3))
    assert three.baseline.score == pytest.approx(one.baseline.score)
    assert one.trials[0].baseline == pytest.approx(np.abs(walk[60:120] - walk[:53].mean()).mean())


def test_curves_go_on_to_the_end_of_the_longest_run():
    runs = [np.repeat(it, 2).reshape(-1, 2) for it in ([], [9.0], [8, 5, 4.0], [7, 3, 2, 1.0])]
    assert median_curves(runs)[:, 0].tolist() == [8, 5, 4, 4]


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
        ({"metric": "auc"}, "one of accuracy.*roc_auc"),
        ({"metric": "r2", "task": "classification"}, "metric for classification"),
        ({"groups": np.arange(240) % 4}, "5 folds need at least 5 groups"),
        ({"time_order": np.arange(240) % 4}, "at least 7 different times"),
        ({"seeds": 10**20}, "seeds must be at most"),
        ({"hidden": 10**20}, "width must be at most"),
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
