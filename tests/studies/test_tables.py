import csv
import io

from fastact.studies.tables import csv_text, latex_text, markdown_text


def test_text_stays_text_and_numbers_stay_numbers():
    rows = [{"name": " =1+1", "@score": -0.1}, {"name": 'a, "σ"\r=b', "@score": None}]
    assert list(csv.reader(io.StringIO(csv_text(rows), newline=""))) == [
        ["name", "'@score"],
        ["' =1+1", "-0.1"],
        ['a, "σ"\n=b', ""],
    ]


def test_columns_are_picked_in_order():
    assert csv_text([{"a": 1, "b": 2, "c": 3}], ["c", "a"]) == "c,a\n3,1\n"


def test_markdown_has_no_markup_of_the_users():
    assert markdown_text(["a|b", "$x_1$"], [["<b>\n*R&D*", "-1"]]).splitlines() == [
        r"| a\|b | \$x\_1\$ |",
        "| --- | ---: |",
        r"| \<b\> \*R\&D\* | -1 |",
    ]


def test_latex_has_no_commands_of_the_users():
    lines = latex_text(["R&D", "$x_1$"], [[r"[\input{a}]", "5%"]]).splitlines()
    assert lines[0] == r"\begin{tabular}{lr}"
    assert lines[2] == r"R\&D & \$x\_1\$ \\"
    assert lines[4] == r"{[}\textbackslash{}input\{a\}] & 5\% \\"
