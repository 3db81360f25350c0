"""Thresholds worth putting on trial, where the sample certifies none."""

import numpy as np

from workbench.analysis.thresholds.analysis import Analysis
from workbench.domain.policy import Zone

_FEWEST_ITEMS = 10
_SHARE_OF_LIMIT = 0.6
"""Nearer the limit, a proof takes many hundreds of reviews."""
_ERRORS_AT_LIMIT = 2
"""After a breach, a few clean audits are luck. It takes enough to expect this many errors."""


def worth_a_trial(analysis: Analysis) -> tuple[float | None, float | None]:
    """The accept and the reject threshold: each the certified one, or else the widest whose
    error is well within the limit, in the sample or, after a breach, in the audits. The trial's own
    labels do the proving.
    """
    accept, reject = (promising(analysis, zone) for zone in (Zone.ACCEPT, Zone.REJECT))
    overlaps = accept is not None and reject is not None and accept <= reject
    return accept, None if overlaps else reject


def promising(analysis: Analysis, zone: Zone) -> float | None:
    side, certified = analysis.sides.get(zone), analysis.recommended(zone)
    if side is None or certified is not None:
        return certified
    side = analysis.sampled[zone]
    refuted = analysis.history.refutations.get(zone)
    curve = refuted.curve if refuted else side.certificate.curve
    limit = analysis.limits.on(zone)
    fewest = max(_FEWEST_ITEMS, _ERRORS_AT_LIMIT / limit if refuted else 0)
    is_low = curve.rate <= _SHARE_OF_LIMIT * limit
    fits = np.flatnonzero(is_low & (curve.n >= fewest) & (curve.thresholds >= side.lowest))
    return side.sign * float(curve.thresholds[fits[-1]]) if len(fits) else None
