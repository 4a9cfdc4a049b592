import csv
import itertools

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import fastact as fa
from fastact import get, nn
from fastact.cli import main
from fastact.studies.grid import ACTIVATIONS, GridResult, cell, grid, report
from fastact.studies.grid.cell import ClippedCrossEntropy
from fastact.studies.grid.paper import TRAINING_ROWS, blobs
from tests.nn.gradients import numerical_gradient


def figures(result):
    return [(row["train_accuracy"], row["validation_accuracy"]) for row in result.rows]


def result_from(table, times=None):
    rows = [{"train_accuracy": value, "seconds": 0.05} for value in table.ravel()]
    timings = dict.fromkeys(("fastact", "numpy"), times)
    return GridResult(ACTIVATIONS, ACTIVATIONS, rows, "clipped", "fastact", timings, 0.25)


def quick(hidden, outputs, **settings):
    return grid(hidden, outputs, **{"repeats": 1, "timed_epochs": 1} | settings)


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
    clipped = quick(hidden, outputs, seeds=3).table("train_accuracy")
    assert clipped[:2].max() < 0.85
    assert clipped[2] == pytest.approx([0.924, 0.931], abs=0.02)
    assert quick(hidden, outputs, loss="logits").table("train_accuracy").min() > 0.9


def test_a_cell_depends_on_its_seed_alone():
    whole = quick(["relu", "gelu"], ["softplus"], epochs=2, seeds=2)
    assert figures(quick(["GELU"], ["softplus"], epochs=2, seed=1)) == figures(whole)[3:]
    assert figures(whole)[:2] != figures(whole)[2:]


def test_the_numpy_back_end_trains_the_same_networks():
    ours, plain = (
        quick(ACTIVATIONS, ["softmax", "softplus"], epochs=1, backend=backend)
        for backend in ("fastact", "numpy")
    )
    # The exponential hidden layers are chaotic.
    np.testing.assert_allclose(
        *(r.table("train_accuracy")[:, :-1] for r in (ours, plain)), atol=0.01
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"loss": "hinge"}, "no loss"),
        ({"backend": "torch"}, "no backend"),
        ({"hidden": ["rellu"]}, "relu"),
        ({"outputs": []}, "must not be empty"),
        ({"seeds": 0}, "seeds"),
        ({"seeds": 10**20}, "at most"),
        ({"widths": []}, "hidden layer"),
        ({"timed_epochs": 101}, "at most 100"),
        ({"X": np.eye(3)}, "both X and y"),
        ({"X": np.eye(30), "y": np.linspace(0, 1, 30)}, "Use compare"),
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
    assert "of 2 networks on the same side" in printed
    assert "With epochs=5, these are not the paper's networks." in printed
    assert "The paper takes" not in printed
    with open(tmp_path / "grid.csv", newline="") as file:
        header, *rows = csv.reader(file)
    assert ",".join(header) == "hidden,output,seed,train_accuracy,validation_accuracy,seconds"
    assert len(rows) == 8
    assert rows[-1][:3] == ["relu", "softmax", "1"]
    assert float(rows[-1][3]) > 0.8
    assert len(list(tmp_path.glob("*.png"))) == 6
    for name in ("accuracy", "time_fastact", "time_numpy"):
        table = pd.read_csv(tmp_path / f"{name}.csv", index_col=0)
        assert table.loc["softmax", "relu"] > 0
        assert all((tmp_path / f"{name}.{suffix}").stat().st_size for suffix in ("md", "tex"))
    timings = pd.read_csv(tmp_path / "timings.csv").groupby(["backend", "output", "hidden"])
    medians = timings.seconds.median()
    assert medians["numpy", "softmax", "relu"] == pytest.approx(table.loc["softmax", "relu"])


def test_an_unknown_table_names_the_known_ones():
    with pytest.raises(ValueError, match="'train_accuracy', 'validation_accuracy', 'seconds'"):
        result_from(PAPER).table("accuracy")


@pytest.mark.parametrize("backend", cell.BACKENDS)
@pytest.mark.parametrize("name", ["prelu", "reblu", "pelu", "relu+tanh"])
def test_names_learn_as_they_do_in_nn(name, backend):
    named = cell.Named(name, name), cell.Named("softmax", "softmax")
    trainer = cell.new_trainer(*named, 0, cell.Protocol(cell.paper_split()), backend)
    parameter = next(iter(trainer.network.layers[1].parameters.values()))
    before = parameter.value.copy()
    trainer.fit(*blobs(), epochs=1)
    assert parameter.value != before


def test_takes_whatever_nn_takes_on_both_back_ends():
    hidden = ["rrelu", "swiglu", fa.elu.with_params(0.3), (np.sin, np.cos), "hard_sigmoid"]
    ours, plain = (
        quick(hidden, ["softmax", "glu"], epochs=2, widths=[8], backend=backend)
        for backend in cell.BACKENDS
    )
    assert ours.hidden == ("rrelu", "swiglu", "elu(alpha=0.3)", "sin", "hard_sigmoid")
    np.testing.assert_allclose(figures(ours), figures(plain), atol=0.01)
    assert (ours.time_table("numpy") > 0).all()


def test_only_the_bare_hard_sigmoid_is_the_papers():
    result = quick(["hard_sigmoid"], [fa.hard_sigmoid, "softmax"], epochs=1)
    assert result.outputs[0].startswith("hard_sigmoid(slope=0.1666")
    assert np.isnan(result.paper_table("accuracy")).tolist() == [[True], [False]]


def test_a_drifting_machine_does_not_pass_for_an_effect(monkeypatch):
    ticks = itertools.count()

    def time_cell(hidden, **others):
        seconds = 1 + next(ticks) / 845 + 0.2 * (hidden.label == "gelu")
        return dict.fromkeys(cell.BACKENDS, seconds)

    monkeypatch.setattr(cell, "time_cell", time_cell)
    monkeypatch.setattr(cell, "train_cell", lambda **others: {})
    hidden, outputs = grid(epochs=1).effects()
    expected = [0.2 * (name == "gelu") for name in ACTIVATIONS]
    assert [it.mean for it in hidden.extra["fastact"]] == pytest.approx(expected, abs=0.07)
    # In row order, the last output would seem 0.18 slower than the first.
    assert [it.mean for it in outputs.extra["fastact"]] == pytest.approx([0] * 13, abs=0.07)


def test_extra_times_are_paired_and_their_causes_follow_the_rule():
    seconds = result_from(PAPER).paper_table("seconds")
    times = np.nan_to_num(seconds, nan=6)[np.newaxis] / 100
    cheap = ACTIVATIONS.index("hard_sigmoid")
    times[..., cheap] = times[..., 0]
    result = result_from(PAPER, times)
    hidden, outputs = result.effects()
    gelu = ACTIVATIONS.index("gelu")
    interval = stats.ttest_rel(seconds[:, gelu], seconds[:, 0]).confidence_interval()
    assert hidden.extra["paper"][gelu][1:] == pytest.approx(interval)
    assert hidden.seconds["paper"][gelu] == pytest.approx(seconds[:, gelu].mean())
    causes = [hidden.cause(name) for name in ("relu", "gelu", "hard_sigmoid", "exponential")]
    assert causes == ["noise", "function", "framework", ""]
    assert outputs.cause("softmax") == "framework"
    assert 0.5 < hidden.rank_correlation("fastact")[0] < 1
    assert "hidden hard_sigmoid belong to its framework" in " ".join(report.time_findings(result))


def test_with_one_output_the_interval_is_over_the_repeats():
    hidden, _ = grid(["tanh", "gelu"], ["softmax"], epochs=1, repeats=3).effects()
    assert hidden.reference == "tanh"
    assert hidden.extra["numpy"][1].low < hidden.extra["numpy"][1].high


def test_a_table_with_text_and_gaps(tmp_path, capsys):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"size": rng.normal(1e4, 1e3, 150), "site": rng.choice([*"ab"], 150)})
    frame["kind"] = np.where(frame["size"] > 1e4, "large", "small")
    frame.loc[:2, "size"], frame.loc[3, "kind"] = np.nan, None
    frame.to_csv(path := tmp_path / "data.csv", sep=";", index=False)
    command = ["grid", "--data", str(path), "--target", "Kind", "--out", str(tmp_path)]
    choices = "--hidden relu --outputs softmax --widths 16 --batch-size 8 --epochs 40 --format svg"
    assert main([*command, *choices.split()]) == 0
    printed = capsys.readouterr().out
    assert "149 rows, after dropping 1" in printed
    assert "Table 1" not in printed
    assert pd.read_csv(tmp_path / "grid.csv").validation_accuracy[0] > 0.9
    assert "Titiya" not in (tmp_path / "time_dots.svg").read_text("utf-8")


def test_a_defined_activation_trains_alike_on_both_back_ends_under_a_label_of_its_own():
    hidden = ["telu=x*tanh(exp(x))", nn.Learnable(fa.get("snake(a=1)=x+sin(a*x)**2/a"))]
    ours, plain = (
        quick(hidden, ["softmax", "sigmoid=tanh(x/2)"], epochs=1, backend=backend)
        for backend in cell.BACKENDS
    )
    np.testing.assert_allclose(figures(ours), figures(plain), atol=0.01)
    assert ours.hidden[0] == "telu"
    assert ours.outputs[1].startswith("sigmoid#")
