"""Does learning an activation's shape make a network more robust to attack?

Our reading of Awasthi and Sharma, "Performance Analysis of Fully Connected Parametric Activation
Functions", who give no equations and no results.
"""

from fastact.studies.robustness.results import Effect, Robustness
from fastact.studies.robustness.study import ACTIVATIONS, robustness

__all__ = ["ACTIVATIONS", "Effect", "Robustness", "robustness"]
