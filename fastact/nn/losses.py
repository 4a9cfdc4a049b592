"""Losses: each gives one value per sample, and its gradient with respect to the outputs."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

import fastact as fa
from fastact.nn.checks import all_finite
from fastact.nn.layer import Array, Call, Shape


class Loss(ABC):
    """A loss on real targets of the outputs' shape, unless it overrides the first two methods."""

    def check_targets(self, targets: ArrayLike, output_shape: Shape) -> Array:
        """`targets` as an array with a row per sample, or an error that names the fault."""
        array = np.asarray(targets)
        if array.dtype.kind not in "biuf":
            raise TypeError(f"targets must be real numbers, not {array.dtype}")
        if array.ndim == 1 and output_shape == (1,):
            array = array[:, np.newaxis]
        if array.shape[1:] != output_shape:
            raise ValueError(f"each target must have shape {output_shape}, not {array.shape[1:]}")
        if not all_finite(array):
            raise ValueError("the targets contain NaN or infinity")
        return array

    def target_buffer(self, outputs: Array) -> Array:
        return np.empty_like(outputs)

    @abstractmethod
    def bind(self, outputs: Array, targets: Array, losses: Array, gradient: Array) -> Call:
        """A call that writes each sample's loss, and its gradient with respect to `outputs`."""


class CrossEntropy(Loss):
    """Softmax cross-entropy of logits against integer labels."""

    def check_targets(self, targets: ArrayLike, output_shape: Shape) -> Array:
        labels = np.asarray(targets)
        if len(output_shape) != 1:
            raise ValueError(f"cross-entropy needs one row of logits a sample, not {output_shape}")
        if labels.dtype.kind not in "biu" or labels.ndim != 1:
            raise ValueError(
                f"labels must be 1-D integers, not {labels.dtype} of shape {labels.shape}"
            )
        if labels.size and not 0 <= labels.min() <= labels.max() < output_shape[0]:
            raise ValueError(
                f"labels must be from 0 to {output_shape[0] - 1}, "
                f"but run from {labels.min()} to {labels.max()}"
            )
        return labels

    def target_buffer(self, outputs: Array) -> Array:
        return np.zeros(len(outputs), np.intp)

    def bind(self, outputs: Array, targets: Array, losses: Array, gradient: Array) -> Call:
        with_grad, out = fa.softmax_cross_entropy.with_grad, (losses, gradient)
        return lambda: with_grad(outputs, targets, out=out)


class _ElementwiseLoss(Loss):
    """The sum over a sample's outputs of a loss on each."""

    @abstractmethod
    def _evaluate(self, outputs: Array, targets: Array, terms: Array, gradient: Array) -> None: ...

    def bind(self, outputs: Array, targets: Array, losses: Array, gradient: Array) -> Call:
        if outputs.size == losses.size:
            return partial(
                self._evaluate, outputs, targets, losses.reshape(outputs.shape), gradient
            )
        terms = np.empty_like(outputs)
        ones = np.ones(math.prod(outputs.shape[1:]), outputs.dtype)
        sum_rows = partial(terms.reshape(len(terms), -1).dot, ones, losses)

        def evaluate() -> None:
            self._evaluate(outputs, targets, terms, gradient)
            sum_rows()

        return evaluate


class BinaryCrossEntropy(_ElementwiseLoss):
    """Cross-entropy of independent logits against targets from 0 to 1, summed over the outputs."""

    def check_targets(self, targets: ArrayLike, output_shape: Shape) -> Array:
        array = super().check_targets(targets, output_shape)
        if array.size and not 0 <= array.min() <= array.max() <= 1:
            raise ValueError("binary cross-entropy needs targets from 0 to 1")
        return array

    def _evaluate(self, outputs: Array, targets: Array, terms: Array, gradient: Array) -> None:
        fa.sigmoid_cross_entropy.with_grad(outputs, targets, out=(terms, gradient))


class SquaredError(_ElementwiseLoss):
    """Half the squared error, summed over the outputs."""

    def _evaluate(self, outputs: Array, targets: Array, terms: Array, gradient: Array) -> None:
        np.subtract(outputs, targets, out=gradient)
        np.square(gradient, out=terms)
        terms *= 0.5


class AbsoluteError(_ElementwiseLoss):
    """The absolute error, summed over the outputs."""

    def _evaluate(self, outputs: Array, targets: Array, terms: Array, gradient: Array) -> None:
        np.subtract(outputs, targets, out=terms)
        np.sign(terms, out=gradient)
        np.abs(terms, out=terms)


class Huber(_ElementwiseLoss):
    """Half the squared error up to `delta` and linear beyond, summed over the outputs."""

    def __init__(self, delta: float = 1.0):
        if not delta > 0:
            raise ValueError(f"delta must be positive, not {delta!r}")
        self.delta = delta

    def _evaluate(self, outputs: Array, targets: Array, terms: Array, gradient: Array) -> None:
        np.subtract(outputs, targets, out=terms)
        fa.hard_tanh(terms, -self.delta, self.delta, out=gradient)
        terms -= gradient / 2
        terms *= gradient


class Poisson(_ElementwiseLoss):
    """Half the Poisson deviance of counts whose log-mean is the output, summed over outputs."""

    def check_targets(self, targets: ArrayLike, output_shape: Shape) -> Array:
        array = super().check_targets(targets, output_shape)
        if array.size and array.min() < 0:
            raise ValueError("the Poisson loss needs targets that are not negative")
        return array

    def _evaluate(self, outputs: Array, targets: Array, terms: Array, gradient: Array) -> None:
        fa.exponential(outputs, out=gradient)
        gradient -= targets
        # The floor turns 0·log 0 into 0.
        np.log(np.maximum(targets, np.finfo(terms.dtype).tiny, out=terms), out=terms)
        terms -= outputs
        terms *= targets
        terms += gradient
