"""What a lead should know before relying on a batch."""

from workbench.analysis.monitoring.trend import Watched
from workbench.analysis.triage.drift import Drift
from workbench.analysis.triage.warnings import (
    BatchWarning,
    Contradictions,
    LackingTexts,
    MissingVerdicts,
    PolicyFault,
    PolicyWarning,
    UnsettledReviews,
)
from workbench.domain.phrases import counted, percent
from workbench.domain.policy import Policy, Zone
from workbench.presentation.confidence import contradictions
from workbench.presentation.monitoring.watch import breach_sentence
from workbench.presentation.thresholds.saved import lapse_warning

_FAULTS = {
    PolicyFault.NO_POLICY: '"{}" has no policy, so it only counts where people answer it.',
    PolicyFault.NOT_CERTIFIED: 'The policy on "{}" is not certified.',
    PolicyFault.PROVISIONAL: 'The policy on "{}" was saved before labelling ended.',
    PolicyFault.CRITERION_CHANGED: (
        '"{}" has changed since. Answers to a new wording decide their outputs, but do not count '
        "toward the real error or the pass rate."
    ),
}


def warning_sentence(warning: BatchWarning) -> str:
    match warning:
        case MissingVerdicts(outputs, total, cause):
            return (
                f"A usable verdict is missing for {outputs:,} of {counted(total, 'output')}. "
                f"No output is accepted without one. {cause}"
            ).strip()
        case Policy():
            return lapse_warning(warning)
        case Watched():
            return " ".join(breach_sentence(warning.policy, each) for each in warning.breached)
        case Drift(criterion, before, now):
            return (
                f'The judge\'s scores on "{criterion}" have drifted: {_shares(now)}, against '
                f"{_shares(before)} in the labelled sample. The promised error assumes the same "
                "kind of outputs, so go by this batch's audits."
            )
        case Contradictions(criterion, verdicts):
            return contradictions(verdicts, f'on "{criterion}"')
        case LackingTexts(roles):
            return (
                f"The study's items have a {' and a '.join(roles)}, and these have none. The "
                "judge sees less than the policy was set on, so check the columns."
            )
        case UnsettledReviews(outputs):
            return (
                f"People could not tell, or were split, on {counted(outputs, 'output')}. Read "
                "their notes and give the answer under Reviews and audits, on the Triage page."
            )
        case PolicyWarning(criterion, fault):
            return _FAULTS[fault].format(criterion)


def _shares(shares: dict[Zone, float]) -> str:
    return f"{percent(shares[Zone.ACCEPT])} accepted and {percent(shares[Zone.REJECT])} rejected"
