import warnings

import pytest
from sklearn.exceptions import ConvergenceWarning


@pytest.fixture(autouse=True)
def _allow_short_fits():
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        yield
