import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fastact import nn
from fastact.studies.robustness.attack import attacked_accuracy, pgd
from fastact.studies.robustness.measuring import load_digits, split, train

TRAINING, (X, Y) = split(load_digits(), seed=0)


@pytest.fixture(scope="module")
def undefended():
    return train(TRAINING, [32], "relu", epochs=20, epsilon=0, seed=0)


@settings(max_examples=20, deadline=None, derandomize=True)
@given(epsilon=st.floats(0, 1), steps=st.integers(1, 6), seed=st.integers(0, 9))
def test_it_stays_in_the_ball_and_the_pixel_range(undefended, epsilon, steps, seed):
    images, weights = X.copy(), undefended.network.values.copy()
    attacked = pgd(undefended, images, Y, epsilon, steps, np.random.default_rng(seed))
    assert np.abs(attacked - X).max() <= epsilon + np.finfo(np.float32).eps
    assert 0 <= attacked.min() <= attacked.max() <= 1
    np.testing.assert_array_equal(images, X)
    np.testing.assert_array_equal(undefended.network.values, weights)


def test_it_finds_the_known_worst_case_of_a_linear_classifier():
    network = nn.Network([nn.Dense(2)], 64, seed=0)
    weights = network.layers[0].parameters["weights"].value
    trainer = nn.Trainer(network, nn.CrossEntropy())
    attacked = pgd(trainer, X, np.zeros_like(Y), 0.1, 5, np.random.default_rng(0))
    worst = np.clip(X + 0.1 * np.sign(weights[:, 1] - weights[:, 0]), 0, 1)
    np.testing.assert_allclose(attacked, worst, atol=1e-6)


def test_it_breaks_an_undefended_network(undefended):
    rng = np.random.default_rng(0)
    assert attacked_accuracy(undefended, X, Y, 0, rng) > 0.95
    assert attacked_accuracy(undefended, X, Y, 0.25, rng) < 0.01


def test_adversarial_training_defends(undefended):
    defended = train(TRAINING, [32], "relu", epochs=20, epsilon=0.1, seed=0)
    before, after = (
        attacked_accuracy(trainer, X, Y, 0.1, np.random.default_rng(0))
        for trainer in (undefended, defended)
    )
    assert after > before + 0.2
