import joblib
import pytest
from distributed import Client, LocalCluster, get_task_stream

from fastact.studies import compare, datasets, grid


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_port": 0}
    with (
        LocalCluster(n_workers=1, threads_per_worker=2, **options) as cluster,
        Client(cluster) as client,
    ):
        yield client


def grid_accuracies():
    result = grid(["relu", "gelu"], ["softmax", "sigmoid"], epochs=3, repeats=1)
    return [row["train_accuracy"] for row in result.rows]


def compare_scores():
    X, y = datasets.load("iris")
    comparison = compare(X, y, ["relu", "gelu"], folds=2, seeds=1, epochs=3)
    return [
        (run["score"], run["losses"].tolist()) for runs in comparison.runs.values() for run in runs
    ]


@pytest.mark.parametrize("study", [grid_accuracies, compare_scores])
def test_a_cluster_runs_the_cells_and_finds_the_same(client, study):
    with joblib.parallel_config(backend="dask"), get_task_stream(client) as stream:
        remote = study()
    assert len(stream.data) >= len(remote) == 4
    assert remote == study()
