"""The back end and the number of threads."""

import math
import operator
import os
from collections.abc import Iterator
from typing import NamedTuple

from fastact import _core

__version__ = "0.2.0.dev0"


class Info(NamedTuple):
    """What `info` returns. `isa` is the back end in use, such as "avx2"."""

    version: str
    isa: str
    available_isas: tuple[str, ...]
    num_threads: int


def info() -> Info:
    """Return the version, the back end in use, those that this CPU runs, and the thread count."""
    return Info(__version__, _core.get_isa(), _core.available_isas(), get_num_threads())


def get_include() -> str:
    """Return the folder of fastact.h, for extensions that call the kernels from C or Cython."""
    return os.path.join(os.path.dirname(__file__), "include")


def get_num_threads() -> int:
    """Return the most threads that one call may use, the caller's included."""
    return _core.get_num_threads()


def set_num_threads(count: int) -> None:
    """Set the most threads that one call may use, the caller's included."""
    if not hasattr(count, "__index__"):
        raise TypeError(f"set_num_threads: the count must be an integer, not {count!r}")
    if not 1 <= operator.index(count) <= _core.MAX_THREADS:
        raise ValueError(
            f"set_num_threads: the count must be 1 to {_core.MAX_THREADS}, not {count}"
        )
    _core.set_num_threads(count)


def apply_environment() -> None:
    isa = os.environ.get("FASTACT_ISA", "").strip().lower()
    try:
        _core.set_isa(isa or _core.available_isas()[0])
    except ValueError as error:
        raise ValueError(f"FASTACT_ISA: {error}") from None
    set_num_threads(_threads_from_environment() or min(usable_cpus(), _core.MAX_THREADS))


def _threads_from_environment() -> int | None:
    if own := os.environ.get("FASTACT_NUM_THREADS", "").strip():
        if not (own.isdecimal() and 1 <= int(own) <= _core.MAX_THREADS):
            raise ValueError(f"FASTACT_NUM_THREADS must be 1 to {_core.MAX_THREADS}, not {own!r}")
        return int(own)
    # OpenMP allows a count for each level of nesting. A bad value is not ours to reject.
    outermost = os.environ.get("OMP_NUM_THREADS", "").split(",")[0].strip()
    return min(int(outermost), _core.MAX_THREADS) if outermost.isdecimal() else None


def usable_cpus(root: str = "/") -> int:
    """Return how many CPUs the affinity mask and the cgroup quotas allow."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min([allowed or 1, *_cgroup_quotas(root)])


def _cgroup_quotas(root: str) -> Iterator[int]:
    """Yield the quota of this process's cgroup and of each one above it, in versions 1 and 2."""
    for line in _read(root, "proc/self/cgroup").splitlines():
        _, controllers, path = line.split(":", 2)
        if controllers and "cpu" not in controllers.split(","):
            continue
        files = ["cpu.cfs_quota_us", "cpu.cfs_period_us"] if controllers else ["cpu.max"]
        mount = os.path.join(root, "sys/fs/cgroup", "cpu" if controllers else "")
        steps = [step for step in path.split("/") if step]
        for depth in range(len(steps) + 1):
            fields = " ".join(_read(mount, *steps[:depth], name) for name in files).split()
            if len(fields) == 2 and fields[0].isdecimal():
                yield math.ceil(int(fields[0]) / int(fields[1]))


def _read(*path: str) -> str:
    try:
        with open(os.path.join(*path), "rb") as file:
            return os.fsdecode(file.read())
    except OSError:
        return ""
