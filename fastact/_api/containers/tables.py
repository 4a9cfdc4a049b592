"""pandas objects keep their labels, and each column its own dtype and missing values."""

import sys
from functools import reduce
from typing import Any

import numpy as np

from fastact._api.containers import ufunc
from fastact._api.containers.call import Call, as_array, as_plain, is_from
from fastact._core import Operand

AXIS_NAMES = ("index", "columns")


def is_pandas(value: Any) -> bool:
    return is_from(value, "pandas", "Series", "DataFrame")


def map_elements(call: Call) -> Any:
    tables = {name: value for name, value in call.operands.items() if is_pandas(value)}
    like = max(tables.values(), key=np.ndim)
    for name, table in tables.items():
        if table.ndim < like.ndim:
            call = call.changed({name: _by_column(call, name, like.columns)})
    tables = _aligned({name: table for name, table in tables.items() if table.ndim == like.ndim})
    call, like = call.changed(tables), next(iter(tables.values()))
    if like.ndim == 1 or not like.shape[1] or all(map(_is_block, tables.values())):
        return ufunc.apply(call)
    if "out" in call.options or np.ndim(call.options.get("where", True)):
        frame = sys.modules["pandas"].DataFrame
        blocks = {name: frame(as_array(table), *like.axes) for name, table in tables.items()}
        return ufunc.apply(call.changed(blocks))
    call.common_shape(call.operands)

    def column(value: Any, k: int) -> Any:
        if is_pandas(value):
            return value.iloc[:, k]
        return np.broadcast_to(value, like.shape)[:, k] if np.ndim(value) else value

    columns = [
        call.split(call.run({name: column(value, k) for name, value in call.operands.items()}))
        for k in range(like.shape[1])
    ]
    concat = sys.modules["pandas"].concat
    frames = [concat(series, axis=1) for series in zip(*columns, strict=True)]
    return call.join([frame.set_axis(like.columns, axis=1) for frame in frames])


def _by_column(call: Call, name: str, columns: Any) -> Any:
    """Beside a DataFrame, a Series has a value for each column, as in pandas' arithmetic."""
    series = call.arguments[name]
    if not series.index.equals(columns):
        if not series.index.is_unique or set(series.index) != set(columns):
            raise ValueError(f"{call.label}: the index of {name} must be the DataFrame's columns")
        series = series.reindex(columns)
    return as_array(series)


def _is_block(frame: Any) -> bool:
    """Any other DataFrame gets one dtype, often object, from a ufunc with several inputs."""
    first, *others = set(frame.dtypes)
    return isinstance(first, np.dtype) and not others


def _aligned(tables: dict[str, Any]) -> dict[str, Any]:
    """As pandas does for a ufunc, but before the parameters are judged."""
    axes = [
        reduce(lambda a, b: a if a.equals(b) else a.union(b), indexes)
        for indexes in zip(*(table.axes for table in tables.values()), strict=True)
    ]
    wanted = dict(zip(AXIS_NAMES, axes, strict=False))
    return {
        name: table if all(map(_equal, table.axes, axes)) else table.reindex(**wanted)
        for name, table in tables.items()
    }


def _equal(index: Any, other: Any) -> bool:
    return other is None or bool(index.equals(other))


def _indexes(call: Call, slot: Operand) -> list[Any]:
    indexes, parts = call.x.axes, call.parts(slot)
    for axis, part in parts.items():
        indexes[axis] = indexes[axis][part] if part else None
    return [indexes[axis] for axis in call.axes(slot)]


def map_rows(call: Call) -> Any:
    pandas, x = sys.modules["pandas"], call.x
    call = call.with_numbered_axes(AXIS_NAMES[: x.ndim])
    for name, value in call.operands.items():
        if value is not x and is_pandas(value):
            wanted = _indexes(call, call.slots[name])
            if not all(map(_equal, value.axes[::-1], wanted[::-1])):
                raise call.mismatch(name)
    results = call.run({call.first: as_plain(call, call.first)})
    if call.options or call.sums:
        return results

    def label(result: Any, slot: Operand) -> Any:
        indexes = _indexes(call, slot)
        if not indexes or not isinstance(result, np.ndarray):
            return result
        if len(indexes) == 2:
            return pandas.DataFrame(result, *indexes, copy=False)
        return pandas.Series(result, *indexes, name=x.name if x.ndim == 1 else None, copy=False)

    return call.join(list(map(label, call.split(results), call.outputs)))
