"""`fit` and `predict` beside scikit-learn's."""

import numpy as np
import pytest

from benchmarks.estimators import LIBRARIES, SETTINGS, fit, fitted, samples


@pytest.mark.parametrize("library", LIBRARIES)
@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("task", SETTINGS)
class TestClassifier:
    def test_fit(self, benchmark, task, dtype, library):
        benchmark.group = f"fit {task} {dtype}"
        reference = fitted("scikit-learn", task, dtype)
        model = benchmark.pedantic(fit, (library, task, dtype), rounds=3)
        data = samples(task, dtype)
        assert model.t_ == reference.t_
        assert model.score(*data) == pytest.approx(reference.score(*data), abs=0.005)

    @pytest.mark.parametrize("rows", [1, None], ids=["one_row", "all_rows"])
    def test_predict(self, benchmark, task, dtype, library, rows):
        X = samples(task, dtype)[0][:rows]
        benchmark.group = f"predict {task} {dtype}"
        predict = fitted(library, task, dtype).predict
        predicted = benchmark.pedantic(predict, (X,), rounds=20, warmup_rounds=2)
        assert np.mean(predicted == fitted("scikit-learn", task, dtype).predict(X)) > 0.99
