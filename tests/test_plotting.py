import numpy as np
import pytest

import fastact as fa
from fastact import plotting


@pytest.mark.parametrize("name", fa.catalog)
def test_the_slope_drawn_is_that_of_the_value_drawn(name):
    # The points lie clear of every kink.
    x, step = np.linspace(-3.87, 3.91, 12), 1e-6
    above, below = (plotting.curves(fa.catalog[name], x + offset)[1] for offset in (step, -step))
    slopes = plotting.curves(fa.catalog[name], x)[2]
    np.testing.assert_allclose(slopes, (above - below) / (2 * step), rtol=1e-6, atol=1e-8)


def test_lines_break_at_jumps_and_not_at_kinks():
    absolute, exponential = plotting.plot(["absolute", fa.exponential], (-9, 9)).axes
    gaps = {
        (axes.get_title(), line.get_label()): np.isnan(line.get_ydata()).sum()
        for axes in (absolute, exponential)
        for line in axes.get_legend_handles_labels()[0]
    }
    assert gaps.pop(("absolute", "derivative")) == 1
    assert list(gaps.values()) == [0] * 5


@pytest.mark.parametrize(("low", "high"), [(1, 0), (0, np.inf), (np.nan, 1)])
def test_a_range_without_meaning_is_an_error(low, high):
    with pytest.raises(ValueError, match="range must be finite and rise"):
        plotting.plot(["relu"], (low, high))


def test_a_ceiling_is_in_view():
    assert [axes.get_xlim() for axes in plotting.plot(["relu6", "tanh"]).axes] == [(-4, 8), (-4, 4)]


def test_draws_whatever_nn_takes():
    figure = plotting.plot(["elu(alpha=0.3)", "relu+tanh", "cube=x**3"])
    assert [axes.get_title() for axes in figure.axes] == ["elu(alpha=0.3)", "relu+tanh", "cube"]
    elu, mixture, cube = (axes.get_legend_handles_labels()[0] for axes in figure.axes)
    x = elu[0].get_xdata()
    np.testing.assert_allclose(elu[0].get_ydata(), np.where(x > 0, x, 0.3 * np.expm1(x)))
    np.testing.assert_allclose(mixture[0].get_ydata(), (np.maximum(x, 0) + np.tanh(x)) / 2)
    np.testing.assert_allclose(cube[2].get_ydata(), 6 * x)


def test_a_pole_does_not_flatten_the_function():
    (axes,) = plotting.plot(["root=sqrt(abs(x))"]).axes
    assert np.ptp(axes.get_ylim()) < 10
