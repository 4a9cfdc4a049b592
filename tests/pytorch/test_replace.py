"""`replace` changes how fast a model runs, and nothing else."""

import copy

import pytest
import torch
from torch import nn
from torch.autograd import forward_ad, grad
from torch.testing import assert_close

import fastact.torch as ft
from fastact.torch import _replace
from tests.pytorch.test_layer import saved_and_loaded

LAYERS = [
    *(nn.Mish(), nn.Mish(inplace=True), nn.GELU(), nn.GELU("tanh"), nn.Tanh(), nn.Tanhshrink()),
    *(nn.ELU(0.3), nn.CELU(2), nn.SELU()),
    *(nn.Softplus(2), nn.LogSigmoid(), nn.Softsign(), nn.PReLU(), nn.PReLU(3)),
]
LARGE = (4, 3, 11_000)


def pair(layer):
    return ft.replace(copy.deepcopy(layer)).double(), copy.deepcopy(layer).double()


def is_fastacts(y):
    return type(y.grad_fn).__name__ in ("_StepBackward", "_EvaluateBackward")


@pytest.fixture
def any_size(monkeypatch):
    for subclass in _replace._SUBCLASSES.values():
        monkeypatch.setattr(subclass, "least_per_thread", 0)


def test_every_subclass_is_tested():
    assert set(map(type, LAYERS)) == _replace._SUBCLASSES.keys()


@pytest.mark.parametrize("layer", LAYERS, ids=repr)
def test_values_and_gradients_stay(layer):
    leaf, dy = torch.randn(2, *LARGE, dtype=torch.float64)
    leaf.requires_grad_()

    def results(layer):
        x = 3 * leaf
        y = layer(x)
        return is_fastacts(y), (y, x, y is x, grad(y, [leaf, *layer.parameters()], dy))

    (fast, ours), (_, theirs) = map(results, pair(layer))
    assert fast
    assert_close(ours, theirs)


@pytest.mark.parametrize("layer", LAYERS, ids=repr)
def test_higher_derivatives_stay(layer, any_size):
    x = torch.randn(2, 3, 4, dtype=torch.float64, requires_grad=True)

    def derivatives(layer):
        found = [layer(3 * x)]
        for _ in range(2 if isinstance(layer, nn.PReLU) else 4):
            found += grad(found[-1].sin().sum(), x, create_graph=True)
        return found

    assert_close(*map(derivatives, pair(layer)))


def test_in_place_on_a_view_without_gradients_and_on_a_leaf(any_size):
    leaf = torch.randn(4, 6, dtype=torch.float64, requires_grad=True)

    def results(layer):
        x, plain = 2 * leaf, leaf.detach().clone()
        layer(x[:, ::2])
        with torch.inference_mode():
            layer(plain)
        with pytest.raises(RuntimeError, match="leaf"):
            layer(leaf)
        return x, plain, grad(x.square().sum(), leaf)

    assert_close(*map(results, pair(nn.Mish(inplace=True))))


def test_the_model_keeps_its_keys_hooks_and_shared_layers(any_size):
    shared, seen = nn.Mish(), []
    model = nn.Sequential(nn.Linear(3, 3), nn.PReLU(3), nn.Sequential(shared, nn.ReLU()), shared)
    x = torch.randn(2, 3)
    state, parameters, expected = model.state_dict(), list(model.parameters()), model(x)
    assert ft.replace(ft.replace(model)) is model
    assert list(model.state_dict()) == list(state)
    assert all(a is b for a, b in zip(model.parameters(), parameters, strict=True))
    assert type(model[2][1]) is nn.ReLU
    for other in (model, copy.deepcopy(model), saved_and_loaded(model)):
        assert is_fastacts(other(x))
        assert_close(other(x), expected)

    hooked = nn.Mish()
    hooked.register_forward_hook(lambda *_: seen.append(1))
    ft.replace(hooked)(x)
    assert seen == [1]


def test_what_would_change_or_slow_down_is_left_to_pytorch(torch_threads):
    x = torch.randn(LARGE, requires_grad=True)
    assert not is_fastacts(ft.replace(nn.Softplus(threshold=1))(x))
    assert not is_fastacts(ft.replace(type("Own", (nn.Mish,), {})())(x))
    mish = ft.replace(nn.Mish())
    assert not is_fastacts(mish(x[0, 0]))
    assert mish(x.to("meta")).is_meta
    torch_threads(16)
    assert not is_fastacts(mish(x))


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::FutureWarning")
def test_transforms_and_tracers_see_pytorchs_layer(any_size):
    x = torch.randn(3, 4, dtype=torch.float64)

    def results(layer):
        with forward_ad.dual_level():
            tangent = forward_ad.unpack_dual(layer(forward_ad.make_dual(x, x))).tangent
        return (
            tangent,
            torch.func.vmap(torch.func.jacrev(layer))(x),
            torch.autograd.functional.jacobian(layer, x, vectorize=True),
            torch.fx.symbolic_trace(nn.Sequential(layer))(x),
            "aten::mish" in str(torch.jit.trace(layer, x).graph),
        )

    assert_close(*map(results, pair(nn.Mish())))


@pytest.mark.parametrize("layer", [nn.Mish(), nn.PReLU(3)], ids=repr)
def test_autocast_and_channels_last(layer, any_size):
    model = nn.Sequential(nn.Conv2d(3, 3, 1), copy.deepcopy(layer))
    x = torch.randn(2, 3, 4, 4).to(memory_format=torch.channels_last)
    with torch.autocast("cpu"):
        assert_close(model(x), ft.replace(model)(x), check_stride=True)


def test_only_a_module_can_be_replaced_in():
    with pytest.raises(TypeError, match=r"expected a torch\.nn\.Module, not dict"):
        ft.replace({})
