"""layer_norm, and rms_norm, which is the same with no centring and no bias."""

from typing import Any

import numpy as np

from fastact.baselines._arrays import Array, Out, times
from fastact.baselines.learning import sum_to_shape
from fastact.baselines.rows import Axis, row_dots, row_sums


def _means(sums: Array, x: Array) -> Array:
    sums *= sums.size / x.size
    return sums


class Norm:
    """The three forms of either."""

    def __init__(self, *, centred: bool) -> None:
        self._centred = centred

    def _normalised(self, x: Array, axis: Axis, eps: float, out: Out) -> tuple[Array, Array]:
        """The result before weight and bias, and the factor that each row was scaled by."""
        if self._centred:
            x = out = np.subtract(x, _means(row_sums(x, axis), x), out=out)
        factor = 1 / np.sqrt(_means(row_dots(x, x, axis), x) + eps)
        return np.multiply(x, factor, out=out), factor

    def value(
        self,
        x: Array,
        *,
        axis: Axis,
        eps: float,
        weight: Out = None,
        bias: Out = None,
        out: Out = None,
    ) -> Array:
        t, _ = self._normalised(x, axis, eps, out)
        if weight is not None:
            t *= weight
        if bias is not None:
            t += bias
        return t

    def backward(
        self,
        x: Array,
        dy: Array,
        *,
        axis: Axis,
        eps: float,
        weight: Out = None,
        bias: Out = None,
        out: Out = None,
    ) -> Array:
        t, factor = self._normalised(x, axis, eps, None)
        if weight is not None:
            dy = dy * weight
        t *= _means(row_dots(t, dy, axis), x)
        np.subtract(dy, t, out=t)
        if self._centred:
            t -= _means(row_sums(dy, axis), x)
        return times(t, factor, out)

    def param_grads(
        self, x: Array, dy: Array, *, axis: Axis, eps: float, weight: Out = None, bias: Out = None
    ) -> dict[str, Any]:
        gradients = {}
        if weight is not None:
            t, _ = self._normalised(x, axis, eps, None)
            gradients["weight"] = sum_to_shape(np.shape(weight), t, dy)
        if bias is not None:
            gradients["bias"] = sum_to_shape(np.shape(bias), dy)
        return gradients

    def forms(self) -> dict[str, Any]:
        return {"value": self.value, "backward": self.backward, "param_grads": self.param_grads}
