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


def test_a_parameter_that_would_never_learn_is_refused():
    alpha = nn.Parameter(torch.ones(1))
    with pytest.raises(ValueError, match="learnable=True"):
        ft.Activation("prelu", alpha=alpha)
    assert ft.Activation(ft.prelu, learnable=True, alpha=alpha).alpha.tolist() == [1]


@pytest.mark.parametrize(
    ("slip", "advice"),
    [
        (lambda: ft.Activation("elu", 0.3), "by keyword"),
        (lambda: ft.Activation("learnable_swish"), "learnable=True"),
        (lambda: ft.Activation(lambda x: x), "fastact.define"),
        (lambda: ft.Activation(fa.define("x * half", half=0.5), True), "rename"),
        (lambda: fa.define(lambda x: x * torch.tanh(x)), "np.tanh"),
        (lambda: torch.vmap(ft.tanh)(torch.ones(2)), "torch.autograd.grad"),
        (
            lambda: torch.autograd.functional.jacobian(ft.tanh, torch.ones(2), vectorize=True),
            "vectorize=True",
        ),
    ],
)
def test_a_slip_is_told_what_to_write(slip, advice):
    with pytest.raises((TypeError, ValueError, NotImplementedError), match=advice):
        slip()
