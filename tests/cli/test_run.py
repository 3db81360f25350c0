import os
import signal
import socket
import sqlite3
from collections import Counter
from contextlib import closing
from datetime import timedelta

import pytest

from tests.support.judge_server import JudgeServer, Reply, in_turn, system_one
from tests.support.studies import make_study, numbered_items
from tests.support.waiting import PATIENCE_SECONDS, wait_until
from workbench.domain.errors import WorkbenchError
from workbench.store import runs
from workbench.workflows.judging.files import load_judge_file, read_uploaded_judge

ITEMS = 120
RUN = ("run", "study", "--judge-file", "jev.toml")


@pytest.fixture
def judge_server(sqlite_owner, tmp_path):
    make_study(sqlite_owner, study_items=numbered_items(ITEMS))
    with JudgeServer(system_one(delay=0.05)) as server:
        settings = (
            f'name = "jev"\nkind = "system_one"\nbase_url = "{server.url}"\nconcurrency = 4\n'
        )
        (tmp_path / "jev.toml").write_text(settings)
        yield server


def saved_outputs(sqlite_path):
    query = "SELECT content ->> 'output' FROM verdict JOIN item ON item.id = item_id"
    with closing(sqlite3.connect(sqlite_path)) as database:
        return [output for (output,) in database.execute(query)]


def asked(server):
    return Counter(request.body["state"]["output"] for request in server.received)


def wait_until_saved(sqlite_path, count):
    wait_until(lambda: len(saved_outputs(sqlite_path)) >= count)


def test_a_run_killed_half_way_ends_with_one_verdict_an_item(
    judge_server, start_command, cli, sqlite_path, monkeypatch
):
    judge_server.script = in_turn(*[system_one()] * 60, Reply(delay=PATIENCE_SECONDS))
    process = start_command(*RUN)
    wait_until_saved(sqlite_path, 50)
    process.kill()
    process.wait()
    before = saved_outputs(sqlite_path)
    assert len(before) <= 60

    judge_server.script = system_one()
    monkeypatch.setattr(runs, "LEASE", timedelta(seconds=2))
    result = cli(*RUN)
    assert result.stdout.endswith(f": {ITEMS} verdicts: {ITEMS} answered.\n")
    assert sorted(saved_outputs(sqlite_path)) == sorted(
        item.output for item in numbered_items(ITEMS)
    )
    assert {asked(judge_server)[output] for output in before} == {1}


def test_the_scripted_server_records_no_request_that_was_cut_off(judge_server):
    with socket.create_connection(judge_server.server_address) as client:
        client.sendall(b"POST / HTTP/1.1\r\nContent-Length: 20\r\n\r\n{")
        client.shutdown(socket.SHUT_WR)
        assert client.recv(1) == b""
    assert judge_server.received == []


def test_two_processes_do_not_both_do_the_run(judge_server, start_command, sqlite_path, tmp_path):
    processes = [start_command(*RUN), start_command(*RUN)]
    codes = [process.wait() for process in processes]
    assert set(asked(judge_server).values()) == {1}
    assert len(saved_outputs(sqlite_path)) == ITEMS
    assert 0 in codes
    assert "Traceback" not in (tmp_path / "printed.txt").read_text()


def test_ctrl_c_saves_the_calls_in_flight(judge_server, start_command, sqlite_path, tmp_path):
    judge_server.script = system_one(delay=0.4)
    process = start_command(*RUN)
    wait_until_saved(sqlite_path, 1)
    os.kill(process.pid, signal.SIGINT)
    assert process.wait() == 2
    assert "The run was cancelled." in (tmp_path / "printed.txt").read_text()
    assert sorted(saved_outputs(sqlite_path)) == sorted(asked(judge_server))


def test_a_dry_run_counts_the_calls_and_makes_none(judge_server, cli):
    result = cli(*RUN, "--repeats", 2, "--dry-run")
    assert result.stdout == "The run will take 240 calls for 240 verdicts.\n"
    assert judge_server.received == []


def test_a_bad_key_exits_2_and_is_written_nowhere(judge_server, cli, tmp_path):
    key = "sk-made-up-for-this-test"
    judge_server.script = lambda _: Reply({"error": f"\x1b[2J{key} is wrong"}, 401)
    with (tmp_path / "jev.toml").open("a") as file:
        file.write('api_key_env = "MY_KEY"')
    result = cli(*RUN, expect=2, env={"MY_KEY": key})
    assert "[key] is wrong" in result.stderr and "\x1b" not in result.stderr
    assert not any(key.encode() in path.read_bytes() for path in tmp_path.iterdir())


def test_python_runs_from_a_named_file_and_never_from_an_upload(judge_server, cli, tmp_path):
    folder = tmp_path / "judges"
    folder.mkdir()
    (folder / "limits.py").write_text("LONGEST = 9")
    (folder / "mine.py").write_text(
        "from limits import LONGEST\ndef grade(item, _): return len(item['output']) <= LONGEST"
    )
    (folder / "mine.toml").write_text('name = "mine"\nkind = "python"\nfunction = "mine.py:grade"')
    assert f"{ITEMS} answered" in cli("run", "study", "--judge-file", "judges/mine.toml").stdout
    with pytest.raises(WorkbenchError, match="command line"):
        read_uploaded_judge((folder / "mine.toml").read_bytes(), "mine.toml")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_judge_file_saved_on_windows_is_the_same_judge(tmp_path, encoding):
    path = tmp_path / "judge.toml"
    path.write_bytes('name = "negação"\r\nkind = "one_of"\r\nvalues = ["não"]\r\n'.encode(encoding))
    judge = load_judge_file(path)
    assert (judge.name, judge.values) == ("negação", ["não"])


@pytest.mark.parametrize(
    ("content", "said"),
    [(None, "Cannot read"), ("name = jev", "not valid TOML"), ("#" * 2_000_000, "over 1 MB")],
    ids=["absent", "unquoted", "huge"],
)
def test_a_judge_file_that_cannot_be_read_is_named(tmp_path, content, said):
    if content:
        (tmp_path / "judge.toml").write_text(content)
    with pytest.raises(WorkbenchError, match=said):
        load_judge_file(tmp_path / "judge.toml")
