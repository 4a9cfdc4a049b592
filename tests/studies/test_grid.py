import csv

import numpy as np
import pytest

from fastact import get, nn
from fastact.cli import main
from fastact.studies.grid import ACTIVATIONS, GridResult, grid
from fastact.studies.grid_cell import TRAINING_ROWS, ClippedCrossEntropy, blobs
from tests.nn.gradients import numerical_gradient


def figures(result):
    return [(row["train_accuracy"], row["validation_accuracy"]) for row in result.rows]


def result_from(table):
    rows = [{"train_accuracy": value} for value in table.ravel()]
    return GridResult(ACTIVATIONS, ACTIVATIONS, rows, "clipped", "fastact")


PAPER = result_from(np.zeros(169)).paper_table("accuracy")


def test_the_split_gives_the_class_shares_that_recur_in_the_paper():
    shares = np.bincount(blobs()[1][:TRAINING_ROWS]) / TRAINING_ROWS
    assert sorted(shares.round(3)) == [0.220, 0.248, 0.263, 0.269]


def test_the_papers_tables():
    assert np.isfinite(PAPER).sum() == 156
    assert PAPER[ACTIVATIONS.index("linear"), ACTIVATIONS.index("relu")] == 0.671
    assert np.isfinite(result_from(PAPER).paper_table("seconds")).sum() == 150


def test_clipped_loss_and_its_gradient():
    rng = np.random.default_rng(0)
    outputs, labels = rng.uniform(-0.5, 1.5, (20, 4)), rng.integers(4, size=20)

    def formula():
        p = np.clip(outputs, 1e-7, 1 - 1e-7)
        return -np.log(p[range(20), labels] / p.sum(axis=1))

    trainer = nn.Trainer(nn.Network(["linear"], 4, dtype=np.float64), ClippedCrossEntropy(get))
    batch = trainer.inspect(outputs, labels)
    np.testing.assert_allclose(batch.losses, formula(), atol=1e-12)
    expected = numerical_gradient(lambda: formula().mean(), outputs)
    np.testing.assert_allclose(batch.gradients[0], expected, atol=1e-6)


def test_agreement_measures():
    assert result_from(PAPER).agreement() == pytest.approx((156, 156, 0, 1))
    ours = PAPER.copy()
    ours[ACTIVATIONS.index("softmax")] -= 0.5
    means = [table[:, :12].mean(axis=1) for table in (ours, PAPER)]
    expected = (144, 156, 0.25, np.corrcoef(means)[0, 1])
    assert result_from(ours).agreement() == pytest.approx(expected)
    assert result_from(np.full(169, np.nan)).agreement().same_side == np.sum(PAPER < 0.85)


def test_the_clipped_loss_is_what_fails_the_papers_rows():
    hidden, outputs = ["relu", "tanh"], ["linear", "tanh", "softmax"]
    clipped = grid(hidden, outputs, seeds=3).table("train_accuracy")
    assert clipped[:2].max() < 0.85
    assert clipped[2] == pytest.approx([0.924, 0.931], abs=0.02)
    assert grid(hidden, outputs, loss="logits").table("train_accuracy").min() > 0.9


def test_a_cell_depends_on_its_seed_alone():
    whole = grid(["relu", "gelu"], ["softplus"], epochs=2, seeds=2)
    assert figures(grid(["GELU"], ["softplus"], epochs=2, seed=1)) == figures(whole)[3:]
    assert figures(whole)[:2] != figures(whole)[2:]


def test_the_numpy_back_end_trains_the_same_networks():
    ours, plain = (
        grid(ACTIVATIONS, ["softmax", "softplus"], epochs=1, backend=backend)
        for backend in ("fastact", "numpy")
    )
    # The exponential hidden layers are chaotic.
    np.testing.assert_allclose(
        *(r.table("train_accuracy")[:, :-1] for r in (ours, plain)), atol=0.01
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"loss": "hinge"}, "loss must be"),
        ({"backend": "torch"}, "backend must be"),
        ({"hidden": ["rellu"]}, "relu"),
        ({"outputs": []}, "at least one"),
        ({"seeds": 0}, "seeds"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ValueError, match=message):
        grid(**options)


def test_the_command_reports_a_diverged_cell_and_goes_on(tmp_path, capsys):
    cells = ["--hidden", "exponential", "relu", "--outputs", "exponential", "softmax"]
    assert main(["grid", "--out", str(tmp_path), "--epochs", "5", "--seeds", "2", *cells]) == 0
    printed = capsys.readouterr().out
    assert "Diverged: hidden exponential, output exponential" in printed
    assert "of 2 cells on the same side" in printed
    with open(tmp_path / "grid.csv", newline="") as file:
        header, *rows = csv.reader(file)
    assert ",".join(header) == "hidden,output,seed,train_accuracy,validation_accuracy,seconds"
    assert len(rows) == 8
    assert rows[-1][:3] == ["relu", "softmax", "1"]
    assert float(rows[-1][3]) > 0.8
    assert len(list(tmp_path.glob("*.png"))) == 5
