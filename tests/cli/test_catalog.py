import re

import fastact as fa
from fastact.cli import main


def test_lists_every_entry_with_its_formula(capsys):
    assert main(["list"]) == 0
    lines = {line.split()[0]: line for line in capsys.readouterr().out.splitlines() if line}
    for name, activation in fa.catalog.items():
        assert lines[name].endswith(activation.formula)


def test_a_line_holds_the_properties(capsys):
    main(["list", "SiLU"])
    fields = re.split(r"\s{2,}", capsys.readouterr().out.splitlines()[2])
    assert fields[:6] == ["swish (silu)", fa.swish.family, "-0.278 to inf", "no", "no", "beta*=1"]
