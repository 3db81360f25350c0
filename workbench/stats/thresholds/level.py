"""The level at which many nested zones can be tested at once."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import betainc, gammaln, ndtri

MAX_CANDIDATES = 200
# Enough to come within a twentieth of a percent of the level, from the safe side.
_RUNGS = 2**14
_GROWTH = 0.85
"""The chance that some zone passes grows about as this power of the level."""
_NEGLIGIBLE = 20
"""Counts of errors are dropped where their chance is below e to minus this: far under a rung."""


def candidate_ranks(n: int) -> NDArray[np.int64]:
    """The ranks, from 1, at which n distinct values are cut."""
    return np.unique(-(-np.arange(1, MAX_CANDIDATES + 1) * n // MAX_CANDIDATES))


def at_most(errors: ArrayLike, size: ArrayLike, rate: ArrayLike) -> NDArray[np.float64]:
    """P(Binomial(size, rate) <= errors), extended to fractional counts."""
    errors = np.asarray(errors)
    right = np.asarray(size) - errors
    chance = np.where(right > 0, betainc(right, errors + 1, 1 - np.asarray(rate)), 1.0)
    return np.where(errors < 0, 0.0, chance)


def errors_allowed(sizes: NDArray[np.int64], max_error: float, level: float) -> NDArray[np.int64]:
    """The most errors with which a zone of each size passes its test, or -1 if it never does."""
    # The normal approximation, corrected for skew, is seldom more than one off.
    z, spread = ndtri(level), np.sqrt(sizes * max_error * (1 - max_error))
    guess = sizes * max_error + z * spread + (z * z - 1) * (1 - 2 * max_error) / 6 - 0.5
    allowed = np.minimum(np.maximum(np.floor(guess), -1), sizes - 1).astype(np.int64)
    unsure = np.arange(len(sizes))
    while len(unsure):
        tried, size = allowed[unsure], sizes[unsure]
        own, one_more = at_most([tried, tried + 1], size, max_error) <= level
        moves = one_more.astype(np.int64) - ~own
        allowed[unsure] += moves
        unsure = unsure[moves != 0]
    return allowed


def chance_any_passes(sizes: NDArray[np.int64], max_error: float, level: float) -> float:
    """The chance that some zone passes, were every item wrong with probability `max_error`."""
    return _chance_within(errors_allowed(sizes, max_error, level), sizes, max_error)


def _chance_within(allowed: NDArray[np.int64], sizes: NDArray[np.int64], rate: float) -> float:
    # A zone that allows no more errors than the last cannot be the first to pass.
    matters = allowed > np.concatenate([[-1], allowed[:-1]])
    sizes, allowed = sizes[matters], allowed[matters]
    if not len(sizes):
        return 0.0
    # More errors than this are either too unlikely, or too many for any later zone to pass.
    slack = np.maximum.accumulate((allowed - sizes * rate)[::-1])[::-1]
    most = sizes * rate + np.minimum(_reach(sizes, rate), slack + _reach(sizes[-1] - sizes, rate))
    ends = (np.minimum(most, allowed[-1]) + 1).astype(np.int64)
    # mass[i] is the chance of fewest + i errors so far, with no zone having passed yet.
    mass, fewest, counted, passed = np.ones(1), 0, 0, [np.zeros(1)]
    for size, last, hopeless in zip(sizes.tolist(), allowed.tolist(), ends.tolist(), strict=True):
        least, added = _binomial(size - counted, rate)
        fewest, counted = fewest + least, size
        if hopeless <= fewest or not len(mass):
            break
        passing = last + 1 - fewest if last >= fewest else 0
        mass = np.correlate(mass, added, "full")
        passed.append(mass[:passing])
        mass, fewest = mass[passing : hopeless - fewest], fewest + passing
    return float(np.concatenate(passed).sum())


@lru_cache(maxsize=512)
def shared_level(sizes: tuple[int, ...], max_error: float, risk: float) -> float:
    """The largest level at which the chance of any false certificate is at most `risk`.

    It is the highest safe rung of a ladder that rises, by equal factors, from Bonferroni's level
    to the risk itself.
    """
    if len(sizes) < 2:
        return risk
    counts, span = np.array(sizes, dtype=np.int64), math.log(len(sizes))
    safe, unsafe, rung, overshoot = 0, _RUNGS + 1, _RUNGS // 2, 1
    # The errors that the safe rung allows in each zone, and those that the unsafe one does.
    fewest, most = np.full(len(sizes), -1), counts
    chances: dict[int, float] = {}

    def level(rung: int) -> float:
        return risk * math.exp(span * (rung / _RUNGS - 1))

    while unsafe - safe > 1:
        # Near rungs allow the same in most zones, and at last in all.
        allowed, differs = fewest.copy(), fewest < most
        allowed[differs] = errors_allowed(counts[differs], max_error, level(rung))
        if (total := int(allowed.sum())) not in chances:
            chances[total] = _chance_within(allowed, counts, max_error)
        if is_safe := chances[total] <= risk:
            safe, fewest = rung, allowed
        else:
            unsafe, most = rung, allowed
        # Aiming ever further past the answer soon closes in on it from both sides.
        away = math.log(risk / max(chances[total], 1e-300)) / _GROWTH / span * _RUNGS
        rung += round(away) + (overshoot if is_safe else -overshoot)
        overshoot *= 2
        if not safe < rung < unsafe:
            rung = (safe + unsafe) // 2
    return level(safe)


def log_choose(size: ArrayLike, taken: ArrayLike) -> NDArray[np.float64]:
    """The logarithm of the binomial coefficient. scipy.stats takes a second to import."""
    size, taken = np.asarray(size), np.asarray(taken)
    return np.asarray(gammaln(size + 1) - gammaln(taken + 1) - gammaln(size - taken + 1))


def _reach(sizes: ArrayLike, rate: float) -> NDArray[np.float64]:
    """How far from its mean a count of errors still matters, by Bernstein's inequality."""
    variance = np.asarray(sizes) * rate * (1 - rate)
    return _NEGLIGIBLE / 3 + np.sqrt(_NEGLIGIBLE**2 / 9 + 2 * _NEGLIGIBLE * variance)


@lru_cache(maxsize=8192)
def _binomial(size: int, rate: float) -> tuple[int, NDArray[np.float64]]:
    """The least count that matters, and the probability of each count down to it from the most."""
    mean, reach = size * rate, float(_reach(size, rate))
    counts = np.arange(min(size, int(mean + reach)), max(0, int(mean - reach)) - 1, -1)
    odds = counts * math.log(rate) + (size - counts) * math.log1p(-rate)
    return int(counts[-1]), np.exp(log_choose(size, counts) + odds)
