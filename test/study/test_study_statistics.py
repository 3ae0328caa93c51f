from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats

from zmptrack_ros.evaluation.results import Result
from zmptrack_ros.evaluation.store import Trial


def result(values, first_seed=0):
    trials = [Trial(seed, SimpleNamespace(x=value), 1.0, "") for seed, value in enumerate(values, first_seed)]
    return Result("", "", None, trials)


@pytest.mark.parametrize(("count", "interval"), [(0, (0, 0.1135)), (21, (0.5212, 0.8334)), (30, (0.8865, 1))])
def test_wilson_intervals_of_thirty_trials(count, interval):
    assert result([trial < count for trial in range(30)]).wilson("x") == pytest.approx(interval, abs=1e-4)


def test_the_deviation_is_the_samples():
    assert result([1.0, 3.0]).spread("x") == pytest.approx((2, 2**0.5))
    assert np.isnan(result([1.0]).spread("x")[1])


def test_differences_pair_trials_by_seed():
    first, second = np.random.default_rng(0).normal(size=(2, 10))
    mean, half = result(first[3:], first_seed=3).change(result(second[:8]), "x")
    assert (mean - half, mean + half) == pytest.approx(stats.ttest_rel(first[3:8], second[3:8]).confidence_interval())
