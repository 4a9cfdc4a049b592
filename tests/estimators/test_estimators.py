import pickle

import joblib
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.datasets import make_moons
from sklearn.ensemble import BaggingClassifier
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import fastact as fa
from fastact import nn
from fastact.estimators import MLPClassifier, MLPRegressor
from tests.nn.memory import peak_bytes

X, Y = make_moons(200, noise=0.1, random_state=0)


def classifier(activation="relu", **options):
    quick = {"learning_rate_init": 0.02, "max_iter": 80, "random_state": 0}
    return MLPClassifier((12, 12), activation, **quick | options)


@pytest.mark.parametrize("solver", ["adam", "lbfgs"])
@pytest.mark.parametrize(
    "activation",
    [
        "GELU",
        "rrelu",
        "swiglu",
        "learnable_softplus",
        fa.elu.with_params(alpha=0.5),
        nn.Combined(["tanh", "relu"], per_channel=True),
        (np.sin, np.cos),
        ["mish", "prelu"],
    ],
    ids=str,
)
def test_any_activation_learns_and_pickles(activation, solver):
    model = classifier(activation, solver=solver, batch_size=32, n_iter_no_change=80).fit(X, Y)
    assert model.score(X, Y) > 0.95  # a straight line reaches 0.88
    restored = pickle.loads(pickle.dumps(model))
    np.testing.assert_array_equal(restored.predict_proba(X), model.predict_proba(X))
    np.testing.assert_array_equal(restored.fit(X, Y).predict_proba(X), model.predict_proba(X))


def test_activations_are_learned_in_the_fitted_network_only():
    given = nn.Learnable("prelu")
    model = classifier(given).fit(X, Y)
    assert model.network_.layers[1].parameters["alpha"].value != 0.25
    assert not hasattr(given, "parameters")


def test_grid_search_over_a_pipeline():
    search = GridSearchCV(
        make_pipeline(StandardScaler(), classifier()),
        {"mlpclassifier__activation": ["linear", nn.Parametric("swish")]},
        cv=2,
    ).fit(pd.DataFrame(X, columns=["a", "b"]), pd.Series(Y).map({0: "no", 1: "yes"}))
    assert search.best_index_ == 1
    assert search.classes_.tolist() == ["no", "yes"]


def test_partial_fit_goes_on_after_a_pickle():
    model = classifier().partial_fit(X, Y, classes=[0, 1])
    restored = pickle.loads(pickle.dumps(model))
    for each in (model, restored):
        each.partial_fit(X, Y)
    np.testing.assert_array_equal(restored.coefs_[0], model.coefs_[0])


def test_weights_that_a_user_assigns_are_used():
    model, donor = classifier(max_iter=1).fit(X, Y), classifier().fit(X, Y)
    model.coefs_ = donor.coefs_
    for index, bias in enumerate(donor.intercepts_):
        model.intercepts_[index] = bias.copy()
    expected = donor.predict_proba(X)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(model)).predict_proba(X), expected)
    assert model.partial_fit(X, Y).loss_ < 0.1
    np.testing.assert_array_equal(donor.predict_proba(X), expected)
    model.coefs_[0] = np.zeros(12)
    with pytest.raises(ValueError, match="shapes"):
        model.predict(X)


def test_lbfgs_fits_several_targets():
    targets = np.column_stack([np.sin(X[:, 0]), X[:, 0] * X[:, 1], X[:, 1]])
    model = MLPRegressor(hidden_layer_sizes=16, activation="tanh", solver="lbfgs", random_state=0)
    assert model.fit(X, targets).score(X, targets) > 0.999


@pytest.mark.parametrize(
    ("options", "scale"),
    [
        ({"solver": "sgd", "learning_rate_init": 10, "activation": "linear"}, 1),
        ({"solver": "sgd", "learning_rate_init": 10, "max_iter": 3}, 1),
        ({"solver": "sgd", "learning_rate_init": 10, "max_iter": 2, "early_stopping": True}, 1e3),
        ({"activation": "exponential"}, 1e4),
        ({"activation": "exponential", "solver": "lbfgs"}, 1e4),
    ],
    ids=str,
)
def test_divergence_is_an_error(options, scale):
    model = MLPRegressor(random_state=0, **options)
    with pytest.raises(nn.DivergenceError, match=r"diverged.*Scale the inputs"):
        model.fit(scale * X, Y)
    with pytest.raises(NotFittedError):
        model.predict(X)


def test_a_large_loss_alone_is_not_divergence():
    assert MLPRegressor(max_iter=5, random_state=0).fit(X, 1e9 * Y).loss_ > 1e17


@pytest.mark.parametrize("warm_start", [False, True])
def test_a_failed_fit_leaves_the_earlier_model(warm_start):
    model = MLPRegressor(solver="sgd", max_iter=5, warm_start=warm_start, random_state=0).fit(X, Y)
    expected, curve = model.predict(X), list(model.loss_curve_)
    with pytest.raises(nn.DivergenceError):
        model.set_params(learning_rate_init=1e3).fit(1e3 * X, Y)
    np.testing.assert_array_equal(model.predict(X), expected)
    assert model.loss_curve_ == curve


def test_a_warm_start_may_change_solver_and_stopping_but_not_layers():
    model = classifier(solver="lbfgs", warm_start=True).fit(X, Y)
    for early_stopping in (True, False):
        model.set_params(solver="sgd", early_stopping=early_stopping).fit(X, Y)
    assert model.score(X, Y) > 0.97
    with pytest.raises(ValueError, match="warm_start=False"):
        model.set_params(hidden_layer_sizes=(12, 20)).fit(X, Y)


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
@pytest.mark.parametrize(
    ("inputs", "message"),
    [([[1, np.nan]], "NaN"), ([[1, np.inf]], "infinity"), ([[1.0]], "expecting 2 features")],
)
def test_predict_checks_its_input(form, inputs, message):
    with pytest.raises(ValueError, match=message):
        classifier(max_iter=1).fit(X, Y).predict(form(inputs))


def test_sparse_multi_label_targets_give_sparse_predictions():
    labels = np.column_stack([Y, X[:, 0] > 0, X[:, 1] > 0])
    predicted = classifier().fit(X, sparse.csr_matrix(labels)).predict(X)
    np.testing.assert_array_equal(predicted.toarray(), classifier().fit(X, labels).predict(X))


def test_one_class():
    model = classifier(max_iter=1).fit(X, ["only"] * len(X))
    assert set(model.predict(100 * X)) == {"only"}
    np.testing.assert_array_equal(model.predict_proba(X), np.ones((len(X), 1)))


@pytest.mark.parametrize("solver", ["adam", "lbfgs"])
def test_the_convergence_warning_points_at_the_caller(solver):
    with pytest.warns(ConvergenceWarning) as caught:
        classifier(max_iter=1, solver=solver).fit(X, Y)
    assert caught[0].filename == __file__


@pytest.mark.parametrize("options", [{}, {"early_stopping": True}, {"solver": "lbfgs"}], ids=str)
def test_memory_grows_with_the_batch_not_the_data(options):
    inputs, labels = np.ones((20_000, 400), np.uint8), np.arange(20_000) % 3
    model = MLPClassifier(4, max_iter=1, max_fun=1, **options)
    assert peak_bytes(lambda: model.fit(inputs, labels).predict(inputs)) < inputs.nbytes


def test_sparse_inputs_are_never_made_dense():
    inputs = sparse.eye_array(200, 100_000, format="csr")
    model = MLPClassifier(2, max_iter=2)
    assert peak_bytes(lambda: model.fit(inputs, Y).predict(inputs)) < 200 * 100_000


@pytest.mark.parametrize(
    "options",
    [
        {"hidden_layer_sizes": (4, 0)},
        {"hidden_layer_sizes": map(int, "88")},
        {"solver": "newton"},
        {"alpha": -1},
        {"batch_size": 0},
        {"max_iter": 1.5},
        {"tol": np.nan},
        {"shuffle": "no"},
        {"loss": "huber"},
    ],
    ids=lambda options: next(iter(options)),
)
def test_bad_settings_are_named(options):
    with pytest.raises(ValueError, match=f"'{next(iter(options))}' parameter of MLPRegressor"):
        MLPRegressor(**options).fit(X, Y)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda m: m.partial_fit(X, Y), "classes must be passed"),
        (lambda m: m.partial_fit(X, Y + 1, classes=[0, 1]), "not in `self.classes_`"),
        (lambda m: m.fit(X, Y).partial_fit(X, Y, classes=[0, 1, 2]), "differs"),
        (lambda m: m.fit(X, Y).partial_fit(X, np.c_[Y, Y]), "one label a sample"),
        (lambda m: m.fit(X, Y).set_params(warm_start=True).fit(X, Y + 1), "same classes"),
        (lambda m: m.set_params(early_stopping=True).partial_fit(X, Y, None, [0, 1]), "early_stop"),
    ],
)
def test_misuse(call, message):
    with pytest.raises(ValueError, match=message):
        call(classifier(max_iter=1))


@pytest.mark.parametrize("solver", ["adam", "sgd"])
def test_training_goes_on_from_read_only_maps(tmp_path, solver):
    model = classifier(solver=solver, max_iter=2).fit(X, Y)
    joblib.dump(model, tmp_path / "model")
    mapped = joblib.load(tmp_path / "model", mmap_mode="r")
    assert mapped.partial_fit(X, Y).loss_ == model.partial_fit(X, Y).loss_


@pytest.mark.parametrize(("activation", "far"), [("relu", 1e60), ("exp", 1e4)])
def test_outputs_that_overflow_are_an_error_and_not_a_class(activation, far):
    model = classifier(activation, max_iter=2).fit(X.astype(np.float32), Y)
    with pytest.raises(ValueError, match="overflow float32 for row 1"):
        model.predict([[0, 0], [far, -far]])


def test_no_validation_fraction_is_named():
    with pytest.raises(ValueError, match="raise validation_fraction"):
        classifier(early_stopping=True, validation_fraction=0).fit(X, Y)


def test_early_stopping_validates_on_rows_that_have_weight():
    member = classifier(early_stopping=True, max_iter=30, n_iter_no_change=30)
    bag = BaggingClassifier(member, max_samples=0.2, random_state=0).fit(X[:120], Y[:120])
    assert bag.score(X[120:], Y[120:]) > 0.75


def test_rows_without_weight_do_not_count_in_early_stopping():
    weights = np.arange(200) % 2
    weighted = classifier(early_stopping=True).fit(X, Y, weights)
    alone = classifier(early_stopping=True).fit(X[1::2], Y[1::2])
    np.testing.assert_allclose(weighted.predict_proba(X), alone.predict_proba(X))


@pytest.mark.parametrize("solver", ["adam", "sgd", "lbfgs"])
def test_huge_sample_weights_act_as_ones_or_are_refused(solver):
    inputs, options = X.astype(np.float32), {"solver": solver, "max_iter": 3, "alpha": 0}
    expected = classifier(**options).fit(inputs, Y).loss_
    for weight in (1e-99, 1e99):
        model = classifier(**options).fit(inputs, Y, np.full(200, weight))
        assert model.loss_ == pytest.approx(expected, rel=1e-5)
    for weight in (1e-320, 1e307):
        with pytest.raises(ValueError, match="largest sample weight"):
            classifier(**options).fit(inputs, Y, np.full(200, weight))


@pytest.mark.parametrize("solver", ["adam", "sgd", "lbfgs"])
@pytest.mark.parametrize("activation", ["relu", "prelu", "learnable_softplus", "relu+tanh"])
@pytest.mark.parametrize(
    ("options", "scale"),
    [
        ({"learning_rate_init": 1e300}, 1),
        ({"learning_rate_init": 1e37, "batch_size": 8}, 1),
        ({"alpha": 1e300}, 1),
        ({"epsilon": 1e300}, 1),
        ({"batch_size": 8}, 1e30),
    ],
    ids=str,
)
def test_no_kernel_speaks_to_the_user(solver, activation, options, scale):
    model = MLPRegressor("squared_error", 4, activation, solver=solver, max_iter=2, random_state=0)
    try:
        model.set_params(**options).fit(np.float32(scale * X), scale * Y)
        outcome = "a model" if np.isfinite(model.predict(X)).all() else "NaN"
    except ValueError as error:
        outcome = str(error)
    causes = ("training diverged", "the learning rate", "an L2 penalty", "epsilon must")
    assert outcome.startswith(("a model", *causes))


@pytest.mark.parametrize("missing", [np.nan, None])
def test_a_missing_label_among_words_is_no_class(missing):
    with pytest.raises(ValueError, match="contains NaN"):
        classifier().fit(X[:3], ["ash", "elm", missing])
