import re

import fastact as fa
from fastact.cli import main


def fields(capsys):
    return [re.split(r"\s{2,}", line) for line in capsys.readouterr().out.splitlines()]


def test_lists_every_entry_with_its_formula_and_its_derivatives(capsys):
    assert main(["list"]) == 0
    lines = fields(capsys)
    for name, activation in fa.catalog.items():
        assert [name, activation.formula, activation.derivative_formula] in lines


def test_a_line_holds_the_properties(capsys):
    main(["list", "SiLU", "pelu", "half=x/2"])
    swish, elu, half = fields(capsys)[2:5]
    assert swish == ["swish (silu)", fa.swish.family, "-0.278 to inf", "no", "no", "beta*=1"]
    assert elu[0] == "elu"
    assert half == ["half", "defined", "?", "?", "?"]
