"""Deciding on new outputs, from a file or posted one at a time."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sqlmodel import Session

from workbench.analysis.triage.batch import Outputs, roles_in
from workbench.domain.decision import Outcome, apply_policy, combined, require_version
from workbench.domain.derived import all_inputs
from workbench.domain.errors import WorkbenchError
from workbench.domain.item import Item
from workbench.domain.judge import DEFAULT_VERSION, JudgeVersion, pick_judge
from workbench.domain.policy import Policy
from workbench.domain.regression_set import JudgeRun
from workbench.domain.rubric import Criterion
from workbench.domain.study import Study
from workbench.domain.verdict import Verdict
from workbench.formats.reading import Source
from workbench.formats.records.mapping import Choices
from workbench.judges.base import Judge
from workbench.judges.case import criteria_for
from workbench.judges.derived import DerivedJudge
from workbench.judges.kinds import parse_judge
from workbench.judges.kinds.fitted import FittedJudge
from workbench.presentation.triage.reasons import explain
from workbench.store import verdicts
from workbench.store.items import get_items
from workbench.store.runs import trial_items
from workbench.store.tables.triages import TriageRow
from workbench.workflows.access import StudyAccess, Transaction
from workbench.workflows.evidence import judge_names
from workbench.workflows.fresh_verdicts import (
    FreshJudging,
    Keeper,
    OnProgress,
    runs_by,
    runs_in_file,
)
from workbench.workflows.judging.versions import Versions, read_versions
from workbench.workflows.monitoring.alerts import record_breaches
from workbench.workflows.monitoring.audits import Audits
from workbench.workflows.thresholds.policies import pick_deciding_judge, policies_for
from workbench.workflows.triage.cheapest_first import (
    InputRecord,
    ask_while_it_matters,
    read_input_records,
)

ITEMS_SURVEYED = 200


@dataclass(frozen=True)
class Triager:
    """A judge version with its saved policies."""

    study: Study
    judge: JudgeVersion
    rubric: dict[int, Criterion]
    policies: dict[int, Policy]
    versions: Versions
    texts: tuple[str, ...] = ()
    """Which of task, context and reference the study's items have."""
    inputs: Sequence[InputRecord] = ()
    """A fitted judge's, in the order of asking."""
    hold: str | None = None
    """A code for why people decide everything for now, although the stakes are not high."""

    @property
    def people_decide(self) -> bool:
        """Whether a zone is only advice. Files and live decisions both go by this."""
        return self.study.high_stakes or self.hold is not None

    @property
    def recorded_elsewhere(self) -> set[str]:
        """The names of the judge, or those of its inputs, that cannot be run from here."""
        needed = self.judge, *all_inputs(self.judge, self.versions.known)
        return {each.name for each in needed if each.definition is None}

    def new_batch(self, name: str, mark: str, commonest_failure: str = "") -> TriageRow:
        """A batch keeps the rules that decided it."""
        return TriageRow(
            study_id=self.study.id,
            fingerprint=mark,
            name=name,
            judge_id=self.judge.id,
            policies={str(key): policy.to_json() for key, policy in self.policies.items()},
            passing={str(key): list(self.rubric[key].passing) for key in self.policies},
            high_stakes=self.people_decide,
            hold=self.hold,
            commonest_failure=commonest_failure,
        )

    def decision(self, outcomes: Mapping[str, Outcome], is_pair: bool) -> dict[str, Any]:
        """What is stored of one output's `outcomes`."""
        policies = {policy.criterion: policy for policy in self.policies.values()}
        return {
            "zone": combined(outcomes).value,
            "reason": explain(outcomes, policies, is_pair),
            "outcomes": {name: outcome.record() for name, outcome in outcomes.items()},
        }

    def ask(
        self,
        items: Iterable[Item],
        judge: Judge | None,
        on_progress: OnProgress,
        keeper: Keeper | None = None,
        recorded: Mapping[str, list[Verdict]] | None = None,
    ) -> list[Verdict]:
        """Run the judge. One that needs its file, to name code or a key, is given as `judge`.

        What is `recorded`, for the judge or for any of its inputs, is not asked for.
        """
        if recorded and self.judge.reference in recorded:
            return recorded[self.judge.reference]
        if judge is None and self.judge.definition is None:
            raise WorkbenchError(
                f'"{self.judge.name}" was recorded elsewhere and cannot be run from here. '
                "Give its verdicts on the new outputs in a file."
            )
        known, decided = self.versions.as_run(), [self.rubric[key].name for key in self.policies]
        fresh = FreshJudging(
            items,
            list(self.rubric.values()),
            self.study.shown_metadata,
            known,
            on_progress,
            keeper=keeper or Keeper(),
            needs_every_reply=False,
            recorded=recorded or {},
        )
        stored = pick_judge(known, self.judge.reference)
        if isinstance(judge, DerivedJudge):
            judge = judge.recalling(stored.definition or {})
        judge = fresh.pinned(judge or parse_judge(stored.definition or {}))
        judge = judge.answering(self.versions.criteria_of(stored))
        for policy in self.policies.values():
            require_version(policy, self.versions.hash_as(stored, judge, decided))
        self.versions.require_same_inputs(judge, decided, fresh.recorded)
        if isinstance(judge, FittedJudge):
            policies = {policy.criterion: policy for policy in self.policies.values()}
            return ask_while_it_matters(fresh, judge, policies, self.inputs)
        return fresh.ask(judge, decided)

    def recorded(
        self, items: Iterable[Item], source: Source, name: str, choices: Choices | None = None
    ) -> dict[str, list[Verdict]]:
        """A file's verdicts by the judge, or else by its inputs. They need not state a version."""
        outlines, rubric = Outputs.of(items).outlines, list(self.rubric.values())
        runs = runs_in_file(source, name, rubric, outlines, self.judge.name, choices)
        return self.own_runs(runs, name)

    def own_runs(self, runs: Sequence[JudgeRun], name: str) -> dict[str, list[Verdict]]:
        """Those by the judge, or else by its inputs. `name` says where they came from."""
        inputs = all_inputs(self.judge, self.versions.known)
        found = runs_by(runs, [self.judge]) or runs_by(runs, inputs)
        if not found:
            wanted = " or ".join(f'"{each.name}"' for each in (self.judge, *inputs))
            names = ", ".join(dict.fromkeys(run.name for run in runs))
            raise WorkbenchError(f"{name} has no verdicts by {wanted}, only by {names}.")
        for reference, run in found.items():
            self._require_same(pick_judge(self.versions.known, reference), run)
        return {reference: run.verdicts for reference, run in found.items()}

    def read(self, items: Iterable[Item], source: Source, name: str) -> list[Verdict]:
        return self.ask(items, None, lambda *_: None, recorded=self.recorded(items, source, name))

    def outcomes(self, items: Sequence[Item], said: Sequence[Verdict]) -> list[dict[str, Outcome]]:
        """For each item, what each policy that fits it says."""
        by_question: dict[tuple[str, str], list[Verdict]] = {}
        for verdict in said:
            by_question.setdefault((verdict.item_id, verdict.criterion), []).append(verdict)
        policies = {policy.criterion: policy for policy in self.policies.values()}
        governed = [self.rubric[key] for key in self.policies]
        return [
            {
                each.name: apply_policy(
                    policies[each.name], each, by_question.get((item.id, each.name), [])
                )
                for each in criteria_for(item.is_pair, governed)
            }
            for item in items
        ]

    def _require_same(self, judge: JudgeVersion, run: JudgeRun) -> None:
        """Another version will do if it is the same judge on every criterion that matters."""
        if run.version in (DEFAULT_VERSION, judge.version):
            return
        decided = {policy.criterion for policy in self.policies.values()}
        matter = decided if judge == self.judge else {each.criterion for each in run.verdicts}
        for other in self.versions.known:
            is_same = all(other.origin(name) == judge.origin(name) for name in matter)
            if other.reference == run.reference and is_same:
                return
        policy = next(iter(self.policies.values()))
        require_version(replace(policy, judge=judge.name, version=judge.version), run.version)


def study_texts(session: Session, study_id: int) -> tuple[str, ...]:
    some = trial_items(session, study_id, pairs=(False, True), limit=ITEMS_SURVEYED)
    return roles_in(get_items(session, study_id, some).values())


def triager_for(access: StudyAccess, judge: str) -> Triager:
    if access.study().review_on_breach:
        record_breaches(access)
    with access.read() as transaction:
        triager = read_triager(transaction, judge)
        session, study, _ = transaction
        inputs = read_input_records(session, study.id, triager.judge)
        return replace(triager, texts=study_texts(session, study.id), inputs=inputs)


def read_triager(transaction: Transaction, judge: str) -> Triager:
    """The rules alone, without `texts` and `inputs`. The live route reads them at each revision."""
    session, study, _ = transaction
    versions = read_versions(transaction)
    version = pick_deciding_judge(session, study.id, judge)
    policies = policies_for(session, study.id, version)
    if not policies:
        raise WorkbenchError(
            f"No policy is saved for {version.reference} on the criteria as they are worded now. "
            "Choose thresholds and save them, or name an earlier version as NAME@VERSION."
        )
    hold = None if study.high_stakes else Audits(session, study).hold(policies.values())
    return Triager(study, version, versions.rubric, policies, versions, hold=hold)


def judges_with_policies(access: StudyAccess) -> dict[str, JudgeVersion]:
    """The judge versions that can triage, by the names that pages show."""
    with access.read() as (session, study, _):
        named = judge_names(verdicts.all_judges(session, study.id))
        return {name: j for name, j in named.items() if policies_for(session, study.id, j)}
