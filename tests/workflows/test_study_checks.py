import json
import threading
from dataclasses import replace

import pytest

from tests.support.calibrated import belief, calibrated_study, kind_of, labelled_study
from tests.support.judge_server import JudgeServer, Reply, system_one
from tests.support.studies import GROUNDED
from tests.support.waiting import wait_until
from workbench.domain.job import JobKind
from workbench.domain.run import Coverage, RunState
from workbench.formats.settings import write_settings
from workbench.judges.kinds import parse_judge
from workbench.workflows.jobs import list_jobs
from workbench.workflows.judging.run import run_judge
from workbench.workflows.regression import stored
from workbench.workflows.regression.freezing import draft_set
from workbench.workflows.regression.study_checks import (
    changed_rubric_file,
    start_check,
    study_judge,
)
from workbench.workflows.rubric import revise_criteria
from workbench.workflows.thresholds.held_out import held_out_ids, seal

ITEMS, BAD = 48, 18
REWORDED = replace(GROUNDED, question="Is it roughly right?")


def ended(study):
    def jobs_if_over():
        found = list_jobs(study, JobKind.CHECK)
        return all(job.state is not RunState.RUNNING for job in found) and found

    return wait_until(jobs_if_over)[-1]


def check_jev(study, kept, seen=0):
    start_check(study, kept.id, study_judge(study, stored.load_set(study, kept.id), "jev"), seen)
    return ended(study)


@pytest.fixture
def live(sqlite_owner, tmp_path):
    """A study whose set was frozen from a judge that can be asked again."""
    study, _ = labelled_study(sqlite_owner, size=ITEMS)
    with JudgeServer(system_one(belief)) as judge:
        settings = {"name": "jev", "kind": "system_one", "base_url": judge.url, "concurrency": 1}
        (tmp_path / "judge.toml").write_bytes(write_settings(settings))
        run_judge(study, parse_judge(settings), Coverage())
        kept = stored.keep_set(study, draft_set(study, "jev").frozen, tmp_path / "set.jsonl")
        judge.received.clear()
        yield study, kept, judge


def test_after_a_reword_the_app_and_its_command_ask_the_same_question(live, cli, tmp_path):
    study, kept, judge = live
    assert changed_rubric_file(study, kept.id) is None
    revise_criteria(study, [REWORDED], same_meaning=False)
    judge.script = system_one(
        lambda state, asked: 0.9 if "roughly" in json.dumps(asked) else belief(state, asked)
    )
    in_app = stored.compare_checks(study, kept.id, None, check_jev(study, kept).result_id)
    (tmp_path / "rubric.toml").write_bytes(changed_rubric_file(study, kept.id))
    options = ("--judge-file", "judge.toml", "--rubric", "rubric.toml", "--json")
    printed = json.loads(cli("check", "set.jsonl", *options, expect=1).stdout)
    assert (printed["judge"], len(printed["changed"])) == (in_app.candidate.reference, BAD)
    assert (in_app.result, len(in_app.changed)) == ("fail", BAD)


@pytest.mark.parametrize("same_meaning", [True, False])
def test_a_reword_does_not_fail_recorded_verdicts(sqlite_owner, cli, tmp_path, same_meaning):
    study, _ = calibrated_study(sqlite_owner)
    kept = stored.keep_set(study, draft_set(study, "jev").frozen, tmp_path / "set.jsonl")
    revise_criteria(study, [REWORDED], same_meaning=same_meaning)
    in_app = stored.compare_checks(study, kept.id, None, check_jev(study, kept).result_id)
    assert (in_app.result, in_app.changed) == ("pass", [])
    (tmp_path / "rubric.toml").write_bytes(changed_rubric_file(study, kept.id))
    cli("export", "verdicts", "study", "--out", "verdicts.csv")
    cli("check", "set.jsonl", "--verdicts", "verdicts.csv", "--rubric", "rubric.toml")


def test_a_second_press_is_the_same_check_however_late_it_comes(live):
    study, kept, judge = live
    gate, answer = threading.Event(), judge.script
    judge.script = lambda request: gate.wait() and answer(request)
    asked = study_judge(study, stored.load_set(study, kept.id), "jev")
    assert start_check(study, kept.id, asked, 0) == start_check(study, kept.id, asked, 0)
    gate.set()
    assert ended(study).result_id == check_jev(study, kept, seen=0).result_id
    assert (len(stored.list_checks(study, kept.id)), len(judge.received)) == (1, ITEMS)
    check_jev(study, kept, seen=1)
    assert (len(stored.list_checks(study, kept.id)), len(judge.received)) == (2, 2 * ITEMS)


def test_recorded_verdicts_are_one_check_unless_they_differ(owner):
    study, _ = calibrated_study(owner)
    frozen = draft_set(study, "jev").frozen
    kept, run = stored.keep_set(study, frozen), frozen.baseline
    for candidate in (run, run, replace(run, verdicts=run.verdicts[80:])):
        start_check(study, kept.id, candidate, 0)
        ended(study)
    assert [each.result for each in stored.list_checks(study, kept.id)] == ["pass", "fail"]


def test_a_check_that_stopped_asks_only_for_the_rest(live):
    study, kept, judge = live
    answer = judge.script
    judge.script = lambda request: (
        Reply(status=401) if kind_of(request["state"]["output"]) == "bad" else answer(request)
    )
    stopped = check_jev(study, kept)
    assert (stopped.state, stored.list_checks(study, kept.id)) == (RunState.STOPPED, [])
    judge.script, judge.received = answer, []
    check_jev(study, kept)
    assert 0 < len(judge.received) == ITEMS - stopped.done < ITEMS
    assert [each.result for each in stored.list_checks(study, kept.id)] == ["pass"]


@pytest.mark.parametrize("most_refused", [1, ITEMS])
def test_the_error_of_a_check_quotes_no_held_out_item(live, monkeypatch, most_refused):
    study, kept, judge = live
    monkeypatch.setattr("workbench.judges.runner.MAX_FAILURES_IN_A_ROW", 2)
    seal(study, 0.5)
    hidden, answer = held_out_ids(study), judge.script
    outputs = [item.output for item in stored.load_set(study, kept.id).items if item.id in hidden]

    def script(request):
        if (output := request["state"]["output"]) not in outputs[-most_refused:]:
            return answer(request)
        return Reply({"error": {"message": f"Cannot read {output}"}}, status=400)

    judge.script = script
    message = check_jev(study, kept).message
    assert "may quote a held-out item" in message
    assert "Cannot read" not in message
