from datetime import datetime
from typing import Any

from sqlmodel import JSON, Field, SQLModel, UniqueConstraint

from workbench.store.tables.base import FreeText, belongs_to, now, row_id


class JudgeRow(SQLModel, table=True):
    """One version of a judge."""

    __tablename__ = "judge"
    __table_args__ = (UniqueConstraint("study_id", "name", "version"),)

    id: int = row_id()
    study_id: int = belongs_to("study")
    name: str
    version: str
    definition: dict[str, Any] | None = Field(sa_type=JSON)
    """The judge file's settings, never a key. None for verdicts recorded elsewhere."""
    created_at: datetime = Field(default_factory=now)


class VerdictRow(SQLModel, table=True):
    __tablename__ = "verdict"
    __table_args__ = (UniqueConstraint("judge_id", "criterion_id", "item_id", "order", "repeat"),)

    id: int = row_id()
    judge_id: int = belongs_to("judge")
    criterion_id: int = belongs_to("criterion")
    item_id: int = belongs_to("item", index=True)
    order: str
    """Empty unless a pair was shown in a known order: NULL would escape the unique constraint."""
    repeat: int
    status: str
    label: str | None
    probability: float | None
    level: float | None
    score: float | None
    model: str | None = Field(sa_type=FreeText)
    rationale: str = Field(sa_type=FreeText)
    details: dict[str, Any] = Field(sa_type=JSON)
