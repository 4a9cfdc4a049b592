"""A thin trainer on NumPy, BLAS and fastact's kernels.

>>> from fastact import nn
>>> network = nn.Network([nn.Dense(16), "gelu", nn.Dense(2)], input_shape=2, seed=0)
>>> trainer = nn.Trainer(network, nn.CrossEntropy(), nn.Adam(0.05), seed=0)
>>> X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
>>> losses = trainer.fit(X, y, epochs=100)
>>> network.predict(X).argmax(axis=1).tolist()
[0, 1, 1, 0]
"""

from fastact.nn.activations import ActivationLayer, Fixed, Gated, Learnable, RReLU
from fastact.nn.builders import ActivationLike, activation_layer, mlp_layers
from fastact.nn.convolution import Conv2D
from fastact.nn.dense import Dense
from fastact.nn.images import Flatten, MaxPool2D
from fastact.nn.labels import activation_label
from fastact.nn.layer import Buffers, Calls, Layer, Parameter, Setup
from fastact.nn.losses import (
    AbsoluteError,
    BinaryCrossEntropy,
    CrossEntropy,
    Huber,
    Loss,
    Poisson,
    SquaredError,
)
from fastact.nn.network import Network
from fastact.nn.optimizers import SGD, Adam, Optimizer
from fastact.nn.parametric import Combined, Parametric
from fastact.nn.trainer import Batch, Data, DivergenceError, Trainer

__all__ = [
    "SGD",
    "AbsoluteError",
    "ActivationLayer",
    "ActivationLike",
    "Adam",
    "Batch",
    "BinaryCrossEntropy",
    "Buffers",
    "Calls",
    "Combined",
    "Conv2D",
    "CrossEntropy",
    "Data",
    "Dense",
    "DivergenceError",
    "Fixed",
    "Flatten",
    "Gated",
    "Huber",
    "Layer",
    "Learnable",
    "Loss",
    "MaxPool2D",
    "Network",
    "Optimizer",
    "Parameter",
    "Parametric",
    "Poisson",
    "RReLU",
    "Setup",
    "SquaredError",
    "Trainer",
    "activation_label",
    "activation_layer",
    "mlp_layers",
]
