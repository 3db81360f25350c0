"""What Home says of a study: its standing, joined with the best that its judges can promise."""

from collections.abc import Iterator
from dataclasses import replace

from workbench.analysis.judge_report import JudgeReport
from workbench.presentation.section import Paragraph
from workbench.presentation.status import SAVE_ACTION, StudyStatus, StudyStep
from workbench.presentation.thresholds.promise import promise_alone
from workbench.presentation.thresholds.section import saved_and_advised


def home_opening(status: StudyStatus, leader: JudgeReport | None) -> Iterator[Paragraph]:
    """The rule in force or the best on offer, unless there is none yet or something is urgent."""
    choice, step = leader.recommended if leader else None, status.next_step
    if leader is None or choice is None or (step and step.is_urgent):
        yield Paragraph(status.sentence, "lead")
        return
    about = f'With {leader.judge.name} on "{leader.criterion.name}"'
    first, *rest = saved_and_advised(leader, promise_alone)
    yield Paragraph(f"{about}: {first}", "lead")
    yield from (Paragraph(each, "note") for each in rest)


def aimed(status: StudyStatus, leader: JudgeReport | None, *, has_groups: bool) -> StudyStatus:
    """Point the step that awaits a first policy at what the leading judge needs."""

    def aim(step: StudyStep) -> list[StudyStep]:
        if not (step.awaits_policy and status.can_compare):
            return [step]
        choice = leader.recommended if leader else None
        if leader:
            step = replace(step, about=(leader.criterion.name, leader.judge.reference))
        if choice and choice.policy.decides:
            state = "A policy is certified, and not yet saved."
            return [replace(step, state=state, action=SAVE_ACTION)]
        if choice:
            action = "See the ways to get it certified"
            step = replace(step, state="Nothing is certified yet.", action=action)
        is_ripe = 2 * status.labelling.labelled > status.labelling.sample
        return [replace(_GROUPS, is_reached=is_ripe), step] if has_groups else [step]

    return replace(status, steps=[each for step in status.steps for each in aim(step)])


_GROUPS = StudyStep(
    "Groups",
    "groups",
    False,
    "Several outputs share each prompt.",
    "See which judge best ranks a prompt's outputs",
)
