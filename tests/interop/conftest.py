"""A user's extension, compiled against the installed package."""

import importlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import fastact as fa
from tests.manual import ROOT, code_blocks

SETUP = """
import fastact
from Cython.Build import cythonize
from setuptools import Extension, setup

extension = Extension("user_extension", ["user_extension.pyx"], [fastact.get_include()])
setup(ext_modules=cythonize([extension]))
"""


@pytest.fixture(scope="session")
def user(tmp_path_factory):
    folder = tmp_path_factory.mktemp("extension")
    shutil.copy(Path(__file__).with_name("user_extension.pyx"), folder)
    for language, name in (("cython", "manual.pxi"), ("c", "manual.h")):
        (folder / name).write_text("".join(code_blocks(ROOT / "docs" / "compiled.md", language)))
    # Cython looks for capi.pxd on sys.path, where an editable install puts nothing.
    environment = {"PYTHONPATH": str(Path(fa.__file__).parents[1]), "CFLAGS": "-O0 -g0"}
    command = [sys.executable, "-c", SETUP, "-q", "build_ext", "--inplace"]
    subprocess.run(command, cwd=folder, env=os.environ | environment, check=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        return importlib.import_module("user_extension")
