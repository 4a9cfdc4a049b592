"""The public attributes are the model, whatever a user does with them."""

import copy
import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone, is_classifier
from sklearn.datasets import make_moons
from sklearn.exceptions import NotFittedError

from fastact import nn
from fastact.estimators import MLPClassifier, MLPRegressor
from tests.estimators.test_against_sklearn import TASKS, X, pair


def outputs(model):
    return model.predict_proba(X) if is_classifier(model) else model.predict(X)


def fill_in(target, source):
    for name in vars(source):
        if name.endswith("_") and not name.startswith("_"):
            setattr(target, name, copy.deepcopy(getattr(source, name)))
    return target


class User:
    """Steps that work on either library's estimator. Each takes its choices from `rng`."""

    def __init__(self, model, y):
        self.model, self.y = model.fit(X, y), y
        self.held = []  # (attribute, index, array)
        self.left_behind = []  # (model, its outputs)

    def _place(self, rng):
        return rng.choice(["coefs_", "intercepts_"]), rng.integers(len(self.model.coefs_))

    def fit(self, rng):
        self.model.set_params(warm_start=False, random_state=rng.integers(9)).fit(X, self.y)

    def warm_fit(self, rng):
        self.model.set_params(warm_start=True, alpha=rng.random()).fit(X, self.y)

    def partial_fit(self, rng):
        rows = rng.permutation(len(X))[:70]
        self.model.set_params(warm_start=False).partial_fit(X[rows], self.y[rows])

    def swap_out(self, rng):
        name, index = self._place(rng)
        arrays = getattr(self.model, name)
        self.held.append((name, index, arrays[index]))
        arrays[index] = rng.normal(0, 0.3, arrays[index].shape)

    def swap_back(self, rng):
        if self.held:
            name, index, array = self.held.pop()
            if array.shape == getattr(self.model, name)[index].shape:
                getattr(self.model, name)[index] = array

    def change_in_place(self, rng):
        name, index = self._place(rng)
        array = getattr(self.model, name)[index]
        array *= rng.random(array.shape) < 0.7

    def assign_lists(self, rng):
        self.model.coefs_ = [np.asfortranarray(0.9 * array) for array in self.model.coefs_]
        self.model.intercepts_ = [0.9 * array for array in self.model.intercepts_]

    def prune_a_unit(self, rng):
        coefs, intercepts, at = self.model.coefs_, self.model.intercepts_, rng.integers(2)
        if len(intercepts[at]) > 2:
            kept = np.arange(len(intercepts[at])) != rng.integers(len(intercepts[at]))
            coefs[at], intercepts[at] = coefs[at][:, kept], intercepts[at][kept]
            coefs[at + 1] = coefs[at + 1][kept]
            # scikit-learn's partial_fit would fail on moments of the old shapes.
            if not hasattr(self.model, "network_"):
                vars(self.model).pop("_optimizer", None)
            self.partial_fit(rng) if rng.random() < 0.5 else self.warm_fit(rng)

    def change_activation(self, rng):
        self.model.set_params(activation=str(rng.choice(["relu", "tanh", "logistic", "identity"])))

    def try_another_output(self, rng):
        usual = self.model.out_activation_
        self.model.out_activation_ = str(rng.choice(["relu", "tanh", "logistic", "identity"]))
        seen = outputs(self.model), self.model.predict(X)
        self.model.out_activation_ = usual
        return seen

    def _go_on_with(self, duplicate):
        self.left_behind.append((self.model, outputs(self.model)))
        self.model = duplicate

    def pickle(self, rng):
        self._go_on_with(pickle.loads(pickle.dumps(self.model)))

    def deep_copy(self, rng):
        self._go_on_with(copy.deepcopy(self.model))

    def shallow_copy(self, rng):
        self.model = copy.copy(self.model)

    def fill_in_a_new_one(self, rng):
        new = fill_in(clone(self.model), self.model)
        # scikit-learn needs these too.
        new._label_binarizer = getattr(self.model, "_label_binarizer", None)
        new._no_improvement_count = 0
        self._go_on_with(new)


STEPS = [name for name in vars(User) if not name.startswith("_")]


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(
    task=st.sampled_from(list(TASKS)),
    solver=st.sampled_from(["adam", "sgd"]),
    seed=st.integers(0, 2**32 - 1),
)
def test_any_sequence_of_steps_gives_what_sklearn_gives(task, solver, seed):
    *models, y = pair(task, solver=solver, max_iter=2, n_iter_no_change=np.inf)
    users = [User(model, y) for model in models]
    steps = np.random.default_rng(seed).choice(STEPS, 10).tolist()
    for at, step in enumerate(steps):
        seen = [getattr(user, step)(np.random.default_rng([seed, at])) or () for user in users]
        ours, theirs = (
            [*extra, outputs(user.model), user.model.predict(X), *(it[2] for it in user.held)]
            for extra, user in zip(seen, users, strict=True)
        )
        for left, right in zip(ours, theirs, strict=True):
            if right.dtype.kind == "f":
                np.testing.assert_allclose(left, right, 1e-7, 1e-7, err_msg=str(steps[: at + 1]))
            else:
                np.testing.assert_array_equal(left, right, err_msg=str(steps[: at + 1]))
    for model, expected in users[0].left_behind:
        np.testing.assert_array_equal(outputs(model), expected)


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_model_filled_in_from_sklearn_predicts_and_trains_as_it_does(task, dtype):
    ours, theirs, y = pair(task, warm_start=True, activation="tanh")
    inputs = X.astype(dtype)
    fill_in(ours, theirs.fit(inputs, y))
    for _ in range(2):
        left, right = ours.predict(inputs), theirs.predict(inputs)
        assert left.dtype == right.dtype
        if is_classifier(ours):
            np.testing.assert_array_equal(left, right)
        np.testing.assert_allclose(outputs(ours), outputs(theirs), atol=1e-4)
        ours.fit(inputs, y), theirs.fit(inputs, y)


def test_a_first_fit_starts_from_assigned_weights():
    coefs, intercepts = [np.eye(5, 3), np.ones((3, 1))], [np.zeros(3), np.zeros(1)]
    model = MLPRegressor(activation="identity", warm_start=True, max_iter=1)
    model.coefs_, model.intercepts_ = coefs, intercepts
    assert model.fit(X, X[:, :3].sum(axis=1)).loss_ < 1e-4
    np.testing.assert_array_equal(coefs[0], np.eye(5, 3))


def test_predicting_writes_to_no_array():
    ours, _, y = pair("multi-class")
    expected = outputs(ours.fit(X, y))
    held = ours.coefs_[0]
    ours.coefs_[0] = 0 * held
    for array in (held, *ours.coefs_, *ours.intercepts_):
        array.flags.writeable = False
    assert np.ptp(outputs(ours), axis=0).max() < 1e-12
    pickle.dumps(ours), ours.network_
    ours.coefs_[0] = held
    np.testing.assert_array_equal(outputs(ours), expected)


def test_a_shallow_copy_is_independent():
    ours, _, y = pair("one target")
    expected, twin = outputs(ours.fit(X, y)), copy.copy(ours)
    assert twin.partial_fit(X, y).loss_ < ours.loss_
    assert len(twin.loss_curve_) == len(ours.loss_curve_) + 1
    np.testing.assert_array_equal(outputs(ours), expected)


def test_learned_activations_outlast_an_assignment():
    ours, _, y = pair("one target", activation="per_channel_prelu", learning_rate_init=0.05)
    twin = copy.copy(ours.fit(X, y))
    ours.coefs_ = [array.copy() for array in ours.coefs_]
    np.testing.assert_array_equal(outputs(ours), outputs(twin))
    np.testing.assert_array_equal(outputs(ours.partial_fit(X, y)), outputs(twin.partial_fit(X, y)))


def test_the_network_is_the_model_too():
    ours, _, y = pair("one target")
    ours.fit(X, y).network_.values = 0
    assert not ours.predict(X).any()
    other = nn.Network(nn.mlp_layers([3], 1, "relu"), 5, dtype=np.float64, seed=0)
    ours.network_ = other
    np.testing.assert_array_equal(ours.predict(X), other.predict(X)[:, 0])
    ours.intercepts_[1] = np.ones(1)
    np.testing.assert_allclose(ours.network_.predict(X), other.predict(X) + 1)
    with pytest.raises(ValueError, match="read-only"):
        ours.network_.values = 0
    with pytest.raises(ValueError, match="activation 'relu' between"):
        ours.network_ = nn.Network(nn.mlp_layers([3], 1, "tanh"), 5)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda m: m.coefs_.pop(), "2 arrays and intercepts_ 3"),
        (lambda m: m.coefs_.reverse(), "must have the shapes"),
        (lambda m: m.coefs_[1].fill(np.nan), r"coefs_\[1\] has values that are not finite"),
    ],
)
def test_weights_that_make_no_model_are_named(change, message):
    ours, _, y = pair("one target")
    change(ours.fit(X, y))
    for call in (lambda: ours.predict(X), lambda: ours.partial_fit(X, y)):
        with pytest.raises(ValueError, match=message):
            call()


def test_training_refuses_an_output_that_its_loss_does_not_go_with():
    ours, _, y = pair("one target")
    ours.fit(X, y).out_activation_ = "relu"
    with pytest.raises(ValueError, match="out_activation_='identity'"):
        ours.partial_fit(X, y)


@pytest.mark.parametrize("early_stopping", [False, True])
def test_a_warm_fit_learns_new_targets(early_stopping):
    y = X[:, 0]
    model = MLPRegressor(warm_start=True, early_stopping=early_stopping, random_state=0)
    model.set_params(learning_rate_init=0.01).fit(X, y).fit(X, -y)
    assert model.score(X, -y) > 0.9


@pytest.mark.parametrize("warm_start", [False, True])
@pytest.mark.parametrize(
    "place", ["fastact.nn.Trainer.objective", "fastact.estimators.MLPClassifier._encode"]
)
def test_an_interrupted_fit_leaves_the_earlier_model_or_none(monkeypatch, place, warm_start):
    def interrupt(trainer, *args, **kwargs):
        if isinstance(trainer, nn.Trainer):
            trainer.network.values = 0
        raise KeyboardInterrupt

    inputs, y = make_moons(50, random_state=0)
    fitted = MLPClassifier(3, solver="lbfgs", max_iter=3, warm_start=warm_start).fit(inputs, y)
    expected, unfitted = fitted.predict_proba(inputs), clone(fitted)
    monkeypatch.setattr(place, interrupt)
    for model in (fitted, unfitted):
        with pytest.raises(KeyboardInterrupt):
            model.fit(inputs if warm_start else X[:50], y)
    assert fitted.n_features_in_ == 2
    np.testing.assert_array_equal(fitted.predict_proba(inputs), expected)
    assert not hasattr(unfitted, "n_features_in_")
    with pytest.raises(NotFittedError):
        unfitted.predict(inputs)
