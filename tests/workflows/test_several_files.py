"""Several files at once, files that come again, and what a study remembers of them."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.databases import sqlite_alone
from tests.support.files import json_lines, problems_of
from tests.support.importing import (
    ITEMS,
    LABELS,
    VERDICTS,
    all_that_shows,
    by_code,
    left_out,
    load,
    rows_of,
    undo,
)
from tests.support.studies import BETTER, make_study
from workbench.domain.imports import ImportCode, UnconfirmedError
from workbench.workflows.contents import count_contents
from workbench.workflows.importing import Choices, import_file, import_files, read_incoming

OUTPUTS = "id,output\na,One\nb,Two\n"
ANA = "id,rater,label\na,Ana,yes\n"
JUDGED = "id,judge,label\na,j,yes\n"


def incoming(access, text, name="file.csv", holds=None, **columns):
    return read_incoming(access, holds, text.encode(), name, Choices(columns), recalls=True)


def together(access, *texts, **options):
    files = [incoming(access, text, f"{n}.csv") for n, text in enumerate(texts)]
    return import_files(access, files, **options)


def test_files_come_in_any_order_see_each_other_and_are_undone_apart(owner):
    access = make_study(owner)
    again = "id,rater,label\na,ANA,yes\nb,ANA,no\n"
    first, _, second, *_ = together(access, ANA, JUDGED, again, JUDGED + "b,j,no\n", OUTPUTS)
    assert count_contents(access) == {ITEMS: 2, LABELS: 2, VERDICTS: 2}
    assert (first.added[LABELS], second.added[LABELS], second.unchanged[LABELS]) == (1, 1, 1)
    assert {row["annotator"] for row in rows_of(access, LABELS)} == {"Ana"}
    undo(access, second)
    assert count_contents(access) == {ITEMS: 2, LABELS: 1, VERDICTS: 2}


def test_one_bad_file_keeps_all_out_and_every_problem_is_listed(owner):
    access = make_study(owner)
    before = all_that_shows(access)
    problems = problems_of(together, access, OUTPUTS, ANA + "z,Ana,no\n", JUDGED + "b,j,hm\n")
    assert [problem[:5] for problem in problems] == ["1.csv", "2.csv"]
    assert all_that_shows(access) == before


def test_nobody_sees_the_first_file_while_the_second_is_read(sqlite_owner):
    access = make_study(sqlite_owner)
    seen = []

    def look(_message):
        with ThreadPoolExecutor(1) as another_person:
            seen.append(another_person.submit(count_contents, access).result().total())

    together(access, OUTPUTS, ANA + "a,Ana,yes\n" * 5_000, on_progress=look)
    assert seen and not any(seen)


def test_probabilities_against_their_labels_are_asked_about_before_any_file_shows(sqlite_owner):
    access = make_study(sqlite_owner)
    sure = "id,judge,label,probability\na,j,yes,0.8\nb,j,no,0.9\n"
    with pytest.raises(UnconfirmedError) as asked:
        together(access, OUTPUTS, sure)
    assert by_code(asked.value.consequences) == {ImportCode.PROBABILITY_CONTRADICTS: 1}
    assert count_contents(access).total() == 0
    assert together(access, OUTPUTS, sure, confirmed=True)[1].added[VERDICTS] == 2


def test_what_is_left_out_is_counted(sqlite_owner):
    access = make_study(sqlite_owner)
    assert left_out(load(access, ITEMS, OUTPUTS + "a,One\n").left_out) == {"item_repeated": 1}
    text = "id,criterion,rater,label,mood\na,,Ana,yes,\na,,Ana,yes,\nb,,Ana,,\nb,old,Bo,no,sad\n"
    outcome = load(access, LABELS, text, Choices(read_as={"old": ""}))
    codes = ["label_repeated", "label_empty", "criterion_unwanted", "column_unread"]
    assert left_out(outcome.left_out) == dict.fromkeys(codes, 1)


@pytest.mark.parametrize("ids", [{}, {"id": "a"}])
def test_a_list_that_was_stored_as_text_stays_so(sqlite_owner, ids):
    access = make_study(sqlite_owner)
    row = ids | {"context": "['x', 'y']", "output": "One", "human_ana": "yes"}
    import_file(access, None, json_lines([row]), "as it was read.jsonl")
    before = all_that_shows(access)
    text = ",".join(row) + "\n" + ",".join(f'"{cell}"' for cell in row.values())
    assert load(access, None, text).unchanged == {ITEMS: 1, LABELS: 1}
    assert all_that_shows(access) == before


def test_ratings_that_were_stored_as_an_item_each_are_not_doubled(sqlite_owner):
    access = make_study(sqlite_owner)
    load(access, None, "output,rater_Ana,rater_Bo\nOne,yes,\nOne,,no\n")
    before = all_that_shows(access)
    load(access, None, "output,annotator,label\nOne,Ana,yes\nOne,Bo,no\n")
    assert all_that_shows(access) == before


def test_verdicts_that_were_stored_without_their_confidence_are_the_same(sqlite_owner):
    access = make_study(sqlite_owner)
    together(access, OUTPUTS, JUDGED)
    outcome = load(access, VERDICTS, "id,judge,label,confidence\na,j,yes,0.9\n")
    assert outcome.unchanged == {VERDICTS: 1}


def test_preferences_that_were_stored_unshuffled_keep_their_places(sqlite_owner):
    access = make_study(sqlite_owner, [BETTER])
    text = "chosen,rejected\n" + "".join(f"good {n},bad {n}\n" for n in range(12))
    load(access, ITEMS, text, Choices({"output_a": "chosen", "output_b": "rejected"}))
    outcome = load(access, LABELS, text)
    assert (outcome.added, outcome.unchanged) == (Counter(labels=12), {ITEMS: 12})
    assert {row["label"] for row in rows_of(access, LABELS)} == {"a"}


def roles(file):
    return [dict(part.columns) for part in file.layout.parts]


@sqlite_alone
def test_a_mapping_serves_the_next_file_like_it_until_its_import_is_undone(owner):
    access = make_study(owner)
    columns = {"id": "Ref", "output": "Bot", "reference": "", "annotator:ana": "A"}
    first = incoming(access, "Ref,Bot,target,A\n1,One,PT,yes\n", **columns)
    [outcome] = import_files(access, [first])
    following = "Ref,Bot,target,A\n2,Two,EN,no\n"
    assert roles(incoming(access, following)) == roles(first)
    assert roles(incoming(access, "Bot\nTwo\n", holds=ITEMS)) == [{"output": "Bot"}]
    assert roles(incoming(access, following, output="target"))[0] == {
        "id": "Ref",
        "output": "target",
    }
    assert roles(incoming(access, "Bot,output\nx,Two\n")) == [{"output": "output"}]
    undo(access, outcome)
    assert "output" not in roles(incoming(access, following))[0]
