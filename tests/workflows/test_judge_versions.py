"""Which version a name means, and when two versions are the same judge on a criterion."""

import csv
import json
from collections import Counter
from dataclasses import replace

import pytest
from sqlalchemy import delete

import workbench
from tests.support.calibrated import belief, labelled_study, outputs, save_thresholds
from tests.support.judge_server import JudgeServer, completion, system_one
from tests.support.judging import CHAT, SYSTEM_ONE
from tests.support.studies import HELPFUL, add_labels
from workbench.domain.errors import WorkbenchError
from workbench.domain.label import Label
from workbench.domain.policy import Limits
from workbench.domain.run import Coverage
from workbench.judges.kinds import parse_judge
from workbench.store.tables.judge_criteria import JudgeCriterionRow
from workbench.workflows.evidence import judge_names, judges_of_study, load_judged
from workbench.workflows.judging.overview import judge_summaries
from workbench.workflows.judging.run import run_judge
from workbench.workflows.judging.trial import forecast
from workbench.workflows.regression import stored
from workbench.workflows.regression.freezing import draft_set
from workbench.workflows.reporting import load_report
from workbench.workflows.rubric import add_criteria, revise_criteria
from workbench.workflows.thresholds import load_analysis, saved_policies
from workbench.workflows.triage.deciding import triager_for

ITEMS, ENOUGH_TO_CERTIFY = 32, 160
NEW = outputs(1, 1, 1)


@pytest.fixture
def judge_server():
    with JudgeServer(system_one(belief, cost=0.001)) as server:
        yield server


@pytest.fixture
def jev(judge_server):
    return SYSTEM_ONE | {"base_url": judge_server.url}


@pytest.fixture
def study(sqlite_owner, judge_server, jev):
    return with_a_policy(sqlite_owner, judge_server, jev)


def with_a_policy(owner, judge_server, settings, size=ITEMS):
    """The policy is on "grounded", and "helpful" is added after it."""
    study, _ = labelled_study(owner, size=size)
    run(study, settings)
    save_thresholds(study)
    add_criteria(study, [HELPFUL])
    judge_server.received.clear()
    return study


def run(study, settings, **changes):
    return run_judge(study, parse_judge(settings | changes), Coverage())[0]


def questions(judge_server):
    return Counter(name for each in judge_server.received for name in each.body["questions"])


def stale(study):
    return [bool(saved.stale) for saved in saved_policies(study)]


def tried(study):
    in_report = load_report(study, criterion="grounded").criteria[0].judges["jev"].versions_tried
    assert load_analysis(study, "grounded", "jev", Limits()).history.versions_tried == in_report
    return in_report


def zones(study, judge="jev"):
    triager = triager_for(study, judge)
    outcomes = triager.outcomes(NEW, triager.ask(NEW, None, lambda *_: None))
    return [{name: outcome.zone for name, outcome in each.items()} for each in outcomes]


DECIDED = [{"grounded": zone} for zone in ("accept", "review", "reject")]


@pytest.mark.parametrize("named", [["helpful"], None])
def test_a_second_criterion_costs_only_itself_and_the_policy_stands(
    owner, judge_server, jev, named
):
    study = with_a_policy(owner, judge_server, jev, ENOUGH_TO_CERTIFY)
    [first] = judges_of_study(study)
    ahead = forecast(study, parse_judge(jev | {"criteria": named}), Coverage())
    assert (ahead.verdicts, ahead.continues_on) == (ENOUGH_TO_CERTIFY, ("grounded",))

    second = run(study, jev, criteria=named)
    assert second.version != first.version
    assert run(study, jev, criteria=["grounded"]) == second
    assert questions(judge_server) == {"helpful": ENOUGH_TO_CERTIFY}
    assert (stale(study), tried(study)) == ([False], 1)
    assert zones(study) == zones(study, first.reference) == DECIDED
    assert judge_summaries(study)[0].usage.cost_per_1000_items == pytest.approx(2)


def test_the_commands_triage_freeze_and_check_on_both_criteria(study, jev, cli, tmp_path):
    [first] = judges_of_study(study)
    cli("freeze", "study", "--judge", "jev", "--out", "before.jsonl")
    (tmp_path / "helpful.json").write_text(json.dumps(jev | {"criteria": ["helpful"]}))
    cli("run", "study", "--judge-file", "helpful.json")

    (tmp_path / "new.csv").write_text("id,output\na,good\nb,bad\n")
    (tmp_path / "said.csv").write_text(
        "item_id,criterion,judge_version,probability\n"
        f"a,grounded,{first.version},0.95\nb,grounded,{first.version},0.05\n"
    )
    for source in ([], ["--judge-file", "helpful.json"], ["--verdicts", "said.csv"]):
        cli("triage", "study", "new.csv", "--judge", "jev", "--out", "out.csv", *source)
        with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
            assert [row["decision"] for row in csv.DictReader(file)] == ["accept", "reject"]

    add_labels(study, [Label("i0", "helpful", "first", "5")])
    save_thresholds(study, criterion="helpful")
    assert [set(each) for each in zones(study)] == [{"grounded", "helpful"}] * 3
    cli("freeze", "study", "--judge", "jev", "--out", "after.jsonl")
    assert workbench.load_policy(tmp_path / "before.jsonl").judge_version == first.version
    found = workbench.check(tmp_path / "after.jsonl", judge_file=tmp_path / "helpful.json")
    assert (found.details["changed"], found.details["differences"]) == ([], [])


@pytest.mark.parametrize("same_meaning", [False, True])
def test_rewording_one_criterion_leaves_the_other_alone(study, judge_server, jev, same_meaning):
    run(study, jev)
    stored.keep_set(study, draft_set(study, "jev").frozen)
    revise_criteria(study, [replace(HELPFUL, question="Useful?")], same_meaning=same_meaning)
    assert zones(study) == DECIDED
    judge_server.received.clear()
    run(study, jev)
    assert questions(judge_server) == {"helpful": ITEMS}
    assert (stale(study), tried(study), zones(study)) == ([False], 1, DECIDED)
    assert stored.stale_notes(study, stored.list_sets(study)[0].id) == []


def test_a_version_stored_with_no_record_of_its_criteria_is_continued(study, judge_server, jev):
    with study.write() as (session, _, _):
        session.exec(delete(JudgeCriterionRow))
    assert zones(study) == DECIDED
    judge_server.received.clear()
    run(study, jev)
    assert (questions(judge_server), stale(study)) == ({"helpful": ITEMS}, [False])


def test_another_model_replaces_the_judge_only_on_the_criteria_that_it_answers(study, jev):
    [first] = judges_of_study(study)
    run(study, jev, model="other", criteria=["helpful"])
    assert load_judged(study, "grounded", "jev").judge == first
    assert (stale(study), tried(study), zones(study)) == ([False], 1, DECIDED)

    replacement = run(study, jev, model="third", criteria=["grounded"])
    run(study, jev, criteria=["helpful"])
    assert load_judged(study, "grounded", "jev").judge == replacement
    assert (stale(study), tried(study)) == ([True], 2)
    with pytest.raises(WorkbenchError, match="No policy"):
        triager_for(study, "jev")


def test_a_copy_that_gives_no_usable_verdict_replaces_nothing(study, judge_server, jev):
    [working], script = judges_of_study(study), judge_server.script
    judge_server.script = lambda _: {"answers": {}}
    broken = run(study, jev, model="broken")
    judge_server.script = script
    assert load_judged(study, "grounded", "jev").judge == working
    assert judge_names(judges_of_study(study)) == {"jev": working, "jev@2": broken}
    assert draft_set(study, "jev").frozen.baseline.version == working.version
    assert (stale(study), tried(study), zones(study)) == ([False], 1, DECIDED)
    blend = run(study, {"name": "mix", "kind": "blend", "preset": "rouge_l", "judge": "jev"})
    assert blend.definition["judge"] == working.reference


def test_a_blend_stands_when_it_and_its_input_take_on_a_criterion(study, jev):
    blend = {"name": "mix", "kind": "blend", "preset": "rouge_l", "judge": "jev"}
    first = run(study, blend)
    save_thresholds(study, "mix")
    run(study, jev)
    assert run(study, blend).version != first.version
    assert (stale(study), zones(study, "mix")) == ([False, False], DECIDED)


def test_a_judge_that_answers_its_criteria_together_is_another_judge(sqlite_owner, judge_server):
    judge_server.script = lambda _: completion({"verdict": "yes"})
    together = CHAT | {"base_url": judge_server.url, "together": True}
    study, _ = labelled_study(sqlite_owner, size=ITEMS)
    run(study, together)
    add_criteria(study, [HELPFUL])
    ahead = forecast(study, parse_judge(together), Coverage())
    assert (ahead.verdicts, ahead.continues_on) == (2 * ITEMS, ())
