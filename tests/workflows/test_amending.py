"""Uploading items again, with a column that was forgotten."""

import pytest

from tests.support.cards import label_everything, output_of, submission
from tests.support.databases import sqlite_alone
from tests.support.files import problems_of
from tests.support.importing import (
    ITEMS,
    LABELS,
    VERDICTS,
    all_that_shows,
    by_code,
    load,
    rows_of,
    undo,
)
from tests.support.studies import BETTER, join, make_study
from workbench.domain.imports import ImportCode, UnconfirmedError
from workbench.domain.run import Coverage
from workbench.judges.kinds import parse_judge
from workbench.workflows.contents import count_contents
from workbench.workflows.evidence import load_evidence
from workbench.workflows.judging.run import run_judge
from workbench.workflows.labelling import blind
from workbench.workflows.reporting import load_slice_names
from workbench.workflows.thresholds import held_out

WHOLE = "id,task,context,output\na,Hours?,At 9.,Nine.\nb,Hours?,At 9.,Nine.\nc,Cost?,Free.,Ten.\n"
JUDGE = {"name": "nine", "kind": "contains", "values": ["Nine"]}


@pytest.fixture
def study(owner):
    return make_study(owner)


def without(*columns):
    rows = [line.split(",") for line in WHOLE.splitlines()]
    kept = [place for place, column in enumerate(rows[0]) if column not in columns]
    return "".join(",".join(row[place] for place in kept) + "\n" for row in rows)


@pytest.mark.parametrize("forgotten", [["id"], ["context"], ["id", "context", "task"]])
def test_the_file_with_its_forgotten_columns_mends_the_items(owner, study, forgotten):
    right = make_study(owner, name="right")
    load(right, ITEMS, WHOLE)
    load(study, ITEMS, without(*forgotten))
    before = all_that_shows(study)
    outcome = load(study, ITEMS, WHOLE)
    assert (outcome.added.total(), outcome.amended) == (0, dict.fromkeys(forgotten, 3))
    assert rows_of(study, ITEMS) == rows_of(right, ITEMS)
    for again in (WHOLE, without(*forgotten)):
        assert load(study, ITEMS, again).unchanged[ITEMS] == 3
    undo(study, outcome)
    assert all_that_shows(study) == before


@sqlite_alone
def test_items_that_never_get_ids_still_gain_a_context(study):
    load(study, ITEMS, without("id", "context"))
    load(study, ITEMS, without("id"))
    assert [row["context"] for row in rows_of(study, ITEMS)] == ["At 9.", "At 9.", "Free."]
    assert load(study, ITEMS, WHOLE).amended == {"id": 3}


@sqlite_alone
def test_labels_follow_their_items_to_the_new_ids(study):
    load(study, ITEMS, without("id"))
    made_id = rows_of(study, ITEMS)[2]["id"]
    ana = join(study, "ana")
    blind.submit(ana, submission(blind.next_card(ana), "yes"))
    load(study, None, WHOLE.replace("output\n", "output,rater_bo\n").replace(".\n", ".,no\n"))
    label_everything(ana)
    load(study, LABELS, f"id,rater,label\n{made_id},cy,no\n")
    given = {(row["item_id"], row["annotator"]) for row in rows_of(study, LABELS)}
    assert given == {(item, who) for item in "abc" for who in ("ana", "bo")} | {("c", "cy")}


def test_an_open_card_keeps_its_sides_when_its_pair_gets_an_id(owner):
    study = make_study(owner, (BETTER,))
    rows = [f"A{n},B{n}" for n in range(8)]
    load(study, ITEMS, "\n".join(["output_a,output_b", *rows]))
    people = [join(study, f"person {n}") for n in range(8)]
    cards = list(map(blind.next_card, people))
    named = [f"p{n},{row}" for n, row in enumerate(rows)]
    load(study, ITEMS, "\n".join(["id,output_a,output_b", *named]))
    for person, card in zip(people, cards, strict=True):
        blind.submit(person, submission(card, "left"))
    stored = [row["label"].upper() + row["item_id"][1:] for row in rows_of(study, LABELS)]
    assert stored == list(map(output_of, cards))


@sqlite_alone
def test_the_same_text_from_another_system_is_another_item(study):
    load(study, ITEMS, "output,system\nYes.,old\n")
    assert load(study, ITEMS, "id,output,system\na,Yes.,new\n").added[ITEMS] == 1
    assert load(study, ITEMS, "id,output,system\nb,Yes.,old\n").amended == {"id": 1}


def test_a_file_of_ids_and_new_columns_needs_no_outputs(study):
    load(study, ITEMS, WHOLE)
    before, columns = all_that_shows(study), "id,system,group,lang\na,bot,g,pt\nc,bot,g,en\n"
    [problem] = problems_of(load, study, ITEMS, f"{columns}z,bot,g,en\n")
    assert 'row 4, column "id": No item has the id "z"' in problem
    outcome = load(study, ITEMS, columns)
    assert outcome.amended == {"system": 2, "group": 2, "lang": 2}
    assert [load_slice_names(study, name).iloc[2] for name in ("system", "lang")] == ["bot", "en"]
    assert load_evidence(study, None).items["cluster"].nunique() == 2
    undo(study, outcome)
    assert all_that_shows(study) == before


def test_labels_that_are_imported_as_items_are_questioned(study):
    load(study, ITEMS, WHOLE)
    with pytest.raises(UnconfirmedError) as asked:
        load(study, ITEMS, "id,rater,label\na,ana,yes\n")
    assert by_code(asked.value.consequences) == {ImportCode.ONLY_METADATA: 1}


def test_answers_given_without_the_new_text_are_asked_about_first(study):
    load(study, ITEMS, without("context"))
    ana = join(study, "ana")
    label_everything(ana)
    load(study, VERDICTS, "id,judge,label\na,elsewhere,yes\n")
    run_judge(study, parse_judge(JUDGE), Coverage())
    before, two = all_that_shows(study), "id,context\na,At 9.\nb,At 9.\n"
    with pytest.raises(UnconfirmedError) as asked:
        load(study, ITEMS, two)
    assert by_code(asked.value.consequences) == {
        ImportCode.LABELS_LACKED_IT: 2,
        ImportCode.VERDICTS_OUTDATED: 2,
    }
    assert all_that_shows(study) == before

    outcome = load(study, ITEMS, two, confirmed=True)
    assert count_contents(study) == {ITEMS: 3, LABELS: 3, VERDICTS: 2}
    assert load_evidence(study, None).edits.labels_lacking_text == 2
    cards = [blind.earlier_card(ana, steps) for steps in (1, 2, 3)]
    card = next(card for card in cards if len(card.sections) == 2)
    blind.submit(ana, submission(card, "no", question=0))
    assert load_evidence(study, None).edits.labels_lacking_text == 1
    run_judge(study, parse_judge(JUDGE), Coverage())
    assert undo(study, outcome) == {ImportCode.LABELS_SAW_IT: 1, ImportCode.VERDICTS_OUTDATED: 2}
    assert count_contents(study) == {ITEMS: 3, LABELS: 3, VERDICTS: 2}


def test_ids_that_split_a_held_out_part_stay_as_they_are(study):
    load(study, ITEMS, "output\n" + "".join(f"Text {n}\n" for n in range(40)))
    held_out.seal(study, 0.5)
    [problem] = problems_of(load, study, ITEMS, "id,output\na,Text 1\n")
    assert "Open it first" in problem
