"""What each status of src_c/runtime/job.h means to a user, on any route."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from fastact._core import Description


class ParameterError(ValueError):
    """A parameter has a value with no meaning."""


class Status(IntEnum):
    OK = 0
    NO_MEMORY = 1
    TOO_LARGE = 2
    OUTPUTS_OVERLAP = 3
    BAD_AXIS = 4
    REPEATED_AXIS = 5
    ODD_ROW = 6
    BAD_SHAPE = 7
    NAN_PARAM = 8
    BAD_PARAM = 9
    BAD_BOUNDS = 10
    BAD_LABEL = 11


class Scene(NamedTuple):
    """The call that failed. Compiled code words its errors in advance, and has none."""

    operands: Sequence[Any]
    shape: tuple[int, ...]
    axes: Sequence[int]
    wanted: tuple[int, ...]  # the shape that the culprit should have had


def refusal(
    label: str, form: Description, status: int, culprit: int, scene: Scene | None = None
) -> Exception:
    match status:
        case Status.NO_MEMORY:
            return MemoryError(f"{label}: out of memory")
        case Status.BAD_AXIS if scene:
            return np.exceptions.AxisError(scene.axes[culprit], len(scene.shape), label)
        case Status.BAD_AXIS:
            return np.exceptions.AxisError(f"{label}: axis is out of bounds")
        case Status.NAN_PARAM | Status.BAD_PARAM | Status.BAD_BOUNDS:
            return ParameterError(f"{label}: {_parameter_cause(form, status, culprit)}")
    return ValueError(f"{label}: {_cause(form, status, culprit, scene)}")


def _parameter_cause(form: Description, status: int, culprit: int) -> str:
    operand = form.operands[culprit]
    if status == Status.BAD_BOUNDS:
        return f"{form.operands[culprit - 1].name} must not exceed {operand.name}"
    needed = "not be NaN" if status == Status.NAN_PARAM else operand.requirement
    return f"{operand.name} must {needed}"


def _cause(form: Description, status: int, culprit: int, scene: Scene | None) -> str:
    match status:
        case Status.TOO_LARGE:
            return "the operands broadcast to a shape that is too large"
        case Status.OUTPUTS_OVERLAP:
            return "the arrays of out must not overlap each other"
        case Status.REPEATED_AXIS:
            return f"axis {scene.axes[culprit]} is repeated" if scene else "an axis is repeated"
        case Status.ODD_ROW:
            odd = f", not {scene.shape[scene.axes[culprit]]}" if scene else ""
            return f"the axis to halve must have an even length{odd}"
        case Status.BAD_LABEL:
            wrong = _wrong_label(form, culprit, scene) if scene else "a label is out of range"
            return f"{wrong}; to skip rows, pass their label as ignore_index"
    operand = form.operands[culprit]
    is_output = operand.role in ("output", "sum")
    name = "out" if is_output else operand.name
    is_probabilities = operand.is_target and form.engine == "rows"
    verb = "have" if is_output or is_probabilities or operand.role == "labels" else "broadcast to"
    hint = "; floats are probabilities, so pass class indices as integers" * is_probabilities
    if not scene:
        return f"{name} must {verb} the shape that the other operands ask for{hint}"
    own = np.shape(scene.operands[culprit])
    return f"{name} must {verb} the shape {scene.wanted}, but has the shape {own}{hint}"


def _wrong_label(form: Description, culprit: int, scene: Scene) -> str:
    labels = np.asarray(scene.operands[culprit])
    classes = (scene.shape or (1,))[scene.axes[0]]
    wrong = (labels < 0) | (labels >= classes)
    for operand, value in zip(form.operands, scene.operands, strict=True):
        if operand.role == "index":
            wrong &= labels != value
    return f"label {labels[wrong][0]} is out of range for {classes} classes"
