import copy

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fastact import nn


def adam(gradients):
    mean = square = 0
    for step, gradient in enumerate(gradients, 1):
        mean, square = 0.8 * mean + 0.2 * gradient, 0.9 * square + 0.1 * gradient**2
        yield -0.1 * np.sqrt(1 - 0.9**step) / (1 - 0.8**step) * mean / (np.sqrt(square) + 1e-3)


def momentum(gradients, nesterov=False):
    velocity = 0
    for gradient in gradients:
        velocity = 0.8 * velocity - 0.1 * gradient
        yield 0.8 * velocity - 0.1 * gradient if nesterov else velocity


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(
    ("make", "updates"),
    [
        (lambda: nn.Adam(0.1, 0.8, 0.9, 1e-3), adam),
        (lambda: nn.SGD(0.1, 0.8), momentum),
        (lambda: nn.SGD(0.1, 0.8, nesterov=True), lambda g: momentum(g, nesterov=True)),
    ],
)
@settings(max_examples=15, derandomize=True, deadline=None)
@given(size=st.integers(1, 200))
def test_steps_follow_the_formula(make, updates, dtype, size):
    history = np.random.default_rng(size).normal(size=(5, size))
    optimizer, values = make(), np.zeros(size, dtype)
    for gradient in history:
        optimizer.bind(values, gradient.astype(dtype))()
    np.testing.assert_allclose(values, sum(updates(history)), atol=20 * np.finfo(dtype).eps)


@pytest.mark.parametrize(
    "make",
    [
        lambda: nn.Adam(0),
        lambda: nn.Adam(beta1=1),
        lambda: nn.Adam(epsilon=0),
        lambda: nn.SGD(np.nan),
        lambda: nn.SGD(momentum=1.5),
    ],
)
def test_bad_settings(make):
    with pytest.raises(ValueError, match="must be"):
        make()


def test_one_optimizer_cannot_serve_two_networks():
    optimizer = nn.Adam()
    optimizer.bind(np.zeros(3), np.zeros(3))
    with pytest.raises(ValueError, match="another network"):
        optimizer.bind(np.zeros(4), np.zeros(4))


@pytest.mark.parametrize("kind", [nn.Adam, nn.SGD])
def test_a_second_network_of_the_same_size_does_not_inherit_the_moments(kind):
    X = np.random.default_rng(0).normal(size=(40, 3))

    def trainer(optimizer, network=None):
        network = network or nn.Network([nn.Dense(1)], input_shape=3, seed=0)
        return nn.Trainer(network, nn.SquaredError(), optimizer, seed=0)

    def fit(trainer):
        return trainer.fit(X, X[:, :1], epochs=2)

    shared = kind()
    first, second = trainer(shared), trainer(shared)
    fresh = fit(first)
    assert fit(trainer(shared, first.network))[0] < fresh[0]
    before = second.network.values.copy()
    with pytest.raises(ValueError, match="another network"):
        fit(second)
    np.testing.assert_array_equal(second.network.values, before)
    assert fit(trainer(copy.copy(shared), copy.copy(first.network)))[0] < fresh[0]
    shared.reset()
    assert fit(trainer(shared)) == fresh


@pytest.mark.parametrize("base", [nn.Optimizer, object])
def test_a_users_own_optimizer_needs_only_its_public_methods(base):
    class Plain(base):
        def __init__(self):
            self.learning_rate = 0.1

        def reset(self):
            pass

        def bind(self, values, gradients):
            return lambda: np.subtract(values, self.learning_rate * gradients, values)

    X = np.random.default_rng(0).normal(size=(40, 3))
    network = nn.Network([nn.Dense(1)], input_shape=3, seed=0)
    trainer = copy.deepcopy(nn.Trainer(network, nn.SquaredError(), Plain(), seed=0))
    losses = trainer.fit(X, X[:, :1], epochs=30)
    assert losses[-1] < losses[0] / 100


@pytest.mark.parametrize("betas", [(0.9, 1 - 1e-8), (1 - 1e-8, 0.999), (1 - 1e-12, 1 - 1e-12)])
def test_a_beta_that_rounds_to_one_steps_as_in_float64(betas):
    history = np.random.default_rng(0).normal(1, 1, (50, 20))
    single, double = np.zeros(20, np.float32), np.zeros(20)
    for values in (single, double):
        optimizer = nn.Adam(0.01, *betas)
        for gradient in history:
            optimizer.bind(values, gradient.astype(values.dtype))()
    assert double.max() < -0.1
    np.testing.assert_allclose(single, double, rtol=1e-4)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("make", [lambda: nn.Adam(0.1, 0.5, 0.5), lambda: nn.SGD(0.1, 0.5, True)])
def test_moments_reach_zero_without_being_subnormal(make, dtype):
    optimizer, tiny = make(), np.finfo(dtype).tiny
    values, gradients = np.ones(40, dtype), np.geomspace(tiny / 8, 1, 40, dtype=dtype)
    step = optimizer.bind(values, gradients)
    seen = []
    for _ in range(1100):
        step()
        gradients[...] = 0
        seen.append(np.abs(optimizer._moments))
    seen = np.array(seen)
    assert not seen[-1].any()
    assert seen[seen > 0].min() >= tiny


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_no_step_of_adam_is_huge_when_squares_underflow(dtype):
    values, gradients = (
        np.zeros(200, dtype),
        np.geomspace(np.finfo(dtype).tiny, 1, 200, dtype=dtype),
    )
    nn.Adam(0.1, epsilon=1e-320).bind(values, gradients)()
    assert -0.1001 < values.min() < -0.0999


@pytest.mark.parametrize(
    ("optimizer", "name"),
    [
        (nn.Adam(1e300), "the learning rate"),
        (nn.SGD(1e300), "the learning rate"),
        (nn.Adam(epsilon=1e300), "epsilon"),
    ],
)
def test_a_setting_beyond_float32_is_named(optimizer, name):
    values = np.ones(3, np.float32)
    with pytest.raises(ValueError, match=f"^{name} must be .* float32, not 1e.300"):
        optimizer.bind(values, np.ones_like(values))()
    assert values.tolist() == [1, 1, 1]
