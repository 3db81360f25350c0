"""Imports, and what leads have since done to the items that they brought."""

from datetime import datetime

from sqlmodel import JSON, Field, SQLModel

from workbench.store.tables.base import FreeText, belongs_to, now, row_id
from workbench.store.tables.items import ItemParts


class ImportRow(SQLModel, table=True):
    """One file. Readers see the rows that point here only while its state is "whole"."""

    __tablename__ = "file_import"
    # A repeated undo must never reach a later import.
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: int = row_id()
    study_id: int = belongs_to("study", index=True)
    state: str
    file: str = Field(sa_type=FreeText)
    added: dict[str, int] = Field(default_factory=dict, sa_type=JSON)
    amended: dict[str, int] = Field(default_factory=dict, sa_type=JSON)
    """How many stored items it gave each column."""
    hand_picked: bool = False
    """The study is marked as hand-picked on its account."""
    is_pending: bool = False
    """Its amendments have yet to be copied to their items or, once undone, taken from them."""
    imported_by: str
    imported_at: datetime = Field(default_factory=now)


class AmendmentRow(ItemParts, table=True):
    """What an import gave to an item that lacked it.

    Text and metadata stay here, and are laid over the item when it is read. The other columns
    are ones that queries filter by, so they are copied to the item, and kept here for an undo.
    """

    __tablename__ = "amendment"

    item_id: int = belongs_to("item", primary_key=True)
    import_id: int = belongs_to("file_import", primary_key=True, index=True)
    is_seen: bool
    """Whether it changed what annotators and judges are shown."""
    external_id: str | None = None
    former_external_id: str | None = None


class ExclusionRow(SQLModel, table=True):
    """An item that is left out of queues, runs and figures, with its labels and verdicts kept."""

    __tablename__ = "exclusion"

    item_id: int = belongs_to("item", primary_key=True)
    reason: str = Field(sa_type=FreeText)
    after_verdicts: bool
    """The choice could have been guided by what a judge said."""
    by_undo: bool = False
    """Its import was undone, and it stays only for the labels that people gave it."""
    excluded_at: datetime = Field(default_factory=now)
