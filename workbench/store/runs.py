"""Queries on runs, and on what a run has still to do."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import fields, replace
from datetime import datetime, timedelta
from typing import Any, TypeAlias

from sqlalchemy import Row, bindparam, delete, exists, func, insert, literal, or_, true
from sqlalchemy import select as select_columns
from sqlmodel import Session, col, select, update

from workbench.domain.judge import JudgeVersion
from workbench.domain.run import Coverage, JudgeUsage, Run, RunState, Usage
from workbench.domain.study import Part
from workbench.domain.verdict import Slot, Status
from workbench.store.bulk import table_of
from workbench.store.items import ITEM, in_sample, in_study, sample_mark
from workbench.store.seals import IS_OPEN
from workbench.store.standing import STORED_VERDICT, VERDICT
from workbench.store.tables.base import now
from workbench.store.tables.judges import JudgeRow, RunRow
from workbench.store.verdicts import all_judges

LEASE = timedelta(seconds=10)
"""A run that has been silent this long is taken to have died."""
# A run saves many times a second, and its calls wait while these are built.
_RUN = table_of(RunRow)
_FIND = select_columns(_RUN).filter_by(id=bindparam("run"))
_UPDATE = update(_RUN).filter_by(id=bindparam("run"), state=RunState.RUNNING.value)
_Stored: TypeAlias = RunRow | Row[*tuple[Any, ...]]


def add_run(session: Session, judge_id: int, coverage: Coverage) -> int:
    """Start a run in place of any that went silent, which will find out at its next write."""
    silent = update(RunRow).filter_by(judge_id=judge_id, state=RunState.RUNNING.value)
    session.exec(silent.values(state=RunState.INTERRUPTED.value))
    row = RunRow(
        judge_id=judge_id,
        state=RunState.RUNNING.value,
        repeats=coverage.repeats,
        whole_pool=coverage.whole_pool,
    )
    session.add(row)
    session.flush()
    return row.id


def update_run(session: Session, run_id: int, **values: Any) -> Run | None:
    """Record progress and a heartbeat. None if the run was taken over or its judge removed."""
    connection, run = session.connection(), {"run": run_id}
    if not connection.execute(_UPDATE, {**run, **values, "heartbeat_at": now()}).rowcount:
        return None
    return _run(connection.execute(_FIND, run).one())


def live_heartbeat(session: Session, judge_id: int) -> datetime | None:
    """The last sign of life of this judge version's run, if it may still be going."""
    query = select(RunRow).filter_by(judge_id=judge_id, state=RunState.RUNNING.value)
    row = session.exec(query).first()
    return row.heartbeat_at if row and not _is_silent(row) else None


def request_cancel(session: Session, judge_id: int) -> None:
    running = update(RunRow).filter_by(judge_id=judge_id, state=RunState.RUNNING.value)
    session.exec(running.values(cancel_requested=True))


def latest_runs(session: Session, study_id: int) -> dict[int, Run]:
    """The newest run of each judge version that has one, by judge id."""
    return {row.judge_id: _run(row) for row in _rows(session, study_id)}


def usage_by_judge(session: Session, study_id: int) -> dict[int, JudgeUsage]:
    """Calls, tokens, cost and latency of each judge version that was run here, by judge id."""
    by_judge: dict[int, list[RunRow]] = {}
    for row in _rows(session, study_id):
        by_judge.setdefault(row.judge_id, []).append(row)
    usage = {}
    for judge_id, rows in by_judge.items():
        columns = {f.name: [getattr(row, f.name) for row in rows] for f in fields(Usage)}
        sums: dict[str, Any] = {
            name: None if None in values else sum(values) for name, values in columns.items()
        }
        usage[judge_id] = JudgeUsage(**sums, items=_items_judged(session, judge_id))
    judges = all_judges(session, study_id)
    return {
        judge.id: replace(
            usage[judge.id], earlier_cost=_earlier_cost(session, judge, judges, usage)
        )
        for judge in judges
        if judge.id in usage
    }


def _earlier_cost(
    session: Session, judge: JudgeVersion, judges: list[JudgeVersion], usage: dict[int, JudgeUsage]
) -> float | None:
    """A version's cost is shared evenly among the criteria that it was the first to answer."""
    total = 0.0
    for other in judges:
        if other.name != judge.name or other == judge or other.id not in usage:
            continue
        if taken := sum(each.origin == other.version for each in judge.covers.values()):
            if (cost := usage[other.id].cost) is None:
                return None
            first_on = sum(each.origin == other.version for each in other.covers.values())
            total += cost * taken / (first_on or len(judged_criteria(session, other.id)))
    return total


def covered_items(
    session: Session,
    study_id: int,
    *,
    whole_pool: bool,
    whole_groups: bool,
    part: Part = Part.WHOLE,
) -> list[tuple[int, str, bool]]:
    """The row id, id and pairedness of each item that a run covers, in import order."""
    query = select_columns(ITEM.c.id, ITEM.c.external_id, ITEM.c.is_pair).order_by(ITEM.c.id)
    covered = [true() if whole_pool else ITEM.c.mark == sample_mark(session, study_id)]
    if part is not Part.WHOLE:
        query = query.where(IS_OPEN if part is Part.OPEN else ~IS_OPEN)
    if whole_groups:
        groups = select_columns(ITEM.c.group).where(*in_sample(session, study_id)).correlate(None)
        covered.append(ITEM.c.group.in_(groups))
    rows = session.connection().execute(query.where(*in_study(study_id), or_(*covered)))
    return [(row.id, row.external_id, row.is_pair) for row in rows]


def trial_items(
    session: Session, study_id: int, *, pairs: Collection[bool], limit: int
) -> list[int]:
    """Row ids from the sample that the lead may look at, with each group's together."""
    query = select_columns(ITEM.c.id).where(
        *in_sample(session, study_id), IS_OPEN, ITEM.c.is_pair.in_(pairs)
    )
    return list(session.scalars(query.order_by(ITEM.c.group, ITEM.c.shuffle_key).limit(limit)))


def stored_slots(session: Session, judge_id: int, criteria: Mapping[int, str]) -> set[Slot]:
    """Where the judge has a verdict on any of these criteria, given by id with their names."""
    query = select_columns(ITEM.c.external_id, *VERDICT.c["criterion_id", "order", "repeat"])
    query = query.join_from(VERDICT, ITEM).where(
        VERDICT.c.judge_id == judge_id, VERDICT.c.criterion_id.in_(criteria)
    )
    rows = session.connection().execute(query)
    return {(item, criteria[key], order or None, repeat) for item, key, order, repeat in rows}


def verdicts_lacking(
    session: Session, judge_id: int, other_id: int, criterion_id: int
) -> list[int]:
    """The ids of the other judge's verdicts on a criterion, where this one has none."""
    own = STORED_VERDICT.alias()
    same_slot = [
        own.c[name] == VERDICT.c[name] for name in ("criterion_id", "item_id", "order", "repeat")
    ]
    query = select_columns(VERDICT.c.id).where(
        VERDICT.c.judge_id == other_id,
        VERDICT.c.criterion_id == criterion_id,
        ~exists().where(own.c.judge_id == judge_id, *same_slot),
    )
    return list(session.scalars(query))


def copy_verdicts(session: Session, verdict_ids: Collection[int], judge_id: int) -> None:
    table = STORED_VERDICT
    kept = [column for column in table.c if column.name not in ("id", "judge_id")]
    rows = select_columns(literal(judge_id), *kept).where(table.c.id.in_(verdict_ids))
    session.connection().execute(insert(table).from_select([table.c.judge_id, *kept], rows))


def status_counts(session: Session, judge_id: int) -> Counter[Status]:
    query = select_columns(VERDICT.c.status, func.count()).where(VERDICT.c.judge_id == judge_id)
    rows = session.connection().execute(query.group_by(VERDICT.c.status))
    return Counter({Status(status): count for status, count in rows})


def judged_criteria(session: Session, judge_id: int) -> set[int]:
    query = select_columns(VERDICT.c.criterion_id).where(VERDICT.c.judge_id == judge_id)
    return set(session.scalars(query.distinct()))


def common_failures(session: Session, judge_id: int, limit: int) -> list[tuple[Status, str, int]]:
    """The most frequent reasons for a skipped or failed verdict, held-out items aside."""
    reason = VERDICT.c["status", "rationale"]
    query = (
        select_columns(*reason, func.count().label("verdicts"))
        .join_from(VERDICT, ITEM)
        .where(VERDICT.c.judge_id == judge_id, IS_OPEN)
        .where(
            VERDICT.c.status.in_([Status.SKIPPED.value, Status.REFUSED.value, Status.ERROR.value])
        )
        .group_by(*reason)
        .order_by(func.count().desc(), *reason)
    )
    rows = session.connection().execute(query.limit(limit))
    return [(Status(row.status), row.rationale, row.verdicts) for row in rows]


def set_definition(session: Session, judge_id: int, definition: dict[str, Any]) -> None:
    """Keep the latest of the settings that are no part of the version, such as the caps."""
    session.get_one(JudgeRow, judge_id).definition = definition


def delete_judge(session: Session, judge_id: int) -> None:
    session.exec(delete(JudgeRow).where(col(JudgeRow.id) == judge_id))


def _items_judged(session: Session, judge_id: int) -> int:
    judged = select_columns(*VERDICT.c["item_id", "repeat"]).distinct()
    was_asked = VERDICT.c.status.not_in([Status.SKIPPED.value, Status.EXAMPLE.value])
    judged = judged.where(VERDICT.c.judge_id == judge_id, was_asked)
    return session.scalar(select_columns(func.count()).select_from(judged.subquery())) or 0


def _rows(session: Session, study_id: int) -> list[RunRow]:
    query = select(RunRow).join(JudgeRow).where(JudgeRow.study_id == study_id)
    return list(session.exec(query.order_by(col(RunRow.id))))


def _is_silent(row: _Stored) -> bool:
    return now() - row.heartbeat_at > LEASE


def _run(row: _Stored) -> Run:
    has_died = row.state == RunState.RUNNING and _is_silent(row)
    return Run(
        id=row.id,
        judge_id=row.judge_id,
        state=RunState.INTERRUPTED if has_died else RunState(row.state),
        coverage=Coverage(row.repeats, row.whole_pool),
        total=row.total,
        done=row.done,
        usage=Usage(**{field.name: getattr(row, field.name) for field in fields(Usage)}),
        message=row.message,
        notes=tuple(row.notes),
        cancel_requested=row.cancel_requested,
    )
