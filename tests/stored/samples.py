"""The objects whose pickles make up a stored format, and what each of them computes.

`python -m tests.stored.samples FOLDER` writes them with the fastact that is installed. A release
that changes what is pickled adds a folder; the folders of earlier releases never change.
"""

import pickle
import sys
import warnings
from pathlib import Path

import numpy as np

import fastact as fa
from fastact import nn
from fastact.estimators import MLPClassifier, MLPRegressor


def make_data():
    rng = np.random.default_rng(1)
    X = rng.standard_normal((48, 6))
    return {
        "X": X,
        "labels": X[:, :3].argmax(axis=1),
        "targets": np.stack([np.sin(X[:, 0]), X[:, 1] * X[:, 2]], axis=1),
        "images": rng.random((48, 8, 8, 2)),
        "dy": rng.standard_normal(X.shape),
    }


def estimators(data):
    X, labels, targets = data["X"], data["labels"], data["targets"]
    single, words = X.astype(np.float32), np.array(["ash", "elm", "oak"])[labels]
    common = {"max_iter": 8, "random_state": 0, "batch_size": 16}
    mixed = ["gelu", "prelu", nn.Parametric("tanh"), "swiglu", "rrelu"]
    plans = {
        "adam": (MLPClassifier((5,), **common), X, words),
        "binary": (MLPClassifier((5,), "logistic", solver="sgd", **common), single, labels == 0),
        "multilabel": (MLPClassifier((5,), "tanh", **common), X, targets > 0),
        "mixed": (MLPClassifier((4,) * 5, mixed, **common), single, labels),
        "early_stopping": (MLPClassifier((5,), early_stopping=True, **common), X, labels),
        "lbfgs": (MLPRegressor(hidden_layer_sizes=(5,), solver="lbfgs", **common), X, targets),
        "pair": (
            MLPRegressor(hidden_layer_sizes=(5,), activation=(np.sin, np.cos), **common),
            X,
            targets[:, 0],
        ),
        "poisson": (MLPRegressor("poisson", (5,), fa.elu.with_params(0.5), **common), X, labels),
    }
    for name, (model, inputs, y) in plans.items():
        yield name, model.fit(inputs, y), {"inputs": inputs, "y": y}
    partial = MLPClassifier((5,), "mish", **common).partial_fit(X, labels, classes=[0, 1, 2])
    yield "partial_fit", partial, {"inputs": X, "y": labels}


def networks(data):
    activations = [
        "gelu",
        fa.hard_sigmoid.with_params(slope=0.2),
        "softmax",
        (np.sin, np.cos),
        nn.Fixed("prelu"),
        "pelu",
        nn.Learnable("softplus", per_channel=True),
        nn.RReLU(0.1, 0.3),
        nn.Parametric("swish", per_channel=True),
        nn.Parametric((np.sin, np.cos)),
        nn.Combined(["tanh", fa.elu.with_params(alpha=0.5)]),
        "glu",
        "geglu",
    ]
    dense = [layer for each in activations for layer in (nn.Dense(4), each)]
    images = [nn.Conv2D(3, padding=1), "prelu", nn.MaxPool2D(), nn.Conv2D(2, 2, stride=2)]
    plans = {
        "dense": ([*dense, nn.Dense(3)], data["X"], np.float64),
        "images": ([*images, nn.Flatten(), nn.Dense(3, init="glorot")], data["images"], np.float32),
    }
    for name, (layers, inputs, dtype) in plans.items():
        network = nn.Network(layers, inputs.shape[1:], dtype=dtype, seed=0)
        nn.Trainer(network, nn.CrossEntropy(), seed=0).fit(inputs, data["labels"], epochs=2)
        yield name, network, {"inputs": inputs, "y": data["labels"]}


def trainers(data):
    X, targets = data["X"], data["targets"]
    plans = {
        "adam": (nn.CrossEntropy(), nn.Adam(0.01), data["labels"], 3, np.float32),
        "nesterov": (nn.Huber(0.5), nn.SGD(0.02, 0.8, True), targets, 2, np.float64),
        "binary": (nn.BinaryCrossEntropy(), nn.SGD(), targets > 0, 2, np.float64),
        "squared": (nn.SquaredError(), nn.Adam(), targets, 2, np.float64),
        "absolute": (nn.AbsoluteError(), nn.Adam(), targets, 2, np.float64),
        "poisson": (nn.Poisson(), nn.Adam(), np.abs(targets), 2, np.float64),
    }
    for name, (loss, optimizer, y, outputs, dtype) in plans.items():
        layers = [nn.Dense(5), "learnable_swish", nn.Dense(4), "rrelu", nn.Dense(outputs)]
        network = nn.Network(layers, 6, dtype=dtype, seed=0)
        trainer = nn.Trainer(network, loss, optimizer, batch_size=20, l2=0.01, seed=0)
        trainer.fit(X, y, epochs=3)
        yield name, trainer, {"inputs": X, "y": y}


def callables(data):
    """One list of every form, each with arguments for it."""
    x, dy, labels = data["X"][:2], data["dy"][:2], data["labels"][:2]
    bound = [
        fa.elu.with_params(alpha=0.3),
        fa.prelu.with_params(np.linspace(0.1, 0.6, 6)),
        fa.hard_tanh.with_params(upper=0.5),
        fa.softmax.with_params(axis=0, scale=0.5),
        fa.log_softmax.with_params(mask=x > -1),
        fa.logsumexp.with_params(axis=1, keepdims=True),
        fa.glu.with_params(axis=0),
        fa.softmax_cross_entropy.with_params(ignore_index=int(labels[0])),
    ]
    calls = []
    for f in (*fa.catalog.values(), *bound):
        second = {"gated": [dy]}.get(f.kind, [labels] if hasattr(f, "with_grad") else [])
        y = f(x, *second)
        gradient = np.full_like(y, 0.5) if np.shape(y) != x.shape else dy
        calls += [(f, [x, *second]), (f.backward, [x, *second, gradient])]
        others = {
            "derivative": [x],
            "backward_from_output": [y, dy],
            "param_grads": [x, dy],
            "with_grad": [x, labels],
        }
        calls += [(getattr(f, name), args) for name, args in others.items() if hasattr(f, name)]
    for form, args in list(calls):
        if hasattr(form, "ufunc"):
            parameters = getattr(form, "__self__", form).defaults.values()
            calls.append((form.ufunc, [*args, *parameters]))
    yield "forms", calls, {}


def outputs(stored, inputs=None, y=None):
    """What the object computes now and, if it learns, after more training. A list of arrays."""
    if isinstance(stored, list):
        results = [form(*args) for form, args in stored]
        results = [tuple(r.values()) if isinstance(r, dict) else r for r in results]
        return [part for r in results for part in (r if isinstance(r, tuple) else [r])]
    if isinstance(stored, nn.Network):
        stored = nn.Trainer(stored, nn.CrossEntropy(), seed=1)
    if isinstance(stored, nn.Trainer):
        before = stored.network.predict(inputs)
        return [before, np.array(stored.fit(inputs, y, epochs=2)), stored.network.predict(inputs)]
    predict = getattr(stored, "predict_proba", stored.predict)
    before = [predict(inputs), stored.predict(inputs), *map(np.copy, stored.coefs_)]
    if stored.solver == "lbfgs" or stored.early_stopping:
        stored.set_params(warm_start=True).fit(inputs, y)
    else:
        stored.partial_fit(inputs, y)
    return [*before, predict(inputs)]


def write(folder):
    data = make_data()
    for group in (estimators, networks, trainers, callables):
        for name, thing, arguments in group(data):
            pickled = pickle.dumps(thing, protocol=5)
            expected = outputs(pickle.loads(pickled), **arguments)
            record = {"pickled": pickled, "arguments": arguments, "expected": expected}
            (folder / f"{group.__name__}-{name}.pickle").write_bytes(pickle.dumps(record, 5))


if __name__ == "__main__":
    with warnings.catch_warnings(action="ignore"):
        write(Path(sys.argv[1]))
