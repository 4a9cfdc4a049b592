import os
import subprocess
import sys

import pytest

import fastact as fa
from fastact.cli import build_parser, main


def test_no_command_shows_the_usage(capsys):
    with pytest.raises(SystemExit, match="2"):
        main([])
    assert "usage: fastact" in capsys.readouterr().err


def test_bad_input_is_one_line(capsys):
    assert main(["list", "rellu"]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith("fastact: ")
    assert "relu" in line


def test_a_missing_extra_says_what_to_install(capsys, monkeypatch):
    monkeypatch.delitem(sys.modules, "fastact.plotting", raising=False)
    monkeypatch.setitem(sys.modules, "matplotlib.figure", None)
    assert main(["plot"]) == 1
    assert (
        "needs matplotlib: install it with pip install 'fastact[study]'" in capsys.readouterr().err
    )


def test_list_runs_on_numpy_alone_in_any_encoding():
    script = (
        "import runpy, sys;"
        "sys.modules.update(dict.fromkeys(['scipy', 'sklearn', 'matplotlib', 'joblib', 'tqdm']));"
        "runpy.run_module('fastact', run_name='__main__')"
    )
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    output = subprocess.check_output([sys.executable, "-c", script, "list"], env=environment)
    assert b"swish (silu)" in output


def test_version(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out == f"fastact {fa.info().version}\n"


def test_too_large_a_job_is_one_line(capsys):
    assert main(["bench", "relu", "--size", str(10**17)]) == 1
    assert capsys.readouterr().err.startswith("fastact: out of memory")


@pytest.mark.parametrize("command", ["list", "plot", "bench", "grid --hidden", "cnn --activations"])
def test_commas_separate_names_in_every_command(command):
    arguments = build_parser().parse_args([*command.split(), "relu,tanh", "elu"])
    assert ["relu", "tanh", "elu"] in vars(arguments).values()
