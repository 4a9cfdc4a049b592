"""The functions give fastact's results, for any tensor on the CPU."""

import inspect
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch.nn import functional
from torch.testing import assert_close

import fastact as fa
import fastact.torch as ft
from fastact.torch._arrays import as_array
from tests.pytorch.cases import CASES


def as_tuple(results):
    return results if isinstance(results, tuple) else (results,)


@pytest.mark.parametrize("case", CASES)
def test_the_bits_are_fastacts(case):
    for dtype in (torch.float32, torch.float64, torch.float16, torch.bfloat16):
        leaves = case.leaves(dtype)
        arrays = {n: as_array(t.detach()) for n, t in zip(case.varied, leaves, strict=True)}
        expected = as_tuple(case.activation(**arrays, **case.fixed))
        results = as_tuple(case.function()(*leaves))
        for result, array in zip(results, expected, strict=True):
            np.testing.assert_array_equal(as_array(result.detach()), array, strict=True)
        results[0].sum().backward()
        assert all(leaf.grad.isfinite().all() for leaf in leaves)


def test_every_name_is_a_function_with_fastacts_arguments():
    for f in fa.catalog.values():
        for name in (f.name, *f.aliases):
            theirs = dict(inspect.signature(f).parameters)
            theirs.pop("where", None)
            assert dict(inspect.signature(getattr(ft, name)).parameters) == theirs
    assert pickle.loads(pickle.dumps(ft.elu))(torch.tensor(-np.inf), 0.5) == -0.5


@given(
    order=st.permutations(range(3)),
    steps=st.tuples(*[st.integers(1, 3)] * 3),
    start=st.integers(0, 6),
    name=st.sampled_from(["mish", "softmax"]),
)
@settings(max_examples=40)
def test_any_strides(order, steps, start, name):
    def results(f):
        leaf = whole.clone().requires_grad_()
        y = f(leaf.permute(order)[start :: steps[0], :: steps[1], :: steps[2]])
        (y * torch.arange(y.shape[-1])).sum().backward()
        return y, leaf.grad

    whole = torch.randn(4, 5, 6, dtype=torch.float64)
    theirs = {"mish": functional.mish, "softmax": lambda x: x.softmax(-1)}[name]
    assert_close(results(getattr(ft, name)), results(theirs))


@pytest.mark.parametrize(
    "make",
    [
        lambda: torch.tensor(0.5),
        lambda: torch.randn(1, 3).expand(4, 3),
        lambda: torch.randn(3, dtype=torch.complex64).conj().imag,
        lambda: torch.nn.Parameter(torch.randn(3)),
        lambda: torch.randn(3).as_subclass(type("Marked", (torch.Tensor,), {})),
    ],
    ids=["0-d", "expanded", "lazily negated", "parameter", "subclass"],
)
def test_unusual_tensors(make):
    x = make()
    assert_close(ft.gelu(x), functional.gelu(x))


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_channels_stay_last(dtype):
    x = torch.randn(2, 3, 4, 5, dtype=dtype).to(memory_format=torch.channels_last).requires_grad_()
    y = ft.prelu(x, torch.rand(3, 1, 1))
    (dx,) = torch.autograd.grad(y, x, torch.ones_like(y))
    assert y.stride() == dx.stride() == x.stride()
    assert y.dtype == dtype


def test_a_gradient_that_pytorch_keeps_as_a_bare_zero():
    x = torch.randn(3, requires_grad=True)
    ft.gelu(x).sgn().sum().backward()
    assert x.grad.tolist() == [0, 0, 0]


def test_tensors_can_still_be_resized():
    x = torch.zeros(2)
    assert [len(tensor.resize_(99)) for tensor in (ft.gelu(x), x)] == [99, 99]


def test_an_empty_batch():
    x, alpha = torch.zeros(0, 2, requires_grad=True), torch.ones(2, requires_grad=True)
    ft.softmax(ft.prelu(x, alpha)).sum().backward()
    assert (x.grad.shape, alpha.grad.tolist()) == ((0, 2), [0, 0])


def test_nothing_is_copied():
    x = torch.randn(6, 6, dtype=torch.bfloat16).T[::2]
    assert as_array(x).ctypes.data == x.data_ptr()


def test_data_promote_and_parameters_do_not():
    half, double = torch.ones(2, dtype=torch.float16), torch.ones(2, dtype=torch.float64)
    assert ft.swiglu(half, double).dtype == torch.float64
    assert ft.swish(half, double).dtype == torch.float16


def test_lists_and_arrays_serve_as_parameters():
    x = -torch.ones(2, dtype=torch.float64)
    assert ft.prelu(x, [0.1, 0.2]).tolist() == ft.prelu(x, np.array([0.1, 0.2])).tolist()
    assert ft.prelu(x, [0.1, 0.2]).tolist() == [-0.1, -0.2]


def test_a_default_device_changes_nothing():
    def curvature():
        x = torch.tensor([-1.0, 2.0], requires_grad=True)
        (dx,) = torch.autograd.grad(ft.elu(x, np.float32(0.5)).sum(), x, create_graph=True)
        return torch.autograd.grad(dx.sum(), x)

    expected = curvature()
    with torch.device("cpu"):
        assert_close(curvature(), expected)


def test_out():
    x = torch.randn(5)
    expected = functional.silu(x)
    assert ft.silu(x, out=x) is x
    assert_close(x, expected)
    with torch.inference_mode():
        y = torch.zeros(5)
        assert ft.softmax(y, out=y).tolist() == pytest.approx([0.2] * 5)


def test_autocast_gives_pytorchs_dtypes_and_values():
    layer, x, labels = torch.nn.Linear(6, 4), torch.randn(5, 6), torch.randint(4, (5,))

    def step(gelu, loss):
        with torch.autocast("cpu"):
            hidden = gelu(layer(x))
            losses = loss(hidden, labels)
        return hidden, losses, torch.autograd.grad(losses.mean(), layer.weight)

    ours = step(ft.gelu, ft.softmax_cross_entropy)
    theirs = step(functional.gelu, torch.nn.CrossEntropyLoss(reduction="none"))
    assert (ours[0].dtype, ours[1].dtype) == (torch.bfloat16, torch.float32)
    assert_close(ours, theirs, rtol=2e-2, atol=1e-2)


def test_results_do_not_depend_on_pytorchs_threads(torch_threads):
    x, beta = torch.randn(700, 500, requires_grad=True), torch.rand(500, requires_grad=True)

    def results(threads):
        torch_threads(threads)
        y = ft.softmax(ft.swish(x, beta))
        return y, torch.autograd.grad(y, (x, beta), x.detach())

    own_threads, alone = fa.get_num_threads(), results(1)
    with ThreadPoolExecutor(2) as callers:
        for shared in (results(3), *callers.map(results, [2, 2])):
            assert_close(shared, alone, rtol=0, atol=0)
    assert fa.get_num_threads() == own_threads


@pytest.mark.skipif(sys.platform != "linux", reason="lists the threads in /proc")
def test_the_work_goes_to_pytorchs_threads_and_fastact_alone_loads_no_pytorch():
    program = """
import os, sys, fastact
assert "torch" not in sys.modules
import torch, fastact.torch as ft
fastact.set_num_threads(5)
torch.set_num_threads(3)
x = torch.empty(1 << 20).fill_(0)
before = os.listdir("/proc/self/task")
ft.mish(x)
assert os.listdir("/proc/self/task") == before
"""
    subprocess.run([sys.executable, "-c", program], check=True)


X = torch.zeros(2, 3)


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: ft.gelu(X.to("meta")), ValueError, "gelu: x is on meta, .* only on the CPU"),
        (lambda: ft.elu(X, torch.ones(3, device="meta")), ValueError, "alpha is on meta"),
        (lambda: ft.gelu(X.numpy()), TypeError, "x must be a tensor, not ndarray"),
        (lambda: ft.swiglu(X), TypeError, "value must be a tensor"),
        (lambda: ft.gelu(X.long()), TypeError, "not torch.int64"),
        (lambda: ft.gelu(X.to_sparse()), TypeError, "sparse"),
        (lambda: ft.silu(X, False), TypeError, "beta"),
        (lambda: ft.gelu(X, 1), TypeError, r"takes \(x\) by position"),
        (lambda: ft.elu(X, 1, alpha=1), TypeError, "multiple values for 'alpha'"),
        (lambda: ft.softmax(X, dim=1), TypeError, "'dim'; it takes x, axis"),
        (lambda: ft.celu(X, 0), ValueError, "celu: alpha"),
        (lambda: ft.prelu(X, torch.ones(2)), ValueError, r"prelu: .*\(2, 3\) and \(2,\)"),
        (lambda: ft.logsumexp(X, 2), ValueError, "logsumexp: axis 2"),
        (lambda: ft.glu(X), ValueError, "even"),
        (lambda: ft.glu(X, X), TypeError, "glu: axis"),
        (lambda: ft.softmax(X, mask=X.long()), TypeError, "mask"),
        (lambda: ft.softmax_cross_entropy(X, torch.tensor([0, 3])), ValueError, "label"),
        (lambda: ft.gelu(X, out=torch.zeros(3)), ValueError, "gelu"),
        (lambda: ft.gelu(X, out=X.numpy()), TypeError, "out must be a tensor"),
        (lambda: ft.gelu(X.clone().requires_grad_(), out=X), RuntimeError, "out="),
    ],
)
def test_bad_input_names_the_cause(call, error, cause):
    with pytest.raises(error, match=cause):
        call()
