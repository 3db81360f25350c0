import resource
import shutil

import httpx
import pytest

from tests.support.annotator import Annotator
from tests.support.cards import current_labels
from tests.support.processes import spawn
from tests.support.studies import add_items, make_study, numbered_items
from workbench.domain.errors import DatabaseUnavailableError


def test_a_full_disk_is_named(sqlite_owner):
    study = make_study(sqlite_owner)
    named = pytest.raises(DatabaseUnavailableError, match="disk is probably full")
    with named, study.write() as (session, _, _):
        session.connection().exec_driver_sql("PRAGMA max_page_count=1")
        add_items(session, study.study_id, numbered_items(1_000))


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="Limits another process's files")
def test_the_server_logs_a_full_disk_and_leaves_the_file_whole_when_stopped(
    sqlite_owner, sqlite_path, start_server, open_as_owner, tmp_path
):
    study = make_study(sqlite_owner, study_items=numbered_items(2))
    server = start_server(launch=spawn)
    annotator = Annotator(server, study, "first")
    card = annotator.next_card()
    usual = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (4_000, usual[1]))
    with pytest.raises(httpx.HTTPStatusError, match="503"):
        annotator.answer(card, "yes")
    assert "disk is probably full" in server.log.read_text()

    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, usual)
    annotator.answer(card, "no")
    server.process.terminate()
    server.process.wait()
    copy = open_as_owner(shutil.copy(sqlite_path, tmp_path / "copy.db"))
    assert list(current_labels(copy.study("study")).values()) == ["no"]
