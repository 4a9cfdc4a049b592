"""What Numba's type inference knows about activations and their forms."""

from __future__ import annotations

import inspect
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numba import typeof, types
from numba.core.errors import TypingError
from numba.core.typing.templates import AttributeTemplate, infer_getattr, signature
from numba.extending import NativeValue, models, register_model, typeof_impl, unbox
from numba.np.numpy_support import as_dtype, from_dtype

from fastact._api.forms import PublicForm
from fastact._bridge.dtypes import promote
from fastact._core import Operand

FLOATS = (types.float32, types.float64)


def element_of(operand: Any) -> Any:
    return types.unliteral(getattr(operand, "dtype", operand))


def ndim_of(operand: Any) -> int:
    return int(getattr(operand, "ndim", 0))


class Typed:
    """A call of which the arguments' types are known, by name."""

    def __init__(self, form: PublicForm, given: Mapping[str, Any]) -> None:
        self.label, self.given, self.description = form.label, given, form.description
        if self.description.for_float_labels and any(
            slot.role == "labels" and element_of(given[slot.name]) in FLOATS
            for slot in self.description.required
        ):
            self.description = self.description.for_float_labels
        inputs = self.description.inputs
        for slot in inputs:
            self.check(slot, given[slot.name])
        self.dtype = self.promoted(
            [
                given[slot.name]
                for slot in inputs
                if slot.role == "data"
                and (not slot.is_target or element_of(given[slot.name]) in FLOATS)
            ]
        )
        has_rows = self.description.engine != "elementwise"
        widening = [s for k, s in enumerate(inputs) if not has_rows or k == 0 or s.widens]
        self.ndim = max(ndim_of(given[slot.name]) for slot in widening)
        self.axis_count = self.count_axes(given["axis"]) if has_rows else 0
        self.keepdims = "keepdims" in given and self.constant("keepdims")
        flags = [slot.name for slot in inputs if slot.role == "flag"]
        self.outputs = [
            slot
            for slot in self.description.outputs
            if slot.name not in flags or self.constant(slot.name)
        ]
        self.targets = self.spread(given["out"])
        self.results = list(map(self.result, self.outputs, self.targets))

    def refuse(self, cause: str) -> TypingError:
        return TypingError(f"{self.label}: {cause}")

    def check(self, slot: Operand, operand: Any) -> None:
        element = element_of(operand)
        is_float, is_bool = element in FLOATS, isinstance(element, types.Boolean)
        is_integer, is_array = isinstance(element, types.Integer), isinstance(operand, types.Array)
        fits, wanted = {
            "data": (is_float or is_integer or is_bool, "float32, float64, integer or boolean"),
            "param": (is_float or is_integer or (is_bool and ndim_of(operand)), "a number"),
            "mask": (is_float or is_bool, "boolean or float"),
            "labels": (is_integer, "integer class indices"),
            "index": (is_integer and not is_array, "an integer or None"),
            "flag": (is_bool and not is_array, "True or False"),
        }[slot.role]
        is_array_or_scalar = is_array or element == types.unliteral(operand)
        if not ((fits and is_array_or_scalar) or (slot.optional and operand == types.none)):
            raise self.refuse(f"{slot.name} must be {wanted}, not {operand}")

    def promoted(self, data: Sequence[Any]) -> Any:
        """Beside an array, a float64 or integer scalar is weak, like a Python number."""
        has_array = any(isinstance(operand, types.Array) for operand in data)

        def scalar_type(operand: Any) -> Any:
            is_weak = operand == types.float64 or isinstance(operand, types.Integer)
            return float if has_array and is_weak else as_dtype(element_of(operand)).type

        return from_dtype(promote(self.label, map(scalar_type, data)))

    def count_axes(self, axis: Any) -> int:
        """-1 stands for all."""
        several = not self.description.has_one_axis
        if several and axis == types.none:
            return -1
        axes = axis if several and isinstance(axis, types.BaseTuple) else [axis]
        if not all(isinstance(one, types.Integer) for one in axes):
            raise self.refuse(f"axis must be an integer, not {axis}")
        return len(axes)

    def constant(self, name: str) -> bool:
        if not isinstance(self.given[name], types.Literal):
            raise self.refuse(f"{name} must be written as True or False, since it decides the type")
        return bool(self.given[name].literal_value)

    def spread(self, out: Any) -> list[Any]:
        count = len(self.outputs)
        targets = list(out) if isinstance(out, types.BaseTuple) else [out]
        if out != types.none and len(targets) != count:
            raise self.refuse(f"out must be {'one array' if count == 1 else f'{count} arrays'}")
        return [out] * count if out == types.none else targets

    def result(self, slot: Operand, out: Any) -> Any:
        ndim, first = self.ndim, next(iter(self.given.values()))
        if slot.extent == "per_row" and not self.keepdims:
            ndim = 0 if self.axis_count < 0 else max(ndim - self.axis_count, 0)
        if out == types.none:
            fortran = ndim > 1 and getattr(first, "layout", "") == "F" and first.ndim == ndim
            return types.Array(self.dtype, ndim, "F" if fortran else "C") if ndim else self.dtype
        if not (isinstance(out, types.Array) and out.mutable and out.dtype == self.dtype):
            raise self.refuse(f"out must be a writable {self.dtype} array, not {out}")
        if out.ndim < ndim:
            raise self.refuse(f"out must have {ndim} axes, not {out.ndim}")
        return out


class FormType(types.Callable, types.Dummy):
    """One type for each form and each value of its bound parameters, which become constants."""

    def __init__(self, form: PublicForm) -> None:
        self.form = form
        values = [np.asarray(() if v is None else v) for v in form._owner.defaults.values()]
        self._key = repr(form), *((v.dtype.str, v.shape, v.tobytes()) for v in values)
        super().__init__(repr(form))

    @property
    def key(self) -> tuple[Any, ...]:
        return self._key

    def get_impl_key(self, sig: object) -> tuple[type, str]:
        return FormType, self.form.label

    def get_call_signatures(self) -> tuple[tuple[()], bool]:
        return (), True

    def get_call_type(self, context: Any, args: Sequence[Any], keywords: Mapping[str, Any]) -> Any:
        form, label = self.form, self.form.label
        if not form.description.is_built_in:
            raise TypingError(
                f"{label} cannot be called in Numba, since it is a defined activation; "
                "write its formula in the jitted function"
            )
        if form.operands[-1].role == "sum":
            raise TypingError(f"{label} cannot be called in Numba, since it returns a dict")
        if len(args) > form.positional_count:
            raise TypingError(f"{label}() got too many arguments; write out=... for an output")
        # Numba does not fold keyword-only arguments reliably.
        parameters = inspect.signature(form).parameters
        pysig = inspect.Signature(
            [
                parameters[name].replace(kind=inspect.Parameter.POSITIONAL_OR_KEYWORD)
                for name in form.argument_names
            ]
        )
        try:
            passed = pysig.bind(*args, **dict(keywords)).arguments
        except TypeError as error:
            raise TypingError(f"{label}() {error}") from None
        given = {
            name: _settled(passed[name]) if name in passed else _constant(parameter.default)
            for name, parameter in pysig.parameters.items()
        }
        results = Typed(form, given).results
        result = results[0] if len(results) == 1 else types.Tuple(results)
        return signature(result, *given.values()).replace(pysig=pysig)


def _constant(value: Any) -> Any:
    return types.literal(value) if isinstance(value, bool) else typeof(value)


def _settled(operand: Any) -> Any:
    operand = operand.type if isinstance(operand, types.Optional) else operand
    return operand if isinstance(operand, types.BooleanLiteral) else types.unliteral(operand)


register_model(FormType)(models.OpaqueModel)


@typeof_impl.register(PublicForm)
def typeof_form(form: PublicForm, context: object) -> FormType:
    return FormType(form)


@unbox(FormType)
def unbox_form(form_type: FormType, value: object, unboxer: Any) -> NativeValue:
    return NativeValue(unboxer.context.get_dummy_value())


@infer_getattr
class FormAttributes(AttributeTemplate):
    key = FormType

    def generic_resolve(self, form_type: FormType, name: str) -> FormType | None:
        method = getattr(form_type.form, name, None)
        return FormType(method) if isinstance(method, PublicForm) else None
