import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.signal import correlate

from fastact import nn
from fastact.nn import _images, convolution
from tests.nn.gradients import assert_gradients


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    size=st.integers(1, 4),
    stride=st.integers(1, 3),
    padding=st.integers(0, 2),
    shape=st.tuples(st.integers(4, 9), st.integers(4, 9), st.integers(1, 5)),
    dtype=st.sampled_from([np.float32, np.float64]),
)
def test_values_match_scipy(size, stride, padding, shape, dtype):
    rng = np.random.default_rng(0)
    layer = nn.Conv2D(3, size, stride=stride, padding=padding)
    network = nn.Network([layer], shape, dtype=dtype, seed=0)
    network.values[:] = rng.normal(size=network.values.shape)
    images = rng.normal(size=(2, *shape))
    weights, bias = (layer.parameters[name].value.astype(float) for name in ("weights", "bias"))

    padded = np.pad(images, [(0, 0), (padding, padding), (padding, padding), (0, 0)])
    planes = [correlate(padded, weights[np.newaxis, ..., f], "valid", "direct") for f in range(3)]
    expected = np.concatenate(planes, axis=-1)[:, ::stride, ::stride] + bias
    np.testing.assert_allclose(network.predict(images), expected, atol=200 * np.finfo(dtype).eps)


@pytest.mark.parametrize("patch_values", [1, 2000, 2**21], ids=["singly", "in parts", "at once"])
@pytest.mark.parametrize(("stride", "padding"), [(1, 0), (2, 0), (1, 1), (2, 2)])
def test_gradients_match_differences(monkeypatch, patch_values, stride, padding):
    monkeypatch.setattr(convolution, "_PATCH_VALUES", patch_values)
    layers = [
        *(nn.Conv2D(3, 2, padding=1), nn.Learnable("swish", per_channel=True), nn.MaxPool2D()),
        *(nn.Conv2D(2, stride=stride, padding=padding), "sin", nn.Flatten(), nn.Dense(3)),
    ]
    assert_gradients(layers, (6, 7, 2))


def test_the_two_gradients_may_come_in_either_order():
    layer = nn.Conv2D(2)
    nn.Network([layer], (4, 4, 1), dtype=np.float64, seed=0)
    x, y = np.arange(16.0).reshape(1, 4, 4, 1), np.empty((1, 2, 2, 2))
    calls = layer.bind(nn.Buffers(x, y, np.ones_like(y), np.empty_like(x), True))
    for call in (*calls.forward, *calls.input_gradient, *calls.parameter_gradients):
        call()
    assert layer.parameters["weights"].gradient[0, 0, 0].tolist() == [0 + 1 + 4 + 5] * 2
    assert layer.parameters["bias"].gradient.tolist() == [4, 4]


def test_a_network_survives_pickling():
    network = nn.Network([nn.Conv2D(2), nn.MaxPool2D(), nn.Flatten()], (6, 6, 1), seed=0)
    images = np.random.default_rng(0).random((3, 6, 6, 1))
    copy = pickle.loads(pickle.dumps(network))
    np.testing.assert_array_equal(copy.predict(images), network.predict(images))


@pytest.mark.parametrize(
    ("keywords", "shape", "cause"),
    [
        ({}, (8, 8), "height, width, channels"),
        ({}, (2, 8, 1), "larger than its 2×8 input"),
        ({"stride": 0}, (8, 8, 1), "stride"),
        ({"padding": "same"}, (8, 8, 1), "number of pixels"),
    ],
)
def test_bad_settings_are_named(keywords, shape, cause):
    with pytest.raises(ValueError, match=cause):
        nn.Network([nn.Conv2D(1, **keywords)], shape)


def test_the_kernels_refuse_buffers_of_the_wrong_size():
    images, patches = np.zeros((1, 4, 4, 1)), np.zeros((3, 10))
    with pytest.raises(ValueError, match="do not match"):
        _images.gather_patches(images, 3, 1, patches)
    with pytest.raises(ValueError, match="do not match"):
        _images.scatter_patches(patches, 3, 1, images)
