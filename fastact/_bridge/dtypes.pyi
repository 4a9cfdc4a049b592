from collections.abc import Iterable
from typing import Any

import numpy as np

def promote(label: str, scalar_types: Iterable[type]) -> np.dtype[Any]: ...
def dtype_code(dtype: np.dtype[Any]) -> int: ...
