"""How many labels a certificate will need, before any exist."""

from workbench.domain.policy import Limits
from workbench.domain.sample import PILOT_BELOW
from workbench.stats.thresholds.planning import plan_labels

# Outputs for one prompt tend to fail together. How much is unknown before labelling.
_ASSUMED_CORRELATION = 0.3


def labels_needed(
    limits: Limits, *, rate: float, share: float, outputs_per_prompt: int = 1
) -> int | None:
    """For a zone that is expected to hold `share` of the outputs, and to err on `rate` of those.

    It is never so few that the sample would be a pilot, which faces a stricter test.
    """
    if rate >= limits.max_error:
        return None
    found = plan_labels(
        rate=rate,
        share=share,
        max_error=limits.max_error,
        confidence=limits.confidence,
        design_effect=1 + (outputs_per_prompt - 1) * _ASSUMED_CORRELATION,
    )
    return max(found.labels, PILOT_BELOW) if found else None
