"""How the peers' report judges and presents timings. The timings here are made up."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from benchmarks.peers import __main__ as command
from benchmarks.peers import page, results
from benchmarks.peers.results import Cell, Result
from benchmarks.peers.section import all_sections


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


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setattr(results, "FOLDER", tmp_path / "results")
    result_of("float32", FAST, SLOW, mean_target=2.5).save()
    (tmp_path / "README.md").write_text("Before\n  <!-- speed -->old<!-- /speed -->\nafter")
    return tmp_path


def test_the_page_shows_means_and_losses_and_no_targets(root):
    page_path, _, chart = page.write_pages(root)
    text = page_path.read_text(encoding="utf-8")
    assert "float32.json) | the fastest peer | 2.0× | 0.50× to 8.0× |" in text
    assert "| 1 of 2 | tanh, large: 2.0× tuned NumPy |" in text
    assert "Some CPU" in text
    assert "NEON's speed has not been measured" in text
    assert not {"target", "missed", "limit", "float64.json"} & set(text.lower().split())
    assert chart.read_bytes().startswith(b"\x89PNG")


def test_only_the_readmes_marked_part_is_written(root):
    page.write_pages(root)
    text = (root / "README.md").read_text(encoding="utf-8")
    assert text.startswith("Before\n  <!-- speed -->\n  On smooth")
    assert text.endswith("is 2.0× in float32.\n  <!-- /speed -->\nafter")
    page.write_pages(root)
    assert (root / "README.md").read_text(encoding="utf-8") == text


def test_the_projects_readme_has_its_markers(root):
    shutil.copy(Path(__file__).parents[2] / "README.md", root)
    page.write_pages(root)
    assert "2.0× in float32" in (root / "README.md").read_text(encoding="utf-8")


def test_every_stored_result_belongs_to_a_section():
    assert {path.stem for path in results.FOLDER.glob("*.json")} <= all_sections().keys()


def test_a_sections_passages_reach_the_manual(root):
    passages = {"grid-time": "| a |\n\n- timed", "grid-accuracy": "agreed"}
    replace(result_of("grid", FAST), passages=passages).save()
    shutil.copytree(Path(__file__).parents[2] / "docs", root / "docs")
    page.write_pages(root)
    text = (root / "docs/studies.md").read_text(encoding="utf-8")
    assert "<!-- grid-time -->\n| a |\n\n- timed\n<!-- /grid-time -->" in text
    assert "<!-- grid-accuracy -->\nagreed\n" in text


def test_a_section_that_crashes_does_not_stop_the_others(tmp_path, monkeypatch):
    worker = tmp_path / "benchmarks/peers/worker.py"
    worker.parent.mkdir(parents=True)
    for package in worker.parents[:2]:
        (package / "__init__.py").touch()
    line = result_of("KEY", FAST).to_json()
    worker.write_text(
        "import json, os, sys\n"
        "for key in json.loads(sys.argv[1])['keys']:\n"
        f"    os._exit(9) if key == 'float64' else print({line!r}.replace('KEY', key), flush=True)"
    )
    monkeypatch.setattr(command, "ROOT", tmp_path)
    measured = command.measure(["float32", "float64", "float16"], failed := [])
    assert [result.key for result in measured] == ["float32", "float16"]
    assert failed == ["float64"]
