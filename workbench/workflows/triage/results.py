"""How a triaged batch turned out, as figures and as a table to take away."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import pandas as pd
from sqlmodel import Session

from workbench.domain.decision import Decision, final
from workbench.domain.item import Item
from workbench.domain.phrases import counted
from workbench.domain.policy import Policy, Zone
from workbench.domain.rubric import Criterion
from workbench.formats.exports import items_table
from workbench.formats.tables.table import Record, Table
from workbench.store import criteria, items, triages, verdicts
from workbench.store.tables.triages import TriageRow
from workbench.workflows.access import StudyAccess
from workbench.workflows.evidence import read_evidence, read_judged
from workbench.workflows.triage.audit import Audit, PassRate, audits, pass_rate, reviewed
from workbench.workflows.triage.batches import stored_id


@dataclass(frozen=True)
class BatchResult:
    judge: str
    zones: dict[Zone, int]
    """What the policies say, which a high-stakes study only takes as advice."""
    high_stakes: bool
    is_queued: bool
    for_people: int
    """The outputs to review, and those drawn for audit."""
    still_open: int
    audits: list[Audit]
    pass_rates: list[PassRate]
    warnings: list[str]

    @property
    def sentence(self) -> str:
        total = counted(sum(self.zones.values()), "output")
        accept, review, reject = (f"{self.zones[zone]:,}" for zone in Zone)
        if self.high_stakes:
            return f"The stakes are high, so all {total} go to review, the likely bad ones first."
        return f"Of {total}: {accept} accepted, {review} to review, {reject} rejected."

    @property
    def queue_sentence(self) -> str:
        audits = 0 if self.high_stakes else self.for_people - self.zones[Zone.REVIEW]
        mixed_in = f", with {counted(audits, 'automated decision')} mixed in unmarked" * bool(
            audits
        )
        if self.is_queued:
            done = self.for_people - self.still_open
            return f"People have labelled {done:,} of the {self.for_people:,} queued{mixed_in}."
        return f"Not yet sent to the annotators: {counted(self.for_people, 'output')}{mixed_in}."


def batch_result(access: StudyAccess, triage_id: int) -> BatchResult:
    with access.read() as (session, study, _):
        batch = triages.get_triage(session, study.id, triage_id)
        decisions = triages.decision_frame(session, triage_id)
        judge = next(j for j in verdicts.all_judges(session, study.id) if j.id == batch.judge_id)
        current = criteria.current_criteria(session, study.id)
        found, rates, revised = [], [], []
        for key, criterion, policy in _policies(session, batch):
            outputs = reviewed(decisions, triages.review_labels(session, triage_id, key), criterion)
            found += audits(outputs, criterion, policy)
            if criterion.passing:
                sample = read_judged(
                    session, key, read_evidence(session, study, key, criterion), judge
                )
                rates.append(pass_rate(outputs, sample, policy))
            if key not in current:
                revised.append(
                    f'"{criterion.name}" has changed since, so later labels do not count here.'
                )
        return BatchResult(
            judge=judge.reference,
            zones={zone: int((decisions["zone"] == zone).sum()) for zone in Zone},
            high_stakes=batch.high_stakes,
            is_queued=batch.is_queued,
            for_people=int(decisions["queued"].sum()),
            still_open=int(decisions["is_open"].sum()),
            audits=found,
            pass_rates=rates,
            warnings=[*(a.sentence for a in found if a.is_broken), *batch.warnings, *revised],
        )


def decisions_table(access: StudyAccess, triage_id: int, limit: int | None = None) -> Table:
    """Each output with its decision, the reason, and any answers that people have given since."""
    with access.read() as (session, study, _):
        batch = triages.get_triage(session, study.id, triage_id)
        decisions = triages.decision_frame(session, triage_id).iloc[:limit]
        texts = items.get_items(session, study.id, decisions.index)
        own = pd.DataFrame(index=decisions.index)
        for key, criterion, _policy in _policies(session, batch):
            outputs = reviewed(decisions, triages.review_labels(session, triage_id, key), criterion)
            own[f"{criterion.name}_pass_value"] = outputs["pass_value"]
            own[f"{criterion.name}_reviewed_as"] = outputs["human_label"]
        high_stakes = batch.high_stakes
    advice = map(Decision, map(Zone, decisions["zone"]), decisions["reason"])
    decided = [final(each, high_stakes=high_stakes) for each in advice]
    own.insert(0, "decision", [each.action.value for each in decided])
    own.insert(1, "reason", [each.reason for each in decided])
    prefix = stored_id(triage_id, "")
    in_order = [replace(texts[key], id=texts[key].id.removeprefix(prefix)) for key in own.index]
    return _beside(own.astype(object).where(own.notna(), None), in_order)


def _policies(session: Session, batch: TriageRow) -> Iterator[tuple[int, Criterion, Policy]]:
    versions = criteria.all_criteria(session, batch.study_id)
    for key, stored in batch.policies.items():
        yield int(key), versions[int(key)], Policy.from_json(stored)


def _beside(own: pd.DataFrame, outputs: list[Item]) -> Table:
    """Our columns come after the id, and the user's keep their values where the names clash."""
    theirs = items_table(lambda: ((item, None) for item in outputs))
    names = {name: f"metadata.{name}" if name in own else name for name in theirs.columns}
    ours: list[Record] = own.rename(columns=str).to_dict("records")  # type: ignore[assignment]
    rows = [
        (number, {names[name]: value for name, value in record.items()} | added)
        for (number, record), added in zip(theirs.rows(), ours, strict=True)
    ]
    return Table(
        "decisions", list(dict.fromkeys(["id", *own, *names.values()])), lambda: iter(rows)
    )
