"""How the items were sampled, which every interval has to respect."""

from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from workbench.domain.estimate import Estimate

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]

Z = 1.959963984540054
"""The normal quantile for a 95% interval."""
DRAWS = 4_000
_MAX_UNITS = 1_000
_SEED = np.random.SeedSequence(0)


@dataclass(frozen=True, slots=True)
class Design:
    """Each item's weight, and the group that it shares a prompt with."""

    weights: Floats
    """Scaled to a mean of 1."""
    groups: Ints | None
    """Numbered from 0 without gaps. None when every item stands alone."""

    @classmethod
    def of(cls, n: int, weights: ArrayLike | None = None, groups: ArrayLike | None = None) -> Self:
        """`weights` are on any scale, and `groups` are any integers."""
        given = np.asarray(1.0 if weights is None or not n else weights, dtype=float)
        scaled = given / given.mean() if np.count_nonzero(given != given.flat[0]) else np.ones(n)
        return cls(scaled, None if groups is None or not n else _numbered(np.asarray(groups)))

    def totals(self, values: ArrayLike) -> Floats:
        """The weighted sum of the values in each independent unit: a group, or a lone item."""
        weighted = self.weights * np.asarray(values, dtype=float)
        if self.groups is None:
            return weighted
        return np.bincount(self.groups, weighted).astype(float, copy=False)

    def variance(self, influence: ArrayLike) -> float:
        """The variance of a weighted mean, from each item's deviation from it."""
        totals = self.totals(influence)
        units = len(totals)
        correction = 1 if self.groups is None else units / max(units - 1, 1)
        return float(correction * (totals @ totals) / len(self.weights) ** 2)

    def least_size(self) -> float:
        """The effective sample size if each group acted as a single item."""
        sizes = self.weights if self.groups is None else np.bincount(self.groups, self.weights)
        return float(sizes.sum() ** 2 / (sizes @ sizes))

    def draw_totals(self, cells: Ints, count: int, rng: np.random.Generator) -> Floats:
        """Bayesian bootstrap draws of the weight in each of `count` cells, as (cells, draws).

        Lone items need one Gamma draw a cell, so the cost does not grow with their number.
        """
        if self.groups is None:
            total = np.bincount(cells, self.weights, count)
            squares = np.bincount(cells, self.weights**2, count)
            scale = np.divide(squares, total, out=np.ones(count), where=total > 0)
            return scale[:, None] * _gamma(total / scale, rng)
        units, size = self.groups, self.groups.max() + 1
        if size > _MAX_UNITS:
            # Groups merged at random are still independent, and bound the work.
            units, size = (rng.permutation(size) % _MAX_UNITS)[units], _MAX_UNITS
        tables = np.bincount(cells * size + units, self.weights, count * size)
        return tables.reshape(count, size) @ _unit_weights(1 << int(size).bit_length())[:size]

    def draw_prior(self, count: int, table: int = 0) -> Floats:
        """Two items' worth of weight spread over the cells, so that an empty one can be drawn.

        Draws for different values of `table` are independent.
        """
        typical_weight = self.weights @ self.weights / len(self.weights)
        return typical_weight * _prior(count, table)

    def estimate(self, value: float, draws: Floats, reason: str | None = None) -> Estimate:
        """The middle 95% of the draws, widened to hold the value, for a figure from -1 to 1."""
        ordered = np.sort(draws[np.isfinite(draws)])
        tail = int(0.025 * len(ordered))
        low, high = min(float(ordered[tail]), value), max(float(ordered[-1 - tail]), value)
        if self.groups is not None:
            stretch = _few_groups_stretch(self.least_size())
            low = min(low, max(-1.0, value - stretch * (value - low)))
            high = max(high, min(1.0, value + stretch * (high - value)))
        return Estimate(value, low, high, len(self.weights), reason)


def distinct_rows(rows: NDArray[Any]) -> tuple[NDArray[Any], Ints]:
    """A table's different rows in order, and where each row is among them. np.unique is slower."""
    order, is_new = np.lexsort(rows.T[::-1]), np.ones(len(rows), dtype=bool)
    is_new[1:] = (rows[order[1:]] != rows[order[:-1]]).any(axis=1)
    places = np.empty(len(rows), dtype=np.intp)
    places[order] = np.cumsum(is_new) - 1
    return rows[order[is_new]], places


def _numbered(groups: NDArray[Any]) -> Ints | None:
    """Each item's place among the different groups, in their order. None if no two share one."""
    order = groups.argsort(kind="stable")
    ordered, places = groups[order], np.zeros(len(groups), dtype=np.intp)
    is_new = ordered[1:] != ordered[:-1]
    if np.count_nonzero(is_new) == len(is_new):
        return None
    places[order[1:]] = is_new.cumsum()
    return places


def seeded() -> np.random.Generator:
    """The same data always gives the same interval."""
    return np.random.default_rng(_SEED)


def _few_groups_stretch(groups: float) -> float:
    """A bootstrap of few groups is too narrow, by what separates a t interval from it."""
    from scipy.special import stdtrit

    freedom = max(groups - 1, 0.5)
    return float(stdtrit(freedom, 0.975) / Z * np.sqrt((groups + 1) / freedom))


def _gamma(shapes: Floats, rng: np.random.Generator) -> Floats:
    return np.array([rng.standard_gamma(shape, DRAWS) for shape in shapes])


@lru_cache(maxsize=8)
def _prior(count: int, table: int) -> Floats:
    return _gamma(np.full(count, 2 / count), np.random.default_rng([2, table]))


@cache
def _unit_weights(units: int) -> Floats:
    return np.random.default_rng(1).standard_exponential((units, DRAWS))
