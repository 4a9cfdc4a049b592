"""Threads, forks, other libraries and the environment, each in a fresh interpreter."""

import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

import fastact as fa
from fastact._settings import usable_cpus

ROOT = Path(__file__).parents[2]
SETTINGS = ("FASTACT_ISA", "FASTACT_NUM_THREADS", "OMP_NUM_THREADS")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc or sets affinity")

SCENARIOS = {
    "threads_start_only_for_large_calls": (),
    "many_python_threads": (),
    "first_calls_race_to_start_the_pool": (),
    "fork_after_a_threaded_call": (),
    "fork_during_a_threaded_call": (),
    "multiprocessing_workers": (),
    "joblib_workers": ("joblib",),
    "thread_count_changes_while_calls_run": (),
    "threads_cannot_start": (),
    "exit_with_the_pool_alive": (),
    "exit_during_a_call": (),
    "beside_pytorch_and_scikit_learn": ("torch", "sklearn"),
    "threadpoolctl_sees_and_limits_the_pool": ("threadpoolctl",),
    "a_small_stack_is_enough": (),
    "no_memory_is_an_error": (),
    "large_results_are_recycled_within_a_limit": (),
    "an_idle_pool_sleeps": (),
    "the_gil_is_released": (),
    "the_floating_point_mode_is_left_alone": (),
    "a_million_calls_leak_nothing": (),
}


def python(*arguments, **settings):
    environment = {key: value for key, value in os.environ.items() if key not in SETTINGS}
    # Without BLAS threads, every thread but the first is fastact's.
    environment |= {"OPENBLAS_NUM_THREADS": "1", **settings}
    command = [sys.executable, *arguments]
    return subprocess.run(
        command, cwd=ROOT, env=environment, capture_output=True, text=True, timeout=240
    )


def printed(code, **settings):
    finished = python("-c", code, **settings)
    assert finished.returncode == 0, finished.stderr
    return finished.stdout.strip()


@linux_only
@pytest.mark.parametrize("scenario", SCENARIOS)
def test_scenario(scenario):
    for package in SCENARIOS[scenario]:
        if not find_spec(package):
            pytest.skip(f"needs {package}")
    finished = python("-X", "faulthandler", "-m", "tests.runtime.scenarios", scenario)
    assert finished.returncode == 0, finished.stderr


def test_many_threads_make_their_first_calls_at_once():
    finished = python("-X", "faulthandler", "-m", "tests.runtime.first_calls")
    assert finished.returncode == 0, finished.stderr


@pytest.mark.parametrize("modules", ["fastact, threadpoolctl", "threadpoolctl, fastact"])
def test_threadpoolctl_in_either_order_with_no_import_hook(modules):
    code = (
        f"import sys, numpy; hooks = sys.meta_path[:]; import {modules};"
        "fastact.set_num_threads(3); threadpoolctl.threadpool_limits(1);"
        "print(fastact.get_num_threads(), hooks == sys.meta_path)"
    )
    assert printed(code) == "1 True"


def test_importing_needs_only_numpy():
    code = (
        "import sys, numpy; sys.modules['threadpoolctl'] = None;"
        "before = set(sys.modules); import fastact; fastact.gelu([1.0]);"
        "print(*{name.split('.')[0] for name in set(sys.modules) - before})"
    )
    new = set(printed(code).split()) - sys.stdlib_module_names - {"fastact", "numpy"}
    assert not {name for name in new if "cython" not in name}


@pytest.mark.parametrize("name", fa.info().available_isas)
def test_the_environment_picks_the_back_end(name):
    assert printed("import fastact; print(fastact.info().isa)", FASTACT_ISA=name) == name


def test_the_default_back_end_is_the_widest():
    widest = min(fa.info().available_isas, key=["avx512", "avx2", "neon", "portable"].index)
    assert printed("import fastact; print(fastact.info().isa)") == widest


@pytest.mark.parametrize("name", ["sse9", "avx2" if "neon" in fa.info().available_isas else "neon"])
def test_a_back_end_that_the_cpu_lacks_is_a_clear_error(name):
    message = python("-c", "import fastact", FASTACT_ISA=name).stderr.splitlines()[-1]
    assert all(word in message for word in ("FASTACT_ISA", name, "portable"))


@pytest.mark.parametrize(
    ("settings", "threads"),
    [
        ({"FASTACT_NUM_THREADS": "3", "OMP_NUM_THREADS": "5"}, 3),
        ({"OMP_NUM_THREADS": "5"}, 5),
        ({"OMP_NUM_THREADS": "5,2"}, 5),
        ({"FASTACT_NUM_THREADS": "", "OMP_NUM_THREADS": "5"}, 5),
    ],
)
def test_the_environment_sets_the_threads(settings, threads):
    assert printed("import fastact; print(fastact.get_num_threads())", **settings) == str(threads)


@pytest.mark.parametrize("value", ["0", "many"])
def test_a_meaningless_thread_count_in_the_environment_is_a_clear_error(value):
    finished = python("-c", "import fastact; fastact.info()", FASTACT_NUM_THREADS=value)
    assert "FASTACT_NUM_THREADS" in finished.stderr.splitlines()[-1]


@linux_only
def test_threads_default_to_the_cpus_that_affinity_allows():
    code = (
        "import os; os.sched_setaffinity(0, [min(os.sched_getaffinity(0))]);"
        "import fastact; print(fastact.get_num_threads())"
    )
    assert printed(code) == "1"


def test_set_num_threads(set_threads):
    set_threads(3)
    assert fa.get_num_threads() == fa.info().num_threads == 3
    for bad, error in [(0, ValueError), (-1, ValueError), (1.5, TypeError), ("2", TypeError)]:
        with pytest.raises(error):
            set_threads(bad)
    assert fa.get_num_threads() == 3


@linux_only
@pytest.mark.parametrize(
    ("membership", "files", "cpus"),
    [
        ("0::/", {"cpu.max": "max 100000"}, 64),
        ("0::/", {"cpu.max": "250000 100000"}, 3),
        ("0::/a/b", {"a/cpu.max": "200000 100000", "a/b/cpu.max": "max 100000"}, 2),
        ("0::/", {"cpu.max": "9900000 100000"}, 64),
        ("3:cpu,cpuacct:/", {"cpu/cpu.cfs_quota_us": "500", "cpu/cpu.cfs_period_us": "1000"}, 1),
        ("3:cpu,cpuacct:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "1000"}, 64),
        ("", {}, 64),
    ],
)
def test_threads_default_to_the_cgroup_quota(membership, files, cpus, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: range(64))
    tree = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (tree | {"proc/self/cgroup": membership}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text and f"{text}\n")
    assert usable_cpus(str(tmp_path)) == cpus
