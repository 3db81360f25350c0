import os
import subprocess
import sys
import uuid

import pytest
from sqlalchemy import create_engine, make_url

from tests.support.browser import chromium, new_page
from tests.support.needs import missing
from tests.support.server import Server
from workbench.workflows.access import Caller


@pytest.fixture
def sqlite_path(tmp_path):
    return tmp_path / "workbench.db"


@pytest.fixture
def postgres_url():
    """An empty schema of its own on the server that WORKBENCH_TEST_POSTGRES names."""
    server = os.environ.get("WORKBENCH_TEST_POSTGRES")
    if not server:
        missing("WORKBENCH_TEST_POSTGRES does not name a PostgreSQL server")
    schema = f"test_{uuid.uuid4().hex}"
    url = make_url(server)
    engine = create_engine(url.set(drivername="postgresql+psycopg"), isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:
        connection.exec_driver_sql(f"CREATE SCHEMA {schema}")
        scoped = url.update_query_dict({"options": f"-csearch_path={schema}"})
        yield scoped.render_as_string(hide_password=False)
        connection.exec_driver_sql(f"DROP SCHEMA {schema} CASCADE")
    engine.dispose()


@pytest.fixture(params=["sqlite_path", "postgres_url"], ids=["sqlite", "postgres"])
def any_database(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def owner(any_database):
    """The owner of an empty database. The test runs once on each kind."""
    caller = Caller.owner(any_database)
    yield caller
    caller.database.close()


@pytest.fixture
def sqlite_owner(sqlite_path):
    """The owner of the database that `cli` and `server` use."""
    caller = Caller.owner(sqlite_path)
    yield caller
    caller.database.close()


@pytest.fixture
def cli(sqlite_path, tmp_path):
    """Run the real command, and check its exit code."""

    def run(*arguments, expect=0, env=None):
        result = subprocess.run(
            [sys.executable, "-m", "workbench", *map(str, arguments)],
            capture_output=True,
            text=True,
            cwd=tmp_path,
            env={**os.environ, "WORKBENCH_DB": str(sqlite_path), **(env or {})},
        )
        assert "Traceback" not in result.stderr, result.stderr
        assert result.returncode == expect, result.stderr
        return result

    return run


@pytest.fixture
def start_server(sqlite_path, tmp_path):
    """Start real servers. Any traceback in their logs fails the test."""
    started = []

    def start(database=sqlite_path, **options):
        started.append(Server(database, tmp_path, **options))
        return started[-1]

    yield start
    for server in started:
        server.kill()
    for server in started:
        assert "Traceback" not in server.log.read_text(), server.log.read_text()


@pytest.fixture
def server(start_server):
    return start_server()


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def visit(browser):
    """Open a link in a browser context of its own."""
    pages = []

    def open_link(link=None, **options):
        pages.append(new_page(browser, **options))
        if link:
            pages[-1].goto(link)
        return pages[-1]

    yield open_link
    for page in pages:
        page.context.close()
