"""Whether a judge's numbers put items in the order that people do, whatever their scale."""

from math import atanh, sqrt, tanh

import numpy as np
from numpy.typing import ArrayLike

from workbench.domain.estimate import Estimate
from workbench.stats.design import Design, Floats, Z
from workbench.stats.proportion import effective_size, wilson


def auroc(
    values: ArrayLike,
    outcomes: ArrayLike,
    *,
    weights: ArrayLike | None = None,
    groups: ArrayLike | None = None,
) -> Estimate:
    """The chance that a true outcome has a higher value than a false one; ties count half.

    The interval is Wilson's, at the size that DeLong's variance, summed within groups, implies.
    """
    good = np.asarray(outcomes, dtype=bool)
    n = len(good)
    if good.all() or not good.any():
        return Estimate.undefined(n, "People gave every item the same outcome.")
    design = Design.of(n, weights, groups)
    beats = _share_below(values, design.weights * ~good)
    beaten_by = 1 - _share_below(values, design.weights * good)
    area = float(np.average(beats, weights=design.weights * good))
    good_share = np.average(good, weights=design.weights)
    influence = np.where(good, (beats - area) / good_share, (beaten_by - area) / (1 - good_share))
    sides = [design.totals(good), design.totals(~good)]
    least = min(float(side.sum() ** 2 / (side @ side)) for side in sides)
    # The variance rests on the items that are out of order, which are few at a high area.
    out_of_order = 4 * least * min(area, 1 - area)
    size = effective_size(area, design.variance(influence), out_of_order, least)
    return Estimate(min(area, 1.0), *wilson(min(area, 1.0), size), n)


def rank_correlation(
    human: ArrayLike,
    judge: ArrayLike,
    *,
    weights: ArrayLike | None = None,
    groups: ArrayLike | None = None,
) -> Estimate:
    """Spearman's correlation, with Bonett and Wright's interval and a group taken as one item."""
    n = len(np.asarray(human))
    if n < 2 or np.ptp(np.asarray(human)) == 0 or np.ptp(np.asarray(judge)) == 0:
        return Estimate.undefined(n, "One side gave every item the same value.")
    design = Design.of(n, weights, groups)
    ranks = [_share_below(side, design.weights) for side in (human, judge)]
    spread = np.cov(ranks, aweights=design.weights)
    value = float(np.clip(spread[0, 1] / sqrt(spread[0, 0] * spread[1, 1]), -1, 1))
    size = design.least_size()
    if size <= 3:
        return Estimate(value, -1.0, 1.0, n)
    # A perfect order on few items is not certainty, so the centre stays one swap short of it.
    centre = atanh(value * (1 - 1 / size**2))
    reach = Z * sqrt((1 + value**2 / 2) / (size - 3))
    return Estimate(value, min(value, tanh(centre - reach)), max(value, tanh(centre + reach)), n)


def _share_below(values: ArrayLike, weights: Floats) -> Floats:
    """For each item, the share of the weight on lower values, and half of that on its own."""
    _, place = np.unique(values, return_inverse=True)
    totals = np.bincount(place, weights)
    return ((totals.cumsum() - totals / 2) / totals.sum())[place]
