"""Optimisers: each updates the whole flat parameter vector in one kernel call."""

from __future__ import annotations

import math
import weakref
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np

from fastact._bridge.form import Form
from fastact.nn.checks import largest_finite
from fastact.nn.layer import Array, Call
from fastact.nn.memory import aligned_copy

_adam_step = Form("adam_step")
_momentum_step = Form("momentum_step")
_nesterov_step = Form("nesterov_step")

_ANOTHER_NETWORK = "this optimiser holds another network's state; make a new one, or reset it"


def _fraction(name: str, value: float) -> float:
    if not 0 <= value <= 1:
        raise ValueError(f"{name} must be from 0 to 1, not {value!r}")
    return float(value)


def _out_of_range(name: str, value: float, values: Array) -> ValueError:
    return ValueError(f"{name} must be positive and small enough for {values.dtype}, not {value!r}")


class Optimizer(ABC):
    """Holds the state of one network's training. `learning_rate` may change between steps."""

    _moments: Sequence[Array] = ()
    # The trainer and the network of its last step. Copies and pickles leave them out.
    _served: tuple[weakref.ref[Any], ...] = ()

    def __init__(self, learning_rate: float):
        if not 0 < learning_rate < math.inf:
            raise ValueError(f"learning_rate must be positive, not {learning_rate!r}")
        self.learning_rate = float(learning_rate)
        self.reset()

    def reset(self) -> None:
        """Forget every step taken."""
        self._moments = []

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_served"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        # joblib hands large arrays to its workers as read-only maps.
        self.__dict__.update(state)
        self._moments = list(map(aligned_copy, self._moments))

    def _serve(self, *trainer_and_network: object) -> None:
        """Either may change, but not both: a size that fits is no proof of the same network."""
        earlier = [served() for served in self._served]
        if self._moments and earlier and not any(now in earlier for now in trainer_and_network):
            raise ValueError(_ANOTHER_NETWORK)
        self._served = tuple(map(weakref.ref, trainer_and_network))

    def _moments_for(self, values: Array, count: int) -> Sequence[Array]:
        if not self._moments:
            self._moments = [aligned_copy(np.zeros_like(values)) for _ in range(count)]
        elif (self._moments[0].shape, self._moments[0].dtype) != (values.shape, values.dtype):
            raise ValueError(_ANOTHER_NETWORK)
        return self._moments

    @abstractmethod
    def bind(self, values: Array, gradients: Array) -> Call:
        """A call that takes one step, in place."""


class SGD(Optimizer):
    """Stochastic gradient descent with momentum, plain or Nesterov's."""

    def __init__(self, learning_rate: float = 0.01, momentum: float = 0.9, nesterov: bool = False):
        super().__init__(learning_rate)
        self.momentum = _fraction("momentum", momentum)
        self.nesterov = nesterov

    def bind(self, values: Array, gradients: Array) -> Call:
        (velocity,) = self._moments_for(values, 1)
        kernel = _nesterov_step if self.nesterov else _momentum_step
        momentum, largest = _fraction("momentum", self.momentum), largest_finite(values)
        out = (values, velocity)

        def step() -> None:
            if not 0 <= (rate := self.learning_rate) <= largest:
                raise _out_of_range("the learning rate", rate, values)
            kernel(values, gradients, velocity, rate, momentum, out=out)

        return step


class Adam(Optimizer):
    """Kingma and Ba, "Adam: A Method for Stochastic Optimization".

    As in scikit-learn and Keras, `epsilon` is added before the bias correction.
    """

    def __init__(
        self,
        learning_rate: float = 1e-3,
        beta1: float = 0.9,
        beta2: float = 0.999,
        epsilon: float = 1e-8,
    ):
        super().__init__(learning_rate)
        self.beta1, self.beta2, self.epsilon = float(beta1), float(beta2), float(epsilon)
        self._check()

    def _check(self) -> None:
        if not (0 <= self.beta1 < 1 and 0 <= self.beta2 < 1):
            raise ValueError(
                f"beta1 and beta2 must be in [0, 1), not {self.beta1!r} and {self.beta2!r}"
            )
        if not self.epsilon > 0:
            raise ValueError(f"epsilon must be positive, not {self.epsilon!r}")

    def reset(self) -> None:
        super().reset()
        self.steps = 0

    def bind(self, values: Array, gradients: Array) -> Call:
        self._check()
        beta1, beta2, epsilon = self.beta1, self.beta2, self.epsilon
        if epsilon > (largest := largest_finite(values)):
            raise _out_of_range("epsilon", epsilon, values)
        mean, square = self._moments_for(values, 2)
        share, root = 1 - beta1, math.sqrt(1 - beta2)
        out = (values, mean, square)

        def step() -> None:
            steps = self.steps + 1
            size = self.learning_rate * math.sqrt(1 - beta2**steps) / (1 - beta1**steps)
            if not 0 <= size <= largest:
                raise _out_of_range("the learning rate", self.learning_rate, values)
            self.steps = steps
            _adam_step(values, gradients, mean, square, size, share, root, epsilon, out=out)

        return step
