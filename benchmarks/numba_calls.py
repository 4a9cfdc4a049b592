"""Time float32 gelu inside `numba.njit`, from a scalar to long rows. Install fastact first."""

import math
import timeit
from functools import partial
from typing import Any

import numba
import numpy as np

import fastact as fa


def scalars(x: Any, out: Any) -> None:
    for i in range(len(x)):
        out[i] = fa.gelu(x[i])


def rows(x: Any, out: Any) -> None:
    for i in range(len(x)):
        fa.gelu(x[i], out=out[i])


def formula(x: Any, out: Any) -> None:
    for i in range(len(x)):
        out[i] = 0.5 * x[i] * math.erfc(-x[i] / math.sqrt(2))


def main() -> None:
    data = np.random.default_rng(0).normal(0, 2, 60 * 1024).astype(np.float32)
    for loop, row in ((scalars, ()), (rows, (16,)), (rows, (1024,)), (formula, ())):
        x = data.reshape(-1, *row)
        run = partial(numba.njit(loop), x, np.empty_like(x))
        nanoseconds = 1e9 * min(timeit.repeat(run, number=1, repeat=50))
        print(
            f"{loop.__name__:8}{x[0].size:5} elements: {nanoseconds / len(x):6.1f} ns per call, "
            f"{nanoseconds / x.size:5.2f} per element"
        )


if __name__ == "__main__":
    main()
