"""How a batch turned out."""

from collections.abc import Sequence

from workbench.analysis.monitoring.watch import Watch
from workbench.analysis.triage.audit import Audit, PassRate
from workbench.analysis.triage.drift import MUCH_MISSING
from workbench.analysis.triage.final import Tally
from workbench.analysis.triage.warnings import BatchWarning, MissingVerdicts
from workbench.domain.breach import Hold
from workbench.domain.phrases import counted, percent, with_interval
from workbench.domain.policy import Zone
from workbench.presentation.tabulate import Figure, Number, share

_WHY_ALL = {Hold.TRIAL: "The policy is on trial", Hold.BREACH: "The policy has broken its limit"}


def headline(tally: Tally, warnings: Sequence[BatchWarning]) -> str:
    total = counted(tally.final.total(), "output")
    accept, review, reject = (f"{tally.final[zone]:,}" for zone in Zone)
    sentences = [
        f"{percent(each.outputs / each.total)} of the outputs lack a verdict."
        for each in warnings
        if isinstance(each, MissingVerdicts) and each.outputs > MUCH_MISSING * each.total
    ]
    sentences.append(
        f"{_WHY_ALL[tally.hold]}, so all {total} go to review."
        if tally.hold and not tally.by_people
        else f"The stakes are high, so all {total} go to review, the likely bad ones first."
        if tally.high_stakes and not tally.by_people
        else f"Of {total}: {accept} accepted, {review} to review, {reject} rejected."
    )
    if tally.by_people:
        against = f", {tally.overturned:,} of them against the policy" * bool(tally.overturned)
        sentences.append(f"People decided {tally.by_people:,}{against}.")
    return " ".join(sentences)


def queue_sentence(tally: Tally) -> str:
    audits = 0 if tally.high_stakes else tally.for_people - tally.advised[Zone.REVIEW]
    mixed_in = f", with {counted(audits, 'automated decision')} mixed in unmarked" * bool(audits)
    if audits and audits == tally.for_people:
        mixed_in = ", all of them audits of automated decisions"
    if not tally.is_to_send:
        done = tally.for_people - tally.still_open
        return f"People have labelled {done:,} of the {tally.for_people:,} to check{mixed_in}."
    unsent = f"Not yet sent to the annotators: {counted(tally.undecided, 'output')}"
    if elsewhere := tally.for_people - tally.undecided:
        return f"{unsent}. The other {elsewhere:,} are reviewed already."
    return f"{unsent}{mixed_in}."


def rate_sentence(rate: PassRate) -> str:
    if rate.estimate:
        return (
            f"People would pass about {with_interval(rate.estimate, percent)} of such outputs on "
            f'"{rate.criterion}". This is from {counted(rate.estimate.n, "label")} on this batch, '
            "weighted by the size of each zone."
        )
    raw = f'There is no pass rate on "{rate.criterion}".'
    if rate.judge_answered:
        raw = (
            f'The judge\'s raw pass rate on "{rate.criterion}" is '
            f"{percent(rate.judge_passed / rate.judge_answered)} ({rate.judge_passed:,} of "
            f"{rate.judge_answered:,}). The share that people would pass may be far from it."
        )
    if not rate.labels_lacking:
        return raw
    lacking = counted(rate.labels_lacking, "more label")
    return f"{raw} A small sample of this batch would tell: {lacking}."


def audit_sentence(audit: Audit) -> str:
    return (
        f'Of the {audit.zone}ed outputs audited on "{audit.criterion}", '
        f"{with_interval(audit.error, percent)} were wrong, "
        f"against a limit of {percent(audit.promised)}."
    )


def audit_row(audit: Audit, pooled: Watch) -> dict[str, object]:
    row: dict[str, object] = {
        "Criterion": audit.criterion,
        "Decision": audit.zone.value,
        "Promised error": Number(audit.promised, lambda limit: f"at most {percent(limit)}"),
        "Certified": "yes" if audit.certified else "no",
        "Real error": share(audit.error) if audit.error.n else "none audited yet",
        "Audited": audit.error.n,
        "Wrong": audit.errors,
    }
    if pooled.error.n > audit.error.n or (pooled.restarts and pooled.error.n):
        among = "Since its breach was answered" if pooled.restarts else "In all its batches"
        row[among] = Figure(pooled.error, percent, f" of {pooled.error.n:,}")
    return row
