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

from fastact._core import Form, SummedForm, promote
from fastact.activations.base import Activation
from fastact.activations.forms import Method
from fastact.activations.rowwise_forms import RowMethod

AnyForm = Activation | Method | RowMethod


def owner_of(form: AnyForm) -> Activation:
    return form if isinstance(form, Activation) else form.__self__


def label_of(form: Any) -> str:
    return str(form.__qualname__)


def is_supported(form: object) -> bool:
    return isinstance(form, Form) and not isinstance(form, SummedForm)


def python_signature(form: Any) -> inspect.Signature:
    """The data, the parameters and `out`. Numba does not fold keyword-only arguments reliably."""
    parameters = inspect.signature(form).parameters.values()
    return inspect.Signature(
        [p.replace(kind=p.POSITIONAL_OR_KEYWORD) for p in parameters if p.name != "where"]
    )


def result_dtype(label: str, data: Sequence[types.Type]) -> types.Type:
    """Beside an array, a float64 or integer scalar is as weak as the Python number it often was."""
    has_array = any(isinstance(operand, types.Array) for operand in data)

    def scalar_type(operand: types.Type) -> Any:
        if has_array and (operand == types.float64 or isinstance(operand, types.Integer)):
            return float
        return as_dtype(getattr(operand, "dtype", operand)).type

    return from_dtype(promote(label, map(scalar_type, data)))


def checked_operand(label: str, name: str, operand: types.Type) -> types.Type:
    operand = types.unliteral(operand.type if isinstance(operand, types.Optional) else operand)
    element = operand.dtype if isinstance(operand, types.Array) else operand
    if element in (types.float32, types.float64) or isinstance(
        element, types.Integer | types.Boolean
    ):
        return operand
    raise TypingError(
        f"{label}: {name} must be a float32, float64, integer or boolean array or scalar, "
        f"not {operand}"
    )


def result_type(label: str, inputs: Sequence[Any], dtype: types.Type, out: Any) -> types.Type:
    ndim = max(getattr(operand, "ndim", 0) for operand in inputs)
    if out == types.none:
        fortran = ndim > 1 and getattr(inputs[0], "layout", "") == "F" and inputs[0].ndim == ndim
        return types.Array(dtype, ndim, "F" if fortran else "C") if ndim else dtype
    if not (isinstance(out, types.Array) and out.mutable and out.dtype == dtype):
        raise TypingError(f"{label}: out must be a writable {dtype} array, not {out}")
    if out.ndim < ndim:
        raise TypingError(f"{label}: out must have {ndim} axes, not {out.ndim}")
    return out


class FormType(types.Callable, types.Dummy):
    """One type for each form and each value of its bound parameters, which become constants."""

    def __init__(self, form: AnyForm) -> None:
        self.form = form
        values = map(np.asarray, owner_of(form).defaults.values())
        self._key = label_of(form), *((v.dtype.str, v.shape, v.tobytes()) for v in values)
        super().__init__(repr(form))

    @property
    def key(self) -> tuple[Any, ...]:
        return self._key

    def get_impl_key(self, sig: object) -> tuple[type, str]:
        return FormType, label_of(self.form)

    def get_call_signatures(self) -> tuple[tuple[()], bool]:
        return (), True

    def get_call_type(self, context: Any, args: Sequence[Any], keywords: Mapping[str, Any]) -> Any:
        label = label_of(self.form)
        if not is_supported(self.form):
            raise TypingError(f"{label} cannot be called in Numba: only element-wise forms can")
        pysig = python_signature(self.form)
        if len(args) >= len(pysig.parameters):
            raise TypingError(f"{label}() got too many arguments; write out=... for an output")
        try:
            given = pysig.bind(*args, **dict(keywords)).arguments
        except TypeError as error:
            raise TypingError(f"{label}() {error}") from None

        *names, _ = pysig.parameters
        inputs = [
            checked_operand(label, name, given[name])
            if name in given
            else typeof(pysig.parameters[name].default)
            for name in names
        ]
        out = given.get("out", types.none)
        dtype = result_dtype(label, inputs[: len(names) - len(owner_of(self.form).defaults)])
        return signature(result_type(label, inputs, dtype, out), *inputs, out).replace(pysig=pysig)


register_model(FormType)(models.OpaqueModel)


@typeof_impl.register(Activation)
@typeof_impl.register(Method)
@typeof_impl.register(RowMethod)
def typeof_form(form: AnyForm, context: object) -> FormType:
    return FormType(form)


@unbox(FormType)
def unbox_form(form_type: FormType, value: object, unboxer: Any) -> NativeValue:
    return NativeValue(unboxer.context.get_dummy_value())


@infer_getattr
class FormAttributes(AttributeTemplate):
    key = FormType

    def generic_resolve(self, form_type: FormType, name: str) -> FormType | None:
        method = getattr(form_type.form, name, None)
        return FormType(method) if isinstance(method, Method | RowMethod) else None
