"""Each policy in use, with what its audits say and how its work has gone."""

from datetime import UTC

import pandas as pd
from sqlmodel import Session

from workbench.analysis.monitoring.trend import Grain, Trend, Watched, period, periods
from workbench.domain.policy import Policy
from workbench.domain.rubric import Criterion, Kind
from workbench.domain.study import Study
from workbench.store import criteria, reviews, triages
from workbench.workflows.access import StudyAccess
from workbench.workflows.monitoring.audits import Audits
from workbench.workflows.thresholds.policies import latest_policies, read_policies
from workbench.workflows.thresholds.rechecking import rechecked


def load_trends(access: StudyAccess, grain: Grain = Grain.WEEK) -> list[Trend]:
    """One for each policy in use. `presentation.monitoring.trend` words and draws it."""
    with access.read() as (session, study, _):
        audits = Audits(session, study)
        rubric = {each.name: each for each in criteria.current_criteria(session, study.id).values()}
        return [
            _trend(session, audits, watched, rubric[watched.policy.criterion], grain)
            for watched in read_watched(session, study, audits)
        ]


def count_live(access: StudyAccess) -> int:
    with access.read() as (session, study, _):
        return triages.count_live(session, study.id)


def read_watched(session: Session, study: Study, audits: Audits) -> list[Watched]:
    today = rechecked(session, study, policies_in_use(session, study, audits), audits=audits)
    return [with_watches(policy, today, audits) for policy in today]


def with_watches(policy: Policy, in_use: list[Policy], audits: Audits) -> Watched:
    together = [p for p in in_use if (p.judge, p.version) == (policy.judge, policy.version)]
    return Watched(policy, audits.watches(policy), audits.hold(together))


def policies_in_use(session: Session, study: Study, audits: Audits) -> list[Policy]:
    """As saved: each judge's last on each criterion, and an older version's that is still used."""
    saved = read_policies(session, study.id)
    latest = {(s.policy.judge, s.policy.criterion): s for s in latest_policies(saved)}
    still_used = {
        (*about, audits.origin(used))
        for row, _, used in audits.uses
        if (about := (used.judge, used.criterion)) in latest
        and row.created_at > latest[about].saved_at
    }
    wanted = still_used | {(*about, each.origin) for about, each in latest.items()}
    by_origin = {(s.policy.judge, s.policy.criterion, s.origin): s.policy for s in saved}
    worded = {
        (c.name, c.fingerprint) for c in criteria.current_criteria(session, study.id).values()
    }
    return [
        policy
        for key, policy in by_origin.items()
        if key in wanted
        and policy.decides
        and (policy.criterion, policy.criterion_fingerprint) in worded
    ]


def _trend(
    session: Session, audits: Audits, watched: Watched, criterion: Criterion, grain: Grain
) -> Trend:
    about = watched.policy.judge, criterion.name
    uses = [use for use in audits.uses if (use[2].judge, use[2].criterion) == about]
    rows = [row for row, _, _ in uses]
    ids, is_pairwise = [row.id for row in rows], criterion.kind is Kind.PAIRWISE
    cells = reviews.zone_totals(session, ids, pairs=is_pairwise)
    if cells.empty:
        return Trend(watched, criterion, grain, [], None)
    batches = {
        "day": [row.created_at.astimezone(UTC).date() for row in rows],
        "is_live": [row.live_count is not None for row in rows],
        "people_decide": [row.high_stakes for row in rows],
    }
    cells = cells.join(pd.DataFrame(batches, ids), on="batch")
    outputs = audits.outputs(uses, reviews.for_people_in)
    total = period(cells, outputs, grain)
    return Trend(watched, criterion, grain, periods(cells, outputs, grain), total)
