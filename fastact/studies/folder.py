"""A study's files: written whole or not at all, with a record of the run that made them."""

import json
import logging
import os
import platform
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import Any, TypeAlias

import filelock
import numpy as np
import sklearn
from matplotlib.figure import Figure

import fastact
from fastact.plotting import save_figure
from fastact.speed.timing import processor

#: Text under its file's name, and figures under names that get the format's suffix.
Files: TypeAlias = Iterable[tuple[str, str | Figure]]

_log = logging.getLogger(__name__)


def record_of(settings: Mapping[str, object], command: str | None) -> dict[str, Any]:
    """What a reader needs in order to repeat a run, as it will come back from JSON."""
    record = {
        "command": command,
        "finished": datetime.now(UTC).isoformat(timespec="seconds"),
        "settings": settings,
        "versions": {
            "fastact": fastact.info().version,
            "python": platform.python_version(),
            "numpy": np.__version__,
            "scikit-learn": sklearn.__version__,
        },
        "machine": {
            "processor": processor(),
            "isa": fastact.info().isa,
            "system": f"{platform.system()} {platform.machine()}",
        },
    }
    return dict(json.loads(json.dumps(record, default=lambda value: np.asarray(value).tolist())))


class Folder:
    """One study's share of a folder. Other studies' files, and the user's, are left alone."""

    def __init__(self, path: Path, study: str) -> None:
        self._path, self._study = path, study
        self._record = f"{study}-settings.json"
        self.unfinished = path / f"{study}-unfinished"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Refuse a second run at once. The system frees the lock of a run that was killed."""
        if self._path.is_file():
            raise NotADirectoryError(f"--out must name a folder, but {self._path} is a file")
        self._path.mkdir(parents=True, exist_ok=True)
        try:
            lock = filelock.FileLock(self._path / f".{self._study}.lock").acquire(blocking=False)
        except filelock.Timeout:
            raise BlockingIOError(
                f"another run of {self._study} is using {self._path}: wait for it to finish, "
                "or give --out another folder"
            ) from None
        with lock:
            self.unfinished.mkdir(exist_ok=True)
            try:
                yield
            finally:
                # It stays if it holds cells, of this run or of one with other settings.
                with suppress(OSError):
                    self.unfinished.rmdir()

    def write(self, files: Files, figure_format: str, record: Mapping[str, Any]) -> None:
        """Write every file as a draft, and only then put the drafts in place."""
        drafts = self.unfinished / "drafts"
        try:
            drafts.mkdir(parents=True, exist_ok=True)
            names = [_draft(drafts, name, content, figure_format) for name, content in files]
            text = json.dumps({**record, "files": names}, indent=2, ensure_ascii=False)
            _draft(drafts, self._record, text + "\n", figure_format)
            self._replace(drafts, names, record)
        except OSError as error:
            raise OSError(
                error.errno,
                f"cannot write the results to {self._path}: {error.strerror or error}. The folder "
                "is as it was, and the same command goes on from the networks that it saved",
            ) from error
        finally:
            shutil.rmtree(drafts, ignore_errors=True)

    def _replace(self, drafts: Path, names: list[str], record: Mapping[str, Any]) -> None:
        earlier = self._earlier_record()
        theirs = [self._record, *earlier.get("files", ())]
        present = os.listdir(self._path)
        old = [name for name in dict.fromkeys([*theirs, *names]) if name in present]
        repeated = all(
            earlier.get(part) == record[part] for part in ("settings", "versions", "machine")
        ) and all(name in theirs and (self._path / name).is_file() for name in old)
        places = (self._path / f"{self._study}-earlier-{number}" for number in count(1))
        aside = next(place for place in places if not os.path.lexists(place))
        # The record leaves first and arrives last, so it never describes a mixture of two runs.
        moves = [(self._path / name, aside / name) for name in old]
        moves += [(drafts / name, self._path / name) for name in (*names, self._record)]
        aside.mkdir()
        try:
            _move_all(moves)
        finally:
            with suppress(OSError):
                aside.rmdir()
        if old and repeated:
            shutil.rmtree(aside)
        elif old:
            _log.warning("Moved the results of other settings to %s", aside)

    def _earlier_record(self) -> dict[str, Any]:
        """Empty if there is none, or if it cannot be read."""
        try:
            record = json.loads((self._path / self._record).read_bytes())
            return {**record, "files": [str(name) for name in record["files"]]}
        except (OSError, ValueError, TypeError, KeyError):
            return {}


def _draft(folder: Path, name: str, content: str | Figure, figure_format: str) -> str:
    name = name if isinstance(content, str) else f"{name}.{figure_format}"
    with (folder / name).open("wb") as file:
        if isinstance(content, str):
            file.write(content.encode(errors="backslashreplace"))
        else:
            save_figure(content, file, figure_format)
        file.flush()
        os.fsync(file.fileno())
    return name


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    """Make all the moves, or after an error or Ctrl-C none of them."""
    begun = []
    try:
        for source, target in moves:
            begun.append((source, target))
            source.rename(target)
    except BaseException:
        for source, target in reversed(begun):
            if not os.path.lexists(source):
                target.rename(source)
        raise
