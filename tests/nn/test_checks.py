import numpy as np
import pytest

from fastact.nn.checks import all_finite


@pytest.mark.parametrize("dtype", ["<f2", ">f2", "f4", "f8"])
@pytest.mark.parametrize("step", [1, -2])
@pytest.mark.parametrize("odd_one", [np.inf, -np.inf, np.nan, -np.nan, 65504, -65504, -0.0])
def test_all_finite(dtype, step, odd_one):
    array = np.linspace(-2, 2, 12).astype(dtype)[::step]
    array[3] = odd_one
    assert all_finite(array) == np.isfinite(odd_one)
