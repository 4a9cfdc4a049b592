"""The machine code for a call of a form: describe the arrays, allocate, and hand over to C."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import lower_builtin, lower_getattr_generic
from numba.np.numpy_support import as_dtype

from fastact._api.forms import PublicForm
from fastact._bridge.compiled import numba_symbols
from fastact._bridge.dtypes import dtype_code
from fastact._bridge.errors import Status, refusal
from fastact._core import Operand
from fastact._interop.numba.typing import FLOATS, FormType, Typed, element_of, ndim_of
from fastact.activations.lookup import catalog

C_INT = ir.IntType(32)
WORD = cgutils.intp_t
POINTER = cgutils.voidptr_t
FA_ARRAY = ir.LiteralStructType([POINTER, C_INT, C_INT, POINTER, POINTER])
# As call_for_numba has them.
CULPRIT_UNIT = 256
MAX_DIMS = 64


class Value(NamedTuple):
    type: Any
    value: Any


class Call:
    """Emits one call."""

    def __init__(self, form: Any, context: Any, builder: Any, sig: Any, args: Sequence[Any]):
        self.context, self.builder, self.result_type = context, builder, sig.return_type
        self.given: dict[str, Value] = dict(
            zip(form.argument_names, map(Value, sig.args, args), strict=True)
        )
        self.typed = Typed(form, {name: given.type for name, given in self.given.items()})
        self.form = self.typed.description
        self.temporaries: list[Value] = []

    def emit(self) -> Any:
        builder, typed = self.builder, self.typed
        views = [self.view(self.input(slot)) for slot in self.form.inputs]
        targets = self.unpacked(self.given["out"]) * len(typed.outputs)
        outputs = dict(zip(typed.outputs, targets, strict=False))
        status = cgutils.alloca_once_value(builder, C_INT(0))
        for target in outputs.values():
            self.context.nrt.incref(builder, *target)
        self.allocate_missing(views, outputs, status)

        results = [self.view(outputs.get(slot)) for slot in self.form.outputs]
        with cgutils.if_likely(builder, cgutils.is_null(builder, builder.load(status))):
            builder.store(self.call_c(views + results, POINTER(None)), status)
        for temporary in self.temporaries:
            self.context.nrt.decref(builder, *temporary)
        with cgutils.if_unlikely(builder, cgutils.is_true(builder, builder.load(status))):
            for output in outputs.values():
                self.context.nrt.decref(builder, *output)
            self.raise_for(builder.load(status))

        values = [
            outputs[slot].value if isinstance(outputs[slot].type, types.Array) else self.load(view)
            for slot, view in zip(self.form.outputs, results, strict=True)
            if slot in outputs
        ]
        if len(values) == 1:
            return values[0]
        return self.context.make_tuple(builder, self.result_type, values)

    def unpacked(self, given: Value) -> list[Value]:
        if not isinstance(given.type, types.BaseTuple):
            return [given]
        return list(map(Value, given.type, cgutils.unpack_tuple(self.builder, given.value)))

    def run_python(self, function: Any, result_type: Any, argument: Value) -> Value:
        signature = result_type(argument.type)
        value = self.context.compile_internal(self.builder, function, signature, [argument.value])
        return Value(result_type, value)

    def on_stack(self, value: Any) -> Any:
        return self.builder.bitcast(cgutils.alloca_once_value(self.builder, value), POINTER)

    def load(self, view: Any) -> Any:
        pointer = self.context.get_data_type(self.typed.dtype).as_pointer()
        return self.builder.load(self.builder.bitcast(self.builder.extract_value(view, 0), pointer))

    def input(self, slot: Operand) -> Value | None:
        """Return the input with a dtype that the runtime reads, or None if it is absent."""
        given, element = self.given[slot.name], element_of(self.given[slot.name].type)
        if element == types.none or (slot.role == "flag" and not self.typed.constant(slot.name)):
            return None
        dtype = element
        if slot.role == "index":
            dtype = types.int64 if element.signed else types.uint64
        elif slot.role in ("data", "param") and element not in FLOATS:
            dtype = types.float64
        if not isinstance(given.type, types.Array):
            return Value(dtype, self.context.cast(self.builder, given.value, given.type, dtype))
        if dtype == element and given.type.aligned:
            return given
        copy_type = types.Array(dtype, given.type.ndim, "F" if given.type.layout == "F" else "C")
        self.temporaries.append(self.run_python(lambda a: a.astype(dtype), copy_type, given))
        return self.temporaries[-1]

    def view(self, operand: Value | None) -> Any:
        """Return its fa_array."""
        if operand is None or operand.type == types.none:
            return FA_ARRAY(None)
        builder, shape, strides = self.builder, POINTER(None), POINTER(None)
        if isinstance(operand.type, types.Array):
            array = self.context.make_array(operand.type)(self.context, builder, operand.value)
            data = builder.bitcast(array.data, POINTER)
            shape, strides = self.on_stack(array.shape), self.on_stack(array.strides)
        else:
            data = self.on_stack(self.context.get_value_as_data(builder, *operand))
        code = dtype_code(as_dtype(element_of(operand.type)))
        fields = [data, C_INT(code), C_INT(ndim_of(operand.type)), shape, strides]
        return cgutils.make_anonymous_struct(builder, fields)

    def call_c(self, views: list[Any], shapes: Any) -> Any:
        """Code names the form by a symbol, so that Numba's cache stays right in another process."""
        builder, typed, module = self.builder, self.typed, self.builder.module
        symbol = f"fastact_form_{self.form.name}"
        form = module.globals.get(symbol) or ir.GlobalVariable(module, ir.IntType(8), symbol)
        axes = [
            self.context.cast(builder, axis.value, axis.type, types.intp)
            for axis in (self.unpacked(self.given["axis"]) if typed.axis_count > 0 else [])
        ]
        args = [
            form,
            C_INT(dtype_code(as_dtype(typed.dtype))),
            self.on_stack(cgutils.pack_array(builder, views)),
            self.on_stack(cgutils.pack_array(builder, axes, WORD)),
            C_INT(typed.axis_count),
            C_INT(int(typed.keepdims)),
            shapes,
        ]
        prototype = ir.FunctionType(C_INT, [arg.type for arg in args])
        return builder.call(cgutils.get_or_insert_function(module, prototype, "fastact_call"), args)

    def allocate_missing(
        self, views: list[Any], outputs: dict[Operand, Value], status: Any
    ) -> None:
        """If the runtime refuses to give their shapes, the arrays come out empty."""
        builder, dtype = self.builder, self.typed.dtype
        wanted = dict(zip(outputs, self.typed.results, strict=True))
        missing = [slot for slot, target in outputs.items() if target.type == types.none]
        room = max(map(ndim_of, wanted.values()))
        if any(ndim_of(wanted[slot]) for slot in missing):
            table = ir.ArrayType(WORD, MAX_DIMS * len(self.form.outputs))
            shapes = cgutils.alloca_once(builder, table)
            for slot in missing:
                for axis in range(room):
                    builder.store(WORD(0), self.length(shapes, slot, axis))
            given = [self.view(outputs.get(slot)) for slot in self.form.outputs]
            builder.store(self.call_c(views + given, builder.bitcast(shapes, POINTER)), status)
        for slot in missing:
            ndim = ndim_of(wanted[slot])
            if not ndim:
                outputs[slot] = Value(dtype, self.context.get_constant(dtype, 0))
                continue
            lengths = [builder.load(self.length(shapes, slot, axis)) for axis in range(ndim)]
            shape = Value(types.UniTuple(types.intp, ndim), cgutils.pack_array(builder, lengths))
            if wanted[slot].layout == "F":
                empty = lambda shape: np.empty(shape[::-1], dtype).T  # noqa: E731
            else:
                empty = lambda shape: np.empty(shape, dtype)  # noqa: E731
            outputs[slot] = self.run_python(empty, wanted[slot], shape)

    def length(self, shapes: Any, slot: Operand, axis: int) -> Any:
        place = self.form.outputs.index(slot) * MAX_DIMS + axis
        return cgutils.gep_inbounds(self.builder, shapes, 0, place)

    def possible_refusals(self) -> Iterator[tuple[Status, int | None]]:
        for place, slot in enumerate(self.form.operands):
            yield Status.BAD_SHAPE, place
            if slot.role == "param":
                yield from ((Status.NAN_PARAM, place), (Status.BAD_PARAM, place))
            if slot.is_upper_bound:
                yield Status.BAD_BOUNDS, place
            if slot.role == "labels":
                yield Status.BAD_LABEL, None
        if self.form.engine != "elementwise":
            yield from ((status, None) for status in (Status.BAD_AXIS, Status.REPEATED_AXIS))
            yield Status.ODD_ROW, None
        yield from ((status, None) for status in (Status.TOO_LARGE, Status.OUTPUTS_OVERLAP))
        yield Status.NO_MEMORY, None

    def raise_for(self, answer: Any) -> None:
        builder = self.builder
        status_alone = builder.urem(answer, C_INT(CULPRIT_UNIT))
        for status, culprit in self.possible_refusals():
            code = C_INT(status + CULPRIT_UNIT * (culprit or 0))
            matches = builder.icmp_signed("==", status_alone if culprit is None else answer, code)
            error = refusal(self.typed.label, self.form, status, culprit or 0)
            with builder.if_then(matches):
                self.context.call_conv.return_user_exc(builder, type(error), (str(error),))


@lower_getattr_generic(FormType)
def lower_method(context: Any, builder: Any, form_type: Any, value: Any, name: str) -> Any:
    return context.get_dummy_value()


def lower_call(form: Any, context: Any, builder: Any, sig: Any, args: Sequence[Any]) -> Any:
    return Call(form, context, builder, sig, args).emit()


def register() -> None:
    for name, address in numba_symbols().items():
        binding.add_symbol(name, address)
    for activation in catalog.values():
        for method in activation._definition.forms:
            form: PublicForm = getattr(activation, method) if method else activation
            key = FormType, form.label
            lower_builtin(key, types.VarArg(types.Any))(partial(lower_call, form))


register()
