"""Row-wise functions on pandas, xarray and Dask objects, none of which is imported here."""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple


class Span(Enum):
    """What an operand or a result has for each row of the first operand."""

    ENTRIES = auto()
    HALF = auto()
    ONE = auto()  # with the row's axes kept, at length 1
    ROW = auto()  # with the row's axes dropped


@dataclass(frozen=True)
class RowCall:
    """A call by keyword of a function that takes plain arrays and an `axis`."""

    label: str
    function: Callable[..., Any]
    arguments: Mapping[str, Any]
    # The arguments that may be arrays, led by the one whose rows are meant.
    spans: Mapping[str, Span]
    results: tuple[Span, ...]

    def run(self, out: Any = None) -> Any:
        """Return the result with the labels of the first operand, lazily if an operand is lazy."""
        results = _evaluate(self, out)
        return results[0] if len(self.results) == 1 else tuple(results)

    @property
    def operands(self) -> dict[str, Any]:
        given = {name: self.arguments[name] for name in self.spans}
        return {name: value for name, value in given.items() if value is not None}

    @property
    def first(self) -> str:
        return next(iter(self.spans))

    @property
    def x(self) -> Any:
        return self.arguments[self.first]

    def with_arguments(self, changed: Mapping[str, Any]) -> RowCall:
        return replace(self, arguments={**self.arguments, **changed})

    def with_numbered_axes(self, names: tuple[Any, ...]) -> RowCall:
        def number(axis: Any) -> Any:
            if isinstance(axis, str) and axis not in names:
                raise ValueError(f"{self.label}: axis {axis!r} is not one of {names}")
            return names.index(axis) if isinstance(axis, str) else axis

        axis = self.arguments["axis"]
        several = isinstance(axis, tuple | list)
        return self.with_arguments({"axis": tuple(map(number, axis)) if several else number(axis)})

    def row_axes(self) -> tuple[int, ...]:
        axis, ndim = self.arguments["axis"], np.ndim(self.x)
        if axis is None or ndim == 0:
            return tuple(range(ndim))
        try:
            return normalize_axis_tuple(axis, ndim, self.label)
        except TypeError:
            raise TypeError(f"{self.label}: {axis!r} is not an axis") from None

    def axes(self, span: Span) -> list[int]:
        """Which axes of x an array of this span has."""
        dropped = self.row_axes() if span is Span.ROW else ()
        return [axis for axis in range(np.ndim(self.x)) if axis not in dropped]

    def parts(self, span: Span) -> dict[int, slice | None]:
        """For each axis that the span shortens, which of its labels remain, if any."""
        if span is Span.HALF:
            return {axis: slice(self.x.shape[axis] // 2) for axis in self.row_axes()}
        return {} if span is Span.ENTRIES else dict.fromkeys(self.row_axes())

    def shape(self, span: Span) -> tuple[int, ...]:
        lengths = {axis: part.stop if part else 1 for axis, part in self.parts(span).items()}
        return tuple(lengths.get(axis, self.x.shape[axis]) for axis in self.axes(span))


def _is(value: Any, module: str, *class_names: str) -> bool:
    loaded = sys.modules.get(module)
    return loaded is not None and isinstance(value, tuple(getattr(loaded, n) for n in class_names))


def _is_pandas(value: Any) -> bool:
    return _is(value, "pandas", "Series", "DataFrame")


def _is_xarray(value: Any) -> bool:
    return _is(value, "xarray", "DataArray")


def _evaluate(call: RowCall, out: Any) -> list[Any]:
    if _is_xarray(call.x):
        return _on_xarray(call, out)
    if _is_pandas(call.x):
        return _on_pandas(call, out)
    call = call.with_arguments({name: _bare(call, name) for name in call.operands})
    if any(_is(value, "dask.array", "Array") for value in call.operands.values()):
        return _on_dask(call, out)
    results = call.function(**call.arguments, out=out)
    return [results] if len(call.results) == 1 else list(results)


def _bare(call: RowCall, name: str) -> Any:
    """The operand as a NumPy array, a Dask array or a Python number."""
    value = call.arguments[name]
    if _is_xarray(value):
        value = value.data
    if _is(getattr(value, "_meta", value), "numpy.ma", "MaskedArray"):
        raise TypeError(
            f"{call.label}: masked arrays are not supported; pass {name}.filled(...), and to "
            "leave entries out of softmax or log_softmax, mask=~np.ma.getmaskarray(x)"
        )
    is_weak_scalar = type(value) in (float, int) and name != call.first
    if is_weak_scalar or _is(value, "dask.array", "Array"):
        return value
    if hasattr(value, "to_dask_array"):
        raise TypeError(f"{call.label}: pass {name}.to_dask_array(), not a Dask DataFrame")
    try:
        array = np.asarray(value)
    except ValueError as error:
        raise ValueError(f"{call.label}: {name} is not an array: {error}") from None
    # Columns of different or nullable types come as objects.
    is_table = array.dtype == object and _is(value, "pandas", "DataFrame")
    if is_table and all(dtype.kind in "fiub" for dtype in value.dtypes):
        return value.to_numpy(np.float64, na_value=np.nan)
    return array


def _mismatch(call: RowCall, name: str) -> ValueError:
    return ValueError(f"{call.label}: {name} is not labelled like {call.first}; align them first")


def _pandas_indexes(call: RowCall, span: Span) -> list[Any]:
    parts, indexes = call.parts(span), call.x.axes
    kept = {axis: parts.get(axis, slice(None)) for axis in call.axes(span)}
    return [indexes[axis][part] if part else None for axis, part in kept.items()]


def _on_pandas(call: RowCall, out: Any) -> list[Any]:
    pandas = sys.modules["pandas"]
    call = call.with_numbered_axes(("index", "columns")[: call.x.ndim])
    for name, value in call.operands.items():
        if _is_pandas(value):
            pairs = zip(
                value.axes[::-1], _pandas_indexes(call, call.spans[name])[::-1], strict=False
            )
            if not all(wanted is None or own.equals(wanted) for own, wanted in pairs):
                raise _mismatch(call, name)
    results = _evaluate(call.with_arguments({call.first: _bare(call, call.first)}), out)
    if out is not None:
        return results

    def label(result: Any, span: Span) -> Any:
        indexes = _pandas_indexes(call, span)
        if not indexes or not isinstance(result, np.ndarray):
            return result
        if len(indexes) == 2:
            return pandas.DataFrame(result, *indexes, copy=False)
        name = call.x.name if call.x.ndim == 1 else None
        return pandas.Series(result, *indexes, name=name, copy=False)

    return list(map(label, results, call.results))


def _xarray_template(call: RowCall, span: Span) -> Any:
    """The part of x that has the dimensions and coordinates of an array of this span."""
    x = call.x
    parts = {x.dims[axis]: part for axis, part in call.parts(span).items()}
    gone = {dim for dim, part in parts.items() if part is None}
    x = x.drop_vars([name for name, coord in x.coords.items() if gone & set(coord.dims)])
    return x.isel({dim: part for dim, part in parts.items() if part})


def _on_xarray(call: RowCall, out: Any) -> list[Any]:
    xarray, x = sys.modules["xarray"], call.x
    call = call.with_numbered_axes(x.dims)
    data = {}
    for name, value in call.operands.items():
        if _is_xarray(value):
            dims = [x.dims[axis] for axis in call.axes(call.spans[name])]
            wanted = _xarray_template(call, call.spans[name]).indexes
            shared = value.indexes.keys() & wanted.keys()
            if set(value.dims) - set(dims) or not all(
                value.indexes[key].equals(wanted[key]) for key in shared
            ):
                raise _mismatch(call, name)
            data[name] = value.variable.set_dims(dims).data
    results = _evaluate(call.with_arguments(data), out)
    if out is not None:
        return results
    return [
        xarray.DataArray(
            result,
            _xarray_template(call, span).coords,
            [x.dims[axis] for axis in call.axes(span)],
            x.name,
            x.attrs,
        )
        for result, span in zip(results, call.results, strict=True)
    ]


def _on_blocks(*blocks: Any, call: RowCall, names: tuple[str, ...], which: int) -> Any:
    return np.asarray(
        _evaluate(call.with_arguments(dict(zip(names, blocks, strict=True))), None)[which]
    )


def _check_lazy_shapes(call: RowCall, arrays: Mapping[str, Any]) -> None:
    for name, array in arrays.items():
        shape = call.shape(call.spans[name])
        pairs = zip(array.shape[::-1], shape[::-1], strict=False)
        # An unknown length is NaN, which is neither less nor greater.
        if array.ndim > len(shape) or any(own != 1 and abs(own - full) > 0 for own, full in pairs):
            raise ValueError(f"{call.label}: {name} of shape {array.shape} does not fit {shape}")


def _on_dask(call: RowCall, out: Any) -> list[Any]:
    dask = sys.modules["dask.array"]
    if out is not None:
        raise TypeError(f"{call.label}: a lazy result cannot go to out; use dask.array.store")
    first, rows = call.first, call.row_axes()
    x = dask.asarray(call.x)
    if any(x.numblocks[axis] > 1 for axis in rows) and not np.isnan(x.size):
        x = x.rechunk({axis: -1 if axis in rows else "auto" for axis in range(x.ndim)})
    call = call.with_arguments({first: x})
    arrays = {name: dask.asarray(v) for name, v in call.operands.items() if hasattr(v, "shape")}
    _check_lazy_shapes(call, arrays)

    # A trial on a row or two gives the dtype, and finds wrong arguments now and not at compute().
    trial = call.with_arguments({first: np.zeros([2 - (length % 2 == 1) for length in x.shape])})
    zeros = {name: np.zeros(trial.shape(call.spans[name]), a.dtype) for name, a in arrays.items()}
    samples = _evaluate(trial.with_arguments(zeros), None)

    # Each operand has indices of its own for the row's axes, whose blocks Dask therefore joins.
    pairs = []
    for name, array in arrays.items():
        axes = call.axes(call.spans[name])
        indices = [f"{name}{axis}" if axis in rows else str(axis) for axis in axes]
        pairs += [array, tuple(indices[len(axes) - array.ndim :])]
    without_arrays = call.with_arguments(dict.fromkeys(arrays))
    results = []
    for which, span in enumerate(call.results):
        lengths = dict(zip(call.axes(span), call.shape(span), strict=True))
        results.append(
            dask.blockwise(
                _on_blocks,
                tuple(map(str, lengths)),
                *pairs,
                new_axes={str(axis): length for axis, length in lengths.items() if axis in rows},
                concatenate=True,
                meta=np.empty((0,) * len(lengths), samples[which].dtype),
                token=call.label,
                call=without_arrays,
                names=tuple(arrays),
                which=which,
            )
        )
    return results
