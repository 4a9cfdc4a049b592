"""The derivative's formula, read as a reader would, is what `derivative` computes."""

import math
import re

import numpy as np
import pytest
from scipy import special, stats

import fastact as fa
from tests.reference import FORMULAS

FUNCTIONS = {
    **{"σ": special.expit, "Φ": stats.norm.cdf, "φ": stats.norm.pdf, "sqrt": math.sqrt},
    **{name: getattr(np, name) for name in ("sign", "cos", "tanh", "clip", "abs")},
    **{"max": max, "softplus": lambda x: np.logaddexp(x, 0)},
}
SPELLINGS = {
    r"\|x\|": "abs(x)", "−": "-", "·": "*", "≤": "<=", "√": " sqrt", "²": "**2", "³": "**3",
    "ˣ": "**x", r"\^": "**", "α": " alpha ", "β": " beta ", "[σΦφπ]": r" \g<0>",
    ", else": " else", r"(if [^,]+),": r"\1 else",
}  # fmt: skip


def evaluate(text, names):
    for pattern, python in SPELLINGS.items():
        text = re.sub(pattern, python, text)
    tokens = re.findall(r"[\d.]+|[^\W\d]+|\*\*|<=|\S", text)
    code, after_value = [], False
    for token in tokens:
        is_value = token in names or token[0].isdigit()
        code += ["*"] * (after_value and (is_value or token in (*FUNCTIONS, "("))) + [token]
        after_value = is_value or token == ")"
    return eval(" ".join(code), FUNCTIONS | names)


@pytest.mark.parametrize("name", [n for n, f in fa.catalog.items() if f.kind == "elementwise"])
def test_the_formula_is_true(name):
    for variant in ({}, *FORMULAS[name].variants):
        activation = fa.catalog[name].with_params(**variant)
        formula, _, helper = activation.derivative_formula.partition(", with ")
        for x in (-7.3, -3.0, -1.0, -0.4, 0.0, 0.3, 1.0, 2.2, 3.0, 6.0, 7.1):
            names = {"x": x, "e": math.e, "π": math.pi, **activation.defaults}
            if helper:
                names[helper[0]] = evaluate(helper.partition("=")[2], names)
            assert evaluate(formula, names) == pytest.approx(activation.derivative(x), 1e-5, 1e-12)
