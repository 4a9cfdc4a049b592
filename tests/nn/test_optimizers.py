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
