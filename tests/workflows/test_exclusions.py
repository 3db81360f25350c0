from functools import partial

import pytest

from tests.support.cards import label_everything, output_of, submission
from tests.support.databases import sqlite_alone
from tests.support.importing import ITEMS, LABELS, VERDICTS, all_that_shows, by_code, load
from tests.support.studies import join, make_study
from workbench.domain.errors import AccessDeniedError, WorkbenchError
from workbench.domain.imports import Edits, ImportCode
from workbench.domain.run import Coverage
from workbench.domain.sample import SampleDesign
from workbench.formats.writing import to_bytes
from workbench.judges.kinds import parse_judge
from workbench.workflows.contents import count_contents
from workbench.workflows.evidence import load_evidence
from workbench.workflows.exclusions import (
    exclude_items,
    include_items,
    list_exclusions,
    plan_exclusion,
)
from workbench.workflows.exporting import export_table
from workbench.workflows.importing import import_file
from workbench.workflows.judging.run import run_judge
from workbench.workflows.labelling import blind, disputes
from workbench.workflows.regression.freezing import draft_set
from workbench.workflows.sampling import draw_sample, summarise_sample

JUDGE = {"name": "letter", "kind": "contains", "values": ["a"]}


@pytest.fixture
def study(owner):
    access = make_study(owner)
    load(access, ITEMS, "id,output\na,a\nb,b\nc,c\nd,d\n")
    return access


def test_an_excluded_item_leaves_queues_runs_and_figures_until_it_is_included(study):
    load(study, LABELS, "id,rater,label\na,bo,yes\na,cy,no\nb,bo,yes\n")
    before = all_that_shows(study)
    assert by_code(plan_exclusion(study, ["a", "b"])) == {ImportCode.LABELS_LEFT_OUT: 3}
    assert [exclude_items(study, ["a", "b"], "Spam") for _ in range(2)] == [2, 0]
    evidence = load_evidence(study, None)
    assert (list(evidence.items["external_id"]), evidence.outside_sample) == (["c", "d"], 0)
    assert (evidence.edits, disputes.next_card(study)) == (Edits(excluded=2), None)
    assert include_items(study, ["a", "b", "c"]) == 2
    assert all_that_shows(study) == before

    exclude_items(study, ["b"])
    assert sorted(label_everything(join(study, "ana"))) == ["c", "d"]
    assert run_judge(study, parse_judge(JUDGE), Coverage())[1].total == 3
    assert [item.id for item in draft_set(study, "letter").frozen.items] == ["a", "c", "d"]


@sqlite_alone
def test_a_card_that_is_open_can_still_be_answered_but_is_not_shown_again(study):
    ana = join(study, "ana")
    card = blind.next_card(ana)
    exclude_items(study, [output_of(card)])
    assert output_of(blind.next_card(ana)) != output_of(card)
    blind.submit(ana, submission(card, "yes"))
    assert (count_contents(study)[LABELS], len(load_evidence(study, None).labels)) == (1, 0)


@sqlite_alone
def test_excluding_after_verdicts_is_announced_and_recorded(study):
    load(study, VERDICTS, "id,judge,label\na,gpt,yes\n")
    assert by_code(plan_exclusion(study, ["a", "b"])) == {ImportCode.EXCLUDED_AFTER_VERDICTS: 1}
    exclude_items(study, ["a", "b"])
    assert load_evidence(study, None).edits == Edits(excluded=2, excluded_after_verdicts=1)


def test_an_item_that_the_draw_could_not_reach_comes_back_to_the_pool(study):
    exclude_items(study, ["a"])
    draw_sample(study, SampleDesign(3, 0))
    exclude_items(study, ["b"])
    include_items(study, ["a", "b"])
    assert list(load_evidence(study, None).items["external_id"]) == ["b", "c", "d"]
    assert summarise_sample(study).pool == 4


@sqlite_alone
def test_an_export_carries_the_exclusions_to_a_new_study(owner, study):
    load(study, LABELS, "id,rater,label\na,bo,yes\n")
    exclude_items(study, ["a"], "Spam")
    copy = make_study(owner, name="copy")
    for holds in (ITEMS, LABELS):
        content = to_bytes(partial(export_table, study, holds, "x.csv"))
        import_file(copy, holds, content, "x.csv")
        assert import_file(study, holds, content, "x.csv").id is None
    assert [exclusion[:2] for exclusion in list_exclusions(copy)] == [("a", "Spam")]
    assert count_contents(copy) == count_contents(study)


def test_one_unknown_id_excludes_nothing_and_an_annotator_cannot_exclude(study):
    with pytest.raises(WorkbenchError, match='no item "z"'):
        exclude_items(study, ["a", "z"])
    with pytest.raises(AccessDeniedError):
        exclude_items(join(study, "ana"), ["a"])
    assert list_exclusions(study) == []
