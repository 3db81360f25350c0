"""Shares, with Wilson intervals."""

from math import sqrt

import numpy as np
from numpy.typing import ArrayLike

from workbench.domain.estimate import Estimate
from workbench.stats.design import Design, Z, seeded

_WORST_CASE_UNITS = 5


def proportion(
    hits: ArrayLike,
    *,
    weights: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    if_empty: str = "There are no items to count.",
) -> Estimate:
    """The weighted share of true values, with a Wilson interval at the effective sample size.

    A value between 0 and 1 counts as that part of a hit.
    """
    values = np.asarray(hits, dtype=float)
    n = len(values)
    if not n:
        return Estimate.undefined(0, if_empty)
    design = Design.of(n, weights, groups)
    share = float((values * design.weights).sum() / design.weights.sum())
    misses = 1 - values
    rarer = min(
        float(min(np.count_nonzero(design.totals(side)), side.sum())) for side in (values, misses)
    )
    size = effective_size(share, design.variance(values - share), rarer, design.least_size())
    if not np.count_nonzero(values * misses):
        size = min(size, n)
    return Estimate(share, *wilson(share, size), n)


def effective_size(share: float, variance: float, informative: float, least: float) -> float:
    """The size of the simple random sample that would give a share this variance.

    The variance cannot be trusted when few independent units are `informative` (hold the rarer
    outcome), so the size is then shrunk toward `least`, the worst case.
    """
    if informative < 2 or not 0 < share < 1:
        return least
    observed = variance / (share * (1 - share))
    return (informative + _WORST_CASE_UNITS) / (informative * observed + _WORST_CASE_UNITS / least)


def wilson(share: float, size: float) -> tuple[float, float]:
    """The 95% Wilson score interval. `size` may be fractional."""
    pull = Z * Z / size
    centre = (share + pull / 2) / (1 + pull)
    reach = Z * sqrt(share * (1 - share) / size + pull / (4 * size)) / (1 + pull)
    return max(0.0, min(share, centre - reach)), min(1.0, max(share, centre + reach))


def share_difference(
    first: ArrayLike,
    second: ArrayLike,
    *,
    weights: ArrayLike | None = None,
    groups: ArrayLike | None = None,
) -> Estimate:
    """The share of true values in `first` less that in `second`, both on the same items."""
    change = np.asarray(first, dtype=np.intp) - np.asarray(second, dtype=np.intp)
    n = len(change)
    if not n:
        return Estimate.undefined(0, "There are no shared items to compare on.")
    design, rng = Design.of(n, weights, groups), seeded()
    lost, same, gained = design.draw_totals(change + 1, 3, rng) + design.draw_prior(3)
    value = float(np.average(change, weights=design.weights))
    return design.estimate(value, (gained - lost) / (lost + same + gained))
