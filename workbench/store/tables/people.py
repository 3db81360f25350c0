from datetime import datetime

from sqlmodel import Field, SQLModel

from workbench.store.tables.base import belongs_to, now


class InviteRow(SQLModel, table=True):
    """A link that signs one person in. Only its hash is kept."""

    __tablename__ = "invite"

    token_hash: str = Field(primary_key=True)
    study_id: int | None = belongs_to("study", index=True)
    """None for the owner's links."""
    name: str
    role: str
    created_at: datetime = Field(default_factory=now)
    revoked_at: datetime | None = None
