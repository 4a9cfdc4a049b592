"""An `out` that the kernels cannot write as it is, where no ufunc can take the call over."""

from itertools import combinations
from typing import Any

import numpy as np

from fastact._api.containers.call import Call
from fastact._bridge.dtypes import dtype_code
from fastact._bridge.errors import Status, refusal

# Settles the overlap of any ordinary slices; harder cases count as overlapping.
OVERLAP_EFFORT: Any = 1000


def refuse_overlap(call: Call, targets: Any) -> None:
    arrays = [target for target in targets if isinstance(target, np.ndarray)]
    if any(np.may_share_memory(a, b, OVERLAP_EFFORT) for a, b in combinations(arrays, 2)):
        raise refusal(call.label, call.form.description, Status.OUTPUTS_OVERLAP, 0)


def _spread(call: Call, out: Any) -> tuple[Any, ...]:
    names = [slot.name for slot in call.outputs]
    if isinstance(out, dict) and call.sums:
        if unknown := [name for name in out if name not in names]:
            raise ValueError(f"{call.label}: out has {unknown[0]!r}, which is not in {names}")
        out = tuple(map(out.get, names))
    targets = tuple(out) if isinstance(out, tuple) else (out,)
    if len(targets) != len(names):
        count = {2: "two"}.get(len(names), len(names))
        wanted = "one array" if count == 1 else f"a tuple of {count} arrays"
        raise ValueError(f"{call.label}: out must be {wanted}")
    for target in targets:
        if target is not None and (not isinstance(target, np.ndarray) or np.ma.isMA(target)):
            kind = type(target).__name__
            raise TypeError(f"{call.label}: out must be a plain NumPy array, not {kind}")
        if target is not None and not target.flags.writeable:
            raise ValueError(f"{call.label}: out is read-only")
    refuse_overlap(call, targets)
    return targets


def fill(call: Call) -> Any:
    """Write through plain views where that is all it takes, and else cast new results."""
    out = call.options["out"]
    targets = _spread(call, out)
    views = tuple(None if target is None else np.asarray(target) for target in targets)
    if isinstance(out, dict) or any(a is not b for a, b in zip(views, targets, strict=True)):
        results = call.split(call.form(**call.arguments, out=views))
    else:
        results = call.split(call.form(**call.arguments))
        pairs = [pair for pair in zip(targets, results, strict=True) if pair[0] is not None]
        for target, result in pairs:
            _check_fit(call, target, result)
        with np.errstate(all="ignore"):
            for target, result in pairs:
                np.copyto(target, result, casting="unsafe")
    return call.join([r if t is None else t for t, r in zip(targets, results, strict=True)])


def _check_fit(call: Call, target: Any, result: Any) -> None:
    if target.shape != result.shape:
        raise ValueError(
            f"{call.label}: out must have the shape {result.shape}, "
            f"but has the shape {target.shape}"
        )
    if target.dtype.kind in "biu" or (
        target.dtype.kind not in "fc" and dtype_code(target.dtype) < 0
    ):
        raise TypeError(f"{call.label}: out of {target.dtype} cannot hold {result.dtype}")
