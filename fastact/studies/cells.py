"""Run a study's independent cells through joblib, keeping each one as it finishes.

A cell is the unit of work: one network, trained and measured.
"""

import zipfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

import joblib
import numpy as np
from threadpoolctl import ThreadpoolController
from tqdm import tqdm

import fastact

Result: TypeAlias = dict[str, Any]
"""What a cell measured. The values are numbers, booleans, strings or NumPy arrays."""


def cell_keys(cells: Sequence[Mapping[str, Any]], shared: Mapping[str, Any]) -> list[str]:
    """For each cell, a hash of all that decides its result."""
    build = fastact.info()
    common = joblib.hash((dict(shared), build.version, build.isa, np.__version__))
    # The wrapper hashes a user's own activation by its code, where pickle has only a name.
    return [joblib.hash((common, joblib.wrap_non_picklable_objects(dict(it)))) for it in cells]


class Store:
    """One .npz file per finished cell, named by its key."""

    def __init__(self, folder: Path, keys: Sequence[str]) -> None:
        self.keys = keys
        self._paths = [folder / f"{key}.npz" for key in keys]

    def load(self) -> dict[int, Result]:
        results = {}
        for index, path in enumerate(self._paths):
            # A damaged file is a cell that did not finish.
            with (
                suppress(OSError, zipfile.BadZipFile, EOFError, ValueError, RuntimeError),
                path.open("rb") as file,
            ):
                results[index] = _plain(np.load(file, allow_pickle=False))
        return results

    def save(self, index: int, result: Result) -> None:
        # An interrupted savez still closes its archive, which would be valid but incomplete.
        draft = self._paths[index].with_suffix(".part")
        # On a full disk the run goes on in memory, so that its table is still printed.
        with suppress(OSError):
            try:
                with draft.open("wb") as file:
                    np.savez(file, **result)
                draft.replace(self._paths[index])
            finally:
                draft.unlink(missing_ok=True)

    def clear(self) -> None:
        for path in self._paths:
            path.unlink(missing_ok=True)


def progress_bar(wanted: bool, **settings: Any) -> tqdm:
    """A bar on stderr, which stays out of a file or a pipe."""
    return tqdm(disable=None if wanted else True, **settings)


def run_cells(
    name: str,
    measure: Callable[..., Result],
    cells: Sequence[Mapping[str, Any]],
    shared: Mapping[str, Any],
    store: Store | None,
    jobs: int | None,
    progress: bool,
) -> list[Result]:
    """Return ``measure(**shared, **cell)`` for each cell, from `store` if it is there.

    Each cell computes on one thread, so its result does not depend on `jobs`. With ``jobs=None``
    the enclosing ``joblib.parallel_config`` decides, which is how a Dask cluster takes the work.
    """
    results = {} if store is None else store.load()
    tasks = [
        joblib.delayed(_run_cell)(index, measure, {**shared, **cell})
        for index, cell in enumerate(cells)
        if index not in results
    ]
    # Cells are neither batched nor ordered, so that each is saved as soon as it is done.
    parallel = joblib.Parallel(jobs, return_as="generator_unordered", batch_size=1)
    bar = progress_bar(progress, desc=name, total=len(cells), initial=len(results), unit="network")
    # Cells on threads of this process undo each other's limit unless it is also held here.
    with bar, _thread_pools().limit(limits=1):
        for index, result in parallel(tasks):
            results[index] = result
            if store is not None:
                store.save(index, result)
            bar.update()
    return [results[index] for index in range(len(cells))]


@cache
def _thread_pools() -> ThreadpoolController:
    """Finding the loaded libraries takes milliseconds, which a short cell would notice."""
    return ThreadpoolController()


def _run_cell(
    index: int, measure: Callable[..., Result], arguments: Mapping[str, Any]
) -> tuple[int, Result]:
    with _thread_pools().limit(limits=1):
        return index, _plain(measure(**arguments))


def _plain(result: Mapping[str, Any]) -> Result:
    """Give a fresh result the types of one read from disk: Python scalars and arrays."""
    arrays = {key: np.asarray(value) for key, value in result.items()}
    for key, array in arrays.items():
        if array.dtype.hasobject:
            raise TypeError(f"a cell's {key!r} must be a number, a string or an array of them")
    return {key: array if array.ndim else array.item() for key, array in arrays.items()}
