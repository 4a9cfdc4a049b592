import sys

import pytest

import fastact as fa
from fastact.cli import main
from fastact.speed import comparison


@pytest.fixture
def bench(monkeypatch, capsys, tmp_path):
    """Runs the command with a clock on which NumPy takes 2 and 8 times as long, by turns."""
    seen = []

    def best_times(calls, seconds):
        seen.append(fa.get_num_threads())
        numpy = 2e-6 if len(seen) % 2 else 8e-6
        return {name: 1e-6 if name == "fastact" else numpy for name in calls}

    def run(*arguments):
        assert main(["bench", "--size", "256", "--out", str(tmp_path), *arguments]) == 0
        assert set(seen) == {1}
        return capsys.readouterr().out

    monkeypatch.setattr(comparison, "best_times", best_times)
    return run


def test_covers_every_entry(bench, tmp_path):
    first_words = {line.split()[0] for line in bench().splitlines() if line}
    assert first_words >= set(fa.catalog)
    assert (tmp_path / "bench.png").read_bytes().startswith(b"\x89PNG")


def test_runs_on_numpy_alone(bench, monkeypatch, tmp_path, set_threads):
    set_threads(2)
    monkeypatch.setitem(sys.modules, "scipy", None)
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    output = bench("tanh", "elu", "relu", "gelu")
    lines = {line.split()[0]: line.split()[1:] for line in output.splitlines() if line}
    assert lines["tanh"][:6] == ["3.906", "7.812", "2.0x", "3.906", "31.250", "8.0x"]
    assert "values of the smooth activations and softmax (3): " in output
    assert "The chart needs matplotlib" in output
    assert not list(tmp_path.iterdir())
    assert fa.get_num_threads() == 2
