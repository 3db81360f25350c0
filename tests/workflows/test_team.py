import os
import subprocess

import pytest

from tests.support.cards import label_everything, submission
from tests.support.commands import PROGRAM
from tests.support.databases import sqlite_alone
from tests.support.studies import add_labels, join, make_study, numbered_items
from workbench.analysis.people import people_report
from workbench.domain.errors import ChangedMeanwhileError
from workbench.domain.label import Label
from workbench.domain.study import Role
from workbench.domain.teammate import Teammate
from workbench.workflows import invites
from workbench.workflows.evidence import load_evidence
from workbench.workflows.labelling import blind
from workbench.workflows.status import study_status
from workbench.workflows.team import load_team

URL = "http://localhost"


def test_a_newcomers_link_never_replaces_someone_elses(owner):
    study = make_study(owner)
    ben = join(study, "Ben")
    with pytest.raises(ChangedMeanwhileError) as refused:
        invites.invite_as_seen(study, "ben", Role.ANNOTATOR, URL, seen=None)
    assert refused.value.current == Teammate("Ben", Role.ANNOTATOR, has_link=True)
    assert ben.caller.person().name == "Ben"


def test_the_command_asks_at_a_terminal_and_tells_a_script(sqlite_owner, sqlite_path, cli):
    ben = join(make_study(sqlite_owner), "Ben")
    keyboard, terminal = os.openpty()
    with os.fdopen(keyboard, "wb", buffering=0) as typing, os.fdopen(terminal) as tty:
        typing.write(b"n\n")
        command = [*PROGRAM, "--db", sqlite_path, "invite", "study", "ben"]
        declined = subprocess.run(command, stdin=tty, stdout=tty, stderr=subprocess.PIPE, text=True)
    assert declined.returncode == 2
    assert "Is this the same person?" in declined.stderr
    assert ben.caller.person().name == "Ben"
    scripted = cli("invite", "study", "ben")
    assert "/join/" in scripted.stdout and "Ben is already in this study" in scripted.stderr


def test_a_stale_page_does_not_give_back_a_role_that_was_taken_away(owner):
    study = make_study(owner)
    join(study, "Ben", Role.LEAD)
    seen = invites.find_teammate(study, "Ben")
    join(study, "Ben", Role.ANNOTATOR)
    with pytest.raises(ChangedMeanwhileError):
        invites.invite_as_seen(study, "Ben", Role.LEAD, URL, seen=seen)


def test_someone_whose_labels_were_imported_is_one_person_when_invited(owner):
    study = make_study(owner, study_items=numbered_items(2))
    add_labels(study, [Label("i0", "grounded", "Rita", "yes")])
    assert label_everything(join(study, "rita")) == ["Answer 1."]
    assert [(each.name, each.labels) for each in load_team(study).members] == [("Rita", 2)]
    invites.revoke(study, "rita")
    assert load_team(study).annotators == []


@sqlite_alone
def test_skips_are_counted_apart_and_do_not_hold_up_the_study(owner):
    study = make_study(owner, study_items=numbered_items(3))
    label_everything(join(study, "first"))
    second = join(study, "second")
    blind.submit(second, submission(blind.next_card(second), None, "skipped"))
    label_everything(second)
    own, status = blind.progress(second), study_status(study)
    assert (own.done, own.skipped, own.left) == (2, 1, 0)
    assert (status.labelling.complete, status.labelling.skipped) == (2, 1)
    assert status.next_step.page == "judges"
    assert [(each.items, each.skips) for each in load_team(study).members] == [(3, 0), (2, 1)]


def test_a_pairs_kappa_is_one_figure_on_team_and_on_agreement(sqlite_owner):
    study = make_study(sqlite_owner, study_items=numbered_items(20))
    for name, every in (("first", 2), ("second", 4)):
        given = ["no" if n % every else "yes" for n in range(20)]
        add_labels(study, [Label(f"i{n}", "grounded", name, each) for n, each in enumerate(given)])
    (pair,) = people_report(load_evidence(study, "grounded")).pairs
    assert [each.agreement["grounded"] for each in load_team(study).members] == [pair.kappa] * 2
