"""Exit code 1 means that a check failed, and nothing else does."""

import os
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from tests.support.commands import OWN_ALLOCATOR, PROGRAM, run_in_process
from tests.support.needs import ROOT

SET = ROOT / "tests/released/0001/regression-set.jsonl"
CHECK = ("check", SET, "--judge-file", "judge.toml", "--junit", "old.xml", "--markdown", "old.md")
AS_A_USER = {"WORKBENCH_TRACEBACK": ""}


@pytest.fixture(autouse=True)
def files_of_an_earlier_pass(tmp_path):
    (tmp_path / "judge.toml").write_text('name = "overlap"\nkind = "rouge_l"')
    (tmp_path / "old.xml").write_text('<testsuites><testsuite errors="0"/></testsuites>')
    (tmp_path / "old.md").write_text("## Judge check: pass")


def reported_error(folder):
    assert (folder / "old.md").read_text().startswith("## Judge check: error")
    return ElementTree.parse(folder / "old.xml").find(".//error").get("message")


def raising(error):
    def fail(*_):
        raise error

    return fail


@pytest.mark.parametrize(
    ("error", "named"),
    [(MemoryError(), "memory"), (KeyError("oops"), "KeyError"), (EOFError(), "EOFError")],
)
def test_a_check_that_breaks_exits_2_and_its_files_say_so(cli, tmp_path, monkeypatch, error, named):
    monkeypatch.setattr("workbench.analysis.regression.check.paired_drop", raising(error))
    cli(*CHECK, expect=2, env=AS_A_USER)
    assert named in reported_error(tmp_path)


def test_any_command_that_breaks_exits_2_and_shows_where_if_asked(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("workbench.cli.regression.open_study", raising(KeyError("oops")))
    freeze = ["freeze", "study", "--judge", "jev", "--out", "set.jsonl"]
    assert "WORKBENCH_TRACEBACK=1" in cli(*freeze, expect=2, env=AS_A_USER).stderr
    asked = run_in_process(freeze, tmp_path, {"WORKBENCH_TRACEBACK": "1"}, "")
    assert (asked.returncode, "Traceback" in asked.stderr) == (2, True)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces ulimit -v")
@pytest.mark.parametrize("megabytes", [110, 240])
def test_a_check_without_the_memory_to_load_its_libraries_exits_2(tmp_path, megabytes):
    capped = ["sh", "-c", f'ulimit -v {megabytes}000; exec "$@"', "sh", *PROGRAM, *CHECK]
    env = {**os.environ, **AS_A_USER, **OWN_ALLOCATOR}
    ran = subprocess.run(capped, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=120)
    assert (ran.returncode, "Traceback" in ran.stderr) == (2, False), ran.stderr
    assert "memory" in reported_error(tmp_path)


def test_a_killed_check_leaves_no_earlier_pass(start_command, tmp_path):
    (tmp_path / "judge.toml").write_text('name = "j"\nkind = "python"\nfunction = "j.py:grade"')
    (tmp_path / "j.py").write_text("import os\ndef grade(*_): os.kill(os.getpid(), 9)")
    assert start_command(*CHECK).wait() == -9
    assert "did not finish" in reported_error(tmp_path)


def test_a_closed_pipe_is_no_failed_check(cli, monkeypatch):
    monkeypatch.setattr("workbench.cli.regression.show", raising(BrokenPipeError(32, "closed")))
    cli(*CHECK, expect=2)
