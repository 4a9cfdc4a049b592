import numpy as np
import pytest

from fastact import nn
from fastact.studies.probes import layer_health

X = np.linspace(-1, 1, 20).reshape(-1, 1)


@pytest.mark.parametrize(
    ("activation", "dead", "saturated"),
    [("relu", 0.5, 0), ("leaky_relu", 0, 0.5), ("tanh", 0.25, 0.5), ("softmax", np.nan, np.nan)],
)
def test_planted_units_are_counted(activation, dead, saturated):
    network = nn.Network([nn.Dense(4), activation, nn.Dense(1)], 1, seed=0)
    network.layers[0].parameters["weights"].value[...] = 1
    network.layers[0].parameters["bias"].value[...] = [-50, -5, 0, 5]
    health = layer_health(nn.Trainer(network, nn.SquaredError()), X, X)
    np.testing.assert_equal([health["dead"], health["saturated"]], [[dead], [saturated]])


def test_the_gradient_norm_is_that_of_the_mean_loss():
    network = nn.Network([nn.Dense(1), "linear", nn.Dense(1)], 1)
    network.values[:] = [2, 3, 0, 0]
    health = layer_health(nn.Trainer(network, nn.SquaredError()), X, X)
    assert health["gradient_norm"] == pytest.approx([np.mean((6 * X - X) * 3 * X)])
