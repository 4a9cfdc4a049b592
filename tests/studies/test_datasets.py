import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from fastact.studies.datasets import BUILT_IN, as_samples, hold_out, load, shuffled_order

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
        (pd.DataFrame({"a": X[:, 0], "city": NAMES}), LABELS, "row 0 of column 'city' is 'ant'"),
        (
            pd.DataFrame({"age": pd.array([1] * 149 + [None], "Int64")}),
            LABELS,
            "row 149 of .*'age'",
        ),
        (np.where(X[4, 1] == X, np.inf, X), LABELS, "row 4 of column 1 is inf"),
        (X * 1j, LABELS, "complex"),
        (X[:0], LABELS[:0], "row per sample"),
        (sparse.csr_array(X), LABELS, "toarray"),
        (X, LABELS[1:], "150 samples, but y"),
        (X, np.where(LABELS == 2, np.nan, LABELS), "y must hold finite numbers, but row 2"),
        (X, pd.Series([*NAMES[1:], None]), "row 149"),
        (X, pd.Series([None, *NAMES[1:]]), "row 0"),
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
    with pytest.raises(ValueError, match="dtype=str"):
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
    assert np.array_equal(as_samples(np.ma.array(X), LABELS).features, X)
    with pytest.raises(ValueError, match="X has masked entries"):
        as_samples(np.ma.masked_greater(X, 1), LABELS)
    with pytest.raises(ValueError, match="y has masked entries"):
        as_samples(X, np.ma.masked_equal(LABELS, 2))


def test_sparse_targets_are_named():
    with pytest.raises(ValueError, match="y is sparse"):
        as_samples(X, sparse.csr_array(np.eye(3)[LABELS]))
