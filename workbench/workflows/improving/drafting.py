"""Drafting a judge's next version from its mistakes, as a job."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass

from workbench.analysis.improving.guidelines import Copies, trial_of
from workbench.analysis.improving.open_items import OpenItem, is_right, split
from workbench.domain.answer import answer_of
from workbench.domain.errors import WorkbenchError
from workbench.domain.hashing import fingerprint
from workbench.domain.improving import CriterionDraft, Draft, Ending, Fate, RuleTrial
from workbench.domain.job import JobKind, JobRequest
from workbench.domain.judge import JudgeVersion, pick_judge
from workbench.domain.rubric import pick_criterion
from workbench.judges.advisor import RULES_A_ROUND, Lesson, advice_request, rules_in
from workbench.judges.kinds.chat.completion import ChatJudge
from workbench.judges.kinds.material import parts_of
from workbench.judges.kinds.served import ServedJudge
from workbench.store import criteria, improving, verdicts
from workbench.workflows.access import StudyAccess, Transaction
from workbench.workflows.fresh_verdicts import OnProgress
from workbench.workflows.improving import examples
from workbench.workflows.improving.asking import Asker, Said
from workbench.workflows.improving.planning import MOST_REREAD, Ground, Plan
from workbench.workflows.jobs import Attempt, run_job, start_job

_MISTAKES_A_ROUND, _RIGHT_A_ROUND = 12, 4


def draft_judge(
    access: StudyAccess,
    plan: Plan,
    on_progress: OnProgress = lambda _done, _total: None,
    cancel: threading.Event | None = None,
) -> Draft:
    """Here and now. The study gains no version until the draft is run."""
    made: list[Draft] = []

    def work(attempt: Attempt) -> int:
        made.append(_draft(plan, attempt))
        return 0

    run_job(access, _ready_request(plan), work, on_progress, cancel)
    return made[0]


def start_draft(access: StudyAccess, plan: Plan, base: JudgeVersion) -> int:
    """In the background, on one criterion. The draft then waits beside `base`."""

    def work(attempt: Attempt) -> int:
        _store(access, base, plan.grounds[0].criterion.name, _draft(plan, attempt))
        return base.id

    return start_job(access, _ready_request(plan), work)


def job_title(judge: str) -> str:
    return f"A draft of {judge}"


def waiting_draft(access: StudyAccess, base: JudgeVersion, criterion: str) -> Draft | None:
    """Never cache it: a draft changes no figure."""
    with access.read() as transaction:
        return improving.get_draft(transaction.session, *_place(transaction, base, criterion))


def discard_draft(access: StudyAccess, base: JudgeVersion, criterion: str) -> None:
    _store(access, base, criterion, None)


def _store(access: StudyAccess, base: JudgeVersion, criterion: str, draft: Draft | None) -> None:
    with access.write(changes=False) as transaction:
        judge_id, criterion_id = _place(transaction, base, criterion)
        improving.set_draft(transaction.session, judge_id, criterion_id, draft)


def _place(transaction: Transaction, base: JudgeVersion, criterion: str) -> tuple[int, int]:
    session, study, _ = transaction
    judge = pick_judge(verdicts.all_judges(session, study.id), base.reference)
    return judge.id, pick_criterion(criteria.current_criteria(session, study.id), criterion)[0]


def _ready_request(plan: Plan) -> JobRequest:
    """Verdicts are kept by version, so all drafts of one judge can share what any has paid for."""
    ahead, name = plan.forecast, plan.judge.name
    for model in (plan.judge if ahead.judge_calls else None, plan.advisor):
        if model:
            model.model_copy(update={"max_cost": ahead.max_cost or model.max_cost}).check_ready()
    return JobRequest(JobKind.DRAFT, fingerprint(name), job_title(name), keeps_verdicts=True)


def _draft(plan: Plan, attempt: Attempt) -> Draft:
    judge, asker, parts = plan.judge, Asker(plan, attempt), []
    for ground in plan.grounds:
        drafter = _Drafter(plan, ground, asker, judge)
        parts.append(drafter.carry_out())
        judge = drafter.judge
    return Draft(judge.definition(), parts, plan.dropped, asker.usage)


@dataclass
class _Drafter:
    """The work on one criterion. `judge` gains each example and rule that is kept."""

    plan: Plan
    ground: Ground
    asker: Asker
    judge: ServedJudge

    def carry_out(self) -> CriterionDraft:
        name, items = self.ground.criterion.name, self.ground.items
        said = self.asker.verdicts(self.plan.judge, self.ground, items)
        answered = [each for each in items if self._is_right(each, said) is not None]
        if said and not answered:
            first = next(iter(said.values()))[0]
            raise WorkbenchError(f'"{self.judge.name}" answered no open item. {first.rationale}')
        wrong = {each.id for each in self._mistakes(answered, said)}
        self.judge = examples.relabelled(self.judge, name, items)
        added = examples.new_examples(self.judge, name, items, wrong, self.plan.options.examples)
        self.judge = self.judge.with_examples(name, [*self.judge.examples_on(name), *added])
        trials: list[RuleTrial] = []
        if not wrong:
            ending = Ending.NO_MISTAKES
        elif self.plan.advisor is None:
            ending = Ending.NOT_ASKED
        else:
            shown = {mark for each in self.judge.examples_on(name) for mark in each.known_by}
            read, tested = split(answered, wrong, shown)
            ending = Ending.NONE_TO_TEST_ON
            if any(each.id in wrong for each in tested):
                ending = self._write_rules(self.plan.advisor, read, tested, said, trials)
        labels = [example.label for example in added]
        earlier = len(self.judge.examples_on(name)) - len(added)
        return CriterionDraft(name, len(answered), len(wrong), labels, trials, ending, earlier)

    def _write_rules(
        self,
        advisor: ChatJudge,
        read: list[OpenItem],
        tested: list[OpenItem],
        said: Said,
        trials: list[RuleTrial],
    ) -> Ending:
        """The advisor sees only `read`, and each of its rules is tried alone on `tested`."""
        criterion = self.ground.criterion
        copies = Copies((each.item for each in self.ground.items), criterion)
        standing, read_as = self._standing(self.judge, tested), self.judge
        mistakes = self._mistakes(read, said)[:MOST_REREAD]
        right = _in_turn_by_label([each for each in read if self._is_right(each, said)])
        for _round in range(self.plan.options.rounds):
            if self.judge is not read_as and not all(standing.values()):
                said = said | (now := self.asker.verdicts(self.judge, self.ground, mistakes))
                mistakes, read_as = self._mistakes(mistakes, now), self.judge
            if all(standing.values()) or not mistakes:
                return Ending.ALL_RIGHT
            lessons = [*mistakes[:_MISTAKES_A_ROUND], *right[:_RIGHT_A_ROUND]]
            for rule in self._new_rules(advisor, lessons, said, copies, trials):
                rules = [*self.judge.guidelines_on(criterion.name), rule]
                candidate = self.judge.with_guidelines(criterion.name, rules)
                after = self._standing(candidate, tested)
                trials.append(
                    trial_of(rule, {k: standing[k] for k in standing if k in after}, after)
                )
                if trials[-1].fate is Fate.KEPT:
                    self.judge, standing = candidate, after
                if all(standing.values()):
                    return Ending.ALL_RIGHT
            mistakes = [*mistakes[_MISTAKES_A_ROUND:], *mistakes[:_MISTAKES_A_ROUND]]
        return Ending.ROUNDS if trials else Ending.NO_RULES

    def _new_rules(
        self,
        advisor: ChatJudge,
        items: Sequence[OpenItem],
        said: Said,
        copies: Copies,
        trials: list[RuleTrial],
    ) -> list[str]:
        criterion = self.ground.criterion
        own = self.judge.guidelines_on(criterion.name)
        told = [*filter(None, [getattr(self.judge, "instructions", None)]), *own]
        failed = [trial.rule for trial in trials if trial.fate is not Fate.KEPT]
        lessons = [self._lesson(each, said) for each in items]
        request = advice_request(advisor, criterion, lessons, told, failed)
        written = rules_in(self.asker.advice(advisor, request))
        new = [rule for rule in written if rule not in (*own, *failed)]
        trials += [RuleTrial(rule, Fate.COPIED) for rule in new if rule in copies]
        return [rule for rule in new if rule not in copies][:RULES_A_ROUND]

    def _lesson(self, each: OpenItem, said: Said) -> Lesson:
        answer = answer_of(said[each.id], self.ground.criterion)
        is_mistake = not self._is_right(each, said)
        # In the other order, a pair's reasons name its outputs the other way round.
        reasons = next((v.rationale for v in said[each.id] if v.order != "ba"), "")
        about = {
            "right_answer": each.label,
            "judge_answer": (answer.label or "") * is_mistake,
            "judge_reasons": reasons * is_mistake,
            "annotator_notes": "\n".join(each.notes),
            "lead_critique": each.critique.text,
        }
        parts = parts_of(each.item, with_reference=self.judge.show_reference)
        return Lesson(parts | {name: text for name, text in about.items() if text}, is_mistake)

    def _standing(self, judge: ServedJudge, items: Sequence[OpenItem]) -> dict[str, bool]:
        """An abstention is not right, or a rule could gain by making the judge give up."""
        said = self.asker.verdicts(judge, self.ground, items)
        return {each.id: bool(self._is_right(each, said)) for each in items if each.id in said}

    def _mistakes(self, items: Sequence[OpenItem], said: Said) -> list[OpenItem]:
        return [each for each in items if self._is_right(each, said) is False]

    def _is_right(self, each: OpenItem, said: Said) -> bool | None:
        on_passing = self.plan.options.on_passing
        return is_right(each, said.get(each.id, []), self.ground.criterion, on_passing)


def _in_turn_by_label(items: Sequence[OpenItem]) -> list[OpenItem]:
    labels = [each.label for each in items]
    turns = {each.id: labels[:place].count(each.label) for place, each in enumerate(items)}
    return sorted(items, key=lambda each: turns[each.id])
