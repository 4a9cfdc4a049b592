"""`fit` and `predict` beside scikit-learn's, at the same network, dtype, seed and steps."""

from functools import cache

import numpy as np
import pytest
from sklearn import datasets, neural_network
from threadpoolctl import threadpool_limits

from fastact import estimators
from fastact.studies.grid.paper import TRAINING_ROWS, blobs

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

LIBRARIES = {"fastact": estimators, "scikit-learn": neural_network}
SETTINGS = {
    "grid cell": {"hidden_layer_sizes": (64, 64), "batch_size": 32, "max_iter": 100},
    "digits": {"max_iter": 100},
    "784-256-256-10": {"hidden_layer_sizes": (256, 256), "max_iter": 3},
}


@pytest.fixture(autouse=True)
def _one_thread():
    with threadpool_limits(1):
        yield


@cache
def samples(task, dtype):
    if task == "grid cell":
        X, y = (array[:TRAINING_ROWS] for array in blobs())
    elif task == "digits":
        pixels, y = datasets.load_digits(return_X_y=True)
        X = pixels / 16
    else:
        X, y = datasets.make_blobs(5000, n_features=784, centers=10, cluster_std=30, random_state=0)
        X /= X.std()
    return X.astype(dtype), y


def fit(library, task, dtype):
    model = LIBRARIES[library].MLPClassifier(
        **SETTINGS[task], n_iter_no_change=np.inf, random_state=0
    )
    return model.fit(*samples(task, dtype))


fitted = cache(fit)


@pytest.mark.parametrize("library", LIBRARIES)
@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("task", SETTINGS)
class TestClassifier:
    def test_fit(self, benchmark, task, dtype, library):
        benchmark.group = f"fit {task} {dtype}"
        reference = fitted("scikit-learn", task, dtype)
        model = benchmark.pedantic(fit, (library, task, dtype), rounds=5)
        data = samples(task, dtype)
        assert model.t_ == reference.t_
        assert model.score(*data) == pytest.approx(reference.score(*data), abs=0.005)

    @pytest.mark.parametrize("rows", [1, None], ids=["one", "all"])
    def test_predict(self, benchmark, task, dtype, library, rows):
        X = samples(task, dtype)[0][:rows]
        benchmark.group = f"predict {task} {dtype}, {len(X)} rows"
        predict = fitted(library, task, dtype).predict
        predicted = benchmark.pedantic(predict, (X,), rounds=20, warmup_rounds=2)
        assert np.mean(predicted == fitted("scikit-learn", task, dtype).predict(X)) > 0.99
