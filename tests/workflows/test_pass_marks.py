"""Another pass mark asks the same question: labels stay, and no verdict changes its meaning."""

from dataclasses import replace
from functools import partial

import pytest

from tests.support.databases import sqlite_alone
from tests.support.studies import (
    GROUNDED,
    HELPFUL,
    TONE,
    add_labels,
    add_verdicts,
    import_items,
    make_study,
)
from workbench.domain.distribution import weighed
from workbench.domain.errors import WorkbenchError
from workbench.domain.item import Item
from workbench.domain.label import Label
from workbench.domain.policy import Limits
from workbench.domain.revision import Restated, RevisionKind
from workbench.domain.run import Coverage
from workbench.domain.verdict import Verdict
from workbench.formats.writing import to_bytes
from workbench.judges.kinds import parse_judge
from workbench.store import runs
from workbench.workflows import rubric
from workbench.workflows.evidence import load_evidence, load_judged
from workbench.workflows.exporting import export_table
from workbench.workflows.importing import RowKind, import_file
from workbench.workflows.judging.run import run_judge
from workbench.workflows.thresholds import choose, load_analysis, save_policy, saved_policies

FROM_THREE = replace(HELPFUL, passing=("3", "4", "5"))
FROM_FIVE = replace(HELPFUL, passing=("5",))
SHARES = {"2": 0.1, "3": 0.4, "4": 0.3, "5": 0.2}


@pytest.fixture
def study(owner):
    outputs = [Item("i", output="red", reference="red")]
    access = make_study(owner, [GROUNDED, HELPFUL, TONE], outputs)
    add_labels(access, [Label("i", "helpful", "ana", "3"), Label("i", "grounded", "ana", "yes")])
    return access


def move(study, criterion):
    [revision] = rubric.revise_criteria(study, [criterion], same_meaning=False)
    return revision


def answer(study, judge, *fields, criterion="helpful"):
    row = load_judged(study, criterion, judge).items.iloc[0].dropna()
    return tuple(map(row.get, fields))


def verdicts_file(study):
    return to_bytes(partial(export_table, study, RowKind.VERDICTS, "verdicts.jsonl"))


@sqlite_alone
def test_labels_stay_and_each_probability_is_worked_out_anew_or_set_aside(study):
    said = partial(Verdict, "i", "helpful")
    add_verdicts(study, "full", [said(**weighed(HELPFUL, SHARES))])
    add_verdicts(study, "level", [said(level=3.5, probability=0.5)])
    add_verdicts(
        study, "odd", [said(label="3", probability=0.9, details={"probabilities": SHARES})]
    )
    add_verdicts(study, "bare", [said(probability=0.5)])
    add_verdicts(study, "score", [said(score=7)])
    as_given = verdicts_file(study)
    assert not load_evidence(study, "helpful").items["human_passed"].item()

    preview = rubric.preview_revision(study, FROM_THREE, same_meaning=False)
    assert verdicts_file(study) == as_given
    assert move(study, FROM_THREE) == preview
    assert (preview.kind, preview.criterion.version) == (RevisionKind.PASS_MARK, 1)
    assert preview.judges == {
        Restated.NEW_PROBABILITY: ["full"],
        Restated.NO_PROBABILITY: ["level", "odd"],
        Restated.SET_ASIDE: ["bare"],
    }
    assert load_evidence(study, "helpful").items["human_passed"].item()
    assert answer(study, "full", "pass_value") == (pytest.approx(0.9),)
    assert answer(study, "level", "probability", "pass_value") == (None, 3.5)
    assert answer(study, "odd", "probability", "judge_passed") == (None, True)
    assert answer(study, "bare", "status", "pass_value") == ("skipped", None)
    assert answer(study, "score", "pass_value") == (7,)

    move(study, replace(HELPFUL, passing=()))
    move(study, FROM_FIVE)
    assert answer(study, "full", "probability") == (pytest.approx(0.2),)
    assert answer(study, "level", "probability") == (None,)
    assert set(move(study, HELPFUL).judges) == {Restated.AS_GIVEN}
    assert verdicts_file(study) == as_given


def test_a_file_of_verdicts_from_before_the_change_is_known_by_its_old_rows(study):
    said = b"id,criterion,judge,label,probability\ni,tone,jev,curt,0.8"
    import_file(study, RowKind.VERDICTS, said, "verdicts.csv")
    move(study, replace(TONE, passing=("polite",)))
    import_items(study, [Item("later", output="blue")])
    longer = import_file(study, RowKind.VERDICTS, said + b"\nlater,tone,jev,curt,0.9", "v.csv")
    assert (longer.added.total(), longer.unchanged.total()) == (1, 1)
    assert load_judged(study, "tone", "jev").items["pass_value"].tolist() == [0, 0]


@sqlite_alone
def test_what_was_worked_out_from_the_pass_mark_is_set_aside(study):
    add_verdicts(study, "model", [Verdict("i", "grounded", probability=0.8)])
    for settings in (
        {"name": "check", "kind": "exact"},
        {"name": "overlap", "kind": "rouge_l"},
        {"name": "mix", "kind": "blend", "preset": "rouge_l", "judge": "model"},
    ):
        run_judge(study, parse_judge(settings | {"criteria": ["grounded"]}), Coverage())
    flipped = move(study, replace(GROUNDED, passing=("no",)))
    assert flipped.judges == {Restated.SET_ASIDE: ["check", "mix"]}
    pass_value = partial(answer, study, criterion="grounded")
    assert pass_value("model", "probability", "pass_value") == (0.8, 0.2)
    assert pass_value("overlap", "pass_value") == (1,)
    move(study, GROUNDED)
    assert pass_value("check", "judge_label") == ("yes",)


@sqlite_alone
def test_a_policy_is_stale_for_as_long_as_the_pass_mark_is_another(study):
    add_verdicts(study, "jev", [Verdict("i", "helpful", level=3.5)])
    save_policy(study, choose(load_analysis(study, "helpful", "jev", Limits()), 3.5, None).policy)
    move(study, FROM_THREE)
    assert saved_policies(study)[0].stale
    move(study, HELPFUL)
    assert not saved_policies(study)[0].stale


def test_the_pass_mark_waits_for_a_judge_that_is_running(study):
    judge = add_verdicts(study, "jev", [], definition={"kind": "system_one"})
    with study.write() as (session, _, _):
        runs.add_run(session, judge.id, Coverage())
    with pytest.raises(WorkbenchError, match="is running"):
        move(study, FROM_THREE)
    assert HELPFUL in rubric.current_rubric(study)
