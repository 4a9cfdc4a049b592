"""Calls on anything but plain arrays: pandas, xarray, Dask, subclasses and other array types.

A container is unwrapped, and its contents go through the form again. No library is imported here.
"""

from typing import Any

from fastact._api.containers import lazy, tables, targets, ufunc, xarrays
from fastact._api.containers.call import Call, as_plain, is_from
from fastact._bridge.form import Form


def call_on_containers(form: Form, arguments: dict[str, Any], options: dict[str, Any]) -> Any:
    call = Call(form, arguments, options)
    operands = call.operands.values()
    if any(is_from(value, "scipy.sparse", "sparray", "spmatrix") for value in operands):
        raise TypeError(f"{call.label}: sparse input is not supported; pass x.toarray()")
    if call.has_ufunc:
        if any(is_from(value, "xarray", "DataArray", "Dataset", "Variable") for value in operands):
            return xarrays.map_elements(call)
        if not options.keys() & {"out", "where"} and any(map(lazy.is_lazy, operands)):
            return lazy.map_elements(call)
        if any(map(tables.is_pandas, operands)):
            return tables.map_elements(call)
        return ufunc.apply(call)

    if not call.has_rows:
        _refuse_differing_labels(call)
    elif is_from(call.x, "xarray", "DataArray"):
        return xarrays.map_rows(call)
    elif tables.is_pandas(call.x):
        return tables.map_rows(call)
    plain = {name: as_plain(call, name) for name in call.operands}
    if any(map(lazy.is_lazy, plain.values())):
        return lazy.map_blocks(call.changed(plain))
    if all(plain[name] is value for name, value in call.operands.items()):
        return targets.fill(call)
    return call.run(plain)


def _labels_of(value: Any) -> list[tuple[Any, Any]]:
    """The name and the index of each axis of an xarray or pandas object."""
    if hasattr(value, "dims"):
        return [(dim, value.indexes.get(dim)) for dim in value.dims]
    return [(None, index) for index in getattr(value, "axes", ())]


def _refuse_differing_labels(call: Call) -> None:
    """A sum pairs elements by position, where the ufuncs would pair them by label."""
    labels = [_labels_of(value)[::-1] for value in call.operands.values()]
    for k, first in enumerate(labels):
        for second in labels[:k]:
            for (dim, index), (other_dim, other_index) in zip(first, second, strict=False):
                indexed = index is not None and other_index is not None
                if dim != other_dim or (indexed and not index.equals(other_index)):
                    raise TypeError(
                        f"{call.label}: the operands' labels differ along their trailing axes; "
                        "align them, or pass plain arrays that broadcast"
                    )
