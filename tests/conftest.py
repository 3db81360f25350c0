import gc
import os
import shutil
import sqlite3
import uuid
from contextlib import ExitStack, closing, contextmanager
from functools import cache
from pathlib import Path

import pytest
from hypothesis import settings
from sqlalchemy import create_engine, make_url

from tests.support.browser import Tabs, chromium, open_view
from tests.support.commands import run_as_process, run_in_process
from tests.support.datasets import load_dataset
from tests.support.needs import missing
from tests.support.processes import fork
from tests.support.server import Server, serving
from tests.support.statement_cache import share_compiled_statements
from workbench.cli import collect_rarely
from workbench.store.database import Database
from workbench.workflows.access import Caller

collect_rarely()
share_compiled_statements()
settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


def pytest_collection_finish():
    # What is imported by now lives to the end, so the collector need not walk it again.
    gc.freeze()


@pytest.fixture
def sqlite_path(request, tmp_path):
    """Where the test's database is. Unless the test has a `server`, nothing is there yet."""
    if "server" in request.fixturenames:
        return request.getfixturevalue("server").database
    return tmp_path / "workbench.db"


@pytest.fixture(scope="session")
def migrated_sqlite(tmp_path_factory):
    path = tmp_path_factory.mktemp("migrated") / "workbench.db"
    Database(path).close()
    return path


@contextmanager
def postgres_database(template="template1"):
    """A database of its own, on the server that WORKBENCH_TEST_POSTGRES names."""
    server = os.environ.get("WORKBENCH_TEST_POSTGRES")
    if not server:
        missing("WORKBENCH_TEST_POSTGRES does not name a PostgreSQL server")
    url, name = make_url(server), f"test_{uuid.uuid4().hex}"
    engine = create_engine(url.set(drivername="postgresql+psycopg"), isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name} TEMPLATE {template}")
        yield url.set(database=name).render_as_string(hide_password=False)
        connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
    engine.dispose()


@pytest.fixture(scope="session")
def migrated_postgres():
    with postgres_database() as url:
        Database(url).close()
        yield make_url(url).database


@pytest.fixture
def postgres_url(request):
    """It has no tables, unless the test has an `owner`. Copying is faster than migrating."""
    has_owner = "owner" in request.fixturenames
    template = request.getfixturevalue("migrated_postgres") if has_owner else "template1"
    with postgres_database(template) as url:
        yield url


@pytest.fixture(params=["sqlite_path", "postgres_url"], ids=["sqlite", "postgres"])
def any_database(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def open_as_owner(migrated_sqlite):
    with ExitStack() as opened:

        def open_database(location):
            if isinstance(location, Path) and not location.exists():
                shutil.copy(migrated_sqlite, location)
            caller = Caller.owner(location)
            opened.enter_context(closing(caller.database))
            return caller

        yield open_database


@pytest.fixture
def owner(any_database, open_as_owner):
    """The owner of an empty database. The test runs once on each kind."""
    return open_as_owner(any_database)


@pytest.fixture
def sqlite_owner(sqlite_path, open_as_owner):
    """The owner of the database that `cli`, `server` and `start_server` use."""
    return open_as_owner(sqlite_path)


@pytest.fixture(scope="session")
def dataset_file(tmp_path_factory, migrated_sqlite):
    @cache
    def import_once(name):
        path = shutil.copy(migrated_sqlite, tmp_path_factory.mktemp(name))
        with closing((caller := Caller.owner(path)).database):
            load_dataset(caller, name)
        return path

    return import_once


@pytest.fixture
def dataset(dataset_file, sqlite_owner, sqlite_path):
    """Make `sqlite_owner`'s database a copy of one that a public data set was imported into."""

    def copy(name):
        with (
            closing(sqlite3.connect(dataset_file(name))) as source,
            closing(sqlite3.connect(sqlite_path)) as own,
        ):
            source.backup(own)
        return sqlite_owner.study(name)

    return copy


@pytest.fixture
def cli(sqlite_path, tmp_path):
    """Run the command, and check its exit code. `process=True` gives it a process of its own."""

    def run(*arguments, expect=0, env=None, typed="", process=False):
        result = (run_as_process if process else run_in_process)(
            [str(argument) for argument in arguments],
            tmp_path,
            {"WORKBENCH_DB": str(sqlite_path), "WORKBENCH_TRACEBACK": "1", **(env or {})},
            typed,
        )
        assert "Traceback" not in result.stderr, result.stderr
        assert result.returncode == expect, result.stderr
        return result

    return run


@pytest.fixture
def start_command(sqlite_path, tmp_path):
    """Start the command in a process of its own. All that it prints goes to `printed.txt`."""
    started, printed = [], tmp_path / "printed.txt"

    def start(*arguments):
        started.append(fork(["--db", sqlite_path, *arguments], tmp_path, {}, printed, printed))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


@pytest.fixture
def start_server(sqlite_path, tmp_path):
    """Start servers of the test's own. Any traceback in their logs fails the test."""
    started = []

    def start(database=sqlite_path, launch=fork, **options):
        started.append(Server(database, tmp_path, launch=launch, **options))
        return started[-1]

    yield start
    for server in started:
        server.kill()
    for server in started:
        server.check_log()


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory, migrated_sqlite):
    database = Path(shutil.copy(migrated_sqlite, tmp_path_factory.mktemp("server")))
    with serving(database, launch=fork) as server:
        yield server


@pytest.fixture
def server(shared_server):
    """A server that outlives the test, with no study. A traceback in its log fails the test."""
    if not shared_server.is_running:
        shared_server.start()
    with closing(Database(shared_server.database)) as database, database.write() as session:
        session.connection().exec_driver_sql("DELETE FROM study")
    yield shared_server
    shared_server.check_log()


@pytest.fixture(scope="session")
def kept_browser():
    with ExitStack() as stack:

        @cache
        def launch():
            stack.callback(launch.cache_clear)
            return Tabs(stack.enter_context(chromium()))

        yield launch, stack.close


@pytest.fixture(autouse=True)
def browser_only_while_needed(request, kept_browser):
    """Playwright holds the thread's event loop, which other tests need for `asyncio.run`."""
    _, stop = kept_browser
    if "visit" not in request.fixturenames:
        stop()


@pytest.fixture
def visit(request, kept_browser):
    """Open a link as another person would, with cookies of their own. `view` is a page's title."""
    if "server" in request.fixturenames:
        # Set up first, so that its log is read after the pages have closed.
        request.getfixturevalue("server")
    launch, _ = kept_browser
    tabs = launch()
    with ExitStack() as pages:

        def open_link(link=None, view=None, **options):
            page = pages.enter_context(tabs.lend(**options))
            if view:
                open_view(page, link, view)
            elif link:
                page.goto(link)
            return page

        yield open_link
