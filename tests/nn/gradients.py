"""Central differences: the oracle for every gradient."""

import numpy as np

from fastact import nn

STEP = 1e-6


def numerical_gradient(function, array):
    """The gradient of function() with respect to `array`, which it reads."""
    result = np.empty(array.shape)
    for index in np.ndindex(array.shape):
        centre = array[index]
        array[index] = centre + STEP
        above = function()
        array[index] = centre - STEP
        below = function()
        array[index] = centre
        result[index] = (above - below) / (2 * STEP)
    return result


def assert_gradients(layers, input_shape=(3,), *, seed=0):
    """Check a network's parameter and input gradients, away from its starting values."""
    rng = np.random.default_rng(seed)
    network = nn.Network(layers, input_shape, dtype=np.float64, seed=seed)
    network.values += rng.uniform(0.05, 0.3, network.values.shape)
    trainer = nn.Trainer(network, nn.SquaredError())
    X, y = rng.normal(size=(5, *input_shape)), rng.normal(size=(5, *network.shapes[-1]))

    def loss():
        return 0.5 * np.sum((network.predict(X) - y) ** 2)

    for ours, array in (
        (len(X) * trainer.objective(trainer.check(X, y))[1], network.values),
        (trainer.input_gradients(X, y), X),
    ):
        expected = numerical_gradient(loss, array)
        assert np.abs(expected).max() > 0
        np.testing.assert_allclose(ours, expected, atol=1e-6 * np.abs(expected).max())
