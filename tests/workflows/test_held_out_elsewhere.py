"""Held-out items stay out of sight outside the pages for tuning, too."""

from functools import partial

import pytest

from tests.support.databases import sqlite_alone
from tests.support.judge_server import JudgeServer, Reply
from tests.support.planted_rule import chat_settings, planted_study
from tests.support.studies import make_study
from workbench.domain.run import Coverage, Part, RunState
from workbench.formats.writing import to_bytes
from workbench.judges.kinds import parse_judge
from workbench.workflows.evidence import load_evidence
from workbench.workflows.exporting import export_workbook
from workbench.workflows.importing import import_file
from workbench.workflows.judging.run import run_judge
from workbench.workflows.thresholds import held_out


def test_the_held_out_ids_are_those_of_the_present_seal(owner):
    study = planted_study(owner, 20)
    held_out.seal(study, 0.5)
    hidden = load_evidence(study, None).items.query("held_out")["external_id"]
    assert held_out.held_out_ids(study) == set(hidden) != set()
    held_out.open_seal(study)
    assert held_out.held_out_ids(study) == set()


@sqlite_alone
def test_a_study_that_is_moved_holds_out_the_same_items(owner):
    study, copy = planted_study(owner, 20), make_study(owner, (), name="copy")
    held_out.seal(study, 0.5)
    import_file(copy, None, to_bytes(partial(export_workbook, study)), "study.xlsx")
    assert held_out.held_out_ids(copy) == held_out.held_out_ids(study)


@pytest.mark.parametrize(
    ("part", "echoes", "is_shown"),
    [(Part.HELD_OUT, True, False), (Part.HELD_OUT, False, True), (Part.OPEN, True, True)],
)
def test_a_run_that_stops_quotes_no_held_out_item(sqlite_owner, part, echoes, is_shown):
    def refuse(request):
        asked = request["messages"][-1]["content"].partition("Question")[2][:6]
        return Reply({"error": {"message": f"Unfit: {asked * echoes}"}}, 400)

    study = planted_study(sqlite_owner)
    held_out.seal(study, 0.5)
    with JudgeServer(refuse) as server:
        _, run = run_judge(study, parse_judge(chat_settings(server)), Coverage(part=part))
    assert run.state is RunState.STOPPED
    assert ("Unfit" in run.message) is is_shown
