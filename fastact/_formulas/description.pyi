from collections.abc import Mapping

from fastact._core import Description
from fastact._formulas.program import Program

class ProgramDescription(Description):
    def __init__(
        self,
        activation: str,
        method: str,
        data: tuple[str, ...],
        parameters: Mapping[str, tuple[Description, int] | None],
        program: Program,
    ) -> None: ...
