"""The ``fastact`` command. Each module of this package parses and prints for one subcommand."""

import argparse
import importlib
import io
import os
import pkgutil
import shlex
import sys
from collections.abc import Sequence

import fastact

# Import name -> the name that users know, for each package of the extra `study`.
STUDY_PACKAGES = {
    "sklearn": "scikit-learn",
    "scipy": "SciPy",
    "matplotlib": "matplotlib",
    "pandas": "pandas",
    "filelock": "filelock",
    "joblib": "joblib",
    "threadpoolctl": "threadpoolctl",
    "tqdm": "tqdm",
}


def build_parser() -> argparse.ArgumentParser:
    """The parser, with a subcommand for each module here that has ``register``."""
    parser = argparse.ArgumentParser(
        prog="fastact", description="Fast, accurate neural-network activations for NumPy."
    )
    parser.add_argument("--version", action="version", version=f"fastact {fastact.info().version}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for found in pkgutil.iter_modules(__path__):
        module = importlib.import_module(f"{__name__}.{found.name}")
        if hasattr(module, "register"):
            module.register(subparsers)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Formulas have Greek letters, which a redirected stream may lack, as it does on Windows.
        sys.stdout.reconfigure(errors="backslashreplace")
    argv = sys.argv[1:] if argv is None else argv
    arguments = build_parser().parse_args(argv)
    arguments.command = shlex.join(["fastact", *argv])
    try:
        arguments.run(arguments)
        sys.stdout.flush()
    except ModuleNotFoundError as error:
        package = STUDY_PACKAGES.get((error.name or "").partition(".")[0])
        if package is None:
            raise
        return _fail(f"this command needs {package}: install it with pip install 'fastact[study]'")
    except BrokenPipeError:
        # The reader left, as in `fastact list | head`. Python flushes stdout again on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (ValueError, OSError) as error:
        return _fail(str(error))
    except MemoryError as error:
        return _fail(f"out of memory. {error}")
    except KeyboardInterrupt:
        return _fail("interrupted", status=130)
    return 0


def _fail(message: str, status: int = 1) -> int:
    print(f"fastact: {message}", file=sys.stderr)
    return status
