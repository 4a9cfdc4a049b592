import numpy as np
import pytest

import fastact as fa
from fastact.studies import cnn
from fastact.studies.cnn.measuring import cifar_trainer
from tests.studies.cifar_files import write_cifar10


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_cifar10(tmp_path_factory.mktemp("cifar"), count=30)


def test_it_learns_and_its_figures_agree(folder):
    study = cnn(folder, epochs=8)
    assert [run.activation for run in study.runs] == ["relu", "leaky_relu", "prelu"]
    for run in study.runs:
        assert run.accuracy.low < run.accuracy.mean == run.curves["test_accuracy"][-1] > 0.85
        assert run.confusion.sum(axis=1).tolist() == [3] * 10
        assert run.confusion.trace() / 30 == run.accuracy.mean
        assert run.gain.mean == pytest.approx(run.accuracy.mean - study.runs[0].accuracy.mean)
        assert run.curves["train_loss"][-1] < run.curves["train_loss"][0] / 2
    assert study.samples.labels.tolist() == np.repeat(range(10), 6).tolist()


def test_a_name_takes_the_papers_slope_and_an_object_keeps_its_own(folder):
    rivals = {
        "name": "Leaky ReLU",
        "same": fa.leaky_relu.with_params(alpha=0.1),
        "own": fa.leaky_relu,
    }
    name, same, own = cnn(folder, rivals, epochs=1).runs
    np.testing.assert_equal(name.curves, same.curves)
    assert name.curves["test_loss"] != own.curves["test_loss"]
    assert (name.paper_accuracy, own.paper_accuracy) == (0.7138, None)


def test_a_call_keeps_its_slope_even_if_that_is_the_usual_one(folder, capsys):
    name, call = cnn(folder, ["leaky_relu", "leaky_relu(0.01)"], epochs=1, progress=True).runs
    assert (call.activation, call.paper_accuracy) == ("leaky_relu(alpha=0.01)", None)
    assert name.curves["test_loss"] != call.curves["test_loss"]
    assert not capsys.readouterr().err


def test_a_diverged_run_is_reported_and_stops_nothing(folder, tmp_path):
    rivals = {"$broken": (lambda x: 1e30 * x, lambda x: 1e30), "relu": "relu"}
    broken, relu = cnn(folder, rivals, epochs=1, out=tmp_path).runs
    assert (broken.diverged, relu.diverged) == (True, False)
    assert np.isnan([broken.accuracy.mean, relu.gain.mean]).all()
    assert "$broken,nan," in (tmp_path / "cnn.csv").read_text()


def test_the_network_has_the_stated_size():
    weights = 28 * 32 + 289 * 64 + 577 * 64 + 1025 * 64 + 65 * 10
    assert len(cifar_trainer("relu", 0).network.values) == weights
    assert len(cifar_trainer("prelu", 0).network.values) == weights + 32 + 3 * 64
    assert cifar_trainer("swiglu", 0).network.shapes[2] == (30, 30, 32)
