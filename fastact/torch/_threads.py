"""Runs the kernels on PyTorch's own threads.

After each of its operations, PyTorch's OpenMP workers spin for some milliseconds. Threads of ours
would compete with them for the cores, and make a step slower than it is on one thread.
"""

import ctypes
from collections.abc import Callable
from typing import Any

import torch

from fastact._core import __file__ as _kernels_file

_borrow_team = ctypes.PyDLL(_kernels_file).fastact_borrow_team
_borrow_team.argtypes = (ctypes.c_void_p, ctypes.c_int)
_borrow_team.restype = None

# The search covers the libraries that PyTorch is linked to. Not every build has this OpenMP entry.
_START_TEAM = getattr(ctypes.CDLL(torch._C.__file__), "GOMP_parallel", None)


def call_on_torch_threads(form: Callable[..., Any], arguments: dict[str, Any]) -> Any:
    try:
        _borrow_team(_START_TEAM, torch.get_num_threads())
        return form(**arguments)
    finally:
        _borrow_team(None, 0)
