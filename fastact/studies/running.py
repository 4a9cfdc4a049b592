"""How every study runs: take its folder, measure, report, write the files, drop the cells."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self, TypedDict, TypeVar

import joblib

from fastact.studies.cells import Result, Store, cell_keys, run_cells
from fastact.studies.drawing import FORMATS
from fastact.studies.folder import Files, Folder, record_of
from fastact.studies.settings import count

_MOST_JOBS = 4096
_Found = TypeVar("_Found")


class Options(TypedDict, total=False):
    """The keywords that every study takes."""

    #: The folder for the files. Without it nothing is written.
    out: str | os.PathLike[str] | None
    #: Of the figures: "png", "pdf" or "svg".
    format: str
    #: Networks to train at once. None leaves it to the enclosing ``joblib.parallel_config``.
    jobs: int | None
    #: Show a progress bar, if stderr is a terminal.
    progress: bool
    #: Is called with the result before any file is written.
    report: Callable[[Any], object] | None
    #: The command line, for the record.
    command: str | None


class Run:
    """One run of a study. `settings` is all that decides its results, in types that JSON has.

    >>> with Run("demo", {"factor": 2}) as run:
    ...     results = run.cells(lambda x: {"y": 2 * x}, [{"x": 1}, {"x": 2}])
    ...     run.finish(results, [("demo.txt", str(results))])
    [{'y': 2}, {'y': 4}]
    """

    def __init__(
        self,
        name: str,
        settings: Mapping[str, object],
        *,
        out: str | os.PathLike[str] | None = None,
        format: str = "png",
        jobs: int | None = None,
        progress: bool = False,
        report: Callable[[Any], object] | None = None,
        command: str | None = None,
    ) -> None:
        if format not in FORMATS:
            raise ValueError(f"format must be one of {', '.join(FORMATS)}, not {format!r}")
        if jobs is not None:
            count("jobs", abs(jobs), _MOST_JOBS)
        self._name, self._settings, self._format = name, settings, format
        self._jobs, self._progress, self._report, self._command = jobs, progress, report, command
        self._folder = None if out is None else Folder(Path(out).expanduser(), name)
        self._keys: list[str] = []
        self._held = ExitStack()

    def __enter__(self) -> Self:
        if self._folder is not None:
            self._held.enter_context(self._folder.locked())
        return self

    def __exit__(self, *exception: object) -> None:
        self._held.close()

    def cells(
        self,
        measure: Callable[..., Result],
        cells: Sequence[Mapping[str, Any]],
        shared: Mapping[str, Any] | None = None,
    ) -> list[Result]:
        """Return ``measure(**shared, **cell)`` for each cell, in order.

        Finished cells stay in the folder until `finish` has written every file. A rerun picks up
        those whose arguments, data included, are the same.
        """
        shared, store = shared or {}, None
        if self._folder is not None:
            store = Store(self._folder.unfinished, cell_keys(cells, shared))
            self._keys += store.keys
        return run_cells(self._name, measure, cells, shared, store, self._jobs, self._progress)

    def finish(self, result: _Found, files: Files) -> _Found:
        """Report `result`, write `files`, and return `result`.

        Pass a generator, so that nothing is drawn before the report, or without a folder.
        """
        try:
            if self._report is not None:
                self._report(result)
        finally:
            # A reader who has left, as in `fastact grid | head`, still gets the files.
            if self._folder is not None:
                # The fingerprint tells apart data, and users' functions, that go by one name.
                settings = {
                    **self._settings,
                    "format": self._format,
                    "fingerprint": joblib.hash(" ".join(self._keys)),
                }
                self._folder.write(files, self._format, record_of(settings, self._command))
                Store(self._folder.unfinished, self._keys).clear()
        return result
