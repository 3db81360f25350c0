"""The share that can be automated, against the error limit."""

from dataclasses import dataclass

from workbench.analysis.remembering import remembered
from workbench.analysis.thresholds.analysis import Analysis, Bar
from workbench.analysis.thresholds.drawn_side import deciding_attempt
from workbench.domain.policy import Zone
from workbench.stats.thresholds.frontier import LIMITS


@dataclass(frozen=True, slots=True)
class Promise:
    """The most that one side can decide within an error limit."""

    max_error: float
    threshold: float | None = None
    share: float = 0.0


@remembered
def frontier(analysis: Analysis, zone: Zone, /) -> list[Promise]:
    if zone not in analysis.sides or analysis.bar_on(zone) is Bar.BREACH:
        return [Promise(limit) for limit in LIMITS]
    side, attempts = analysis.sampled[zone], analysis.attempts[zone]
    widest = dict.fromkeys(LIMITS) if analysis.barred else side.widest_by_limit

    def promise(limit: float, threshold: float | None) -> Promise:
        share = side.share(threshold)
        if (drawn := deciding_attempt(attempts, limit, analysis.limits.confidence, share)) is None:
            return Promise(limit, threshold, share)
        return Promise(limit, drawn.confirmed[-1] if drawn.confirmed else None, drawn.share)

    return [promise(*each) for each in widest.items()]


def looser_promise(analysis: Analysis, zone: Zone) -> Promise | None:
    """For a side with nothing certified, the strictest limit that these labels prove."""
    if zone not in analysis.uncertified:
        return None
    limit = analysis.sides[zone].certificate.max_error
    return next((p for p in frontier(analysis, zone) if p.max_error > limit and p.share), None)
