"""Where a study stands, and what to do next."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from workbench.analysis.labelling import LabellingProgress
from workbench.analysis.monitoring.trend import Watched
from workbench.analysis.thresholds.confirmation import Attempt, DrawState
from workbench.domain.note import ReadingStatus
from workbench.domain.phrases import counted
from workbench.domain.policy import SavedPolicy
from workbench.domain.rubric import Criterion
from workbench.domain.systems import SystemDraw
from workbench.presentation.labelling import progress_sentence
from workbench.presentation.monitoring.watch import consequence, verdict_on
from workbench.presentation.thresholds.confirmation import attempt_sentence
from workbench.presentation.thresholds.saved import saved_warning

SAVE_ACTION = "Look over the policy, and save it"
_MANY_TO_LABEL = 500


@dataclass(frozen=True)
class StudyStep:
    title: str
    page: str
    done: bool
    state: str
    action: str
    """What to do about it, as a short command."""
    about: tuple[str, str] | None = None
    """The criterion, and the judge's reference, that its page should open on."""
    is_urgent: bool = False
    """It comes before every other step, and Home opens with it."""
    is_reached: bool = False
    """Work has come this far, so what is unfinished before it can wait."""
    awaits_policy: bool = False
    """No policy is saved yet, and what to do depends on what the judges can promise."""


@dataclass(frozen=True)
class StudyStatus:
    steps: list[StudyStep]
    labelling: LabellingProgress
    can_compare: bool
    """The study has both labels and verdicts."""

    @property
    def next_step(self) -> StudyStep | None:
        start = max((n for n, step in enumerate(self.steps) if step.is_reached), default=0)
        onward = self.steps[start:] + self.steps[:start]
        in_turn = sorted(onward, key=lambda step: not step.is_urgent)
        return next((step for step in in_turn if not step.done), None)

    @property
    def sentence(self) -> str:
        if (step := self.next_step) is None:
            return "Every step is done. Check each change to the judge against the regression set."
        return f"{step.state} Next: {step.action[0].lower()}{step.action[1:]}."


def items_step(pool: int) -> StudyStep:
    state = f"{counted(pool, 'item')} loaded." if pool else "The study has no items yet."
    return StudyStep("Items", "data", pool > 0, state, "Upload the outputs")


def reading_step(reading: ReadingStatus, modes: int) -> StudyStep:
    """For a study with no criterion. A lead who has begun to sort has read enough for now."""
    state = f"{counted(reading.read, 'item')} read." if reading.read else "No item has been read."
    done = bool(modes or (reading.read and not reading.left))
    action = "Go on reading" if reading.read else "Read items, and note what goes wrong"
    return StudyStep("Reading", "read", done, state, action)


def failure_modes_step(modes: int) -> StudyStep:
    """It is done once a criterion is made, and is then no longer listed."""
    state = f"{counted(modes, 'failure mode')} found." if modes else "No failure mode is named yet."
    action = "Make a criterion of a failure mode" if modes else "Sort the notes"
    return StudyStep("Failure modes", "failure_modes", False, state, action)


def criteria_step(names: list[str]) -> StudyStep:
    state = f"{', '.join(names)}." if names else "None yet. If you know them, write them now."
    return StudyStep("Criteria", "criteria", bool(names), state, "Write the criteria")


def labels_step(
    labelling: LabellingProgress, annotators: int, wanted: int, *, is_sampled: bool
) -> StudyStep:
    if not (is_sampled or labelling.begun) and labelling.sample > _MANY_TO_LABEL:
        state = f"With no sample, people would be asked to label all {labelling.sample:,} items."
        return StudyStep("Labels", "sample", False, state, "Draw a sample")
    # With nobody invited, a second label is not on its way.
    done = 0 < labelling.sample == (labelling.closed if annotators else labelling.begun)
    action = "Follow the labelling" if annotators >= wanted else "Get the items labelled"
    if 0 < annotators < wanted:
        action = "Invite another annotator"
    return StudyStep("Labels", "team", done, progress_sentence(labelling), action)


def disputes_step(labelling: LabellingProgress) -> StudyStep:
    waiting = counted(labelling.to_settle, "disputed item waits", "disputed items wait")
    state = f"{waiting} for a final label." if labelling.to_settle else "No dispute is waiting."
    done = labelling.begun > 0 and not labelling.to_settle
    return StudyStep("Disputes", "disputes", done, state, "Settle the disputes")


def judges_step(names: list[str]) -> StudyStep:
    listed = ", ".join(names) if len(names) <= 4 else counted(len(names), "judge")
    state = f"{listed}." if names else "No judge has answered yet."
    return StudyStep("Judges", "judges", bool(names), state, "Run or upload a judge")


def confirmation_step(
    draws: Sequence[tuple[Attempt, Criterion]], in_force: Sequence[SavedPolicy]
) -> StudyStep:
    """`draws` are those that stand, oldest first."""

    def action_on(attempt: Attempt) -> str:
        if attempt.is_under_way:
            is_disputed = attempt.state is DrawState.DISPUTED
            return "Settle the draw's disputes" if is_disputed else "Follow the confirmation draw"
        since = (each.policy for each in in_force if each.saved_at > attempt.drawn_at)
        if any(policy.criterion == attempt.plan.criterion for policy in since):
            return ""
        return SAVE_ACTION if attempt.confirmed else "See what else can be promised"

    state = " ".join(attempt_sentence(a, c, f"{a.plan.judge} on {c.name}") for a, c in draws)
    due = next((attempt for attempt, _ in reversed(draws) if action_on(attempt)), draws[-1][0])
    action, about = action_on(due), (due.plan.criterion, due.plan.reference)
    return StudyStep(
        "Confirmation", "thresholds", not action, state, action, about, is_reached=True
    )


def thresholds_step(in_force: Sequence[SavedPolicy]) -> StudyStep:
    if doubts := list(filter(None, map(saved_warning, in_force))):
        return StudyStep(
            "Thresholds", "thresholds", False, " ".join(doubts), "Choose thresholds again"
        )
    step = StudyStep(
        "Thresholds", "thresholds", False, "No policy is saved yet.", "Choose thresholds"
    )
    if not in_force:
        return replace(step, awaits_policy=True)
    state = f"{counted(len(in_force), 'current policy', 'current policies')}."
    return replace(step, done=True, state=state, is_reached=True)


def freezing_step(frozen: int) -> StudyStep:
    state = f"{counted(frozen, 'set')} frozen." if frozen else "Nothing is frozen yet."
    return StudyStep("Regression set", "regression", frozen > 0, state, "Freeze a regression set")


def triage_step() -> StudyStep:
    state = "No policy has been put to work yet."
    return StudyStep("Triage", "triage", False, state, "Triage new outputs")


def reviews_step(reviews: int) -> StudyStep:
    state = f"{counted(reviews, 'triaged output is', 'triaged outputs are')} in the queue."
    return StudyStep("Triage", "triage", False, state, "Follow the reviews")


def releases_step(draw: SystemDraw, waiting: int) -> StudyStep:
    pair = " and ".join(draw.outputs)
    state = (
        f"To compare {pair}, {waiting:,} of {counted(draw.items, 'drawn item')} are still to label."
        if waiting
        else f"The labels to compare {pair} are in. Systems has the result."
    )
    action = "Follow the comparison"
    return StudyStep("Systems", "systems", not waiting, state, action, is_reached=bool(waiting))


def monitor_step(in_use: Sequence[Watched]) -> StudyStep:
    due = [each for each in in_use if each.breached or each.is_ready]
    state = " ".join(
        filter(None, (say(w) for w in due or in_use for say in (verdict_on, consequence)))
    )
    if due:
        is_ready = all(each.is_ready for each in due)
        action = "Put the policy in force" if is_ready else "Look into the breach"
        return StudyStep("Monitor", "monitor", False, state, action, is_urgent=True)
    is_trying = any(each.policy.on_trial for each in in_use)
    done = not (is_trying or any(each.policy.refuted_zones for each in in_use))
    action = "Follow the trial" if is_trying else "Follow the fresh audits"
    return StudyStep("Monitor", "monitor", done, state, action, is_reached=True)
