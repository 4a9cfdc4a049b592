"""Ways to run a kernel: on a back end of this process, or through the stand-alone C driver."""

import contextlib
from dataclasses import dataclass

import fastact as fa
from fastact import _core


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


def native_backends():
    return [Native(isa) for isa in fa.info().available_isas]
