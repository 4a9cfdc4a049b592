"""The commands compare, cnn and robustness, from the arguments to the files."""

import json

import numpy as np
import pandas as pd
import pytest

from fastact.cli import main
from tests.studies.cifar_files import write_cifar10


def figures(folder):
    return {path.stem.partition("_")[2] for path in folder.glob("*.png")}


def test_compare_ranks_a_file_and_reports_divergence(tmp_path, capsys):
    X = np.random.default_rng(0).normal(size=(60, 3))
    np.savez(tmp_path / "mine.npz", X=X, y=np.where(X[:, 0] > 0, "up", "down"))
    settings = [
        "--hidden",
        "8",
        "8",
        "8",
        "8",
        "--learning-rate",
        "1",
        "--folds",
        "2",
        "--seeds",
        "1",
        "--epochs",
        "5",
    ]
    names = ["--activations", "exp,relu", "tanh"]
    assert (
        main(["compare", str(tmp_path / "mine.npz"), *settings, *names, "--out", str(tmp_path)])
        == 0
    )
    printed, table = capsys.readouterr().out, pd.read_csv(tmp_path / "compare.csv")
    assert f"{table.score[0]:.4f}" in printed
    assert "relu > tanh" in printed
    assert "2 runs diverged" in printed
    assert table.activation[2] == "exponential"
    assert len(pd.read_csv(tmp_path / "compare_layers.csv")) == 3 * 4
    assert figures(tmp_path) == {"ranking", "curves", "layers"}


def test_compare_reads_a_table_and_keeps_its_words_as_text(tmp_path, capsys):
    sizes = np.random.default_rng(0).normal(size=60)
    frame = pd.DataFrame(
        {
            "=size_$": np.where(np.arange(60) % 9, sizes, np.nan),
            "site": [f"{row % 12}{'b' * (row % 12 == 3)}" for row in range(60)],
            "kind": ["", *np.where(sizes[1:] > 0, "=up", "down & $out")],
        }
    )
    frame.to_csv(tmp_path / "mine.csv", sep=";", index=False)
    settings = "--target KIND --groups site --metric f1 --folds 2 --seeds 1 --epochs 2 --format svg"
    names = ["--activations", "pelu,relu+tanh", "elu(alpha=0.3)", "--out", str(tmp_path)]
    assert main(["compare", str(tmp_path / "mine.csv"), *settings.split(), *names]) == 0
    printed = capsys.readouterr()
    assert not printed.err
    assert printed.out.startswith((tmp_path / "compare_data.txt").read_text())
    for words in ("dropping 1 ", "2 classes: '=up'", "=size_$  numbers, 6 missing", "12 groups"):
        assert words in printed.out
    for table in (printed.out, *((tmp_path / f"compare.{it}").read_text() for it in ("md", "tex"))):
        assert "baseline (constant)" in table
    assert "relu+tanh" in (tmp_path / "compare_ranking.svg").read_text()
    record = json.loads((tmp_path / "compare-settings.json").read_text())["settings"]
    assert record["activations"] == ["pelu", "relu+tanh", "elu(alpha=0.3)"]
    assert (record["metric"], record["hidden"], record["epochs"]) == ("f1", [64, 64], 2)


def test_cnn_writes_a_row_per_activation(tmp_path, capsys):
    data = ["--data", str(write_cifar10(tmp_path)), "--out", str(tmp_path)]
    assert main(["cnn", *data, "--epochs", "2", "--activations", "relu", "gelu"]) == 0
    printed, table = capsys.readouterr().out, pd.read_csv(tmp_path / "cnn.csv")
    assert table.activation.tolist() == ["relu", "gelu"]
    assert f"{table.test_accuracy[0]:.4f}" in printed
    assert "0.7074" in printed
    assert figures(tmp_path) == {"accuracy", "curves", "confusion", "samples"}


def test_robustness_writes_a_row_per_network(tmp_path, capsys):
    settings = "--activations swish --widths 8 --depths 1 2 --seeds 1 --epochs 2 --per-channel"
    assert main(["robustness", *settings.split(), "--out", str(tmp_path)]) == 0
    table = pd.read_csv(tmp_path / "robustness.csv")
    assert len(table) == 8
    attacked = table[table.adversarial & table.learnable].attacked_accuracy.mean()
    assert f"-> {attacked:.3f}" in capsys.readouterr().out
    assert figures(tmp_path) == {"gain", "clean", "attacked", "shapes", "layers", "collapse"}


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("cnn", "cifar-10-binary.tar.gz"),
        ("cnn --data nowhere", "does not exist"),
        ("compare --data digit", "one of digits"),
        ("compare iris --activations glue", "gelu"),
        ("robustness --epsilon 8", "at most 1"),
    ],
)
def test_a_mistake_gets_one_line_and_writes_nothing(tmp_path, monkeypatch, capsys, command, cause):
    monkeypatch.chdir(tmp_path)
    assert main(command.split()) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert not list(tmp_path.iterdir())


def test_a_repeated_option_adds_to_the_earlier_one(tmp_path, monkeypatch):
    pd.DataFrame(np.eye(5), columns=["a", "b", "c", "site", "y"]).to_csv(
        tmp_path / "t.csv", index=False
    )
    given = {}
    monkeypatch.setattr("fastact.studies.compare", lambda **keywords: given.update(keywords))
    options = "--target y --drop a --drop b Site --groups site --hidden 8 --hidden 4"
    options += " --activations relu --activations elu,tanh"
    assert main(["compare", str(tmp_path / "t.csv"), *options.split()]) == 0
    assert list(given["X"]) == ["c", "site", "y"]
    assert (given["hidden"], given["activations"]) == ([8, 4], ["relu", "elu", "tanh"])


def test_a_misplaced_file_is_named(tmp_path, capsys):
    assert main(["compare", "--drop", "year", "penguins.csv", "--target", "species"]) == 1
    assert "name the file first" in capsys.readouterr().err
    (tmp_path / "results.csv").touch()
    assert main(["compare", "iris", "--out", str(tmp_path / "results.csv")]) == 1
    assert "--out must name a folder" in capsys.readouterr().err
