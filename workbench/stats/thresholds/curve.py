"""The size and error of the zone at every threshold."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

# A zone's design effect is believed once it rests on well over this many errors.
_PRIOR_ERRORS = 5


@dataclass(frozen=True)
class Curve:
    """One entry for each distinct value, highest first, about the items at or above it."""

    thresholds: NDArray[np.float64]
    n: NDArray[np.int64]
    errors: NDArray[np.int64]
    share: NDArray[np.float64]
    """Of all the weight, that of items without a value included."""
    rate: NDArray[np.float64]
    """The weighted share of errors."""
    size: NDArray[np.float64]
    """How many independent, equally weighted items the zone is worth."""

    def position(self, threshold: float) -> int | None:
        """The entry that holds the same items as this threshold, or None if it holds none."""
        reached = int(np.searchsorted(-self.thresholds, -threshold, side="right"))
        return reached - 1 if reached else None


def error_curve(
    values: ArrayLike,
    errors: ArrayLike,
    *,
    weights: ArrayLike | None = None,
    groups: ArrayLike | None = None,
) -> Curve:
    """Measure every zone in one pass.

    Args:
        values: Higher means surer. NaN, for an item without a verdict, is in no zone.
        errors: Whether deciding the item alone would be wrong.
        weights: 1 / sampling probability.
        groups: Equal for items that share a prompt, and never missing.
    """
    values = np.asarray(values, dtype=float)
    weights = np.ones(len(values)) if weights is None else np.asarray(weights, dtype=float)
    groups = np.arange(len(values)) if groups is None else np.asarray(groups)
    order = np.argsort(-values, kind="stable")[: np.count_nonzero(~np.isnan(values))]
    ranked, wrong = values[order], np.asarray(errors, dtype=bool)[order]
    ends = np.flatnonzero(np.diff(ranked, append=-np.inf))

    weight = weights[order] / weights[order].max(initial=0)
    total, error_count = np.cumsum(weight)[ends], np.cumsum(wrong)[ends]
    rate = np.cumsum(weight * wrong)[ends] / total
    squares = _squares_over_groups(weight, weight * wrong, groups[order])[:, ends]
    return Curve(
        thresholds=ranked[ends],
        n=ends + 1,
        errors=error_count,
        share=np.cumsum(weights[order])[ends] / weights.sum(),
        rate=rate,
        size=_effective_size(total, rate, error_count, squares),
    )


def _effective_size(
    total: NDArray[np.float64],
    rate: NDArray[np.float64],
    errors: NDArray[np.int64],
    squares: NDArray[np.float64],
) -> NDArray[np.float64]:
    """From the whole weight down to one item a group, as far as errors are seen to cluster."""
    weight_squared, product, error_squared = squares
    worst = np.minimum(total**2 / weight_squared, total)
    scatter = error_squared - 2 * rate * product + rate**2 * weight_squared
    spread = total**2 * rate * (1 - rate)
    inverse_size = np.divide(scatter, spread, out=1 / worst, where=spread > 0)
    shrunk = (errors + _PRIOR_ERRORS) / (errors * inverse_size + _PRIOR_ERRORS / worst)
    return np.clip(shrunk, worst, total)


def _squares_over_groups(
    weight: NDArray[np.float64], error_weight: NDArray[np.float64], groups: NDArray[np.generic]
) -> NDArray[np.float64]:
    """After each item, the sums over groups of A², AB and B²: their weight and error weight."""
    a, b = _earlier_in_group(np.array([weight, error_weight]), groups)
    new_a, new_b = a + weight, b + error_weight
    return np.cumsum([new_a**2 - a**2, new_a * new_b - a * b, new_b**2 - b**2], axis=1)


def _earlier_in_group(
    rows: NDArray[np.float64], groups: NDArray[np.generic]
) -> NDArray[np.float64]:
    """In each row, the sum over the earlier items of each item's own group."""
    order = np.argsort(groups, kind="stable")
    grouped, ordered = groups[order], rows.take(order, axis=1)
    before = np.cumsum(ordered, axis=1) - ordered
    starts = np.flatnonzero(grouped[1:] != grouped[:-1]) + 1
    group_start, back = np.zeros_like(order), np.empty_like(order)
    group_start[starts], back[order] = starts, np.arange(len(order))
    return (before - before.take(np.maximum.accumulate(group_start), axis=1)).take(back, axis=1)
