"""With the same seed, both libraries must train the same model."""

import inspect

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn import neural_network
from sklearn.utils.estimator_checks import parametrize_with_checks

from fastact import estimators

RNG = np.random.default_rng(0)
X = RNG.normal(size=(90, 5))
SCORES = X @ RNG.normal(size=(5, 3))
TASKS = {
    "binary": ("MLPClassifier", np.where(SCORES[:, 0] > 0, "yes", "no"), {}),
    "multi-class": ("MLPClassifier", 10 * SCORES.argmax(axis=1) - 3, {}),
    "multi-label": ("MLPClassifier", (SCORES > 0).astype(int), {}),
    "one target": ("MLPRegressor", SCORES[:, 0], {}),
    "three targets": ("MLPRegressor", SCORES, {}),
    "counts": ("MLPRegressor", RNG.poisson(np.exp(SCORES[:, 0] / 3)), {"loss": "poisson"}),
}
BASE = {"hidden_layer_sizes": (7, 6), "max_iter": 8, "batch_size": 32, "random_state": 0}


def pair(task, **options):
    name, y, own = TASKS[task]
    return *(getattr(m, name)(**BASE | own | options) for m in (estimators, neural_network)), y


def assert_same(ours, theirs, tolerance=1e-8):
    for name, expected in vars(theirs).items():
        if name.startswith("_") or not name.endswith("_"):
            continue
        actual = getattr(ours, name)
        if name in ("coefs_", "intercepts_"):
            for left, right in zip(actual, expected, strict=True):
                np.testing.assert_allclose(left, right, atol=tolerance, strict=True)
        elif np.asarray(expected).dtype.kind == "f":
            np.testing.assert_allclose(actual, expected, atol=tolerance, err_msg=name)
        else:
            np.testing.assert_array_equal(actual, expected, err_msg=name)
    inputs = X.astype(theirs.coefs_[0].dtype)
    numeric = ["predict"]
    if hasattr(theirs, "classes_"):
        np.testing.assert_array_equal(ours.predict(inputs), theirs.predict(inputs), strict=True)
        numeric = ["predict_proba", "predict_log_proba"]
    for method in numeric:
        left, right = (getattr(model, method)(inputs) for model in (ours, theirs))
        np.testing.assert_allclose(left, right, atol=10 * tolerance, strict=True)


@pytest.mark.parametrize("name", ["MLPClassifier", "MLPRegressor"])
def test_signature(name):
    ours, theirs = (
        [
            (p.name, p.kind, p.default)
            for p in inspect.signature(getattr(m, name)).parameters.values()
        ]
        for m in (estimators, neural_network)
    )
    assert ours == theirs


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"activation": "logistic", "alpha": 0.5, "shuffle": False, "batch_size": "auto"},
        {"activation": "identity", "hidden_layer_sizes": 4, "beta_1": 0.5, "epsilon": 1e-3},
        {"hidden_layer_sizes": ()},
        {"hidden_layer_sizes": (), "activation": "logistic"},
        {"solver": "sgd", "learning_rate": "invscaling", "power_t": 0.2, "activation": "tanh"},
        {"solver": "sgd", "nesterovs_momentum": False, "momentum": 0.5},
        {"solver": "sgd", "learning_rate": "adaptive", "tol": 1,
         "n_iter_no_change": 1, "max_iter": 30},
        {"tol": 0.02, "n_iter_no_change": 2},
        {"early_stopping": True, "n_iter_no_change": 2, "learning_rate_init": 0.02},
    ],
    ids=str,
)  # fmt: skip
def test_fit(task, options):
    ours, theirs, y = pair(task, **options)
    assert_same(ours.fit(X, y), theirs.fit(X, y))


@pytest.mark.parametrize("task", [task for task in TASKS if task != "three targets"])
def test_lbfgs(task):
    ours, theirs, y = pair(task, solver="lbfgs", alpha=0.1)
    assert_same(ours.fit(X, y), theirs.fit(X, y), 1e-6)


@pytest.mark.parametrize("task", TASKS)
def test_float32(task):
    ours, theirs, y = pair(task, activation="tanh")
    assert_same(ours.fit(X.astype("f"), y), theirs.fit(X.astype("f"), y), 1e-5)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(
    task=st.sampled_from(list(TASKS)),
    batch_size=st.integers(5, 70),
    seed=st.integers(0, 1000),
    early_stopping=st.booleans(),
    form=st.sampled_from([np.asarray, sparse.csr_array, sparse.csc_matrix]),
)
def test_weighted_and_sparse(task, batch_size, seed, early_stopping, form):
    options = {"batch_size": batch_size, "random_state": seed, "early_stopping": early_stopping}
    ours, theirs, y = pair(task, max_iter=3, **options)
    weights = np.random.default_rng(seed).random(len(X))
    assert_same(ours.fit(form(X), y, weights), theirs.fit(form(X), y, weights))


@pytest.mark.parametrize("task", TASKS)
def test_partial_fit(task):
    *models, y = pair(task)
    classes = {"binary": ["no", "yes"], "multi-class": [-3, 7, 17, 99], "multi-label": [0, 1, 2]}
    for model in models:
        model.partial_fit(X[:40], y[:40], **({"classes": classes[task]} if task in classes else {}))
        model.partial_fit(X[40:], y[40:])
    assert_same(*models)


@pytest.mark.parametrize("task", TASKS)
def test_warm_start(task):
    *models, y = pair(task, warm_start=True)
    assert_same(*(model.fit(X, y).set_params(alpha=1).fit(X, y) for model in models))


def test_verbose_prints_the_same(capsys):
    *models, y = pair("binary", verbose=True, early_stopping=True, n_iter_no_change=1)
    ours, theirs = (model.fit(X, y) and capsys.readouterr().out for model in models)
    assert "Stopping" in ours
    assert ours == theirs


@parametrize_with_checks(
    [
        estimators.MLPClassifier(),
        estimators.MLPRegressor(),
        estimators.MLPClassifier((8, 8), ["prelu", "gelu"], learning_rate_init=0.02, max_iter=20),
    ]
)
def test_estimator_checks(estimator, check):
    check(estimator)
