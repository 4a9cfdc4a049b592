"""Lets threadpoolctl see and limit the pool, without ever being the one to import it."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from fastact import _core
from fastact._settings import __version__


def register_when_imported() -> None:
    if "threadpoolctl" in sys.modules:
        _register(sys.modules["threadpoolctl"])
    else:
        sys.meta_path.insert(0, _ImportWatcher())


def _register(threadpoolctl: Any) -> None:
    # Other libraries can be registered from version 3.2 on.
    if not hasattr(threadpoolctl, "register"):
        return

    class FastactController(threadpoolctl.LibController):  # type: ignore[misc]
        user_api = internal_api = "fastact"
        filename_prefixes = ("_core.",)
        check_symbols = ("fastact_get_num_threads",)

        def get_num_threads(self) -> int:
            return _core.get_num_threads()

        def set_num_threads(self, num_threads: int) -> None:
            _core.set_num_threads(num_threads)

        def get_version(self) -> str:
            return __version__

    threadpoolctl.register(FastactController)


class _ImportWatcher:
    """A finder that leaves the finding to the others, and registers once threadpoolctl has run."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name != "threadpoolctl":
            return None
        others = (finder for finder in sys.meta_path if not isinstance(finder, _ImportWatcher))
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in others)), None)
        if spec is not None:
            spec.loader = _RegisteringLoader(spec.loader)  # type: ignore[assignment]
        return spec


class _RegisteringLoader:
    def __init__(self, loader: Any) -> None:
        self.loader = loader

    def __getattr__(self, name: str) -> Any:
        return getattr(self.loader, name)

    def exec_module(self, module: ModuleType) -> None:
        self.loader.exec_module(module)
        _register(module)
