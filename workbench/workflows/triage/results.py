"""How a triaged batch turned out, as figures and as a table to take away."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import pandas as pd
from sqlmodel import Session

from workbench.analysis.monitoring.trend import Watched
from workbench.analysis.monitoring.watch import Watch
from workbench.analysis.triage.audit import Audit, PassRate, audits, pass_rate, reviewed
from workbench.analysis.triage.batch import BatchEvidence, roles_in
from workbench.analysis.triage.drift import Drift, find_drift
from workbench.analysis.triage.final import Tally, final_decisions, tally
from workbench.analysis.triage.queue import with_sample_first
from workbench.analysis.triage.saving import Saving, saving
from workbench.analysis.triage.warnings import (
    BatchWarning,
    UnsettledReviews,
    contradictions,
    lacking_texts,
    missing_verdicts,
    policy_warnings,
)
from workbench.domain.judge import JudgeVersion
from workbench.domain.policy import Policy
from workbench.domain.study import Study
from workbench.formats.exports import items_table
from workbench.formats.tables.table import NumberedRecord, Table
from workbench.presentation.triage.batch import headline
from workbench.presentation.triage.decisions import decision_columns, decision_records
from workbench.store import triages, verdicts
from workbench.store.tables.triages import TriageRow
from workbench.workflows.access import StudyAccess
from workbench.workflows.evidence import read_evidence, read_judged
from workbench.workflows.monitoring.audits import Audits
from workbench.workflows.thresholds.rechecking import rechecked
from workbench.workflows.triage.cheapest_first import read_input_records
from workbench.workflows.triage.deciding import ITEMS_SURVEYED, study_texts
from workbench.workflows.triage.evidence import (
    load_outputs,
    read_batch,
)


@dataclass(frozen=True)
class BatchResult:
    tally: Tally
    audits: list[Audit]
    pooled_audits: list[Watch]
    """Each of `audits`, over every batch that its policy has decided."""
    pass_rates: list[PassRate]
    offers_sample: bool
    """A pass rate lacks labels, and they are not yet first in the queue."""
    warnings: list[BatchWarning]
    saving: Saving | None
    """For a fitted judge."""

    @property
    def errors_in_breach(self) -> int:
        """This batch's wrong audits on the sides that stand breached."""
        sides = zip(self.audits, self.pooled_audits, strict=True)
        return sum(own.errors for own, pooled in sides if pooled.breach)

    @property
    def sentence(self) -> str:
        return headline(self.tally, self.warnings)


def batch_result(access: StudyAccess, triage_id: int) -> BatchResult:
    with access.read() as (session, study, _):
        row = triages.get_triage(session, study.id, triage_id)
        every = Audits(session, study)
        batch = _as_of_today(session, study, row, every)
        watched = [Watched(p, every.watches(p), None) for p in batch.policies.values()]
        judge = _judge_of(session, row)
        own, pooled, rates, drifts = [], [], [], []
        for key, policy in batch.policies.items():
            criterion, outputs = batch.criteria[key], reviewed(batch, key)
            if outputs.empty:
                continue
            own += audits(outputs, policy)
            pooled += every.watches(policy)
            if criterion.passing:
                rates.append(pass_rate(outputs, criterion.name, key in batch.current))
            drifts.append(_drift(session, study, judge, batch, key, outputs))
        spread = batch.decisions.index[:: 1 + len(batch.decisions) // ITEMS_SURVEYED]
        texts = study_texts(session, study.id), roles_in(triages.get_outputs(session, row, spread))
        missing = missing_verdicts(batch, row.commonest_failure)
        costs = {each.reference: each.cost for each in read_input_records(session, study.id, judge)}
        final, seed = final_decisions(batch), row.fingerprint
    offers_sample = any(rate.labels_lacking for rate in rates) and (
        not batch.is_queued or with_sample_first(batch, final, seed) != batch.queue
    )
    unsettled = sum(each.is_unsettled for each in final.values())
    lapsed = [p for key, p in batch.policies.items() if p.has_lapsed and key in batch.current]
    warnings: list[BatchWarning | None] = [
        missing,
        *lapsed,
        *(each for each in watched if each.breached and each.policy not in lapsed),
        *contradictions(batch),
        *drifts,
        lacking_texts(*texts),
        UnsettledReviews(unsettled) if unsettled else None,
        *policy_warnings(batch),
    ]
    return BatchResult(
        tally(batch, final.values()),
        own,
        pooled,
        rates,
        offers_sample,
        list(filter(None, warnings)),
        saving(batch, costs) if costs else None,
    )


def latest_drift(access: StudyAccess, policy: Policy) -> Drift | None:
    """In this judge's newest batch, if this policy decided it and its audits are still to come."""
    with access.read() as (session, study, _):
        uses = Audits(session, study).uses
        about = policy.judge, policy.criterion
        own = (use for use in uses if (use[2].judge, use[2].criterion) == about)
        if (newest := next(own, None)) is None:
            return None
        row, key, used = newest
        if _cuts(used) != _cuts(policy):
            return None
        batch, version = read_batch(session, row), _judge_of(session, row)
        outputs = reviewed(batch, key)
        audited = outputs.loc[outputs["audits"].notna(), "is_seen"]
        if outputs.empty or (len(audited) and audited.all()):
            return None
        return _drift(session, study, version, batch, key, outputs)


def _cuts(policy: Policy) -> tuple[object, ...]:
    return policy.version, policy.accept.threshold, policy.reject.threshold


def _judge_of(session: Session, row: TriageRow) -> JudgeVersion:
    return next(j for j in verdicts.all_judges(session, row.study_id) if j.id == row.judge_id)


def _drift(
    session: Session,
    study: Study,
    judge: JudgeVersion,
    batch: BatchEvidence,
    key: int,
    outputs: pd.DataFrame,
) -> Drift | None:
    evidence = read_evidence(session, study, key, batch.criteria[key])
    return find_drift(read_judged(session, key, evidence, judge), batch.policies[key], outputs)


def decisions_table(access: StudyAccess, triage_id: int, limit: int | None = None) -> Table:
    """Each output with its decision, the reason, and any answers that people have given since.

    Our columns come after the id, and the user's keep their values where the names clash.
    """
    with access.read() as (session, study, _):
        batch = _as_of_today(session, study, triages.get_triage(session, study.id, triage_id))
    row_ids, ours = batch.decisions.index[:limit].tolist(), decision_columns(batch)
    theirs = items_table(lambda: ((i, None) for i in load_outputs(access, triage_id, row_ids)))
    names = {name: f"metadata.{name}" if name in ours else name for name in theirs.columns}

    def rows() -> Iterator[NumberedRecord]:
        for (number, record), added in zip(theirs.rows(), decision_records(batch), strict=False):
            yield number, {names[name]: value for name, value in record.items()} | added

    return Table("decisions", list(dict.fromkeys(["id", *ours, *names.values()])), rows)


def _as_of_today(
    session: Session, study: Study, row: TriageRow, every: Audits | None = None
) -> BatchEvidence:
    batch = read_batch(session, row)
    today = rechecked(session, study, batch.policies.values(), audits=every)
    return replace(batch, policies=dict(zip(batch.policies, today, strict=True)))
