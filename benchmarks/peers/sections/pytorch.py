"""Training steps in PyTorch, with its own activations and with fastact.torch."""

from __future__ import annotations

import copy
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from benchmarks.peers.results import Cell
from benchmarks.peers.section import section
from benchmarks.peers.session import Session
from benchmarks.peers.settings import Setting
from fastact.speed.timing import Call

if TYPE_CHECKING:
    from torch import Tensor, nn

_IN_MILLISECONDS = 10**6
# Where both sides run PyTorch's kernel, their times still differ by a few percent.
_NO_SLOWER = 0.95
_WIDTH = 256


def _step(model: nn.Module, x: Tensor, labels: Tensor) -> Call:
    import torch

    # So small a rate keeps the activations' inputs, and with them the times, as they began.
    optimizer = torch.optim.SGD(model.parameters(), 1e-6)

    def step() -> float:
        optimizer.zero_grad()
        loss = torch.nn.functional.cross_entropy(model(x), labels)
        loss.backward()
        optimizer.step()
        return loss.item()

    return step


def _steps(session: Session, model: nn.Module, x: Tensor) -> dict[str, Call]:
    """A step with and without `replace`, once both are seen to give the same gradients."""
    import torch

    import fastact.torch as ft

    session.versions["PyTorch"] = torch.__version__
    models = {"fastact": ft.replace(copy.deepcopy(model)), "PyTorch": model}
    labels = torch.arange(len(x)) % 10
    calls = {name: _step(one, x, labels) for name, one in models.items()}
    np.testing.assert_allclose(calls["fastact"](), calls["PyTorch"](), 1e-4)
    ours, theirs = (next(one.parameters()).grad for one in models.values())
    torch.testing.assert_close(ours, theirs, rtol=1e-3, atol=1e-5)
    return calls


def _mish_cnn(session: Session) -> Iterator[Cell]:
    for name in session.chosen(("mish",)):
        import torch
        from torch import nn

        torch.manual_seed(0)
        layouts = {"channels first": torch.contiguous_format, "channels last": torch.channels_last}
        for variant, layout in layouts.items():
            model = nn.Sequential(
                *(nn.Conv2d(3, 16, 3, padding=1), nn.Mish()),
                *(nn.Conv2d(16, 32, 3, stride=2, padding=1), nn.Mish()),
                *(nn.Conv2d(32, 64, 3, stride=2, padding=1), nn.Mish()),
                *(nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(64, 10)),
            ).to(memory_format=layout)
            images = torch.randn(32, 3, 32, 32).to(memory_format=layout)
            yield session.time(name, variant, _steps(session, model, images), _IN_MILLISECONDS, 2)


def _replaced_layers(session: Session) -> Iterator[Cell]:
    import torch
    from torch import nn

    import fastact.torch as ft

    layers = {
        "mish": nn.Mish,
        "gelu": nn.GELU,
        "gelu_tanh": partial(nn.GELU, "tanh"),
        "tanh": nn.Tanh,
        "tanh_shrink": nn.Tanhshrink,
        "prelu": nn.PReLU,
        "elu": nn.ELU,
        "celu": nn.CELU,
        "selu": nn.SELU,
        "softplus": nn.Softplus,
        "log_sigmoid": nn.LogSigmoid,
        "softsign": nn.Softsign,
    }
    torch.manual_seed(0)
    for name in session.chosen(layers):
        least = ft.replace(layers[name]()).least_per_thread * torch.get_num_threads()
        sizes = {4_000_000} if name == "gelu" else {max(least, 50_000), 1_000_000}
        for size in sorted({50_000, *sizes}):
            model = nn.Sequential(nn.Linear(32, _WIDTH), layers[name](), nn.Linear(_WIDTH, 10))
            calls = _steps(session, model, torch.randn(-(-size // _WIDTH), 32))
            yield session.time(name, f"{size:,}", calls, _IN_MILLISECONDS, _NO_SLOWER)


for threads, suffix, words in ((1, "", ""), (2, "_threads", ", on two threads")):
    shared = {"rival": "PyTorch's own layers", "setting": Setting(threads=threads)}
    shared |= {"topic": "training", "unit": "ms"}
    section(
        f"torch_cnn{suffix}",
        f"A PyTorch step of a small mish CNN after `replace`{words}",
        "≥ 2×",
        note="32 images of 32 × 32, through 3 × 3 convolutions of 16, 32 and 64 channels, the "
        "last two with stride 2. Channels first and last." * (threads == 1),
        **shared,
    )(_mish_cnn)
    section(
        f"torch_replace{suffix}",
        f"A PyTorch step with any layer that `replace` swaps{words}",
        "no slower",
        note="A 32-256-10 network, with batches that give the activation 50,000 elements, the "
        "fewest that fastact takes over, and a million; four million for exact GELU."
        * (threads == 1),
        **shared,
    )(_replaced_layers)
