"""Saved thresholds, and what bears on how far they can be trusted."""

from datetime import datetime
from typing import Any

from sqlmodel import JSON, BigInteger, Field, SQLModel

from workbench.store.tables.base import belongs_to, now, row_id


class PolicyRow(SQLModel, table=True):
    """Append-only: the newest for a judge and criterion is the one in force."""

    __tablename__ = "policy"

    id: int = row_id()
    study_id: int = belongs_to("study", index=True)
    policy: dict[str, Any] = Field(sa_type=JSON)
    saved_by: str
    saved_at: datetime = Field(default_factory=now)


class SealRow(SQLModel, table=True):
    """One sealing of a held-out part. A study has at most one that is not opened."""

    __tablename__ = "seal"

    id: int = row_id()
    study_id: int = belongs_to("study", index=True)
    cutoff: int = Field(sa_type=BigInteger)
    """Groups whose key is below this are held out, whenever their items arrive."""
    sealed_at: datetime = Field(default_factory=now)
    opened_at: datetime | None = None


class ProvenanceRow(SQLModel, table=True):
    """What the lead knows of a judge's ties to the outputs. It holds for every version."""

    __tablename__ = "provenance"

    study_id: int = belongs_to("study", primary_key=True)
    judge: str = Field(primary_key=True)
    model: str | None
    wrote_outputs: bool
    training_grader: bool
