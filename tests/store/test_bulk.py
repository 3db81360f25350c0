"""Frames that are read in parts."""

import pandas as pd
from sqlalchemy import select

from tests.support.studies import add_items
from workbench.domain.item import Item
from workbench.store import bulk
from workbench.store.items import ITEM
from workbench.store.metadata import metadata_frame
from workbench.workflows.studies import create_study


def test_a_column_keeps_its_type_when_a_whole_part_of_it_is_empty(owner, monkeypatch):
    monkeypatch.setattr(bulk, "_ROWS_PACKED", 2)
    items = [Item(f"i{n}", output="o", metadata={"n": n}) for n in range(4)]
    items.append(Item("last", output="o", group="g", weight=2.5, metadata={"tags": ["a"]}))
    query = select(*ITEM.c["group", "weight", "stratum", "is_pair", "extra"]).order_by(ITEM.c.id)
    with create_study(owner, "parts", []).write() as (session, study, _):
        add_items(session, study.id, items)
        found = bulk.frame(session, query)
        nothing = bulk.frame(session, query.where(ITEM.c.is_pair), {"weight": float})

    expected = {
        "group": [None] * 4 + ["g"],
        "weight": [None] * 4 + [2.5],
        "stratum": [None] * 5,
        "is_pair": [False] * 5,
        "extra": [item.metadata for item in items],
    }
    pd.testing.assert_frame_equal(found, pd.DataFrame(expected))
    assert nothing.empty
    assert (list(nothing), nothing["weight"].dtype) == (list(expected), float)


def test_items_with_like_metadata_each_have_their_row(owner):
    said = [{"topic": "a"}, {}, {"topic": "a"}, {"system": "own", "tags": [1]}, {"topic": "a"}]
    systems = [None, None, None, "new", "new"]
    items = [Item(f"i{n}", output="o", system=systems[n], metadata=said[n]) for n in range(5)]
    with create_study(owner, "alike", []).write() as (session, study, _):
        add_items(session, study.id, items)
        found = metadata_frame(session, study.id)

    assert list(found) == ["topic", "system", "tags"]
    rows = [row.dropna().to_dict() for _, row in found.iterrows()]
    assert rows == [*said[:4], {"system": "new", "topic": "a"}]


def test_only_ids_that_fill_their_span_are_read_as_a_range(owner):
    with create_study(owner, "spans", []).write() as (session, study, _):
        add_items(session, study.id, [Item(f"i{n}", output="o") for n in range(10)])
        every = select(ITEM.c.id)
        first = min(session.scalars(every))
        dense = every.where(ITEM.c.external_id != "i4")
        sparse = every.where(ITEM.c.external_id.in_(["i0", "i9"]))
        none = every.where(ITEM.c.is_pair)

        assert bulk.span_if_dense(session, dense) == range(first, first + 10)
        assert bulk.span_if_dense(session, sparse) is sparse
        assert bulk.span_if_dense(session, none) is none
