import os
import subprocess
import sys

import pytest

from fastact.cli import main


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
