"""Drop-in replacements for scikit-learn's MLPs that take any activation. Needs scikit-learn."""

from fastact.estimators.classifier import MLPClassifier
from fastact.estimators.regressor import MLPRegressor

__all__ = ["MLPClassifier", "MLPRegressor"]
