"""Which thresholds keep the error within a limit, all at the same time."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaincinv

from workbench.stats.thresholds.curve import Curve
from workbench.stats.thresholds.level import (
    MAX_CANDIDATES,
    at_most,
    candidate_ranks,
    chance_any_passes,
    shared_level,
)

_CLEARLY_OVER = 0.95


@dataclass(frozen=True)
class Certificate:
    """With the given confidence, no certified threshold errs on more than `max_error`."""

    curve: Curve
    max_error: float
    confidence: float
    candidates: NDArray[np.int64]
    """The entries of the curve that were tested."""
    level: float
    certified: NDArray[np.bool_]
    """One for each candidate."""

    @property
    def recommended(self) -> float | None:
        """The lowest certified threshold."""
        passed = self.candidates[self.certified]
        return float(self.curve.thresholds[passed[-1]]) if len(passed) else None

    @cached_property
    def holds(self) -> NDArray[np.bool_]:
        """Whether each entry of the curve is certified.

        Between two candidates it needs both of them as well as its own test, so it adds no way
        for the sample to be lucky.
        """
        positions = np.arange(len(self.curve.thresholds))
        wider = np.searchsorted(self.candidates, positions)
        padded = np.concatenate([[False], self.certified, [False]])
        holds = padded[wider] & padded[wider + 1]
        holds[holds] = _p_values(self.curve, positions[holds], self.max_error) <= self.level
        holds[self.candidates] = self.certified
        return holds

    def certifies(self, threshold: float) -> bool:
        """Any threshold, such as one that the lead typed, stands with the items that it holds."""
        position = self.curve.position(threshold)
        return position is not None and bool(self.holds[position])

    def fails_by_neighbour(self, position: int) -> bool:
        """An entry that would pass its own test, were it one of the candidates."""
        own = _p_values(self.curve, np.array([position]), self.max_error)[0]
        return bool(own <= self.level and not self.holds[position])

    def p_values_at(self, max_error: float) -> NDArray[np.float64]:
        """Each candidate's, against any limit."""
        return _p_values(self.curve, self.candidates, max_error)

    def risk_taken(self) -> float:
        """The chance that these tests had of passing a threshold that errs at just the limit.

        Thresholds past the last that may do so, by its own labels, had next to no chance.
        """
        size, rate = self.curve.size[self.candidates], self.curve.rate[self.candidates]
        may_be_within = at_most(size * rate - 1, size, self.max_error) <= _CLEARLY_OVER
        counted = size[: np.flatnonzero(may_be_within).max(initial=-1) + 1]
        sizes = np.unique(counted.round().astype(np.int64))
        return min(chance_any_passes(sizes, self.max_error, self.level), 1 - self.confidence)

    def upper_bounds(self) -> NDArray[np.float64]:
        """Each candidate's bound on its error. It is certified where that is within the limit."""
        size = self.curve.size[self.candidates]
        errors = size * self.curve.rate[self.candidates]
        return np.where(errors < size, betaincinv(errors + 1, size - errors, 1 - self.level), 1.0)


def certify(
    curve: Curve, *, max_error: float, confidence: float, lowest: float = -np.inf
) -> Certificate:
    """Test the candidates at or above `lowest`."""
    candidates = _candidates(curve, lowest)
    level = shared_level(tuple(curve.n[candidates].tolist()), max_error, 1 - confidence)
    certified = _p_values(curve, candidates, max_error) <= level
    return Certificate(curve, max_error, confidence, candidates, level, certified)


def _candidates(curve: Curve, lowest: float) -> NDArray[np.int64]:
    allowed = np.count_nonzero(curve.thresholds >= lowest)
    if allowed <= MAX_CANDIDATES:
        return np.arange(allowed)
    return np.unique(np.searchsorted(curve.n, candidate_ranks(int(curve.n[allowed - 1]))))


def _p_values(curve: Curve, positions: NDArray[np.int64], max_error: float) -> NDArray[np.float64]:
    size = curve.size[positions]
    return at_most(size * curve.rate[positions], size, max_error)
