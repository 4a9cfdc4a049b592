"""The same call, right or wrong, gives the same bits or the same error on every route."""

import functools
import re

import dask.array as da
import numba
import numpy as np
import pandas as pd
import xarray as xr
from hypothesis import given, settings
from hypothesis import strategies as st

import fastact as fa
from fastact._interop import numba as adapter
from tests import ulp

adapter.init()

SHAPE = (3, 20)
# Numba takes a while for each form and dtype, so it gets these only.
COMPILED = (fa.celu.backward, fa.hard_tanh, fa.softmax.backward)
FORMS = [
    form
    for f in fa.catalog.values()
    for form in (f, f.backward)
    if all(operand.extent == "each" for operand in form.description.required)
    and [operand.extent for operand in form.description.outputs] == ["each"]
]
PARAMETERS = [0.3, 1.0, 2, -1.5, 0.0, 1e-50, 1e20, 1e39, np.inf, -np.inf, np.nan]


class Subclass(np.ndarray):
    pass


def bound(form, params):
    owner = getattr(form, "__self__", form).with_params(**params)
    return owner if isinstance(form, fa.Activation) else getattr(owner, form.__name__)


@functools.cache
def jitted(form):
    return {
        "celu.backward": numba.njit(lambda x, dy, alpha: fa.celu.backward(x, dy, alpha)),
        "hard_tanh": numba.njit(lambda x, lower, upper: fa.hard_tanh(x, lower, upper)),
        "softmax.backward": numba.njit(
            lambda x, dy, scale: fa.softmax.backward(x, dy, scale=scale)
        ),
    }[form.label]


def routes(form, data, params, user):
    def wrapped(wrap):
        return lambda: form(*map(wrap, data), **params)

    def new_output():
        types = {array.dtype for array in data}
        wide = any(dtype == np.float64 or dtype.kind == "i" for dtype in types)
        return np.empty(SHAPE, np.float64 if wide else types.pop() if len(types) == 1 else "f4")

    def through_c():
        out = new_output()
        user.run(bound(form, params), user.DTYPES[out.dtype.name], *data, out)
        return out

    by_name = dict(zip(form.argument_names, data, strict=False))
    yield "keywords", lambda: form(**by_name, **params)
    yield "0-d parameters", lambda: form(*data, **{k: np.array(v) for k, v in params.items()})
    yield "out", lambda: form(*data, **params, out=new_output())
    yield "subclass", wrapped(lambda array: array.view(Subclass))
    yield "xarray", wrapped(xr.DataArray)
    yield "Dask", lambda: wrapped(lambda a: da.from_array(a, (2, -1)))().compute(scheduler="sync")
    if all(array.dtype.name != "bfloat16" for array in data):
        yield "swapped", wrapped(lambda array: array.astype(array.dtype.newbyteorder()))
    if form.description.engine == "elementwise":
        yield "position", lambda: form(*data, *params.values())
        yield "ufunc", lambda: form(*data, **params, subok=True)
        yield "where", lambda: form(*data, **params, out=new_output(), where=np.ones(SHAPE, bool))
        if all(array.dtype.name != "bfloat16" for array in data):
            yield "pandas", wrapped(pd.DataFrame)
    # Binding judges in float64 at once, which may find a later parameter at fault first.
    if len(params) < 2 or all(abs(value) <= 2 for value in params.values()):
        yield "bound", lambda: bound(form, params)(*data)
        # C judges when it binds, in float32.
        if {array.dtype for array in data} in [{np.dtype(t)} for t in ulp.DTYPES if t != "f8"]:
            yield "C", through_c
    if form in COMPILED and data[0].dtype == np.float32 and data[-1].dtype in ("f4", "f8"):
        yield "Numba", lambda: jitted(form)(*data, *map(float, params.values()))


def outcome(call):
    try:
        result = np.asarray(call())
    except (TypeError, ValueError) as error:
        # Binding parameters names the activation, and not its method.
        return type(error), re.sub(r"^(\w+)\.\w+", r"\1", str(error))
    return result.dtype, np.where(result != result, 0, ulp.bits(result)).tobytes()


@settings(max_examples=400)
@given(
    form=st.sampled_from(COMPILED) | st.sampled_from(FORMS),
    dtypes=st.lists(st.sampled_from(["f4", "f4", *ulp.DTYPES, "i2"]), min_size=1, max_size=2),
    values=st.lists(st.sampled_from(PARAMETERS), min_size=2, max_size=2),
    seed=st.integers(0, 99),
)
def test_every_route_agrees(user, form, dtypes, values, seed):
    rng = np.random.default_rng(seed)
    data = [
        rng.normal(0, 3, SHAPE).astype(dtypes[k % len(dtypes)])
        for k in range(len(form.description.required))
    ]
    names = [o.name for o in form.operands if o.role == "param" and not o.optional]
    params = dict(zip(names, values, strict=False))
    expected = outcome(lambda: form(*data, **params))
    for route, call in routes(form, data, params, user):
        assert outcome(call) == expected, route
