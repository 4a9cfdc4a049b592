"""Holding every library to a thread count and an instruction set, and checking that it took."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

import fastact

THREAD_VARIABLES = (
    *("FASTACT_NUM_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"),
    "PJRT_NPROC",
)


def _numpy_avx512_targets() -> list[str]:
    found = np.show_config(mode="dicts")["SIMD Extensions"].get("found", [])
    return [target for target in found if target.startswith(("AVX512", "X86_V4"))]


class Setting(NamedTuple):
    """What must be fixed before the libraries load, and so needs a process of its own."""

    isa: str | None = None
    threads: int = 1

    def obstacle(self) -> str | None:
        """Why this machine cannot run the setting, or None."""
        if self.isa and self.isa not in fastact.info().available_isas:
            return f"this CPU lacks {self.isa}"
        if self.threads > (os.cpu_count() or 1):
            return f"this machine lacks {self.threads} CPUs"
        return None

    def environment(self) -> dict[str, str]:
        variables = os.environ | dict.fromkeys(THREAD_VARIABLES, str(self.threads))
        # A BLAS held to an older core would shrink the activations' share of a model's time.
        for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
            variables.pop(name, None)
        variables["JAX_PLATFORMS"] = "cpu"
        if self.isa:
            variables["FASTACT_ISA"] = self.isa
        if self.isa == "avx2":
            variables |= {
                "NPY_DISABLE_CPU_FEATURES": " ".join(_numpy_avx512_targets()),
                "ATEN_CPU_CAPABILITY": "avx2",
                "ONEDNN_MAX_CPU_ISA": "AVX2",
                "MKL_ENABLE_INSTRUCTIONS": "AVX2",
                # XLA hands softmax to YNNPACK, which ignores the limit.
                "XLA_FLAGS": "--xla_cpu_max_isa=AVX2 --xla_cpu_experimental_ynn_fusion_type=",
            }
        return variables

    def allows(self, peer: str) -> bool:
        return not (self.isa == "avx2" and peer == "ORT")

    def pin(self) -> None:
        """Keep this thread, and those that it starts, on as many CPUs as the setting has."""
        if hasattr(os, "sched_setaffinity"):
            os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[-self.threads :])

    @contextmanager
    def enforced(self) -> Iterator[None]:
        """Raise if the work inside used more threads or wider vectors than the setting has."""
        wall, cpu = time.perf_counter(), time.process_time()
        yield
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
        if cpu > 1.1 * self.threads * wall:
            raise RuntimeError(f"{cpu / wall:.1f} CPUs were busy, not {self.threads}")
        if self.isa == "avx2":
            torch = sys.modules.get("torch")
            if torch and torch.backends.cpu.get_cpu_capability() != "AVX2":
                raise RuntimeError("PyTorch was not held to AVX2")
            if _numpy_avx512_targets():
                raise RuntimeError("NumPy was not held to AVX2")
