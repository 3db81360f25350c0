"""The one risk of a false certificate that a side's sample and its confirmation draws share."""

from scipy.special import ndtri

from workbench.analysis.evidence import Judged
from workbench.analysis.remembering import remembered
from workbench.analysis.thresholds.analysis import analyse, obstacle_to
from workbench.domain.confirmation import MAX_SIZE
from workbench.domain.policy import Limits, Zone

USUAL_SIZE = 200
LEAST_LEVEL = 1e-9
_ALWAYS_LEFT = 1 / 20
"""Of the risk. Without it, a sample that errs near the limit throughout could never be followed."""
_POWER, _SIZE_STEP = 0.8, 50


@remembered
def level_left(judged: Judged, zone: Zone, limits: Limits, /) -> float:
    """The significance level for the next draw, after the tries that came before it."""
    risk, by_sample = 1 - limits.confidence, 0.0
    if not obstacle_to(judged) and not (analysis := analyse(judged, limits)).barred:
        by_sample = analysis.sampled[zone].certificate.risk_taken()
    by_draws = sum(plan.risk for plan in judged.tried_on(zone))
    return round(max(risk - by_sample, _ALWAYS_LEFT * risk) - by_draws, 12)


def usual_size(judged: Judged, zone: Zone, limits: Limits) -> int:
    """As many items as give the next draw the power that `USUAL_SIZE` has with the whole risk."""
    level = max(level_left(judged, zone, limits), LEAST_LEVEL)
    whole, left = ndtri([limits.confidence, 1 - level]) + ndtri(_POWER)
    steps = round(float(USUAL_SIZE * (left / whole) ** 2) / _SIZE_STEP)
    return min(steps * _SIZE_STEP, MAX_SIZE)
