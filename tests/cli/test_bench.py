import csv
import subprocess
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
        size = [] if "--sizes" in arguments else ["--size", "256"]
        assert main(["bench", *size, "--out", str(tmp_path), *arguments]) == 0
        assert set(seen) == {1}
        return capsys.readouterr().out

    monkeypatch.setattr(comparison, "best_times", best_times)
    return run


def saved(folder):
    with open(folder / "bench.csv", newline="") as file:
        return list(csv.reader(file))


def test_every_entry_has_a_baseline_for_every_form(bench, tmp_path):
    output = bench()
    assert "disagrees" not in output
    first_words = {line.split()[0] for line in output.splitlines() if line}
    assert first_words >= set(fa.catalog)
    assert [row[:2] for row in saved(tmp_path) if not row[5]] == []
    assert (tmp_path / "bench.png").read_bytes().startswith(b"\x89PNG")


def test_the_table_and_the_file_hold_the_times(bench, tmp_path, set_threads):
    set_threads(2)
    output = bench("tanh", "softmax", "--dtype", "bfloat16")
    lines = {line.split()[0]: line.split()[1:] for line in output.splitlines() if line}
    assert lines["tanh"][:6] == ["3.906", "7.812", "2.0x", "3.906", "31.250", "8.0x"]
    assert saved(tmp_path)[:2] == [
        ["name", "form", "dtype", "size", "fastact_ns", "numpy_ns"],
        ["tanh", "value", "bfloat16", "256", "3.906", "7.812"],
    ]
    assert fa.get_num_threads() == 2


def test_time_against_size_in_four_dtypes(bench, tmp_path):
    bench("gelu", "--sizes", "16", "300", "--dtype", "all", "--format", "svg")
    assert {(row[2], row[3]) for row in saved(tmp_path)[1:]} == {
        (dtype, size)
        for dtype in ("float16", "bfloat16", "float32", "float64")
        for size in ("16", "256")
    }
    assert "elements of float16" in (tmp_path / "bench_sizes_float16.svg").read_text("utf-8")


def test_takes_the_names_that_nn_takes(bench, tmp_path):
    names = ["pelu", "relu+tanh", "elu(alpha=0.3)", "hard_tanh(lower=0, upper=2)", "bent"]
    bench(*names[:-1], "bent=x+maximum(x,0)*exp(-x*x)")
    assert list(dict.fromkeys(row[0] for row in saved(tmp_path)[1:] if row[5])) == names


def test_a_formula_that_numpy_gets_wrong_is_timed_with_a_note(bench):
    output = bench("half=sqrt(x)", "steep=where(x > 0, 1, 0) / (1 + exp(100 * x))")
    assert "NumPy's steep derivative disagrees: nan against" in output
    assert "half value disagrees" not in output


def test_runs_on_numpy_alone(tmp_path):
    program = (
        "import sys; sys.modules.update(dict.fromkeys(['scipy', 'matplotlib', 'sklearn']));"
        "from fastact.cli import main; sys.exit(main(sys.argv[1:]))"
    )
    command = [sys.executable, "-c", program, "bench", "gelu", "--out", str(tmp_path)]
    assert "The chart needs matplotlib" in subprocess.check_output(command, text=True)
    assert all(float(row[5]) > 0 for row in saved(tmp_path)[1:])
