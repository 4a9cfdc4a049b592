import errno
import json
import sys
from pathlib import Path

import numpy as np
import pytest
from matplotlib.figure import Figure
from threadpoolctl import threadpool_info

import fastact
from fastact.studies.running import Run

CELLS = [{"factor": factor} for factor in range(4)]
DATA = {"data": np.arange(3.0)}


class Scale:
    """A cell that records its calls, and is interrupted at one factor."""

    def __init__(self, stop_at=None):
        self.stop_at, self.seen = stop_at, []

    def __call__(self, data, factor):
        if factor == self.stop_at:
            raise KeyboardInterrupt
        self.seen.append(factor)
        return {"scaled": data * factor, "total": (data * factor).sum(), "tag": "x", "odd": False}


def demo(measure, cells, shared=None, files=(), settings=None, **options):
    with Run("demo", settings or {}, **options) as run:
        return run.finish(run.cells(measure, cells, shared), files)


def contents(folder):
    """The finished files."""
    return {path.name: path.read_bytes() for path in folder.glob("[!.]*") if path.is_file()}


@pytest.fixture
def interrupted(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        demo(Scale(stop_at=2), CELLS, shared=DATA, out=tmp_path)
    return tmp_path


def test_a_rerun_measures_only_the_unfinished_cells(interrupted):
    scale = Scale()
    resumed = demo(scale, CELLS, shared=DATA, out=interrupted)
    assert scale.seen == [2, 3]
    np.testing.assert_equal(resumed, demo(Scale(), CELLS, shared=DATA))
    assert [type(value) for value in resumed[0].values()] == [np.ndarray, float, str, bool]
    assert [type(value) for value in resumed[3].values()] == [np.ndarray, float, str, bool]
    assert not (interrupted / "demo-unfinished").exists()


def test_other_data_reuses_nothing_and_destroys_nothing(interrupted):
    other, same = Scale(), Scale()
    demo(other, CELLS, shared={"data": np.ones(3)}, out=interrupted)
    demo(same, CELLS, shared=DATA, out=interrupted)
    assert (other.seen, same.seen) == ([0, 1, 2, 3], [2, 3])


@pytest.mark.parametrize("length", [0, 3, 100])
def test_a_damaged_cell_is_measured_again(interrupted, length):
    for path in interrupted.rglob("*.npz"):
        path.write_bytes(path.read_bytes()[:length])
    scale = Scale()
    demo(scale, CELLS, shared=DATA, out=interrupted)
    assert scale.seen == [0, 1, 2, 3]


def test_a_users_function_is_known_by_its_code(tmp_path):
    def apply(function):
        return {"value": function(3)}

    def interrupt(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        demo(apply, [{"function": lambda x: x + 1}, {"function": interrupt}], out=tmp_path)
    assert demo(apply, [{"function": lambda x: x + 2}], out=tmp_path) == [{"value": 5}]


def test_workers_return_cells_in_order():
    results = demo(Scale(), CELLS, shared=DATA, jobs=2)
    assert [result["total"] for result in results] == [0, 3, 6, 9]


def test_cells_run_on_one_thread_and_the_limit_is_lifted():
    def threads():
        pools = [pool for pool in threadpool_info() if pool["user_api"] == "blas"]
        return {"most": max(fastact.get_num_threads(), *(pool["num_threads"] for pool in pools))}

    before = threads()
    assert demo(threads, [{}]) == [{"most": 1}]
    assert threads() == before


def test_an_unusable_folder_fails_before_any_work(tmp_path):
    (tmp_path / "file").touch()
    scale = Scale()
    with pytest.raises(OSError, match="file"):
        demo(scale, CELLS, shared=DATA, out=tmp_path / "file")
    assert not scale.seen


def test_a_result_that_would_need_pickle_is_refused():
    with pytest.raises(TypeError, match="'score'"):
        demo(lambda: {"score": None}, [{}])


@pytest.mark.parametrize("terminal", [True, False])
def test_progress_goes_to_a_terminal_alone(capsys, monkeypatch, terminal):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    demo(Scale(), CELLS, shared=DATA, progress=True)
    printed = capsys.readouterr()
    assert "4/4" in printed.err if terminal else not printed.err
    assert not printed.out


@pytest.mark.parametrize("fault", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left")])
@pytest.mark.parametrize("step", range(8))
def test_a_fault_at_any_step_loses_nothing(tmp_path, monkeypatch, fault, step):
    """Step 0 is the drawing, and the others are the seven moves that put the files in place."""
    demo(Scale(), CELLS[:1], DATA, [("a.csv", "old"), ("b.csv", "old")], out=tmp_path)
    before, reported, steps, rename = contents(tmp_path), [], iter(range(99)), Path.rename

    def take_step():
        if next(steps) == step:
            raise fault

    def files():
        yield "a.csv", "new"
        take_step()
        yield from [("c.csv", "new"), ("d.csv", "new")]

    monkeypatch.setattr(Path, "rename", lambda *paths: take_step() or rename(*paths))
    with pytest.raises(type(fault)):
        demo(Scale(), CELLS, DATA, files(), out=tmp_path, report=reported.append)
    assert len(reported[0]) == 4
    assert contents(tmp_path) == before
    assert not list(tmp_path.glob("*earlier*"))
    again = Scale()
    demo(again, CELLS, DATA, files(), out=tmp_path)
    assert not again.seen
    assert set(contents(tmp_path)) == {"a.csv", "c.csv", "d.csv", "demo-settings.json"}


def test_a_full_disk_still_gets_its_report(tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.ENOSPC, "No space left")

    reported = []
    monkeypatch.setattr(np, "savez", refuse)
    monkeypatch.setattr("os.fsync", refuse)
    with pytest.raises(OSError, match=r"cannot write the results .* No space left"):
        demo(Scale(), CELLS, DATA, out=tmp_path, report=reported.append)
    assert [result["total"] for result in reported[0]] == [0, 3, 6, 9]


def test_a_closed_pipe_still_gets_its_files(tmp_path):
    def report(_):
        raise BrokenPipeError

    with pytest.raises(BrokenPipeError):
        demo(Scale(), CELLS, DATA, [("a.csv", "new")], out=tmp_path, report=report)
    assert contents(tmp_path)["a.csv"] == b"new"


def test_a_second_run_in_the_folder_is_refused_at_once(tmp_path):
    second = Scale()
    with Run("demo", {}, out=tmp_path), pytest.raises(OSError, match="another run of demo"):
        demo(second, CELLS, DATA, out=tmp_path)
    assert not second.seen
    assert len(demo(second, CELLS, DATA, out=tmp_path)) == 4


def test_only_a_repeat_replaces_results(tmp_path, caplog):
    def save(text, data=DATA, **settings):
        demo(Scale(), CELLS, data, [("a.csv", text)], settings, out=tmp_path, command="demo -x")

    (tmp_path / "a.csv").write_text("unrecorded")
    (tmp_path / "notes.txt").write_text("mine")
    save("first", widths=(np.int64(8),))
    save("repeat", widths=[8])
    save("wider", widths=[9])
    save("other data", {"data": np.ones(3)}, widths=[9])
    aside = sorted(tmp_path.glob("demo-earlier-*"))
    assert [contents(it)["a.csv"] for it in aside] == [b"unrecorded", b"repeat", b"wider"]
    assert str(aside[-1]) in caplog.text
    assert contents(tmp_path)["notes.txt"] == b"mine"
    record = json.loads(contents(aside[1])["demo-settings.json"])
    assert (record["settings"]["widths"], record["command"]) == ([8], "demo -x")
    assert record["versions"]["fastact"] == fastact.info().version
    assert record["machine"]["isa"] == fastact.info().isa


@pytest.mark.parametrize(("kind", "mark"), [("png", b"PNG"), ("pdf", b"%PDF"), ("svg", b"<svg")])
def test_figures_come_in_the_format_asked_for(tmp_path, kind, mark):
    demo(Scale(), [], files=[("empty", Figure((1, 1)))], out=tmp_path, format=kind)
    assert mark in contents(tmp_path)[f"empty.{kind}"]
