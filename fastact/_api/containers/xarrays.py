"""xarray objects line up by the names of their dimensions, and keep their coordinates."""

import sys
from typing import Any

from fastact._api.containers.call import Call, is_from
from fastact._core import Operand


def map_elements(call: Call) -> Any:
    """With the settings that xarray has for a ufunc."""
    xarray = sys.modules["xarray"]
    settings = xarray.get_options()
    return xarray.apply_ufunc(
        lambda *values: call.run(dict(zip(call.operands, values, strict=True))),
        *call.operands.values(),
        output_core_dims=[()] * len(call.outputs),
        join=settings["arithmetic_join"],
        dataset_join=settings["arithmetic_join"],
        dataset_fill_value=float("nan"),
        keep_attrs=settings["keep_attrs"] is not False,
        dask="allowed",
    )


def _template(call: Call, slot: Operand) -> Any:
    """The part of x that has the dimensions and coordinates of this operand."""
    x = call.x
    parts = {x.dims[axis]: part for axis, part in call.parts(slot).items()}
    gone = {dim for dim, part in parts.items() if part is None}
    x = x.drop_vars([name for name, coord in x.coords.items() if gone & set(coord.dims)])
    return x.isel({dim: part for dim, part in parts.items() if part})


def map_rows(call: Call) -> Any:
    xarray, x = sys.modules["xarray"], call.x
    for value in (call.arguments[name] for name in call.widening):
        if is_from(value, "xarray", "DataArray"):
            new = [dim for dim in value.dims if dim not in x.dims]
            x = x.expand_dims({dim: value.indexes.get(dim, value.sizes[dim]) for dim in new})
    call = call.changed({call.first: x}).with_numbered_axes(x.dims)
    data = {}
    for name, value in call.operands.items():
        if is_from(value, "xarray", "DataArray"):
            dims = [x.dims[axis] for axis in call.axes(call.slots[name])]
            wanted = _template(call, call.slots[name]).indexes
            shared = value.indexes.keys() & wanted.keys()
            if set(value.dims) - set(dims) or not all(
                value.indexes[key].equals(wanted[key]) for key in shared
            ):
                raise call.mismatch(name)
            data[name] = value.variable.set_dims(dims).data
    results = call.run(data)
    if call.options or call.sums:
        return results

    def label(result: Any, slot: Operand) -> Any:
        dims = [x.dims[axis] for axis in call.axes(slot)]
        return xarray.DataArray(result, _template(call, slot).coords, dims, x.name, x.attrs)

    return call.join(list(map(label, call.split(results), call.outputs)))
