import numpy as np
import pytest
from threadpoolctl import threadpool_info

import fastact
from fastact.studies.cells import run_cells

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


@pytest.fixture
def interrupted(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        run_cells("demo", Scale(stop_at=2), CELLS, shared=DATA, out=tmp_path)
    return tmp_path


def test_a_rerun_measures_only_the_unfinished_cells(interrupted):
    scale = Scale()
    resumed = run_cells("demo", scale, CELLS, shared=DATA, out=interrupted)
    assert scale.seen == [2, 3]
    np.testing.assert_equal(resumed, run_cells("demo", Scale(), CELLS, shared=DATA))
    assert [type(value) for value in resumed[0].values()] == [np.ndarray, float, str, bool]
    assert [type(value) for value in resumed[3].values()] == [np.ndarray, float, str, bool]
    assert not list(interrupted.iterdir())


def test_other_data_reuses_nothing_and_destroys_nothing(interrupted):
    other, same = Scale(), Scale()
    run_cells("demo", other, CELLS, shared={"data": np.ones(3)}, out=interrupted)
    run_cells("demo", same, CELLS, shared=DATA, out=interrupted)
    assert (other.seen, same.seen) == ([0, 1, 2, 3], [2, 3])


@pytest.mark.parametrize("length", [0, 3, 100])
def test_a_damaged_cell_is_measured_again(interrupted, length):
    for path in interrupted.rglob("*.npz"):
        path.write_bytes(path.read_bytes()[:length])
    scale = Scale()
    run_cells("demo", scale, CELLS, shared=DATA, out=interrupted)
    assert scale.seen == [0, 1, 2, 3]


def test_a_users_function_is_known_by_its_code(tmp_path):
    def apply(function):
        return {"value": function(3)}

    def interrupt(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_cells(
            "demo", apply, [{"function": lambda x: x + 1}, {"function": interrupt}], out=tmp_path
        )
    assert run_cells("demo", apply, [{"function": lambda x: x + 2}], out=tmp_path) == [{"value": 5}]


def test_workers_return_cells_in_order():
    results = run_cells("demo", Scale(), CELLS, shared=DATA, jobs=2)
    assert [result["total"] for result in results] == [0, 3, 6, 9]


def test_cells_run_on_one_thread_and_the_limit_is_lifted():
    def threads():
        pools = [pool for pool in threadpool_info() if pool["user_api"] == "blas"]
        return {"most": max(fastact.get_num_threads(), *(pool["num_threads"] for pool in pools))}

    before = threads()
    assert run_cells("demo", threads, [{}]) == [{"most": 1}]
    assert threads() == before


def test_an_unusable_folder_fails_before_any_work(tmp_path):
    (tmp_path / "file").touch()
    scale = Scale()
    with pytest.raises(OSError, match="file"):
        run_cells("demo", scale, CELLS, shared=DATA, out=tmp_path / "file")
    assert not scale.seen


def test_a_result_that_would_need_pickle_is_refused():
    with pytest.raises(TypeError, match="'score'"):
        run_cells("demo", lambda: {"score": None}, [{}])


def test_progress_goes_to_stderr(capsys):
    run_cells("demo", Scale(), CELLS, shared=DATA, progress=True)
    printed = capsys.readouterr()
    assert "4/4" in printed.err
    assert not printed.out
