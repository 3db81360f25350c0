"""The best two certified thresholds that do not overlap."""

import numpy as np
from numpy.typing import NDArray

from workbench.stats.thresholds.certificate import Certificate

_DIGITS = 9


def best_pair(accept: Certificate, reject: Certificate) -> tuple[float | None, float | None]:
    """The pair that decides the most, then errs the least, then leaves the widest gap.

    A certificate holds at all its thresholds at once, so choosing among them costs no confidence.
    `reject` is on negated values, and the result is not. None leaves that side to people.
    """
    (lows, *accepted), (negated, *rejected) = _options(accept), _options(reject)
    # For each accept threshold, the widest reject threshold below it.
    partner = np.maximum(np.searchsorted(-negated, lows) - 1, 0)
    highs = -negated[partner]
    decided, wrong = (
        np.round(own + other[partner], _DIGITS)
        for own, other in zip(accepted, rejected, strict=True)
    )
    best = np.lexsort((highs - lows, wrong, -decided))[0]
    low, high = (float(t) if np.isfinite(t) else None for t in (lows[best], highs[best]))
    return low, high


def _options(certificate: Certificate) -> NDArray[np.float64]:
    """Rows of thresholds, shares decided and shares wrong, from an empty zone to the widest."""
    curve = certificate.curve
    figures = np.array([curve.thresholds, curve.share, curve.share * curve.rate])
    return np.column_stack([[np.inf, 0, 0], figures[:, certificate.holds]])
