"""Where a study stands, and what to do next."""

from dataclasses import dataclass

from workbench.domain.phrases import counted
from workbench.domain.study import Role
from workbench.store import criteria, invites, items
from workbench.store.policies import all_policies
from workbench.store.regression_sets import all_sets
from workbench.store.triages import count_open_reviews
from workbench.store.verdicts import judges_on
from workbench.workflows.access import StudyAccess
from workbench.workflows.labelling.standing import LabellingProgress, labelling_progress


@dataclass(frozen=True)
class Step:
    title: str
    page: str
    done: bool
    state: str
    action: str
    """What to do about it, as a short command."""


@dataclass(frozen=True)
class Status:
    steps: list[Step]
    labelling: LabellingProgress
    can_compare: bool
    """The study has both labels and verdicts."""

    @property
    def next_step(self) -> Step | None:
        return next((step for step in self.steps if not step.done), None)

    @property
    def sentence(self) -> str:
        step = self.next_step
        if step is None:
            return "Every step is done. Check each change to the judge against the regression set."
        return f"{step.state} Next: {step.action[0].lower()}{step.action[1:]}."


def study_status(access: StudyAccess) -> Status:
    with access.read() as transaction:
        session, study, _ = transaction
        pool = items.count_items(session, study.id)
        current = criteria.current_criteria(session, study.id)
        rubric = [criterion.name for criterion in current.values()]
        invited = invites.invited(session, study.id).values()
        annotators = sum(has_link and person.role is Role.ANNOTATOR for person, has_link in invited)
        labelling = labelling_progress(transaction)
        judges = sorted({j.name for key in current for j in judges_on(session, study.id, key)})
        policies = len(all_policies(session, study.id))
        frozen = len(all_sets(session, study.id))
        reviews = count_open_reviews(session, study.id)
    agreeing = "judges agree" if judges[1:] else "judge agrees"
    steps = [
        _step("Items", "data", pool, f"{counted(pool, 'item')} loaded.", "Upload the outputs"),
        _step("Criteria", "criteria", len(rubric), f"{', '.join(rubric)}.", "Write the criteria"),
        _labels_step(labelling, annotators, study.annotators_per_item),
        Step(
            "Disputes",
            "disputes",
            done=labelling.begun > 0 and not labelling.to_settle,
            state=labelling.disputes_sentence,
            action="Settle the disputes",
        ),
        _step("Judges", "judges", len(judges), f"{_listed(judges)}.", "Run or upload a judge"),
        _step(
            "Thresholds",
            "agreement" if not policies else "thresholds",
            policies,
            f"{counted(policies, 'policy', 'policies')} saved.",
            f"See where the {agreeing}, then choose thresholds",
        ),
        _step(
            "Regression set",
            "regression",
            frozen,
            f"{counted(frozen, 'set')} frozen.",
            "Freeze a regression set",
        ),
    ]
    if reviews:
        waiting = f"{counted(reviews, 'triaged output is', 'triaged outputs are')} in the queue."
        steps.append(Step("Triage", "triage", False, waiting, "Follow the reviews"))
    return Status(steps, labelling, can_compare=bool(labelling.begun and judges))


_NOTHING_YET = {
    "Items": "The study has no items yet.",
    "Criteria": "There are no criteria yet.",
    "Judges": "No judge has answered yet.",
    "Thresholds": "No policy is saved yet.",
    "Regression set": "Nothing is frozen yet.",
}


def _step(title: str, page: str, count: int, state: str, action: str) -> Step:
    return Step(title, page, count > 0, state if count else _NOTHING_YET[title], action)


def _labels_step(labelling: LabellingProgress, annotators: int, wanted: int) -> Step:
    # With nobody invited, a second label is not on its way.
    done = 0 < labelling.sample == (labelling.complete if annotators else labelling.begun)
    if annotators >= wanted:
        return Step("Labels", "team", done, labelling.sentence, "Follow the labelling")
    return Step("Labels", "team", done, labelling.sentence, "Get the items labelled")


def _listed(names: list[str]) -> str:
    return ", ".join(names) if len(names) <= 4 else counted(len(names), "judge")
