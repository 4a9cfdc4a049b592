"""Gradients agree with finite differences, and one that is missing raises."""

import pytest
import torch
from torch.autograd import forward_ad, grad, gradcheck, gradgradcheck

import fastact as fa
import fastact.torch as ft
from tests.pytorch.cases import CASES, TWICE_DIFFERENTIABLE


@pytest.mark.parametrize("case", CASES)
def test_gradcheck(case):
    assert gradcheck(case.function(), case.leaves())


@pytest.mark.parametrize("case", TWICE_DIFFERENTIABLE)
def test_gradgradcheck(case):
    assert gradgradcheck(case.function(), case.leaves())


def test_a_gradient_penalty_trains_as_in_pytorch():
    x = torch.randn(8, 5, dtype=torch.float64, requires_grad=True)
    weight = torch.randn(5, 5, dtype=torch.float64, requires_grad=True)

    def penalty_gradient(mish):
        (dx,) = grad(mish(x @ weight).sum(), x, create_graph=True)
        return grad(dx.square().sum(), weight)

    torch.testing.assert_close(
        penalty_gradient(ft.mish), penalty_gradient(torch.nn.functional.mish)
    )


def test_a_third_derivative_raises():
    x = torch.randn(4, requires_grad=True)
    y = ft.tanh(x)
    for _ in range(2):
        (y,) = grad(y.sum(), x, create_graph=True)
    with pytest.raises(NotImplementedError, match="tanh can be differentiated only twice"):
        (y + x).sum().backward()


@pytest.mark.parametrize("name", ["softmax", "logsumexp", "sparsemax", "glu", "rms_norm"])
def test_a_rows_second_derivative_raises(name):
    x = torch.randn(4, requires_grad=True)
    (dx,) = grad(getattr(ft, name)(x).sum(), x, create_graph=True)
    with pytest.raises(NotImplementedError, match=f"{name} can be differentiated only once"):
        (dx + x).sum().backward()


@pytest.mark.parametrize(
    ("name", "argument"),
    [
        ("hard_tanh", "upper"),
        ("softmax", "mask"),
        ("softmax", "scale"),
        ("logsumexp", "b"),
        ("softmax_cross_entropy", "labels"),
        ("sigmoid_cross_entropy", "targets"),
    ],
)
def test_an_argument_without_a_gradient_must_not_require_one(name, argument):
    x, value = torch.randn(4), torch.full((4,), 0.25, requires_grad=True)
    with pytest.raises(NotImplementedError, match=f"{name} has no gradient for {argument}"):
        getattr(ft, name)(x, **{argument: value})
    with torch.no_grad():
        result = getattr(ft, name)(x, **{argument: value})
    assert (result.numpy() == fa.get(name)(x.numpy(), **{argument: value.detach().numpy()})).all()


def test_forward_mode_raises():
    with forward_ad.dual_level(), pytest.raises(NotImplementedError, match="jvp"):
        ft.gelu(forward_ad.make_dual(torch.ones(2), torch.ones(2)))


def test_an_input_that_changed_since_the_call_raises():
    x = torch.randn(4, requires_grad=True) * 2
    y = ft.gelu(x)
    with torch.no_grad():
        ft.relu(x, out=x)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        y.sum().backward()


def test_a_slope_of_half_data_gets_its_whole_gradient():
    alpha = torch.tensor(0.25, requires_grad=True)
    y = ft.prelu(torch.full((70_000,), -1, dtype=torch.float16), alpha)
    y.backward(torch.ones_like(y))
    assert alpha.grad == -70_000
