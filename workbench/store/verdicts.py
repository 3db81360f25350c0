"""Queries on judges and their verdicts."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from sqlalchemy import Row, Select, bindparam, exists, func
from sqlalchemy import select as select_columns
from sqlmodel import Session, col, select

from workbench.domain.judge import JudgeVersion, default_versions
from workbench.domain.rubric import Criterion
from workbench.domain.verdict import Status, Verdict
from workbench.store.bulk import BATCH_SIZE, batches, frame, insert_new, table_of
from workbench.store.items import ITEM, UNDONE
from workbench.store.judge_criteria import covered_by_judge
from workbench.store.keeping import kept
from workbench.store.standing import STORED_JUDGE, VERDICT, stands
from workbench.store.tables.improving import VersionRow
from workbench.store.tables.judges import JudgeRow, VerdictRow
from workbench.store.tables.studies import CriterionRow
from workbench.store.versions import number_version

if TYPE_CHECKING:
    import pandas as pd

_CRITERION = table_of(CriterionRow)
_USABLE = VERDICT.c.status == Status.OK.value
_ANSWER = ("label", "probability", "level", "score", "rationale", "repeat", "model", "details")
_NUMBERS = ("probability", "level", "score")
_IN_FRAME = select_columns(
    *VERDICT.c["item_id", "order", "repeat", "status", "label", "model", *_NUMBERS]
)
_BY_JUDGE = exists().where(VERDICT.c.judge_id == STORED_JUDGE.c.id)
_ALL_JUDGES = (
    select(JudgeRow, VersionRow, _BY_JUDGE.where(_USABLE))
    .join(VersionRow)
    .where(JudgeRow.study_id == bindparam("study"), stands(STORED_JUDGE))
    .order_by(col(JudgeRow.id))
)


def all_judges(session: Session, study_id: int) -> list[JudgeVersion]:
    """Every version of every judge, oldest first. One that was gone back to counts as made then."""
    rows = session.exec(_ALL_JUDGES, params={"study": study_id}).all()
    covers = covered_by_judge(session, study_id)
    # Where imported versions are themselves called 1 or 2, a number must mean that name alone.
    self_numbered = {r.name for r, *_ in rows if r.definition is None and r.version.isdecimal()}
    by_name: dict[str, list[JudgeVersion]] = {}
    for row, known_as, has_answered in sorted(rows, key=lambda each: each[1].place):
        judge = replace(
            _judge(row),
            has_answered=has_answered,
            covers=covers.get(row.id, {}),
            number=None if row.name in self_numbered else known_as.number,
            note=known_as.note,
        )
        by_name.setdefault(row.name, []).append(judge)
    return [by_name[row.name].pop(0) for row, *_ in rows]


@kept
def judges_on(session: Session, study_id: int, criterion_id: int) -> list[JudgeVersion]:
    """The judge versions with a usable verdict on this version of a criterion, oldest first.

    A judge that has only failed on it is there too, in its newest version.
    """
    on_it = _BY_JUDGE.where(VERDICT.c.criterion_id == criterion_id)
    query = select_columns(STORED_JUDGE.c.id, on_it.where(_USABLE))
    query = query.where(STORED_JUDGE.c.study_id == study_id, on_it)
    has_answered = dict(session.connection().execute(query).all())
    tried = [
        replace(judge, has_answered=has_answered[judge.id])
        for judge in all_judges(session, study_id)
        if judge.id in has_answered
    ]
    defaults = default_versions(tried)
    return [judge for judge in tried if judge.has_answered or defaults[judge.name] == judge]


def ensure_judge(
    session: Session, study_id: int, name: str, version: str, definition: dict[str, Any] | None
) -> JudgeVersion:
    """The judge with this name and version, added if it is new."""
    query = select(JudgeRow).filter_by(study_id=study_id, name=name, version=version)
    row = session.exec(query).first()
    if row is None:
        row = JudgeRow(study_id=study_id, name=name, version=version, definition=definition)
        session.add(row)
        session.flush()
        number_version(session, row.id)
    return _judge(row)


def add_verdicts(
    session: Session,
    judge_id: int,
    verdicts: Iterable[tuple[int, int, Verdict]],
    import_id: int | None = None,
) -> int:
    """Store (item row id, criterion id, verdict) triples; a stored verdict is never replaced."""
    rows = (
        {
            "import_id": import_id,
            "judge_id": judge_id,
            "item_id": item_id,
            "criterion_id": criterion_id,
            "status": verdict.status.value,
            "order": verdict.order or "",
            **{name: getattr(verdict, name) for name in _ANSWER},
        }
        for item_id, criterion_id, verdict in verdicts
    )
    return insert_new(session, VerdictRow, rows)


def verdict_frame(
    session: Session, judge_id: int, criterion_id: int, among: Select[int] | range | None = None
) -> "pd.DataFrame":
    """One row a verdict, without rationale or details. `order` is empty where there is none.

    `among` selects the row ids of the only items that are wanted.
    """
    query = _IN_FRAME.where(VERDICT.c.judge_id == judge_id, VERDICT.c.criterion_id == criterion_id)
    if isinstance(among, range):
        query = query.where(VERDICT.c.item_id.between(among[0], among[-1]))
    elif among is not None:
        query = query.where(VERDICT.c.item_id.in_(among))
    return frame(session, query, {"item_id": int, **dict.fromkeys(_NUMBERS, float)})


def verdicts_on(
    session: Session, judge_id: int, criterion_id: int, item_ids: Iterable[int]
) -> dict[int, list[Verdict]]:
    """Whole verdicts by item row id, for showing beside the items."""
    found: dict[int, list[Verdict]] = {}
    query = (
        select_columns(VERDICT, ITEM.c.external_id, _CRITERION.c.name)
        .join(ITEM)
        .join(_CRITERION, _CRITERION.c.id == VERDICT.c.criterion_id)
        .where(VERDICT.c.judge_id == judge_id, VERDICT.c.criterion_id == criterion_id)
        .order_by(VERDICT.c.repeat, VERDICT.c.order)
    )
    for batch in batches(map(int, item_ids)):
        for row in session.connection().execute(query.where(VERDICT.c.item_id.in_(batch))):
            found.setdefault(row.item_id, []).append(_verdict(row, row.name))
    return found


def score_span(session: Session, judge_id: int) -> tuple[float, float] | None:
    """The lowest and highest score among the verdicts that have no level or probability."""
    query = select_columns(func.min(VERDICT.c.score), func.max(VERDICT.c.score)).where(
        VERDICT.c.judge_id == judge_id, VERDICT.c.level.is_(None), VERDICT.c.probability.is_(None)
    )
    lowest, highest = session.connection().execute(query).one()
    return None if lowest is None else (lowest, highest)


def iter_verdicts(
    session: Session, judge_id: int, criteria: Mapping[int, Criterion]
) -> Iterator[tuple[int, Verdict]]:
    """All of a judge's verdicts, with the id of the criterion version that each answered."""
    query = select_columns(VERDICT, ITEM.c.external_id).join(ITEM)
    query = query.where(VERDICT.c.judge_id == judge_id, VERDICT.c.item_id.not_in(UNDONE))
    query = query.order_by(*VERDICT.c["criterion_id", "item_id", "order", "repeat"])
    for row in session.connection().execute(query.execution_options(yield_per=BATCH_SIZE)):
        yield row.criterion_id, _verdict(row, criteria[row.criterion_id].name)


def _verdict(row: Row[*tuple[Any, ...]], criterion: str) -> Verdict:
    answer = {name: getattr(row, name) for name in _ANSWER}
    status, order = Status(row.status), row.order or None
    return Verdict(row.external_id, criterion, status, order=order, **answer)


def _judge(row: JudgeRow) -> JudgeVersion:
    return JudgeVersion(row.id, row.name, row.version, row.definition)
