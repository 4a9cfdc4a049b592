import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fastact import nn


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    size=st.integers(1, 3),
    shape=st.tuples(st.integers(3, 8), st.integers(3, 8), st.integers(1, 19)),
    dtype=st.sampled_from([np.float32, np.float64]),
)
def test_pooling_matches_argmax_with_ties_infinities_and_nan(size, shape, dtype):
    rng = np.random.default_rng(0)
    x = rng.choice([-np.inf, -1, 0, 0, 2, np.inf], (2, *shape)).astype(dtype)
    x[0, 1, 1, 0] = np.nan
    layer = nn.MaxPool2D(size)
    pooled_shape = (2, *nn.Network([layer], shape).shapes[-1])
    y, dy = np.empty(pooled_shape, dtype), rng.normal(size=pooled_shape).astype(dtype)
    dx = np.full_like(x, 7)
    calls = layer.bind(nn.Buffers(x, y, dy, dx, True))
    for call in (*calls.forward, *calls.input_gradient):
        call()

    expected_y, expected_dx = np.empty_like(y), np.zeros_like(x)
    for index in np.ndindex(y.shape):
        image, row, column, channel = index
        tile = np.s_[image, row * size : (row + 1) * size, column * size : (column + 1) * size]
        expected_y[index] = x[tile][..., channel].max()
        expected_dx[tile][..., channel].flat[x[tile][..., channel].argmax()] = dy[index]
    assert y.shape[1:3] == (shape[0] // size, shape[1] // size)
    np.testing.assert_array_equal(y, expected_y)
    np.testing.assert_array_equal(dx, expected_dx)


def test_flatten_keeps_c_order():
    images = np.arange(24).reshape(2, 2, 3, 2)
    flat = nn.Network([nn.Flatten()], (2, 3, 2)).predict(images)
    np.testing.assert_array_equal(flat, images.reshape(2, 12))


def test_a_pool_larger_than_its_input_is_refused():
    with pytest.raises(ValueError, match=r"MaxPool2D\(3\) is larger"):
        nn.Network([nn.MaxPool2D(3)], (2, 5, 1))
