import numpy as np
import pytest
from scipy import special

from fastact import nn
from tests.nn.gradients import numerical_gradient

RNG = np.random.default_rng(0)
REAL, COUNTS = RNG.normal(size=(6, 3)), RNG.poisson(1, (6, 3))
LABELS, SHARES = RNG.integers(3, size=6), RNG.random((6, 3))


def binary_cross_entropy(z, t):
    return -t * special.log_expit(z) - (1 - t) * special.log_expit(-z)


@pytest.mark.parametrize(
    ("loss", "targets", "formula"),
    [
        (nn.CrossEntropy(), LABELS, lambda z, t: -special.log_softmax(z, 1)[range(6), t, None]),
        (nn.BinaryCrossEntropy(), SHARES, binary_cross_entropy),
        (nn.SquaredError(), REAL, lambda z, t: (z - t) ** 2 / 2),
        (nn.AbsoluteError(), REAL, lambda z, t: np.abs(z - t)),
        (nn.Huber(1.5), REAL, lambda z, t: special.huber(1.5, z - t)),
        (nn.Poisson(), COUNTS, lambda z, t: special.kl_div(t, np.exp(z))),
    ],
)
def test_value_and_gradient(loss, targets, formula):
    z = np.random.default_rng(1).normal(0, 2, (6, 3))
    batch = nn.Trainer(nn.Network(["linear"], 3, dtype=np.float64), loss).inspect(z, targets)
    np.testing.assert_allclose(batch.losses, formula(z, targets).sum(axis=1))
    expected = numerical_gradient(lambda: formula(z, targets).sum() / 6, z)
    np.testing.assert_allclose(batch.gradients[0], expected, atol=1e-7)


@pytest.mark.parametrize("logit", [-1e4, -30.0, 30.0, 1e4])
@pytest.mark.parametrize("target", [0, 1])
def test_binary_cross_entropy_keeps_its_tails(logit, target):
    trainer = nn.Trainer(nn.Network(["linear"], 1), nn.BinaryCrossEntropy())
    expected = binary_cross_entropy(logit, target)
    assert trainer.evaluate([[logit]], [target]) == pytest.approx(expected, rel=1e-6, abs=0)


@pytest.mark.parametrize(
    ("loss", "targets", "message"),
    [
        (nn.CrossEntropy(), [0, 2], "from 0 to 1"),
        (nn.CrossEntropy(), [-1, 0], "from 0 to 1"),
        (nn.CrossEntropy(), [0.0, 1.0], "integers"),
        (nn.CrossEntropy(), [[0, 1], [1, 0]], "1-D"),
        (nn.BinaryCrossEntropy(), [[0, 1], [-1, 1]], "from 0 to 1"),
        (nn.Poisson(), [[0, 1], [-1, 1]], "not negative"),
        (nn.SquaredError(), [0, 1], r"shape \(2,\)"),
        (nn.SquaredError(), [[0, 1], [np.nan, 1]], "NaN"),
    ],
)
def test_bad_targets(loss, targets, message):
    with pytest.raises(ValueError, match=message):
        nn.Trainer(nn.Network([nn.Dense(2)], 1), loss).fit([[0], [1]], targets, 1)
