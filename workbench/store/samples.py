"""Queries on the sample and the draws that made it."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from sqlalchemy import Select, Text, cast, delete, exists, func, select, union_all
from sqlmodel import Session

from workbench.domain.sample import Draw, Method, SampleDesign
from workbench.store.bulk import frame, table_of
from workbench.store.confirmations import DRAWN, drawn_in
from workbench.store.items import (
    ITEM,
    PASSED_OVER,
    in_sample,
    in_study,
    kept_in,
    marked,
    membership,
    metadata_of,
    sample_mark,
)
from workbench.store.labels import LABEL
from workbench.store.sample_changes import Change, changes_to, record
from workbench.store.systems import COMPARED
from workbench.store.tables.items import DrawRow, Mark
from workbench.store.tables.studies import CriterionRow

if TYPE_CHECKING:
    import pandas as pd

_DRAW, _CRITERION = table_of(DrawRow), table_of(CriterionRow)


def pool_frame(session: Session, study_id: int) -> "pd.DataFrame":
    """Every item by row id, in an order that does not depend on how they were imported.

    Each has its `mark`, `sampling_probability` and `stratum`, and is `in_sample` if it was drawn.
    """
    import pandas as pd

    # Most items of a large pool are undrawn, and the index has all that is needed of those.
    keys = select(ITEM.c.id, ITEM.c.shuffle_key)
    undrawn = _whole_numbers(session, keys.where(*marked(study_id, Mark.UNDRAWN)))
    whole = keys.add_columns(*ITEM.c["mark", "sampling_probability", "stratum"])
    others = whole.where(*in_study(study_id), ITEM.c.mark.in_([Mark.OUTSIDE, Mark.DRAWN]))
    types: dict[str, type] = dict.fromkeys(("id", "shuffle_key", "mark"), int)
    types |= {"sampling_probability": float, "stratum": object}
    parts = undrawn.assign(mark=Mark.UNDRAWN.value), frame(session, others).astype(types)
    pool = pd.concat(parts).set_index("id").sort_values("shuffle_key")
    # A range needs no look at the items, and any other study's rows in it match none of these.
    passed_over = select(PASSED_OVER).where(PASSED_OVER.c.item_id.between(*_ends(pool.index)))
    chances = frame(session, passed_over).astype({"item_id": int, "chance": float})
    return pool.assign(
        in_sample=pool["mark"] == Mark.DRAWN,
        sampling_probability=pool["sampling_probability"].fillna(
            chances.set_index("item_id")["chance"]
        ),
    )


def _whole_numbers(session: Session, query: Select[int, int]) -> "pd.DataFrame":
    """`frame` without a Python object for each row: a column comes as one text."""
    import numpy as np
    import pandas as pd

    columns = query.selected_columns
    joined = (func.aggregate_strings(cast(column, Text), ",") for column in columns)
    texts = session.connection().execute(query.with_only_columns(*joined)).one()
    numbers = (np.fromstring(text or "", np.int64, sep=",") for text in texts)
    return pd.DataFrame(dict(zip(columns.keys(), numbers, strict=True)))


def plain_values(session: Session, study_id: int, role: str) -> dict[int, str]:
    """The group or the system of each item of the pool that has one, by row id."""
    query = select(ITEM.c.id, ITEM.c[role]).where(ITEM.c[role].is_not(None))
    query = query.where(ITEM.c.id.in_(_ids_in(study_id)))
    return dict(session.connection().execute(query).all())


def metadata_values(
    session: Session, study_id: int, column: str, pool: "pd.Index"
) -> dict[int, Any]:
    """One metadata column for the row ids of `pool_frame`, with None where an item lacks it."""
    _, *in_pool = in_study(study_id)
    # The sum makes SQLite read the table in its own order, and not in that of an index.
    own = ITEM.c.id.between(*_ends(pool)), ITEM.c.study_id + 0 == study_id
    return {row_id: found.get(column) for row_id, found in metadata_of(session, *own, *in_pool)}


def _ends(row_ids: "pd.Index") -> tuple[int, int]:
    return (int(row_ids.min()), int(row_ids.max())) if len(row_ids) else (0, 0)


def _ids_in(study_id: int) -> Select[int]:
    """Picking rows by these reads a table in its own order, and not in that of an index."""
    return select(ITEM.c.id).where(ITEM.c.study_id == study_id).correlate(None)


def weighted_pool(
    session: Session, study_id: int, *, pairs: bool, among: Select[int] | None = None
) -> "pd.DataFrame":
    """The pairs, or the single outputs, in the order of `pool_frame` and with their own weights.

    `among` selects the row ids of the only items that are wanted, all of them the study's.
    """
    columns = ITEM.c["id", "external_id", "shuffle_key", "group", "weight"]
    own, *in_pool = in_study(study_id)
    wanted = own if among is None else ITEM.c.id.in_(among)
    query = select(*columns, *membership(session, study_id))
    pool = frame(session, query.where(wanted, *in_pool, ITEM.c.is_pair == pairs))
    types = {"in_sample": bool, "sampling_probability": float, "weight": float}
    return pool.set_index("id").sort_values("shuffle_key").astype(types)


def asked_of_people(session: Session, criterion_id: int, or_below: int = 0) -> Select[int]:
    """The row ids of the sample in a criterion's study, and of its confirmation draws.

    With them come the pool's items whose shuffle keys are below `or_below`.
    """
    study_id = _study_of(session, criterion_id)
    own, mark = _ids_in(study_id), sample_mark(session, study_id)
    ids = union_all(
        own.where(ITEM.c.mark == mark),
        own.where(ITEM.c.mark.in_(sorted({*Mark} - {mark})), ITEM.c.shuffle_key < or_below),
        drawn_in(study_id),
    )
    return select(ids.subquery().c.id)


def _study_of(session: Session, criterion_id: int) -> int:
    return session.scalars(select(_CRITERION.c.study_id).filter_by(id=criterion_id)).one()


def labelled_items(session: Session, study_id: int) -> list[int]:
    """Those that anyone has ever responded to, on any criterion."""
    rubric = select(_CRITERION.c.id).filter_by(study_id=study_id)
    query = select(LABEL.c.item_id).where(LABEL.c.criterion_id.in_(rubric))
    return list(session.scalars(query.distinct()))


def draws(session: Session, study_id: int) -> list[Draw]:
    query = select(_DRAW).where(_DRAW.c.study_id == study_id).order_by(_DRAW.c.id)
    rows = session.connection().execute(query)
    return [_draw(row.drawn, row.pool, **row.design) for row in rows]


def _draw(drawn: int, pool: int, is_pilot: bool = False, **stored: Any) -> Draw:
    design = SampleDesign(**{**stored, "method": Method(stored["method"])}) if stored else None
    return Draw(design, drawn, pool, is_pilot)


def add_draw(session: Session, study_id: int, draw: Draw) -> None:
    design = asdict(draw.design) | {"is_pilot": draw.is_pilot} if draw.design else {}
    session.add(DrawRow(study_id=study_id, design=design, drawn=draw.drawn, pool=draw.pool))


def to_draw_all(session: Session, study_id: int) -> tuple[Draw, list[Change]]:
    """The first draw that takes the whole pool, and its changes."""
    ids = session.scalars(select(ITEM.c.id).where(*in_study(study_id)).order_by(ITEM.c.id)).all()
    return Draw(SampleDesign(len(ids)), len(ids), len(ids)), changes_to(ids, Mark.DRAWN, 1.0)


def kept_ids(session: Session, study_id: int) -> list[int]:
    """The row ids of the pool and of the excluded items."""
    return list(session.scalars(select(ITEM.c.id).where(*kept_in(study_id)).order_by(ITEM.c.id)))


def to_discard(session: Session, study_id: int) -> list[Change]:
    """What would undo the study's draws. It is slow to read during a write."""
    kept = select(ITEM.c.id).where(*kept_in(study_id)).order_by(ITEM.c.id)
    drawn = session.scalars(kept.where(ITEM.c.mark != Mark.UNDRAWN)).all()
    passed_over = session.scalars(kept.where(ITEM.c.id.in_(select(PASSED_OVER.c.item_id)))).all()
    return changes_to(drawn, Mark.UNDRAWN) + changes_to(passed_over, None)


def discard_draws(session: Session, study_id: int, changes: Sequence[Change]) -> None:
    record(session, study_id, changes)
    session.connection().execute(delete(_DRAW).where(_DRAW.c.study_id == study_id))


def labelled_since_first_draw(session: Session, study_id: int) -> bool:
    first = select(func.min(_DRAW.c.created_at)).where(_DRAW.c.study_id == study_id)
    # The subquery starts SQLite from the labels, and not from every item of the pool.
    rubric = select(_CRITERION.c.id).filter_by(study_id=study_id)
    query = select(LABEL.c.id).where(
        LABEL.c.criterion_id.in_(rubric),
        exists().where(ITEM.c.id == LABEL.c.item_id, *in_study(study_id)),
    )
    query = query.where(LABEL.c.labelled_at > first.scalar_subquery()).limit(1)
    return session.scalar(query) is not None


def labelled_outside_sample(
    session: Session, criterion_id: int, *, with_drawn: bool = False
) -> list[int]:
    """Those drawn to confirm or to compare are outside on purpose, and come only `with_drawn`."""
    query = select(LABEL.c.item_id).join(ITEM).where(LABEL.c.criterion_id == criterion_id)
    query = (
        query if with_drawn else query.where(ITEM.c.id.not_in(DRAWN), ITEM.c.id.not_in(COMPARED))
    )
    is_outside = ITEM.c.mark != sample_mark(session, _study_of(session, criterion_id))
    return list(session.scalars(query.where(is_outside, ITEM.c.triage_id.is_(None)).distinct()))


def strata_counts(session: Session, study_id: int) -> "pd.DataFrame":
    keys = (ITEM.c.stratum, ITEM.c.sampling_probability.label("probability"))
    query = select(*keys, func.count().label("items")).where(*in_sample(session, study_id))
    return frame(session, query.group_by(*keys).order_by(*keys))


def item_shapes(session: Session, study_id: int) -> set[bool]:
    """The values that `is_pair` takes in the sample."""
    query = select(ITEM.c.is_pair).where(*in_sample(session, study_id)).distinct()
    return set(session.scalars(query))
