from datetime import datetime
from typing import Any

from sqlmodel import JSON, Field, LargeBinary, SQLModel, UniqueConstraint

from workbench.store.tables.base import belongs_to, now, row_id


class RegressionSetRow(SQLModel, table=True):
    """A frozen file, byte for byte, so that later edits to the study cannot reach it."""

    __tablename__ = "regression_set"
    __table_args__ = (UniqueConstraint("study_id", "sha256"),)

    id: int = row_id()
    study_id: int = belongs_to("study")
    sha256: str
    judge: str
    item_count: int
    created_at: datetime = Field(default_factory=now)
    content: bytes = Field(sa_type=LargeBinary)


class CheckRow(SQLModel, table=True):
    __tablename__ = "regression_check"

    id: int = row_id()
    regression_set_id: int = belongs_to("regression_set", index=True)
    judge: str
    result: str
    created_at: datetime = Field(default_factory=now)
    candidate: dict[str, Any] = Field(sa_type=JSON)
    """The judge that was checked, with all its verdicts."""
