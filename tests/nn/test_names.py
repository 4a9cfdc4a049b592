import numpy as np
import pytest

import fastact as fa
from fastact import nn
from tests.nn.test_activations import LAYER_NAMES

LABELS = {
    "relu+tanh": nn.Combined(["ReLU", "tanh"]),
    "prelu_plus+tanh": "PReLU+ + tanh",
    "tanh+prelu_plus": "tanh+PReLU+",
    "prelu+tanh+sin": "PReLU+tanh+sin",
    "prelu_plus": "PReLU+",
    "per_channel_relu+tanh": nn.Combined(["relu", "tanh"], per_channel=True),
    "per_channel_prelu": nn.Learnable("prelu", per_channel=True),
    "per_channel_parametric_tanh": nn.Parametric("tanh", per_channel=True),
    "fixed_prelu": nn.Fixed("prelu"),
    "fixed_rrelu": nn.Fixed("rrelu"),
    "learnable_swish": "Learnable SiLU",
    "pelu": nn.Learnable("elu"),
    "elu": fa.elu.with_params(alpha=1),
    **{name: name.upper() for name in LAYER_NAMES if name != "elu"},
}


def outputs(activation):
    network = nn.Network(nn.mlp_layers([4], 2, activation), 3, seed=0)
    X = np.random.default_rng(0).normal(size=(8, 3))
    nn.Trainer(network, nn.SquaredError(), seed=0).fit(X, X[:, :2], 1)
    return network.predict(X)


@pytest.mark.parametrize("label", LABELS)
def test_a_label_reads_back_as_the_same_layer(label):
    assert nn.activation_label(LABELS[label]) == label == nn.activation_label(label)
    np.testing.assert_array_equal(outputs(label), outputs(LABELS[label]))


def test_different_layers_have_different_short_labels():
    slopes = np.linspace(0, 1, 2000)
    layers = [
        "sin",
        (np.sin, np.cos),
        nn.Parametric((np.sin, np.cos)),
        (lambda x: 2 * x, lambda x: 2),
        (lambda x: 3 * x, lambda x: 3),
        fa.elu.with_params(0.3),
        fa.elu.with_params(0.3 + 1e-12),
        nn.Combined([fa.elu.with_params(0.3), "tanh"]),
        "elu+tanh",
        nn.RReLU(0.1, 0.2),
        "rrelu",
        fa.elu.with_params(slopes),
        fa.elu.with_params(np.where(np.arange(2000) == 1000, 0, slopes)),
    ]
    labels = list(map(nn.activation_label, layers))
    assert len(set(labels)) == len(layers)
    assert max(map(len, labels)) < 40


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("relu+tan h2", "no activation 'tan h2'"),
        ("relu+softmax", "not element-wise"),
        ("per_channel_relu", "nothing to learn"),
        ("fixed_relu+tanh", "cannot be fixed"),
    ],
)
def test_bad_names(name, message):
    with pytest.raises(ValueError, match=message):
        nn.activation_layer(name)
