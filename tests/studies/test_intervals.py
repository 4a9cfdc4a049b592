import math

import pytest
from scipy import stats

from fastact.studies.intervals import mean_interval, share_interval

SCORES = [0.9, 0.93, 0.91, 0.97]


def test_the_plain_interval_is_students():
    assert mean_interval(SCORES)[1:] == pytest.approx(
        stats.ttest_1samp(SCORES, 0).confidence_interval()
    )


def test_overlapping_splits_widen_it():
    plain, wide = mean_interval(SCORES), mean_interval(SCORES, test_to_train=0.75)
    assert wide.high - wide.low == pytest.approx(2 * (plain.high - plain.low))


def test_one_sample_gives_no_bounds_and_no_verdict():
    interval = mean_interval([0.5])
    assert math.isnan(interval.low)
    assert not interval.excludes_zero
    assert f"{interval:.2f}" == "0.50"


def test_wilsons_bounds_solve_the_score_equation():
    interval = share_interval(7, 20)
    for bound in interval[1:]:
        assert abs(0.35 - bound) / math.sqrt(bound * (1 - bound) / 20) == pytest.approx(1.959964)
    assert f"{interval:.2f}" == "0.35 [0.18, 0.57]"


def test_a_huge_bound_is_written_briefly():
    assert f"{mean_interval([-2e30, 0]):+z.2f}" == "-1.000e+30 [-1.371e+31, +1.171e+31]"
