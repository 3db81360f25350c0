import sqlite3
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from tests.support.processes import FORKS
from workbench.domain.errors import WorkbenchError
from workbench.store import studies
from workbench.store.database import Database
from workbench.store.tables import metadata
from workbench.workflows.access import Caller


def test_the_migrations_build_the_schema_that_the_tables_declare(owner):
    with owner.database.read() as session:
        assert compare_metadata(MigrationContext.configure(session.connection()), metadata) == []


def test_a_failed_write_leaves_nothing(owner):
    with pytest.raises(RuntimeError), owner.database.write() as session:
        studies.add_study(session, "half written", "")
        raise RuntimeError
    assert owner.studies() == []


def test_processes_that_start_together_on_a_new_database_all_open_it(any_database):
    opening = f"from workbench.store.database import Database; Database({str(any_database)!r})"
    with ProcessPoolExecutor(3, mp_context=FORKS) as processes:
        assert list(processes.map(exec, [opening] * 3, [{}] * 3)) == [None] * 3
    assert Caller.owner(any_database).studies() == []


def test_a_database_from_a_newer_release_is_refused(owner, any_database):
    with owner.database.write() as session:
        session.exec(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(WorkbenchError, match="newer Judge Workbench"):
        Database(any_database)


def test_a_file_that_is_no_database_is_refused_and_left_alone(tmp_path):
    path = tmp_path / "notes.txt"
    path.write_text("Not a database. " * 100)
    with pytest.raises(WorkbenchError, match="Cannot open the database"):
        Database(path)
    assert path.read_text() == "Not a database. " * 100


def test_a_migration_that_fails_part_way_adds_no_table(sqlite_path):
    with closing(sqlite3.connect(sqlite_path)) as other:
        other.execute("CREATE TABLE label (x)")
        with pytest.raises(WorkbenchError, match="already exists"):
            Database(sqlite_path)
        assert other.execute("SELECT name FROM sqlite_master").fetchall() == [("label",)]


def test_a_password_stays_out_of_the_error(postgres_url):
    url = postgres_url.replace("@", ":hunter2@") + "_missing"
    with pytest.raises(WorkbenchError, match="Cannot open the database") as refusal:
        Database(url)
    assert "hunter2" not in str(refusal.value)


def test_postgresql_never_stops_to_compile_a_query(postgres_url):
    with closing(Database(postgres_url)) as database, database.read() as session:
        assert session.scalar(text("SHOW jit")) == "off"
