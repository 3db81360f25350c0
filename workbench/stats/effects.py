"""Means and differences, with t intervals over independent groups."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit

from workbench.domain.estimate import Estimate
from workbench.stats.design import Design

LEAST_PER_SIDE = 10


def mean_share(
    values: ArrayLike, *, weights: ArrayLike | None = None, groups: ArrayLike | None = None
) -> Estimate:
    """The mean of values from 0 to 1 that are mostly not 0 or 1, where Wilson is too wide."""
    values = np.asarray(values, dtype=float)
    n = len(values)
    if not n:
        return Estimate.undefined(0, "There is nothing to average.")
    design = Design.of(n, weights, groups)
    mean, units = float(np.average(values, weights=design.weights)), len(design.totals(1.0))
    if units < 2:
        return Estimate(mean, None, None, n, "One prompt gives no interval.")
    variance = design.variance(values - mean) + _unseen(units, distance=max(mean, 1 - mean))
    reach = _reach(variance, units)
    return Estimate(mean, max(mean - reach, 0.0), min(mean + reach, 1.0), n)


def mean_difference(
    values: ArrayLike, *, weights: ArrayLike | None = None, groups: ArrayLike | None = None
) -> Estimate:
    """`mean_share` for values from -1 to 1, such as paired differences between two shares."""
    share = mean_share((1 + np.asarray(values, dtype=float)) / 2, weights=weights, groups=groups)
    value, low, high = (
        None if end is None else 2 * end - 1 for end in (share.value, share.low, share.high)
    )
    return Estimate(value, low, high, share.n, share.reason)


def contrast(
    outcome: ArrayLike,
    exposed: ArrayLike,
    *,
    strata: ArrayLike | None = None,
    weights: ArrayLike | None = None,
    groups: ArrayLike | None = None,
) -> Estimate:
    """How much higher an outcome is for exposed items than for others of the same stratum.

    It is the slope of a regression with an intercept for each stratum, and a sandwich variance.
    It is undefined unless strata that hold both kinds have 10 groups of each between them.
    """
    outcome, exposed = np.asarray(outcome, dtype=float), np.asarray(exposed, dtype=float)
    n = len(outcome)
    design = Design.of(n, weights, groups)
    stratum = np.unique(np.zeros(n) if strata is None else strata, return_inverse=True)[1]

    def centred(values: np.ndarray) -> np.ndarray:
        sums = np.bincount(stratum, design.weights * values)
        return values - (sums / np.bincount(stratum, design.weights))[stratum]

    x, y = centred(exposed), centred(outcome)
    units = int(min(np.count_nonzero(design.totals(side)) for side in (x > 1e-9, x < -1e-9)))
    if units < LEAST_PER_SIDE:
        return Estimate.undefined(n, f"It takes {LEAST_PER_SIDE} comparable items of each kind.")
    spread = float(np.average(x * x, weights=design.weights))
    slope = float(np.average(x * y, weights=design.weights)) / spread
    lost_to_fitting = n / (n - stratum.max() - 2)
    variance = lost_to_fitting * design.variance(x * (y - slope * x) / spread)
    reach = _reach(variance + _unseen(units, distance=1), units)
    return Estimate(slope, slope - reach, slope + reach, n)


def _unseen(units: int, *, distance: float) -> float:
    """The variance of one more unit far from the rest, so that no interval has zero width."""
    return (distance / units) ** 2


def _reach(variance: float, units: int) -> float:
    return float(stdtrit(units - 1, 0.975) * variance**0.5)
