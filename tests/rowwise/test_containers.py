"""pandas and xarray keep their labels, and Dask stays lazy."""

import dask
import dask.array as da
import numpy as np
import pandas as pd
import pytest
import xarray as xr

import fastact as fa
from tests.rowwise.forms import FORMS, assert_close

forms = pytest.mark.parametrize("form", FORMS, ids=str)
axes = pytest.mark.parametrize("axis", [0, -1])
ROWS, COLUMNS = list("abcdef"), [10, 20, 30, 40]
X = np.random.default_rng(0).normal(size=(6, 4)).astype(np.float32)
FRAME = pd.DataFrame(X, ROWS, COLUMNS)
LABELLED = xr.DataArray(X, {"row": ROWS, "column": COLUMNS}, name="scores", attrs={"unit": "nat"})


def never_computing():
    def refuse(*args, **keywords):
        raise AssertionError("computed too early")

    return dask.config.set(scheduler=refuse)


@forms
@axes
def test_pandas(form, axis, rng):
    _, *others = form.operands(X, axis, rng)
    for got, plain in zip(form([FRAME, *others], axis), form([X, *others], axis), strict=True):
        labels = FRAME.axes if plain.ndim == 2 else [FRAME.axes[axis + 1]]
        assert [list(index) for index in got.axes] == [list(index) for index in labels]
        assert_close([got.to_numpy()], [plain])


def test_series_keepdims_and_nullable_columns():
    column = FRAME[10]
    pd.testing.assert_series_equal(fa.softmax(column), np.exp(column) / np.exp(column).sum())
    pd.testing.assert_frame_equal(fa.softmax(FRAME, "index"), fa.softmax(FRAME, 0))
    assert fa.logsumexp(FRAME) == pytest.approx(fa.logsumexp(X))
    assert list(fa.logsumexp(FRAME, 1, keepdims=True).index) == ROWS
    table = pd.DataFrame({"a": pd.array([1, None]), "b": [True, False]})
    np.testing.assert_array_equal(fa.softmax(table), [[0.5, 0.5], [np.nan, np.nan]])


def test_operands_labelled_otherwise_are_refused():
    labels = pd.Series(np.arange(6) % 4, ROWS)
    assert list(fa.softmax_cross_entropy(FRAME, labels).index) == ROWS
    for call in (
        lambda: fa.softmax_cross_entropy(FRAME, labels[::-1]),
        lambda: fa.softmax.backward(FRAME, FRAME[COLUMNS[::-1]]),
        lambda: fa.softmax(LABELLED, mask=LABELLED[::-1] > 0),
        lambda: fa.softmax(LABELLED, mask=LABELLED.rename(row="other") > 0),
    ):
        with pytest.raises(ValueError, match="not labelled like"):
            call()


@forms
@axes
def test_xarray(form, axis, rng):
    _, *others = form.operands(X, axis, rng)
    dim = LABELLED.dims[axis]
    for got, plain in zip(form([LABELLED, *others], dim), form([X, *others], axis), strict=True):
        like = LABELLED if plain.ndim == 2 else LABELLED.sum(dim, keep_attrs=True)
        xr.testing.assert_identical(got, like.copy(data=plain))


def test_xarray_operands_line_up_by_dimension():
    keep = LABELLED.row != "b"
    got = fa.softmax.backward(LABELLED, LABELLED.T, "row", mask=keep)
    assert_close([got], [fa.softmax.backward(X, X, 0, mask=keep.values[:, None])])
    assert fa.logsumexp(LABELLED, ("row",), keepdims=True).sizes == {"row": 1, "column": 4}
    with pytest.raises(ValueError, match="softmax: axis 'time'"):
        fa.softmax(LABELLED, "time")


@forms
@axes
def test_dask(form, axis, rng):
    operands = form.operands(X, axis, rng)
    with never_computing():
        lazy = form([da.from_array(a, 3 - k) for k, a in enumerate(operands)], axis)
    expected = form(operands, axis)
    assert [(r.shape, r.dtype) for r in lazy] == [(r.shape, r.dtype) for r in expected]
    assert_close(dask.compute(*lazy, scheduler="sync"), expected)


def test_dask_with_masks_scalars_and_several_axes():
    x, keep = da.from_array(X, 2), X[0] > 0
    with never_computing():
        pairs = [
            (fa.softmax(x, scale=2, mask=keep), fa.softmax(X, scale=2, mask=keep)),
            (fa.softmax(X, 0, mask=x[:1] > 0), fa.softmax(X, 0, mask=keep)),
            (fa.logsumexp(x), fa.logsumexp(X)),
            (fa.logsumexp(x, 1, keepdims=True), fa.logsumexp(X, 1, keepdims=True)),
            (fa.logsumexp.backward(x, 0.5), fa.logsumexp.backward(X, 0.5)),
            (fa.softmax(LABELLED.chunk(2), "row").data, fa.softmax(X, 0)),
            (fa.softmax(x[x[:, 0] > 0]), fa.softmax(X[X[:, 0] > 0])),
        ]
    for lazy, expected in pairs:
        assert_close([lazy.compute(scheduler="sync")], [expected])


def test_dask_finds_mistakes_before_computing():
    x = da.from_array(X, 2)
    with never_computing():
        for error, call in [
            (TypeError, lambda: fa.softmax(x, mask=np.ones(4, int))),
            (TypeError, lambda: fa.softmax(x, out=np.empty_like(X))),
            (TypeError, lambda: fa.softmax(da.ma.masked_less(x, 0))),
            (ValueError, lambda: fa.softmax(x, 2)),
            (ValueError, lambda: fa.softmax.backward(x, x.T)),
            (ValueError, lambda: fa.glu(x[:, :3])),
        ]:
            with pytest.raises(error, match=r"softmax|glu"):
                call()


def test_glu_keeps_the_labels_of_the_first_half():
    y, dx = fa.glu(X), fa.glu.backward(X, fa.glu(X))
    pd.testing.assert_frame_equal(fa.glu(FRAME), pd.DataFrame(y, ROWS, COLUMNS[:2]))
    pd.testing.assert_frame_equal(
        fa.glu.backward(FRAME, fa.glu(FRAME)), pd.DataFrame(dx, ROWS, COLUMNS)
    )
    xr.testing.assert_identical(fa.glu(LABELLED, "column"), LABELLED[:, :2].copy(data=y))
    with never_computing():
        lazy = fa.glu(da.from_array(X, 3)), fa.glu.backward(da.from_array(X, 3), y)
    assert_close(dask.compute(*lazy, scheduler="sync"), [y, dx])


def test_a_memory_mapped_file_is_changed_in_place(tmp_path):
    np.save(tmp_path / "x.npy", X)
    mapped = np.load(tmp_path / "x.npy", mmap_mode="r+")
    assert fa.softmax(mapped, out=mapped) is mapped
    assert np.array_equal(np.load(tmp_path / "x.npy"), fa.softmax(X))
