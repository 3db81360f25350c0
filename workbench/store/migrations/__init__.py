"""Alembic migrations. Each file in `versions` is named after its revision: `0001_initial.py`."""

from pathlib import Path

from sqlalchemy import Connection, Engine, inspect, text

from workbench.domain.errors import WorkbenchError

FOLDER = Path(__file__).parent
_MIGRATION_LOCK = 7_420_001


def upgrade(reader: Engine, writer: Engine) -> None:
    """Bring the schema up to date in one transaction, however many processes start at once."""
    known = sorted(path.name.partition("_")[0] for path in (FOLDER / "versions").glob("[0-9]*.py"))
    with reader.connect() as connection:
        revision = _revision(connection)
    if revision == known[-1]:
        return
    if revision is not None and revision not in known:
        raise WorkbenchError(
            "This database was written by a newer Judge Workbench, or by another program. "
            "Upgrade Judge Workbench, or choose another database with --db."
        )
    with writer.connect() as connection:
        if connection.dialect.name == "sqlite":
            # Altering a table drops and recreates it, which would cascade to its children.
            connection.connection.cursor().execute("PRAGMA foreign_keys=OFF")
        try:
            with connection.begin():
                if connection.dialect.name == "postgresql":
                    connection.execute(text(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})"))
                _run_alembic(connection)
        finally:
            connection.invalidate()


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.scalar(text("SELECT version_num FROM alembic_version"))


def _run_alembic(connection: Connection) -> None:
    # Imported late: an up-to-date database opens without paying for it.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(FOLDER).replace("%", "%%"))
    command.upgrade(config, "head")
