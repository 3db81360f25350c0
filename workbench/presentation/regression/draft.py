"""What a lead is told before a set is frozen."""

from collections.abc import Iterator

from workbench.analysis.regression.classes import FrozenCriterion
from workbench.analysis.regression.draft import SetPreview
from workbench.domain.phrases import counted
from workbench.presentation.caveats import excluded_after_verdicts
from workbench.presentation.thresholds.saved import lapse_warning


def set_contents(draft: SetPreview) -> str:
    return (
        f"The set holds {counted(draft.item_count, 'labelled item')}, the verdicts of "
        f"{draft.judge} and {counted(draft.policy_count, 'policy', 'policies')}."
    )


def frozen_as(number: int, *, is_new: bool) -> str:
    if is_new:
        return f"Frozen as set {number}."
    return f"This is the same as set {number}, which was frozen before, so no set was added."


def draft_warnings(draft: SetPreview) -> Iterator[str]:
    if draft.unlabelled:
        yield f"Left out: {counted(draft.unlabelled, 'unlabelled item')}."
    if draft.disputed:
        yield (
            "Kept without a consensus on the exact answer: "
            f"{counted(draft.disputed, 'disputed item')}. "
            "Nobody can say whether a judge is right on those."
        )
    if draft.excluded_after_verdicts:
        yield excluded_after_verdicts(draft.excluded_after_verdicts)
    for each in draft.criteria:
        yield from _policy_warnings(each)
        if each.policy and each.policy.confirmed_zones:
            yield (
                f'The certificate on "{each.criterion.name}" is from a confirmation draw, whose '
                "items are not in the set. A changed judge will need a draw of its own."
            )
        if each.policy and each.policy.audited_zones:
            yield (
                f'The certificate on "{each.criterion.name}" is from audits. It holds for this '
                "judge alone, so a changed one may need a trial of its own."
            )
        if missing := int(each.labelled["status"].ne("ok").sum()):
            name = each.criterion.name
            yield f'The judge has no usable verdict on "{name}" for {counted(missing, "item")}.'


def _policy_warnings(frozen: FrozenCriterion) -> Iterator[str]:
    name = frozen.criterion.name
    if frozen.policy is None:
        yield f'No policy is saved for this version on "{name}", so no thresholds are checked.'
    elif frozen.policy.on_trial:
        yield f'The policy on "{name}" is on trial, so it sends every output to review.'
    elif frozen.policy.has_lapsed:
        yield lapse_warning(frozen.policy)
    elif not frozen.policy.certified:
        yield f'The policy on "{name}" is not certified.'
