import csv

from fastact.studies.tables import write_csv


def test_text_stays_text_and_numbers_stay_numbers(tmp_path):
    rows = [{"name": "=1+1", "score": -0.1}, {"name": 'a, "σ"\nb', "score": None}]
    write_csv(tmp_path / "new" / "table.csv", rows)
    with open(tmp_path / "new" / "table.csv", newline="", encoding="utf-8") as file:
        assert list(csv.reader(file)) == [["name", "score"], ["'=1+1", "-0.1"], ['a, "σ"\nb', ""]]


def test_columns_are_picked_in_order(tmp_path):
    write_csv(tmp_path / "table.csv", [{"a": 1, "b": 2, "c": 3}], ["c", "a"])
    assert (tmp_path / "table.csv").read_text() == "c,a\n3,1\n"
