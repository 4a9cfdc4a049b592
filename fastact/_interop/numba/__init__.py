"""Makes the forms callable in `numba.njit`. Numba imports this by its entry point."""


def init() -> None:
    """Importing the two modules registers them with Numba."""
    from fastact._interop.numba import lowering, typing  # noqa: F401
