"""Two sequential tests of an error limit, which stay valid however often one looks.

Each takes errors in the order drawn, along the last axis, and gives a reading after every one:
the statistic as a share of its bound, so that a test concludes when its reading reaches 1.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from workbench.stats.design import Floats

HOPED_FOR = (0.1, 0.3, 0.5, 0.7, 0.85)
"""The error rates that the mixture bets on, as shares of the limit."""
BREACH_BOUND = math.log(500)


def proof_readings(errors: ArrayLike, limit: float, confidence: float) -> Floats:
    """A mixture of likelihood ratios. By Ville's inequality, a rule that errs at the limit or
    above ever reaches 1 with a chance of at most 1 - confidence.
    """
    ratios = [_log_ratio(errors, limit * share, limit) for share in HOPED_FOR]
    return (np.logaddexp.reduce(ratios) - math.log(len(ratios))) / -math.log(1 - confidence)


def breach_readings(errors: ArrayLike, limit: float) -> Floats:
    """Page's CUSUM of the limit against twice the limit, or half the way to 1 if that is less."""
    walk = _log_ratio(errors, min(2 * limit, (1 + limit) / 2), limit)
    return (walk - np.minimum(0, np.minimum.accumulate(walk, axis=-1))) / BREACH_BOUND


def concluded_at(readings: Floats) -> int | None:
    """How many audits one sequence took to reach its bound."""
    reached = np.flatnonzero(readings >= 1)
    return int(reached[0]) + 1 if len(reached) else None


def run_start(readings: Floats, end: int) -> int:
    """Where the CUSUM last left zero before `end`, which estimates when the errors rose."""
    return int(np.flatnonzero(readings[:end] <= 0).max(initial=-1)) + 1


def audits_to_go(n: int, errors: int, limit: float, confidence: float) -> int | None:
    """About how many more a proof takes if errors keep their rate. None if it never would come."""
    rate, hoped = (errors + 0.5) / (n + 1), limit * np.array(HOPED_FOR)
    wrong, right = np.log(hoped / limit), np.log((1 - hoped) / (1 - limit))
    ahead = np.unique(np.geomspace(1, 100_000, 400).round())[:, None]
    ratios = (errors + rate * ahead) * wrong + (n - errors + (1 - rate) * ahead) * right
    enough = np.logaddexp.reduce(ratios, axis=1) >= math.log(len(hoped) / (1 - confidence))
    return int(ahead[enough][0, 0]) if enough.any() else None


def _log_ratio(errors: ArrayLike, rate: float, limit: float) -> Floats:
    steps = np.where(errors, math.log(rate / limit), math.log((1 - rate) / (1 - limit)))
    return np.cumsum(steps, axis=-1)
