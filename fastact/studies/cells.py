"""Run a study's independent cells through joblib, keeping the finished ones if interrupted."""

import os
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


def run_cells(
    name: str,
    measure: Callable[..., Result],
    cells: Sequence[Mapping[str, Any]],
    *,
    shared: Mapping[str, Any] | None = None,
    out: str | os.PathLike[str] | None = None,
    jobs: int | None = None,
    progress: bool = False,
) -> list[Result]:
    """Return ``measure(**shared, **cell)`` for each cell, in order.

    Each cell computes on one thread, so its result does not depend on `jobs`. With ``jobs=None``
    the enclosing ``joblib.parallel_config`` decides, which is how a Dask cluster takes the work.

    With `out`, finished cells stay in ``out/NAME-unfinished`` until the last one is done. A rerun
    picks up those whose arguments, data included, are the same.
    """
    shared = shared or {}
    store = None if out is None else _Store(Path(out) / f"{name}-unfinished", cells, shared)
    results = {} if store is None else store.load()
    tasks = [
        joblib.delayed(_run_cell)(index, measure, {**shared, **cell})
        for index, cell in enumerate(cells)
        if index not in results
    ]
    # Cells are neither batched nor ordered, so that each is saved as soon as it is done.
    parallel = joblib.Parallel(jobs, return_as="generator_unordered", batch_size=1)
    with (
        tqdm(desc=name, total=len(cells), initial=len(results), unit="cell", disable=not progress)
        as bar,
        # Cells on threads of this process undo each other's limit unless it is also held here.
        _thread_pools().limit(limits=1),
    ):  # fmt: skip
        for index, result in parallel(tasks):
            results[index] = result
            if store is not None:
                store.save(index, result)
            bar.update()
    if store is not None:
        store.clear()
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


class _Store:
    """One .npz file per finished cell, named by a hash of all that decides its result."""

    def __init__(
        self, folder: Path, cells: Sequence[Mapping[str, Any]], shared: Mapping[str, Any]
    ) -> None:
        build = fastact.info()
        common = joblib.hash((dict(shared), build.version, build.isa, np.__version__))
        self._folder = folder
        # The wrapper hashes a user's own activation by its code, where pickle has only a name.
        settings = [joblib.wrap_non_picklable_objects(dict(cell)) for cell in cells]
        self._paths = [folder / f"{joblib.hash((common, cell))}.npz" for cell in settings]
        folder.mkdir(parents=True, exist_ok=True)

    def load(self) -> dict[int, Result]:
        results = {}
        for index, path in enumerate(self._paths):
            # A file cut short by the interruption is a cell that did not finish.
            with (
                suppress(FileNotFoundError, zipfile.BadZipFile, EOFError, ValueError),
                path.open("rb") as file,
            ):
                results[index] = _plain(np.load(file, allow_pickle=False))
        return results

    def save(self, index: int, result: Result) -> None:
        # An interrupted savez still closes its archive, which would be valid but incomplete.
        draft = self._paths[index].with_suffix(".part")
        with draft.open("wb") as file:
            np.savez(file, **result)
        draft.replace(self._paths[index])

    def clear(self) -> None:
        for path in self._paths:
            path.unlink(missing_ok=True)
        # Cells of an interrupted run with other settings stay.
        if not any(self._folder.iterdir()):
            self._folder.rmdir()
