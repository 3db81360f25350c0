from datetime import datetime
from enum import IntEnum
from typing import Any

from sqlmodel import JSON, BigInteger, Field, Index, SQLModel, UniqueConstraint, text

from workbench.store.tables.base import belongs_to, from_import, now, row_id

_IS_TRIAGED = text("triage_id IS NOT NULL")


class Mark(IntEnum):
    """The sample is a study's `DRAWN` items or, until it has a draw, its `UNDRAWN` ones.

    So the first draw from a large pool rewrites only the items that it takes.
    """

    OUTSIDE = 0
    UNDRAWN = 1
    """It has no sampling probability or stratum of its own."""
    DRAWN = 2


class ItemParts(SQLModel):
    """What an import gives an item, at first or by an amendment.

    Migrations keep the long columns last, so that SQLite can read the others without them.
    """

    group: str | None = None
    weight: float | None = None
    system: str | None = None
    system_a: str | None = None
    system_b: str | None = None
    extra: dict[str, Any] = Field(sa_type=JSON)
    """The item's metadata."""
    content: dict[str, Any] = Field(sa_type=JSON)
    """Task, context, reference and outputs."""


class ItemRow(ItemParts, table=True):
    __tablename__ = "item"
    __table_args__ = (
        UniqueConstraint("study_id", "external_id"),
        Index(None, "study_id", "mark", "shuffle_key", "is_pair", "import_id"),
        Index(None, "triage_id", sqlite_where=_IS_TRIAGED, postgresql_where=_IS_TRIAGED),
    )

    id: int = row_id()
    import_id: int | None = from_import()
    study_id: int = belongs_to("study")
    external_id: str
    """The id that users know."""
    shuffle_key: int = Field(sa_type=BigInteger)
    """Orders the labelling queue, and stands for the item in an annotator's browser."""
    is_pair: bool
    mark: int
    triage_id: int | None = belongs_to("triage", default=None)
    """Set on a new output that a policy has decided. It is in neither the sample nor the pool."""
    sampling_probability: float | None = None
    """The chance that the study's draws picked this item, unless `PassedOverRow` has it."""
    stratum: str | None = None
    held_out: bool = False


class PassedOverRow(SQLModel, table=True):
    """The chance that the study's draws had of picking an item which they did not."""

    __tablename__ = "passed_over"

    item_id: int = belongs_to("item", primary_key=True)
    chance: float


class DrawRow(SQLModel, table=True):
    """One draw from the pool. A study without any has all its items in the sample."""

    __tablename__ = "draw"

    id: int = row_id()
    study_id: int = belongs_to("study", index=True)
    design: dict[str, Any] = Field(sa_type=JSON)
    drawn: int
    pool: int
    created_at: datetime = Field(default_factory=now)
