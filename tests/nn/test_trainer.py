import numpy as np
import pytest
from scipy import sparse

from fastact import nn
from fastact.nn._steps import add_to_rows, copy_rows, weigh
from tests.nn.gradients import numerical_gradient
from tests.nn.memory import peak_bytes

RNG = np.random.default_rng(0)
X = RNG.integers(0, 3, (70, 5)).astype(np.float64)
Y = (X[:, 0] > X[:, 1]).astype(int)


def new_trainer(hidden=8, **options):
    network = nn.Network(nn.mlp_layers([hidden], 2, "prelu"), 5, dtype=np.float64, seed=0)
    return nn.Trainer(network, nn.CrossEntropy(), nn.Adam(0.02), seed=0, **options)


def test_learns():
    trainer = new_trainer()
    losses = trainer.fit(X, Y, 60)
    assert losses[-1] < losses[0] / 20
    np.testing.assert_array_equal(trainer.network.predict(X).argmax(axis=1), Y)


@pytest.mark.parametrize(
    "convert",
    [
        np.asfortranarray,
        np.ndarray.tolist,
        sparse.csr_matrix,
        sparse.coo_array,
        lambda x: x.astype(np.uint8),
        lambda x: x.astype(">f4"),
        lambda x: np.repeat(x, 2, axis=1)[:, ::2],
    ],
)
def test_the_form_of_the_inputs_does_not_matter(convert):
    plain, converted = new_trainer(), new_trainer()
    np.testing.assert_allclose(converted.fit(convert(X), Y, 3), plain.fit(X, Y, 3))
    many = np.tile(X, (101, 1))[1:]
    expected = np.tile(plain.network.predict(X), (101, 1))[1:]
    np.testing.assert_allclose(converted.network.predict(convert(many)), expected)


def test_objective_with_weights_and_penalty(monkeypatch):
    monkeypatch.setattr("fastact.nn.network._INFERENCE_VALUES", 1)  # several batches
    trainer, weights = new_trainer(l2=3), RNG.random(70)
    dense = [layer.parameters["weights"].value for layer in trainer.network.layers[::2]]

    def objective():
        penalty = 1.5 * sum(np.sum(matrix**2) for matrix in dense)
        return trainer.evaluate(X + 0.1, Y, weights) + penalty / weights.sum()

    loss, gradient = trainer.objective(trainer.check(X + 0.1, Y, weights))
    assert loss == pytest.approx(objective())
    expected = numerical_gradient(objective, trainer.network.values)
    np.testing.assert_allclose(gradient, expected, atol=1e-7)


def test_weights_act_as_repeats():
    repeats = RNG.integers(0, 4, 70)
    weighted = new_trainer(batch_size=999, l2=0.1).fit(X, Y, 5, repeats)
    repeated = new_trainer(batch_size=999, l2=0.1).fit(X.repeat(repeats, 0), Y.repeat(repeats), 5)
    np.testing.assert_allclose(weighted, repeated)


def test_a_batch_without_weight_is_skipped():
    trainer = new_trainer(batch_size=1)
    assert np.isfinite(trainer.fit(X, Y, 1, Y)).all()
    assert trainer.optimizer.steps == Y.sum()


def test_an_epoch_visits_each_sample_once_in_a_new_order():
    trainer = new_trainer()
    data, seen = trainer.check(X + np.arange(70)[:, None] * 10, Y), []
    for _ in range(2):
        trainer.run_epoch(data, before_step=lambda batch: seen.extend(batch.inputs[:, 0] // 10))
    assert sorted(seen[:70]) == sorted(seen[70:]) == list(range(70))
    assert seen[:70] != seen[70:]


def test_an_order_is_indexed_as_in_numpy():
    trainer, seen = new_trainer(), []
    data = trainer.check(X, Y)
    trainer.run_epoch(data, order=[3, -1], before_step=lambda batch: seen.extend(batch.inputs))
    np.testing.assert_array_equal(seen, X[[3, -1]])
    with pytest.raises(IndexError):
        trainer.run_epoch(data, order=[70])


def test_a_hook_may_change_the_batch_and_ask_for_input_gradients():
    trainer = new_trainer()

    def halve(batch):
        batch.inputs /= 2
        trainer.input_gradients(-batch.inputs, 1 - batch.targets)

    assert [trainer.run_epoch(trainer.check(2 * X, Y), before_step=halve)] == new_trainer().fit(
        X, Y, 1
    )


def test_divergence_is_an_error_and_training_can_go_on():
    network = nn.Network(nn.mlp_layers([8], 1, "squared_relu"), 5, seed=0)
    trainer = nn.Trainer(network, nn.SquaredError(), nn.SGD(100), batch_size=4, seed=0)
    start = network.values.copy()
    with pytest.raises(nn.DivergenceError, match="learning rate 100"):
        trainer.fit(X, Y, 5)
    np.testing.assert_array_equal(network.values, start)
    trainer.optimizer.learning_rate = 1e-4
    losses = trainer.fit(X, Y, 5)
    assert losses[-1] < losses[0]


@pytest.mark.parametrize("order", "CF")
def test_memory_grows_with_the_batch_not_the_data(order):
    inputs, labels = np.ones((20_000, 500), np.uint8, order), np.zeros(20_000, int)
    network = nn.Network(nn.mlp_layers([4], 2), 500, seed=0)
    trainer = nn.Trainer(network, nn.CrossEntropy(), batch_size=100)
    assert peak_bytes(lambda: trainer.fit(inputs, labels, 1)) < inputs.nbytes / 10
    assert peak_bytes(lambda: network.predict(inputs)) < inputs.nbytes / 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((X, Y[1:], 1), "70 samples and 69 targets"),
        ((X[:0], Y[:0], 1), "0 samples"),
        ((X, Y, 0), "epochs"),
        ((np.where(X == 2, np.nan, X), Y, 1), "NaN"),
        ((X, Y, 1, Y[1:]), "shape"),
        ((X, Y, 1, -Y), "not negative"),
        ((X, Y, 1, 0 * Y), "all zero"),
    ],
)
def test_bad_data(arguments, message):
    with pytest.raises(ValueError, match=message):
        new_trainer().fit(*arguments)


@pytest.mark.parametrize(
    "call",
    [
        lambda: add_to_rows(np.zeros(4), np.zeros(3)),
        lambda: add_to_rows(np.zeros(4), np.zeros(0)),
        lambda: add_to_rows(np.zeros(4), np.zeros(2, np.float32)),
        lambda: add_to_rows(np.zeros(8)[::2], np.zeros(2)),
        lambda: copy_rows(np.zeros((4, 2)), np.arange(3), np.zeros(4)),
        lambda: weigh(np.zeros(4), np.zeros(2), np.ones(1), 1),
    ],
)
def test_the_compiled_helpers_refuse_arrays_that_do_not_fit(call):
    with pytest.raises((TypeError, ValueError), match=r"expected|sizes"):
        call()


@pytest.mark.parametrize("activation", ["prelu", "learnable_softplus", "learnable_celu"])
def test_a_learned_parameter_that_becomes_nan_is_divergence(activation):
    network = nn.Network(nn.mlp_layers([8], 1, activation), 5, seed=0)
    trainer = nn.Trainer(network, nn.SquaredError(), nn.SGD(1e10), batch_size=4, seed=0)
    with pytest.raises(nn.DivergenceError):
        trainer.fit(X, Y, 1)


def test_a_fixed_parameter_with_no_meaning_is_not_divergence():
    network = nn.Network([nn.Dense(1), "celu(alpha=1e-50)"], 5, seed=0)
    with pytest.raises(ValueError, match=r"^celu: alpha"):
        nn.Trainer(network, nn.SquaredError()).fit(X, Y, 1)
