import numpy as np
import pytest

from grader.replay.chance import is_beyond_luck


@pytest.mark.parametrize(("trials", "chance"), [(20, 0.5), (400, 0.002), (1000, 0.2)])
def test_fair_counts_are_rejected_less_than_once_in_ten_million(trials, chance):
    from scipy.stats import binom  # At the top, every worker would load it.

    counts, chances = np.arange(trials + 1), np.full(trials, chance)
    rejected = [is_beyond_luck(np.arange(trials) < count, chances) for count in counts]
    assert binom.pmf(counts[rejected], trials, chance).sum() < 1e-7


@pytest.mark.parametrize("count", [100, 300])
def test_half_as_many_or_half_as_many_again_is_rejected(count):
    assert is_beyond_luck(np.arange(1000) < count, np.full(1000, 0.2))
