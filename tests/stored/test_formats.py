"""What a release pickled opens whole, gives the same outputs and trains on as it would have."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from sklearn.neural_network import MLPClassifier

from tests.stored.samples import outputs

FILES = sorted(Path(__file__).parent.glob("format_*/*.pickle"))


def warm_fit_of_sklearn(record):
    stored, (X, y) = pickle.loads(record["pickled"]), record["arguments"].values()
    model = MLPClassifier(**stored.get_params() | {"warm_start": True}).fit(X, y)
    model.coefs_, model.intercepts_ = stored.coefs_, stored.intercepts_
    model.best_validation_score_ = -np.inf
    return model.fit(X, y).predict_proba(X)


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
    if path.parts[-2:] == ("format_1", "estimators-early_stopping.pickle"):
        # That release threw a warm fit away unless it beat the earlier validation score.
        record["expected"][-1] = warm_fit_of_sklearn(record)
    # A float32 network reports its losses as Python floats.
    single = record["expected"][0].dtype == np.float32
    for result, expected in zip(results, record["expected"], strict=True):
        assert np.asarray(result).dtype == expected.dtype
        if expected.dtype.kind != "f":
            np.testing.assert_array_equal(result, expected)
            continue
        # Another back end or BLAS rounds differently.
        tolerance = 1e-4 if single or expected.dtype == np.float32 else 1e-9
        np.testing.assert_allclose(result, expected, rtol=tolerance, atol=tolerance)
