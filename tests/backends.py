"""Ways to run a kernel: on a back end of this process, or through the stand-alone C driver."""

import contextlib
import platform
import subprocess
from dataclasses import dataclass

import numpy as np

import fastact as fa
from fastact import _core

# Linux on Arm gives a thread no less than 128 KB.
SMALL_STACK = (128 if platform.machine() == "aarch64" else 64) * 1024


@contextlib.contextmanager
def using_isa(name):
    before = fa.info().isa
    _core.set_isa(name)
    try:
        yield
    finally:
        _core.set_isa(before)


def form_of(activation, form):
    """The callable for "value", "derivative" or "backward"."""
    return activation if form == "value" else getattr(activation, form)


@dataclass(frozen=True)
class Native:
    isa: str

    def apply(self, name, form, *operands, **params):
        with using_isa(self.isa):
            return form_of(fa.get(name), form)(*operands, **params)


@dataclass(frozen=True)
class Driver:
    """`tests/native/driver.c`, started by `command`: under an emulator, for instance."""

    isa: str
    command: tuple

    def apply(self, name, form, *operands, **params):
        dtype = operands[0].dtype
        kernel = name if form == "value" else f"{name}_{form}"
        values = [repr(float(value)) for value in {**fa.get(name).defaults, **params}.values()]
        finished = subprocess.run(
            [*self.command, "apply", self.isa, kernel, dtype.name, *values],
            input=b"".join(operand.tobytes() for operand in operands),
            stdout=subprocess.PIPE,
            check=True,
        )
        return np.frombuffer(finished.stdout, dtype).reshape(operands[0].shape)

    def apply_to_rows(self, function, order, *operands):
        """A row-wise form with its default parameters, along the last axis of matrices."""
        x, form = operands[0], function.description
        defaults = getattr(function, "__self__", function).defaults
        numbers = [f"{name}={v!r}" for name, v in defaults.items() if isinstance(v, int | float)]
        sizes = [*map(str, x.shape), order]
        finished = subprocess.run(
            [*self.command, "rows", self.isa, form.name, x.dtype.name, *sizes, *numbers],
            input=b"".join(operand.tobytes() for operand in operands),
            stdout=subprocess.PIPE,
            check=True,
        )
        results = np.frombuffer(finished.stdout, x.dtype)
        if form.method == "with_grad":
            return results[: len(x)], results[len(x) :].reshape(x.shape)
        return results.reshape(x.shape) if results.size == x.size else results


def native_backends():
    return [Native(isa) for isa in fa.info().available_isas]
