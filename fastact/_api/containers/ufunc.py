"""The route through NumPy's ufunc machinery, which other array types know how to join."""

from typing import Any

import numpy as np

from fastact._api.containers.call import Call, as_array, is_from
from fastact._api.containers.targets import refuse_overlap
from fastact._bridge.dtypes import promote
from fastact._bridge.errors import Scene, Status, refusal


def apply(call: Call) -> Any:
    judge(call)
    out = call.options.get("out")
    if isinstance(out, tuple):
        refuse_overlap(call, out)
    try:
        # The kernels are quiet by themselves, but NumPy's casts are not.
        with np.errstate(all="ignore"):
            return call.form.ufunc(*map(_widened, call.operands.values()), **call.options)
    except (TypeError, ValueError) as error:
        if type(error).__module__.partition(".")[0] not in ("builtins", "numpy"):
            raise
        # NumPy's messages do not say which function was called.
        cause = str(error).removeprefix(f"{call.form.description.name}: ")
        kind = TypeError if isinstance(error, TypeError) else ValueError
        raise kind(f"{call.label}: {cause}") from None


def judge(call: Call) -> None:
    """Judge the parameters that are not lazy, in the precision that the result will have."""
    _check_targets(call)
    params = {
        name: _numbers(call.arguments[name])
        for name, slot in call.slots.items()
        if slot.role == "param" and not hasattr(call.arguments[name], "dask")
    }
    if not params:
        return
    types = [_scalar_type(call.arguments[slot.name]) for slot in call.form.description.required]
    if call.options.get("dtype") is not None:
        types = [np.dtype(call.options["dtype"]).type]
    call.form.judge(promote(call.label, types), params)


def _check_targets(call: Call) -> None:
    """A ufunc would broadcast the logits to fit them."""
    for place, slot in enumerate(call.slots.values()):
        if slot.is_target:
            wanted, own = np.shape(call.x), np.shape(call.arguments[slot.name])
            pairs = zip(wanted[::-1], own[::-1], strict=False)
            if len(own) > len(wanted) or any(full == 1 < length for full, length in pairs):
                scene = Scene(list(call.arguments.values()), wanted, (), wanted)
                raise refusal(call.label, call.form.description, Status.BAD_SHAPE, place, scene)


def _numbers(param: Any) -> Any:
    if param is None or type(param) in (float, int):
        return param
    array = param.compressed() if is_from(param, "numpy.ma", "MaskedArray") else as_array(param)
    return array.astype(float) if array.ndim and array.dtype.kind in "iub" else array


def _scalar_type(data: Any) -> Any:
    if type(data) in (float, int):
        return type(data)
    if is_from(data, "polars", "Expr"):
        # Its dtype is not known yet.
        return float
    data = getattr(data, "_meta", data)
    dtype = getattr(data, "dtype", None)
    dtype = getattr(dtype, "numpy_dtype", dtype)
    if not isinstance(dtype, np.dtype):
        dtype = as_array(data.head(0) if hasattr(data, "head") else data).dtype
    return dtype.type


def _widened(value: Any) -> Any:
    """polars would choose the narrowest float that holds its integers."""
    is_whole = is_from(value, "polars", "Series") and not value.dtype.is_float()
    return value.cast(float) if is_whole and value.head(0).to_numpy().dtype.kind in "iub" else value
