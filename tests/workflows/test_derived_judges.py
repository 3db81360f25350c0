"""The path that every derived judge takes through runs and triage."""

import csv
import json
from statistics import fmean
from typing import Any

import pytest

import workbench
from tests.support.calibrated import belief, labelled_study, outputs, save_thresholds, verdicts_on
from tests.support.judge_server import JudgeServer, system_one
from tests.support.judging import SYSTEM_ONE
from tests.support.studies import HELPFUL, add_verdicts, import_items
from workbench.domain.derived import JudgeInput, inputs_in, is_derived
from workbench.domain.errors import WorkbenchError
from workbench.domain.item import Item
from workbench.domain.run import Coverage
from workbench.judges.derived import DerivedJudge
from workbench.judges.kinds import KINDS, parse_judge
from workbench.workflows.judging.run import run_judge
from workbench.workflows.rubric import add_criteria
from workbench.workflows.studies import configure
from workbench.workflows.thresholds import held_out
from workbench.workflows.triage.deciding import triager_for

BLEND = {"name": "mix", "kind": "blend", "preset": "rouge_l", "judge": "jev"}
PANEL = {"name": "panel", "kind": "blend", "weights": {"uma": 1, "outra": 1}}
ITEMS = 32
NEW = outputs(1, 1, 1)


@pytest.fixture
def judge_server():
    with JudgeServer(system_one(belief)) as judge_server:
        yield judge_server


@pytest.fixture
def study(sqlite_owner):
    study, _ = labelled_study(sqlite_owner, size=ITEMS)
    add_criteria(study, [HELPFUL])
    return study


def run(study, settings):
    return run_judge(study, parse_judge(settings), Coverage())[0]


def triage_verdicts(study, judge):
    return triager_for(study, judge).ask(NEW, None, lambda *_: None)


@pytest.mark.parametrize("named", [None, ["grounded", "helpful"]])
def test_it_triages_on_fewer_criteria_than_its_input_and_pays_for_no_others(
    study, judge_server, named
):
    run(study, SYSTEM_ONE | {"base_url": judge_server.url, "criteria": named})
    run(study, BLEND | {"criteria": ["grounded"]})
    save_thresholds(study, "mix")
    judge_server.received.clear()
    scores = {(v.item_id, v.criterion): v.score for v in triage_verdicts(study, "mix")}
    assert scores == {("i0", "grounded"): 0.95, ("i1", "grounded"): 0.5, ("i2", "grounded"): 0.05}
    assert [list(request.body["questions"]) for request in judge_server.received] == [
        ["grounded"]
    ] * 3


def test_it_does_not_triage_once_an_input_is_another_version(sqlite_owner, judge_server):
    study, _ = labelled_study(sqlite_owner, size=ITEMS)
    import_items(study, [Item("tiered", output="good", metadata={"tier": "gold"})])
    source = run(study, SYSTEM_ONE | {"base_url": judge_server.url})
    run(study, BLEND)
    save_thresholds(study, "mix")
    configure(study, shown_metadata=["tier"])
    judge_server.received.clear()
    with pytest.raises(WorkbenchError, match=source.reference):
        triage_verdicts(study, "mix")
    assert judge_server.received == []


class Centred(DerivedJudge):
    """A kind that reads another criterion, and learns from the study."""

    inputs: list[Any]
    centre: float | None = None
    learnt_from: int | None = None

    def pinned(self, references):
        [(judge, criterion)] = inputs_in(self.definition())
        return self.model_copy(
            update={"inputs": [{"judge": references[judge], "criterion": criterion}]}
        )

    def prepared(self, study):
        seen = set(study.sample("grounded")["external_id"])
        [said] = study.input_verdicts(self).values()
        centre = fmean(verdict.level for verdict in said if verdict.item_id in seen)
        return self.model_copy(update={"centre": centre, "learnt_from": len(seen)})

    def combine(self, case):
        return {"score": self.said_on(case)[0].level - self.centre}

    def recipe(self):
        return "It centres a level."


def test_a_new_kind_needs_only_its_class_and_a_name(study, judge_server, monkeypatch):
    monkeypatch.setitem(KINDS, "centred", Centred)
    source = run(study, SYSTEM_ONE | {"base_url": judge_server.url, "criteria": ["helpful"]})
    settings = {"name": "centred", "kind": "centred", "criteria": ["grounded"]}
    settings["inputs"] = [{"judge": "jev", "criterion": "helpful"}]
    first = run(study, settings)
    assert (is_derived(first), is_derived(source)) == (True, False)
    assert inputs_in(first.definition) == [JudgeInput(source.reference, "helpful")]

    held_out.seal(study, 0.5)
    second = run(study, settings)
    assert second.version != first.version
    assert second.definition["learnt_from"] < first.definition["learnt_from"] == ITEMS

    save_thresholds(study, "centred", 1, -1)
    levels = [v.score + second.definition["centre"] for v in triage_verdicts(study, "centred")]
    assert sorted(levels) == pytest.approx([1.2, 3, 4.8])


@pytest.fixture
def panel(sqlite_owner):
    """A policy on a blend of two judges that were recorded elsewhere. Returns the study's items."""
    study, items = labelled_study(sqlite_owner)
    for name in ("uma", "outra"):
        add_verdicts(study, name, verdicts_on(items))
    run(study, PANEL)
    save_thresholds(study, "panel")
    return items


def recorded(path, items, **versions):
    rows = [
        f"{verdict.item_id},{name},{version},{verdict.probability}"
        for name, version in versions.items()
        for verdict in verdicts_on(items)
    ]
    path.write_text("\n".join(["item_id,judge,judge_version,probability", *rows]))


def decided(cli, tmp_path, judge, expect=0):
    (tmp_path / "new.csv").write_text("id,output\ni0,good\ni1,unsure\ni2,bad\ni3,good\n")
    files = "--verdicts", "said.csv", "--out", "out.csv"
    result = cli("triage", "study", "new.csv", "--judge", judge, *files, expect=expect)
    if expect:
        return result.stderr
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        return [row["decision"] for row in csv.DictReader(file)]


def test_it_triages_from_the_recorded_verdicts_of_its_inputs(panel, cli, tmp_path):
    recorded(tmp_path / "said.csv", NEW, uma="v1", outra="")
    assert decided(cli, tmp_path, "panel") == ["accept", "review", "reject", "review"]
    recorded(tmp_path / "said.csv", NEW, uma="v1")
    assert "outra@v1" in decided(cli, tmp_path, "panel", expect=2)
    recorded(tmp_path / "said.csv", NEW, uma="v1", outra="v2")
    assert 'v1 of "outra"' in decided(cli, tmp_path, "panel", expect=2)


def test_it_is_checked_from_the_recorded_verdicts_of_its_inputs(panel, cli, tmp_path):
    cli("freeze", "study", "--judge", "panel", "--out", "set.jsonl")

    def checked(items, **versions):
        recorded(tmp_path / "said.csv", items, **versions)
        return workbench.check(tmp_path / "set.jsonl", verdicts=tmp_path / "said.csv").details

    same = checked(panel, uma="v1", outra="")
    assert (same["result"], same["changed"], same["differences"]) == ("pass", [], [])
    assert "outra@v2" in checked(panel, uma="v1", outra="v2")["differences"][0]
    assert len(checked(panel[:100], uma="v1", outra="v1")["changed"]) == 60


def test_inputs_that_a_file_lacks_are_run_but_by_a_check_only_on_request(
    sqlite_owner, judge_server, cli, tmp_path
):
    study, items = labelled_study(sqlite_owner, size=ITEMS)
    add_verdicts(study, "uma", verdicts_on(items))
    run(study, SYSTEM_ONE | {"name": "outra", "base_url": judge_server.url})
    run(study, PANEL)
    save_thresholds(study, "panel")
    recorded(tmp_path / "said.csv", NEW, uma="v1")
    assert decided(cli, tmp_path, "panel") == ["accept", "review", "reject", "review"]

    cli("freeze", "study", "--judge", "panel", "--out", "set.jsonl")
    recorded(tmp_path / "said.csv", items, uma="v1")
    (tmp_path / "panel.json").write_text(json.dumps(PANEL))
    judge_server.received.clear()
    check = "check", "set.jsonl", "--verdicts", "said.csv"
    assert "outra@" in cli(*check, expect=2).stderr and judge_server.received == []
    cli(*check, "--judge-file", "panel.json")
    assert len(judge_server.received) == len(items)
