import shutil
import tomllib

import pytest

from tests.support.needs import ROOT
from tests.support.studies import make_study
from workbench.domain.item import Item
from workbench.store.studies import add_study
from workbench.workflows.invites import owner_link
from workbench.workflows.studies import create_study

RUBRIC = ROOT / "data/support-bot/rubric.toml"


def test_the_version_is_printed_without_a_database(cli, sqlite_path):
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert cli("--version").stdout == f"workbench {version}\n"
    assert not sqlite_path.exists()


def test_a_link_points_to_where_the_database_was_last_served(cli, sqlite_owner):
    make_study(sqlite_owner)
    assert cli("invite", "study", "ana").stdout.startswith("http://127.0.0.1:8501/join/")
    owner_link(sqlite_owner, "http://127.0.0.1:8600")
    assert cli("invite", "study", "bo").stdout.startswith("http://127.0.0.1:8600/join/")
    given = cli("invite", "study", "cy", "--base-url", "https://labels.example.org")
    assert given.stdout.startswith("https://labels.example.org/join/")


def test_names_that_differ_only_in_case_are_one_name(cli, sqlite_owner):
    first = create_study(sqlite_owner, "Ação")
    assert 'already a study "Ação"' in cli("create", "AÇÃO", "--rubric", RUBRIC, expect=2).stderr
    with sqlite_owner.database.write() as session:
        second = add_study(session, "ação", "")  # As an earlier release allowed.
    assert [sqlite_owner.study(n).study_id for n in ("Ação", "ação")] == [first.study_id, second]


@pytest.mark.parametrize("is_open_elsewhere", [False, True])
def test_a_copy_of_the_one_file_is_whole_after_a_command(
    cli, sqlite_path, tmp_path, open_as_owner, is_open_elsewhere
):
    if is_open_elsewhere:
        open_as_owner(sqlite_path)
    cli("create", "kept", "--rubric", RUBRIC, process=not is_open_elsewhere)
    assert sqlite_path.with_name("workbench.db-wal").exists() is is_open_elsewhere
    copy = open_as_owner(shutil.copy(sqlite_path, tmp_path / "copy.db"))
    assert [study.name for study in copy.studies()] == ["kept"]


def test_a_control_code_in_a_column_s_name_stays_text(cli, sqlite_owner):
    key = "\x1b]0;title\x07\x9b2J"
    make_study(sqlite_owner, study_items=[Item("a", output="Yes", metadata={key: "x"})])
    for result in (
        cli("sample", "study", "--size", 1, "--by", "nope", expect=2),
        cli("report", "study", "--slice", "nope", expect=2),
        cli("configure", "study", "--show", "nope", expect=2),
        cli("configure", "study", "--show", key),
    ):
        printed = result.stdout + result.stderr
        assert r"\x1b]0;title\x07\x9b2J" in printed
        assert printed.replace("\n", "").isprintable()
