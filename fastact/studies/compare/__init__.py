"""Which activation suits a data set: repeated cross-validation of one network with each."""

from fastact.studies.compare.results import Claim, Comparison, LayerHealth, Standing
from fastact.studies.compare.study import compare

__all__ = ["Claim", "Comparison", "LayerHealth", "Standing", "compare"]
