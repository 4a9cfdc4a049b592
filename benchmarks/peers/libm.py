"""Compiles and calls the plain libm loops."""

import ctypes
import os
import shlex
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.peers.libraries import Array
from fastact.speed.timing import Call


@cache
def _library(real: str) -> ctypes.CDLL:
    source = Path(__file__).with_name("libm_loops.c")
    with tempfile.TemporaryDirectory() as folder:
        path = os.path.join(folder, f"{real}.so")
        flags = ["-O3", "-shared", "-fPIC", f"-DREAL={real}", str(source), "-o", path, "-lm"]
        subprocess.run([*shlex.split(os.environ.get("CC", "cc")), *flags], check=True)
        return ctypes.CDLL(path)


def bind(name: str, x: Array) -> Call:
    """A call of the loop on a C-ordered matrix, into a new output."""
    loop = getattr(_library("float" if x.dtype == np.float32 else "double"), f"loop_{name}")
    loop.argtypes = [ctypes.c_void_p, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_size_t]

    def call() -> Array:
        y = np.empty_like(x)
        loop(x.ctypes.data, y.ctypes.data, *x.shape)
        return y

    return call
