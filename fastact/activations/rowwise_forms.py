"""The classes of the row-wise activations and their methods."""

from __future__ import annotations

import inspect
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self, SupportsIndex, TypeAlias

from fastact._core import RowForm
from fastact.activations.base import Activation, Definition, Member
from fastact.activations.containers import RowCall, Span

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

# An xarray or pandas input also takes the names of its axes.
Axis: TypeAlias = SupportsIndex | str
Axes: TypeAlias = Axis | tuple[Axis, ...] | None

_PER_ROW = ("weights", "labels", "results")


class Kernel(NamedTuple):
    """A form's operands, by name, and its results: see RowForm for the parts they can play."""

    operands: Mapping[str, str]
    results: tuple[str, ...] = ("out",)
    doc: str = ""


class _Callable(RowForm):
    __qualname__: str
    _kernel: Kernel
    _defaults: Mapping[str, Any]

    def _bind(self, label: str, kernel: Kernel, defaults: Mapping[str, Any]) -> None:
        name = label.replace(".", "_")
        RowForm.__init__(self, name, label, kernel.operands, defaults, kernel.results)
        vars(self).update(_kernel=kernel, _defaults=defaults)

    @property
    def __signature__(self) -> inspect.Signature:
        make = inspect.Parameter
        keywords = {**self._defaults, "out": None}
        return inspect.Signature(
            [make(name, make.POSITIONAL_OR_KEYWORD) for name in self._kernel.operands]
            + [make("axis", make.POSITIONAL_OR_KEYWORD, default=keywords.pop("axis"))]
            + [make(name, make.KEYWORD_ONLY, default=value) for name, value in keywords.items()]
        )

    def _call_on_containers(self, arguments: dict[str, Any], out: Any) -> Any:
        per_row = Span.ONE if arguments.get("keepdims") else Span.ROW

        def span(part: str) -> Span:
            return per_row if part in _PER_ROW else Span.ENTRIES

        spans = {name: span(part) for name, part in self._kernel.operands.items()}
        spans |= {name: Span.ENTRIES for name in ("scale", "mask") if name in arguments}
        results = tuple(map(span, self._kernel.results))
        return RowCall(self.__qualname__, self, arguments, spans, results).run(out)


class RowMethod(Member, _Callable):
    """A form that takes its owner's parameters."""

    def __init__(self, owner: Activation, name: str, kernel: Kernel) -> None:
        self._attach(
            owner, name, f"{kernel.doc}\n\nThe other parameters are those of {owner.name}."
        )
        self._bind(self.__qualname__, kernel, owner.defaults)


_BACKWARD = Kernel(
    {"x": "x", "dy": "dy"},
    doc="Return the gradient with respect to x, given dy, the gradient of the result.",
)


class RowWise(Activation, _Callable):
    kind = "rowwise"
    _value: ClassVar[Kernel] = Kernel({"x": "x"})
    _methods: ClassVar[Mapping[str, Kernel]] = {"backward": _BACKWARD}

    def __init__(self, definition: Definition, bound: Mapping[str, Any] | None = None) -> None:
        Activation.__init__(self, definition, bound)
        self._bind(self.name, self._value, self.defaults)
        self.check_defaults()
        vars(self).update({name: RowMethod(self, name, k) for name, k in self._methods.items()})


class Softmax(RowWise):
    _methods: ClassVar[Mapping[str, Kernel]] = {
        "backward": _BACKWARD,
        "backward_from_output": Kernel(
            {"y": "x", "dy": "dy"},
            doc="Return the gradient with respect to x, from the result y and its gradient dy.\n\n"
            "Pass the scale and any boolean mask that gave y.",
        ),
    }

    if TYPE_CHECKING:

        def with_params(
            self, axis: Axes = -1, scale: ArrayLike = 1, mask: ArrayLike | None = None
        ) -> Self: ...

        def __call__(
            self,
            x: ArrayLike,
            axis: Axes = -1,
            *,
            scale: ArrayLike = 1,
            mask: ArrayLike | None = None,
            out: Any = None,
        ) -> Any: ...

        def backward(
            self,
            x: ArrayLike,
            dy: ArrayLike,
            axis: Axes = -1,
            *,
            scale: ArrayLike = 1,
            mask: ArrayLike | None = None,
            out: Any = None,
        ) -> Any: ...

        def backward_from_output(
            self,
            y: ArrayLike,
            dy: ArrayLike,
            axis: Axes = -1,
            *,
            scale: ArrayLike = 1,
            mask: ArrayLike | None = None,
            out: Any = None,
        ) -> Any: ...


class LogSumExp(RowWise):
    _value = Kernel({"x": "x"}, ("results",))
    _methods: ClassVar[Mapping[str, Kernel]] = {
        "backward": Kernel(
            {"x": "x", "dy": "weights"},
            doc="Return the gradient dy·softmax(x), with dy in the shape of the result.",
        )
    }

    if TYPE_CHECKING:

        def with_params(self, axis: Axes = None, keepdims: bool = False) -> Self: ...

        def __call__(
            self, x: ArrayLike, axis: Axes = None, *, keepdims: bool = False, out: Any = None
        ) -> Any: ...

        def backward(
            self,
            x: ArrayLike,
            dy: ArrayLike,
            axis: Axes = None,
            *,
            keepdims: bool = False,
            out: Any = None,
        ) -> Any: ...


class Sparsemax(RowWise):
    if TYPE_CHECKING:

        def with_params(self, axis: Axes = -1) -> Self: ...

        def __call__(self, x: ArrayLike, axis: Axes = -1, *, out: Any = None) -> Any: ...

        def backward(
            self, x: ArrayLike, dy: ArrayLike, axis: Axes = -1, *, out: Any = None
        ) -> Any: ...


class CrossEntropy(RowWise):
    _value = Kernel({"logits": "x", "labels": "labels"}, ("results",))
    _methods: ClassVar[Mapping[str, Kernel]] = {
        "backward": Kernel(
            {**_value.operands, "dy": "weights"},
            doc="Return dy·(softmax(logits) − onehot(labels)), the gradient with respect to the "
            "logits.\n\ndy has one number for each row, or one for all: 1/rows for a mean loss.",
        ),
        "with_grad": Kernel(
            _value.operands,
            ("results", "out"),
            "Return each row's loss, and the gradient of their sum, from one sweep.\n\n"
            "out: a tuple of two arrays.",
        ),
    }

    if TYPE_CHECKING:

        def with_params(self, axis: Axis = -1, ignore_index: int | None = None) -> Self: ...

        def __call__(
            self,
            logits: ArrayLike,
            labels: ArrayLike,
            axis: Axis = -1,
            *,
            ignore_index: int | None = None,
            out: Any = None,
        ) -> Any: ...

        def backward(
            self,
            logits: ArrayLike,
            labels: ArrayLike,
            dy: ArrayLike,
            axis: Axis = -1,
            *,
            ignore_index: int | None = None,
            out: Any = None,
        ) -> Any: ...

        def with_grad(
            self,
            logits: ArrayLike,
            labels: ArrayLike,
            axis: Axis = -1,
            *,
            ignore_index: int | None = None,
            out: tuple[Any, Any] | None = None,
        ) -> tuple[Any, Any]: ...
