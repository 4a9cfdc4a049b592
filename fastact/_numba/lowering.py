"""The machine code for a call of a form: check, broadcast, allocate, and hand over to C."""

from __future__ import annotations

import ctypes
from collections.abc import Sequence
from functools import partial, reduce
from typing import Any, NamedTuple

import numpy as np
from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import lower_builtin, lower_getattr_generic

from fastact import _core, catalog
from fastact._numba.typing import (
    FormType,
    is_supported,
    label_of,
    owner_of,
    result_dtype,
)
from fastact.activations.forms import Method

C_INT = ir.IntType(32)
WORD = cgutils.intp_t
DTYPE_CODES = {types.float32: 2, types.float64: 3}  # fastact_dtype

# Generated code names functions and kernels by symbol, not by address or number, so that what
# Numba has cached on disk stays right in another process and with another version of fastact.
KERNEL_INDICES = {name: ctypes.c_int(index) for index, name in enumerate(_core.kernel_names())}


class Operand(NamedTuple):
    type: Any
    value: Any

    @property
    def is_array(self) -> bool:
        return isinstance(self.type, types.Array)


class Call:
    """Emits one call."""

    def __init__(self, form: Any, context: Any, builder: Any, sig: Any, args: Sequence[Any]):
        self.form, self.context, self.builder = form, context, builder
        self.result_type = sig.return_type
        *self.inputs, self.out = map(Operand, sig.args, args)
        self.data_count = len(self.inputs) - len(owner_of(form).defaults)
        self.dtype = result_dtype(label_of(form), sig.args[: self.data_count])

    def emit(self) -> Any:
        self.check_parameters()
        if isinstance(self.result_type, types.Array):
            return self.map_arrays()
        return self.map_scalars()

    def require(self, condition: Any, cause: str, error: type[Exception] = ValueError) -> None:
        with cgutils.if_unlikely(self.builder, self.builder.not_(condition)):
            message = f"{label_of(self.form)}: {cause}"
            self.context.call_conv.return_user_exc(self.builder, error, (message,))

    def run_python(self, function: Any, result_type: Any, *operands: Operand) -> Operand:
        arg_types, values = zip(*operands, strict=True)
        value = self.context.compile_internal(
            self.builder, function, result_type(*arg_types), values
        )
        return Operand(result_type, value)

    def call_c(self, name: str, result: Any, *args: Any) -> Any:
        module, symbol = self.builder.module, f"fastact_kernel_{self.form.kernel_name}"
        index = module.globals.get(symbol) or ir.GlobalVariable(module, C_INT, symbol)
        args = (self.builder.load(index), C_INT(DTYPE_CODES[self.dtype]), *args)
        prototype = ir.FunctionType(result, [arg.type for arg in args])
        function = cgutils.get_or_insert_function(module, prototype, f"fastact_{name}")
        return self.builder.call(function, args)

    def on_stack(self, values: Sequence[Any]) -> Any:
        slot = cgutils.alloca_once_value(self.builder, cgutils.pack_array(self.builder, values))
        return self.builder.bitcast(slot, cgutils.voidptr_t)

    def converted(self, operand: Operand) -> Operand:
        """Return a new reference to the operand in the type of the arithmetic."""
        dtype = self.dtype
        if not operand.is_array:
            return Operand(
                dtype, self.context.cast(self.builder, operand.value, operand.type, dtype)
            )
        if operand.type.dtype == dtype:
            self.context.nrt.incref(self.builder, *operand)
            return operand
        layout = "F" if operand.type.layout == "F" else "C"
        copy_type = types.Array(dtype, operand.type.ndim, layout)
        return self.run_python(lambda array: array.astype(dtype), copy_type, operand)

    def check_parameters(self) -> None:
        owner = owner_of(self.form)
        params = self.inputs[self.data_count :]
        for name, param in zip(owner.defaults, params, strict=True):
            if isinstance(param.type, types.Float):
                is_number = self.builder.fcmp_ordered("==", param.value, param.value)
                self.require(is_number, f"{name} must not be NaN")
        if owner._definition.rule is None:
            return
        rule, cause = owner._definition.rule
        ndim = max(getattr(param.type, "ndim", 0) for param in params)
        with cgutils.loop_nest(self.builder, self.broadcast_shape(params, ndim), WORD) as index:
            entries = [self.converted(self.entry(param, index)) for param in params]
            self.require(self.run_python(rule, types.boolean, *entries).value, cause)

    def fields(self, array: Operand) -> Any:
        return self.context.make_array(array.type)(self.context, self.builder, array.value)

    def per_axis(self, operand: Operand, field: str, ndim: int, missing: int) -> list[Any]:
        own = []
        if operand.is_array:
            own = cgutils.unpack_tuple(self.builder, getattr(self.fields(operand), field))
        return [WORD(missing)] * (ndim - len(own)) + own

    def is_one(self, length: Any) -> Any:
        return self.builder.icmp_signed("==", length, WORD(1))

    def broadcast_shape(self, operands: Sequence[Operand], ndim: int) -> list[Any]:
        shapes = [self.per_axis(operand, "shape", ndim, 1) for operand in operands]
        shape = [
            reduce(lambda a, b: self.builder.select(self.is_one(a), b, a), lengths)
            for lengths in zip(*shapes, strict=True)
        ]
        self.require_fit(operands, shape, "operands could not be broadcast together")
        return shape

    def require_fit(self, operands: Sequence[Operand], shape: Sequence[Any], cause: str) -> None:
        fits = cgutils.true_bit
        for operand in operands:
            lengths = self.per_axis(operand, "shape", len(shape), 1)
            for own, wanted in zip(lengths, shape, strict=True):
                same = self.builder.icmp_signed("==", own, wanted)
                fits = self.builder.and_(fits, self.builder.or_(same, self.is_one(own)))
        self.require(fits, cause)

    def output(self) -> Operand:
        """Return a new reference to the array that takes the result."""
        dtype, ndim = self.dtype, self.result_type.ndim
        if self.out.is_array:
            shape = self.per_axis(self.out, "shape", ndim, 1)
            self.require_fit(self.inputs, shape, "the operands do not broadcast to out's shape")
            return self.converted(self.out)
        shape_type = types.UniTuple(types.intp, ndim)
        lengths = cgutils.pack_array(self.builder, self.broadcast_shape(self.inputs, ndim))
        if self.result_type.layout == "F":
            empty = lambda shape: np.empty(shape[::-1], dtype).T  # noqa: E731
        else:
            empty = lambda shape: np.empty(shape, dtype)  # noqa: E731
        return self.run_python(empty, self.result_type, Operand(shape_type, lengths))

    def strides(self, operand: Operand, ndim: int) -> list[Any]:
        lengths = self.per_axis(operand, "shape", ndim, 1)
        return [
            self.builder.select(self.is_one(length), WORD(0), stride)
            for length, stride in zip(
                lengths, self.per_axis(operand, "strides", ndim, 0), strict=True
            )
        ]

    def entry(self, operand: Operand, index: Sequence[Any]) -> Operand:
        if not operand.is_array:
            return operand
        pointer, element = self.fields(operand).data, operand.type.dtype
        for offset in map(self.builder.mul, index, self.strides(operand, len(index))):
            pointer = cgutils.pointer_add(self.builder, pointer, offset)
        return Operand(element, self.context.unpack_value(self.builder, element, pointer, align=1))

    def words_of(self, operand: Operand, ndim: int) -> list[Any]:
        data = self.fields(operand).data if operand.is_array else self.on_stack([operand.value])
        return [self.builder.ptrtoint(data, WORD), *self.strides(operand, ndim)]

    def map_arrays(self) -> Any:
        out, ndim = self.output(), self.result_type.ndim
        inputs = [self.converted(operand) for operand in self.inputs]
        words = self.per_axis(out, "shape", ndim, 1)
        words += [word for operand in (*inputs, out) for word in self.words_of(operand, ndim)]
        done = self.call_c("map_arrays", C_INT, C_INT(ndim), self.on_stack(words))
        for operand in inputs:
            self.context.nrt.decref(self.builder, *operand)
        self.require(cgutils.is_true(self.builder, done), "no memory for a copy", MemoryError)
        return out.value

    def map_scalars(self) -> Any:
        values = [self.converted(self.entry(operand, ())).value for operand in self.inputs]
        numbers = self.on_stack([*values, values[0]])
        self.call_c("map_scalars", ir.VoidType(), numbers)
        typed = self.builder.bitcast(numbers, values[0].type.as_pointer())
        return self.builder.load(self.builder.gep(typed, [WORD(len(values))]))


@lower_getattr_generic(FormType)
def lower_method(context: Any, builder: Any, form_type: Any, value: Any, name: str) -> Any:
    return context.get_dummy_value()


def lower_call(form: Any, context: Any, builder: Any, sig: Any, args: Sequence[Any]) -> Any:
    return Call(form, context, builder, sig, args).emit()


def register() -> None:
    for name, address in _core.function_addresses().items():
        binding.add_symbol(f"fastact_{name}", address)
    for name, index in KERNEL_INDICES.items():
        binding.add_symbol(f"fastact_kernel_{name}", ctypes.addressof(index))
    for activation in catalog.values():
        methods = [method for method in vars(activation).values() if isinstance(method, Method)]
        for form in filter(is_supported, (activation, *methods)):
            key = FormType, label_of(form)
            lower_builtin(key, types.VarArg(types.Any))(partial(lower_call, form))


register()
