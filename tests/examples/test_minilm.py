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


def test_the_groups_change_nothing(inputs, monkeypatch):
    whole = minilm.embed(*inputs)
    monkeypatch.setattr(minilm, "GROUP", 1)
    np.testing.assert_allclose(minilm.embed(*inputs), whole, atol=1e-5)


def test_the_embeddings_are_those_of_transformers(inputs):
    torch, transformers = map(pytest.importorskip, ("torch", "transformers"))
    weights, tokens, present = inputs
    sizes = (20, WIDTH, minilm.LAYERS, minilm.HEADS, 40)
    names = "vocab_size hidden_size num_hidden_layers num_attention_heads intermediate_size"
    config = transformers.BertConfig(
        **dict(zip(names.split(), sizes, strict=True)), max_position_embeddings=20
    )
    model = transformers.BertModel(config, add_pooling_layer=False).eval()
    model.load_state_dict({name: torch.from_numpy(weights[name]) for name in model.state_dict()})
    states = model(torch.from_numpy(tokens), torch.from_numpy(present))[0].detach().numpy()
    np.testing.assert_allclose(minilm.embed(*inputs), minilm.pool(states, present), atol=1e-5)
