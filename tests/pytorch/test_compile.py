"""The functions inside graphs that PyTorch traces and compiles."""

import pytest
import torch
from torch import nn
from torch.fx.experimental.proxy_tensor import make_fx
from torch.testing import assert_close

import fastact.torch as ft
from fastact.torch import _autograd, _functions
from tests.pytorch.cases import CASES, LEARNING, SPECIAL, snake

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")


@pytest.fixture(autouse=True)
def fresh_compiler(tmp_path, monkeypatch):
    monkeypatch.setenv("TORCHINDUCTOR_CACHE_DIR", str(tmp_path))
    torch.compiler.reset()


def operator_arguments(case, monkeypatch):
    monkeypatch.setattr(_functions, "evaluate", lambda *a: [_autograd.operator_arguments(*a)])
    return case.function()(*case.leaves(torch.float32))


@pytest.mark.parametrize("case", CASES)
def test_opcheck(case, monkeypatch):
    checks = ["test_schema", "test_autograd_registration", "test_faketensor"]
    # The slow check compiles the gradient too, so it takes each kind of call and not each entry.
    if case.activation.kind != "elementwise" or case.activation.name in ("snake", "swish", "gelu"):
        checks.append("test_aot_dispatch_dynamic")
    arguments = operator_arguments(case, monkeypatch)
    report = torch.library.opcheck(torch.ops.fastact.call, arguments, test_utils=checks)
    assert set(report.values()) == {"SUCCESS"}


def test_one_graph_holds_every_kind_of_call():
    cases = [case.values[0] for case in (*SPECIAL, *LEARNING[:2])]
    functions, leaves = [case.function() for case in cases], [case.leaves() for case in cases]

    def everything(leaves):
        results = [f(*its_leaves) for f, its_leaves in zip(functions, leaves, strict=True)]
        return [result[0] if isinstance(result, tuple) else result for result in results]

    def results(f):
        values = f(leaves)
        total = sum(value.square().sum() for value in values)
        return values, torch.autograd.grad(total, [leaf for some in leaves for leaf in some])

    compiled = torch.compile(everything, fullgraph=True, backend="aot_eager")
    assert_close(results(compiled), results(everything))


def test_a_model_under_the_default_compiler():
    """Between calls of ours alone there is no C++ to compile, but the strides are checked."""
    model = nn.Sequential(
        ft.Activation(snake, learnable=True, a=torch.rand(3, 1, 1)),
        ft.Activation("hard_tanh(-inf, 2)"),
        ft.Activation("softmax(axis=1)"),
    )
    x, dy = torch.randn(4, 3, 5, 5).to(memory_format=torch.channels_last).chunk(2)

    def results(f):
        y = f(x)
        return y, torch.autograd.grad(y, list(model.parameters()), dy)

    assert_close(results(torch.compile(model, fullgraph=True)), results(model), check_stride=True)


def test_shapes_and_numbers_may_change_between_calls():
    def f(x, alpha, axis):
        return ft.logsumexp(ft.elu(x, alpha), axis)

    compiled = torch.compile(f, fullgraph=True, backend="aot_eager")
    for rows, alpha, axis in [(2, 0.1, 0), (3, 0.2, 1), (4, 0.3, 0)]:
        x = torch.randn(rows, 5)
        assert_close(compiled(x, alpha, axis), f(x, alpha, axis))


def test_autocast_out_and_replace_in_one_graph():
    model = ft.replace(nn.Sequential(nn.Linear(3, 4), nn.Mish(), ft.Activation("gelu")))

    def f(x, labels):
        with torch.autocast("cpu"):
            return ft.softmax_cross_entropy(model(ft.tanh(x, out=x)), labels), x

    x, labels = torch.randn(5, 3), torch.randint(4, (5,))
    compiled = torch.compile(f, fullgraph=True, backend="aot_eager")
    assert_close(compiled(x.clone(), labels), f(x.clone(), labels))


@pytest.mark.parametrize(
    "trace", [lambda f, x: make_fx(f)(x), lambda f, x: torch.export.export(f, (x,)).module()]
)
def test_a_traced_layer_computes_anew(trace):
    layer, x = ft.Activation(snake, a=2), torch.randn(3)
    assert_close(trace(layer, torch.zeros(3))(x), layer(x))
