import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from workbench.stats.sampling import allocate, draw_within


def test_allocation_follows_the_shares_until_a_stratum_runs_out():
    available = np.array([900, 90, 10])
    assert allocate(available, available.astype(float), 100).tolist() == [90, 9, 1]
    assert allocate(available, np.ones(3), 100).tolist() == [45, 45, 10]


@given(st.lists(st.tuples(st.integers(1, 500), st.floats(0.01, 100)), min_size=1), st.data())
def test_allocation_is_exact_and_leaves_no_stratum_out(strata, data):
    available, shares = map(np.array, zip(*strata, strict=True))
    size = data.draw(st.integers(len(available), available.sum()))
    taken = allocate(available, shares, size)
    assert taken.sum() == size
    assert ((taken >= 1) & (taken <= available)).all()


def test_each_unit_is_drawn_as_often_as_its_stratum_promises():
    strata, taken = np.array([0, 1] * 4 + [1] * 6), np.array([3, 2])
    rng = np.random.default_rng(0)
    drawn = np.concatenate([draw_within(strata, taken, rng) for _ in range(4_000)])
    np.testing.assert_allclose(np.bincount(drawn) / 4_000, np.where(strata, 0.2, 0.75), atol=0.025)
