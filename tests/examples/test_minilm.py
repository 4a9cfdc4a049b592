"""The forward pass, on small random weights, so that nothing is downloaded."""

import numpy as np
import pytest

from examples import minilm

WIDTH = 2 * minilm.HEADS


@pytest.fixture
def inputs(rng):
    shapes = {f"embeddings.{table}_embeddings": (20, WIDTH) for table in ("word", "position")}
    shapes |= {"embeddings.token_type_embeddings": (2, WIDTH), "embeddings.LayerNorm": (WIDTH,)}
    for layer in (f"encoder.layer.{index}" for index in range(minilm.LAYERS)):
        for part in ("self.query", "self.key", "self.value", "output.dense"):
            shapes[f"{layer}.attention.{part}"] = (WIDTH, WIDTH)
        shapes[f"{layer}.intermediate.dense"] = (40, WIDTH)
        shapes[f"{layer}.output.dense"] = (WIDTH, 40)
        shapes[f"{layer}.attention.output.LayerNorm"] = (WIDTH,)
        shapes[f"{layer}.output.LayerNorm"] = (WIDTH,)
    weights = {}
    for name, shape in shapes.items():
        spread = 1 if "LayerNorm" in name else 0.2
        weights[f"{name}.weight"] = spread * rng.standard_normal(shape, np.float32)
        weights[f"{name}.bias"] = 0.1 * rng.standard_normal(shape[0], np.float32)
    return weights, rng.integers(20, size=(2, 9)), np.arange(9) < [[5], [9]]


def test_fastact_gives_numpys_embeddings(inputs):
    runs = minilm.compare(inputs, rounds=1)
    np.testing.assert_allclose(runs["fastact"].embeddings, runs["NumPy"].embeddings, atol=1e-5)


def test_padding_changes_nothing(inputs):
    weights, tokens, present = inputs
    padded = minilm.embed(weights, tokens, present)
    alone = minilm.embed(weights, tokens[:1, :5], present[:1, :5])
    np.testing.assert_allclose(padded[:1], alone, atol=1e-5)
    assert np.abs(padded[0] - padded[1]).max() > 1e-3
