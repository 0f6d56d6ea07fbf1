import numpy as np
from hypothesis import example, given, settings
from hypothesis import strategies as st

from protlens.selection import ifs


def measuring(function):
    return lambda counts: {c: dict.fromkeys(ifs.METRICS, function(c)) for c in counts}


def test_picks_prefer_fewer_features():
    curve = measuring({1: 0.3, 2: 0.49, 3: 0.5, 4: 0.5}.get)([4, 3, 2, 1])
    assert ifs.optimum(curve, "accuracy") == 3
    assert ifs.efficient(curve, "accuracy", 0.02) == 2
    assert ifs.efficient(curve, "accuracy", 0) == 3


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.integers(1, 800), st.integers(1, 800))
@example(243, 215)  # a better optimum, found late, raises the floor past a coarse point
def test_the_search_comes_near_the_picks_of_every_prefix_in_few_points(total, peak):
    measure = measuring(lambda count: -0.02 * np.log(count / peak) ** 2)
    whole, found = measure(range(1, total + 1)), ifs.explore(measure, total, 0.015)
    assert len(found) <= 18
    for pick in (ifs.optimum, lambda *a: ifs.efficient(*a, 0.015)):
        assert abs(np.log(pick(found, "accuracy") / pick(whole, "accuracy"))) < 0.2


def test_an_efficient_pick_that_is_not_confirmed_gives_way_to_a_longer_one():
    estimates = measuring({1: 0.1, 10: 0.49, 20: 0.49, 40: 0.49, 80: 0.5}.get)([1, 10, 20, 40, 80])
    confirmed = ifs.confirm(measuring({10: 0.45, 20: 0.51, 80: 0.52}.get), estimates, 0.015)
    assert sorted(confirmed) == [10, 20, 80]
    assert ifs.efficient(confirmed, "accuracy", 0.015) == 20
