"""A bound call, and the axes that each of its operands has."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

from fastact._bridge.form import Form
from fastact._core import Operand


def is_from(value: Any, module: str, *class_names: str) -> bool:
    loaded = sys.modules.get(module)
    return loaded is not None and isinstance(value, tuple(getattr(loaded, n) for n in class_names))


class Call:
    """`options` are `out` and a ufunc's keywords. `operands` are the inputs that may be arrays."""

    def __init__(self, form: Form, arguments: dict[str, Any], options: dict[str, Any]) -> None:
        self.form, self.arguments, self.options = form, arguments, options
        self.label, description = form.label, form.description
        if description.for_float_labels and any(
            slot.role == "labels" and np.ndim(arguments[slot.name]) == np.ndim(self.x)
            for slot in description.required
        ):
            description = description.for_float_labels
        self.slots = {slot.name: slot for slot in description.inputs}
        self.outputs = [
            slot
            for slot in description.outputs
            if slot.role == "sum" or slot.name not in self.slots or arguments[slot.name]
        ]
        self.operands = {
            name: arguments[name]
            for name, slot in self.slots.items()
            if slot.role not in ("index", "flag") and arguments[name] is not None
        }
        self.has_rows = description.engine != "elementwise"
        self.sums = self.outputs[0].role == "sum"
        self.has_ufunc = not (self.has_rows or self.sums)

    @property
    def first(self) -> str:
        return next(iter(self.arguments))

    @property
    def x(self) -> Any:
        return self.arguments[self.first]

    def changed(self, arguments: Mapping[str, Any]) -> Call:
        return Call(self.form, {**self.arguments, **arguments}, self.options)

    def run(self, arguments: Mapping[str, Any] | None = None) -> Any:
        return self.form(**{**self.arguments, **(arguments or {})}, **self.options)

    def split(self, result: Any) -> list[Any]:
        if self.sums:
            return list(result.values())
        return [result] if len(self.outputs) == 1 else list(result)

    def join(self, results: list[Any]) -> Any:
        if self.sums:
            return {slot.name: result for slot, result in zip(self.outputs, results, strict=True)}
        return results[0] if len(self.outputs) == 1 else tuple(results)

    def with_numbered_axes(self, names: tuple[Any, ...]) -> Call:
        def number(axis: Any) -> Any:
            if isinstance(axis, str) and axis not in names:
                raise ValueError(f"{self.label}: axis {axis!r} is not one of {names}")
            return names.index(axis) if isinstance(axis, str) else axis

        axis = self.arguments["axis"]
        if type(axis) is int:
            return self
        several = isinstance(axis, tuple | list)
        return self.changed({"axis": tuple(map(number, axis)) if several else number(axis)})

    @property
    def ndim(self) -> int:
        return np.ndim(self.x) if self.has_rows else max(map(np.ndim, self.operands.values()))

    @property
    def widening(self) -> list[str]:
        """The operands that x is broadcast against, such as logsumexp's `b`."""
        return [name for name in self.operands if self.slots[name].widens]

    def row_axes(self) -> tuple[int, ...]:
        if not self.has_rows:
            return ()
        axis, ndim = self.arguments["axis"], self.ndim
        if axis is None or ndim == 0:
            return tuple(range(ndim))
        try:
            return normalize_axis_tuple(axis, ndim, self.label)
        except TypeError:
            raise TypeError(f"{self.label}: {axis!r} is not an axis") from None

    def axes(self, slot: Operand) -> list[int]:
        """Which of the job's axes the operand has."""
        axes = list(range(self.ndim))
        if slot.extent == "per_row" and not self.arguments.get("keepdims"):
            return [axis for axis in axes if axis not in self.row_axes()]
        if slot.extent == "along_row":
            rows = sorted(self.row_axes())
            return rows if np.ndim(self.arguments.get(slot.name, 0)) <= len(rows) else axes
        return axes

    def parts(self, slot: Operand) -> dict[int, slice | None]:
        """For each axis that the operand has shortened, which of its labels remain, if any."""
        if slot.extent == "half_row":
            return {axis: slice(self.x.shape[axis] // 2) for axis in self.row_axes()}
        if slot.extent == "along_row":
            return dict.fromkeys(set(range(self.ndim)) - set(self.row_axes()))
        return dict.fromkeys(self.row_axes()) if slot.extent == "per_row" else {}

    def shape(self, slot: Operand) -> tuple[int, ...]:
        lengths = {axis: part.stop if part else 1 for axis, part in self.parts(slot).items()}
        return tuple(lengths.get(axis, self.x.shape[axis]) for axis in self.axes(slot))

    def common_shape(self, names: Iterable[str]) -> tuple[int, ...]:
        """What these operands broadcast to. Dask's unknown length is NaN, and counts as 1."""
        shapes = {name: np.shape(self.arguments[name]) for name in names}
        try:
            return np.broadcast_shapes(*([n if n == n else 1 for n in s] for s in shapes.values()))
        except ValueError:
            listed = ", ".join(f"{name} {shape}" for name, shape in shapes.items())
            raise ValueError(f"{self.label}: these shapes do not broadcast: {listed}") from None

    def mismatch(self, name: str) -> ValueError:
        return ValueError(
            f"{self.label}: {name} is not labelled like {self.first}; align them first"
        )


def as_array(value: Any) -> Any:
    """pandas gives columns of different or nullable types as objects."""
    array = np.asarray(value.to_numpy() if is_from(value, "pandas", "DataFrame") else value)
    if array.dtype != object or (dtype := _common_dtype(value)) is None:
        return array
    if dtype.kind != "f" and not _has_gaps(value):
        return value.to_numpy(dtype)
    return value.to_numpy(dtype if dtype.kind == "f" else np.float64, na_value=np.nan)


def _common_dtype(value: Any) -> Any:
    """The NumPy dtype that holds all of a pandas object, if that has only numbers and booleans."""
    if not is_from(value, "pandas", "DataFrame", "Series"):
        return None
    dtypes = set(value.dtypes) if value.ndim == 2 else {value.dtype}
    if not dtypes or any(dtype.kind not in "fiub" for dtype in dtypes):
        return None
    return np.result_type(*(getattr(dtype, "numpy_dtype", dtype.type) for dtype in dtypes))


def _has_gaps(table: Any) -> bool:
    return bool(table.isna().to_numpy().any())


def as_plain(call: Call, name: str) -> Any:
    """The operand of a row-wise form or a sum as a NumPy array, a Dask array or a Python number."""
    value = call.arguments[name]
    if is_from(value, "xarray", "DataArray"):
        value = value.data
    if is_from(getattr(value, "_meta", value), "numpy.ma", "MaskedArray"):
        raise TypeError(
            f"{call.label}: masked arrays are not supported; pass {name}.filled(...), and to "
            "leave entries out of softmax or log_softmax, mask=~np.ma.getmaskarray(x)"
        )
    if type(value) in (float, int) or (is_from(value, "dask.array", "Array") and not call.sums):
        return value
    if hasattr(value, "to_dask_array"):
        raise TypeError(f"{call.label}: pass {name}.to_dask_array(), not a Dask DataFrame")
    # As floats, a mask would be added, and labels would be probabilities.
    if call.slots[name].role in ("mask", "labels"):
        dtype = _common_dtype(value)
        if dtype is not None and dtype.kind != "f" and _has_gaps(value):
            raise ValueError(f"{call.label}: {name} has missing values; pass {name}.fillna(...)")
    try:
        return as_array(value)
    except ValueError as error:
        raise ValueError(f"{call.label}: {name} is not an array: {error}") from None
