import timeit
from functools import partial

import numpy as np
import pytest

from fastact.speed import timing


class Clock:
    """Time that passes only when a contender says so."""

    def __init__(self):
        self.now, self.log = 0.0, []

    def spend(self, name, seconds):
        self.now += seconds
        if self.log[-1:] != [name]:
            self.log.append(name)


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr(timeit, "Timer", partial(timeit.Timer, timer=lambda: clock.now))
    return clock


def test_contenders_alternate_and_setups_are_not_timed(clock):
    calls = {"a": partial(clock.spend, "a", 0.001), "b": partial(clock.spend, "b", 0.003)}
    times = timing.best_times(calls, 0.1, {"b": partial(clock.spend, "b", 5)})
    assert times == pytest.approx({"a": 0.001, "b": 0.003})
    assert clock.log == ["a", "b"] * (1 + timing.ROUNDS)


def test_a_slow_contender_stops_early_and_keeps_its_best_round(clock):
    durations = iter([9, 3, 1, 2])
    times = timing.best_times({"slow": lambda: clock.spend("slow", next(durations))}, 0.1)
    assert times == {"slow": 1}


def test_agreement_allows_rounding_and_equal_infinities():
    expected = np.array([1, -np.inf, 1e-9], np.float32)
    timing.check_agreement("peer", (expected + 1e-6,), (expected,))


@pytest.mark.parametrize(
    ("result", "message"),
    [
        (np.array([1e-5, 2.1e-5], np.float32), "peer disagrees"),
        (np.array([1e-5, np.nan], np.float32), "peer disagrees"),
        (np.array([1e-5, 2e-5]), "peer gives float64"),
        (np.array([[1e-5, 2e-5]], np.float32), r"peer gives float32 \(1, 2\)"),
    ],
)
def test_disagreement_is_an_error(result, message):
    with pytest.raises(ValueError, match=message):
        timing.check_agreement("peer", result, np.array([1e-5, 2e-5], np.float32))
