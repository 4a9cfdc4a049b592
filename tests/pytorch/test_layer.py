"""`Activation` behaves as PyTorch's own layers do."""

import copy
import io

import numpy as np
import pytest
import torch
from torch import nn
from torch.testing import assert_close

import fastact as fa
import fastact.torch as ft
from tests.pytorch.cases import snake


def saved_and_loaded(model):
    file = io.BytesIO()
    torch.save(model, file)
    file.seek(0)
    return torch.load(file, weights_only=False)


def test_learned_slopes_follow_pytorchs():
    ours, theirs = ft.Activation("prelu", True, alpha=torch.full((3, 1), 0.25)), nn.PReLU(3)
    x = torch.randn(4, 3, 5)
    for layer in (ours, theirs):
        optimizer = torch.optim.SGD(layer.parameters(), 0.1)
        for _ in range(5):
            optimizer.zero_grad()
            (layer(x) - x.abs()).square().mean().backward()
            optimizer.step()
    assert_close(ours.alpha[:, 0], theirs.weight)
    assert (ours.alpha < 0.2).all()
    assert_close(torch.from_numpy(ours.activation(x.numpy())), ours(x))


@pytest.mark.parametrize(
    ("learnable", "keys"), [(False, []), (True, ["a", "b"]), ("b", ["b"]), (["a"], ["a"])]
)
def test_the_state_is_what_is_learned(learnable, keys):
    assert list(ft.Activation(snake, learnable).state_dict()) == keys


@pytest.mark.parametrize("duplicate", [copy.deepcopy, saved_and_loaded])
def test_a_copy_is_whole_and_its_own(duplicate):
    model = nn.Sequential(
        ft.Activation(snake, learnable=True),
        ft.Activation(fa.define(lambda x: x * np.tanh(np.exp(x)), name="telu")),
        ft.Activation("elu", alpha=[0.1, 0.2, 0.3]),
        ft.Activation("rms_norm", learnable=True, weight=np.ones(3)),
    )
    x = torch.randn(2, 3)
    nn.init.constant_(model[0].a, 2)
    expected, other = model(x), duplicate(model)
    nn.init.constant_(model[0].a, 3)
    assert torch.equal(other(x), expected)
    assert not torch.equal(model(x), expected)
    other.load_state_dict(model.state_dict())
    assert torch.equal(other(x), model(x))


def test_formulas_of_one_name_stay_apart():
    layers = [ft.Activation(fa.define(text, name="relu")) for text in ("2 * x", "3 * x")]
    assert [layer(torch.tensor(-1.0)) for layer in layers] == [-2, -3]


def test_further_arguments_go_to_the_activation():
    layer = ft.Activation("softmax(scale=0)")
    assert layer(torch.randn(3), mask=torch.tensor([True, False, True])).tolist() == [0.5, 0, 0.5]


def test_a_layer_prints_its_activation():
    assert repr(ft.Activation(snake, "a")) == "Activation(snake, b=1.3, learnable=('a',))"


@pytest.mark.parametrize(
    ("name", "learnable", "cause"),
    [
        ("gelu", True, "gelu has no parameter that can be learned"),
        ("elu", "beta", "elu can learn only alpha"),
        ("layer_norm", True, "needs a starting value"),
    ],
)
def test_what_cannot_be_learned_is_refused(name, learnable, cause):
    with pytest.raises(ValueError, match=cause):
        ft.Activation(name, learnable)
