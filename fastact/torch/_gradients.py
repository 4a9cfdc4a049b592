"""The gradient of each kind of call, written as further calls."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from fastact.torch._kernels import Call, activation_of, kernel_of

Evaluate = Callable[[Call, Sequence[Tensor]], Sequence[Tensor]]
Gradients = dict[str, Tensor]

_GATES = {"reglu": "relu", "geglu": "gelu", "geglu_tanh": "gelu_tanh", "swiglu": "swish"}


def tensors_to_save(
    call: Call, tensors: Sequence[Tensor], results: Sequence[Tensor]
) -> Sequence[Tensor]:
    return (results[0], *tensors[1:]) if _goes_by_output(call) else tensors


def _goes_by_output(call: Call) -> bool:
    """For a row that saves a pass. Element-wise, it would only lose the tails."""
    activation = activation_of(call.key)
    return (
        activation.kind == "rowwise"
        and not call.method
        and hasattr(activation, "backward_from_output")
    )


class Differentiation:
    """The gradients for one call's tensors. `evaluate` makes the calls that they take."""

    def __init__(
        self, evaluate: Evaluate, call: Call, saved: Sequence[Tensor], needed: Sequence[bool]
    ) -> None:
        self.evaluate, self.call = evaluate, call
        self.activation = activation_of(call.key)
        self.tensors = dict(zip(call.names, saved, strict=True))
        self.needed = {name for name, need in zip(call.names, needed, strict=True) if need}

    def gradients(self, incoming: Sequence[Tensor]) -> list[Tensor | None]:
        """Autograd sums each to the shape of its tensor, and gives it that tensor's dtype."""
        match self.activation.kind, self.call.method:
            case _, "":
                found = self._of_value(incoming[0])
            case "elementwise", "backward":
                found = self._of_backward(incoming[0])
            case "elementwise", "param_grads":
                found = self._of_param_grads(incoming)
            case "gated", "backward":
                found = self._of_gated_backward(*incoming)
            case "loss", "backward":
                found = self._of_binary_loss_backward(incoming[0])
            case kind, _:
                times = "once" if kind == "rowwise" else "twice"
                raise NotImplementedError(
                    f"{self.activation.name} can be differentiated only {times} in fastact.torch"
                )
        return [found[name] if name in self.needed else None for name in self.call.names]

    def _method(self, method: str, **changed: Tensor) -> Sequence[Tensor]:
        """Call another method, with those of this call's arguments that it takes."""
        taken = kernel_of(self.call.key, method).form.argument_names
        tensors = {name: t for name, t in (self.tensors | changed).items() if name in taken}
        settings = {name: value for name, value in self.call.settings.items() if name in taken}
        call = Call(self.call.key, method, tuple(tensors), settings)
        return self.evaluate(call, tuple(tensors.values()))

    def _params(self) -> list[str]:
        return [name for name in self.activation.learnable if name in self.tensors]

    def _of_value(self, dy: Tensor) -> Gradients:
        first = self.call.names[0]
        if self.activation.kind == "gated":
            return dict(zip(self.call.names, self._method("backward", dy=dy), strict=True))
        found = {}
        if _goes_by_output(self.call):
            (found[first],) = self._method("backward_from_output", y=self.tensors[first], dy=dy)
        elif first in self.needed:
            (found[first],) = self._method("backward", dy=dy)
        if self.needed - {first}:
            found.update(zip(self._params(), self._method("param_grads", dy=dy), strict=True))
        return found

    def _second(self, a: str, b: str) -> Tensor:
        """∂²f/∂a∂b."""
        a, b = sorted((a, b), key=("x", *self.activation.learnable).index)
        return self._method("second_derivative" if b == "x" else f"_d_{a}_{b}")[0]

    def _of_backward(self, incoming: Tensor) -> Gradients:
        found = {}
        if "dy" in self.needed:
            (found["dy"],) = self._method("backward", dy=incoming)
        for name in self.needed - {"dy"}:
            found[name] = self._product(incoming, self._second("x", name))
        return found

    def _of_param_grads(self, incoming: Sequence[Tensor]) -> Gradients:
        weights = dict(zip(self._params(), incoming, strict=True))
        found = {
            name: _total([self._product(w, self._second(p, name)) for p, w in weights.items()])
            for name in self.needed - {"dy"}
        }
        if "dy" in self.needed:
            dy = self.tensors["dy"]
            # A parameter with an entry for each element leaves nothing to sum.
            spread = {name: self.tensors[name].expand(dy.shape) for name in weights}
            slopes = self._method("param_grads", dy=dy.new_ones(()).expand(dy.shape), **spread)
            found["dy"] = _total([w * slope for w, slope in zip(incoming, slopes, strict=True)])
        return found

    def _product(self, incoming: Tensor, second: Tensor) -> Tensor:
        """In float32 at least, since a sum over it could overflow float16."""
        return second.to(torch.promote_types(second.dtype, torch.float32)) * (
            incoming * self.tensors["dy"]
        )

    def _of_gated_backward(self, for_gate: Tensor, for_value: Tensor) -> Gradients:
        gate, value, dy = (self.tensors[name] for name in ("gate", "value", "dy"))
        f, slope, curvature = (
            self.evaluate(Call(_GATES[self.call.key], method, ("x",), {}), (gate,))[0]
            for method in ("", "derivative", "second_derivative")
        )
        return {
            "gate": dy * (for_gate * value * curvature + for_value * slope),
            "value": dy * for_gate * slope,
            "dy": for_gate * value * slope + for_value * f,
        }

    def _of_binary_loss_backward(self, incoming: Tensor) -> Gradients:
        logits, targets = self.tensors["logits"], self.tensors["targets"].to(incoming.dtype)
        pos_weight = (self.call.settings | self.tensors)["pos_weight"]
        (slope,) = self.evaluate(Call("sigmoid", "derivative", ("x",), {}), (logits,))
        return {
            "logits": self._product(incoming, slope) * (1 + (pos_weight - 1) * targets),
            "dy": self._method("backward", dy=incoming)[0],
        }


def _total(terms: list[Tensor]) -> Tensor:
    return sum(terms[1:], terms[0])
