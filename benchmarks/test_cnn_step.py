"""One training step of the CIFAR-10 network on one thread, beside PyTorch's."""

import pytest

from benchmarks.cnn_step import STEPS, fastact_steps, torch_steps
from fastact.studies.cnn.results import PAPER_ACCURACY


@pytest.mark.parametrize("make_steps", [fastact_steps, torch_steps], ids=["fastact", "torch"])
@pytest.mark.parametrize("activation", PAPER_ACCURACY)
def test_cnn_steps(benchmark, activation, make_steps):
    benchmark.group = f"CIFAR-10 network with {activation}, {STEPS} steps of 32 images"
    if make_steps is torch_steps:
        pytest.importorskip("torch")
    steps = make_steps(activation)
    assert steps() == pytest.approx(fastact_steps(activation)(), rel=1e-2)
    benchmark.pedantic(steps, rounds=5)
