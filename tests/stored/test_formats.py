"""What a release pickled opens whole, gives the same outputs and trains on as it would have."""

import pickle
from pathlib import Path

import numpy as np
import pytest

from tests.stored.samples import outputs

FILES = sorted(Path(__file__).parent.glob("format_*/*.pickle"))


def test_every_kind_of_object_is_stored():
    kinds = {path.name.split("-")[0] for path in FILES if path.parent.name == "format_1"}
    assert kinds == {"estimators", "networks", "trainers", "callables"}


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
@pytest.mark.parametrize("pickled_again", [False, True])
@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_outputs_and_further_training(path, pickled_again):
    record = pickle.loads(path.read_bytes())
    stored = pickle.loads(record["pickled"])
    if pickled_again:
        stored = pickle.loads(pickle.dumps(stored))
    results = outputs(stored, **record["arguments"])
    for result, expected in zip(results, record["expected"], strict=True):
        assert np.asarray(result).dtype == expected.dtype
        if expected.dtype.kind != "f":
            np.testing.assert_array_equal(result, expected)
            continue
        # Another back end or BLAS rounds differently.
        tolerance = 1e-4 if expected.dtype == np.float32 else 1e-9
        np.testing.assert_allclose(result, expected, rtol=tolerance, atol=tolerance)
