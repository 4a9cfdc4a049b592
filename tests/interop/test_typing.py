"""mypy and pyright, on a user's script, see each activation's own parameters."""

import inspect
import json
import os
import pydoc
import re
import subprocess
import sys
from pathlib import Path

import pytest

import fastact as fa

HEADER = """
import numpy as np

import fastact as fa
from fastact import *

x = np.ones((2, 2))
"""
RIGHT = [
    "fa.elu(x, 0.3, out=x, where=x > 0)",
    "fa.prelu.param_grads(x, x, alpha=x)['alpha']",
    "fa.sigmoid.backward_from_output(x, x)",
    "fa.hard_sigmoid.with_params(slope=0.2).derivative(x, offset=0.4)",
    "fa.rrelu.with_params(lower=0.1).sample(3).sum()",
    "gate, value = fa.swiglu.backward(x, x, x)",
    "fa.get('relu')(x), fa.catalog['relu'].range[0] + 1, fa.info().isa.upper()",
    "fa.get_include().upper(), fa.__version__.upper()",
    "silu(x, beta=2)",
]
WRONG = [
    "fa.gelu(x, alpha=0.3)",
    "fa.gelu(x, x)",
    "fa.elu(x, beta=0.3)",
    "fa.elu(x, alpha=None)",
    "fa.gelu.backward(x)",
    "fa.gelu.derivate(x)",
    "fa.swiglu(x)",
    "fa.gleu(x)",
    "fa.set_num_threads('2')",
]


def calls_with_each_parameter(spell):
    for f in fa.catalog.values():
        for form in (f, f.backward):
            label = f.name if form is f else f"{f.name}.backward"
            parameters = inspect.signature(form).parameters.values()
            data = ["x" for p in parameters if p.default is p.empty and p.kind != p.VAR_KEYWORD]
            for name, value in {**f.defaults, "out": None}.items():
                yield f"fa.{label}({', '.join(data)}, {spell(name)}={value!r})"
        for name, value in f.defaults.items():
            yield f"fa.{f.name}.with_params({spell(name)}={value!r})"


def run_module(script, *command):
    environment = os.environ | {"PYTHONPATH": str(Path(fa.__file__).parents[1])}
    command = [sys.executable, "-m", *command, script.name]
    return subprocess.run(
        command, cwd=script.parent, env=environment, capture_output=True, text=True
    ).stdout


def mypy(script):
    report = run_module(script, "mypy", "--strict", "--cache-dir", os.devnull)
    return {int(line): text for line, text in re.findall(r"py:(\d+): error: (.*)", report)}


def pyright(script):
    report = run_module(script, "pyright", "--outputjson", "--pythonpath", sys.executable)
    faults = json.loads(report)["generalDiagnostics"]
    return {
        fault["range"]["start"]["line"] + 1: fault["message"]
        for fault in faults
        if fault["severity"] == "error"
    }


@pytest.mark.parametrize("checker", [mypy, pyright])
def test_only_the_wrong_lines_are_reported(checker, tmp_path):
    aliases = [f"fa.{alias}(x)" for f in fa.catalog.values() for alias in f.aliases]
    right = [*HEADER.splitlines(), *RIGHT, *aliases, *calls_with_each_parameter(str)]
    wrong = [*WRONG, *calls_with_each_parameter(lambda name: name + name[-1])]
    lines = right + wrong
    script = tmp_path / "script.py"
    script.write_text("\n".join(lines))
    reported = {lines[number - 1]: text for number, text in checker(script).items()}
    assert {line: text for line, text in reported.items() if line in right} == {}
    assert [line for line in wrong if line not in reported] == []


def test_the_namespace_holds_only_the_public_names():
    namespace = {}
    exec("from fastact import *", namespace)
    del namespace["__builtins__"]
    assert {"gelu", "silu", "swiglu", "get", "catalog", "get_include"} <= set(namespace)
    assert not any(map(inspect.ismodule, namespace.values()))
    assert set(dir(fa)) == {*namespace, "__version__"}


def test_help_lists_each_activation_with_its_parameters():
    page = pydoc.plain(pydoc.render_doc(fa))
    assert all(f"\n    {name}(" in page for name in fa.catalog)
    assert "elu(x, alpha=1.0" in page
