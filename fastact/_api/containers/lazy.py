"""Dask objects stay lazy: each block goes through the form when it is computed."""

import sys
from typing import Any

import numpy as np

from fastact._api.containers import ufunc
from fastact._api.containers.call import Call, as_array, is_from
from fastact._api.containers.tables import is_pandas
from fastact._bridge.form import Form


def is_lazy(value: Any) -> bool:
    return is_from(value, "dask.array", "Array") or _is_table(value)


def _is_table(value: Any) -> bool:
    return is_from(value, "dask.dataframe", "DataFrame", "Series")


def _on_blocks(
    *blocks: Any, form: Form, names: list[str], constants: dict[str, Any], which: int
) -> Any:
    results = form(**constants, **dict(zip(names, blocks, strict=True)))
    return results[which] if isinstance(results, tuple) else results


def _task_arguments(call: Call, arrays: dict[str, Any], which: int) -> dict[str, Any]:
    constants = {name: value for name, value in call.arguments.items() if name not in arrays}
    constants |= call.options
    return {"form": call.form, "names": list(arrays), "constants": constants, "which": which}


def map_elements(call: Call) -> Any:
    tables = {name: value for name, value in call.operands.items() if _is_table(value)}
    if not tables:
        call.common_shape(call.operands)
        ufunc.judge(call)
        return map_blocks(call)
    tables = _aligned(call, tables)
    empty = call.split(call.run({name: table._meta for name, table in tables.items()}))
    apply = sys.modules["dask.dataframe"].map_partitions
    return call.join(
        [
            apply(_on_blocks, *tables.values(), meta=meta, **_task_arguments(call, tables, which))
            for which, meta in enumerate(empty)
        ]
    )


def _aligned(call: Call, tables: dict[str, Any]) -> dict[str, Any]:
    """Partitions are paired by their number, so each must hold the same rows in every table."""
    first = next(iter(tables))
    ndim = tables[first].ndim
    for name, value in call.operands.items():
        if value.ndim != ndim if name in tables else is_lazy(value) or np.ndim(value) >= ndim:
            kind = type(tables[first]).__name__
            raise TypeError(f"{call.label}: {first} is a Dask {kind}, so {name} must be one too")
    cuts = {table.divisions for table in tables.values()}
    if len(cuts) == 1:
        return tables
    if not all(table.known_divisions for table in tables.values()):
        raise ValueError(
            f"{call.label}: the Dask tables are partitioned differently, and their divisions are "
            "unknown; merge them, and pass columns of the result"
        )
    divisions = sorted(set().union(*cuts))
    return {name: it.repartition(divisions=divisions, force=True) for name, it in tables.items()}


def _trial_arrays(call: Call, arrays: dict[str, Any]) -> dict[str, Any]:
    """Small stand-ins, which give the dtype and show wrong arguments now and not at compute()."""
    if not call.has_rows:
        return {name: a._meta.reshape(-1)[:0] for name, a in arrays.items()}
    trial = call.changed({call.first: np.zeros([2 - (n % 2 == 1) for n in call.x.shape])})
    for name, array in arrays.items():
        shape = call.shape(call.slots[name])
        pairs = zip(array.shape[::-1], shape[::-1], strict=False)
        # An unknown length is NaN, which is neither less nor greater.
        if array.ndim > len(shape) or any(own != 1 and abs(own - full) > 0 for own, full in pairs):
            raise ValueError(f"{call.label}: {name} of shape {array.shape} does not fit {shape}")
    return {name: np.zeros(trial.shape(call.slots[name]), a.dtype) for name, a in arrays.items()}


def map_blocks(call: Call) -> Any:
    dask = sys.modules["dask.array"]
    if "out" in call.options:
        raise TypeError(f"{call.label}: a lazy result cannot go to out; use dask.array.store")
    if call.widening and not np.isnan(np.shape(call.x)).any():
        shape = call.common_shape([call.first, *call.widening])
        call = call.changed({call.first: dask.broadcast_to(call.x, shape)})
    rows = call.row_axes()
    if rows:
        x = dask.asarray(call.x)
        if any(x.numblocks[axis] > 1 for axis in rows) and not np.isnan(x.size):
            x = x.rechunk({axis: -1 if axis in rows else "auto" for axis in range(x.ndim)})
        call = call.changed({call.first: x})
    arrays = {
        name: dask.asanyarray(as_array(value) if is_pandas(value) else value)
        for name, value in call.operands.items()
        if is_lazy(value) or np.ndim(value)
    }
    samples = call.split(call.run(_trial_arrays(call, arrays)))

    # Each operand has indices of its own for the row's axes, whose blocks Dask therefore joins.
    pairs = []
    for name, array in arrays.items():
        axes = call.axes(call.slots[name])
        indices = [f"{name}{axis}" if axis in rows else str(axis) for axis in axes]
        pairs += [array, tuple(indices[len(axes) - array.ndim :])]
    results = []
    for which, slot in enumerate(call.outputs):
        axes = call.axes(slot)
        lengths = dict(zip(axes, call.shape(slot), strict=True)) if rows else {}
        results.append(
            dask.blockwise(
                _on_blocks,
                tuple(map(str, axes)),
                *pairs,
                new_axes={str(axis): length for axis, length in lengths.items() if axis in rows},
                concatenate=True,
                meta=dask.utils.meta_from_array(np.asanyarray(samples[which]), len(axes)),
                token=call.label,
                **_task_arguments(call, arrays, which),
            )
        )
    return call.join(results)
