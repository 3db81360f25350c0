"""Certified thresholds that leave each other's zone alone.

Each side's recommendation is its widest certified threshold, and a good judge's two reach past
each other. What both claim is reviewed, so each zone really ends where the other begins.
"""

import numpy as np

from workbench.domain.policy import Zone
from workbench.workflows.thresholds.analysis import Analysis
from workbench.workflows.thresholds.sides import SideEvidence

Thresholds = tuple[float | None, float | None]


def recommended_apart(analysis: Analysis) -> Thresholds:
    """The recommended accept and reject thresholds, drawn back where they overlap.

    A side gives up the overlap if it is certified without it, and otherwise keeps it.
    """
    accept, reject = analysis.recommended(Zone.ACCEPT), analysis.recommended(Zone.REJECT)
    if accept is None or reject is None or accept > reject:
        return accept, reject
    accepting, rejecting = analysis.sides[Zone.ACCEPT], analysis.sides[Zone.REJECT]
    higher, lower = _certified_beyond(accepting, reject), _certified_beyond(rejecting, accept)
    if higher is None and lower is None:
        accepts_more = accepting.share(accept) >= rejecting.share(reject)
        return (accept, None) if accepts_more else (None, reject)
    return accept if higher is None else higher, reject if lower is None else lower


def _certified_beyond(side: SideEvidence, edge: float) -> float | None:
    """The widest certified threshold that leaves out `edge`."""
    certificate, values = side.certificate, side.certificate.curve.thresholds
    passed = values[certificate.candidates[certificate.certified]]
    # The very next value may lie between two candidates.
    nearest = np.concatenate([each[each > side.sign * edge][-1:] for each in (values, passed)])
    return next((side.sign * v for v in nearest.tolist() if certificate.certifies(v)), None)
