"""What all tables share."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Text, TypeDecorator
from sqlmodel import Field, SQLModel

from workbench.domain.item import encodable

# Named constraints can be altered by later migrations on either database.
SQLModel.metadata.naming_convention = {
    "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    "uq": "uq_%(table_name)s_%(column_0_N_name)s",
    "fk": "fk_%(table_name)s_%(column_0_name)s",
    "pk": "pk_%(table_name)s",
}
# Rows are never validated, and building their validators would slow every command's start.
SQLModel.model_config["defer_build"] = True


def now() -> datetime:
    return datetime.now(UTC)


class FreeText(TypeDecorator[str]):
    """Text typed by a person or written by a model. PostgreSQL refuses NUL characters."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Any) -> str | None:
        return value and encodable(value).replace("\0", "\ufffd")


def row_id() -> Any:
    return Field(default=None, primary_key=True)


def from_import() -> Any:
    """The import that brought a row. Rows that are older than the list of imports have none."""
    return belongs_to("file_import", default=None, index=True)


def belongs_to(table: str, **options: Any) -> Any:
    """A foreign key to a row that takes this one with it when deleted."""
    return Field(foreign_key=f"{table}.id", ondelete="CASCADE", **options)
