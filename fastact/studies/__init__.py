"""The experiments, each a function that returns data."""

from fastact.studies.grid import grid

__all__ = ["grid"]
