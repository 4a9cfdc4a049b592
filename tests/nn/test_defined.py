"""An activation from `fa.define` goes wherever a name goes."""

import pickle

import numpy as np
import pytest
from sklearn.model_selection import cross_val_score

import fastact as fa
from fastact import nn
from fastact.estimators import MLPRegressor
from tests.nn.gradients import assert_gradients
from tests.nn.test_names import outputs

SNAKE = fa.define(lambda x, a=1.0, b=0.5, c=0.0: x + b * np.sin(a * x - c) ** 2 / a, name="snake")
SNAKE_TEXT = "snake(a=1, b=0.5, c=0)=x + b*sin(a*x - c)**2/a"
X = np.linspace(-2, 2, 64)[:, None]


@pytest.mark.parametrize("input_shape", [(3,), (2, 2, 3)])
@pytest.mark.parametrize("per_channel", [False, True])
@pytest.mark.parametrize(("only", "learned"), [(None, "abc"), ("b", "b"), (["c", "a"], "ac")])
def test_any_of_its_parameters_are_learned(only, learned, per_channel, input_shape):
    layer = nn.Learnable(SNAKE, per_channel=per_channel, only=only)
    assert_gradients([nn.Dense(4), layer, nn.Dense(2)], input_shape)
    shapes = {name: parameter.value.shape for name, parameter in layer.parameters.items()}
    assert shapes == dict.fromkeys(learned, (4,) if per_channel else ())


@pytest.mark.parametrize(
    "activation",
    [
        SNAKE,
        nn.Parametric(SNAKE),
        nn.Combined([SNAKE, "tanh"], per_channel=True),
        nn.Learnable(SNAKE.with_params(b=[1, 2, 3]), only="a"),
    ],
    ids=nn.activation_label,
)
def test_gradients_and_curve(activation):
    layers = nn.mlp_layers([3], 2, activation)
    assert_gradients(layers)
    curve = np.broadcast_to(layers[1].curve(X), (64, 3))
    values = [parameter.value for parameter in layers[1].parameters.values()]
    alone = nn.Network([nn.activation_layer(activation)], 3, dtype=np.float64)
    alone.values = np.concatenate([[], *map(np.ravel, values)])
    np.testing.assert_allclose(curve, alone.predict(X.repeat(3, axis=1)))


def test_parameters_are_recovered_from_data():
    network = nn.Network([nn.Learnable(SNAKE)], 1, dtype=np.float64)
    trainer = nn.Trainer(network, nn.SquaredError(), nn.Adam(0.02), seed=0)
    trainer.fit(X, X + 0.8 * np.sin(1.3 * X - 0.2) ** 2 / 1.3, 200)
    np.testing.assert_allclose(network.values, [1.3, 0.8, 0.2], atol=1e-3)


@pytest.mark.parametrize(
    ("text", "layer"),
    [
        (SNAKE_TEXT, SNAKE),
        (f"learnable_{SNAKE_TEXT}", nn.Learnable(SNAKE)),
        (f"per_channel_learnable_{SNAKE_TEXT}", nn.Learnable(SNAKE, per_channel=True)),
        (f"parametric_{SNAKE_TEXT}", nn.Parametric(SNAKE)),
        (f"relu+{SNAKE_TEXT}", nn.Combined(["relu", SNAKE])),
    ],
)
def test_a_definition_as_text_is_the_same_layer(text, layer):
    assert nn.activation_label(text) == nn.activation_label(layer)
    np.testing.assert_array_equal(outputs(text), outputs(layer))


@pytest.mark.parametrize("name", ["prelu", "pelu", "rrelu", "glu", "logsumexp", "softplus"])
def test_a_borrowed_name_brings_no_behaviour(name):
    text = f"{name}(beta=-1)=beta*x+tanh(x)"
    network = nn.Network([text], 1, dtype=np.float64)
    assert not network.parameters
    np.testing.assert_allclose(network.predict(X), np.tanh(X) - X)
    assert nn.Network([f"learnable_{text}"], 1).parameters[0].minimum is None


def test_labels_tell_definitions_and_options_apart():
    layers = [
        "tanh",
        "tanh=tanh(2*x)",
        "tanh=tanh(3*x)",
        fa.define("tanh(2*x)"),
        SNAKE,
        SNAKE.with_params(a=2),
        nn.Learnable(SNAKE),
        nn.Learnable(SNAKE, only="a"),
        nn.Learnable(SNAKE, minimum={"a": 0.5}),
    ]
    assert len(set(map(nn.activation_label, layers))) == len(layers)


@pytest.mark.parametrize("steps", [1, 8])
def test_a_parameter_that_leaves_its_range_is_divergence_unless_it_has_a_minimum(steps):
    smooth = fa.define("squareplus(x, b)", b=0.5, name="smooth")

    def train(**options):
        network = nn.Network([nn.Learnable(smooth, **options)], 1)
        trainer = nn.Trainer(network, nn.SquaredError(), nn.Adam(1), batch_size=64 // steps)
        trainer.fit(X, X - 5, 1)
        return network.values[0]

    with pytest.raises(nn.DivergenceError, match="that smooth learns left its range"):
        train()
    assert train(minimum={"b": 0.25}) == 0.25


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: nn.Learnable("f=tanh(x)"), "no parameter to learn"),
        (lambda: nn.Learnable(SNAKE, only="d"), "some of a, b, c"),
        (lambda: nn.Learnable(SNAKE, only=[]), "some of a, b, c"),
        (lambda: nn.Learnable(SNAKE, only="a", minimum={"b": 0}), "learns no b"),
        (lambda: nn.Learnable(SNAKE, minimum={"a": 2}), "starts at or above 2"),
        (lambda: nn.Learnable(fa.define("minimum(x, top)", top=np.inf)), "top starts at inf"),
    ],
)
def test_bad_options(make, message):
    with pytest.raises(ValueError, match=message):
        make()


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_an_estimator_takes_it_to_other_processes():
    activations = [nn.Learnable(SNAKE, per_channel=True, minimum={"a": 0.1}), "f=x*tanh(exp(x))"]
    model = MLPRegressor("squared_error", (6, 6), activations, solver="lbfgs", random_state=0)
    inputs = np.random.default_rng(0).permutation(X)
    y = np.sin(2 * inputs[:, 0])
    assert cross_val_score(model, inputs, y, cv=2, n_jobs=2).min() > 0.99
    restored = pickle.loads(pickle.dumps(model.fit(inputs, y)))
    restored.coefs_ = [array.copy() for array in restored.coefs_]
    np.testing.assert_array_equal(restored.predict(X), model.predict(X))
