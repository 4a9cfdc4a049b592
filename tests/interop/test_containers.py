"""Element-wise and gated forms keep what pandas, xarray, Dask and NumPy's subclasses carry."""

import pickle

import dask
import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pytest
import xarray as xr
from distributed import Client, LocalCluster

import fastact as fa
from tests.ulp import assert_same_bits


def each_form(f):
    """Every form that returns arrays, as a function of two containers."""
    if f.kind == "gated":
        return [f, lambda a, b: f.backward(a, b, b)[0], lambda a, b: f.backward(a, b, b)[1]]
    if f.kind == "loss":
        return [f, lambda a, b: f.backward(a, b, b), lambda a, b: f.with_grad(a, b)[1]]
    forms = [lambda a, b: f(a), lambda a, b: f.derivative(a), f.backward]
    return [*forms, f.backward_from_output] if hasattr(f, "backward_from_output") else forms


ACTIVATIONS = [f for f in fa.catalog.values() if f.kind != "rowwise"]
ACTIVATIONS.append(fa.hard_tanh.with_params(lower=-0.25))


@pytest.fixture(params=ACTIVATIONS, ids=repr)
def forms(request):
    return each_form(request.param)


@pytest.fixture
def pair(rng):
    return rng.normal(0, 2, (2, 4, 3)).astype(np.float32)


def test_pandas_keeps_labels(forms, pair):
    def frame(values):
        return pd.DataFrame(values, list("wxyz"), list("abc"))

    a, b = map(frame, pair)
    for form in forms:
        expected = frame(form(*pair))
        pd.testing.assert_frame_equal(form(a, b), expected, check_exact=True)
        pd.testing.assert_series_equal(form(a["b"], b["b"]), expected["b"], check_exact=True)


def test_pandas_aligns_by_label():
    x, dy = pd.Series([1.0, -1.0], ["a", "b"]), pd.Series([10.0, 20.0], ["b", "a"])
    assert fa.leaky_relu.backward(x, dy, 0.5).to_dict() == {"a": 20, "b": 5}


def test_pandas_integers_and_missing_values():
    assert fa.absolute(pd.Series([-1, 2])).dtype == np.float64
    result = fa.relu(pd.Series([-1.5, None, 2.5], dtype="Float32"))
    pd.testing.assert_series_equal(result, pd.Series([0, None, 2.5], dtype="Float32"))


def test_nullable_tables_keep_their_missing_values(forms, pair):
    a, b = (
        pd.DataFrame(values.astype(float), columns=list("aab"), dtype="Float64") for values in pair
    )
    a.iloc[1, 2] = pd.NA
    for form in forms:
        expected = pd.DataFrame(form(*pair.astype(float)), columns=list("aab"), dtype="Float64")
        expected.iloc[1, 2] = pd.NA
        pd.testing.assert_frame_equal(form(a, b), expected, check_exact=True)


def test_nullable_tables_align_and_take_a_parameter_for_each_column():
    x = pd.DataFrame({"a": [-1, None], "b": [-2, 3]}, dtype="Int64")
    dx = fa.prelu.backward(x, x.iloc[::-1, ::-1], [0.5, 0.25])
    expected = pd.DataFrame({"a": [-0.5, None], "b": [-0.5, 3]}, dtype="Float64")
    pd.testing.assert_frame_equal(dx, expected)


@pytest.mark.parametrize("kind", [pl.Int8, pl.UInt16, pl.Int64, pl.Boolean], ids=str)
def test_polars_integers_become_float64(kind):
    y = fa.sigmoid(pl.Series([0, None, 1]).cast(kind))
    assert (y.dtype, y.to_list()) == (pl.Float64, [0.5, None, fa.sigmoid(1.0)])


def test_dask_tables_stay_lazy(pair):
    a, b = (dd.from_pandas(pd.DataFrame(values), 2) for values in pair)
    with dask.config.set(scheduler=refuse_to_compute):
        lazy = fa.elu(a, 0.3), *fa.swiglu.backward(a, b, b)
    expected = fa.elu(pair[0], 0.3), *fa.swiglu.backward(*pair, pair[1])
    assert_same_bits(np.array(dask.compute(*lazy, scheduler="synchronous")), np.array(expected))


def test_xarray_keeps_dimensions_and_aligns_them(forms, pair):
    def labelled(values):
        return xr.DataArray(values, {"time": [1, 2, 4, 8], "unit": list("abc")})

    a, b = map(labelled, pair)
    for form in forms:
        result = form(a, b.T)
        xr.testing.assert_identical(result, labelled(form(*pair)))
        assert result.dtype == np.float32


def test_xarray_parameters_and_datasets(pair):
    x = xr.DataArray(pair[0], dims=("channel", "time"))
    alpha = xr.DataArray([0.1, 0.2, 0.3, 0.4], dims="channel")
    assert_same_bits(fa.prelu(x, alpha).values, fa.prelu(pair[0], alpha.values[:, None]))
    assert_same_bits(fa.gelu(xr.Dataset({"x": x}))["x"].values, fa.gelu(pair[0]))


def refuse_to_compute(*args, **keywords):
    raise AssertionError("a Dask array was computed")


def test_dask_stays_lazy(forms, pair):
    a, b = (da.from_array(values, chunks=2) for values in pair)
    for form in forms:
        with dask.config.set(scheduler=refuse_to_compute):
            lazy = form(a, b)
        assert (lazy.chunks, lazy.dtype) == (a.chunks, np.float32)
        assert_same_bits(lazy.compute(scheduler="synchronous"), form(*pair))


def test_dask_parameters_stay_lazy_too(pair):
    x, alpha = da.from_array(pair[0], chunks=2), da.from_array(pair[1], chunks=2)
    with dask.config.set(scheduler=refuse_to_compute):
        lazy = fa.elu(x, alpha), fa.celu(x, 0.5), fa.celu(xr.DataArray(x), 0.5).data
    expected = fa.elu(*pair), fa.celu(pair[0], 0.5), fa.celu(pair[0], 0.5)
    assert_same_bits(np.array(dask.compute(*lazy, scheduler="synchronous")), np.array(expected))


def test_dask_workers_in_another_process(pair):
    a, b = (da.from_array(values, chunks=2) for values in pair)
    bound = fa.elu.with_params(alpha=0.3)
    forms = [form for f in (fa.absolute, fa.tanh, bound, fa.swiglu) for form in each_form(f)]
    loopback = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    loopback["scheduler_kwargs"] = {"dashboard_address": "127.0.0.1:0", "dashboard": False}
    with LocalCluster(n_workers=1, **loopback) as cluster, Client(cluster) as client:
        results = dask.compute(*[form(a, b) for form in forms])
        sent_whole = client.submit(bound.derivative, pair[0]).result()
    assert_same_bits(np.array(results), np.array([form(*pair) for form in forms]))
    assert_same_bits(sent_whole, bound.derivative(pair[0]))


def test_masked_arrays_keep_their_masks(forms, pair):
    hidden = pair[0] > 1
    assert hidden.any()
    for form in forms:
        result = form(np.ma.array(pair[0], mask=hidden), pair[1])
        assert np.array_equal(result.mask, hidden)
        assert_same_bits(result.compressed(), form(*pair)[~hidden])


def test_the_masks_of_two_operands_are_joined():
    x, dy = np.ma.array([1.0, 2, 3], mask=[1, 0, 0]), np.ma.array([4.0, 5, 6], mask=[0, 1, 0])
    assert fa.relu.backward(x, dy).tolist() == [None, None, 6]
    assert fa.reglu(x, dy).tolist() == [None, None, 18]


def test_memory_mapped_input(forms, pair, tmp_path):
    np.save(tmp_path / "pair.npy", pair)
    mapped = np.load(tmp_path / "pair.npy", mmap_mode="r")
    for form in forms:
        result = form(*mapped)
        assert type(result) is type(np.tanh(mapped))
        assert_same_bits(result, form(*pair))


def test_a_memory_mapped_file_is_changed_in_place(rng, tmp_path):
    x, path = rng.normal(size=(300, 400)), tmp_path / "x.npy"
    np.save(path, x)
    mapped = np.load(path, mmap_mode="r+")
    assert fa.gelu(mapped, out=mapped) is mapped
    fa.swiglu(mapped[:, :200], mapped[:, 200:], out=mapped[:, :200])
    mapped.flush()
    expected = fa.gelu(x)
    expected[:, :200] = fa.swiglu(expected[:, :200], expected[:, 200:])
    assert_same_bits(np.load(path), expected)

    read_only = np.load(path, mmap_mode="r")
    with pytest.raises(ValueError, match=r"gelu.*read-only"):
        fa.gelu(x, out=read_only)


@pytest.mark.parametrize("dtype", ["boolean", "bool[pyarrow]"])
def test_a_nullable_mask_keeps_entries_and_is_not_added(dtype):
    x = pd.DataFrame([[1.0, 1, 5], [2, 9, 2]])
    keep = (x < 3).astype(dtype)
    assert fa.softmax(x, mask=keep).to_numpy().tolist() == [[0.5, 0.5, 0], [0.5, 0, 0.5]]
    with pytest.raises(TypeError, match="astype"):
        fa.softmax(x, mask=keep.astype("Int64"))
    keep.iloc[0, 0] = None
    for mask in (keep, keep.iloc[0]):
        with pytest.raises(ValueError, match="mask has missing values"):
            fa.softmax(x, mask=mask)
    with pytest.raises(ValueError, match="labels has missing values"):
        fa.softmax_cross_entropy(x, pd.Series([0, None], dtype="Int64"))


def test_mixed_columns_take_the_keywords_of_a_ufunc():
    x = pd.DataFrame({"a": [-4, 2], "b": pd.array([None, -8], "Float32")})
    narrow = fa.prelu(x, dtype=np.float32)
    pd.testing.assert_frame_equal(narrow, fa.prelu(x).astype({"a": np.float32}))
    out = np.zeros((2, 2))
    fa.prelu(x, out=out, where=np.eye(2, dtype=bool))
    assert out.tolist() == [[-1, 0], [0, -2]]
    with pytest.raises(ValueError, match=r"prelu: .* x \(2, 2\), alpha \(3,\)"):
        fa.prelu(x, [1, 2, 3])


def test_a_series_gives_each_column_its_parameter():
    x, alpha = pd.DataFrame({"a": [-1.0, 1], "b": [-1.0, -2]}), pd.Series({"b": 3, "a": 2})
    pd.testing.assert_frame_equal(fa.prelu(x, alpha), x.where(x > 0, x * alpha))
    with pytest.raises(ValueError, match="index of alpha must be the DataFrame's columns"):
        fa.prelu(x, x.a)


def test_a_polars_expression_takes_parameters():
    x = pl.DataFrame({"a": [-4.0, 2]})
    assert x.select(fa.prelu(pl.col("a"), 0.5))["a"].to_list() == [-2, 2]
    with pytest.raises(ValueError, match="alpha must"):
        fa.celu(pl.col("a"), 0)


def test_a_lazy_call_is_judged_as_any_other():
    x = da.from_array(np.array([[-4.0, 2]]), chunks=1)
    assert_same_bits(fa.prelu(x, dtype=np.float32).compute(), np.float32([[-1, 2]]))
    assert fa.prelu.backward(x, pd.DataFrame([[4, 5]])).compute().tolist() == [[1, 5]]
    with pytest.raises(ValueError, match="alpha must"):
        fa.celu(x, 0 * x, dtype=np.float32).compute()
    with pytest.raises(ValueError, match=r"prelu: .* x \(1, 2\), alpha \(3,\)"):
        fa.prelu(x, [1, 2, 3])


def test_a_masked_parameter_cannot_be_bound():
    with pytest.raises(TypeError, match="mask of alpha"):
        fa.elu.with_params(np.ma.masked)


def test_a_method_that_went_to_a_worker_equals_the_original():
    slope = fa.elu.with_params(2).derivative
    assert pickle.loads(pickle.dumps(slope)) in {slope}
    assert slope not in (fa.elu.derivative, slope.__self__.backward)


@pytest.mark.parametrize("partitions", [1, 3])
def test_dask_tables_are_paired_by_label_whatever_their_partitions(partitions):
    x = pd.DataFrame({"a": [-1.0, 2, -3, 4]})
    lazy = [dd.from_pandas(x, 2), dd.from_pandas(x, partitions), dd.from_pandas(x[1:], 2)]
    result = fa.prelu.backward(*lazy).compute(scheduler="sync")
    np.testing.assert_array_equal(result.a, [np.nan, 2, 9, 4])
    with pytest.raises(TypeError, match="x is a Dask DataFrame, so dy must be one too"):
        fa.relu.backward(lazy[0], x)
    with pytest.raises(ValueError, match="partitioned differently"):
        fa.relu.backward(lazy[0], lazy[1].clear_divisions())


def test_the_columns_of_one_dask_table_keep_their_order():
    table = pd.DataFrame({"a": [4.0, 3, 2, 1], "b": [1.0, 2, 3, 5]}, [1, 0, 1, 0])
    lazy = dd.from_pandas(table, 2, sort=False)
    assert fa.reglu(lazy.a, lazy.b).compute(scheduler="sync").tolist() == [4, 6, 6, 5]


def test_weights_with_more_axes_widen_a_container():
    x, b = np.log([1.0, 2, 4]), np.array([[1.0, 1, 1], [0, 1, 2]])
    expected = np.log([7, 10])
    for pair in [(da.from_array(x, 2), b), (x, da.from_array(b, 1))]:
        np.testing.assert_allclose(fa.logsumexp(pair[0], -1, b=pair[1]).compute(), expected)
    weights = xr.DataArray(b, {"mix": ["p", "q"]}, ("mix", "part"))
    result = fa.logsumexp(xr.DataArray(x, dims="part"), "part", b=weights.T)
    xr.testing.assert_allclose(result, xr.DataArray(expected, {"mix": ["p", "q"]}))
    gradient = fa.logsumexp.backward(da.from_array(np.stack([x, x])), [7, 10], -1, b=b)
    np.testing.assert_allclose(gradient.compute(), [[1, 2, 4], [0, 2, 8]])
