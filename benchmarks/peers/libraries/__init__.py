"""Each library's way to compute an operation, behind one interface.

An operation is a catalogue name, a form of one ("gelu.backward"), or one of a few compositions
("masked_softmax", "swiglu_halves", "prelu_with_gradients"). A library's module has:

- `VERSION`, and `OPERATIONS`, the names that it can compute;
- `bind(operation, *arrays, **keywords)`, which moves the arrays to the library's own type and
  returns the call to time, or None if the library lacks the dtype;
- `to_numpy(result)`.
"""

import importlib
from collections.abc import Callable
from functools import partial
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

import fastact

Array = NDArray[Any]
Operation = Callable[..., Any]

MODULES = {
    "fastact": "own",
    "NumPy": "tuned_numpy",
    "SciPy": "scipy_special",
    "PyTorch": "pytorch",
    "JAX": "jitted_jax",
    "ORT": "onnx_runtime",
}
PEERS = tuple(name for name in MODULES if name != "fastact")
# The scale of attention scores for heads of 64.
ATTENTION_SCALE = 0.125


def load(library: str) -> ModuleType:
    return importlib.import_module(f"{__name__}.{MODULES[library]}")


def on_numpy(library: str, form: str = "value") -> dict[str, Operation]:
    """Catalogue name -> a function from a NumPy array to that library's "value" or "derivative".

    A function returns None for a dtype that the library lacks.
    """
    module = load(library)

    def evaluate(operation: str, x: Array) -> Any:
        call = module.bind(operation, *((x,) if form == "value" else (x, np.ones_like(x))))
        return None if call is None else module.to_numpy(call())

    suffix = {"value": "", "derivative": ".backward"}[form]
    return {
        name: partial(evaluate, name + suffix)
        for name in fastact.catalog
        if name + suffix in module.OPERATIONS
    }
