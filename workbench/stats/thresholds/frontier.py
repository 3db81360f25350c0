"""The most that a sample certifies at each error limit."""

from functools import lru_cache

import numpy as np

from workbench.stats.thresholds.certificate import Certificate
from workbench.stats.thresholds.level import at_most, chance_any_passes, shared_level

LIMITS = tuple(percent / 100 for percent in range(1, 51))
_STEP_DOWN = 0.9


def widest_at_each_limit(certificate: Certificate) -> list[int | None]:
    """For each of `LIMITS`, the widest certified entry of the curve.

    One level serves all limits, in place of a search at each, and is never above what `certify`
    would use. So a limit may certify a little more than is shown here, and never less.
    """
    curve, candidates, risk = certificate.curve, certificate.candidates, 1 - certificate.confidence
    if not len(candidates):
        return [None] * len(LIMITS)
    sizes, widest = tuple(curve.n[candidates].tolist()), []
    size, rate, sure = curve.size[candidates], curve.rate[candidates], -1
    for limit in LIMITS:
        # What passed at a stricter limit passes still, and what errs past the limit never does.
        tested = sure + 1 + np.flatnonzero(rate[sure + 1 :] <= limit)
        p_values = at_most(size[tested] * rate[tested], size[tested], limit)
        # Bonferroni's level is always safe, so a higher one is checked only where it would help.
        best = sure = int(tested[p_values <= risk / len(sizes)].max(initial=sure))
        least = p_values[tested > sure].min(initial=1)
        if least <= risk and least <= _guess(sizes, risk):
            best = int(tested[p_values <= _safe_level(sizes, limit, risk)].max(initial=sure))
        # The strictest limit is quoted as the best on offer, so it is not left to the guess.
        if best < 0 and least <= risk and _is_safe(sizes, limit, float(least), risk):
            best = int(tested[p_values <= least].max())
        widest.append(int(candidates[best]) if best >= 0 else None)
    return widest


def _guess(sizes: tuple[int, ...], risk: float) -> float:
    # The level is about at its lowest at one half, where counts of errors are least coarse.
    return _STEP_DOWN * shared_level(sizes, LIMITS[-1], risk)


@lru_cache(maxsize=4096)
def _safe_level(sizes: tuple[int, ...], limit: float, risk: float) -> float:
    level = _guess(sizes, risk)
    while not _is_safe(sizes, limit, level, risk):
        level *= _STEP_DOWN
    return level


def _is_safe(sizes: tuple[int, ...], limit: float, level: float, risk: float) -> bool:
    # The margin covers the tolerance of the search that `certify` makes.
    return chance_any_passes(np.array(sizes), limit, 1.001 * level) <= risk
