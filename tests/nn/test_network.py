import copy
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fastact import nn


@settings(max_examples=25, derandomize=True, deadline=None)
@given(widths=st.lists(st.integers(1, 300), min_size=2, max_size=4), rows=st.integers(0, 1500))
def test_predict_is_the_plain_formula(widths, rows):
    rng = np.random.default_rng(rows)
    layers = nn.mlp_layers(widths[1:-1], widths[-1], "tanh")
    network = nn.Network(layers, widths[0], dtype=np.float64, seed=0)
    network.values += rng.normal(0, 0.1, network.values.shape)
    X = hidden = rng.normal(size=(rows, widths[0]))
    for layer in layers[::2]:
        expected = hidden @ layer.parameters["weights"].value + layer.parameters["bias"].value
        hidden = np.tanh(expected)
    np.testing.assert_allclose(network.predict(X), expected, atol=1e-11)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
def test_a_copy_trains_on_as_the_original_does(duplicate):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(50, 3)), rng.integers(2, size=50)
    layers = nn.mlp_layers([4, 4], 2, ["rrelu", "learnable_softplus"])
    trainer = nn.Trainer(nn.Network(layers, 3, seed=0), nn.CrossEntropy(), l2=0.1, seed=0)
    trainer.fit(X, y, 2)
    twin = duplicate(trainer)
    assert twin.fit(X, y, 2) == trainer.fit(X, y, 2)
    np.testing.assert_array_equal(twin.network.predict(X), trainer.network.predict(X))


def test_predict_from_many_threads():
    network = nn.Network(nn.mlp_layers([64], 3, "gelu"), 8, seed=0)
    batches = np.random.default_rng(0).normal(size=(32, 500, 8))
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(network.predict, batches))
    np.testing.assert_array_equal(results, [network.predict(batch) for batch in batches])


@pytest.mark.parametrize(("activation", "variance"), [("relu", 2), ("selu", 1), ("linear", 1)])
def test_weights_start_as_he_and_lecun_prescribe(activation, variance):
    network = nn.Network([nn.Dense(300), activation], 200, seed=0)
    weights = network.layers[0].parameters["weights"].value
    assert 200 * weights.var() == pytest.approx(variance, rel=0.02)


@pytest.mark.parametrize("activation", ["relu", "prelu", "elu", "tanh", "parametric_softsign"])
def test_signals_keep_their_size_through_a_deep_network(activation):
    network = nn.Network(nn.mlp_layers([256] * 12, 64, activation), 256, seed=0)
    outputs = network.predict(np.random.default_rng(0).normal(size=(64, 256)))
    assert 0.3 < outputs.std() < 3


def test_glorot_weights_fill_their_interval():
    network = nn.Network([nn.Dense(100, init="glorot"), "relu"], 50, seed=0)
    assert np.abs(network.values).max() == pytest.approx(0.2, rel=1e-3)


def test_needs_numpy_alone():
    code = "import sys, fastact.nn; print(sorted({'scipy', 'sklearn'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (lambda: nn.Network([], 2), ValueError, "at least one layer"),
        (lambda: nn.Network([nn.Dense(2)], 0), ValueError, "positive integer"),
        (lambda: nn.Dense(2.5), ValueError, "positive integer"),
        (lambda: nn.Network([nn.Dense(2, init="he")], 2), ValueError, "'auto' or 'glorot'"),
        (lambda: nn.Network([nn.Dense(2)], 2, dtype=np.float16), ValueError, "float32 or float64"),
        (lambda: nn.Network([nn.Dense(2)] * 2, 2), ValueError, "already part"),
        (lambda: nn.Network([nn.Dense(2)], 2).predict([1, 2]), ValueError, r"\(samples, 2\)"),
        (lambda: nn.Network([nn.Dense(2)], 1).predict([[1j]]), TypeError, "real numbers"),
    ],
)
def test_bad_networks(make, error, message):
    with pytest.raises(error, match=message):
        make()


def small_problem():
    X = np.random.default_rng(0).normal(size=(40, 3))
    network = nn.Network(nn.mlp_layers([8], 1, "prelu"), 3, seed=0)
    return nn.Trainer(network, nn.SquaredError(), nn.SGD(0.02), seed=0), X, X[:, 0]


@pytest.mark.parametrize("one_by_one", [False, True])
def test_assigned_values_are_loaded_and_train_on(one_by_one):
    trainer, X, y = small_problem()
    network = trainer.network
    saved, each = network.values.copy(), [it.value.tolist() for it in network.parameters]
    untrained = trainer.evaluate(X, y)
    trainer.fit(X, y, 10)
    if one_by_one:
        for parameter, value in zip(network.parameters, each, strict=True):
            parameter.value = value
    else:
        network.values = saved
    assert trainer.evaluate(X, y) == untrained
    trainer.fit(X, y, 10)
    assert trainer.evaluate(X, y) < untrained / 5
    assert not np.array_equal(saved, network.values)


@pytest.mark.parametrize(
    ("values", "message"), [(np.ones(3), "shape"), (1e300, "finite in float32"), (1j, "real")]
)
def test_values_that_do_not_fit_change_nothing(values, message):
    network = small_problem()[0].network
    before = network.values.copy()
    for target, name in ((network, "values"), (network.parameters[0], "value")):
        with pytest.raises((TypeError, ValueError), match=message):
            setattr(target, name, values)
    np.testing.assert_array_equal(network.values, before)


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy])
def test_a_network_and_its_copy_learn_apart(duplicate):
    trainer, X, y = small_problem()
    original, twin = trainer.network, duplicate(trainer.network)
    expected, untrained = twin.predict(X), trainer.evaluate(X, y)
    trainer.fit(X, y, 10)
    assert trainer.evaluate(X, y) < untrained / 5
    np.testing.assert_array_equal(twin.predict(X), expected)
    expected, trainer.network = original.predict(X), twin
    assert trainer.evaluate(X, y) == untrained
    trainer.fit(X, y, 10)
    assert trainer.evaluate(X, y) < untrained / 5
    np.testing.assert_array_equal(original.predict(X), expected)


def test_a_shallow_copy_of_a_trainer_trains_as_the_original_would():
    (trainer, X, y), (reference, _, _) = small_problem(), small_problem()
    for each in (trainer, reference):
        each.optimizer = nn.Adam()
        each.fit(X, y, 1)
    twin = copy.copy(trainer)
    twin.optimizer = copy.copy(trainer.optimizer)
    assert twin.fit(X, y, 2) == reference.fit(X, y, 2)
    assert twin.network is trainer.network
    assert not np.array_equal(twin.optimizer._moments, trainer.optimizer._moments)


def test_a_parameter_that_training_would_never_move_is_refused():
    trainer, X, y = small_problem()
    trainer.network.layers[0].parameters["bias"] = nn.Parameter(np.ones(8, np.float32))
    with pytest.raises(ValueError, match="Assign to the parameter's value"):
        trainer.fit(X, y, 1)
