import pandas as pd
import pytest

from fastact.studies import reading
from fastact.studies.datasets import load
from fastact.studies.reading import read_table

CLEAN = "mass,île,kind\n1250.5,Dream,a\n,Biscoe,b\n-3,,a\n4,Dream,\n"
EXPECTED = [[1250.5, "Dream", "a"], [None, "Biscoe", "b"], [-3, None, "a"], [4, "Dream", None]]
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def read(tmp_path):
    def read(content, target="kind", **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, target, **options)

    return read


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (CLEAN, {}),
        *((CLEAN.replace(",", separator), {}) for separator in ("\t", ";", "|", " , ")),
        *((CLEAN.replace("\n", end), {}) for end in ("\r\n", "\r", "\n\n,,\n", ",\n")),
        ("\ufeff" + CLEAN, {}),
        ("\n\n" + CLEAN.replace("kind", " KIND"), {}),
        ('"Penguins, by kind",,\n\nkind\n' + CLEAN, {}),
        (CLEAN.replace("\n,", "\nNA,").replace(",,", ",?,"), {}),
        (CLEAN.replace("\n,", "\n-,").replace("-3", "−3"), {}),
        (CLEAN.replace("\n,", "\n-999,"), {"missing": ["-999"]}),
        ("Made,2024-01-31,by hand\n" + CLEAN, {}),
        (CLEAN.replace("kind", '"the\nkind"'), {"target": "the kind"}),
        (
            CLEAN.replace("kind", "a").replace("b\n", "b,\n").replace("a\n4", "a,\n4"),
            {"target": "a"},
        ),
        (CLEAN.replace(",", ":"), {"separator": ":"}),
        (EUROPEAN, {"decimal": ","}),
        (EUROPEAN.replace("1250", "1.250"), {"decimal": ",", "thousands": "."}),
        (CLEAN.encode("cp1252"), {"encoding": "cp1252"}),
        (CLEAN.encode("utf-16"), {"encoding": "utf-16"}),
    ],
)
def test_a_file_as_it_is_really_saved_gives_the_clean_table(read, content, options):
    rows = read(content, **options).to_numpy().tolist()
    assert [[None if pd.isna(value) else value for value in row] for row in rows] == EXPECTED


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (EUROPEAN, {}, "row 2 has '1250,5'.*--decimal"),
        (EUROPEAN.replace("1250,5", "1.250"), {"decimal": ","}, "--thousands '.'"),
        (CLEAN.replace("-3", "lost"), {}, "row 4 has 'lost'.*--missing"),
        (CLEAN.replace("-3", "$3").replace("4", "$4"), {}, "'mass' looks like numbers"),
        ("mass,kind\n" + "".join(f"{n} kg,a\n" for n in range(30)), {}, "Remove any units"),
        (CLEAN.encode("cp1252"), {}, "--encoding"),
        (CLEAN.replace("î", "i").encode("utf-16-le"), {}, "--encoding"),
        (CLEAN, {"encoding": "klingon"}, "unknown encoding"),
        (CLEAN.replace("1250.5", "1250,5"), {}, "row 2 has more fields"),
        (CLEAN.replace("1250.5", "1,2,5,0"), {}, "do not fit the header"),
        (CLEAN.replace("-3", "1,2,5,0"), {}, "do not fit the header"),
        (CLEAN.replace("Biscoe", '"Biscoe'), {}, "close every quote"),
        (CLEAN + CLEAN, {}, "row 6 repeats the header"),
        (CLEAN + "Total,,3\n", {}, "row 6 holds totals"),
        (CLEAN.replace("-3", "#DIV/0!"), {}, "--missing '#DIV/0!'"),
        ("kind,mass\na,1\nb,2\nSource: us\n", {}, "row 4 holds only 'Source: us'"),
        (CLEAN, {"target": "sort"}, "'sort'.*'mass', 'île', 'kind'"),
        (CLEAN, {"target": "a"}, "no column is called 'a'.*'mass', 'île', 'kind'"),
        (CLEAN, {"target": "4"}, "no column is called '4'.*'mass', 'île', 'kind'"),
        ("x,kind\nup,yes\ndown,yes\n", {"target": "yes"}, "no column is called 'yes'"),
        (CLEAN, {"drop": ["Kind"]}, "--drop names the target"),
        (CLEAN, {"target": None}, "--target"),
        (CLEAN, {"drop": ["size"]}, "no column is called 'size'"),
        (CLEAN.replace(",", " "), {}, "--separator"),
        ("", {}, "no header"),
        ("mass,kind\n", {}, "no rows"),
    ],
)
def test_a_doubtful_file_gets_its_cause_and_the_option(read, content, options, cause):
    with pytest.raises(ValueError, match=cause):
        read(content, **options)


def test_columns_can_be_dropped_or_taken_as_categories(read):
    frame = read("zip,size,kind\n007,1,a\n7,3+,b\n", categorical=["ZIP"], drop=["size"])
    assert list(frame) == ["zip", "kind"]
    assert frame["zip"].cat.categories.tolist() == ["007", "7"]


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(reading.MOST_BYTES + 1)
    with pytest.raises(ValueError, match="limit for a table is 200 MB"):
        read_table(file.name, "kind")


def test_an_option_for_tables_is_not_ignored_elsewhere():
    with pytest.raises(ValueError, match="--target is for CSV"):
        load("iris", "species")
