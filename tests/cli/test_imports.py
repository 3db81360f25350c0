import json

import pytest

from tests.support.cards import label_everything
from tests.support.studies import join, make_study
from workbench.presentation.imports import HAND_PICKED_WARNING


@pytest.fixture
def study(sqlite_owner, tmp_path):
    (tmp_path / "items.csv").write_text("id,output\na,Sim\nb,Não\n", "utf-8")
    return make_study(sqlite_owner)


def test_an_import_is_listed_and_undone_only_once_that_is_confirmed(cli, study):
    done = cli("import", "items", "study", "items.csv", "--hand-picked")
    assert done.stderr.startswith(HAND_PICKED_WARNING)
    [listed] = json.loads(cli("imports", "study", "--json").stdout)
    expected = {"file": "items.csv", "items": 2, "labels": 0, "verdicts": 0, "hand_picked": True}
    assert expected.items() <= listed.items()
    assert "items.csv: 2 items" in cli("imports", "study").stdout
    for typed in ("", "n\n"):
        refused = cli("undo", "study", listed["id"], typed=typed, expect=2)
        assert "2 items" in refused.stderr and "--yes" in refused.stderr
    cli("undo", "study", listed["id"], "--yes")
    assert json.loads(cli("imports", "study", "--json").stdout) == []
    assert not study.study().hand_picked
    cli("undo", "study", listed["id"], "--yes", expect=2)


def test_a_context_for_labelled_items_asks_first(cli, study, tmp_path):
    cli("import", "items", "study", "items.csv")
    label_everything(join(study, "ana"))
    (tmp_path / "context.csv").write_text("id,context\na,Aberto.\n")
    arguments = "import", "items", "study", "context.csv"
    assert "1 label" in cli(*arguments, expect=2).stderr
    assert 'Added "context" to 1 stored item.' in cli(*arguments, typed="y\n").stderr
    assert 'context.csv: the column "context" for 1 stored item' in cli("imports", "study").stdout


def test_items_are_excluded_listed_and_included(cli, study):
    cli("import", "items", "study", "items.csv")
    cli("exclude", "study", "a", expect=2)
    cli("exclude", "study", "a", "--reason", "Spam", "--yes")
    assert cli("excluded", "study").stdout == "a\tSpam\n"
    cli("include", "study", "a")
    assert cli("excluded", "study").stdout == ""
