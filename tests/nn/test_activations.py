import pickle

import numpy as np
import pytest

import fastact as fa
from fastact import nn
from tests.nn.gradients import assert_gradients, numerical_gradient

LAYER_NAMES = [name for name in fa.catalog if not name.endswith(("sumexp", "cross_entropy"))]
LEARNABLE = [name for name, entry in fa.catalog.items() if entry.learnable]
ARCTAN = (np.arctan, lambda x: 1 / (1 + x * x))


@pytest.mark.parametrize("activation", [*LAYER_NAMES, "pelu", ARCTAN])
def test_gradients(activation):
    assert_gradients(nn.mlp_layers([6], 2, activation))


@pytest.mark.parametrize("per_channel", [False, True])
@pytest.mark.parametrize("input_shape", [(3,), (2, 2, 3)])
@pytest.mark.parametrize(
    ("kind", "function"),
    [
        *((nn.Learnable, name) for name in LEARNABLE),
        (nn.Parametric, "swish"),
        (nn.Parametric, ARCTAN),
        (nn.Combined, ["tanh", fa.elu.with_params(alpha=0.3), "sin"]),
    ],
)
def test_learned_gradients(kind, function, input_shape, per_channel):
    layer = kind(function, per_channel=per_channel)
    assert_gradients([nn.Dense(4), layer, nn.Dense(2)], input_shape)
    assert {p.value.shape for p in layer.parameters.values()} == {(4,) if per_channel else ()}


@pytest.mark.parametrize("kind", [nn.Fixed, nn.Learnable, nn.Parametric])
def test_a_bound_parameter_may_differ_by_channel(kind):
    assert_gradients([nn.Dense(3), kind(fa.elu.with_params(alpha=[0.1, 1, 2])), nn.Dense(2)])


def test_combined_is_its_formula():
    layer = nn.Combined(["tanh", "sin"])
    network = nn.Network([layer], 1, dtype=np.float64)
    x = np.linspace(-3, 3, 7)
    np.testing.assert_allclose(layer.curve(x)[:, 0], (np.tanh(x) + np.sin(x)) / 2)
    network.values[:] = [2, 3, 0.5, -1, 0.25, 4]
    expected = 2 * np.tanh(3 * (x - 0.5)) - np.sin(0.25 * (x - 4))
    np.testing.assert_allclose(network.predict(x[:, None])[:, 0], expected)


def test_curve_has_a_column_for_each_channel():
    layer = nn.Learnable("prelu", per_channel=True)
    nn.Network([layer], 2).values[:] = [0.5, 0.25]
    assert layer.curve([-4, 1]).tolist() == [[-2, -1], [1, 1]]


def test_gates_take_the_first_half_as_the_gate():
    x = [[-1.0, 2.0, 3.0, 5.0]]
    assert nn.Network(["reglu"], 4).predict(x).tolist() == [[0, 10]]


def test_a_learnable_slope_is_recovered_from_data():
    x = np.linspace(-2, 2, 64)[:, None]
    network = nn.Network(["prelu"], 1)
    nn.Trainer(network, nn.SquaredError(), nn.SGD(0.1), seed=0).fit(x, np.maximum(x, 0.7 * x), 100)
    assert network.layers[0].parameters["alpha"].value == pytest.approx(0.7, abs=1e-3)


@pytest.mark.parametrize("name", ["softplus", "celu"])
def test_a_divisor_is_never_trained_through_zero(name):
    x = np.linspace(-2, 2, 32)[:, None]
    network = nn.Network([nn.Learnable(name)], 1)
    nn.Trainer(network, nn.SquaredError(), nn.Adam(0.5), seed=0).fit(x, np.full(32, 1e3), 20)
    assert network.values[0] == pytest.approx(0.01)


def test_rrelu_samples_in_training_and_takes_the_mean_after():
    network = nn.Network([nn.RReLU(0.1, 0.5)], 50, seed=0)
    X = -np.ones((40, 50))
    trainer = nn.Trainer(network, nn.SquaredError(), batch_size=20)
    slopes = []

    def record(batch):
        slopes.append(-batch.outputs[-1])
        for call in batch.backward(to_parameters=False, to_input=True):
            call()
        np.testing.assert_allclose(batch.gradients[0], slopes[-1] * batch.gradients[1], rtol=1e-6)

    trainer.run_epoch(trainer.check(X, X), after_step=record)
    assert not np.array_equal(*slopes)
    assert np.quantile(slopes, [0, 0.5, 1]) == pytest.approx([0.1, 0.3, 0.5], abs=0.02)
    np.testing.assert_allclose(network.predict(X), -0.3, rtol=1e-6)


def test_the_oracle_itself():
    x = np.array([1.0, 2.0])
    np.testing.assert_allclose(numerical_gradient(lambda: np.sum(x**3), x), [3, 12])
    layer = nn.Fixed((np.sin, np.cos))
    layer.function.derivative = np.sin
    with pytest.raises(AssertionError):
        assert_gradients([nn.Dense(2), layer])


@pytest.mark.parametrize(
    ("activation", "kind", "name"),
    [
        ("Leaky ReLU", nn.Fixed, "leaky_relu"),
        ("PReLU+", nn.Learnable, "prelu_plus"),
        (fa.prelu, nn.Learnable, "prelu"),
        ("PELU", nn.Learnable, "elu"),
        ("learnable swish", nn.Learnable, "swish"),
        ("parametric_tanh", nn.Parametric, "tanh"),
        ("rrelu", nn.RReLU, "rrelu"),
        ("swiglu", nn.Gated, "swiglu"),
    ],
)
def test_names(activation, kind, name):
    layer = pickle.loads(pickle.dumps(nn.activation_layer(activation)))
    assert (type(layer), layer.name) == (kind, name)


def test_one_layer_given_for_all_is_learned_apart_in_each():
    network = nn.Network(nn.mlp_layers([3, 3], 1, nn.Learnable("swish")), 2)
    first, second = (layer.parameters["beta"].value for layer in network.layers[1::2])
    assert not np.shares_memory(first, second)


def test_two_entries_are_one_for_each_layer():
    layers = nn.mlp_layers([3, 3], 1, (fa.tanh, fa.relu))
    assert [layer.name for layer in layers[1::2]] == ["tanh", "relu"]


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (lambda: nn.Fixed("logsumexp"), ValueError, "reduces a row"),
        (lambda: nn.Fixed("sigmoid_cross_entropy"), ValueError, "is a loss"),
        (lambda: nn.Fixed("swiglu"), ValueError, "Gated"),
        (lambda: nn.Gated("relu"), ValueError, "not a gated"),
        (lambda: nn.Network(["glu"], 3), ValueError, "even number"),
        (lambda: nn.Learnable("tanh"), ValueError, "Parametric"),
        (lambda: nn.Parametric("softmax"), ValueError, "not element-wise"),
        (lambda: nn.Combined([]), ValueError, "list of activations"),
        (lambda: nn.activation_layer(np.tanh), TypeError, "value, derivative"),
        (lambda: nn.activation_layer("rellu"), ValueError, "relu"),
        (lambda: nn.mlp_layers([3], 1, ["relu", "elu"]), ValueError, "2 activations for 1"),
    ],
)
def test_bad_activations(make, error, message):
    with pytest.raises(error, match=message):
        make()


@pytest.mark.parametrize(
    ("function", "axis"), [(fa.softmax, 0), (fa.softmax, None), (fa.sparsemax, (0, 1)), (fa.glu, 0)]
)
def test_no_layer_mixes_the_samples_of_a_batch(function, axis):
    with pytest.raises(ValueError, match="mix the samples"):
        nn.activation_layer(function.with_params(axis=axis))


@pytest.mark.parametrize(
    ("function", "input_shape", "message"),
    [
        (fa.softmax.with_params(axis=-2), 2, "mix the samples"),
        (fa.log_softmax.with_params(axis=(-1, -3)), (4, 2), "mix the samples"),
        (fa.glu.with_params(axis=-2), 2, "mix the samples"),
        (fa.glu.with_params(axis=1), (4, 2), "halves the channels"),
        (fa.softmax.with_params(mask=np.ones((5, 4), bool)), 2, "one sample"),
        (fa.elu.with_params(np.ones((32, 1))), 2, "one sample"),
        (nn.Parametric(fa.elu.with_params(np.ones(3))), 2, "one sample"),
    ],
)
def test_bound_parameters_stay_within_one_sample(function, input_shape, message):
    with pytest.raises(ValueError, match=message):
        nn.Network([nn.Dense(4), function], input_shape)


def test_an_axis_within_the_sample_is_allowed():
    assert_gradients([nn.Dense(3), fa.softmax.with_params(axis=-2), nn.Dense(2)], (4, 2))


@pytest.mark.parametrize(
    "pair",
    [
        (np.sin, np.sin),
        (np.tanh, lambda y: 1 - y * y),
        (np.sin, lambda x: 1.05 * np.cos(x)),
        (lambda x: 1e-6 * np.sin(x), lambda x: 0 * x),
        (lambda x: np.maximum(x, 0.01 * x), lambda x: x > 0),
        (lambda x: np.tanh(x, out=x), lambda x: 1 - np.tanh(x) ** 2),
        (np.sin, lambda x: np.nan * x),
    ],
)
def test_a_wrong_derivative_is_refused(pair):
    with pytest.raises(ValueError, match="but the slope there is"):
        nn.activation_layer(pair)


@pytest.mark.parametrize(
    "pair",
    [
        *((f, f.derivative) for f in fa.catalog.values() if f.kind == "elementwise"),
        (lambda x: np.sin(30 * x), lambda x: 30 * np.cos(30 * x)),
        (lambda x: np.tanh(x.astype(np.float32)), lambda x: 1 - np.tanh(x) ** 2),
        (lambda x: 2 * x, lambda x: 2),
        (np.cbrt, lambda x: np.cbrt(x) ** -2 / 3),
    ],
)
def test_a_right_derivative_is_accepted(pair):
    np.testing.assert_array_equal(
        nn.activation_layer(pair).curve([0.5]), pair[0](np.array([[0.5]]))
    )


def test_a_learned_norm_starts_as_the_plain_one():
    X = np.random.default_rng(0).normal(size=(3, 5))
    network = nn.Network(["per_channel_learnable_layer_norm"], 5, dtype=np.float64)
    assert network.values.tolist() == [1] * 5 + [0] * 5
    expected = (X - X.mean(axis=1, keepdims=True)) / np.sqrt(X.var(axis=1, keepdims=True) + 1e-5)
    np.testing.assert_allclose(network.predict(X), expected)
