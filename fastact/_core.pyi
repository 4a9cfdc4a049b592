from collections.abc import Mapping
from typing import Literal, NamedTuple

MAX_THREADS: int
INTERPRETER_KERNEL: int
PRIMITIVES: Mapping[str, int]
DESCRIPTIONS: Mapping[str, Description]

class Operand(NamedTuple):
    name: str
    role: Literal["data", "param", "mask", "labels", "index", "flag", "output", "sum"]
    extent: Literal["each", "per_row", "along_row", "half_row", "single"]
    optional: bool
    is_upper_bound: bool
    widens: bool
    is_target: bool
    rule: int
    requirement: str

class Description:
    name: str
    activation: str
    method: str
    engine: Literal["elementwise", "rows", "halves"]
    has_one_axis: bool
    is_built_in: bool
    for_float_labels: Description | None
    operands: tuple[Operand, ...]
    required: tuple[Operand, ...]
    inputs: tuple[Operand, ...]
    outputs: tuple[Operand, ...]

def available_isas() -> tuple[str, ...]: ...
def get_isa() -> str: ...
def set_isa(name: str) -> None: ...
def get_num_threads() -> int: ...
def set_num_threads(count: int) -> None: ...
