"""Accuracy and time for every pair of hidden and output activation.

After Titiya, Bala and Degadwala, "Analyzing the Effect of Different Activation Functions in Deep
Learning on Accuracy and Execution time" (2024).
"""

from fastact.studies.grid.paper import ACTIVATIONS, Agreement
from fastact.studies.grid.results import COLUMNS, GridResult
from fastact.studies.grid.study import grid
from fastact.studies.grid.times import Effects

__all__ = ["ACTIVATIONS", "COLUMNS", "Agreement", "Effects", "GridResult", "grid"]
