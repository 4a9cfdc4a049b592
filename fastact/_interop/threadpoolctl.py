"""Lets threadpoolctl see and limit the pool."""

from fastact import _core
from fastact._settings import __version__


def register() -> None:
    """threadpoolctl has no plug-ins, so it has to be imported now if it is to know us later."""
    try:
        import threadpoolctl
    except ImportError:
        return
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
