"""A call of each catalogue entry, and calls that use the other arguments."""

from typing import NamedTuple

import numpy as np
import pytest
import torch

import fastact as fa
import fastact.torch as ft

SHAPE = (3, 4)
snake = fa.define("x + sin(a * x) ** 2 / b", name="snake", a=0.7, b=1.3)


class Case(NamedTuple):
    activation: fa.Activation
    #: Arguments with a gradient, which are tensors, and those without.
    varied: dict
    fixed: dict

    def leaves(self, dtype=torch.float64):
        return [torch.tensor(v, dtype=dtype, requires_grad=True) for v in self.varied.values()]

    def function(self):
        """A function of the leaves."""
        layer, names = ft.Activation(self.activation), list(self.varied)
        fixed = {
            name: torch.tensor(value) if isinstance(value, np.ndarray) else value
            for name, value in self.fixed.items()
        }
        return lambda *leaves: layer.function(**dict(zip(names, leaves, strict=True)), **fixed)


def _case(activation, label="", varied=(), **fixed):
    f, rng = fa.get(activation), np.random.default_rng(0)
    names = [operand.name for operand in f.description.required]
    data = {name: rng.normal(0, 2, SHAPE) for name in (names if f.kind == "gated" else names[:1])}
    if "labels" in names:
        fixed.setdefault("labels", np.array([3, 0, 1]))
    if "targets" in names:
        fixed.setdefault("targets", rng.random(SHAPE, np.float32))
    params = {name: rng.uniform(0.5, 1.5, shape) for name, shape in dict(varied).items()}
    return pytest.param(Case(f, data | params, fixed), id=f"{f.name}-{label}".rstrip("-"))


KEEP = np.array([True, False, True, True])
SOFT_LABELS = np.random.default_rng(1).dirichlet([1] * 4, 3).astype(np.float32)

PLAIN = [_case(name) for name in fa.catalog]
LEARNING = [
    _case(f, "learning", dict.fromkeys(f.learnable, (4,)))
    for f in fa.catalog.values()
    if f.learnable
]
SPECIAL = [
    _case(snake, "", {"a": (3, 1), "b": ()}),
    _case(snake, "one", {"b": (4,)}, a=2),
    _case("swish", "widened", {"beta": (2, 1, 1)}),
    _case("swiglu", "broadcast", {"value": (4,)}),
    _case("hard_tanh(-2, inf)", "bound"),
    _case("threshold", "array", threshold=np.arange(4.0) / 4, value=-1),
    _case("softmax", "masked", scale=0.5, mask=KEEP),
    _case("softmax", "whole", axis=None),
    _case("log_softmax", "biased", axis=0, mask=np.arange(3.0)[:, None]),
    _case("logsumexp", "kept", axis=(0, 1), keepdims=True),
    _case("logsumexp", "signed", axis=1, b=np.array([1, -2, 1, 3], np.float32), return_sign=True),
    _case("softmax_cross_entropy", "ignoring", ignore_index=0, label_smoothing=0.1),
    _case("softmax_cross_entropy", "soft", labels=SOFT_LABELS, weight=np.arange(4.0)),
    _case("sigmoid_cross_entropy", "weighted", pos_weight=np.arange(4.0)),
    _case("layer_norm", "unbiased", {"weight": (3, 4)}, axis=(0, 1), eps=0.1),
    _case("layer_norm", "bias", {"bias": (4,)}),
]
CASES = PLAIN + LEARNING + SPECIAL
TWICE_DIFFERENTIABLE = [case for case in CASES if case.values[0].activation.kind != "rowwise"]
