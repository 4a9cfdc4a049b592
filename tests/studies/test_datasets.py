import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from fastact.studies.datasets import BUILT_IN, as_samples, load
from fastact.studies.splits import cross_validation, hold_out, shuffled_order

X = np.random.default_rng(0).normal(size=(150, 2))
LABELS = np.arange(150) % 3
NAMES = np.array(["ant", "bee", "cat"])[LABELS]


@pytest.mark.parametrize("name", BUILT_IN)
def test_built_in_tasks(name):
    expected = "regression" if name == "diabetes" else "classification"
    assert as_samples(*load(name)).task == expected


@pytest.mark.parametrize(
    "y",
    [
        LABELS.tolist(),
        LABELS * 10.0 - 1,
        LABELS[:, np.newaxis],
        np.eye(3)[LABELS],
        NAMES,
        NAMES.astype(bytes),
        pd.Series(NAMES),
        pd.DataFrame({"kind": NAMES}),
        pd.Series(LABELS + 0.5, dtype="category"),
        pd.Series(LABELS, dtype="Int64"),
    ],
)
def test_labels_in_any_form_are_the_same_classes(y):
    samples = as_samples(X, y)
    assert samples.task == "classification"
    np.testing.assert_array_equal(samples.targets, LABELS)


def test_whole_numbers_are_classes_only_if_they_look_like_them():
    assert as_samples(X, np.arange(150) % 26).task == "classification"
    assert as_samples(X, np.arange(150) % 26 + 18).task == "regression"
    assert as_samples(X, np.arange(150)).task == "regression"
    assert as_samples(X, X).targets.shape == (150, 2)
    assert as_samples(X, LABELS, "regression").targets.shape == (150, 1)


def test_a_frame_of_mixed_numeric_types_is_read():
    frame = pd.DataFrame({"a": X[:, 0], "b": pd.array(LABELS, "Int64"), "c": LABELS > 0})
    expected = np.column_stack([X[:, 0], LABELS, LABELS > 0])
    np.testing.assert_array_equal(as_samples(frame, LABELS).features, expected)


@pytest.mark.parametrize(
    ("features", "y", "cause"),
    [
        (pd.DataFrame({"age": [*range(149), "old"]}), LABELS, "'age' looks like.*row 149"),
        (np.where(X[4, 1] == X, np.inf, X), LABELS, r"row 4 of column 'X\[1\]' is inf"),
        (pd.DataFrame({"id": range(150)}), LABELS, "no column to learn from; 'id'"),
        (pd.DataFrame({"a": LABELS}), "b", "no column is called 'b'. The columns are 'a'"),
        (X * 1j, LABELS, "complex"),
        (X[:0], LABELS[:0], "row per sample"),
        (sparse.csr_array(X), LABELS, "toarray"),
        (X, LABELS[1:], "150 samples, but y"),
        (X, np.full(150, np.nan), "missing in every row"),
        (X, np.ones(150), "the same for every sample"),
        (X, np.arange(150).astype(str), "150 classes"),
    ],
)
def test_bad_data_is_named(features, y, cause):
    with pytest.raises(ValueError, match=cause):
        as_samples(features, y)


def test_files_are_read_or_their_fault_is_named(tmp_path):
    path = tmp_path / "data.npz"
    with pytest.raises(FileNotFoundError, match="digits"):
        load(path)
    np.savez_compressed(path, X=X, y=NAMES)
    np.testing.assert_equal(load(path), (X, NAMES))
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(ValueError, match="truncated"):
        load(path)
    np.savez(path, X, NAMES)
    with pytest.raises(ValueError, match=r"arr_0.*not X and y"):
        load(path)
    np.savez(path, X=X, y=NAMES.astype(object))
    with pytest.raises(ValueError, match="to_csv"):
        load(path)


@settings(max_examples=30, deadline=None, derandomize=True)
@given(counts=st.lists(st.integers(2, 30), min_size=2, max_size=5), folds=st.integers(2, 6))
def test_folds_partition_the_rows_and_balance_the_classes(counts, folds):
    y = np.repeat(range(len(counts)), counts)
    order = shuffled_order(as_samples(y, y), np.random.default_rng(0))
    splits = [hold_out(order, folds, fold) for fold in range(folds)]
    assert sorted(np.concatenate([held for _, held in splits])) == list(range(len(y)))
    for kept, held in splits:
        assert sorted([*kept, *held]) == list(range(len(y)))
        assert (
            np.abs(np.bincount(y[held], minlength=len(counts)) - np.divide(counts, folds)).max() < 1
        )


def test_masked_entries_are_not_taken_for_data():
    masked = as_samples(np.ma.masked_greater(X, 1), np.ma.masked_equal(LABELS, 2))
    np.testing.assert_array_equal(masked.features, np.where(X > 1, np.nan, X)[LABELS < 2])


def test_sparse_targets_are_named():
    with pytest.raises(ValueError, match="y is sparse"):
        as_samples(X, sparse.csr_array(np.eye(3)[LABELS]))


@pytest.mark.parametrize(
    "y",
    [
        np.where(LABELS == 2, np.nan, LABELS),
        np.where(LABELS == 2, "nan", NAMES),
        np.where(LABELS == 2, " ", NAMES).astype(bytes),
        [np.nan if name == "cat" else str(name) for name in NAMES],
        [None if label == 2 else label for label in LABELS],
        pd.Series(NAMES).where(LABELS < 2),
        pd.Series(np.where(LABELS == 2, "nan", NAMES), dtype="category"),
        pd.Series(LABELS, dtype="Int64").where(LABELS < 2),
        pd.Series(LABELS == 1, dtype="boolean").where(LABELS < 2),
        np.array([[1, 0], [0, 1], [np.nan, np.nan]])[LABELS],
    ],
)
def test_rows_without_a_target_are_dropped_and_counted(y):
    samples = as_samples(X, y)
    np.testing.assert_array_equal(samples.targets, LABELS[LABELS < 2])
    np.testing.assert_array_equal(samples.features, X[LABELS < 2])
    assert samples.description[:2] == (100, 50)


def test_it_says_what_it_took_the_target_for():
    counts = np.arange(150) % 16
    assert "16 classes" in as_samples(X, counts).description.target
    assert "--task regression" in as_samples(X, counts).description.target
    assert "a quantity, from 0 to 15" in as_samples(X, counts, "regression").description.target
    assert as_samples(X, np.where(LABELS, "None", "Na")).classes == ("Na", "None")


def test_one_word_typed_in_two_ways_is_one_class_or_is_pointed_out():
    same = np.array(["caf\xe9 noir", "cafe\u0301\xa0noir", "tea"])[LABELS]
    assert as_samples(X, same).classes == ("café noir", "tea")
    alike = np.array(["Tea", "tea.", "milk"])[LABELS]
    told = as_samples(alike, alike).description
    assert "'Tea' and 'tea.' count as different" in told.target
    assert "'Tea' and 'tea.' count as different" in told.columns[0].note


def test_each_kind_of_column_is_told_apart():
    rows = np.arange(150)
    frame = pd.DataFrame(
        {
            "written": [f" {value}" if row else "-" for row, value in enumerate(X[:, 0])],
            "city": NAMES,
            "zip": pd.Categorical(rows % 50),
            "name": [f"P{row}" for row in rows],
            "PassengerId": rows,
            "price_index": rows,
            "Unnamed: 0": rows,
            "day": pd.date_range("2024-01-01", periods=150),
            "when": [f"{1 + row % 9}/2/2024" for row in rows],
            "blank": None,
        }
    )
    samples = as_samples(frame, LABELS)
    used = {it.name: it.read_as for it in samples.description.columns if it.read_as != "left out"}
    assert list(used) == ["written", "city", "zip", "price_index"]
    assert list(used.values()) == ["numbers", "categories", "categories", "numbers"]
    np.testing.assert_allclose(samples.features[:, 0], [np.nan, *X[1:, 0]])
    assert samples.prepared(rows)[0].shape == (150, 2 + 1 + 3 + 32)


def test_held_out_rows_do_not_shape_their_preparation():
    frame = pd.DataFrame({"x": [0, 2, 2, 4, np.nan, 1e6], "kind": [*"abab", "a", "new"]})
    samples = as_samples(frame, [0, 1] * 3)
    _, held = samples.prepared(np.arange(4), np.array([4, 5]))
    np.testing.assert_allclose(held, [[0, 1, 0], [(1e6 - 2) / 2**0.5, 0, 0]], rtol=1e-6)


def test_any_damage_to_an_archive_is_named(tmp_path):
    path = tmp_path / "data.npz"
    np.savez_compressed(path, X=X[:2], y=LABELS[:2])
    whole = path.read_bytes()
    for index in range(0, len(whole), 2):
        path.write_bytes(whole[:index] + bytes([whole[index] ^ 0x41]) + whole[index + 1 :])
        try:
            outcome = load(path)[1].tolist() == [0, 1]
        except ValueError as error:
            outcome = "data.npz" in str(error)
        assert outcome
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("X.npy", b"\x93NUMPY\x01\x00\x04\x00{'a(")
    with pytest.raises(ValueError, match="damaged"):
        load(path)


@settings(max_examples=20, deadline=None, derandomize=True)
@given(seed=st.integers(0, 999), folds=st.integers(2, 5))
def test_groups_stay_together_and_the_past_predicts_the_future(seed, folds):
    units = np.random.default_rng(seed).integers(0, 30, 150)
    days = (np.datetime64("2024-01-15") + units).astype(str)
    grouped, timed = as_samples(X, LABELS, groups=days), as_samples(X, LABELS, time_order=days)
    tested = []
    for fold in range(folds):
        parts = cross_validation(grouped, folds, seed, fold)
        assert sorted(np.concatenate(parts)) == list(range(150))
        assert sum(len(set(units[rows])) for rows in parts) == len(set(units))
        tested += parts.test.tolist()
        first, second, third = (units[rows] for rows in cross_validation(timed, folds, seed, fold))
        assert first.max() < second.min() <= second.max() < third.min()
    assert sorted(tested) == list(range(150))
    assert third.max() == units.max()


def test_a_target_that_is_still_in_the_table_is_no_input():
    frame = pd.DataFrame({"a": X[:, 0], "kind": NAMES, "size": X[:, 1]})
    for y, inputs in [(frame.kind, 2), (frame[["a", "size"]], 1), (-frame.a, 3)]:
        assert as_samples(frame, y).features.shape == (150, inputs)
    assert "kind  left out (it is the target)" in str(
        as_samples(frame, frame.kind).description.lines()
    )


def test_true_and_false_keep_their_names():
    samples = as_samples(X, LABELS > 0)
    assert samples.classes == ("False", "True")
    assert (samples.targets == (LABELS > 0)).all()


def test_a_wild_held_out_value_stays_finite():
    samples = as_samples(np.vstack([X[1:], [1e60, 0]]), LABELS)
    _, held_out = samples.prepared(np.arange(149), np.array([149]))
    assert held_out[0, 0] == 1e6


def test_pandas_categories_keep_their_meaning():
    seasons = pd.Categorical.from_codes(LABELS, ["spring", "autumn", "winter"], ordered=True)
    samples = as_samples({"a": X[:, 0]}, pd.cut(X[:, 1], [-9, 0, 9]), time_order=seasons)
    assert samples.classes == ("(-9, 0]", "(0, 9]")
    assert (samples.targets == (X[:, 1] > 0)).all()
    assert (samples.times == LABELS).all()
    with pytest.raises(ValueError, match="read_csv"):
        as_samples("penguins.csv", "species")
