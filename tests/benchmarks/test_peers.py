"""How the peers' report judges and presents timings. The timings here are made up."""

import pytest

from benchmarks.peers import page, results
from benchmarks.peers.results import Cell, Result


def result_of(key, *cells, is_cost=False, mean_target=None):
    return Result(key, is_cost, mean_target, "Some CPU", {"JAX": "1.0"}, "avx2", list(cells))


FAST = Cell("gelu", "small", {"fastact": 1, "NumPy": 20, "JAX": 8}, 1.2)
SLOW = Cell("tanh", "large", {"fastact": 2, "NumPy": 1, "JAX": 3}, 1.2)


def test_speedups_are_against_each_cells_fastest_peer():
    result = result_of("float32", FAST, SLOW, mean_target=2.5)
    assert [result.ratio(cell) for cell in result.cells] == [8, 0.5]
    assert result.mean == pytest.approx(2)
    assert result.worst == SLOW
    assert result.verdict == "missed: the mean and 1 of 2 cells"
    assert result_of("float32", FAST, mean_target=2.5).verdict == "met"


def test_a_cost_misses_above_its_limit():
    result = result_of("memory", FAST, SLOW, is_cost=True)
    assert [result.misses(cell) for cell in result.cells] == [False, True]
    assert result.worst == SLOW


def test_a_narrow_miss_is_not_rounded_up_to_its_limit():
    cell = Cell("gelu", "", {"fastact": 1, "JAX": 1.197}, 1.2)
    assert result_of("float32", cell).ratio_text(cell) == "1.197"


def test_the_page_shows_losses_and_what_was_not_measured(tmp_path, monkeypatch):
    monkeypatch.setattr(results, "FOLDER", tmp_path / "results")
    result_of("float32", FAST, SLOW, mean_target=2.5).save()
    text = page.write_page(tmp_path).read_text(encoding="utf-8")
    assert "| 2.00 | **0.50** (tanh, large) | missed: the mean and 1 of 2 cells |" in text
    assert "| tanh |  | **0.50** (2.00 vs 1.00 NumPy) |" in text
    assert "`python -m benchmarks.peers float32` on Some CPU" in text
    assert "## Smooth set, float64\n\nNot measured." in text
    assert "NEON's speed has not been measured" in text
    assert (tmp_path / "figures" / "peers-float32.png").exists()
