"""Where a database was last served. It is kept beside a SQLite file, and so on that machine."""

from contextlib import suppress
from pathlib import Path

from workbench.store.database import Database


def remember_address(database: Database, address: str) -> None:
    if path := _beside(database):
        with suppress(OSError):
            path.write_text(address, "utf-8")


def last_address(database: Database) -> str | None:
    path = _beside(database)
    return path.read_text("utf-8") if path and path.exists() else None


def _beside(database: Database) -> Path | None:
    is_sqlite = database.url.get_backend_name() == "sqlite"
    return Path(f"{database.name}-address") if is_sqlite else None
