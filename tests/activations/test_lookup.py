"""Finding an activation from text."""

import pytest

import fastact as fa


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("elu(alpha=0.3)", fa.elu.with_params(alpha=0.3)),
        (" Leaky ReLU ( 0.2 ) ", fa.leaky_relu.with_params(alpha=0.2)),
        ("PReLU+(alpha=+2)", fa.prelu_plus.with_params(alpha=2)),
        ("hard_sigmoid(1/5, offset=4e-1)", fa.hard_sigmoid.with_params(0.2, 0.4)),
        ("hard_tanh(-inf, 2)", fa.hard_tanh.with_params(-float("inf"), 2)),
        ("softmax(axis=(1, -1))", fa.softmax.with_params(axis=(1, -1))),
        ("softmax(axis=None)", fa.softmax.with_params(axis=None)),
        ("relu()", fa.relu),
    ],
)
def test_a_call_binds_parameters(text, expected):
    assert fa.get(text) == expected


def test_any_printed_number_reads_back(rng):
    for alpha in (rng.normal(size=50) * 10.0 ** rng.integers(-9, 9, 50)).tolist():
        assert fa.get(f"elu(alpha={alpha!r})").defaults["alpha"] == alpha


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("elu(alpha=0.3", "write one call"),
        ("elu(1)(2)", "write one call"),
        ("elu(1) + relu(1)", "write one call"),
        ("elu(beta=1)", "the parameters are: alpha"),
        ("elu(1, 2)", "1 parameters, not 2"),
        ("elu(alpha=1, alpha=2)", "given twice"),
        ("elu(alpha='1')", "'1' is not a number"),
        ("silu(False)", "False is not a number"),
        ("elu(1/0)", "1 / 0 is not a number"),
        ("elu(print(1))", r"print\(1\) is not a number"),
        ("elu(" + "-" * 10_000 + "1)", "more than 200 characters"),
        ("celu(0)", "alpha"),
        ("eluu(1)", "there is no activation 'eluu'"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_call_names_the_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        fa.get(text)


@pytest.mark.parametrize(
    ("name", "choices"), [("Clip", "hard_tanh or relu6"), ("Shrink", "hard_shrink or soft_shrink")]
)
def test_a_name_with_two_meanings_lists_them(name, choices):
    with pytest.raises(ValueError, match=choices):
        fa.get(name)
