"""The experiments, each a function that returns data."""

from fastact.studies.cnn import cnn
from fastact.studies.compare import compare
from fastact.studies.grid import grid
from fastact.studies.robustness import robustness

__all__ = ["cnn", "compare", "grid", "robustness"]
