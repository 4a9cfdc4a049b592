"""Labels and masks are honoured or refused, never dropped."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr

import fastact as fa

X = xr.DataArray(-np.arange(4.0).reshape(2, 2), dims=("row", "column"))


def along(dim, *values):
    return xr.DataArray(np.array(values, float), dims=dim)


def test_param_grads_take_labels_that_agree_with_the_positions():
    gradient = fa.prelu.param_grads(X, xr.ones_like(X), along("column", 1, 2))["alpha"]
    assert gradient.tolist() == [-2, -4]


@pytest.mark.parametrize(
    "operands",
    [
        (X, 1.0, along("row", 1, 2)),
        (X, X.T, 0.25),
        (pd.Series([-1.0, -2.0], ["a", "b"]), pd.Series([1.0, 0.0], ["b", "a"]), 0.25),
    ],
)
def test_param_grads_refuse_labels_that_pair_other_elements(operands):
    with pytest.raises(TypeError, match=r"prelu.param_grads: .*labels differ"):
        fa.prelu.param_grads(*operands)


@pytest.mark.parametrize("alpha", [along("row", 1, 2), np.ma.array([1.0, 2.0], mask=[0, 1])])
def test_with_params_refuses_what_it_would_drop(alpha):
    with pytest.raises(TypeError, match="labels or the mask of alpha"):
        fa.prelu.with_params(alpha)


def test_a_rule_pairs_labelled_parameters_by_name():
    y = fa.hard_tanh(X, along("row", -1, -2), along("other", 0, 1, 2))
    assert y.sel(other=0).values.tolist() == [[0, -1], [-2, -2]]
    with pytest.raises(ValueError, match="lower must not exceed upper"):
        fa.hard_tanh(X, along("row", 0, 5), along("column", 1, 6))


def test_a_parameter_leaves_each_column_its_dtype():
    frame = pd.DataFrame({"flag": [True, False], "single": np.float32([-1, 2]), "count": [-4, 4]})
    expected = pd.DataFrame(
        {"flag": [1.0, 0.0], "single": np.float32([-0.5, 2]), "count": [-2.0, 4.0]}
    )
    pd.testing.assert_frame_equal(fa.leaky_relu(frame, 0.5), expected)
