"""These tests need PyTorch, which is optional."""

import importlib.util

import pytest

if not importlib.util.find_spec("torch"):
    collect_ignore_glob = ["test_*.py"]


@pytest.fixture(autouse=True)
def torch_threads():
    """`torch.set_num_threads`, undone after the test, which starts with one thread and a seed."""
    import torch

    before = torch.get_num_threads()
    torch.set_num_threads(1)
    torch.manual_seed(0)
    yield torch.set_num_threads
    torch.set_num_threads(before)
