"""Queries on items. A `row id` is the database's key; `Item.id` is the one that users know."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache, reduce
from operator import attrgetter, or_
from typing import TYPE_CHECKING, Any, TypeAlias

from sqlalchemy import (
    ColumnElement,
    Label,
    Row,
    Select,
    Text,
    and_,
    bindparam,
    cast,
    exists,
    func,
    select,
    update,
)
from sqlmodel import Session

from workbench.domain.hashing import shuffle_key
from workbench.domain.imports import EXCLUDED_COLUMN
from workbench.domain.item import TEXT_ROLES, Item
from workbench.store.bulk import (
    any_row,
    batches,
    count_rows,
    frame,
    json_text,
    span_if_dense,
    stream,
    table_of,
)
from workbench.store.keeping import kept
from workbench.store.standing import IMPORT, ImportState, stands
from workbench.store.tables.imports import AmendmentRow, ExclusionRow
from workbench.store.tables.items import DrawRow, ItemRow, Mark, PassedOverRow

if TYPE_CHECKING:
    import pandas as pd

ITEM = table_of(ItemRow)
AMENDMENT, EXCLUSION = table_of(AmendmentRow), table_of(ExclusionRow)
EXCLUDED = select(EXCLUSION.c.item_id).correlate(None)
_UNDONE_IMPORTS = select(IMPORT.c.id).where(IMPORT.c.state == ImportState.UNDONE)
UNDONE = select(ITEM.c.id).where(ITEM.c.import_id.in_(_UNDONE_IMPORTS)).correlate(None)
"""The items that are being cleared away. Other imports' labels and verdicts go with them."""
_DRAW, PASSED_OVER = table_of(DrawRow), table_of(PassedOverRow)
_HAS_DRAWS = select(exists().where(_DRAW.c.study_id == bindparam("study")))
_CHANCE = func.coalesce(
    select(PASSED_OVER.c.chance).where(PASSED_OVER.c.item_id == ITEM.c.id).scalar_subquery(),
    ITEM.c.sampling_probability,
)
_ITS_IMPORT = AMENDMENT.c.import_id == IMPORT.c.id
_ITEMS_HELD = 500
_Row: TypeAlias = Row[*tuple[Any, ...]]
_Query: TypeAlias = Select[*tuple[Any, ...]]
PLAIN_ROLES = ("system", "system_a", "system_b", "group", "weight")
_IDS = bindparam("ids", expanding=True, type_=ITEM.c.id.type)
_BY_ID = select(ITEM).where(ITEM.c.id.in_(_IDS))
_ADDED_METADATA = (
    select(AMENDMENT.c.item_id, AMENDMENT.c.extra, stands(AMENDMENT).label("stands"))
    .where(AMENDMENT.c.item_id.in_(_IDS))
    .order_by(*AMENDMENT.primary_key)
)
_ALL_ADDED = _ADDED_METADATA.add_columns(AMENDMENT.c.content, AMENDMENT.c.former_external_id)


def has_draws(session: Session, study_id: int) -> bool:
    return bool(session.connection().scalar(_HAS_DRAWS, {"study": study_id}))


def sample_mark(session: Session, study_id: int) -> Mark:
    return Mark.DRAWN if has_draws(session, study_id) else Mark.UNDRAWN


def membership(session: Session, study_id: int) -> tuple[Label[bool], Label[float]]:
    """The columns `in_sample` and `sampling_probability`, for any item of the pool."""
    is_sampled = ITEM.c.mark == sample_mark(session, study_id)
    return is_sampled.label("in_sample"), _CHANCE.label("sampling_probability")


@kept
def count_items(session: Session, study_id: int, *, sample_only: bool = False) -> int:
    if sample_only:
        return count_rows(session, *in_sample(session, study_id))
    # The index counts all but the `OUTSIDE` ones, which may be triaged outputs.
    outside = count_rows(session, *in_study(study_id), ITEM.c.mark == Mark.OUTSIDE)
    inside = (count_rows(session, *marked(study_id, mark)) for mark in (Mark.UNDRAWN, Mark.DRAWN))
    return outside + sum(inside)


def count_unknown_weights(session: Session, study_id: int) -> int:
    """The sample's items that were imported without a weight, where others have one."""
    unknown = _stored_sample(session, study_id)["weight"].isna()
    return 0 if unknown.all() else int(unknown.sum())


def mean_weights(session: Session, study_id: int) -> tuple[float | None, float | None]:
    """The sample's mean imported weight, and its mean weight from draws. None where it has none."""
    means = select(func.avg(ITEM.c.weight), func.avg(1.0 / ITEM.c.sampling_probability))
    imported, drawn = session.connection().execute(means.where(*in_sample(session, study_id))).one()
    return imported and float(imported), drawn and float(drawn)


def kept_row_ids(session: Session, study_id: int, ids: Iterable[str]) -> dict[str, int]:
    """The row id of each of these that the study has, excluded or not."""
    query = select(ITEM.c.external_id, ITEM.c.id).where(*kept_in(study_id))
    return {
        item_id: row_id
        for batch in batches(ids)
        for item_id, row_id in stream(session, query.where(ITEM.c.external_id.in_(batch)))
    }


def every_id(session: Session, study_id: int) -> Iterator[_Row]:
    """For the import under way: each id that an item has had, its row id and whether it is a pair.

    That import's own items and ids are among them, and an item's latest id comes last.
    """
    pool = ITEM.c.study_id == study_id, ITEM.c.triage_id.is_(None)
    renamed = select().select_from(AMENDMENT.join(ITEM).join(IMPORT, _ITS_IMPORT))
    renamed = renamed.where(IMPORT.c.study_id == study_id, AMENDMENT.c.external_id.is_not(None))
    keys = ITEM.c.id, ITEM.c.is_pair
    yield from stream(session, renamed.add_columns(AMENDMENT.c.former_external_id, *keys))
    yield from stream(session, select(ITEM.c.external_id, *keys).where(*pool))
    unfinished = renamed.where(IMPORT.c.state == ImportState.UNFINISHED)
    yield from stream(session, unfinished.add_columns(AMENDMENT.c.external_id, *keys))


def find_items(session: Session, study_id: int, ids: Iterable[str]) -> dict[str, Item]:
    """Those of these ids that the study has, with their items."""
    found = get_items(session, study_id, kept_row_ids(session, study_id, ids).values())
    return {item.id: item for item in found.values()}


def get_items(session: Session, study_id: int, ids: Iterable[int]) -> dict[int, Item]:
    return {
        row.id: item
        for batch in batches(map(int, ids))
        for row, item in _with_items(session, session.connection().execute(_BY_ID, {"ids": batch}))
        if row.study_id == study_id
    }


def move_to_import(session: Session, item_ids: Iterable[int], import_id: int) -> None:
    for batch in batches(item_ids):
        moved = update(ITEM).where(ITEM.c.id.in_(batch)).values(import_id=import_id)
        session.connection().execute(moved)


def has_items(session: Session, study_id: int, *, pairs: bool) -> bool:
    """Whether there is any pair, or any single output."""
    return any_row(session, *in_study(study_id), ITEM.c.is_pair == pairs)


@kept
def has_groups(session: Session, study_id: int) -> bool:
    return any_row(session, *in_study(study_id), ITEM.c.group.is_not(None))


def iter_ungrouped(
    session: Session, study_id: int, limit: int | None = None
) -> Iterator[tuple[int, Item]]:
    query = select(ITEM).where(*in_study(study_id), ITEM.c.group.is_(None)).limit(limit)
    for row, item in _with_items(session, stream(session, query)):
        yield row.id, item


def set_groups(session: Session, groups: Mapping[int, str]) -> None:
    change = update(ITEM).where(ITEM.c.id == bindparam("row"))
    for batch in batches(groups.items()):
        session.connection().execute(change, [{"row": row, "group": name} for row, name in batch])


def iter_drawn_items(
    session: Session, study_id: int
) -> Iterator[tuple[Item, tuple[bool, float | None, str | None]]]:
    """Every item, with whether it is in the sample, its sampling probability and its stratum.

    An excluded one has the reason among its metadata.
    """
    is_sampled, chance = membership(session, study_id)
    query = select(ITEM, EXCLUSION.c.reason, is_sampled, chance.label("chance"))
    query = query.outerjoin(EXCLUSION).where(*kept_in(study_id))
    for row, item in _with_items(session, stream(session, query.order_by(ITEM.c.id))):
        if row.reason is not None:
            item.metadata[EXCLUDED_COLUMN] = row.reason or "excluded"
        yield item, (row.in_sample, row.chance, row.stratum)


def mark_drawn(
    session: Session, study_id: int, drawn: Mapping[str, tuple[bool, float | None, str | None]]
) -> None:
    """Give items what `iter_drawn_items` says of them."""
    change = update(ITEM).where(
        ITEM.c.study_id == study_id, ITEM.c.external_id == bindparam("item")
    )
    for batch in batches(drawn.items()):
        rows = [
            {
                "item": key,
                "mark": Mark.DRAWN if is_drawn else Mark.OUTSIDE,
                "sampling_probability": chance,
                "stratum": stratum,
            }
            for key, (is_drawn, chance, stratum) in batch
        ]
        session.connection().execute(change, rows)


@kept
def item_frame(session: Session, study_id: int) -> "pd.DataFrame":
    """All but the text and metadata of each item of the sample, indexed by row id.

    `weight` combines an imported weight with the study's own draws, and is 1 without either.
    """
    items = _stored_sample(session, study_id)
    return items.assign(weight=items.weight.fillna(1) / items.sampling_probability.fillna(1))


@kept
def _stored_sample(session: Session, study_id: int) -> "pd.DataFrame":
    left_out = ("study_id", "import_id", "mark", "triage_id", "extra", "content")
    short = [column for column in ITEM.c if column.name not in left_out]
    types = {"weight": float, "sampling_probability": float}
    items = frame(session, over_sample(session, study_id, *short), types)
    return items.set_index("id").rename_axis("item_id")


def over_sample(session: Session, study_id: int, *columns: ColumnElement[Any]) -> _Query:
    """By row id. In the shuffled order of the sample's index, each row would be on another page."""
    own, query = in_sample(session, study_id), select(*columns).order_by(ITEM.c.id)
    sample = span_if_dense(session, select(ITEM.c.id).where(*own).correlate(None))
    if isinstance(sample, range):
        # As one value, the conditions no longer lead to that index.
        return query.where(ITEM.c.id.between(sample[0], sample[-1]), and_(*own).is_(True))
    return query.where(ITEM.c.id.in_(sample))


def metadata_of(
    session: Session, *conditions: ColumnElement[bool]
) -> Iterator[tuple[int, dict[str, Any]]]:
    """`with_metadata` for many items, by row id. Those whose metadata is the same share it."""
    amended, decode = amended_metadata(session, *conditions), lru_cache(_ITEMS_HELD)(json.loads)
    stored = select(ITEM.c.id, cast(ITEM.c.extra, Text)).where(*conditions)
    for row_id, text in stream(session, stored):
        yield row_id, amended.get(row_id) or decode(text)


def amended_metadata(
    session: Session, *conditions: ColumnElement[bool]
) -> dict[int, dict[str, Any]]:
    """All the metadata of those items to which a later import added something, by row id."""
    is_amended = ITEM.c.id.in_(select(AMENDMENT.c.item_id))
    query = select(ITEM.c.id, ITEM.c.extra).where(is_amended, *conditions)
    return {row.id: metadata for row, metadata in with_metadata(session, query)}


def metadata_columns(session: Session, study_id: int) -> list[str]:
    """The metadata columns of the study, from a spread of its items."""
    query = select(ITEM.c.id, ITEM.c.extra).where(*in_study(study_id))
    query = query.order_by(ITEM.c.mark.desc(), ITEM.c.shuffle_key.desc()).limit(2_000)
    return list({name: None for _, metadata in with_metadata(session, query) for name in metadata})


def with_metadata(session: Session, query: _Query) -> Iterator[tuple[_Row, dict[str, Any]]]:
    """Each row of a query for `id` and `extra`, with all of its item's metadata."""
    for row, added in _with_amendments(session, stream(session, query), _ADDED_METADATA):
        yield row, reduce(or_, (each.extra for each in added if each.stands), row.extra)


def in_study(study_id: int) -> list[ColumnElement[bool]]:
    """The study's pool. Triaged outputs and excluded items are not in it."""
    return [*kept_in(study_id), ITEM.c.id.not_in(EXCLUDED)]


def in_sample(session: Session, study_id: int) -> list[ColumnElement[bool]]:
    return marked(study_id, sample_mark(session, study_id))


def marked(study_id: int, mark: Mark) -> list[ColumnElement[bool]]:
    """The queue's index answers this alone. Triaged outputs are among the `OUTSIDE` ones."""
    own = ITEM.c.study_id == study_id, ITEM.c.mark == mark
    return [*own, stands(ITEM), ITEM.c.id.not_in(EXCLUDED)]


def kept_in(study_id: int) -> list[ColumnElement[bool]]:
    """The pool, and the excluded items."""
    return [ITEM.c.study_id == study_id, ITEM.c.triage_id.is_(None), stands(ITEM)]


def item_columns(
    study_id: int, items: list[Item], mark: Mark = Mark.UNDRAWN
) -> dict[str, list[Any]]:
    """What `insert_columns` takes, which can be made before the transaction begins."""
    contents = (
        {role: text for role, text in zip(TEXT_ROLES, texts, strict=True) if text is not None}
        for texts in map(attrgetter(*TEXT_ROLES), items)
    )
    return {
        "study_id": [study_id] * len(items),
        "external_id": [item.id for item in items],
        "shuffle_key": [shuffle_key(item.id) for item in items],
        "is_pair": [item.is_pair for item in items],
        "mark": [mark.value] * len(items),
        "held_out": [False] * len(items),
        "extra": [json_text(item.metadata) for item in items],
        "content": list(map(json_text, contents)),
        **{role: list(map(attrgetter(role), items)) for role in PLAIN_ROLES},
    }


def _with_items(session: Session, rows: Iterable[_Row]) -> Iterator[tuple[_Row, Item]]:
    for row, added in _with_amendments(session, rows, _ALL_ADDED):
        # One that is undone counts too, as the item may not have its own id back yet.
        made_id = next(filter(None, (each.former_external_id for each in added)), None)
        metadata = reduce(or_, (each.extra for each in added if each.stands), row.extra)
        content = reduce(or_, (each.content for each in added if each.stands), row.content)
        plain = {role: getattr(row, role) for role in PLAIN_ROLES}
        yield row, Item(id=row.external_id, metadata=metadata, made_id=made_id, **content, **plain)


def _with_amendments(
    session: Session, items: Iterable[_Row], amendments: _Query
) -> Iterator[tuple[_Row, list[_Row]]]:
    for rows in batches(items, _ITEMS_HELD):
        added = defaultdict(list)
        for amendment in session.connection().execute(
            amendments, {"ids": [row.id for row in rows]}
        ):
            added[amendment.item_id].append(amendment)
        yield from ((row, added.get(row.id, [])) for row in rows)
