from datetime import UTC, datetime, timedelta

import pytest

from tests.support.databases import sqlite_alone
from tests.support.files import problems_of
from tests.support.importing import ITEMS, LABELS, VERDICTS, left_out, load
from tests.support.studies import GROUNDED, add_verdicts, join, make_study, numbered_items, row_ids
from workbench.domain.errors import AccessDeniedError, WorkbenchError
from workbench.domain.imports import ImportCode, ImportNote
from workbench.domain.item import Item
from workbench.domain.label import LabelStatus
from workbench.domain.verdict import Verdict
from workbench.presentation.imports import import_lines
from workbench.store import criteria, items, labels, verdicts
from workbench.workflows.contents import count_contents
from workbench.workflows.importing import Choices, import_file


@pytest.fixture
def study(owner):
    return make_study(owner, study_items=numbered_items(3))


def current(access):
    """Each current label, by annotator."""
    with access.read() as (session, study, _):
        [key] = criteria.current_criteria(session, study.id)
        frame = labels.label_frame(session, key).fillna({"label": "skipped"})
        return dict(zip(frame["annotator"], frame["label"], strict=True))


def edit_in_the_app(access, label, status=LabelStatus.ANSWERED):
    with access.write() as (session, study, _):
        [key] = criteria.current_criteria(session, study.id)
        row = labels.NewLabel(
            item_id=row_ids(session, study.id)["i0"],
            criterion_id=key,
            annotator="Ana",
            status=status,
            label=label,
            note="",
            final=False,
            blind=True,
            source="annotator",
            submission=f"edit-{label}",
            labelled_at=datetime.now(UTC),
        )
        labels.add_labels(session, [row])


def test_one_sheet_brings_everything_and_a_second_time_nothing(owner):
    access = make_study(owner)
    sheet = "output,rater_ana,rater_bo,final,jev_prob,lang\nSim,yes,no,no,0.9,pt\nSim,no,,,0.2,pt\n"
    assert (
        import_lines(load(access, None, sheet))[0] == "Imported 2 items, 4 labels and 2 verdicts."
    )
    assert import_lines(load(access, None, sheet))[0] == (
        "Nothing new was imported. The study already had 2 items, 4 labels and 2 verdicts."
    )
    with access.read() as (session, study, _):
        assert items.metadata_columns(session, study.id) == ["lang"]


def test_a_problem_in_the_last_row_stores_nothing(owner):
    access = make_study(owner)
    rows = "".join(f"Text {n},yes,0.5\n" for n in range(1_500))
    sheet = f"output,rater_ana,jev_prob\n{rows}Last,maybe,93\n"
    assert len(problems_of(load, access, None, sheet, hand_picked=True)) == 2
    assert count_contents(access).total() == 0
    assert not access.study().hand_picked
    with access.read() as (session, study, _):
        assert verdicts.all_judges(session, study.id) == []


@sqlite_alone
def test_what_a_stored_item_holds_is_never_changed(study):
    [problem] = problems_of(load, study, ITEMS, "id,output\nnew,Text\ni1,Changed\n")
    assert 'row 3, column "output": The study already has an item with this id' in problem
    load(study, ITEMS, "id,output,topic\ni1,Answer 1.,first\n")
    outcome = load(study, ITEMS, "id,output,topic\nnew,Text,a\ni1,Answer 1.,b\n", hand_picked=True)
    assert (outcome.added[ITEMS], outcome.unchanged[ITEMS]) == (1, 1)
    assert outcome.notes == [
        ImportNote(ImportCode.METADATA_KEPT, 1),
        ImportNote(ImportCode.HAND_PICKED, 1),
    ]
    assert study.study().hand_picked


def test_text_that_a_database_dislikes_is_stored_and_recognised(owner):
    access = make_study(owner)
    content = rb'{"id": "a", "output": "nul \u0000 half \ud83d", "size": NaN, "big": 1e999}'
    assert import_file(access, ITEMS, content, "items.jsonl").added[ITEMS] == 1
    assert import_file(access, ITEMS, content, "items.jsonl").unchanged[ITEMS] == 1
    with access.read() as (session, study, _):
        assert items.find_items(session, study.id, "a") == {"a": Item("a", output="nul \0 half ?")}


@sqlite_alone
def test_a_newer_file_corrects_an_older_one_which_then_cannot_undo_it(study):
    for label in ("yes", "no"):
        load(study, LABELS, f"id,rater,label\ni0,Ana,{label}\n")
    outcome = load(study, LABELS, "id,rater,label\ni0,ANA,yes\n")
    assert current(study) == {"Ana": "no"}
    assert left_out(outcome.left_out) == {"label_outdated": 1}


@pytest.mark.parametrize("when", ["", "2020-01-01"])
@sqlite_alone
def test_a_file_never_overrides_a_later_edit_in_the_app(study, when):
    edit_in_the_app(study, "no")
    load(study, LABELS, f"id,rater,label,labelled_at\ni0,ana,yes,{when}\n")
    assert current(study) == {"Ana": "no"}


def test_a_date_in_the_future_wins_once_and_not_for_ever(study):
    edit_in_the_app(study, "no")
    text = f"id,rater,label,labelled_at\ni0,ana,yes,{datetime.now(UTC) + timedelta(days=9)}\n"
    load(study, LABELS, text)
    assert current(study) == {"Ana": "yes"}
    edit_in_the_app(study, None, LabelStatus.WITHDRAWN)
    load(study, LABELS, text)
    assert current(study) == {}


def test_an_empty_label_is_missing_and_erases_nothing(study):
    load(study, LABELS, "id,rater,label\ni0,ana,yes\n")
    load(study, LABELS, "id,rater,label,note\ni0,ana,,\ni0,bo,,\ni0,cy,,Cannot tell\n")
    assert current(study) == {"ana": "yes", "cy": "skipped"}


@sqlite_alone
def test_imported_labels_are_not_known_to_be_blind_and_final_ones_need_no_name(study):
    join(study, "Ana")
    load(study, LABELS, "id,rater,label,blind\ni0,ana,yes,\ni1,ana,yes,true\n")
    assert "--final" in problems_of(load, study, LABELS, "id,label\ni0,no\n")[0]
    load(study, LABELS, "id,label\ni0,no\n", final=True)
    with study.read() as (session, found, _):
        rows = labels.label_history(session, criteria.all_criteria(session, found.id))
        assert [(row.annotator, row.blind, row.final, row.source) for row in rows] == [
            ("Ana", None, False, "import"),
            ("Ana", True, False, "import"),
            ("", None, True, "import"),
        ]


def test_labels_stay_with_the_version_of_the_criterion_that_they_answered(study):
    with study.write() as (session, found, _):
        criteria.add_version(session, found.id, GROUNDED)
    header = "id,rater,label,criterion_version\n"
    load(study, LABELS, f"{header}i0,ana,yes,1\ni0,bo,no,\n")
    assert current(study) == {"bo": "no"}
    assert "no version 3" in problems_of(load, study, LABELS, f"{header}i0,cy,no,3\n")[0]


@sqlite_alone
def test_other_answers_under_one_judge_s_version_are_refused_with_how_to_name_a_new_one(study):
    load(study, VERDICTS, "id,judge,label\ni0,gpt,yes\n")
    assert load(study, VERDICTS, "id,judge,label\ni0,gpt,yes\ni1,gpt,no\n").added[VERDICTS] == 1
    changed = "id,judge,label\ni0,gpt,no\n"
    [problem] = problems_of(load, study, VERDICTS, changed)
    assert 'row 2, column "label": "gpt@imported" already has another answer' in problem
    assert "judge_version" in problem
    load(study, VERDICTS, changed, Choices(constants={"judge_version": "2"}))
    with study.read() as (session, found, _):
        known = [judge.reference for judge in verdicts.all_judges(session, found.id)]
    assert known == ["gpt@imported", "gpt@2"]


def test_a_live_judge_s_version_takes_no_verdicts_from_a_file(study):
    add_verdicts(study, "jev", [Verdict("i0", "grounded", label="yes")], "abc", {"kind": "chat"})
    header = "id,judge,judge_version,label\n"
    assert load(study, VERDICTS, f"{header}i0,jev,abc,yes\n").unchanged[VERDICTS] == 1
    assert (
        "is run by this study" in problems_of(load, study, VERDICTS, f"{header}i1,jev,abc,no\n")[0]
    )


def test_items_that_a_judge_s_file_lacks_are_reported(study):
    outcome = load(study, VERDICTS, "id,judge,label\ni0,gpt,yes\ni1,gpt,\n")
    assert import_lines(outcome)[1:3] == [
        '"gpt" has no verdict on 1 item of the study, such as "i2".',
        "Kept as missing, because the judge gave no answer: 1 verdict.",
    ]


def test_a_long_import_says_how_far_it_is(sqlite_owner):
    said, content = [], "\n".join(["output", *map(str, range(11_000))]).encode()
    import_file(make_study(sqlite_owner), ITEMS, content, "long.csv", on_progress=said.append)
    assert said == ["Importing items: 5,000 rows read…", "Importing items: 10,000 rows read…"]


def test_what_must_come_first_is_named(sqlite_owner):
    text = "id,rater,label\ni0,ana,yes\n"
    with pytest.raises(WorkbenchError, match="no criteria yet"):
        load(make_study(sqlite_owner, (), name="bare"), LABELS, text)
    access = make_study(sqlite_owner)
    assert "no items yet" in problems_of(load, access, LABELS, text)[0]
    with pytest.raises(WorkbenchError, match="no rows to import"):
        load(access, ITEMS, "id,output\n")


def test_an_annotator_cannot_import(study):
    with pytest.raises(AccessDeniedError):
        load(join(study, "Ana"), ITEMS, "output\nText\n")
